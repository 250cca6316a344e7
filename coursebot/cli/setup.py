"""The command that connects coursebot to a model."""

import getpass
import sys
from typing import Annotated, NamedTuple

from typer import Abort, Context, Exit, Option

from coursebot.chat.doctor import examine_model
from coursebot.cli import options
from coursebot.cli.terminal import Terminal, read_stdin
from coursebot.common.errors import ConfigError, UsageError
from coursebot.common.notices import Warned
from coursebot.config.endpoints import model_endpoint
from coursebot.config.env_file import save_settings
from coursebot.config.settings import CONFIG_FILE, DEFAULTS, FLAG, SECRETS, Settings
from coursebot.ui.reports import show_checks
from coursebot.ui.screen import Screen


class _SettingNames(NamedTuple):
    key: str
    url: str
    model: str


_NAMES = {
    "openai": _SettingNames("OPENAI_API_KEY", "OPENAI_BASE_URL", "OPENAI_MODEL"),
    "azure": _SettingNames(
        "AZURE_OPENAI_API_KEY", "AZURE_OPENAI_ENDPOINT", "AZURE_OPENAI_DEPLOYMENT"
    ),
}
_SERVER_SETTINGS = (
    *_NAMES["openai"],
    *_NAMES["azure"],
    "OPENAI_API_BASE",
    "COURSEBOT_MODEL_API",
    "COURSEBOT_TEMPERATURE",
)


def setup(
    ctx: Context,
    url: Annotated[
        str | None, Option(help="Azure's endpoint, or a compatible server's URL.")
    ] = None,
    provider: options.Provider = None,
    model: options.ModelName = None,
    api: options.Api = None,
    as_json: options.AsJson = False,
) -> None:
    """Choose a model, check it, and save its settings.

    \b
    coursebot setup
    coursebot setup --provider openai < key.txt
    """
    terminal = Terminal(ctx, as_json=as_json)
    screen = terminal.screen
    settings = terminal.settings
    saved = settings.layers[CONFIG_FILE]
    values = _collect(screen, saved, provider=provider, url=url, model=model)
    if api:
        values["COURSEBOT_MODEL_API"] = api
    for name in SECRETS:
        settings.secrets.add(values.get(name) or "")
    # The check uses the settings as they will be saved.
    settings.layers[CONFIG_FILE] = {
        name: value for name, value in (saved | values).items() if value
    }
    settings.layers[FLAG] |= {name: value for name, value in values.items() if value}
    settings.choice("COURSEBOT_MODEL_API", "responses", "chat")
    if settings.provider != "none":
        model_endpoint(settings)  # nothing is saved if a value cannot be right

    finding = examine_model(settings, screen.notice)
    # With nothing to lose, settings are saved even if the service cannot be reached now.
    is_first_setup = saved.keys().isdisjoint(_SERVER_SETTINGS)
    has_wrong_settings = finding.exit_code == ConfigError.exit_code
    is_saved = not finding.exit_code or (is_first_setup and not has_wrong_settings)
    if is_saved:
        # A line that already has its value is left as it is.
        changes = {name: value for name, value in values.items() if value != saved.get(name)}
        save_settings(settings.config_file, changes)
        screen.err.say(f"Saved to {settings.config_file}.")
        _warn_of_overridden(screen, values)
    else:
        screen.err.say(f"The check failed, so {settings.config_file} was not changed.")
    report = {"file": str(settings.config_file), "saved": is_saved, "checks": [finding.to_json()]}
    terminal.show_json(report, lambda out, _: show_checks(out, [finding.to_json()]))
    raise Exit(finding.exit_code)


def _warn_of_overridden(screen: Screen, values: dict[str, str | None]) -> None:
    effective = Settings()
    for name, value in values.items():
        if value and effective[name] != value:
            place = effective.origin(name)
            screen.notice(Warned(f"{name} is also set in the {place}, and that value is used."))


def _collect(
    screen: Screen,
    saved: dict[str, str],
    *,
    provider: str | None,
    url: str | None,
    model: str | None,
) -> dict[str, str | None]:
    """Return the settings to save, from the options and from questions. None removes a setting."""
    provider = _choose_provider(screen, provider)
    if provider == "none":
        return {"COURSEBOT_PROVIDER": provider}

    names = _NAMES[provider]
    old = DEFAULTS | saved
    if "OPENAI_BASE_URL" not in saved and "OPENAI_API_BASE" in saved:
        old["OPENAI_BASE_URL"] = saved["OPENAI_API_BASE"]
    is_same_server = old["COURSEBOT_PROVIDER"].lower() in (provider, "none", "")
    if not is_same_server:
        old = DEFAULTS
    key = _ask_for_key(has_one=bool(old[names.key]))

    url_question = "Endpoint" if provider == "azure" else "Base URL"
    url = _given_or_asked(screen, url, url_question, old[names.url]) or DEFAULTS[names.url]
    if url.rstrip("/") != old[names.url].rstrip("/"):
        old = DEFAULTS
        is_same_server = False
    model_question = "Deployment" if provider == "azure" else "Model"
    model = _given_or_asked(screen, model, model_question, old[names.model])

    new = {
        "COURSEBOT_PROVIDER": provider,
        names.key: key or old[names.key],
        names.url: url,
        names.model: model,
    }
    values: dict[str, str | None] = {}
    if not is_same_server:
        # The old key must not go to a new server, nor the new key to the old one.
        values = dict.fromkeys(_SERVER_SETTINGS)
    for name, value in new.items():
        # A default is not saved, so that a later release can change it.
        values[name] = None if value in ("", DEFAULTS[name]) else value
    return values


def _choose_provider(screen: Screen, given: str | None) -> str:
    if not (given or sys.stdin.isatty()):
        hint = "Add --provider openai, azure or none."
        raise UsageError("On a pipe, setup cannot ask for the provider.", hint=hint)
    typed = given or _ask(screen, "Provider: openai, azure or none", "openai")
    return Settings(provider=typed).provider


def _given_or_asked(screen: Screen, given: str | None, question: str, default: str) -> str:
    """Return an option's value. If it was not given, ask, or on a pipe return the default."""
    if given is not None:
        return given.strip()
    if sys.stdin.isatty():
        return _ask(screen, question, default)
    return default


def _ask(screen: Screen, question: str, default: str) -> str:
    typed = screen.ask(f"{question} [{default}]:" if default else f"{question}:")
    if typed is None:
        raise Abort
    return typed.strip("\"'") if typed else default


def _ask_for_key(*, has_one: bool) -> str:
    empty = "Enter keeps the saved one" if has_one else "Enter for none"
    question = f"API key, not shown; {empty}: "
    try:
        key = getpass.getpass(question) if sys.stdin.isatty() else read_stdin()
    except EOFError:
        raise Abort from None
    return key.strip().strip("\"'")
