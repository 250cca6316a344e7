"""The times of a plan that were read from a text."""

from dataclasses import dataclass, field
from datetime import date

from coursebot.common.dates import Span
from coursebot.common.text import shorten

MARKS = "0pace|0days|0date|0time"  # 0time stands for a time that does not ask for a plan by itself


@dataclass
class Timing:
    rest: str  # the text, with MARKS in place of its times
    hours: float | None = None
    days: tuple[int, ...] | None = None
    start: date | None = None
    deadline: date | None = None
    off: list[Span] = field(default_factory=list)
    has_no_deadline: bool = False  # the learner said so
    fit: bool = False
    questions: list[str] = field(default_factory=list)

    def ask(self, text: str, what: str = "the start, the deadline or time off") -> None:
        self.questions.append(f'I am not sure what "{shorten(text.strip(), 60)}" is: {what}?')
