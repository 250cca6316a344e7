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
    """Return an entry for each finished module and path, from the catalog or else the plan."""
    planned_by_uid = {item.uid: item for item in planned}
    entries = []
    for uid in profile.finished:
        record = index.get(uid) if index else None
        page = record or planned_by_uid.get(uid)
        day = profile.finished_on.get(uid)
        if page:
            entries.append(Entry(page.title, page.url, page.minutes, day))
        else:
            entries.append(Entry(title=uid, url="", minutes=None, date=day))
    return entries


def passed_exams(profile: Profile) -> list[Entry]:
    """Return an entry for each pass, and one for each renewal."""
    entries = []
    for code in profile.passed:
        days: Sequence[date | None] = profile.days_of_exam(code) or [None]
        entries += [Entry(f"Exam {code}", LEARN + exam_path(code), None, day) for day in days]
    return entries
