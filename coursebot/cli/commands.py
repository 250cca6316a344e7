"""The list of commands. This is the one lazy import: a command's module loads when it is used."""

from functools import cache
from importlib import import_module
from typing import Annotated, Any

from typer import Exit, Option, Typer
from typer.core import TyperGroup
from typer.main import get_group

# Each command's module in this folder, and its line in --help.
COMMANDS = {
    "ask": ("asking", 'Ask one question. The word "ask" may be left out.'),
    "chat": ("asking", "Hold a conversation. From a pipe, a line is a turn."),
    "search": ("finding", "Search the catalog, with no model."),
    "info": ("finding", "Look inside a module, path, course or exam."),
    "plan": ("finding", "Make a week-by-week study plan."),
    "sync": ("upkeep", "Download the catalog now."),
    "doctor": ("upkeep", "Check the settings, model, catalog, cache and profile."),
    "profile": ("profile", "Show or change what coursebot knows about you."),
}


@cache
def _commands_in(module: str) -> Any:
    return get_group(import_module(f"coursebot.cli.{module}").app).commands


class LazyCommands(TyperGroup):
    def list_commands(self, ctx: Any) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        return _commands_in(COMMANDS[cmd_name][0])[cmd_name] if cmd_name in COMMANDS else None

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, summary) for name, (_, summary) in COMMANDS.items()])


app = Typer(
    cls=LazyCommands, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None
)


@app.callback(context_settings={"help_option_names": ["-h", "--help"]}, invoke_without_command=True)
def root(version: Annotated[bool, Option("--version", help="Show the version.")] = False) -> None:
    """Find what to learn next on Microsoft Learn.

    \b
    coursebot "How do I start with Azure?"    one question (see: ask --help)
    coursebot --trace "Python for beginners"  show each step of the round trip
    coursebot                                 a conversation
    """
    if version:
        from importlib.metadata import version as installed

        print(f"coursebot {installed('coursebot')}")
        raise Exit
