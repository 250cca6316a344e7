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
            after = f"its successor is {successor}" if successor else "it has no successor"
            text = f"{when} on {self.on}; {after}"
        return Note("retirement", f"Exam {self.code} {text}.", about=self.code)


def retired_note(code: str) -> Note:
    """For an exam that is retired by the catalog's signs, on a day that we do not know."""
    return Note("retirement", f"Exam {code} is retired.", about=code)


def certification_title(code: str) -> str:
    return str(known()["certifications"].get(code, ""))


def retirement(code: str) -> Retirement | None:
    facts = known()["retirements"].get(code)
    return Retirement(code, **facts) if facts else None


def current_exam(code: str) -> str:
    """The exam itself, or its successor once it has been retired."""
    while (known := retirement(code)) and known.successor and known.has_happened:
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
