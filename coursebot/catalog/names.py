"""What we know beyond the catalog (data/names.toml): other names, starting points, retirements."""

import tomllib
from datetime import date
from functools import cache
from pathlib import Path
from typing import NamedTuple

from coursebot.catalog.words import Phrase, stems
from coursebot.common.json_values import Json
from coursebot.common.notes import Note

DATA_FOLDER = Path(__file__).parent.parent / "data"


@cache
def known() -> Json:
    return tomllib.loads((DATA_FOLDER / "names.toml").read_text("utf-8"))


@cache
def synonyms(section: str) -> dict[Phrase, tuple[Phrase, ...]]:
    """From each name in `products` or `terms` to all the names of that thing."""
    groups = [tuple(map(stems, names)) for names in known()[section]]
    return {name: group for group in groups for name in group}


@cache
def starts() -> dict[Phrase, str]:
    return {stems(subject): code for subject, code in known()["starts"].items()}


def editions() -> list[str]:
    return list(known()["editions"])


def edition_in(language: str) -> str | None:
    editions = known()["editions"].items() if language else ()
    return next((key for key, names in editions if stems(language) in map(stems, names)), None)


class Retirement(NamedTuple):
    code: str
    on: date | None = None
    successor: str | None = None

    @property
    def has_happened(self) -> bool:
        return self.on is not None and self.on < date.today()

    def as_note(self) -> Note:
        title = certification_title(self.successor or "")
        successor = f"{self.successor} ({title})" if title else self.successor
        if self.on is None:
            text = f"is being replaced by {successor}; no date is known"
        else:
            when = "was retired" if self.has_happened else "is retiring"
            after = f"its successor is {successor}" if successor else "we know of no successor"
            text = f"{when} on {self.on}; {after}"
        return Note("retirement", f"Exam {self.code} {text}.", about=self.code)


def retired_note(code: str) -> Note:
    """For an exam that is retired by the catalog's signs, on a day that we do not know."""
    return Note("retirement", f"Exam {code} is retired.", about=code)


def certification_title(code: str) -> str:
    return str(known()["certifications"].get(code, ""))


def prerequisites(code: str) -> list[str]:
    """Exams of which one must have been passed. Empty if we know of none."""
    return list(known()["prerequisites"].get(code, []))


def renewal_days(code: str, title: str = "") -> int | None:
    """0 if the certification never expires, and None if we do not know."""
    keys = {code, code.partition("-")[0], *title.split(), *certification_title(code).split()}
    return next((days for key, days in known()["renewal_days"].items() if key in keys), None)


def retirement(code: str) -> Retirement | None:
    facts = known()["retirements"].get(code)
    return Retirement(code, **facts) if facts else None


def has_retired(code: str, day: date) -> bool:
    return bool((known := retirement(code)) and known.on and known.on < day)


def current_exam(code: str, day: date | None = None) -> str:
    """The exam itself, or its successor if it is retired by that day."""
    day = max(day or date.min, date.today())
    while (known := retirement(code)) and known.successor and known.on and known.on < day:
        code = known.successor
    return code


def related_exams(code: str) -> list[str]:
    """The exam that follows this one, or else those that it follows."""
    retirements: dict[str, Json] = known()["retirements"]
    if successor := retirements.get(code, {}).get("successor"):
        return [successor]
    return [old for old, facts in retirements.items() if facts.get("successor") == code]


def exams() -> set[str]:
    retirements = known()["retirements"]
    successors = (facts["successor"] for facts in retirements.values() if "successor" in facts)
    return {*known()["certifications"], *retirements, *successors}
