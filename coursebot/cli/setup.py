"""The commands that connect coursebot to a model or to another assistant."""

import getpass
import sys
from importlib import import_module
from importlib.util import find_spec
from typing import Annotated

from typer import Abort, Exit, Option, Typer

from coursebot.advisor.doctor import examine_model
from coursebot.cli.terminal import Terminal, read_stdin, shared_options
from coursebot.common.errors import ConfigError, UsageError
from coursebot.common.notices import Warned
from coursebot.common.text import Json, clean, keep_secret
from coursebot.config.endpoints import model_endpoint
from coursebot.config.saving import save_settings
from coursebot.config.settings import CONFIG_FILE, DEFAULTS, FLAG, Settings
from coursebot.ui.reports import show_checks

app = Typer(rich_markup_mode=None, add_completion=False)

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


@app.command()
@shared_options("provider", "model", "api")
def setup(
    terminal: Terminal,
    url: Annotated[
        str | None, Option(help="Azure's endpoint, or a compatible server's URL.")
    ] = None,
) -> None:
    """Choose a model, save its settings and check them.

    \b
    coursebot setup
    coursebot setup --provider openai < key.txt
    """
    screen, options, current = terminal.screen, terminal.options, Settings()
    values = _collect(options, current.layers[CONFIG_FILE])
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


def _collect(options: Json, saved: dict[str, str]) -> dict[str, str]:
    """The settings to save: from the options, and on a terminal from questions."""
    if not (options["provider"] or sys.stdin.isatty()):
        hint = "Add --provider openai, azure or none."
        raise UsageError("On a pipe, setup cannot ask for the provider.", hint=hint)
    typed = options["provider"] or _ask("Provider: openai, azure or none", "openai")
    provider = Settings(provider=typed).provider
    values = {"COURSEBOT_PROVIDER": provider, "COURSEBOT_MODEL_API": options["api"]}
    for name, question, option in _QUESTIONS[provider]:
        if option is None:
            values[name] = _ask_for_key(question, has_one=name in saved)
        elif options[option] or not sys.stdin.isatty():
            values[name] = options[option]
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
    keep_secret(key := key.strip().strip("\"'"))
    return key


@app.command()
@shared_options("locale", "offline")
def mcp(terminal: Terminal) -> None:
    """Serve the tools to another assistant, by MCP on stdin and stdout."""
    if not find_spec("mcp"):
        hint = (
            'Install coursebot[mcp]. In the coursebot folder, run: pip install ".[mcp]"\n'
            'With pipx: pipx inject coursebot "mcp>=2.4,<3"'
        )
        raise ConfigError("coursebot mcp needs the mcp extra, which is not installed.", hint=hint)
    import_module("coursebot.mcp_server").serve(
        terminal.settings(), offline=terminal.options["offline"]
    )
