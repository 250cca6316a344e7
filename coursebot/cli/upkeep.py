"""The commands that look after the installation."""

from typing import Annotated

from typer import Exit, Option, Typer

from coursebot.advisor.doctor import describe_settings, examine
from coursebot.catalog.library import Library
from coursebot.cli.terminal import MODEL, Terminal, shared_options
from coursebot.ui.reports import show_checkup

app = Typer(rich_markup_mode=None, add_completion=False)


@app.command()
@shared_options("locale", "refresh")
def sync(
    terminal: Terminal,
    force: Annotated[
        bool, Option("--force", help="Accept a catalog far smaller than the last.")
    ] = False,
) -> None:
    """Download the catalog now."""
    library = Library(terminal.settings(), terminal.screen.notice)
    index = library.sync(force=force)
    result = {"records": len(index.briefs), "source": index.source, "locale": library.locale}
    summary = "Saved {records:,} records ({source}, {locale})."
    terminal.show_json(result, lambda out, fields: out.say(summary.format(**fields)))


@app.command()
@shared_options(*MODEL, "locale", "offline")
def doctor(terminal: Terminal) -> None:
    """Check the settings, model, catalog, cache and profile."""
    settings = terminal.settings()
    findings = list(examine(settings, terminal.screen.notice, offline=terminal.options["offline"]))
    report = {"settings": describe_settings(settings), "checks": [f.to_json() for f in findings]}
    terminal.show_json(report, show_checkup)
    raise Exit(max(finding.exit_code for finding in findings))
