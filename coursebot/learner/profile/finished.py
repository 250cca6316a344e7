"""The learner's finished training and passed exams, as a record to show."""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from coursebot.catalog.index import Index
from coursebot.catalog.items import Item
from coursebot.catalog.records import LEARN, exam_path
from coursebot.learner.profile.profile import Profile


class Entry(NamedTuple):
    title: str  # the uid, if neither the catalog nor the saved plan has the item
    url: str
    minutes: int | None
    date: date | None


class Finished(NamedTuple):
    training: list[Entry]
    exams: list[Entry]


def finished_training(
    profile: Profile, index: Index | None, planned: Sequence[Item]
) -> list[Entry]:
    by_uid, entries = {item.uid: item for item in planned}, []
    for uid in profile.finished:
        page, day = (index and index.get(uid)) or by_uid.get(uid), profile.finished_on.get(uid)
        entries.append(
            Entry(page.title, page.url, page.minutes, day) if page else Entry(uid, "", None, day)
        )
    return entries


def passed_exams(profile: Profile) -> list[Entry]:
    """Return an entry for each pass, and one for each renewal."""
    entries = []
    for code in profile.passed:
        days: Sequence[date | None] = profile.days_of_exam(code) or [None]
        entries += [Entry(f"Exam {code}", LEARN + exam_path(code), None, day) for day in days]
    return entries
