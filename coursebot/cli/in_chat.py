"""Running the shell's commands inside a conversation: typed after a slash, or proposed."""

import io
import shlex
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from typing import TYPE_CHECKING

from typer import Abort, TyperException

from coursebot.advisor import short_forms
from coursebot.advisor.commands import Ran
from coursebot.advisor.session import Session
from coursebot.cli.commands import CHAT_COMMANDS, COMMANDS, command_named
from coursebot.cli.place import Place
from coursebot.common.errors import MAX_QUESTION_CHARS, CoursebotError, UsageError, checked_text
from coursebot.common.text import shorten
from coursebot.ui import plan_form
from coursebot.ui.screen import Screen

if TYPE_CHECKING:
    from coursebot.ui.repl import Chat

_MAY_BE_PROPOSED = ("done", "ready", "status", "plan", "save", "export", "undo")
_NEVER_PROPOSED = ("yes", "rate", "clear")  # options
_COMMANDS_TOLD = 3  # to the model, of those typed since its last turn
_INTERRUPTED = 130


class ChatCommands:
    chat: "Chat | None" = None

    def __init__(self, session: Session, screen: Screen) -> None:
        self._session, self._screen = session, screen

    def run_typed(self, line: str) -> None:
        screen, memory = self._screen, self._session.memory
        place, as_json = Place(screen, self._session, self.chat), screen.as_json
        try:
            _run(_words(line), place)
        finally:
            screen.as_json = as_json
        if place.fields:
            told = {"command": line, "showed": short_forms.of_shown(place.shown, place.fields)}
            memory.commands = (*memory.commands, told)[-_COMMANDS_TOLD:]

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

    def rehearse(self, command: str) -> list[str]:
        words, session = _words(command), self._session
        _refuse_if_not_to_be_proposed(words)
        memory, last_list = copy(session.memory), session.last_list
        try:
            session.last_list = last_list.draft()
            with session.tracker.store.rehearsal() as changes:
                self._run_unseen(words, io.StringIO())
        finally:
            session.memory.go_back_to(memory)
            session.last_list = last_list
        if not changes:
            hint = "It is recorded already, or the command only shows something."
            raise UsageError("That command would change nothing.", hint=hint)
        return changes

    def run(self, command: str, agreed: Sequence[str] = ()) -> Ran:
        with self._session.tracker.store.only(agreed):
            place, text = self._run_unseen(_words(command), remarks := io.StringIO())
        if remarks.getvalue():
            self._screen.err.say(remarks.getvalue().strip())
        return Ran(done=list(agreed), fields=place.fields, text=text, shown=place.shown)

    def ask_for_times(self, pace: str | None, *, is_a_change: bool = False) -> list[str] | None:
        can_ask = self._screen.can_ask and not self._screen.as_json
        return plan_form.ask_for_times(self._screen, pace, is_a_change) if can_ask else None

    def is_new(self, note: str) -> bool:
        return self._screen.out.is_new(note)

    def how_to_type(self, command: str) -> str:
        return self._screen.out.command(command)

    def _run_unseen(self, words: list[str], remarks: io.StringIO) -> tuple[Place, str]:
        screen = Screen(out=(text := io.StringIO()), err=remarks)
        screen.out.is_in_chat = screen.err.is_in_chat = self._screen.out.is_in_chat
        place = Place(screen, self._session, self.chat, is_proposed=True)
        try:
            _run(words, place)
        except CoursebotError as error:  # as a UsageError it becomes the call's result
            raise UsageError(error.message, hint=error.hint) from None
        return place, text.getvalue().strip()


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


def _run(words: list[str], place: Place) -> None:
    name, *arguments = words
    with _usage_errors(name):
        code = command_named(name).main(
            arguments, f"/{name}", standalone_mode=False, obj=place, windows_expand_args=False
        )
    if code == _INTERRUPTED:
        raise KeyboardInterrupt


def _refuse_if_not_to_be_proposed(words: list[str]) -> None:
    name, *arguments = words
    hint = "Propose only a record of progress, or to save, change or export a plan."
    if name not in _MAY_BE_PROPOSED:
        raise UsageError(f"{name} cannot be proposed.", hint=hint)
    with _usage_errors(name):
        given = command_named(name).make_context(name, arguments, help_option_names=[]).params
    if option := next(filter(given.get, _NEVER_PROPOSED), None):
        raise UsageError(f"--{option} cannot be proposed.", hint=hint)


@contextmanager
def _usage_errors(name: str) -> Iterator[None]:
    try:
        yield
    except TyperException as error:
        raise UsageError(shorten(error.format_message(), 300), hint=f"See /help {name}.") from None
    except Abort:
        raise KeyboardInterrupt from None
