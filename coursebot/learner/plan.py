"""A study plan, as a result."""

import contextlib
from collections.abc import Collection, Sequence
from datetime import date
from typing import Annotated

from pydantic import Field

from coursebot.catalog.records import Course, Record
from coursebot.common.errors import UsageError
from coursebot.common.json_values import Json
from coursebot.common.numbers import read_number
from coursebot.common.results import Internal, Result
from coursebot.common.text import shorten
from coursebot.learner.dates import EVERY_DAY, FIRST_YEAR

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


_Url = Annotated[str, Field(pattern=r"^https://[^\s\x00-\x1f\x7f-\x9f]+$")]


class Item(Result):
    uid: str
    title: str
    url: _Url
    minutes: Minutes | None
    our_choice_for: str | None = None  # the skill group, if Microsoft does not list it for the exam

    def ticked(self, finished: Collection[str]) -> "Ticked":
        return Ticked(**dict(self), done=self.uid in finished)


class Ticked(Item):
    done: bool


def as_item(page: Course | Record | Item, our_choice_for: str | None = None) -> Item:
    facts = {name: getattr(page, name) for name in ("uid", "title", "url", "minutes")}
    return Item(**facts, our_choice_for=our_choice_for)


class Link(Result):
    title: str
    url: _Url


class DatedTask(Link):
    """Something to do besides reading."""

    date: Day


class Week(Result):
    start: Day
    minutes: Minutes
    items: list[Item]


class Plan(Result):
    goal: str
    total_minutes: int
    hours_per_week: float
    weeks: list[Week]
    notes: list[str]  # how it stands against the deadline, then warnings, then the others
    deadline: date | None
    steps: list[DatedTask]
    # For showing, saving, exporting and planning again.
    standing: Internal[str] = ""
    warnings: Internal[Sequence[str]] = ()
    asked: Internal[Json] = Field(default={})  # the arguments of make_study_plan
    days: Internal[Sequence[int]] = EVERY_DAY
    finish: Internal[date | None] = None
    exams: Internal[Sequence[str]] = ()
    tasks: Internal[Sequence[Link]] = ()  # the steps, before they were given dates
    earlier: Internal[Sequence[tuple[date, Item]]] = ()  # finished before the weeks were arranged

    @property
    def items(self) -> list[Item]:
        return [item for week in self.weeks for item in week.items]

    def week_number(self, day: date) -> int:
        """From 1. A plan that is spread up to a deadline may skip some weeks."""
        return (day - self.weeks[0].start).days // 7 + 1 if self.weeks else 0

    @property
    def week_count(self) -> int:
        return self.week_number(self.weeks[-1].start) if self.weeks else 0


def total_minutes(items: Sequence[Item]) -> int:
    return sum(item.minutes or 0 for item in items)
