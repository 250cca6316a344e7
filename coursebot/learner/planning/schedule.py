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
    hours: float  # in a week
    days: Sequence[int] = EVERY_DAY
    off: Sequence[Span] = ()
    proportions: Sequence[float] = ()  # in which the days share the hours. If none: equally.

    @property
    def minutes_by_weekday(self) -> dict[int, Fraction]:
        """Hours come rounded to two places: 3.33 hours on five days means 40 minutes a day."""
        parts = [Fraction(part) for part in self.proportions or [1] * len(self.days)]
        exact = [Fraction(str(self.hours)) * 60 * part / sum(parts) for part in parts]
        whole = [Fraction(round(minutes)) for minutes in exact]
        is_whole = all(whole) and round(float(sum(whole)) / 60, 2) == self.hours
        return dict(zip(self.days, whole if is_whole else exact, strict=True))

    def minutes_on(self, day: date) -> Fraction:
        return self.minutes_by_weekday[day.weekday()] if self.is_study_day(day) else Fraction()

    @property
    def in_words(self) -> str:
        lengths = {day: duration(max(round(m), 1)) for day, m in self.minutes_by_weekday.items()}
        days_of = {text: [d for d in lengths if lengths[d] == text] for text in lengths.values()}
        if len(days_of) > 1:
            return ", ".join(f"{text} on {days_as_text(days)}" for text, days in days_of.items())
        length, days = next(iter(days_of)), days_as_text(self.days)
        return f"{length} {days}" if len(self.days) == 7 else f"{length} a day on {days}"

    def is_study_day(self, day: date) -> bool:
        return day.weekday() in self.days and not any(a <= day <= b for a, b in self.off)

    def study_days(self, first: date, last: date = date.max) -> Iterator[date]:
        dates = map(date.fromordinal, range(first.toordinal(), last.toordinal() + 1))
        return filter(self.is_study_day, dates)

    def minutes_between(self, first: date, last: date) -> Fraction:
        times = Counter(day.weekday() for day in self.study_days(first, last))
        return sum((m * times[day] for day, m in self.minutes_by_weekday.items()), Fraction())

    def finish_days(self, lengths: Sequence[Fraction | int], start: date) -> list[date]:
        """The day on which each length is finished. One may run over into the next study days."""
        minutes, days = self.minutes_by_weekday, self.study_days(start)
        if sum(lengths) > _MOST_WEEKS * sum(minutes.values()):
            pace = count(self.hours, "hour")
            message = f"At {pace} a week, this would take over a hundred years."
            raise UsageError(message, hint="Give more hours a week.")
        finished_on, studied = list[date](), minutes[(day := next(days)).weekday()]
        for needed in itertools.accumulate(lengths):
            while studied < needed:
                studied += minutes[(day := next(days)).weekday()]
            finished_on.append(day)
        return finished_on

    def last_day(self, minutes: int, start: date) -> date:
        return self.finish_days([minutes], start)[0]

    def raised_for(self, minutes: int, start: date, deadline: date) -> "Pace | None":
        """The slowest pace from this one up, in half hours, at which the minutes fit."""
        if not (in_one_hour := self._replace(hours=1).minutes_between(start, deadline)):
            return None
        hours = max(math.ceil(2 * minutes / in_one_hour), math.ceil(2 * self.hours)) / 2
        faster = self._replace(hours=hours)
        return faster if max(faster.minutes_by_weekday.values()) <= HOURS_IN_A_DAY * 60 else None


def with_dates(
    items: Sequence[Item], pace: Pace, start: date, deadline: date | None
) -> list[DatedItem]:
    """Items of unknown length share the time that is spare. If there is none, each gets a week."""
    unknown = sum(not item.minutes for item in items)
    spare = pace.minutes_between(start, deadline) - total_minutes(items) if deadline else 0
    one_week = sum(pace.minutes_by_weekday.values())
    guess = Fraction(spare, unknown) if unknown and spare > 0 else one_week
    days = pace.finish_days([item.minutes or guess for item in items], start)
    pairs = zip(items, days, strict=True)
    return [DatedItem.model_validate(dict(item) | {"date": day}) for item, day in pairs]


def in_weeks(items: Sequence[DatedItem], start: date) -> list[Week]:
    weeks = []
    for number, group in itertools.groupby(items, lambda item: (item.date - start).days // 7):
        its_items = list(group)
        first_day = start + timedelta(weeks=number)
        weeks.append(Week(start=first_day, minutes=total_minutes(its_items), items=its_items))
    return weeks


def against_deadline(minutes: int, pace: Pace, start: date, deadline: date) -> Note:
    end = pace.last_day(minutes, start)
    if deadline < max(start, date.today()):
        text = f"The deadline ({deadline}) has passed. At this pace the plan ends on {end}."
    elif end <= deadline:
        spare = f", with {count((deadline - end).days, 'day')} to spare" if end < deadline else ""
        text = f"This meets the deadline ({deadline}): the reading ends on {end}{spare}."
    else:
        faster = pace.raised_for(minutes, start, deadline)
        remedy = count(faster.hours, "hour") if faster else "No number of hours"
        missed = f"The deadline ({deadline}) cannot be met at this pace: the plan ends on {end}."
        text = f"{missed} {remedy} a week would meet it."
    return Note("deadline", text)


def dated_tasks(
    tasks: Sequence[Link], goal: str, pace: Pace, finish: date, exam_day: date
) -> list[DatedTask]:
    """Spread the tasks over the study days between the end of the reading and the exam."""
    days = list(pace.study_days(finish + ONE_DAY, exam_day - ONE_DAY))
    tasks = tasks[: max(len(days), 2)] if days else []  # booking and practice need only one day
    gap = (len(days) - 1) / max(len(tasks) - 1, 1)
    return [
        DatedTask(title=task.title, url=task.url, date=days[round(at * gap)], goal=goal)
        for at, task in enumerate(tasks)
    ]
