"""What a file may say that the learner has finished, and the learner's choice among that."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import NamedTuple

from coursebot.catalog.records import Record
from coursebot.common.dates import FIRST_YEAR
from coursebot.common.json_values import Json
from coursebot.learner.importing.line_marks import has_no_other_words, is_whole_part
from coursebot.learner.profile.profile import Profile

Thing = Record | str  # a module or a path, or an exam's code


@dataclass
class Candidate:
    """A module, path or exam that a file names, and that the learner may have finished."""

    thing: Thing
    line: str  # as it may be shown: short, and without personal details
    line_number: int | None = None
    is_ticked: bool = False
    day: date | None = None
    cells: Sequence[str] = ()  # if its line is a row of a table
    remark: str = ""  # its line without the titles
    shares_its_remark: bool = False  # with another title, so a mark may be meant for that one
    is_a_recorded_pass: bool = False  # an exam in a transcript, or in our export of a profile
    is_an_exam_alone: bool = False  # its line has nothing but the exam's code or name

    @property
    def code(self) -> str | None:
        """Return the exam's code, or None for a module or a path."""
        return self.thing if isinstance(self.thing, str) else None

    @property
    def key(self) -> str:
        """Return the exam's code, or the record's uid."""
        return self.thing if isinstance(self.thing, str) else self.thing.uid

    @property
    def title(self) -> str:
        return f"Exam {self.thing}" if isinstance(self.thing, str) else self.thing.title

    def is_marked_with(self, text: str) -> bool:
        """Tell whether the text is a whole cell, or a whole part of the line, or the title."""
        if self.cells:
            return text in map(plain, self.cells)
        if text == plain(self.title):
            return True
        remark = plain(self.remark)
        if self.shares_its_remark and not has_no_other_words(text, remark):
            return False
        return is_whole_part(text, remark)

    def to_json(self) -> Json:
        return {
            "line": self.line,
            "line_number": self.line_number,
            "title": self.title,
            "uid": None if self.code else self.key,
            "code": self.code,
            "ticked": self.is_ticked,
        }


class UnusedDate(NamedTuple):
    """A cell of the date column that does not give one day in the past."""

    line_number: int
    text: str  # as it may be shown
    days: list[date]  # what it can mean: nothing, several days, or one that is out of range


@dataclass
class FileContents:
    """Everything that was read from one imported file."""

    candidates: list[Candidate] = field(default_factory=list)
    unmatched: list[str] = field(default_factory=list)  # like an entry, but not in the catalog
    other_lines: list[int] = field(default_factory=list)  # the numbers of those with no entry
    is_trusted: bool = False  # the format itself says that what is ticked is finished
    unused_dates: list[UnusedDate] = field(default_factory=list)

    def taken_by(self, choice: str) -> list[Candidate]:
        """Return the entries that a choice records. A mark on a line never records an exam."""
        is_all = plain(choice) == "all"
        taken = []
        for candidate in self.named_by(choice):
            is_training = not candidate.code
            is_a_pass = candidate.is_a_recorded_pass or (is_all and candidate.is_an_exam_alone)
            if is_training or is_a_pass:
                taken.append(candidate)
        return taken

    def named_by(self, choice: str) -> list[Candidate]:
        """Return the entries that fit "all", "none", "ticked", or the text of a mark."""
        text = plain(choice)
        match text:
            case "all":
                return self.candidates
            case "none" | "":
                return []
            case "ticked":
                return [each for each in self.candidates if each.is_ticked]
        return [each for each in self.candidates if each.is_marked_with(text)]


def with_candidates(profile: Profile, taken: Sequence[Candidate]) -> Profile:
    """Add the entries to the profile, with each day on which an exam was passed or renewed."""
    finished = set(profile.finished)
    records = [each.thing for each in taken if isinstance(each.thing, Record)]
    # A module of a finished path needs no mark of its own.
    to_mark = [record for record in records if record.parts or record.uid not in finished]
    days = {each.key: each.day for each in taken if each.day and not each.code}
    profile = profile.with_done(to_mark, days)
    profile = profile.with_passed((each.code for each in taken if each.code), {})
    for code, day in exam_days(taken):
        profile = profile.with_passed([code], {code: day})
    return profile


def exam_days(taken: Sequence[Candidate]) -> list[tuple[str, date]]:
    """Return each exam's code with each of its days. A pass comes before its renewals."""
    return sorted({(each.code, each.day) for each in taken if each.code and each.day})


def plain(text: str) -> str:
    """Return the text in a form for comparing.

    It loses letter case, quotes, emphasis, a last full stop, and the sign that colours an emoji.
    """
    text = unicodedata.normalize("NFKC", text).replace("\ufe0f", "").casefold()
    return " ".join(text.split()).strip("\"'*_` ").removesuffix(".")


def past_day(moment: object) -> date | None:
    """Read the day at the start of an ISO time. Return None if it is invalid or out of range."""
    try:
        day = date.fromisoformat(str(moment).strip()[:10])
    except ValueError:
        return None
    return day if day.year >= FIRST_YEAR and day <= date.today() else None
