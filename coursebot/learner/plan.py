"""A study plan, as a result."""

from datetime import date

from coursebot.common.results import Result


class Item(Result):
    uid: str
    title: str
    url: str
    minutes: int | None


class Week(Result):
    start: date
    minutes: int
    items: list[Item]


class Plan(Result):
    goal: str
    total_minutes: int
    hours_per_week: float
    weeks: list[Week]
    notes: list[str]

    @property
    def items(self) -> list[Item]:
        return [item for week in self.weeks for item in week.items]
