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
    def __init__(self, screen: Screen) -> None:
        self._screen = screen

    def run_typed(self, line: str, chat: "Chat") -> None:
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
        name, has_space, rest = line.lower().partition(" ")
        if not (name.startswith("/") and has_space):
            return [f"/{name}" for name in CHAT_COMMANDS] if line.startswith("/") else []
        if name[1:] not in CHAT_COMMANDS:
            return []
        command = command_named(name[1:])
        below = getattr(command, "commands", {})
        command = below.get(rest.partition(" ")[0], command)
        options = [name for param in command.params for name in param.opts if name[:2] == "--"]
        return [*getattr(command, "commands", {}), *options]


def _words(line: str) -> list[str]:
    """Only double quotes group words: "What's new" and Windows paths stay as they are typed."""
    line = checked_text(line, "command", MAX_QUESTION_CHARS).removeprefix("/")
    splitter = shlex.shlex(line.replace("“", '"').replace("”", '"'), posix=True)
    splitter.whitespace_split, splitter.quotes = True, '"'
    splitter.escape = splitter.commenters = ""
    try:
        words = _without_single_quotes(list(splitter))
    except ValueError:
        raise UsageError("A quote is not closed.", hint='Add the second ".') from None
    name, *rest = words[words[:1] == ["coursebot"] :] or [""]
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
            result[opened_at:] = [" ".join(result[opened_at:])[1:-1]]
            opened_at = None
    return result
