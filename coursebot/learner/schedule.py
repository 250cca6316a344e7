"""Filling weeks, and the arithmetic of deadlines. No model does any of this."""

import math
from bisect import bisect_left
from collections.abc import Collection, Iterator
from datetime import date, timedelta

from coursebot.common.text import count
from coursebot.learner.plan import HOURS_IN_A_WEEK, Item, Plan, Week, as_item, total_minutes
from coursebot.learner.syllabus import Syllabus

DEFAULT_HOURS = 5.0


def schedule(
    syllabus: Syllabus,
    finished: Collection[str],
    hours: float | None,
    start: date,
    deadline: date | None,
) -> Plan:
    """With no `hours`, the usual pace is raised as far as the deadline needs."""
    records = [record for record in syllabus.items if record.uid not in finished]
    items, notes = list(map(as_item, records)), list(syllabus.notes)
    if done := len(syllabus.items) - len(items):
        notes.append(f"Left out {count(done, 'module')} that the learner has finished.")
    if not syllabus.items:
        notes.append("Nothing was found to plan for this goal.")
    if any(record.kind == "path" for record in records):
        notes.append("The modules of some paths are unknown here, so those are planned whole.")
    if hours is None and deadline and items and all(item.minutes for item in items):
        hours = _pace_for(items, DEFAULT_HOURS, (deadline - start).days + 1)
        if hours and hours > DEFAULT_HOURS:
            notes.append(
                f"The pace was raised to {hours:g} hours a week to meet the deadline ({deadline})."
            )
    plan = arrange(syllabus.goal, items, hours or DEFAULT_HOURS, start, deadline)
    return plan.model_copy(update={"notes": notes + plan.notes, "exams": syllabus.exams})


def arrange(goal: str, items: list[Item], hours: float, start: date, deadline: date | None) -> Plan:
    notes = []
    unknown = sum(item.minutes is None for item in items)
    lengths = f"The length of {count(unknown, 'item')} is unknown, and is not in the total."
    if unknown and deadline and deadline >= start:
        weeks, finish = _spread_evenly(items, (deadline - start).days // 7 + 1), deadline
        notes.append(f"{lengths} The items are spread evenly up to the deadline ({deadline}).")
    else:
        weeks, finish = dict(enumerate(fill_weeks(items, hours))), last_day(items, hours, start)
        if unknown:
            notes.append(f"{lengths} Each has a week to itself, so the dates are rough.")
        if long := sum((item.minutes or 0) > hours * 60 for item in items):
            notes.append(
                f"{count(long, 'week')} ran over {hours:g} hours, to keep a long item whole."
            )
        if items and deadline and finish > deadline:
            notes.append(missed_deadline(items, hours, start, deadline))
    return Plan(
        goal=goal,
        total_minutes=total_minutes(items),
        hours_per_week=hours,
        weeks=[
            Week(start=start + timedelta(weeks=number), minutes=total_minutes(week), items=week)
            for number, week in weeks.items()
        ],
        notes=notes,
        deadline=deadline,
        finish=finish,
    )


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
    """Each item on a day of its week. The last week uses only the days until the plan ends."""
    for week in plan.weeks:
        days = min(max(((plan.finish or date.max) - week.start).days + 1, 1), 7)
        is_timed = all(item.minutes for item in week.items)
        sizes = [(item.minutes or 1) if is_timed else 1 for item in week.items]
        for at, item in enumerate(week.items):
            yield week.start + timedelta(days=days * sum(sizes[:at]) // sum(sizes)), item


def last_day(items: list[Item], hours: float, start: date) -> date:
    return start + timedelta(days=_days_needed(items, hours) - 1) if items else start


def missed_deadline(items: list[Item], hours: float, start: date, deadline: date) -> str:
    end = last_day(items, hours, start)
    if deadline < start:
        return f"The deadline ({deadline}) has passed. At this pace the plan ends on {end}."
    missed = f"The deadline ({deadline}) cannot be met at this pace: the plan ends on {end}."
    if pace := _pace_for(items, hours, (deadline - start).days + 1):
        return f"{missed} {pace:g} hours a week would meet it."
    return f"{missed} No number of hours a week would meet it."


def _days_needed(items: list[Item], hours: float) -> int:
    """A last week that is half full takes half a week."""
    *full_weeks, last = fill_weeks(items, hours)
    share = min(total_minutes(last) / (hours * 60), 1) or 1
    return 7 * len(full_weeks) + math.ceil(7 * share)


def _pace_for(items: list[Item], lowest: float, days: int) -> float | None:
    """The slowest pace, in half hours, at which the items fit in so many days."""
    paces = [halves / 2 for halves in range(math.ceil(lowest * 2), 2 * HOURS_IN_A_WEEK + 1)]
    at = bisect_left(paces, True, key=lambda pace: _days_needed(items, pace) <= days)
    return paces[at] if at < len(paces) else None
