"""Filling weeks, and the arithmetic of deadlines. No model does any of this."""

import contextlib
import math
import re
from bisect import bisect_left
from collections.abc import Collection
from datetime import date, datetime, timedelta

from coursebot.catalog.records import Record
from coursebot.common.errors import UsageError
from coursebot.common.text import count
from coursebot.learner.plan import Item, Plan, Week
from coursebot.learner.syllabus import Syllabus

DEFAULT_HOURS = 5.0
HOURS_IN_A_WEEK = 168
_DATE_FORMATS = ("%Y %m %d", "%d %m %Y", "%m %d %Y", "%d %B %Y", "%d %b %Y", "%B %d %Y", "%b %d %Y")


def read_date(text: str) -> date:
    if (word := text.strip().lower()) in ("today", "tomorrow"):
        return date.today() + timedelta(days=word == "tomorrow")
    plain = re.sub(r"[\s,./-]+", " ", re.sub(r"(?<=\d)(st|nd|rd|th)\b", "", word))
    readings = set()
    for form in _DATE_FORMATS:
        with contextlib.suppress(ValueError):
            readings.add(datetime.strptime(plain, form).date())
    hint = f"Write it as year-month-day, such as {date.today()}."
    if len(readings) > 1:
        either = " or ".join(map(str, sorted(readings)))
        raise UsageError(f"The date {text!r} is ambiguous: it could be {either}.", hint=hint)
    if not readings or not 2000 <= min(readings).year <= 2200:
        raise UsageError(f"Cannot read the date {text!r}.", hint=hint)
    return readings.pop()


def read_period(start: str | None, deadline: str | None) -> tuple[date, date | None]:
    first, last = read_date(start or "today"), read_date(deadline) if deadline else None
    if last and last < first:
        message = f"The deadline ({last}) is before the start ({first})."
        raise UsageError(message, hint="Choose a later deadline or an earlier start.")
    return first, last


def schedule(
    syllabus: Syllabus, finished: Collection[str], hours: float, start: date, deadline: date | None
) -> Plan:
    items = [record for record in syllabus.items if record.uid not in finished]
    weeks = fill_weeks(items, hours)
    notes = list(syllabus.notes)
    if done := len(syllabus.items) - len(items):
        notes.append(f"Left out {count(done, 'module')} that the learner has finished.")
    if not syllabus.items:
        notes.append("Nothing was found to plan for this goal.")
    if any(record.kind == "path" for record in items):
        notes.append("The modules of some paths are unknown here, so those are planned whole.")
    if unknown := sum(record.minutes is None for record in items):
        notes.append(
            f"The length of {count(unknown, 'item')} is unknown. Each has a week to itself and "
            "is not in the total, so the dates are rough."
        )
    if long := sum((record.minutes or 0) > hours * 60 for record in items):
        notes.append(f"{count(long, 'week')} ran over {hours:g} hours, to keep a long item whole.")
    if deadline and items:
        notes += _missed_deadline(items, hours, start, deadline)
    planned = [
        Week(
            start=start + timedelta(weeks=number),
            minutes=_minutes(week),
            items=[Item(uid=r.uid, title=r.title, url=r.url, minutes=r.minutes) for r in week],
        )
        for number, week in enumerate(weeks)
    ]
    total = _minutes(items)
    return Plan(
        goal=syllabus.goal, total_minutes=total, hours_per_week=hours, weeks=planned, notes=notes
    )


def fill_weeks(items: list[Record], hours: float) -> list[list[Record]]:
    """In order. An item that is too long for a week, or of unknown length, gets its own."""
    weeks: list[list[Record]] = []
    room = 0.0
    for item in items:
        minutes = item.minutes or math.inf
        if minutes > room:
            weeks.append([])
            room = round(hours * 60, 6)
        weeks[-1].append(item)
        room -= minutes
    return weeks


def _days_needed(items: list[Record], hours: float) -> int:
    """A last week that is half full takes half a week."""
    *full_weeks, last = fill_weeks(items, hours)
    share = min(_minutes(last) / (hours * 60), 1) or 1
    return 7 * len(full_weeks) + math.ceil(7 * share)


def _missed_deadline(items: list[Record], hours: float, start: date, deadline: date) -> list[str]:
    days = (deadline - start).days + 1
    if (needed := _days_needed(items, hours)) <= days:
        return []
    end = start + timedelta(days=needed - 1)
    missed = f"The deadline ({deadline}) cannot be met at this pace: the plan ends on {end}."
    paces = [halves / 2 for halves in range(int(hours * 2) + 1, 2 * HOURS_IN_A_WEEK + 1)]
    at = bisect_left(paces, True, key=lambda pace: _days_needed(items, pace) <= days)
    if at < len(paces):
        return [f"{missed} {paces[at]:g} hours a week would meet it."]
    if any(item.minutes is None for item in items):
        return [f"{missed} With lengths unknown, the pace that would meet it is unknown too."]
    return [f"{missed} No number of hours a week would meet it."]


def _minutes(items: list[Record]) -> int:
    return sum(item.minutes or 0 for item in items)
