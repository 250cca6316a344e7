"""Running the shell's commands inside a conversation, where they are typed after a slash."""

import shlex
from typing import TYPE_CHECKING

from typer import Abort, TyperException

from coursebot.cli.commands import CHAT_COMMANDS, COMMANDS, command_named
from coursebot.cli.context import CommandContext
from coursebot.common.errors import MAX_QUESTION_CHARS, UsageError, checked_text
from coursebot.common.text import shorten
from coursebot.ui.screen import Screen

if TYPE_CHECKING:
    from coursebot.ui.repl import Chat

_INTERRUPTED = 130


class SlashCommands:
    """Runs and completes the commands that are typed in a conversation."""

    def __init__(self, screen: Screen) -> None:
        self._screen = screen

    def run_typed(self, line: str, chat: "Chat") -> None:
        """Run a line that starts with a slash. Ctrl-C in the command raises KeyboardInterrupt."""
        name, *arguments = _words(line)
        context = CommandContext(self._screen, chat, line)
        as_json = self._screen.as_json  # a command's own --json holds for that command alone
        try:
            code = command_named(name).main(
                arguments, f"/{name}", standalone_mode=False, obj=context, windows_expand_args=False
            )
        except TyperException as error:
            message = shorten(error.format_message(), 300)
            raise UsageError(message, hint=f"See /help {name}.") from None
        except Abort:
            raise KeyboardInterrupt from None
        finally:
            self._screen.as_json = as_json
        if code == _INTERRUPTED:
            raise KeyboardInterrupt

    def completions(self, line: str) -> list[str]:
        """Return the commands, subcommands or options that may come next in the line."""
        if not line.startswith("/"):
            return []
        name, space, rest = line.lower().removeprefix("/").partition(" ")
        if not space:
            return [f"/{name}" for name in CHAT_COMMANDS]
        if name not in CHAT_COMMANDS:
            return []
        command = command_named(name)
        second_word = rest.partition(" ")[0]
        command = getattr(command, "commands", {}).get(second_word, command)
        words = list(getattr(command, "commands", {}))
        for param in command.params:
            words += [option for option in param.opts if option.startswith("--")]
        return words


def _words(line: str) -> list[str]:
    """Split a line into a command's name and its arguments.

    Only double quotes group words here, so "What's new" and Windows paths stay as they are typed.
    """
    line = checked_text(line, "command", MAX_QUESTION_CHARS).removeprefix("/")
    splitter = shlex.shlex(line.replace("“", '"').replace("”", '"'), posix=True)
    splitter.whitespace_split = True
    splitter.quotes = '"'
    splitter.escape = ""
    splitter.commenters = ""
    try:
        words = _without_single_quotes(list(splitter))
    except ValueError:
        raise UsageError("A quote is not closed.", hint='Add the second ".') from None
    if words and words[0] == "coursebot":
        words = words[1:]
    name, *rest = words or [""]
    name = "quit" if name.lower() == "exit" else name.lower()
    if name not in CHAT_COMMANDS:
        problem = "works only in a shell" if name in COMMANDS else "is no command"
        hint = f"Use {', '.join(f'/{name}' for name in CHAT_COMMANDS)}."
        raise UsageError(f"/{shorten(name, 40)} {problem}.", hint=hint)
    return [name, *rest]


def _without_single_quotes(words: list[str]) -> list[str]:
    """Join the words between a single quote at the start of one word and at the end of another."""
    result: list[str] = []
    opened_at: int | None = None
    for word in words:
        if opened_at is None and word.startswith("'"):
            opened_at = len(result)
        result.append(word)
        if opened_at is not None and word.endswith("'"):
            quoted = " ".join(result[opened_at:])
            result[opened_at:] = [quoted[1:-1]]
            opened_at = None
    return result
