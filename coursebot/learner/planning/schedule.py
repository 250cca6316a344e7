"""Laying minutes end to end over study days. Every date of a plan follows from this."""

import itertools
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from fractions import Fraction
from typing import NamedTuple

from coursebot.catalog.items import Item, Link, Minutes, total_minutes
from coursebot.common.dates import EVERY_DAY, Day, Span, days_as_text
from coursebot.common.errors import UsageError
from coursebot.common.notes import Note
from coursebot.common.results import Result
from coursebot.common.text import count, duration
from coursebot.learner.planning.week import HOURS_IN_A_DAY

ONE_DAY = timedelta(days=1)
_MOST_WEEKS = 5_200
_BOOKING_AHEAD = timedelta(weeks=4)


class DatedItem(Item):
    date: Day  # the study day on which it is finished


class DatedTask(Link):
    """Something to do besides reading."""

    date: Day
    goal: str


class Week(Result):
    start: Day
    minutes: Minutes
    items: list[DatedItem]


class Pace(NamedTuple):
    """How many hours a week the learner studies, and on which days."""

    hours: float  # in a week
    days: Sequence[int] = EVERY_DAY
    off: Sequence[Span] = ()
    proportions: Sequence[float] = ()  # in which the days share the hours. If none: equally.

    @property
    def minutes_by_weekday(self) -> dict[int, Fraction]:
        """Return the minutes of each study day of the week. Monday is 0.

        Hours come rounded to two places, so 3.33 hours on five days means 40 minutes a day.
        """
        proportions = self.proportions or [1 for _ in self.days]
        weights = [Fraction(proportion) for proportion in proportions]
        weekly_minutes = Fraction(str(self.hours)) * 60
        exact = [weekly_minutes * weight / sum(weights) for weight in weights]
        rounded = [Fraction(round(minutes)) for minutes in exact]
        gives_the_same_hours = round(float(sum(rounded)) / 60, 2) == self.hours
        minutes = rounded if all(rounded) and gives_the_same_hours else exact
        return dict(zip(self.days, minutes, strict=True))

    def minutes_on(self, day: date) -> Fraction:
        return self.minutes_by_weekday[day.weekday()] if self.is_study_day(day) else Fraction()

    @property
    def in_words(self) -> str:
        """Say how long the learner studies on which days."""
        days_by_length: dict[str, list[int]] = {}
        for day, minutes in self.minutes_by_weekday.items():
            length = duration(max(round(minutes), 1))
            days_by_length.setdefault(length, []).append(day)
        if len(days_by_length) > 1:
            parts = [f"{length} on {days_as_text(days)}" for length, days in days_by_length.items()]
            return ", ".join(parts)
        length = next(iter(days_by_length))
        if len(self.days) == 7:
            return f"{length} {days_as_text(self.days)}"
        return f"{length} a day on {days_as_text(self.days)}"

    def is_study_day(self, day: date) -> bool:
        if day.weekday() not in self.days:
            return False
        return not any(first <= day <= last for first, last in self.off)

    def study_days(self, first: date, last: date = date.max) -> Iterator[date]:
        dates = map(date.fromordinal, range(first.toordinal(), last.toordinal() + 1))
        return filter(self.is_study_day, dates)

    def minutes_between(self, first: date, last: date) -> Fraction:
        """Return the minutes of study from the first day to the last, both included."""
        day_counts = Counter(day.weekday() for day in self.study_days(first, last))
        total = Fraction()
        for weekday, minutes in self.minutes_by_weekday.items():
            total += minutes * day_counts[weekday]
        return total

    def finish_days(self, lengths: Sequence[Fraction | int], start: date) -> list[date]:
        """Return the day on which each length is finished. One may take several study days."""
        minutes = self.minutes_by_weekday
        if sum(lengths) > _MOST_WEEKS * sum(minutes.values()):
            pace = count(self.hours, "hour")
            message = f"At {pace} a week, this would take over a hundred years."
            raise UsageError(message, hint="Give more hours a week.")
        days = self.study_days(start)
        day = next(days)
        studied = minutes[day.weekday()]
        finished_on = []
        for needed in itertools.accumulate(lengths):
            while studied < needed:
                day = next(days)
                studied += minutes[day.weekday()]
            finished_on.append(day)
        return finished_on

    def last_day(self, minutes: int, start: date) -> date:
        return self.finish_days([minutes], start)[0]

    def raised_for(self, minutes: int, start: date, deadline: date) -> "Pace | None":
        """Return the slowest pace, from this one up in half hours, at which the minutes fit.

        Return None if no pace is fast enough.
        """
        minutes_at_one_hour = self._replace(hours=1).minutes_between(start, deadline)
        if not minutes_at_one_hour:
            return None
        half_hours_needed = math.ceil(2 * minutes / minutes_at_one_hour)
        half_hours_now = math.ceil(2 * self.hours)
        faster = self._replace(hours=max(half_hours_needed, half_hours_now) / 2)
        longest_day = max(faster.minutes_by_weekday.values())
        return faster if longest_day <= HOURS_IN_A_DAY * 60 else None


def with_dates(
    items: Sequence[Item], pace: Pace, start: date, deadline: date | None
) -> list[DatedItem]:
    """Give each item the day on which it is finished.

    Items of unknown length share the time that is spare. If there is none, each gets a week.
    """
    unknown = sum(not item.minutes for item in items)
    spare = pace.minutes_between(start, deadline) - total_minutes(items) if deadline else 0
    one_week = sum(pace.minutes_by_weekday.values())
    guess = Fraction(spare, unknown) if unknown and spare > 0 else one_week
    days = pace.finish_days([item.minutes or guess for item in items], start)
    pairs = zip(items, days, strict=True)
    return [DatedItem.model_validate(dict(item) | {"date": day}) for item, day in pairs]


def in_weeks(items: Sequence[DatedItem], start: date) -> list[Week]:
    """Group the items into weeks that are counted from `start`. An empty week is left out."""
    weeks = []
    for number, group in itertools.groupby(items, lambda item: (item.date - start).days // 7):
        its_items = list(group)
        first_day = start + timedelta(weeks=number)
        weeks.append(Week(start=first_day, minutes=total_minutes(its_items), items=its_items))
    return weeks


def against_deadline(
    minutes: int, pace: Pace, start: date, deadline: date, *, is_whole_plan: bool = True
) -> Note:
    """Return a note on whether this much reading meets the deadline, and what pace would."""
    what = "the plan" if is_whole_plan else "its reading"
    end = pace.last_day(minutes, start)
    if deadline < max(start, date.today()):
        text = f"The deadline ({deadline}) has passed. At this pace {what} ends on {end}."
    elif end <= deadline:
        spare = f", with {count((deadline - end).days, 'day')} to spare" if end < deadline else ""
        text = f"This meets the deadline ({deadline}): the reading ends on {end}{spare}."
    else:
        faster = pace.raised_for(minutes, start, deadline)
        remedy = count(faster.hours, "hour") if faster else "No number of hours"
        missed = f"The deadline ({deadline}) cannot be met at this pace: {what} ends on {end}."
        text = f"{missed} {remedy} a week would meet it."
    return Note("deadline", text)


def early_booking_day(
    task_count: int, pace: Pace, start: date, finish: date, exam_day: date
) -> date | None:
    """Return the day to book an exam whose reading lasts from `start` to `finish`.

    Booking takes minutes, and places fill up, so it must not wait or use up a day of practice.
    Return None if there is so much time that it can be the first step after the reading.
    """
    latest = exam_day - _BOOKING_AHEAD
    spare_days = list(pace.study_days(finish + ONE_DAY, exam_day - ONE_DAY))
    has_time = len(spare_days) >= task_count and spare_days[0] <= latest
    if has_time or exam_day < start:
        return None
    first = max(start, min(latest, finish))
    return next(pace.study_days(first, exam_day - ONE_DAY), first)


def dated_tasks(
    tasks: Sequence[Link], goal: str, pace: Pace, finish: date, exam_day: date
) -> list[DatedTask]:
    """Spread the tasks over the study days between the end of the reading and the exam."""
    days = list(pace.study_days(finish + ONE_DAY, exam_day - ONE_DAY))
    if not days:
        return []
    tasks = tasks[: max(len(days), 2)]  # Practice and revision can share one day.
    gap = (len(days) - 1) / max(len(tasks) - 1, 1)
    dated = []
    for position, task in enumerate(tasks):
        day = days[round(position * gap)]
        dated.append(DatedTask(title=task.title, url=task.url, date=day, goal=goal))
    return dated
