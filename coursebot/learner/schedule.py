"""Filling weeks, and the arithmetic of deadlines. No model does any of this."""

import math
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from typing import NamedTuple

from coursebot.common.text import count
from coursebot.learner.dates import EVERY_DAY
from coursebot.learner.plan import HOURS_IN_A_WEEK, DatedTask, Item, Link, Plan, Week, total_minutes

DEFAULT_HOURS = 5.0


class Pace(NamedTuple):
    hours: float  # in a week
    days: Sequence[int] = EVERY_DAY

    def days_from(self, first: date, last: date) -> list[date]:
        dates = (first + timedelta(days=n) for n in range((last - first).days + 1))
        return [day for day in dates if day.weekday() in self.days]

    def last_day(self, items: list[Item], start: date) -> date:
        """A last week that is half full takes half of that week's study days."""
        if not items:
            return start
        *full_weeks, last = fill_weeks(items, self.hours)
        share = min(total_minutes(last) / (self.hours * 60), 1) or 1
        first = start + timedelta(weeks=len(full_weeks))
        return self.days_from(first, first + timedelta(days=6))[
            math.ceil(len(self.days) * share) - 1
        ]

    def raised_for(self, items: list[Item], start: date, deadline: date) -> "Pace | None":
        """The slowest pace from this one up, in half hours, that meets the deadline."""
        halves = range(math.ceil(self.hours * 2), 2 * HOURS_IN_A_WEEK + 1)
        paces = [Pace(half / 2, self.days) for half in halves]
        at = bisect_left(paces, True, key=lambda pace: pace.last_day(items, start) <= deadline)
        return paces[at] if at < len(paces) else None


def arrange(
    goal: str,
    items: list[Item],
    pace: Pace,
    start: date,
    deadline: date | None,
    tasks: Sequence[Link],
) -> Plan:
    notes, unknown = [], sum(item.minutes is None for item in items)
    lengths = f"The length of {count(unknown, 'item')} is unknown, and is not in the total."
    if unknown and deadline and deadline >= start:
        weeks, finish = _spread_evenly(items, (deadline - start).days // 7 + 1), deadline
        standing, notes = f"The items are spread evenly up to the deadline ({deadline}).", [lengths]
    else:
        weeks, finish = dict(enumerate(fill_weeks(items, pace.hours))), pace.last_day(items, start)
        standing = against_deadline(items, pace, start, deadline) if deadline and items else ""
        if unknown:
            notes.append(f"{lengths} Each has a week to itself, so the dates are rough.")
        if long := sum((item.minutes or 0) > pace.hours * 60 for item in items):
            hours = count(pace.hours, "hour")
            notes.append(f"{count(long, 'week')} ran over {hours}, to keep a long item whole.")
    return Plan(
        goal=goal,
        total_minutes=total_minutes(items),
        hours_per_week=pace.hours,
        weeks=[
            Week(start=start + timedelta(weeks=number), minutes=total_minutes(week), items=week)
            for number, week in weeks.items()
        ],
        notes=notes,
        deadline=deadline,
        steps=dated_steps(tasks, pace, finish, deadline),
        standing=standing,
        days=pace.days,
        finish=finish,
        tasks=tasks,
    )


def against_deadline(items: list[Item], pace: Pace, start: date, deadline: date) -> str:
    end = pace.last_day(items, start)
    if end <= deadline:
        spare = f", with {count((deadline - end).days, 'day')} to spare" if end < deadline else ""
        return f"This meets the deadline ({deadline}): the reading ends on {end}{spare}."
    if deadline < start:
        return f"The deadline ({deadline}) has passed. At this pace the plan ends on {end}."
    missed = f"The deadline ({deadline}) cannot be met at this pace: the plan ends on {end}."
    if faster := pace.raised_for(items, start, deadline):
        return f"{missed} {count(faster.hours, 'hour')} a week would meet it."
    return f"{missed} No number of hours a week would meet it."


def dated_steps(
    tasks: Sequence[Link], pace: Pace, finish: date, deadline: date | None
) -> list[DatedTask]:
    """The tasks, spread over the study days between the end of the reading and the deadline."""
    one_day = timedelta(days=1)
    days = pace.days_from(finish + one_day, deadline - one_day) if deadline and tasks else []
    tasks = tasks[: max(len(days), 2)] if days else []  # booking and practice need only one day
    gap = (len(days) - 1) / max(len(tasks) - 1, 1)
    return [DatedTask(**dict(task), date=days[round(at * gap)]) for at, task in enumerate(tasks)]


def fill_weeks(items: list[Item], hours: float) -> list[list[Item]]:
    """In order. An item that is too long for a week, or of unknown length, gets its own."""
    weeks: list[list[Item]] = []
    room = 0.0
    for item in items:
        minutes = item.minutes or math.inf
        if minutes > room:
            weeks.append([])
            room = round(hours * 60, 6)
        weeks[-1].append(item)
        room -= minutes
    return weeks


def _spread_evenly(items: list[Item], week_count: int) -> dict[int, list[Item]]:
    weeks: dict[int, list[Item]] = {}
    for at, item in enumerate(items):
        weeks.setdefault(at * week_count // len(items), []).append(item)
    return weeks


def study_days(plan: Plan) -> Iterator[tuple[date, Item]]:
    """Each item on a study day of its week. The last week ends when the plan does."""
    yield from plan.earlier
    for week in plan.weeks:
        last = min(week.start + timedelta(days=6), plan.finish or date.max)
        days = Pace(plan.hours_per_week, plan.days).days_from(week.start, last) or [week.start]
        is_timed = all(item.minutes for item in week.items)
        sizes = [(item.minutes or 1) if is_timed else 1 for item in week.items]
        for at, item in enumerate(week.items):
            yield days[len(days) * sum(sizes[:at]) // sum(sizes)], item
