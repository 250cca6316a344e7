"""The list of commands. A command's module is imported only when it is used, to start quickly."""

from functools import cache
from importlib import import_module
from typing import Annotated, Any

from typer import Exit, Option, Typer
from typer.core import TyperGroup
from typer.main import get_command

# The groups of --help: each command's module in this folder, and its line.
_GROUPS = {
    "Find training": {
        "ask": ("asking", 'Ask one question. The word "ask" may be left out.'),
        "chat": ("asking", "Hold a conversation."),
        "search": ("finding", "Search the catalog, with no model."),
        "info": ("finding", "Look inside a module, path, course or exam."),
        "careers": ("finding", "List the jobs that you can train for."),
    },
    "Study": {
        "plan": ("planning", "Make a study plan by the day."),
        "status": ("planning", "Show today's work, and your progress on the saved plan."),
        "read": ("reading", "Read a module's lessons here."),
        "ready": ("recording", "Show how far you are with an exam's skills."),
        "done": ("recording", "Mark items as finished, or an exam as passed."),
        "undo": ("recording", "Take back the last change to the profile or the plan."),
        "profile": ("profile", "Show or change what coursebot knows about you."),
    },
    "Set up": {
        "setup": ("setup", "Choose a model, and save its settings."),
        "sync": ("upkeep", "Download the catalog now."),
        "doctor": ("upkeep", "Check the set-up."),
        "mcp": ("upkeep", "Serve the tools to another assistant."),
    },
}
COMMANDS = {name: entry for group in _GROUPS.values() for name, entry in group.items()}
_ONLY_IN_A_SHELL = ("ask", "chat", "setup", "mcp")
# In a shell these would take words from questions, and would have nothing to work on.
_ONLY_IN_CHAT = {
    "open": "Open an item in your browser.",
    "more": "Show the next five results.",
    "list": "Show the last numbered list, or all of the last plan.",
    "save": "Keep the last plan.",
    "export": "Write the last results or plan to a file.",
    "quiet": "Show only the answer, or the call and result too.",
    "full": "Fold nothing, or fold again.",
    "trace": "Show or hide each step of the round trip.",
    "new": "Start a new conversation.",
    "help": "List the commands. With a name: its options.",
    "quit": "Leave, as Ctrl-D does. Ctrl-C cancels a turn.",
}
CHAT_COMMANDS = {
    **{name: entry for name, entry in COMMANDS.items() if name not in _ONLY_IN_A_SHELL},
    **{name: ("chatting", line) for name, line in _ONLY_IN_CHAT.items()},
}


@cache
def command_named(name: str) -> Any:
    """Import and return a command. Its module has a function of that name, or a Typer group."""
    module_name, line = (COMMANDS | CHAT_COMMANDS)[name]
    module = import_module(f"coursebot.cli.{module_name}")
    command = getattr(module, name, None) or getattr(module, f"{name}_")  # list_ hides no builtin
    if isinstance(command, Typer):
        return get_command(command)
    single_command_app = Typer(rich_markup_mode=None, add_completion=False)
    single_command_app.command(name, help=command.__doc__ or line)(command)
    return get_command(single_command_app)


# This group imports a command only when it is run, and lists the commands under headings.
class LazyCommands(TyperGroup):
    def list_commands(self, ctx: Any) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        return command_named(cmd_name) if cmd_name in COMMANDS else None

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        for title, group in _GROUPS.items():
            with formatter.section(title):
                formatter.write_dl([(name.ljust(7), line) for name, (_, line) in group.items()])


app = Typer(cls=LazyCommands, pretty_exceptions_enable=False, rich_markup_mode=None)


@app.callback(context_settings={"help_option_names": ["-h", "--help"]}, invoke_without_command=True)
def root(version: Annotated[bool, Option("--version", help="Show the version.")] = False) -> None:
    """Find what to learn next on Microsoft Learn.

    \b
    coursebot "How do I learn Azure?"  one question
    coursebot info 2 --open            open its second link
    coursebot --trace Docker           show each step
    coursebot                          a conversation
    coursebot plan AZ-104 --save       keep a study plan
    coursebot help plan                a command's options
    """
    if version:
        from importlib.metadata import version as installed

        print(f"coursebot {installed('coursebot')}")
        raise Exit
