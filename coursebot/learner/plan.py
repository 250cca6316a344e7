"""A study plan, as a result."""

from datetime import date
from typing import Annotated

from pydantic import Field

from coursebot.catalog.records import Course, Record
from coursebot.common.results import Result
from coursebot.learner.dates import FIRST_YEAR

HOURS_IN_A_WEEK = 168
# Plans are read back from files too, so these values have limits.
Day = Annotated[date, Field(ge=date(FIRST_YEAR, 1, 1), le=date(9000, 1, 1))]
Minutes = Annotated[int, Field(ge=0, le=10**7)]
Hours = Annotated[float, Field(gt=0, le=HOURS_IN_A_WEEK)]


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
    # For saving and exporting. These are not in the JSON.
    deadline: date | None = Field(default=None, exclude=True)
    finish: date | None = Field(default=None, exclude=True)
    exams: list[str] = Field(default=[], exclude=True)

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
