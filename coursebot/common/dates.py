"""The one reader of dates. It serves the flags, the form and a model's arguments."""

import re
from collections.abc import Iterable, Sequence
from datetime import date, datetime, timedelta
from typing import Annotated, NamedTuple

from pydantic import Field

from coursebot.common.errors import UsageError
from coursebot.common.numbers import NUMBER, read_amount
from coursebot.common.text import shorten

FIRST_YEAR, LAST_YEAR = 2000, 2200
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


# Days are read back from files too, so they have limits.
Day = Annotated[date, Field(ge=date(FIRST_YEAR, 1, 1), le=date(9000, 1, 1))]


class Span(NamedTuple):
    first: Day
    last: Day

    def __str__(self) -> str:
        return f"{self.first}" if self.first == self.last else f"{self.first}..{self.last}"


def read_date(text: str, *, is_start: bool = False) -> date:
    """A date with no year is the next such day. "Next week" starts on Monday, ends on Sunday."""
    today, plain = date.today(), " ".join(text.lower().rstrip(". ").split())
    plain = re.sub("^(?:(?:by|before|until|from|on|the) )+", "", plain)
    plain = re.sub(_SHORT_WEEKDAY, lambda name: WEEKDAYS[_weekday(name[0])], plain)
    if plain in _DAYS_FROM_TODAY:
        return today + timedelta(days=_DAYS_FROM_TODAY[plain])
    if span := re.fullmatch(_FROM_NOW, plain):
        days = min(round(read_amount(span) * DAYS_IN[span["unit"]]), 1000 * DAYS_IN["year"])
        day = read_date(span["origin"] or "today") + timedelta(days=days)
    elif named := re.fullmatch(_NAMED, plain):
        day = _named_day(named, today, is_start)
    else:
        day = _written_date(plain, today)
    if not FIRST_YEAR <= day.year <= LAST_YEAR:
        message = f"The date {text!r} is outside the years {FIRST_YEAR} to {LAST_YEAR}."
        raise UsageError(message, hint="Choose a nearer date.")
    return day


def read_past_date(text: str) -> date:
    """A day on which something was done. With no year or week, it is the last such day."""
    today, plain = date.today(), " ".join(text.lower().rstrip(". ").split()).removeprefix("on ")
    plain = re.sub(_SHORT_WEEKDAY, lambda name: WEEKDAYS[_weekday(name[0])], plain)
    if plain in _DAYS_BEFORE_TODAY:
        day = today - timedelta(days=_DAYS_BEFORE_TODAY[plain])
    elif plain.endswith(" ago") and re.fullmatch(_FROM_NOW, span := plain.removesuffix(" ago")):
        day = today - (read_date(span) - today)
    elif (name := plain.removeprefix("last ")) in WEEKDAYS:
        days = (today.weekday() - WEEKDAYS.index(name)) % 7
        day = today - timedelta(days=days or 7 * (name != plain))
    elif plain in _DAYS_FROM_TODAY or re.match(r"(?:in|next) ", plain):
        day = read_date(plain)
    else:
        day = _written_date(plain, today, '"yesterday" or "last Friday"')
        # A day that is only weeks ahead was hardly meant to be nearly a year ago.
        if (day - today).days > _NEAR_FUTURE and not re.search(r"\d{4}", plain):
            day = _written_date(f"{plain} {day.year - 1}", today)
    if not date(FIRST_YEAR, 1, 1) <= day <= today:
        problem = "is in the future" if day > today else f"is before {FIRST_YEAR}"
        hint = "Give the day on which you did it. Nothing was recorded."
        raise UsageError(f"The date {shorten(text, 40)!r} ({day}) {problem}.", hint=hint)
    return day


def read_span(text: str) -> Span:
    """One day, "FIRST..LAST", or a whole week or month, as in "next week"."""
    first_text, *others = re.split(
        r"(?i)\s*\.{2,}\s*|\s+(?:to|until|through|-|–)\s+", text, maxsplit=1
    )
    last_text = others[0] if others else first_text
    is_a_period = re.fullmatch(_NAMED, last_text.lower().strip()) and "end of" not in last_text
    first = read_date(first_text, is_start=True)
    last = read_date(f"end of {last_text}" if is_a_period else last_text)
    if last < first and not re.search(r"\d{4}", first_text):
        # It has begun already, so its first day was taken to be in next year, or next week.
        back = 7 if first_text.lower().strip() in WEEKDAYS else 365
        if (last - first).days + back < _LONGEST_BEGUN_SPAN:
            first = date.today()
    if last < first:
        message = f"The days off end ({last}) before they begin ({first})."
        raise UsageError(message, hint="Write them as FIRST..LAST, such as 2027-01-25..2027-01-31.")
    return Span(first, last)


def read_days(text: str) -> tuple[int, ...]:
    """From "weekdays", "weekends", "mon,wed", "mon-wed-fri" or "Monday to Thursday"."""
    days: set[int] = set()
    plain = re.sub(r"\s*(?:-|–|\b(?:to|through|thru)\b)\s*", "-", text.lower())
    plain = re.sub(r"\b(?:and|n?or|on|only|every|each|the|day|daily|all)\b|[,;/&+]", " ", plain)
    for word in plain.split():
        word = re.sub(r"^(?:week|work)(?:day|night)s?$", "mon-fri", word)
        named = list(map(_weekday, re.sub(r"^weekends?$", "sat-sun", word).split("-")))
        if len(named) == 2:
            named = [(named[0] + step) % 7 for step in range((named[1] - named[0]) % 7 + 1)]
        days.update(named)
    return tuple(sorted(days)) or EVERY_DAY


def short_names(days: Iterable[int]) -> list[str]:
    return [WEEKDAYS[day][:3] for day in days]


def days_as_text(days: Sequence[int]) -> str:
    """In a form that read_days takes."""
    named = {EVERY_DAY: "every day", EVERY_DAY[:5]: "weekdays", EVERY_DAY[5:]: "weekends"}
    return named.get(tuple(days)) or ", ".join(short_names(days)).title()


def _weekday(word: str) -> int:
    for number, name in enumerate(WEEKDAYS):
        if len(word) > 1 and (f"{name}s".startswith(word) or word == f"{name[:3]}s"):
            return number
    hint = "Use weekdays, weekends, or days such as mon,wed."
    raise UsageError(f"Cannot read {shorten(word, 40)!r} as days of the week.", hint=hint)


def _named_day(match: re.Match[str], today: date, is_start: bool) -> date:
    """A month or year means its first day, unless its end is named or it has already begun."""
    from dateutil.parser import parserinfo
    from dateutil.relativedelta import relativedelta

    name, is_next = match["name"], bool(match["next"])
    if name in WEEKDAYS and match["next_week"]:
        return today + timedelta(days=7 - today.weekday() + WEEKDAYS.index(name))
    if name in WEEKDAYS:
        return today + timedelta(days=(WEEKDAYS.index(name) - today.weekday() - 1) % 7 + 1)
    if name == "week":
        monday = today + timedelta(days=7 * is_next - today.weekday())
        return monday if is_start else monday + timedelta(days=6)
    if name == "year":
        first, months = date(today.year + is_next, 1, 1), 12
    elif name == "month":
        first, months = today + relativedelta(months=is_next, day=1), 1
    else:
        month = parserinfo().month(name)
        is_next_year = month < today.month or (is_next and month == today.month)
        first, months = date(int(match["year"] or today.year + is_next_year), month, 1), 1
    is_end = match["end"] or (first <= today and not is_start)
    last: date = first + relativedelta(months=months, days=-1)
    return last if is_end else first


def _written_date(text: str, today: date, examples: str = _DAYS_TO_COME) -> date:
    from dateutil.parser import parse

    hint = f"Write it as year-month-day, such as {today}, or as {examples}."
    written = re.sub(r"\bthe\b", "", text).strip()
    year = re.search(r"\d{4}", written)
    orders = [False] if year and year.start() == 0 else [False, True]
    # A part that the text lacks is taken from the default, so the two defaults reveal it.
    defaults = datetime(FIRST_YEAR, 1, 1), datetime(FIRST_YEAR, 3, 2)
    try:
        read = [
            {parse(written, default=d, dayfirst=o, ignoretz=True).date() for d in defaults}
            for o in orders
        ]
        if len(read[0]) > 1 or not (year or re.search(MONTH, written)):
            raise ValueError("it needs a day, a month and a year")
        days: list[date] = sorted(set().union(*read))
        if not year:
            is_past = (days[0].month, days[0].day) < (today.month, today.day)
            days = [
                day.replace(year=today.year + is_past) for day in days if day.year == FIRST_YEAR
            ]
        if not days:
            raise ValueError("its year needs four digits")
    except (ValueError, ArithmeticError) as error:
        cause = str(error).partition(":")[0].lower()
        raise UsageError(f"Cannot read the date {text!r}: {cause}.", hint=hint) from None
    if len(days) > 1:
        either = " or ".join(map(str, days))
        raise UsageError(f"The date {text!r} is ambiguous: it could be {either}.", hint=hint)
    return days[0]
