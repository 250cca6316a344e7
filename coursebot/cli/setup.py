"""The command that connects coursebot to a model."""

import getpass
import sys
from typing import Annotated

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

# For each provider: the settings of its key, its address and its model.
_NAMES = {
    "openai": ("OPENAI_API_KEY", "OPENAI_BASE_URL", "OPENAI_MODEL"),
    "azure": ("AZURE_OPENAI_API_KEY", "AZURE_OPENAI_ENDPOINT", "AZURE_OPENAI_DEPLOYMENT"),
}
_OF_A_SERVER = (
    *_NAMES["openai"],
    *_NAMES["azure"],
    *("OPENAI_API_BASE", "COURSEBOT_MODEL_API", "COURSEBOT_TEMPERATURE"),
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
    terminal = Terminal(ctx, as_json)
    screen, settings = terminal.screen, terminal.settings
    saved = settings.layers[CONFIG_FILE]
    values = _collect(screen, saved, provider, {"url": url, "model": model})
    if api:
        values["COURSEBOT_MODEL_API"] = api
    for name in SECRETS:
        settings.secrets.add(values.get(name) or "")
    # The check uses the settings as they will be saved.
    settings.layers[CONFIG_FILE] = {name: v for name, v in (saved | values).items() if v}
    settings.layers[FLAG] |= {name: value for name, value in values.items() if value}
    settings.choice("COURSEBOT_MODEL_API", "responses", "chat")
    if settings.provider != "none":
        model_endpoint(settings)  # nothing is saved if a value cannot be right

    finding = examine_model(settings, screen.notice)
    # With nothing to lose, settings are saved even if the service cannot be reached now.
    is_first = finding.exit_code != ConfigError.exit_code and saved.keys().isdisjoint(_OF_A_SERVER)
    if is_saved := not finding.exit_code or is_first:
        # A line that already has its value is left as it is.
        changes = {name: v for name, v in values.items() if v != saved.get(name)}
        save_settings(settings.config_file, changes)
        screen.err.say(f"Saved to {settings.config_file}.")
        effective = Settings()
        for name in (name for name, value in values.items() if value and effective[name] != value):
            place = effective.origin(name)
            screen.notice(Warned(f"{name} is also set in the {place}, and that value is used."))
    else:
        screen.err.say(f"The check failed, so {settings.config_file} was not changed.")
    report = {"file": str(settings.config_file), "saved": is_saved, "checks": [finding.to_json()]}
    terminal.show_json(report, lambda out, _: show_checks(out, [finding.to_json()]))
    raise Exit(finding.exit_code)


def _collect(
    screen: Screen, saved: dict[str, str], provider: str | None, given: dict[str, str | None]
) -> dict[str, str | None]:
    """The settings to save, from the options and from questions. None removes a setting."""
    if not (provider or sys.stdin.isatty()):
        hint = "Add --provider openai, azure or none."
        raise UsageError("On a pipe, setup cannot ask for the provider.", hint=hint)
    provider = Settings(
        provider=provider or _ask(screen, "Provider: openai, azure or none", "openai")
    ).provider
    if provider == "none":
        return {"COURSEBOT_PROVIDER": provider}

    def answer(option: str, question: str, default: str) -> str:
        if (text := given[option]) is not None:
            return text.strip()
        return _ask(screen, question, default) if sys.stdin.isatty() else default

    key_name, url_name, model_name = _NAMES[provider]
    url_question, model_question = (
        ("Endpoint", "Deployment") if provider == "azure" else ("Base URL", "Model")
    )
    old = DEFAULTS | saved
    if "OPENAI_BASE_URL" not in saved and "OPENAI_API_BASE" in saved:
        old["OPENAI_BASE_URL"] = saved["OPENAI_API_BASE"]
    is_same_server = old["COURSEBOT_PROVIDER"].lower() in (provider, "none", "")
    old = old if is_same_server else DEFAULTS
    key = _ask_for_key(has_one=bool(old[key_name]))
    url = answer("url", url_question, old[url_name]) or DEFAULTS[url_name]
    if url.rstrip("/") != old[url_name].rstrip("/"):
        old, is_same_server = DEFAULTS, False
    model = answer("model", model_question, old[model_name])
    new = {
        "COURSEBOT_PROVIDER": provider,
        key_name: key or old[key_name],
        url_name: url,
        model_name: model,
    }
    # A default is not saved, so that a later release can change it.
    values = {name: None if value in ("", DEFAULTS[name]) else value for name, value in new.items()}
    # The old key must not go to a new server, nor the new key to the old one.
    return values if is_same_server else dict.fromkeys(_OF_A_SERVER) | values


def _ask(screen: Screen, question: str, default: str) -> str:
    if (typed := screen.ask(f"{question} [{default}]:" if default else f"{question}:")) is None:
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
