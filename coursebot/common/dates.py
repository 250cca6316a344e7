"""The one reader of dates. It serves the flags, the form and a model's arguments."""

import re
from collections.abc import Iterable, Sequence
from datetime import date, datetime, timedelta
from typing import Annotated, NamedTuple

from pydantic import Field

from coursebot.common.errors import UsageError
from coursebot.common.numbers import NUMBER, read_amount
from coursebot.common.text import shorten

FIRST_YEAR = 2000
LAST_YEAR = 2200
WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
EVERY_DAY = tuple(range(7))  # from Monday
MONTH = (
    "jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    "|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?"
)
_LONGEST_BEGUN_SPAN = 90  # days
DAYS_IN = {"day": 1, "week": 7, "fortnight": 14, "month": 30, "year": 365}
_DAYS_FROM_TODAY = {"today": 0, "tomorrow": 1, "day after tomorrow": 2}
_DAYS_BEFORE_TODAY = {"yesterday": 1, "last night": 1, "day before yesterday": 2}
_DAYS_TO_COME = '"in ten weeks" or "next Friday"'
_NEAR_FUTURE = 60  # days
_FROM_NOW = (
    rf"(?:in |within )?(?P<number>{NUMBER})(?P<half> and a half)?[ -](?P<unit>{'|'.join(DAYS_IN)})"
    r"s?(?P<half_after> and a half)?(?:'? time| from now| from (?P<origin>.{1,40}))?"
)
_SHORT_WEEKDAY = r"\b(?:mon|tues?|weds?|thu(?:rs?)?|fri|sat|sun)\b"
_NAMED = (
    r"(?P<end>end of )?(?:the |this )?(?P<next>next )?"
    rf"(?P<name>{'|'.join(WEEKDAYS)}|week|month|year|{MONTH})(?: (?P<year>2[01]\d\d))?"
    r"(?P<next_week> (?:of )?next week)?"
)

_TWO_DAYS = (
    r"(?:the )?(?P<first>\d\d?)(?:st|nd|rd|th)? ?(?:\.{2,}|to|until|through|-|–) ?"
    r"(?:the )?(?P<last>\d\d?)(?:st|nd|rd|th)?"
)
_OPTIONAL_YEAR = r"(?:,? (?P<year>\d{4}))?"
_DAYS_THEN_MONTH = rf"{_TWO_DAYS} (?:of )?(?P<month>{MONTH}){_OPTIONAL_YEAR}"
_MONTH_THEN_DAYS = rf"(?P<month>{MONTH}) {_TWO_DAYS}{_OPTIONAL_YEAR}"


# Days are read back from files too, so they have limits.
Day = Annotated[date, Field(ge=date(FIRST_YEAR, 1, 1), le=date(9000, 1, 1))]


# A span is a run of days. It includes its first and its last day.
class Span(NamedTuple):
    first: Day
    last: Day

    def __str__(self) -> str:
        return f"{self.first}" if self.first == self.last else f"{self.first}..{self.last}"


def read_date(text: str, *, is_start: bool = False) -> date:
    """Read a date that lies ahead. A date with no year is the next such day.

    "Next week" is its Monday if the date is the start of something, and its Sunday otherwise.
    """
    today = date.today()
    plain = re.sub("^(?:(?:by|before|until|from|on|the) )+", "", _normalized(text))
    plain = _with_full_weekdays(plain)
    if plain in _DAYS_FROM_TODAY:
        return today + timedelta(days=_DAYS_FROM_TODAY[plain])
    if distance := re.fullmatch(_FROM_NOW, plain):
        day = _day_at_distance(distance)
    elif named := re.fullmatch(_NAMED, plain):
        day = _named_day(named, today, is_start=is_start)
    else:
        day = _written_date(plain, today)
    if not FIRST_YEAR <= day.year <= LAST_YEAR:
        message = f"The date {text!r} is outside the years {FIRST_YEAR} to {LAST_YEAR}."
        raise UsageError(message, hint="Choose a nearer date.")
    return day


def read_past_date(text: str) -> date:
    """Read the day on which something was done. With no year or week, it is the last such day."""
    today = date.today()
    plain = _with_full_weekdays(_normalized(text).removeprefix("on "))
    day = _past_day(plain, today)
    if not date(FIRST_YEAR, 1, 1) <= day <= today:
        problem = "is in the future" if day > today else f"is before {FIRST_YEAR}"
        hint = "Give the day on which you did it. Nothing was recorded."
        raise UsageError(f"The date {shorten(text, 40)!r} ({day}) {problem}.", hint=hint)
    return day


def _past_day(text: str, today: date) -> date:
    """Return the day that the text names. The caller checks that it is really in the past."""
    if text in _DAYS_BEFORE_TODAY:
        return today - timedelta(days=_DAYS_BEFORE_TODAY[text])

    distance = text.removesuffix(" ago")
    if text.endswith(" ago") and re.fullmatch(_FROM_NOW, distance):
        time_ago = read_date(distance) - today
        return today - time_ago

    weekday = text.removeprefix("last ")
    if weekday in WEEKDAYS:
        days_ago = (today.weekday() - WEEKDAYS.index(weekday)) % 7
        if days_ago == 0 and text.startswith("last "):
            days_ago = 7
        return today - timedelta(days=days_ago)

    if text in _DAYS_FROM_TODAY or text.startswith(("in ", "next ")):
        return read_date(text)

    day = _written_date(text, today, '"yesterday" or "last Friday"')
    # A day that is only weeks ahead was hardly meant to be nearly a year ago.
    if (day - today).days > _NEAR_FUTURE and not re.search(r"\d{4}", text):
        return _written_date(f"{text} {day.year - 1}", today)
    return day


def read_span(text: str) -> Span:
    """Read one day, "FIRST..LAST", or a whole week or month, as in "next week".

    The span includes its first and its last day.
    """
    text = _with_both_months(text)
    first_text, *others = re.split(
        r"(?i)\s*\.{2,}\s*|\s+(?:to|until|through|-|–)\s+", text, maxsplit=1
    )
    last_text = others[0] if others else first_text
    is_a_period = re.fullmatch(_NAMED, last_text.lower().strip()) and "end of" not in last_text
    first = read_date(first_text, is_start=True)
    last = read_date(f"end of {last_text}" if is_a_period else last_text)
    if last < first and not re.search(r"\d{4}", first_text):
        # It has begun already, so its first day was taken to be in next year, or next week.
        days_too_late = 7 if first_text.lower().strip() in WEEKDAYS else 365
        real_length = (last - first).days + days_too_late
        if real_length < _LONGEST_BEGUN_SPAN:
            first = date.today()
    if last < first:
        message = f"The days off end ({last}) before they begin ({first})."
        raise UsageError(message, hint="Write them as FIRST..LAST, such as 2027-01-25..2027-01-31.")
    return Span(first, last)


def _with_both_months(text: str) -> str:
    """Rewrite "10 to 17 January" or "January 10-17" so that each of the days has the month."""
    plain = _normalized(text).removeprefix("from ")
    match = re.fullmatch(_DAYS_THEN_MONTH, plain) or re.fullmatch(_MONTH_THEN_DAYS, plain)
    if not match:
        return text
    month = f"{match['month']} {match['year'] or ''}".strip()
    return f"{match['first']} {month}..{match['last']} {month}"


def read_days(text: str) -> tuple[int, ...]:
    """Read days of the week, such as "weekends", "mon,wed" or "Monday to Thursday".

    Monday is 0. A text that names no day means every day.
    """
    days: set[int] = set()
    plain = re.sub(r"\s*(?:-|–|\b(?:to|through|thru)\b)\s*", "-", text.lower())
    plain = re.sub(r"\b(?:and|n?or|on|only|every|each|the|day|daily|all)\b|[,;/&+]", " ", plain)
    for word in plain.split():
        days.update(_weekdays_in(word))
    return tuple(sorted(days)) or EVERY_DAY


def _weekdays_in(word: str) -> list[int]:
    """Return the days of one word. "mon-wed" is a range, but "mon-wed-fri" is a list."""
    word = re.sub(r"^(?:week|work)(?:day|night)s?$", "mon-fri", word)
    word = re.sub(r"^weekends?$", "sat-sun", word)
    days = [_weekday(name) for name in word.split("-")]
    if len(days) != 2:
        return days
    first, last = days
    length = (last - first) % 7 + 1
    return [(first + step) % 7 for step in range(length)]


def short_names(days: Iterable[int]) -> list[str]:
    """Return the three-letter name of each day of the week, such as "mon" for 0."""
    return [WEEKDAYS[day][:3] for day in days]


def days_as_text(days: Sequence[int]) -> str:
    """Return days of the week as a text that `read_days` can read."""
    named = {EVERY_DAY: "every day", EVERY_DAY[:5]: "weekdays", EVERY_DAY[5:]: "weekends"}
    return named.get(tuple(days)) or ", ".join(short_names(days)).title()


def _normalized(text: str) -> str:
    """Return the text in lower case, with single spaces and no final full stop."""
    return " ".join(text.lower().rstrip(". ").split())


def _with_full_weekdays(text: str) -> str:
    return re.sub(_SHORT_WEEKDAY, lambda name: WEEKDAYS[_weekday(name[0])], text)


def _day_at_distance(match: re.Match[str]) -> date:
    """Return the day for a match of _FROM_NOW, such as "in two weeks"."""
    days = round(read_amount(match) * DAYS_IN[match["unit"]])
    days = min(days, 1000 * DAYS_IN["year"])  # A larger number could overflow the date.
    origin = read_date(match["origin"] or "today")
    return origin + timedelta(days=days)


def _weekday(word: str) -> int:
    """Return the number of the weekday that the word names or abbreviates. Monday is 0."""
    for number, name in enumerate(WEEKDAYS):
        if len(word) > 1 and (f"{name}s".startswith(word) or word == f"{name[:3]}s"):
            return number
    hint = "Use weekdays, weekends, or days such as mon,wed."
    raise UsageError(f"Cannot read {shorten(word, 40)!r} as days of the week.", hint=hint)


def _named_day(match: re.Match[str], today: date, *, is_start: bool) -> date:
    """Return the day for a match of _NAMED, such as "Friday", "next week" or "end of May"."""
    from dateutil.relativedelta import relativedelta

    name = match["name"]
    this_monday = today - timedelta(days=today.weekday())
    next_monday = this_monday + timedelta(days=7)
    if name in WEEKDAYS:
        weekday = WEEKDAYS.index(name)
        is_next_week = match["next_week"] or weekday <= today.weekday()
        monday = next_monday if is_next_week else this_monday
        return monday + timedelta(days=weekday)
    if name == "week":
        monday = next_monday if match["next"] else this_monday
        return monday if is_start else monday + timedelta(days=6)

    # A month or year means its first day, unless its end is named or it has already begun.
    first = _first_day_of_period(match, today)
    months = 12 if name == "year" else 1
    last: date = first + relativedelta(months=months, days=-1)
    means_end = match["end"] or (first <= today and not is_start)
    return last if means_end else first


def _first_day_of_period(match: re.Match[str], today: date) -> date:
    """Return the first day of the month or the year that a match of _NAMED names."""
    from dateutil.parser import parserinfo
    from dateutil.relativedelta import relativedelta

    periods_ahead = 1 if match["next"] else 0
    if match["name"] == "year":
        return date(today.year + periods_ahead, 1, 1)
    if match["name"] == "month":
        first: date = today + relativedelta(months=periods_ahead, day=1)
        return first

    month = parserinfo().month(match["name"])
    if match["year"]:
        return date(int(match["year"]), month, 1)
    is_next_year = month < today.month or (match["next"] and month == today.month)
    year = today.year + 1 if is_next_year else today.year
    return date(year, month, 1)


def _written_date(text: str, today: date, examples: str = _DAYS_TO_COME) -> date:
    """Read a date such as "2027-03-01" or "1 March". Refuse one that can be read in two ways."""
    hint = f"Write it as year-month-day, such as {today}, or as {examples}."
    try:
        days = _possible_dates(re.sub(r"\bthe\b", "", text).strip(), today)
    except (ValueError, ArithmeticError) as error:
        cause = str(error).partition(":")[0].lower()
        raise UsageError(f"Cannot read the date {text!r}: {cause}.", hint=hint) from None
    if len(days) > 1:
        either = " or ".join(str(day) for day in days)
        raise UsageError(f"The date {text!r} is ambiguous: it could be {either}.", hint=hint)
    return days[0]


def _possible_dates(text: str, today: date) -> list[date]:
    """Return each date that the text can mean, in order. Raise ValueError if there is none."""
    year = re.search(r"\d{4}", text)
    starts_with_year = year and year.start() == 0
    month_first = _parse_with_two_defaults(text, day_first=False)
    day_first = set() if starts_with_year else _parse_with_two_defaults(text, day_first=True)
    lacks_a_part = len(month_first) > 1
    if lacks_a_part or not (year or re.search(MONTH, text)):
        raise ValueError("it needs a day, a month and a year")

    days = sorted(month_first | day_first)
    if year:
        return days

    is_past = (days[0].month, days[0].day) < (today.month, today.day)
    coming_year = today.year + 1 if is_past else today.year
    # A year other than the default was read from a number with fewer than four digits.
    days = [day.replace(year=coming_year) for day in days if day.year == FIRST_YEAR]
    if not days:
        raise ValueError("its year needs four digits")
    return days


def _parse_with_two_defaults(text: str, *, day_first: bool) -> set[date]:
    """Parse the text twice. A missing day or month comes from the default, so two dates result."""
    from dateutil.parser import parse

    defaults = (datetime(FIRST_YEAR, 1, 1), datetime(FIRST_YEAR, 3, 2))
    return {
        parse(text, default=default, dayfirst=day_first, ignoretz=True).date()
        for default in defaults
    }
