"""What we know beyond the catalog (data/names.toml): other names, starting points, retirements."""

import tomllib
from datetime import date
from functools import cache
from pathlib import Path
from typing import NamedTuple

from coursebot.catalog.words import Phrase, stems
from coursebot.common.json_values import Json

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

    def __str__(self) -> str:
        if self.on is None:
            return f"Exam {self.code} is being replaced by {self.successor}; no date is known."
        when = "is retiring" if self.on >= date.today() else "was retired"
        after = f"its successor is {self.successor}" if self.successor else "it has no successor"
        return f"Exam {self.code} {when} on {self.on}; {after}."


def certification_title(code: str) -> str:
    return str(known()["certifications"].get(code, ""))


def retirement(code: str) -> Retirement | None:
    facts = known()["retirements"].get(code)
    return Retirement(code, **facts) if facts else None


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
