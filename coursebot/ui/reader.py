"""Reading a module on a terminal: one screen at a time, with one key to go on, back or out."""

from collections.abc import Callable
from enum import Enum, auto

from typer import getchar

from coursebot.actions import short_forms
from coursebot.actions.reading import OpenLesson, open_unit
from coursebot.actions.recording import RecordProgress
from coursebot.actions.session import Session
from coursebot.learner.reading.lessons import ModuleUnits, NotReadable
from coursebot.ui import results
from coursebot.ui.lesson_view import show_lesson, show_module
from coursebot.ui.screen import Screen

_ROWS_FOR_THE_KEYS = 2
_FEWEST_ROWS = 3


class Key(Enum):
    """What a key asks the reader to do."""

    FORWARD = auto()
    NEXT_UNIT = auto()
    BACK = auto()
    LEAVE = auto()


_RIGHT_ARROW = ("\x1b[c", "\x1boc", "\xe0m")  # in lower case, on Unix and on Windows
_LEFT_ARROW = ("\x1b[d", "\x1bod", "\xe0k")
_KEYS = {
    **dict.fromkeys((" ", "\r", "\n", *_RIGHT_ARROW), Key.FORWARD),
    **dict.fromkeys(("b", *_LEFT_ARROW), Key.BACK),
    **dict.fromkeys(("q", "\x1b", ""), Key.LEAVE),  # "" is the end of the input
    "n": Key.NEXT_UNIT,
}


def read_on_the_terminal(screen: Screen, session: Session, action: OpenLesson) -> None:
    """Let the learner read a module. For a path or a course, list its modules."""
    module, number = action.place(session)
    if isinstance(module, ModuleUnits):
        Reader(screen, session, module).read(number)
    else:
        results.show(screen.out, session, module, is_short=screen.out.is_in_chat)
        if module.modules:
            screen.out.say(f"To read one of its modules: {screen.out.command('read N')}", "dim")


class Reader:
    """Shows the units of one module, a page at a time."""

    def __init__(self, screen: Screen, session: Session, module: ModuleUnits) -> None:
        self._screen = screen
        self._out = screen.out
        self._session = session
        self._module = module

    def read(self, first_unit: int | None) -> None:
        """Go through the units. The list of units stands before the first one, as number 0."""
        number = first_unit or 0
        while number <= len(self._module.units):
            key = self._read_unit(number) if number else self._read_the_list()
            if key is Key.LEAVE:
                if number:
                    self._out.say(f"To go on later: {self._out.command('read')}", "dim")
                return
            if not number:
                number = self._unit_to_start_with()
            elif key is Key.BACK:
                number -= 1
            else:
                number += 1
            self._out.say()
        self._offer_to_mark()

    def _unit_to_start_with(self) -> int:
        stopped_at = self._session.bookmarks.stopped_at(self._module)
        is_finished = self._module.uid in self._session.tracker.profile.finished
        return stopped_at.number if stopped_at and not is_finished else 1

    def _read_the_list(self) -> Key:
        stopped_at = self._session.bookmarks.stopped_at(self._module)
        pages = self._pages_of(lambda: show_module(self._out, self._module, stopped_at))
        return self._turn_pages(pages, f"read unit {self._unit_to_start_with()}", is_a_unit=False)

    def _read_unit(self, number: int) -> Key:
        at_the_end = "next unit" if number < len(self._module.units) else "finish"
        try:
            lesson = open_unit(self._module, number, self._session)
        except NotReadable as error:  # the other units may still be readable
            self._out.say(error.message, "yellow")
            self._out.say("Read it on Learn:")
            self._out.link(error.url)
            return self._turn_pages([""], at_the_end, is_a_unit=True)
        self._session.tell_the_model("/read", short_forms.of_shown(lesson))
        pages = self._pages_of(lambda: show_lesson(self._out, lesson))
        return self._turn_pages(pages, at_the_end, is_a_unit=True)

    def _pages_of(self, draw: Callable[[], None]) -> list[str]:
        """Return what `draw` prints, in parts that each fit on the screen."""
        console = self._out.console
        if console.legacy_windows:  # it would print the captured escape codes
            draw()
            return [""]
        with console.capture() as captured:
            draw()
        room = max(console.height - _ROWS_FOR_THE_KEYS, _FEWEST_ROWS)
        pages = [""]
        rows = 0
        for line in captured.get().splitlines(keepends=True):
            needed = self._out.rows_of(line)
            if rows and rows + needed > room:
                pages.append("")
                rows = 0
            pages[-1] += line
            rows += needed
        return pages

    def _turn_pages(self, pages: list[str], at_the_end: str, *, is_a_unit: bool) -> Key:
        """Show the pages. Return the key that leaves them."""
        page_index = 0
        while True:
            self._out.write_captured(pages[page_index])
            is_last = page_index == len(pages) - 1
            keys = [f"Space: {at_the_end if is_last else 'more'}"]
            if is_a_unit and not is_last:
                keys.append("n: skip")
            if is_a_unit or page_index > 0:
                keys.append("b: back")
            key = self._key("  ".join([*keys, "q: leave"]))
            if key is Key.FORWARD and not is_last:
                page_index += 1
            elif key is Key.BACK and (page_index > 0 or not is_a_unit):
                page_index = max(page_index - 1, 0)
                self._out.say()
            else:
                return key

    def _key(self, legend: str) -> Key:
        """Wait for a key that means something. The legend is then erased, to leave only text."""
        legend = legend[: self._out.console.width - 1]
        self._out.show(legend, style="reverse", end="", soft_wrap=True)
        try:
            while True:
                typed = getchar().lower()
                if typed in _KEYS:
                    return _KEYS[typed]
        except EOFError:
            return Key.LEAVE
        finally:
            self._out.write_captured(f"\r{' ' * len(legend)}\r")

    def _offer_to_mark(self) -> None:
        module = self._module
        self._out.say(f"That was the last unit of {module.title}.", "bold")
        self._out.say("Learn's own progress is not changed by reading here. Its page:")
        self._out.link(module.url)
        if module.uid in self._session.tracker.profile.finished:
            return
        if self._screen.confirm("Mark the module as finished in coursebot?"):
            marked = RecordProgress(finished=[module.uid]).perform(self._session)
            results.show(self._out, self._session, marked)
        else:
            self._out.say(f"To do it later: {self._out.command(f'done {module.uid}')}", "dim")
