"""A study plan, as a result."""

import contextlib
from collections.abc import Sequence
from datetime import date
from typing import Annotated

from pydantic import Field

from coursebot.catalog.records import Course, Record
from coursebot.common.errors import UsageError
from coursebot.common.json_values import Json
from coursebot.common.numbers import read_number
from coursebot.common.results import Internal, Result
from coursebot.common.text import shorten
from coursebot.learner.dates import FIRST_YEAR

HOURS_IN_A_WEEK = 168
# Plans are read back from files too, so these values have limits.
Day = Annotated[date, Field(ge=date(FIRST_YEAR, 1, 1), le=date(9000, 1, 1))]
Minutes = Annotated[int, Field(ge=0, le=10**7)]
HoursPerWeek = Annotated[float, Field(gt=0, le=HOURS_IN_A_WEEK)]


def read_hours(given: object) -> float:
    """A pace from a flag, a model or a program."""
    with contextlib.suppress(ValueError):
        if 0 < (hours := read_number(str(given))) <= HOURS_IN_A_WEEK:
            return hours
    hint = f"Give a number above 0 and up to {HOURS_IN_A_WEEK}, such as 4 or 2.5."
    raise UsageError(f"hours_per_week cannot be {shorten(str(given), 40)!r}.", hint=hint)


class Item(Result):
    uid: str
    title: str
    url: str = Field(pattern=r"^https://[^\s\x00-\x1f\x7f-\x9f]+$")
    minutes: Minutes | None


def as_item(page: Course | Record | Item) -> Item:
    return Item(uid=page.uid, title=page.title, url=page.url, minutes=page.minutes)


class Week(Result):
    start: Day
    minutes: Minutes
    items: list[Item]


class Plan(Result):
    goal: str
    total_minutes: int
    hours_per_week: float
    weeks: list[Week]
    notes: list[str]
    # For saving, exporting and planning again. These are not in the JSON.
    asked: Internal[Json] = Field(default={})  # the arguments of make_study_plan
    deadline: Internal[date | None] = None
    finish: Internal[date | None] = None
    exams: Internal[Sequence[str]] = ()

    @property
    def items(self) -> list[Item]:
        return [item for week in self.weeks for item in week.items]

    def week_number(self, week: Week) -> int:
        """From 1. A plan that is spread up to a deadline may skip some weeks."""
        return (week.start - self.weeks[0].start).days // 7 + 1

    @property
    def week_count(self) -> int:
        return self.week_number(self.weeks[-1]) if self.weeks else 0


def total_minutes(items: list[Item]) -> int:
    return sum(item.minutes or 0 for item in items)
