"""The command that connects coursebot to a model."""

import getpass
import sys
from typing import Annotated

from typer import Abort, Context, Exit, Option

from coursebot.advisor.doctor import examine_model
from coursebot.cli import options
from coursebot.cli.terminal import Terminal, read_stdin
from coursebot.common.errors import UsageError
from coursebot.common.json_values import Json
from coursebot.common.notices import Warned
from coursebot.common.text import clean
from coursebot.config.endpoints import model_endpoint
from coursebot.config.saving import save_settings
from coursebot.config.settings import CONFIG_FILE, DEFAULTS, FLAG, SECRETS, Settings
from coursebot.ui.reports import show_checks

# For each provider: a setting, its question, and the option that gives it. A key has no option.
_QUESTIONS = {
    "openai": [
        ("OPENAI_API_KEY", "API key", None),
        ("OPENAI_BASE_URL", "Base URL", "url"),
        ("OPENAI_MODEL", "Model", "model"),
    ],
    "azure": [
        ("AZURE_OPENAI_API_KEY", "API key (none for Entra ID)", None),
        ("AZURE_OPENAI_ENDPOINT", "Endpoint", "url"),
        ("AZURE_OPENAI_DEPLOYMENT", "Deployment", "model"),
    ],
    "none": [],
}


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
    """Choose a model, save its settings and check them.

    \b
    coursebot setup
    coursebot setup --provider openai < key.txt
    """
    terminal = Terminal(ctx, as_json)
    screen, current = terminal.screen, terminal.settings
    given = {"provider": provider, "model": model, "api": api, "url": url}
    values = _collect(given, current.layers[CONFIG_FILE])
    for name in SECRETS:
        current.secrets.add(values.get(name, ""))
    current.layers[FLAG] |= values
    current.choice("COURSEBOT_MODEL_API", "responses", "chat")
    if current.provider != "none":
        model_endpoint(current)  # nothing is saved if a value cannot be right
    save_settings(current.config_file, values)
    screen.err.say(f"Saved to {current.config_file}.")

    effective = Settings()
    for name in (name for name, value in values.items() if effective[name] != value):
        place = effective.origin(name)
        screen.notice(Warned(f"{name} is also set in the {place}, and that value is used."))
    finding = examine_model(current, screen.notice)
    report = {"file": str(current.config_file), "checks": [finding.to_json()]}
    terminal.show_json(report, lambda out, _: show_checks(out, [finding.to_json()]))
    raise Exit(finding.exit_code)


def _collect(given: Json, saved: dict[str, str]) -> dict[str, str]:
    """The settings to save: from the options, and on a terminal from questions."""
    if not (given["provider"] or sys.stdin.isatty()):
        hint = "Add --provider openai, azure or none."
        raise UsageError("On a pipe, setup cannot ask for the provider.", hint=hint)
    typed = given["provider"] or _ask("Provider: openai, azure or none", "openai")
    provider = Settings(provider=typed).provider
    values = {"COURSEBOT_PROVIDER": provider, "COURSEBOT_MODEL_API": given["api"]}
    for name, question, option in _QUESTIONS[provider]:
        if option is None:
            values[name] = _ask_for_key(question, has_one=name in saved)
        elif given[option] or not sys.stdin.isatty():
            values[name] = given[option]
        else:
            values[name] = _ask(question, saved.get(name, DEFAULTS[name]))
    # A default is not saved, so that a later release can change it.
    return {n: v for n, v in values.items() if v and (v != DEFAULTS[n] or n in saved)}


def _ask(question: str, default: str) -> str:
    print(
        clean(f"{question} [{default}]: " if default else f"{question}: "),
        end="",
        file=sys.stderr,
        flush=True,
    )
    if not (line := sys.stdin.readline()):
        raise Abort
    return clean(line).strip().strip("\"'") or default


def _ask_for_key(question: str, *, has_one: bool) -> str:
    keep = "; Enter keeps the saved one" if has_one else ""
    try:
        key = (
            getpass.getpass(f"{question}, not shown{keep}: ")
            if sys.stdin.isatty()
            else read_stdin()
        )
    except EOFError:
        raise Abort from None
    return key.strip().strip("\"'")
