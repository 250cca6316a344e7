"""Finding the pace and the dates in a sentence."""

import contextlib
import re

from coursebot.common.errors import UsageError
from coursebot.common.json_values import Json
from coursebot.common.numbers import LENGTH_OF_TIME, NUMBER, read_minutes, read_number
from coursebot.learner.dates import DAYS_IN, MONTH, WEEKDAYS, read_date, read_days

MARKS = "0pace|0days|0date"
_TIMES_A_WEEK = {"weekday": 5, "workday": 5, "weekend": 1, "week": 1, "wk": 1, "month": 12 / 52}
_PACE = (
    rf"(?:\bat )?{LENGTH_OF_TIME} ?(?:(?:an?|per|each|every|on|at|/) ?(?:the )?"
    rf"(?P<period>{'|'.join(_TIMES_A_WEEK)}|day|night|evening|morning)s?"
    r"|(?P<adverb>daily|weekly|monthly))\b"
    rf"(?:,? (?:on )?(?P<times>{NUMBER}) (?:days|times) (?:a|per) week)?"
)
_A_WEEKDAY, _A_UNIT = "|".join(WEEKDAYS), "|".join(DAYS_IN)
_DAYS = (
    r"\b(?P<days>(?<!this )(?<!next )(?:weekday|workday|weekend)s?"
    rf"|(?:{_A_WEEKDAY})(?:s|(?= (?:and|to) (?:{_A_WEEKDAY})))"
    rf"(?:(?:,| and| to) (?:{_A_WEEKDAY})s?)*)\b"
)
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_DAY_AND_MONTH = rf"(?:{_DAY} (?:of )?(?:{MONTH})|(?:{MONTH}) (?:the )?{_DAY})\b(?:,? \d{{4}})?"
_CLEAR_DATE = (
    rf"\d{{1,4}}[-/.]\d\d?[-/.]\d{{1,4}}|{_DAY_AND_MONTH}"
    rf"|(?:end of (?:the |this |next )?|next )(?:week|month|year|{MONTH})\b(?: 2[01]\d\d)?"
    rf"|(?:next |this )?(?:{_A_WEEKDAY})\b(?: (?:of )?next week)?|(?:day after )?tomorrow"
)
_DATES = (
    r"\b(?:(?P<start>from|start(?:ing|s)?(?: on| in| from)?)|by|before|until|till|due|on"
    r"|(?:deadline|exam|test)(?: is| of|:)?(?: on| in| to)?) (?:the )?"
    rf"(?P<date>{_CLEAR_DATE}|today|this (?:week|month|year)|(?:{MONTH})\b(?: 2[01]\d\d)?)",
    # "In a day" is left alone: it ends the titles of many workshops, and is no time for a plan.
    r"\b(?:(?P<start>start(?:ing)? in)|in|within|over|have|got)(?: the next| about| only| just)? "
    rf"(?!a day)(?P<date>(?:{NUMBER})(?: and a half)? (?:{_A_UNIT})s?(?: and a half)?)\b"
    r"(?!'? (?:of|experience|ago|as|in|with)\b)",
    rf"\b(?P<date>(?:{NUMBER})[ -](?:{_A_UNIT}))(?= (?:\w+ )?(?:plan|sched))",
    rf"\b(?P<date>{_DAY_AND_MONTH})",
)


def take_timing(text: str) -> tuple[Json, str]:
    """A plan's arguments in lower-case `text`, and that text with MARKS in their places."""
    found: Json = {}
    if days := re.search(_DAYS, text):
        found["days"] = days["days"]
    if pace := re.search(_PACE, text):
        period = pace["period"] or pace["adverb"].removesuffix("ly")
        times = read_number(pace["times"]) if pace["times"] else _TIMES_A_WEEK.get(period, 7)
        times = len(read_days(found["days"])) if "days" in found and times == 7 else times
        found["hours_per_week"] = round(read_minutes(pace) * times / 60, 2)
        text = text.replace(pace[0], " 0pace ")
    text = re.sub(_DAYS, " 0days ", text)
    for pattern in _DATES:
        for match in re.finditer(pattern, text):
            start = match.groupdict().get("start")
            found["start" if start else "deadline"] = _as_iso(match["date"], start)
            text = text.replace(match[0], " 0date ")
    return found, text


def loose_deadline(text: str) -> Json:
    """In a request for a plan, a date is the deadline even with no word such as "by"."""
    match = re.search(rf"\b(?:{_CLEAR_DATE}|(?<=\bin )(?:{MONTH})\b)", text.lower())
    return {"deadline": _as_iso(match[0], None)} if match else {}


def _as_iso(text: str, start: str | None) -> str:
    with contextlib.suppress(UsageError):  # the tool refuses it later, and says why
        return str(read_date(text, is_start=bool(start)))
    return text
