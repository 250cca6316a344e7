"""The questions of a form. Each answer is checked at once, and a form can always be left."""

from collections.abc import Callable, Mapping
from string import ascii_lowercase
from typing import TypeVar

from coursebot.common.errors import NotFound, UsageError
from coursebot.ui.screen import Screen

T = TypeVar("T")
LETTERS = ascii_lowercase.replace("q", "")  # of a menu's entries. "q" leaves a form.
_WAYS_OUT = ("q", "quit", "exit", "cancel", "back")


def is_a_way_out(typed: str) -> bool:
    """Return whether the text asks to leave a form."""
    return typed.lower().removeprefix("/") in _WAYS_OUT


class FormEnded(Exception):
    """The form has no action to run: the learner has left it, or it has done its own work."""


class Questions:
    """Asks the questions of one form. Raises `FormEnded` if the learner leaves."""

    def __init__(self, screen: Screen, title: str) -> None:
        self._screen = screen
        self._title = title
        self._has_begun = False

    def text(self, question: str, check: Callable[[str], object] = str, default: str = "") -> str:
        """Ask for an answer that is needed. With no `default`, an empty line leaves the form."""
        answer = self._answer(question, default, check, empty=("",)) or default
        if not answer:
            raise self._left()
        return answer

    def optional(self, question: str, usual: str, check: Callable[[str], object] = str) -> str:
        """Ask until `check` takes the answer. An empty one stands for `usual`, and returns ""."""
        return self._answer(question, usual, check, empty=("", "none", usual.lower()))

    def _answer(
        self, question: str, usual: str, check: Callable[[str], object], empty: tuple[str, ...]
    ) -> str:
        self._begin()
        while True:
            typed = self._screen.ask(f"{question} [{usual}]:" if usual else f"{question}:")
            if typed is None or is_a_way_out(typed):
                raise self._left()
            typed = typed.strip("\"'")
            if typed.lower() in empty:
                return ""
            try:
                check(typed)
                return typed
            except (UsageError, NotFound) as error:
                self._screen.err.say(f"{error.message} {error.hint}", "yellow")

    def choice(self, question: str, choices: Mapping[str, T]) -> T:
        """List the choices with letters, and return the value of the one that is chosen."""
        self._begin()
        by_letter = dict(zip(LETTERS, choices.items(), strict=False))
        for letter, (title, _) in by_letter.items():
            self._screen.err.say(title, lead=f"{letter}  ")

        def check(typed: str) -> None:
            if typed.lower() not in by_letter:
                raise UsageError("That is none of the letters.", hint="Type one, or q to leave.")

        letter = self.text(question, check).lower()
        _, value = by_letter[letter]
        return value

    def _begin(self) -> None:
        """Before the first question, say what the form is for."""
        if not self._has_begun:
            self._screen.err.say(self._title, "bold")
            self._screen.err.say("Enter takes what is in brackets. Type q to leave.", "dim")
            self._has_begun = True

    def _left(self) -> FormEnded:
        self._screen.err.say("Left the form. Nothing was changed.", "dim")
        return FormEnded()
