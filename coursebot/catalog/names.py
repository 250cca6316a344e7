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
    """Return the content of data/names.toml."""
    return tomllib.loads((DATA_FOLDER / "names.toml").read_text("utf-8"))


@cache
def synonyms(section: str) -> dict[Phrase, tuple[Phrase, ...]]:
    """Map each name in the section `products` or `terms` to all the names of that thing."""
    groups = {}
    for names in known()[section]:
        group = tuple(stems(name) for name in names)
        for name in group:
            groups[name] = group
    return groups


@cache
def starts() -> dict[Phrase, str]:
    """Map each broad subject to the code of the exam to start with."""
    return {stems(subject): code for subject, code in known()["starts"].items()}


def editions() -> list[str]:
    """Return the locales of the catalog's editions that a learner's language can select."""
    return list(known()["editions"])


def edition_in(language: str) -> str | None:
    """Return the locale of the catalog's edition in this language, or None if there is none."""
    if not language:
        return None
    for locale, language_names in known()["editions"].items():
        if any(stems(name) == stems(language) for name in language_names):
            return str(locale)
    return None


class Retirement(NamedTuple):
    """The end of an exam: its last day and the exam that replaces it, where they are known."""

    code: str
    on: date | None = None
    successor: str | None = None

    @property
    def has_happened(self) -> bool:
        return self.on is not None and self.on < date.today()

    def as_note(self) -> Note:
        """Return the note that tells the learner of this retirement."""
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
    """Return the note for an exam that the catalog shows to be retired, on an unknown day."""
    return Note("retirement", f"Exam {code} is retired.", about=code)


def certification_title(code: str) -> str:
    """Return the title of the certification that the exam leads to, or "" if it is not known."""
    return str(known()["certifications"].get(code, ""))


def prerequisites(code: str) -> list[str]:
    """Return the exams of which one must have been passed. It is empty if we know of none."""
    return list(known()["prerequisites"].get(code, []))


def renewal_days(code: str, title: str = "") -> int | None:
    """Return how many days a certification lasts: 0 if it never expires, None if unknown."""
    series = code.partition("-")[0]
    keys = {code, series, *title.split(), *certification_title(code).split()}
    days_by_key: dict[str, int] = known()["renewal_days"]
    for key, days in days_by_key.items():
        if key in keys:
            return days
    return None


def retirement(code: str) -> Retirement | None:
    """Return the exam's retirement, past or announced, or None if we know of none."""
    facts = known()["retirements"].get(code)
    return Retirement(code, **facts) if facts else None


def has_retired(code: str, day: date) -> bool:
    """Tell whether the exam's last day is before this day."""
    facts = retirement(code)
    return facts is not None and facts.on is not None and facts.on < day


def current_exam(code: str, day: date | None = None) -> str:
    """Return the exam itself, or its successor if it is retired today or by that day."""
    day = max(day or date.min, date.today())
    while has_retired(code, day):
        facts = retirement(code)
        if not (facts and facts.successor):
            break
        code = facts.successor
    return code


def related_exams(code: str) -> list[str]:
    """Return the exam that replaces this one, or else the exams that this one replaces."""
    retirements: dict[str, Json] = known()["retirements"]
    if successor := retirements.get(code, {}).get("successor"):
        return [successor]
    return [old for old, facts in retirements.items() if facts.get("successor") == code]


def exams() -> set[str]:
    """Return the code of every exam that the data file has a certification or retirement for."""
    retirements = known()["retirements"]
    successors = (facts["successor"] for facts in retirements.values() if "successor" in facts)
    return {*known()["certifications"], *retirements, *successors}
