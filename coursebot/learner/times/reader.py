"""The one reader of a plan's times, for flags, /plan and sentences.

A time gets a role only from the words of its own clause. If it gets none, or two times claim the
same role, the result has a question for the learner.
"""

import re
from collections.abc import Sequence
from datetime import date, timedelta
from typing import Literal

from coursebot.common.dates import EVERY_DAY, MONTH, read_date, read_days, read_span
from coursebot.common.errors import UsageError
from coursebot.learner.times.mentions import (
    DAY_NUMBER,
    WEEKDAY,
    Mention,
    cue,
    ends_with,
    has,
    is_bare,
    mentions_in,
)
from coursebot.learner.times.pace import find_days, find_pace
from coursebot.learner.times.roles import is_one_date, is_time_left, is_time_off, role_of
from coursebot.learner.times.timing import Timing

_FURTHEST_WITHOUT_A_YEAR = timedelta(days=330)  # further ahead, the recent past may be meant
# Most lines have no time, and the patterns take long to compile.
_MAY_HAVE_A_TIME = (
    r"\b\d+(?!exam|passed)|½|day|week|month|year|night|hour|min|tomorrow|\b(?:mon|tue|wed|thu|fri|sat|sun)s?\b"
    rf"|\b(?:{MONTH})\b"
)


def read_timing(text: str, usual_days: Sequence[int] = EVERY_DAY) -> Timing:
    """`text` is in lower case, with no apostrophes. "A day" means each of the `usual_days`."""
    text, no_deadline = re.subn(cue("no_deadline"), " , 0time , ", text)
    text = re.sub(r"(?<=day) but(?= (?:on )?\w+days?\b)", " except", text)
    text = re.sub(r"\bwork(?:ing)? (?:towards?|through)\b", "study", text)  # it is not a job
    text, fits = re.subn(cue("fit"), " 0date ", text)
    timing = Timing(text, has_no_deadline=bool(no_deadline), fit=bool(fits))
    mentions = mentions_in(text) if re.search(_MAY_HAVE_A_TIME, text) else []
    for mention in mentions:
        mention.before = re.sub(cue("at_most"), "", mention.before)
    days = [m for m in mentions if m.shape == "days" and not is_one_date(m)]
    dates = [m for m in mentions if m.shape in ("range", "date", "days") and m not in days]
    for mention in dates + [m for m in mentions if m.shape == "duration"]:
        try:
            _read_dated(mention, timing)
        except UsageError as error:
            mention.mark = "0date"
            timing.questions.append(f"{error.message} {error.hint}")
    find_days(days, timing, usual_days)
    find_pace(mentions, timing, usual_days)
    for mention in reversed([m for m in mentions if m.mark]):
        start, end = mention.match.span()
        timing.rest = f"{timing.rest[:start]} {mention.mark} {timing.rest[end:]}"
    _ask_about_the_rest(timing)
    return timing


def _read_dated(mention: Mention, timing: Timing) -> None:
    mention.mark = "0time"
    if mention.shape == "range":
        _read_range(mention, timing)
    elif mention.shape == "duration":
        _read_duration(mention, timing)
    elif (role := role_of(mention)) == "off" and mention.shape != "days":
        timing.off.append(read_span(_plain_date(mention.text)))
        mention.mark = "0date"
    elif role == "start" or role == "deadline":
        _set(timing, role, _date_of(mention.text, is_start=role == "start"), mention)
        is_loose = mention.text.startswith(("next", "this", "to")) and not re.search(
            rf"(?:{cue('up_to')}|{cue('until')}|{cue('from')}|{cue('start')}|\bis|\bon) $",
            mention.before,
        )
        mention.mark = "0time" if is_loose else "0date"
    elif role != "past":
        if mention.text.startswith(("today", "this ")):
            mention.mark = ""  # "What is on this week?" needs its words
        if mention.text != "today":
            timing.ask(mention.text)


def _read_range(mention: Mention, timing: Timing) -> None:
    match, words = mention.match, mention.words
    first, last = (
        _plain_date(t) for t in (match["first"] or match["since"], match["last"] or match["up_to"])
    )
    # In "8-21 Feb" and "Feb 8-21", one end has only its day.
    if re.fullmatch(DAY_NUMBER, first):
        first = re.sub(DAY_NUMBER + r"\b", first, last, count=1)
    elif re.fullmatch(DAY_NUMBER, last):
        last = re.sub(DAY_NUMBER + r"\b", last, first, count=1)
    if (year := re.search(r" \d{4}$", last)) and not re.search(r"\d{4}", first):
        first += year[0]
    if has(words, "past") and not is_time_off(words):
        return
    span, mention.mark = read_span(f"{first}..{last}"), "0date"
    follows_time_off = timing.off and (is_bare(mention, "from") or "again" in words)
    is_about_study = has(words, "study", "start") or is_bare(mention, "from")
    if (
        is_time_off(words)
        or follows_time_off
        or (is_time_off(mention.sequel) and not is_about_study)
    ):
        timing.off.append(span)
    elif is_about_study and not has(words, "other", "negation") and not is_time_off(mention.sequel):
        _set(timing, "start", span.first, mention)
        _set(timing, "deadline", span.last, mention)
    else:
        timing.ask(mention.text, "the plan's start and end, or time off")


def _read_duration(mention: Mention, timing: Timing) -> None:
    before, after = mention.before, mention.after
    is_ahead = re.search(r"\b(?:in|within|over)(?: the next| about| only| just| under)? $", before)
    is_years = mention.match["unit"] in ("year", "yr") and not is_ahead
    # "In a day" ends the titles of many workshops.
    if is_years or mention.text == "a day" or has(mention.words, "past"):
        mention.mark = ""
        return
    is_off = is_time_off(f"{after.removeprefix(' away')} {before}")
    if is_off or has(before, "other", "negation") or not (is_ahead or is_time_left(mention)):
        timing.ask(mention.text, "the time up to the deadline, or something else")
        return
    day, mention.mark = read_date(mention.text.replace("wk", "week").replace("yr", "year")), "0date"
    if is_ahead and ends_with(before, "start", then_small_words=True):
        _set(timing, "start", day, mention)
        return
    if timing.start and not (has(mention.words, "deadline") or before.endswith("in ")):
        day += timing.start - date.today()  # "for six weeks" counts from the start
    _set(timing, "deadline", day, mention)


def _set(timing: Timing, role: Literal["start", "deadline"], day: date, mention: Mention) -> None:
    if (other := getattr(timing, role)) not in (None, day):
        timing.questions.append(f"I read two dates for the {role}: is it {other} or {day}?")
    elif (
        day - date.today() > _FURTHEST_WITHOUT_A_YEAR
        and mention.shape == "date"
        and not re.search(r"\d{4}|next|year", mention.text)
    ):
        timing.ask(mention.text, f"{day}, or a day that has passed")
    setattr(timing, role, day)


def _plain_date(text: str) -> str:
    return re.sub(rf"^{WEEKDAY}s?,? (?=.*\d)|\bthe |\bcoming ", "", text).strip()


def _date_of(text: str, *, is_start: bool) -> date:
    plain = _plain_date(text)
    plain, is_its_start = re.subn("^(?:start|beginning) of ", "", plain)
    day = read_date(plain, is_start=is_start or bool(is_its_start))
    if (named := re.match(WEEKDAY + r"\b", text)) and (day.weekday(),) != read_days(named[0]):
        message = f'"{text}" names two days: {day} is a {day:%A}.'
        raise UsageError(message, hint="Which one is meant?")
    return day


def _ask_about_the_rest(timing: Timing) -> None:
    for clause in re.split(r"[,;!?]|\. |\bbut\b|\bso\b", timing.rest):
        vague = re.search(
            rf"{cue('vague')}|\bthe \d\d?(?:st|nd|rd|th)\b(?! one| item| module)", clause
        )
        explains_time_off = timing.off and not re.search(
            r"\d(?:st|nd|rd|th)", vague[0] if vague else ""
        )
        if vague and not (has(clause, "past") or explains_time_off):
            timing.questions.append(f'I cannot tell which days "{vague[0]}" means.')
