"""Where the REPL's lines come from: a prompt with history and completion, or a pipe."""

import contextlib
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from coursebot.common.errors import MAX_QUESTION_CHARS
from coursebot.common.files import open_private
from coursebot.common.notices import Warned
from coursebot.common.text import clean
from coursebot.ui.screen import Screen


def typed_lines(
    history_path: Path, commands: Sequence[str], screen: Screen, suggestion: Callable[[], str]
) -> Iterator[str]:
    from prompt_toolkit import PromptSession
    from prompt_toolkit.completion import WordCompleter
    from prompt_toolkit.filters import Condition
    from prompt_toolkit.history import FileHistory
    from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
    from prompt_toolkit.shortcuts import CompleteStyle

    class PrivateHistory(FileHistory):
        def store_string(self, string: str) -> None:
            with contextlib.suppress(OSError):  # a full disk must not lose the question
                super().store_string(screen.out.secrets.hide(clean(string)))

    history = None
    try:
        history_path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        os.close(open_private(history_path, os.O_APPEND))
        history = PrivateHistory(history_path)
    except OSError as error:
        screen.notice(Warned(f"History will not be kept in {history_path}: {error.strerror}."))
    keys, suggested = KeyBindings(), ""
    is_untouched = Condition(lambda: bool(suggested) and session.default_buffer.text == suggested)

    @keys.add("<any>", filter=is_untouched)
    @keys.add("<bracketed-paste>", filter=is_untouched)
    def type_over_the_suggestion(event: KeyPressEvent) -> None:
        nonlocal suggested
        if not event.data.isspace():  # a space starts another argument
            event.current_buffer.reset()
        event.current_buffer.insert_text(clean(event.data))
        suggested = ""

    @keys.add("c-d", filter=is_untouched)
    def leave(event: KeyPressEvent) -> None:
        event.app.exit(exception=EOFError)

    session = PromptSession[str](
        [("bold ansicyan", "> ")],
        history=history,
        key_bindings=keys,
        completer=WordCompleter(list(commands), ignore_case=True, sentence=True),
        complete_while_typing=False,
        complete_style=CompleteStyle.READLINE_LIKE,  # a menu would scroll the answer away
    )
    while True:
        try:
            suggested = suggestion()
            yield session.prompt(default=suggested)
        except KeyboardInterrupt:
            continue
        except EOFError:
            return


def piped_lines() -> Iterator[str]:
    """Of a line that is too long, only enough is kept for the length check to refuse it."""
    while line := sys.stdin.readline(MAX_QUESTION_CHARS + 2):
        yield line.rstrip("\n")
        while line and not line.endswith("\n"):
            line = sys.stdin.readline(1 << 16)
