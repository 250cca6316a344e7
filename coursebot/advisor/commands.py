"""The shell's commands, as the advisor sees them. `cli/` provides them."""

from collections.abc import Sequence
from typing import Protocol

from coursebot.common.json_values import Json
from coursebot.common.results import Internal, Result


class Ran(Result):
    """What one command did and showed."""

    done: list[str]  # each change, in words
    fields: Internal[Json]  # what it prints with --json
    text: Internal[str]  # what it prints on a pipe
    shown: Internal[Result | None] = None

    def to_json(self) -> Json:
        return {"ran": True, "done": self.done, "result": self.fields} if self.done else self.fields


def shown_by(value: object) -> object:
    """What a tool's value puts before the learner: for a command, what that showed."""
    return value.shown if isinstance(value, Ran) else value


class Commands(Protocol):
    def rehearse(self, command: str) -> list[str]:
        """What a proposed command would change, in words. Raises UsageError if it may not run."""

    def run(self, command: str, agreed: Sequence[str] = ()) -> Ran:
        """Run it without printing. It can make only the changes that were agreed to."""

    def ask_for_times(self, pace: str | None, *, is_a_change: bool = False) -> list[str] | None:
        """A plan's options, from a form. None if there is nobody to ask."""

    def how_to_type(self, command: str) -> str: ...

    def is_new(self, note: str) -> bool:
        """False if the screen has had this note, and need not get it again."""


def as_command(*words: object) -> str:
    """The line that splits into these words."""
    plain = (str(word).replace('"', " ") for word in words)
    return " ".join(word if len(word.split()) == 1 else f'"{word}"' for word in plain)
