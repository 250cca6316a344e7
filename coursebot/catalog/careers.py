"""The careers in data/careers.toml, and finding them in text."""

import itertools
import tomllib
from collections.abc import Collection, Iterator, Sequence
from datetime import date
from functools import cache
from typing import Literal

from pydantic import Field

from coursebot.catalog import names, words
from coursebot.catalog.items import Item, Listing
from coursebot.catalog.records import LEARN, exam_path, read_level
from coursebot.common.json_values import Json
from coursebot.common.notes import Notes
from coursebot.common.results import Internal, Result

_LONGEST_NAME = 6  # words
Coding = Literal["none", "some", "much"]
_CODING_IN_WORDS = {"none": "no coding", "some": "some coding", "much": "much coding"}


# An exam on the way to a career, with its certification and its retirement.
class CareerExam(Result):
    code: str
    certification: str | None
    retires: date | None = None
    successor: str | None = None

    @classmethod
    def of(cls, code: str) -> "CareerExam":
        """Return the exam with this code, with what data/names.toml says about it."""
        retirement = names.retirement(code) or names.Retirement(code)
        return cls(
            code=code,
            certification=names.certification_title(code) or None,
            retires=retirement.on,
            successor=retirement.successor,
        )

    @property
    def is_fundamentals(self) -> bool:
        """Tell whether this is an exam for beginners. Their numbers start with 9."""
        return self.code.partition("-")[2].startswith("9")

    @property
    def retirement_in_words(self) -> str:
        successor = f", then {self.successor}" if self.successor else ""
        return f"until {self.retires}{successor}" if self.retires else ""

    def __str__(self) -> str:
        facts = "; ".join(filter(None, [self.certification, self.retirement_in_words]))
        return f"{self.code} ({facts})" if facts else self.code


# A kind of work, and the exams that lead to it, in order.
class Career(Result):
    name: str
    work: str
    coding: Coding
    exams: list[CareerExam]
    enjoys: Internal[Sequence[str]] = ()  # the interests that suit this work
    needs_one_of: list[CareerExam] = Field(default_factory=list)  # its prerequisites

    @property
    def uid(self) -> str:
        return "career:" + "-".join(words.split(self.name))

    @property
    def coding_in_words(self) -> str:
        return _CODING_IN_WORDS[self.coding]

    @property
    def introduction(self) -> list[str]:
        """Return a line on the work, and a line on its exams."""
        exams = f"Exams, in order: {', '.join(map(str, self.exams))}. {self.prerequisite_in_words}"
        return [f"{self.name} ({self.coding_in_words}): {self.work}", exams.strip()]

    @property
    def prerequisite_in_words(self) -> str:
        return prerequisites_in_words(self.needs_one_of)

    def main_exam(self, passed: Collection[str] = ()) -> CareerExam:
        """Return the first exam above fundamentals that is not passed, or else the last exam."""
        for exam in self.not_passed(passed):
            if not exam.is_fundamentals:
                return exam
        return self.exams[-1]

    def exams_to_start_with(self, passed: Collection[str], is_beginner: bool) -> list[CareerExam]:
        """Return the main exam. A beginner who has passed none gets the fundamentals first."""
        main = self.main_exam(passed)
        left = self.not_passed(passed)
        if is_beginner and len(left) == len(self.exams):
            fundamentals = [exam for exam in left if exam.is_fundamentals]
            return [*fundamentals, main]
        return [main]

    def not_passed(self, passed: Collection[str]) -> list[CareerExam]:
        """Return the exams still to pass. A pass of a retired exam counts for its successor."""
        current = set(map(names.current_exam, passed))
        return [exam for exam in self.exams if exam.code not in current]

    def as_item(self) -> Item:
        url = LEARN + exam_path(self.main_exam().code)
        return Item(uid=self.uid, title=self.name, url=url, minutes=None)


class Careers(Listing):
    careers: list[Career]
    notes: Notes = Field(default_factory=list)

    def numbered(self) -> list[Item]:
        return [career.as_item() for career in self.careers]


def all_careers() -> Careers:
    return Careers(careers=list(map(_career, _known())))


def career_named(text: str) -> Career | None:
    """Return the career that `text` names, or None if it names none or another subject too.

    "A job as a junior data analyst" names a career and nothing else.
    """
    said = words.split(text.removeprefix("career:"))
    for span, career in careers_in(said):
        others = said[: span.start] + said[span.stop :]
        if all(words.stem(word) in _stems_around_a_name() or read_level(word) for word in others):
            return career
    return None


def careers_in(said: Sequence[str]) -> Iterator[tuple[range, Career]]:
    """Yield each career that the words name, after the positions of its words.

    The longest name wins, so "data engineer" is not read as "engineer".
    """
    singulars = tuple(words.singular(word) for word in said)
    start = 0
    while start < len(singulars):
        spelling = _longest_spelling_at_start(singulars[start : start + _LONGEST_NAME])
        if spelling:
            end = start + len(spelling)
            yield range(start, end), _career(_spellings()[spelling])
            start = end
        else:
            start += 1


def _longest_spelling_at_start(singulars: tuple[str, ...]) -> tuple[str, ...] | None:
    for length in range(len(singulars), 0, -1):
        if singulars[:length] in _spellings():
            return singulars[:length]
    return None


@cache
def _spellings() -> dict[tuple[str, ...], str]:
    """Map each way to write a career to its name.

    Words are not stemmed here, or "engineering" would be the same as "engineer".
    """
    spellings: dict[tuple[str, ...], str] = {}
    for name, entry in _known().items():
        for phrase in [*entry["names"], name.lower()]:
            # In the data file, a slash separates words that can replace each other.
            choices = [map(words.singular, word.split("/")) for word in phrase.split()]
            for spelling in itertools.product(*choices):
                spellings[spelling] = name
    return spellings


def _career(name: str) -> Career:
    entry = _known()[name]
    codes = list(dict.fromkeys(map(names.current_exam, entry["exams"])))
    return Career(
        name=name,
        work=entry["work"],
        coding=entry["coding"],
        enjoys=entry["enjoys"],
        exams=list(map(CareerExam.of, codes)),
        needs_one_of=current_prerequisites(codes[-1]),
    )


@cache
def _stems_around_a_name() -> frozenset[str]:
    return words.FILLER | set(words.stems(names.known()["around_a_career"]))


@cache
def _known() -> Json:
    return tomllib.loads((names.DATA_FOLDER / "careers.toml").read_text("utf-8"))


def current_prerequisites(code: str) -> list[CareerExam]:
    """Return the exam's prerequisites, without those that a successor has replaced."""
    current = [exam for exam in names.prerequisites(code) if exam == names.current_exam(exam)]
    return [CareerExam.of(exam) for exam in current]


def prerequisites_in_words(one_of: Sequence[CareerExam]) -> str:
    return f"The certification needs {' or '.join(map(str, one_of))} too." if one_of else ""
