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


class CareerExam(Result):
    code: str
    certification: str | None
    retires: date | None = None
    successor: str | None = None

    @classmethod
    def of(cls, code: str) -> "CareerExam":
        _, on, successor = names.retirement(code) or names.Retirement(code)
        title = names.certification_title(code) or None
        return cls(code=code, certification=title, retires=on, successor=successor)

    @property
    def is_fundamentals(self) -> bool:
        return self.code.partition("-")[2].startswith("9")

    @property
    def retirement_in_words(self) -> str:
        successor = f", then {self.successor}" if self.successor else ""
        return f"until {self.retires}{successor}" if self.retires else ""

    def __str__(self) -> str:
        facts = "; ".join(filter(None, [self.certification, self.retirement_in_words]))
        return f"{self.code} ({facts})" if facts else self.code


class Career(Result):
    name: str
    work: str
    coding: Coding
    exams: list[CareerExam]
    enjoys: Internal[Sequence[str]] = ()  # what those who like this work like
    needs_one_of: list[CareerExam] = Field(default_factory=list)  # for its certification

    @property
    def uid(self) -> str:
        return "career:" + "-".join(words.split(self.name))

    @property
    def coding_in_words(self) -> str:
        return _CODING_IN_WORDS[self.coding]

    @property
    def introduction(self) -> list[str]:
        """A line on the work, and a line on its exams."""
        exams = f"Exams, in order: {', '.join(map(str, self.exams))}. {self.prerequisite_in_words}"
        return [f"{self.name} ({self.coding_in_words}): {self.work}", exams.strip()]

    @property
    def prerequisite_in_words(self) -> str:
        return prerequisites_in_words(self.needs_one_of)

    def main_exam(self, passed: Collection[str] = ()) -> CareerExam:
        """The first one above fundamentals that is not passed. If all are passed, the last."""
        left = self.not_passed(passed)
        return next((exam for exam in left if not exam.is_fundamentals), self.exams[-1])

    def exams_to_start_with(self, passed: Collection[str], is_beginner: bool) -> list[CareerExam]:
        main, left = self.main_exam(passed), self.not_passed(passed)
        is_new = is_beginner and len(left) == len(self.exams)
        return [exam for exam in left if is_new and exam.is_fundamentals] + [main]

    def not_passed(self, passed: Collection[str]) -> list[CareerExam]:
        """A pass of an exam that has been retired counts for its successor."""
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
    """The career, if `text` names one and no other subject: "a job as a junior data analyst"."""
    said = words.split(text.removeprefix("career:"))
    for span, career in careers_in(said):
        others = (word for at, word in enumerate(said) if at not in span)
        if all(words.stem(word) in _around_a_name() or read_level(word) for word in others):
            return career
    return None


def careers_in(said: Sequence[str]) -> Iterator[tuple[range, Career]]:
    """Each career and where it stands. The longest name wins: "data engineer" is no "engineer"."""
    plain, start = tuple(map(words.singular, said)), 0
    while start < len(plain):
        ends = range(min(start + _LONGEST_NAME, len(plain)), start, -1)
        if end := next((end for end in ends if plain[start:end] in _spellings()), None):
            yield range(start, end), _career(_spellings()[plain[start:end]])
        start = end or start + 1


@cache
def _spellings() -> dict[tuple[str, ...], str]:
    """Words are not stemmed here, or "engineering" would be the same as "engineer"."""
    found: dict[tuple[str, ...], str] = {}
    for name, entry in _known().items():
        for phrase in [*entry["names"], name.lower()]:
            places = (map(words.singular, place.split("/")) for place in phrase.split())
            found |= dict.fromkeys(itertools.product(*places), name)
    return found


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
def _around_a_name() -> frozenset[str]:
    return words.FILLER | set(words.stems(names.known()["around_a_career"]))


@cache
def _known() -> Json:
    return tomllib.loads((names.DATA_FOLDER / "careers.toml").read_text("utf-8"))


def current_prerequisites(code: str) -> list[CareerExam]:
    """Without those that a successor has replaced."""
    return [CareerExam.of(c) for c in names.prerequisites(code) if c == names.current_exam(c)]


def prerequisites_in_words(one_of: Sequence[CareerExam]) -> str:
    return f"The certification needs {' or '.join(map(str, one_of))} too." if one_of else ""
