"""The commands that look after the installation."""

from typer import Context, Exit, Typer

from coursebot.advisor.doctor import describe_settings, examine
from coursebot.catalog.library import Library
from coursebot.cli.options import Api, AsJson, Locale, Model, Offline, Provider, Refresh
from coursebot.cli.terminal import Terminal
from coursebot.config.settings import Settings
from coursebot.ui.results import show_checkup

app = Typer(rich_markup_mode=None)


@app.command()
def sync(
    ctx: Context, as_json: AsJson = False, locale: Locale = None, refresh: Refresh = False
) -> None:
    """Download the catalog now."""
    library = Library(Settings(locale=locale), Terminal(ctx).screen.notice)
    index = library.sync()
    result = {"records": len(index.briefs), "source": index.source, "locale": library.locale}
    summary = "Saved {records:,} records ({source}, {locale})."
    Terminal(ctx).show_json(result, lambda out, fields: out.say(summary.format(**fields)))


@app.command()
def doctor(
    ctx: Context,
    provider: Provider = None,
    model: Model = None,
    api: Api = None,
    as_json: AsJson = False,
    locale: Locale = None,
    offline: Offline = False,
) -> None:
    """Check the settings, model, catalog, cache and profile."""
    settings = Settings(provider=provider, model=model, api=api, locale=locale)
    findings = list(examine(settings, Terminal(ctx).screen.notice, offline=offline))
    report = {"settings": describe_settings(settings), "checks": [f.to_json() for f in findings]}
    Terminal(ctx).show_json(report, show_checkup)
    raise Exit(max(finding.exit_code for finding in findings))
