"""The two output streams. All text passes through here, and is never read as markup."""

import json
import re
import shutil
import sys
import textwrap
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, TextIO

from coursebot.common.addresses import TRACKING
from coursebot.common.errors import CoursebotError
from coursebot.common.notices import Notice, Retrying, Saved, Warned, Working
from coursebot.common.secrets import Secrets
from coursebot.common.text import clean
from coursebot.ui.json_lines import folded, whole
from coursebot.ui.keyboard import discard_typed_keys
from coursebot.ui.pager import page
from coursebot.ui.status import Status

if TYPE_CHECKING:
    from rich.console import Console
    from rich.text import Text

_READABLE_WIDTH = 110


class Stream:
    """Writes to stdout or stderr: with colour and wrapping on a terminal, and plain on a pipe."""

    def __init__(self, status: Status, file: TextIO) -> None:
        self._file = file
        self._status = status
        self.is_terminal = self._file.isatty()
        self.secrets = Secrets()
        self.may_page = True  # not in a conversation, where a pager would take the next question
        self.is_in_chat = False
        self.notes_said: set[str] | None = None  # where each note is said only once

    def command(self, words: str) -> str:
        """Return a command as the learner can type it here."""
        return f"/{words}" if self.is_in_chat else f"{_program()} {words}"

    def is_new(self, note: str) -> bool:
        """Return whether the note should be said, and remember that it has been."""
        if self.notes_said is None:
            return True
        is_new = note not in self.notes_said
        self.notes_said.add(note)
        return is_new

    @cached_property
    def console(self) -> "Console":
        from rich.console import Console

        return Console(file=self._file, markup=False, emoji=False, highlight=False)

    @property
    def width(self) -> int:
        return max(min(self.console.width, _READABLE_WIDTH), 20)

    def plain(self, text: str) -> None:
        """Write a line with no style and no wrapping. Secrets are hidden."""
        self._status.stop()
        self._file.write(self.secrets.hide(clean(text)) + "\n")
        self._file.flush()

    def show(self, renderable: Any, **options: Any) -> None:
        """Print something that Rich can draw. The caller must have cleaned its text."""
        self._status.stop()
        self.console.print(renderable, **options)

    def say(
        self, text: "str | Text" = "", style: str = "", lead: str = "", hang: int | None = None
    ) -> None:
        """Print text after `lead`, and wrap it under the end of `lead` or at column `hang`.

        A line with a URL is left to the terminal to wrap.
        """
        if not self.is_terminal:
            self.plain(f"{lead}{text}")
            return
        from rich.cells import cell_len
        from rich.text import Text

        if isinstance(text, str):
            text = Text(self.secrets.hide(clean(text)), style)
        widest_indent = self.width // 2
        if hang is None:
            hang = cell_len(lead)
        hang = min(hang, widest_indent)
        for line in text.split(allow_blank=True):
            lead_width = min(cell_len(lead), widest_indent)
            room = self.width - max(hang, lead_width)
            parts = [line] if "://" in line.plain else line.wrap(self.console, room)
            for part in parts:
                part.rstrip()
                self.show(Text.assemble((lead, "dim"), part), soft_wrap=True)
                lead = " " * hang

    def link(self, url: str, indent: int = 0, after: str = "") -> None:
        """Print a link. A terminal shows it without its tracking query, but opens it whole."""
        if not self.is_terminal:
            self.plain(f"{' ' * indent}{url}{after}")
            return
        label = url if "&" in url else TRACKING.sub("", url)
        text = hyperlink(label, url, "blue")
        self.say(text.append(after), lead=" " * indent)

    @contextmanager
    def paged(self, screens: int = 1) -> Iterator[None]:
        """Send what this block prints to the pager, if it fills so many screens."""
        may_page = self.may_page and self.is_terminal and sys.stdin.isatty()
        if not may_page or self.console.legacy_windows:  # it would print the captured escape codes
            yield
            return
        self._status.stop()
        with self.console.capture() as captured:
            yield
        text = captured.get()
        is_long = self.rows_of(text) >= screens * self.console.height
        was_paged = is_long and page(text)
        if not was_paged:
            self.write_captured(text)

    def write_captured(self, text: str) -> None:
        """Write text that this stream's console has drawn. It has been cleaned already."""
        self._status.stop()
        self._file.write(text)
        self._file.flush()

    def rows_of(self, ansi_text: str) -> int:
        """Return how many rows of the terminal the text takes."""
        from rich.cells import cell_len

        lines = clean(ansi_text).splitlines()
        return sum(max(cell_len(line) - 1, 0) // self.console.width + 1 for line in lines)

    def heading(self, title: str, detail: str = "") -> None:
        """Print a heading. It ends in a rule on a terminal, and in a colon on a pipe."""
        title = clean(title)
        suffix = f" {detail}" if detail else ""
        if not self.is_terminal:
            self.plain(f"{title}{suffix}:")
            return
        from rich.text import Text

        label = Text.assemble((title, "bold cyan"), (clean(suffix), "dim"))
        rule = "─" * max(self.width - label.cell_len - 1, 0)
        self.say(label + Text(f" {rule}", "dim"))

    def json(self, value: Any, most_rows: int | None = None) -> None:
        """Print JSON. With `most_rows`, a terminal gets it folded. A pipe gets all of it."""
        if not self.is_terminal:
            self.plain(json.dumps(value, ensure_ascii=False, indent=2))
            return
        room = self.width - 2
        lines = whole(value, room) if most_rows is None else folded(value, room, most_rows)
        for indent, line in lines:
            self.say(coloured_json(line), lead=" " * indent, hang=indent + 2)


def coloured_json(line: str) -> "Text":
    """Return a line of JSON with its keys in cyan and its other strings in green."""
    from rich.text import Text

    text = Text(clean(line))
    for token in re.finditer(r'("(?:[^"\\]|\\.)*")(:)?', text.plain):
        text.stylize("cyan" if token[2] else "green", *token.span(1))
    return text


def hyperlink(label: str, url: str, style: str = "") -> "Text":
    """Return the label as text that opens the URL when it is clicked."""
    from rich.style import Style
    from rich.text import Text

    return Text.assemble((clean(label), Style.parse(style or "none") + Style(link=clean(url))))


@cache
def _program() -> str:
    """Return the words that start this program in the user's shell.

    After `make run`, or in a virtual environment that is not active, the name alone fails.
    """
    path = Path(sys.argv[0])
    if shutil.which("coursebot") or path.stem != "coursebot":
        return "coursebot"
    is_below = path.absolute().is_relative_to(Path.cwd())
    text = str(path.absolute().relative_to(Path.cwd()) if is_below else path)
    return f'"{text}"' if " " in text else text


class Screen:
    """Holds stdout, stderr and the status line, and asks the learner questions."""

    def __init__(self, *, as_json: bool = False) -> None:
        self.as_json = as_json
        self.quiet = False
        self.full = False  # fold nothing
        self.status = Status()
        self.out = Stream(self.status, sys.stdout)
        self.err = Stream(self.status, sys.stderr)
        self._announced: str | None = None

    @property
    def aside(self) -> Stream:
        """Return the stream for text that is not the result. --json keeps stdout for JSON."""
        return self.err if self.as_json else self.out

    @property
    def shows_numbers(self) -> bool:
        """Return whether links get numbers. With --quiet on a pipe they get none."""
        return self.out.is_terminal or not self.quiet

    def hide(self, secrets: Secrets) -> None:
        """Keep these secrets out of both streams."""
        self.out.secrets = secrets
        self.err.secrets = secrets

    def wait(
        self, label: str, done: int = 0, total: int | None = None, *, in_bytes: bool = True
    ) -> None:
        """Show on the status line what the learner is waiting for."""
        if self.err.is_terminal and not self.err.console.is_dumb_terminal:
            self.status.update(self.err.console, label, done, total, in_bytes=in_bytes)

    def notice(self, notice: Notice) -> None:
        """Show a notice on stderr, if it is of a kind that the learner should see."""
        match notice:
            case Warned(message):
                self.err.say(f"Warning: {message}", "yellow")
            case Retrying(reason, seconds) if seconds:
                self.err.say(f"{reason} Retrying in {seconds:g} s.", "yellow")
                self.wait("Waiting to retry")
            case Retrying(reason) if not self.quiet:
                self.err.say(f"{reason} Retrying.", "dim")
            case Saved():
                self.err.say(f"Saved. To take it back: {self.err.command('undo')}", "green")
            case Working(None):
                self.status.stop()
                self._announced = None
            case Working(str(label), done, total, in_bytes):
                self.wait(label, done, total, in_bytes=in_bytes)
                is_under_way = done or total  # a try that fails at once needs only its warning
                if is_under_way and not (self.err.is_terminal or self.quiet or self._announced):
                    self._announced = label
                    self.err.plain(f"{label}...")

    @property
    def can_ask(self) -> bool:
        return sys.stdin.isatty() and self.err.is_terminal

    @property
    def is_interactive(self) -> bool:
        """Return whether a person sees the output and can answer, as a menu or a form needs."""
        return self.can_ask and self.out.is_terminal and not self.as_json

    def ask(self, question: str) -> str | None:
        """Ask a question, and return the typed line, or None at the end of the input."""
        *start, last = textwrap.wrap(clean(question), self.err.width - 4) or [""]
        for line in start:
            self.err.plain(line)
        self.status.stop()
        discard_typed_keys()
        print(self.err.secrets.hide(last), end=" ", file=sys.stderr, flush=True)
        typed = sys.stdin.readline()
        return clean(typed).strip() if typed else None

    def confirm(self, question: str) -> bool:
        typed = self.ask(f"{question} [y/N]") or ""
        return typed.lower() in ("y", "yes")

    def emit(self, value: Any) -> None:
        """Print JSON for a program: one line, never wrapped."""
        self.out.plain(json.dumps(value, ensure_ascii=False))

    def fail(self, error: CoursebotError) -> None:
        """Show an error and its hint on stderr. With --json, print it on stdout too."""
        self.err.say(f"Error: {error.message}", "bold red")
        for line in error.hint.split("\n"):
            self.err.say(line.lstrip(), lead="- " if line.startswith(" ") else "")
        if self.as_json:
            self.emit({"error": {"message": error.message, "hint": error.hint}})
