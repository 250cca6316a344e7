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
from coursebot.common.text import clean, keep_secret
from coursebot.config.endpoints import model_endpoint
from coursebot.config.saving import save_settings
from coursebot.config.settings import CONFIG_FILE, DEFAULTS, FLAG, Settings
from coursebot.ui.reports import show_checks

app = Typer(rich_markup_mode=None, add_completion=False)

# For each provider: the names of its key, its URL and its model, and how to ask for them.
_QUESTIONS = {
    "openai": {
        "OPENAI_API_KEY": "API key",
        "OPENAI_BASE_URL": "Base URL",
        "OPENAI_MODEL": "Model",
    },
    "azure": {
        "AZURE_OPENAI_API_KEY": "API key (none for Entra ID)",
        "AZURE_OPENAI_ENDPOINT": "Endpoint",
        "AZURE_OPENAI_DEPLOYMENT": "Deployment",
    },
    "none": {},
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
    if not (options["provider"] or sys.stdin.isatty()):
        raise UsageError(
            "On a pipe, setup cannot ask for the provider.",
            hint="Add --provider openai, azure or none.",
        )
    typed = options["provider"] or _ask("Provider: openai, azure or none", "openai")
    provider = Settings(provider=typed).provider
    values = {"COURSEBOT_PROVIDER": provider, "COURSEBOT_MODEL_API": options["api"] or ""}
    for at, (name, question) in enumerate(_QUESTIONS[provider].items()):
        given = (None, url, options["model"])[at]
        saved = current.layers[CONFIG_FILE].get(name, "")
        if at == 0:
            values[name] = _ask_for_key(question, has_one=bool(saved))
        else:
            values[name] = given or (
                _ask(question, saved or DEFAULTS[name]) if sys.stdin.isatty() else ""
            )
    values = {
        name: value
        for name, value in values.items()
        if value and (value != DEFAULTS[name] or name in current.layers[CONFIG_FILE])
    }

    current.layers[FLAG] |= values
    current.choice("COURSEBOT_MODEL_API", "responses", "chat")
    if provider != "none":
        model_endpoint(current)  # nothing is saved if a value cannot be right
    save_settings(current.config_file, values)
    screen.err.say(f"Saved to {current.config_file}.")
    saved_now = Settings()
    for name, value in values.items():
        if saved_now[name] != value:
            screen.notice(
                Warned(
                    f"{name} is also set in the {saved_now.origin(name)}, and that value is used."
                )
            )
    finding = examine_model(current, screen.notice)
    report = {"file": str(current.config_file), "checks": [finding.to_json()]}
    terminal.show_json(report, lambda out, _: show_checks(out, [finding.to_json()]))
    raise Exit(finding.exit_code)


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
