"""The commands that look after the installation, and the one that starts the MCP server."""

from importlib.util import find_spec
from typing import Annotated

from typer import Context, Exit, Option

from coursebot.chat.doctor import describe_settings, examine
from coursebot.cli import options
from coursebot.cli.terminal import Terminal
from coursebot.common.errors import ConfigError
from coursebot.ui.reports import show_checkup


def sync(
    ctx: Context,
    force: Annotated[
        bool, Option("--force", help="Accept a catalog far smaller than the last.")
    ] = False,
    locale: options.Locale = None,
    as_json: options.AsJson = False,
) -> None:
    """Download the catalog and the encoder now, and encode all that a search may need."""
    terminal = Terminal(ctx, as_json=as_json, locale=locale)
    session = terminal.session(refresh=True)
    catalog = session.catalog
    index = catalog.sync(force=force)
    if encoder := session.encoders.get_patiently():
        from coursebot.search.meaning import encode_everything

        encode_everything(index, encoder, terminal.screen.notice)
    result = {"records": index.size, "source": index.source, "locale": catalog.locale}
    summary = "Saved {records:,} records ({source}, {locale})."
    terminal.show_json(result, lambda out, fields: out.say(summary.format(**fields)))


def doctor(
    ctx: Context,
    provider: options.Provider = None,
    model: options.ModelName = None,
    api: options.Api = None,
    locale: options.Locale = None,
    offline: options.Offline = False,
    as_json: options.AsJson = False,
) -> None:
    """Check the settings, model, catalog, cache and profile."""
    terminal = Terminal(
        ctx, as_json=as_json, provider=provider, model=model, api=api, locale=locale
    )
    settings = terminal.settings
    findings = list(examine(settings, terminal.screen.notice, offline=offline))
    checks = [finding.to_json() for finding in findings]
    report = {"settings": describe_settings(settings), "checks": checks}
    terminal.show_json(report, show_checkup)
    raise Exit(max(finding.exit_code for finding in findings))


def mcp(
    ctx: Context,
    locale: options.Locale = None,
    offline: options.Offline = False,
) -> None:
    """Serve the tools to another assistant, by MCP on stdin and stdout."""
    terminal = Terminal(ctx, locale=locale)
    terminal.settings.confirm = None  # stdin belongs to the assistant
    if not find_spec("mcp"):
        hint = (
            'Install coursebot[mcp]. In the coursebot folder, run: pip install ".[mcp]"\n'
            'With pipx: pipx inject coursebot "mcp>=2.4,<3"'
        )
        raise ConfigError("coursebot mcp needs the mcp extra, which is not installed.", hint=hint)
    from coursebot.mcp_server import serve

    serve(terminal.settings, offline=offline)
