"""What a file may say that the learner has finished, and the learner's choice among that."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date

from coursebot.catalog.records import Record
from coursebot.common.dates import FIRST_YEAR
from coursebot.common.json_values import Json
from coursebot.learner.profile.profile import Profile

Thing = Record | str  # a module or a path, or an exam's code


@dataclass
class Candidate:
    thing: Thing
    line: str  # as it may be shown: short, and without personal details
    line_number: int | None = None
    is_ticked: bool = False
    day: date | None = None
    cells: Sequence[str] = ()  # if its line is a row of a table
    remark: str = ""  # its line without the titles

    @property
    def code(self) -> str | None:
        return self.thing if isinstance(self.thing, str) else None

    @property
    def key(self) -> str:
        return self.thing if isinstance(self.thing, str) else self.thing.uid

    @property
    def title(self) -> str:
        return f"Exam {self.thing}" if isinstance(self.thing, str) else self.thing.title

    def is_marked_with(self, text: str) -> bool:
        """A whole cell, or whole words: "complete" is not in "Incomplete"."""
        if self.cells:
            return text in map(plain, self.cells)
        start, end = (r"(?<!\w)" * text[0].isalnum(), r"(?!\w)" * text[-1].isalnum())
        is_in_remark = re.search(f"{start}{re.escape(text)}{end}", plain(self.remark))
        return bool(is_in_remark) or text == plain(self.title)

    def to_json(self) -> Json:
        return {
            "line": self.line,
            "line_number": self.line_number,
            "title": self.title,
            "uid": None if self.code else self.key,
            "code": self.code,
            "ticked": self.is_ticked,
        }


@dataclass
class Findings:
    candidates: list[Candidate] = field(default_factory=list)
    unmatched: list[str] = field(default_factory=list)  # like an entry, but not in the catalog
    other_lines: list[int] = field(default_factory=list)  # the numbers of those with no entry
    is_trusted: bool = False  # the format itself says that what is ticked is finished

    def taken_by(self, choice: str) -> list[Candidate]:
        """ "all", "none", "ticked", or the text that marks a finished entry."""
        match text := plain(choice):
            case "all":
                return self.candidates
            case "none" | "":
                return []
            case "ticked":
                return [each for each in self.candidates if each.is_ticked]
        return [each for each in self.candidates if each.is_marked_with(text)]


def with_candidates(profile: Profile, taken: Sequence[Candidate]) -> Profile:
    days = {each.key: each.day for each in taken if each.day}
    records = [each.thing for each in taken if isinstance(each.thing, Record)]
    exams = [each.code for each in taken if each.code]
    return profile.with_done(records, days).with_passed(exams, days)


def plain(text: str) -> str:
    """Without letter case, quotes, emphasis, a full stop, and the sign that colours an emoji."""
    text = unicodedata.normalize("NFKC", text).replace("\ufe0f", "").casefold()
    return " ".join(text.split()).strip("\"'*_` ").removesuffix(".")


def past_day(moment: object) -> date | None:
    try:
        day = date.fromisoformat(str(moment).strip()[:10])
    except ValueError:
        return None
    return day if day.year >= FIRST_YEAR and day <= date.today() else None
