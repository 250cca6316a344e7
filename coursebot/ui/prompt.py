"""Where the REPL's lines come from: a prompt with history and completion, or a pipe."""

import contextlib
import os
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from coursebot.common.errors import MAX_QUESTION_CHARS
from coursebot.common.files import open_private
from coursebot.common.notices import Warned
from coursebot.common.text import clean
from coursebot.ui.screen import Screen


def typed_lines(
    history_path: Path, completions: Callable[[str], list[str]], screen: Screen
) -> Iterator[str]:
    """Yield the lines that are typed at the prompt, until Ctrl-D.

    `completions` takes the line so far, and gives the words that its last one may become.
    """
    from prompt_toolkit import PromptSession
    from prompt_toolkit.completion import WordCompleter
    from prompt_toolkit.history import FileHistory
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

    def words() -> list[str]:
        return completions(session.default_buffer.document.text_before_cursor)

    session: PromptSession[str] = PromptSession(
        [("bold ansicyan", "> ")],
        history=history,
        completer=WordCompleter(words, ignore_case=True, WORD=True),
        complete_while_typing=False,
        complete_style=CompleteStyle.READLINE_LIKE,  # a menu would scroll the answer away
    )
    while True:
        try:
            yield session.prompt()
        except KeyboardInterrupt:
            continue
        except EOFError:
            return


def piped_lines() -> Iterator[str]:
    """Yield the lines of stdin.

    Of a line that is too long, only enough is kept for the length check to refuse it.
    """
    while line := sys.stdin.readline(MAX_QUESTION_CHARS + 2):
        yield line.rstrip("\n")
        while line and not line.endswith("\n"):
            line = sys.stdin.readline(1 << 16)
