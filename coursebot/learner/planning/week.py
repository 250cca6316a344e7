"""The study days and their hours, as the options --days and --hours-per-week give them."""

import contextlib
import re
from typing import NamedTuple

from coursebot.common.dates import EVERY_DAY, WEEKDAYS, read_days
from coursebot.common.errors import UsageError
from coursebot.common.numbers import LENGTH_OF_TIME, read_minutes, read_number
from coursebot.common.text import shorten

HOURS_IN_A_DAY = 24
HOURS_IN_A_WEEK = 168
PACE = rf"{LENGTH_OF_TIME} ?(?:an? |per |each |every |/ ?)(?P<period>day|night|evening|week)\b"
_SHORTEST_DAY = 1 / 60  # hours
# The hours end at a comma that is no decimal sign, or at a space before the next day's "=".
_DAYS_AND_HOURS = (
    r"(?P<days>[^=]+)=(?P<hours>(?:[^=,; ]|,(?=\d)| (?!\S*[a-z]=)| (?=[^\s,;=]*[,;]))*)"
)


class StudyWeek(NamedTuple):
    """The hours of a week, its study days, and each day's own hours if it has any."""

    hours: float | None = None
    days: tuple[int, ...] = EVERY_DAY
    day_hours: tuple[float, ...] = ()


def read_week(pace: str | float | None, days: str | None, usual: StudyWeek) -> StudyWeek:
    """Read the options for the pace and the days. What is not given stays as in `usual`."""
    week = usual
    if days and "=" in days:
        week = _days_with_hours(days.lower())
        if pace is not None:
            difference = _weekly_hours(pace, len(week.days)) - (week.hours or 0)
            if abs(difference) > 0.01:
                message = f"The days have {week.hours:g} hours in all, and the pace says otherwise."
                raise UsageError(message, hint="Leave out the hours a week: the days give them.")
        return week
    if days:
        week = StudyWeek(usual.hours, _study_days(days.lower()))
    if pace is not None:
        week = _with_pace(week, pace)
    equal_share = (week.hours or 0) / len(week.days)
    longest_day = max(week.day_hours, default=equal_share)
    if longest_day > HOURS_IN_A_DAY:
        message = f"{week.hours:g} hours a week would be more than {HOURS_IN_A_DAY} on one day."
        raise UsageError(message, hint="Give fewer hours, or more days.")
    return week


def _with_pace(week: StudyWeek, pace: str | float) -> StudyWeek:
    """Return the week at a new pace. A weekly pace keeps the days' proportions."""
    hours = _weekly_hours(pace, len(week.days))
    is_daily = hours != _weekly_hours(pace, day_count=1)
    if is_daily:
        return StudyWeek(hours, week.days)
    hours_before = sum(week.day_hours)
    scaled = tuple(of_one_day * hours / hours_before for of_one_day in week.day_hours)
    return StudyWeek(hours, week.days, scaled)


def _weekly_hours(given: str | float, day_count: int) -> float:
    """Read the hours of a week from a number, or from a pace such as "45 minutes a day"."""
    text = " ".join(str(given).lower().split())
    hours: float | None
    if pace := re.fullmatch(PACE, text):
        times_a_week = 1 if pace["period"] == "week" else day_count
        hours = read_minutes(pace) / 60 * times_a_week
    else:
        hours = _hours(text)
    if hours is None or not 0 < hours <= HOURS_IN_A_WEEK:
        hint = f'Give a number above 0 and up to {HOURS_IN_A_WEEK}, or a pace: "45 minutes a day".'
        raise UsageError(f"hours_per_week cannot be {shorten(str(given), 40)!r}.", hint=hint)
    return round(hours, 2) or hours  # A very slow pace must not be rounded to 0.


def _hours(text: str) -> float | None:
    """Read hours from "2", "1,5", "2h" or "45 minutes". Return None for other text."""
    if length := re.fullmatch(LENGTH_OF_TIME, text):
        return read_minutes(length) / 60
    with contextlib.suppress(ValueError):
        return read_number(text)
    return None


def _study_days(text: str) -> tuple[int, ...]:
    """Read the study days from text such as "mon,wed" or "every day except Sunday"."""
    wanted, *unwanted = re.split(r"\b(?:except|but not|but|not)\b", text, maxsplit=1)
    days = set(read_days(wanted))
    if unwanted:
        days.difference_update(read_days(unwanted[0]))
    if not days:
        raise UsageError("That leaves no day to study on.", hint="Name some, such as mon,wed.")
    return tuple(sorted(days))


def _days_with_hours(text: str) -> StudyWeek:
    """Read "mon=1,tue=2,sat=4" or "weekdays=0.5,weekends=3". A day with 0 hours is free."""
    hint = "Give each day its hours, as in mon=1,tue=2,sat=4 or weekdays=0.5,weekends=3."
    text = re.sub(r"\s*=\s*", "=", text.strip(" ,;"))
    unread = re.sub(_DAYS_AND_HOURS, "", text).strip(" ,;")
    if unread:
        raise UsageError(f"{shorten(unread, 40)!r} has no day or no hours.", hint=hint)
    hours_of: dict[int, float] = {}
    for part in re.finditer(_DAYS_AND_HOURS, text):
        names = part["days"].strip(" ,;")
        hours = _hours(part["hours"].strip())
        if not names:
            raise UsageError(f"{shorten(part[0], 40)!r} names no day.", hint=hint)
        if hours is None or not (hours == 0 or _SHORTEST_DAY <= hours <= HOURS_IN_A_DAY):
            wrong = f"{shorten(names, 40)} cannot have {shorten(part['hours'], 40)!r} hours"
            raise UsageError(f"{wrong}: a day has from 0 to {HOURS_IN_A_DAY}.", hint=hint)
        for day in read_days(names):
            if day in hours_of and hours_of[day] != hours:
                raise UsageError(f"{WEEKDAYS[day].title()} is given hours twice.", hint=hint)
            hours_of[day] = hours
    days = tuple(sorted(day for day, hours in hours_of.items() if hours))
    if not days:
        raise UsageError("No day has any hours.", hint=hint)
    day_hours = tuple(hours_of[day] for day in days)
    return StudyWeek(round(sum(day_hours), 2), days, day_hours)
