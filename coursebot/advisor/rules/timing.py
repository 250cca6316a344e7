"""The pace and the dates in a sentence."""

import calendar
import re
from datetime import date, timedelta

from coursebot.advisor.rules.constraints import NUMBER, read_number
from coursebot.common.text import Json
from coursebot.learner.dates import MONTHS, month_number

_TIMES_A_WEEK = {"weekday": 5, "workday": 5, "weekend": 1, "week": 1, "wk": 1, "month": 12 / 52}
_DAYS = {"day": 1, "week": 7, "fortnight": 14, "month": 30, "year": 365}
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_MONTH = "|".join(f"{name[:3]}(?:{name[3:]}|t)?" for name in MONTHS.split())
_DAY = r"\d\d?(?:st|nd|rd|th)?"

_PACE = re.compile(
    rf"(?P<number>{NUMBER})(?P<half> and a half)? ?(?P<unit>hours?|hrs?|h|minutes?|mins?)"
    r"(?P<half_after> and a half)? ?(?:(?:a|per|each|every|/) ?"
    rf"(?P<period>{'|'.join(_TIMES_A_WEEK)}|day|night|evening|morning)|(?P<adverb>daily|weekly|monthly))\b"
    rf"(?:,? (?:on )?(?P<days>{NUMBER}) (?:days|times) (?:a|per) week)?"
)
_BY = (
    r"\b(?:(?P<start>from|start(?:ing|s)?(?: on| in| from)?)"
    r"|by|before|until|till|due|on|deadline(?: is| of|:)?)"
)
_DATE = re.compile(
    rf"{_BY} (?:the )?(?P<date>\d{{1,4}}[-/.]\d\d?[-/.]\d{{1,4}}|today|tomorrow"
    rf"|(?:{_DAY} (?:of )?(?:{_MONTH})|(?:{_MONTH}) (?:the )?{_DAY})\b(?:,? \d{{4}})?)"
)
_NAMED_DAY = re.compile(
    rf"{_BY} (?:the )?(?P<end>end of (?:the |this )?)?(?P<next>next )?"
    rf"(?P<name>{_MONTH}|{'|'.join(_WEEKDAYS)}|(?:(?<=next )|(?<=the )|(?<=this )|(?<=of ))"
    r"(?:week|month|year))\b(?! end)(?: (?P<year>2[01]\d\d))?"
)
_FROM_NOW = re.compile(
    r"\b(?:(?P<start>start(?:ing)? in)|in|within|have|got)(?: the next| about| only| just)? "
    rf"(?P<number>{NUMBER}) (?P<unit>{'|'.join(_DAYS)})s?\b"
    r"(?!'? (?:of|experience|ago|as|in|with)\b)"
)


def take_timing(text: str) -> tuple[Json, str]:
    """The arguments hours_per_week, start and deadline in lower-case `text`, and the rest of it."""
    found: Json = {}
    today = date.today()
    if pace := _PACE.search(text):
        found["hours_per_week"] = _hours_per_week(pace)
    text = _PACE.sub(" ", text)
    for pattern, read in ((_DATE, _as_written), (_FROM_NOW, _from_now), (_NAMED_DAY, _named_day)):
        for match in pattern.finditer(text):
            found["start" if match["start"] else "deadline"] = str(read(match, today))
        text = pattern.sub(" ", text)
    return found, text


def _hours_per_week(pace: re.Match[str]) -> float:
    amount = read_number(pace["number"]) + 0.5 * bool(pace["half"] or pace["half_after"])
    period = pace["period"] or pace["adverb"].removesuffix("ly")
    times = read_number(pace["days"]) if pace["days"] else _TIMES_A_WEEK.get(period, 7)
    return round(amount * times / (1 if pace["unit"][0] == "h" else 60), 2)


def _as_written(match: re.Match[str], _: date) -> object:
    return match["date"]


def _from_now(match: re.Match[str], today: date) -> object:
    days = read_number(match["number"]) * _DAYS[match["unit"]]
    return today + timedelta(days=min(round(days), 100 * _DAYS["year"]))


def _named_day(match: re.Match[str], today: date) -> object:
    """ "By March" is its first day, and "by the end of March" its last."""
    name, is_next = match["name"], bool(match["next"])
    if name in _WEEKDAYS:
        return today + timedelta(days=(_WEEKDAYS.index(name) - today.weekday() - 1) % 7 + 1)
    if name == "week":
        return today + timedelta(days=7 * is_next - today.weekday() + (0 if match["start"] else 6))
    if name == "year":
        year = today.year + is_next
        return date(year, 12, 31) if match["end"] or not is_next else date(year, 1, 1)
    month = month_number(name) or (today.month + is_next - 1) % 12 + 1
    year = int(match["year"] or today.year + (month < today.month))
    last = date(year, month, calendar.monthrange(year, month)[1])
    return (
        last if match["end"] or (year, month) == (today.year, today.month) else last.replace(day=1)
    )
