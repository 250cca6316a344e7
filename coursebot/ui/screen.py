"""The two output streams. All text passes through here, and is never read as markup."""

import json
import re
import sys
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any

from coursebot.common.errors import CoursebotError
from coursebot.common.notices import Notice, Progress, Retrying, Warned
from coursebot.common.text import clean
from coursebot.ui.status import Status

if TYPE_CHECKING:
    from rich.console import Console
    from rich.text import Text

_READABLE_WIDTH = 110


class Stream:
    """On a terminal: colour and wrapping. On a pipe: the plain text."""

    def __init__(self, status: Status, *, stderr: bool = False) -> None:
        self._file = sys.stderr if stderr else sys.stdout
        self._status = status
        self.is_terminal = self._file.isatty()

    @cached_property
    def console(self) -> "Console":
        from rich.console import Console

        return Console(file=self._file, markup=False, emoji=False, highlight=False)

    @property
    def width(self) -> int:
        return max(min(self.console.width, _READABLE_WIDTH), 20)

    def plain(self, text: str) -> None:
        self._status.stop()
        self._file.write(clean(text) + "\n")
        self._file.flush()

    def show(self, renderable: Any, **options: Any) -> None:
        self._status.stop()
        self.console.print(renderable, **options)

    def say(
        self, text: "str | Text" = "", style: str = "", lead: str = "", hang: int | None = None
    ) -> None:
        """Wrap under the end of `lead`. A line with a URL is left to the terminal to wrap."""
        if not self.is_terminal:
            self.plain(f"{lead}{text}")
            return
        from rich.cells import cell_len
        from rich.text import Text

        text = Text(clean(text), style) if isinstance(text, str) else text
        hang = min(cell_len(lead) if hang is None else hang, self.width // 2)
        for line in text.split(allow_blank=True):
            room = self.width - max(hang, min(cell_len(lead), self.width // 2))
            for part in [line] if "://" in line.plain else line.wrap(self.console, room):
                part.rstrip()
                self.show(Text.assemble((lead, "dim"), part), soft_wrap=True)
                lead = " " * hang

    def link(self, url: str, indent: int = 0) -> None:
        self.say(url, f"blue link {clean(url)}", lead=" " * indent)

    def heading(self, title: str, detail: str = "") -> None:
        title = clean(title)
        if self.is_terminal:
            from rich.text import Text

            label = Text.assemble(
                (title, "bold cyan"), (f" {clean(detail)}" if detail else "", "dim")
            )
            self.say(label + Text(" " + "─" * max(self.width - label.cell_len - 1, 0), "dim"))
        else:
            self.plain(f"{title}{' ' + detail if detail else ''}:")

    def json(self, value: Any) -> None:
        if not self.is_terminal:
            self.plain(json.dumps(value, ensure_ascii=False, indent=2))
            return
        from rich.text import Text

        for indent, line in _layout(value, self.width - 2):
            text = Text(clean(line))
            for token in re.finditer(r'("(?:[^"\\]|\\.)*")(:)?', text.plain):
                text.stylize("cyan" if token[2] else "green", *token.span(1))
            self.say(text, lead=" " * indent, hang=indent + 2)


def _layout(
    value: Any, width: int, indent: int = 0, key: str = "", end: str = ""
) -> Iterator[tuple[int, str]]:
    """JSON as (indent, line), with as much on each line as fits."""
    from rich.cells import cell_len

    flat = key + json.dumps(value, ensure_ascii=False) + end
    if (
        not (isinstance(value, dict | list) and value)
        or indent + cell_len(flat) <= width
        or indent > width // 2
    ):
        yield indent, flat
        return
    is_object = isinstance(value, dict)
    entries = value.items() if isinstance(value, dict) else (("", item) for item in value)
    yield indent, key + ("{" if is_object else "[")
    row = ""
    for number, (name, item) in enumerate(entries, 1):
        label = f"{json.dumps(name, ensure_ascii=False)}: " if is_object else ""
        lines = list(_layout(item, width, indent + 2, label, "," * (number < len(value))))
        if row and (len(lines) > 1 or indent + 3 + cell_len(row + lines[0][1]) > width):
            yield indent + 2, row
            row = ""
        if len(lines) > 1:
            yield from lines
        else:
            row = f"{row} {lines[0][1]}".lstrip()
    if row:
        yield indent + 2, row
    yield indent, ("}" if is_object else "]") + end


class Screen:
    def __init__(self, *, as_json: bool = False, quiet: bool = False) -> None:
        self.as_json, self.quiet = as_json, quiet
        self.status = Status()
        self.out = Stream(self.status)
        self.err = Stream(self.status, stderr=True)
        self._announced: str | None = None

    def wait(self, label: str, done: int = 0, total: int | None = None) -> None:
        if self.err.is_terminal and not self.err.console.is_dumb_terminal:
            self.status.update(self.err.console, label, done, total)

    def notice(self, notice: Notice) -> None:
        match notice:
            case Warned(message):
                self.err.say(f"Warning: {message}", "yellow")
            case Retrying(reason, seconds) if seconds:
                self.err.say(f"{reason} Retrying in {seconds:g} s.", "yellow")
                self.wait("Waiting to retry")
            case Retrying(reason) if not self.quiet:
                self.err.say(f"{reason} Retrying.", "dim")
            case Progress(None):
                self.status.stop()
                self._announced = None
            case Progress(str(label), done, total):
                self.wait(label, done, total)
                if not (self.err.is_terminal or self.quiet or self._announced):
                    self._announced = label
                    self.err.plain(f"{label}...")

    def confirm(self, question: str) -> bool:
        print(f"{question} [y/N] ", end="", file=sys.stderr, flush=True)
        return sys.stdin.readline().strip().lower() in ("y", "yes")

    def emit(self, value: Any) -> None:
        """JSON for a program: one line, never wrapped."""
        self.out.plain(json.dumps(value, ensure_ascii=False))

    def fail(self, error: CoursebotError) -> None:
        self.err.say(f"Error: {error.message}", "bold red")
        for line in error.hint.split("\n"):
            self.err.say(line.lstrip(), lead="- " * line.startswith(" "))
        if self.as_json:
            self.emit({"error": {"message": error.message, "hint": error.hint}})
