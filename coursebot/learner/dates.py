"""Dates and hours, as people write them."""

import calendar
import re
from datetime import date, timedelta
from fractions import Fraction

from coursebot.common.errors import UsageError

FIRST_YEAR, LAST_YEAR = 2000, 2200
MONTHS = "january february march april may june july august september october november december"


def read_date(text: str) -> date:
    """A date with no year is the next such day."""
    today = date.today()
    if (plain := text.strip().lower()) in ("today", "tomorrow"):
        return today + timedelta(days=plain == "tomorrow")
    hint = f"Write it as year-month-day, such as {today}."
    if not (readings := _readings(plain, today)):
        raise UsageError(f"Cannot read the date {text!r}.", hint=hint)
    if not FIRST_YEAR <= readings[0][0] <= LAST_YEAR:
        message = f"The date {text!r} is outside the years {FIRST_YEAR} to {LAST_YEAR}."
        raise UsageError(message, hint="Choose a nearer date.")
    real = sorted({date(y, m, d) for y, m, d in readings if 1 <= d <= calendar.monthrange(y, m)[1]})
    if not real:
        year, month, day = readings[0]
        message = f"{MONTHS.split()[month - 1].title()} {year} has no day {day}."
        raise UsageError(
            message, hint=f"Use a day from 1 to {calendar.monthrange(year, month)[1]}."
        )
    if len(real) > 1:
        either = " or ".join(map(str, real))
        raise UsageError(f"The date {text!r} is ambiguous: it could be {either}.", hint=hint)
    return real[0]


def month_number(word: str) -> int | None:
    """From a month's name, or at least its first three letters."""
    names = enumerate(MONTHS.split(), 1)
    return next((n for n, name in names if len(word) >= 3 and name.startswith(word)), None)


def _readings(text: str, today: date) -> list[tuple[int, int, int]]:
    """Each (year, month, day) that the text could mean. The day may not exist."""
    parts = re.findall(
        r"[0-9]{1,6}|[^\W\d]+", re.sub(r"(?<=\d)(st|nd|rd|th)\b|\b(of|the)\b", "", text)
    )
    numbers = [part for part in parts if part.isdecimal()]
    named = [month_number(part) for part in parts if not part.isdecimal()]
    years = [int(number) for number in numbers if len(number) >= 4]
    small = [int(number) for number in numbers if len(number) <= 2]
    if len(years) > 1 or len(years) + len(small) != len(numbers):
        return []
    match named, small:
        case [int(month)], [day]:
            return [
                (
                    years[0] if years else today.year + ((month, day) < (today.month, today.day)),
                    month,
                    day,
                )
            ]
        case [], [first, second] if years and len(numbers[1]) <= 2:
            orders = (
                [(first, second)] if len(numbers[0]) >= 4 else [(second, first), (first, second)]
            )
            return [(years[0], month, day) for month, day in orders if 1 <= month <= 12]
    return []


def read_period(start: str | None, deadline: str | None) -> tuple[date, date | None]:
    first, last = read_date(start or "today"), read_date(deadline) if deadline else None
    if last and last < first:
        message = f"The deadline ({last}) is before the start ({first})."
        raise UsageError(message, hint="Choose a later deadline or an earlier start.")
    return first, last


def read_decimal(text: str) -> float:
    """Reads 2.5, 2,5, 2 1/2 and 2½. Raises ValueError for other text."""
    parts = text.replace(",", ".").replace("½", " 1/2").split()
    if len(parts) in (1, 2) and re.fullmatch(r"\d{1,3}/[1-9]\d{0,2}", parts[-1]):
        return float(Fraction(parts[-1])) + sum(map(float, parts[:-1]))
    return float(" ".join(parts))
