"""The one reader of a plan's times, for flags, /plan and sentences.

A time gets a role only from the words of its own clause. If it gets none, or two times claim the
same role, the result has a question for the learner.
"""

import contextlib
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta
from typing import Literal

from coursebot.common.errors import UsageError
from coursebot.common.numbers import read_minutes, read_number
from coursebot.common.text import shorten
from coursebot.learner.dates import EVERY_DAY, MONTH, Span, read_date, read_days, read_span
from coursebot.learner.request import HOURS_IN_A_WEEK
from coursebot.learner.time_mentions import (
    DAY_NUMBER,
    WEEKDAY,
    Mention,
    cue,
    ends_with,
    has,
    mentions_in,
)

Role = Literal["start", "deadline", "off", "past"]
MARKS = "0pace|0days|0date|0time"  # 0time stands for a time that does not ask for a plan by itself
_LONGEST_DAY_OF_STUDY = 180  # minutes. More than that "on weekdays" may be meant for all of them.
_FURTHEST_WITHOUT_A_YEAR = timedelta(days=330)  # further ahead, the recent past may be meant
# Most lines have no time, and the patterns take long to compile.
_MAY_HAVE_A_TIME = (
    r"\b\d+(?!exam|passed)|½|day|week|month|year|night|hour|min|tomorrow|\b(?:mon|tue|wed|thu|fri|sat|sun)s?\b"
    rf"|\b(?:{MONTH})\b"
)


@dataclass
class Timing:
    rest: str  # the text, with MARKS in place of its times
    hours: float | None = None
    days: tuple[int, ...] | None = None
    start: date | None = None
    deadline: date | None = None
    off: list[Span] = field(default_factory=list)
    has_no_deadline: bool = False  # the learner said so
    fit: bool = False
    questions: list[str] = field(default_factory=list)

    def ask(self, text: str, what: str = "the start, the deadline or time off") -> None:
        self.questions.append(f'I am not sure what "{shorten(text.strip(), 60)}" is: {what}?')


def read_timing(text: str, usual_days: Sequence[int] = EVERY_DAY) -> Timing:
    """`text` is in lower case, with no apostrophes. "A day" means each of the `usual_days`."""
    text, no_deadline = re.subn(cue("no_deadline"), " , 0time , ", text)
    text = re.sub(r"(?<=day) but(?= (?:on )?\w+days?\b)", " except", text)
    text, fits = re.subn(cue("fit"), " 0date ", text)
    timing = Timing(text, has_no_deadline=bool(no_deadline), fit=bool(fits))
    mentions = mentions_in(text) if re.search(_MAY_HAVE_A_TIME, text) else []
    for mention in mentions:
        mention.before = re.sub(cue("at_most"), "", mention.before)
    days = [m for m in mentions if m.shape == "days" and not _is_one_date(m)]
    dates = [m for m in mentions if m.shape in ("range", "date", "days") and m not in days]
    for mention in dates + [m for m in mentions if m.shape == "duration"]:
        try:
            _read_dated(mention, timing)
        except UsageError as error:
            mention.mark = "0date"
            timing.questions.append(f"{error.message} {error.hint}")
    _read_days(days, timing, usual_days)
    _read_pace(mentions, timing, usual_days)
    for mention in reversed([m for m in mentions if m.mark]):
        start, end = mention.match.span()
        timing.rest = f"{timing.rest[:start]} {mention.mark} {timing.rest[end:]}"
    _ask_about_the_rest(timing)
    return timing


def read_pace(given: str | float, days: tuple[int, ...]) -> tuple[float, tuple[int, ...]]:
    """Hours a week and study days, from a number or from text such as "45 minutes a day"."""
    hours, text = None, str(given).lower()
    with contextlib.suppress(ValueError):
        hours = read_number(re.sub(r" ?h(?:ours?|rs?)?$", "", text))
    if hours is None and not (timing := read_timing(text, days)).questions:
        hours, days = timing.hours, timing.days or days
    if hours is None or not 0 < hours <= HOURS_IN_A_WEEK:
        hint = f'Give a number above 0 and up to {HOURS_IN_A_WEEK}, or a pace: "45 minutes a day".'
        raise UsageError(f"hours_per_week cannot be {shorten(str(given), 40)!r}.", hint=hint)
    return hours, days


def read_study_days(text: str) -> tuple[int, ...]:
    """From "mon,wed", or from text such as "every day except Sunday"."""
    try:
        return read_days(text)
    except UsageError:
        timing = read_timing(re.sub("['’]", "", text.lower()))
        if timing.questions or not timing.days:
            raise
        return timing.days


def _is_one_date(mention: Mention) -> bool:
    """ "Monday" is a date in "starting Monday", and a study day in "2 hours on Monday"."""
    if not re.fullmatch(WEEKDAY, mention.text) or re.search(r"\b(?:every|each) $", mention.before):
        return False
    return _role_of(mention) in ("start", "deadline", "past") and not has(
        mention.before, "negation"
    )


def _role_of(mention: Mention) -> Role | None:
    before, words = mention.before, mention.words
    is_negated = has(re.sub(cue("up_to"), "", words), "negation", "exception")
    if ends_with(before, "roughly"):
        return "past" if has(words, "past") else None
    if ends_with(before, "up_to") or ends_with(before, "until"):
        return _role_of_an_end(mention, is_negated)
    if has(words, "past"):
        return "past" if _is_only_past(mention) else None
    if _is_time_off(words):
        is_open_ended = ends_with(before, "from") or has(words, "start", "deadline")
        return None if is_open_ended else "off"
    return None if is_negated or has(before, "other") else _start_or_deadline(mention)


def _role_of_an_end(mention: Mention, is_negated: bool) -> Role | None:
    """For a date after "by" or "until"."""
    before = mention.before
    if has(before, "start"):  # "I cannot start until ..."
        return "start" if is_negated and ends_with(before, "until") else None
    is_of_the_plan = has(before, "study", "deadline") or _is_bare(mention, "until")
    is_sure = ends_with(before, "up_to") or is_of_the_plan
    return "deadline" if is_sure and not (is_negated or has(before, "off")) else None


def _is_only_past(mention: Mention) -> bool:
    """No other word of its clause gives it a role in the plan."""
    before, words = mention.before, mention.words
    is_surely_past = has(before, "past") or re.search(r"\bago\b", words)
    follows_a_deadline = ends_with(before, "deadline", then_small_words=True)
    return not has(words, "start", "off") and bool(is_surely_past or not follows_a_deadline)


def _start_or_deadline(mention: Mention) -> Role | None:
    before = mention.before
    is_about_study = has(mention.words, "study", "start") or _is_bare(mention, "from")
    if ends_with(before, "from") and is_about_study:
        return "start"
    if ends_with(before, "start", then_small_words=True):
        is_of_the_exam = re.search(rf"{cue('start')}.*\b(?:for|exam|test)\b", before)
        return None if is_of_the_exam else "start"
    follows_an_exam = re.search(r"0exam +(?:is +)?(?:on|in|is) $", before)
    if follows_an_exam or ends_with(before, "deadline", then_small_words=True):
        return None if has(before, "start") else "deadline"
    roles: tuple[Role, ...] = ("start", "deadline") if mention is mention.clause[-1] else ()
    small_words = rf"(?:\W+{cue('small')})*\W+"
    return next((role for role in roles if re.match(small_words + cue(role), mention.after)), None)


def _is_time_off(words: str) -> bool:
    words = re.sub(
        rf"{cue('start')}|\b(?:plan|map|sort|work|figure|draw|lay) (?:\w+ )?out\b", "", words
    )
    return has(words, "off", "exception") or (has(words, "negation") and has(words, "study"))


def _is_bare(mention: Mention, *also: str) -> bool:
    """Its clause has no word that could give it another meaning."""
    allowed = "|".join(map(cue, ("small", *also)))
    return not re.search("[a-z]", re.sub(allowed, "", mention.words))


def _read_dated(mention: Mention, timing: Timing) -> None:
    mention.mark = "0time"
    if mention.shape == "range":
        _read_range(mention, timing)
    elif mention.shape == "duration":
        _read_duration(mention, timing)
    elif (role := _role_of(mention)) == "off" and mention.shape != "days":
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
    if has(words, "past") and not _is_time_off(words):
        return
    span, mention.mark = read_span(f"{first}..{last}"), "0date"
    follows_time_off = (timing.off and _is_bare(mention, "from")) or (
        timing.off and "again" in words
    )
    is_about_study = has(words, "study", "start") or _is_bare(mention, "from")
    if (
        _is_time_off(words)
        or follows_time_off
        or (_is_time_off(mention.sequel) and not is_about_study)
    ):
        timing.off.append(span)
    elif (
        is_about_study and not has(words, "other", "negation") and not _is_time_off(mention.sequel)
    ):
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
    is_off = _is_time_off(f"{after.removeprefix(' away')} {before}")
    if is_off or has(before, "other", "negation") or not (is_ahead or _is_time_left(mention)):
        timing.ask(mention.text, "the time up to the deadline, or something else")
        return
    day, mention.mark = read_date(mention.text.replace("wk", "week").replace("yr", "year")), "0date"
    if is_ahead and ends_with(before, "start", then_small_words=True):
        _set(timing, "start", day, mention)
        return
    if timing.start and not (has(mention.words, "deadline") or before.endswith("in ")):
        day += timing.start - date.today()  # "for six weeks" counts from the start
    _set(timing, "deadline", day, mention)


def _is_time_left(mention: Mention) -> bool:
    """As in "I have six weeks", "a six-week plan" and "the exam is six weeks away"."""
    before, after = mention.before, mention.after
    is_had = re.search(r"\b(?:have|got|for)(?: about| only| just)? $", before)
    return bool(
        (is_had and not re.match(r" (?:of|as|in|with|at)\b", after))
        or re.match(r" +(?:\w+ +){0,2}(?:plan|sched|timetable|roadmap|program|prep)", after)
        or re.match(r" (?:left|from now|to go|away|until|till)", after)
        or re.search(r"(?:0exam|\bexam|\btest) +is $", before)
    )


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


def _read_days(mentions: list[Mention], timing: Timing, usual_days: Sequence[int]) -> None:
    wanted, unwanted = list[Mention](), set[int]()
    for mention in mentions:
        words, mention.mark = mention.words, "0time"
        is_negated = has(words, "negation", "exception", "off")
        has_a_length = any(other.shape == "length" for other in mention.clause)
        # "I am off on Fridays" and "only ... not" can mean either thing.
        is_twofold = is_negated and re.search(
            r"\b(?:only|just)\b|\b(?:im|am|have|get)\b.*\boff\b", words
        )
        is_single = re.fullmatch(WEEKDAY, mention.text) and not re.search(
            r"\b(?:every|each|only|day)\b", words
        )
        is_next = re.search(r"\b(?:this|next|last) $", mention.before)
        if has(words, "past") and not is_negated:
            continue
        if (
            is_twofold
            or is_next
            or (has(words, "other") and not has(words, "negation"))
            or (is_single and has(words, "off") and not has(words, "negation"))
        ):
            timing.ask(mention.text, "when you can study, or when you cannot")
        elif is_negated and not (has_a_length and has(words, "off")):
            unwanted.update(read_days(mention.text))
            mention.mark = "0days"
        elif has_a_length or (not is_single and (has(words, "study") or _is_bare(mention))):
            wanted.append(mention)
            mention.mark = "0days"
        else:
            timing.ask(mention.text, "when you can study, or when you cannot")
    if wanted or unwanted:
        named = {day for mention in wanted for day in read_days(mention.text)}
        timing.days = tuple(sorted((named or set(usual_days)) - unwanted))
        has_no_length = [m for m in wanted if all(other.shape != "length" for other in m.clause)]
        if not timing.days or len({read_days(m.text) for m in has_no_length}) > 1:
            timing.questions.append("I could not tell on which days you want to study.")


def _read_pace(mentions: list[Mention], timing: Timing, usual_days: Sequence[int]) -> None:
    lengths = [m for m in mentions if m.shape == "length" and not _is_a_past_length(m)]
    # In "I work 40 hours a week", the hours are not for study.
    own = [m for m in lengths if not ends_with(m.before, "other", then_small_words=True)]
    paces = []
    for length in own:
        pace = _weekly(length, mentions, timing.days, usual_days)
        if pace and not has(length.before, "negation"):
            paces.append(pace)
            length.mark = "0pace"
        else:
            timing.ask(length.text, "time for each day, or for a whole week")
    if lengths and not own:
        timing.ask(lengths[0].text, "your time for study, or for something else")
    _set_hours(paces, timing)
    for mention in (m for m in mentions if m.shape in ("per", "times")):
        may_be_time_left = re.match("an? (?:week|month)", mention.text) and not lengths
        if paces:
            mention.mark = "0pace"
        elif mention.shape == "times" or may_be_time_left:
            timing.ask(mention.text, "your pace (how long each time?) or the time that is left")


def _is_a_past_length(length: Mention) -> bool:
    """In "I passed AZ-900 and want a plan at ...", only the words after "and" count."""
    return has(length.before.rpartition(" and ")[2], "past")


def _set_hours(paces: list[tuple[float, Sequence[int]]], timing: Timing) -> None:
    """Lengths for different days add up. Other lengths must agree."""
    minutes, days = [each for each, _ in paces], [day for _, own in paces for day in own]
    are_apart = all(own for _, own in paces) and len(days) == len(set(days))
    if not are_apart and len(set(map(round, minutes))) > 1:
        timing.questions.append("I read more than one pace. How many hours a week in all?")
    elif paces:
        timing.hours = round((sum(minutes) if are_apart else minutes[0]) / 60, 2)


def _weekly(
    length: Mention, mentions: list[Mention], days: Sequence[int] | None, usual_days: Sequence[int]
) -> tuple[float, Sequence[int]] | None:
    """Minutes a week, and the days that this length is for if its clause names some."""
    minutes, match = read_minutes(length.match), length.match
    if match["least"]:  # of "5 to 7 hours", only 5 are sure
        minutes = read_number(match["least"]) * (60 if match["unit"][0] == "h" else 1)
    near = _belonging_to(length)
    pers = [m for m in near if m.shape == "per"]
    period = next((m.match["period"] or m.match["adverb"] or "session" for m in pers), None)
    named = next(
        (
            m
            for m in near
            if m.shape == "days" and m.mark == "0days" and not has(m.words, "negation", "exception")
        ),
        None,
    )
    own_days = [day for day in read_days(named.text) if day in (days or ())] if named else []
    times = next((m.match["number"] for m in mentions if m.shape == "times"), None)
    if period in ("week", "wk", "month"):
        return minutes * (12 / 52 if period == "month" else 1), ()
    if times:
        return minutes * ({"once": 1, "twice": 2}.get(times) or read_number(times)), ()
    if named and not period and re.fullmatch("weekends?", named.text):
        return minutes, own_days  # for the whole weekend
    if own_days and (
        period
        or len(own_days) == 1
        or minutes <= _LONGEST_DAY_OF_STUDY
        or re.search(r"\b(?:each|every|both)\b", named.words if named else "")
    ):
        return minutes * len(own_days), own_days
    if period in ("day", "dai", "night", "evening", "morning"):
        return minutes * len(days or usual_days), ()
    if days and (period or len(days) == 1 or minutes <= _LONGEST_DAY_OF_STUDY / 2):
        return minutes * len(days), ()
    return None


def _belonging_to(length: Mention) -> list[Mention]:
    """The times of its clause. In "1h Tue and 2h Thu", each length has those on one side of it."""
    clause, at = length.clause, length.clause.index(length)
    lengths = [number for number, mention in enumerate(clause) if mention.shape == "length"]
    if len(lengths) == 1:
        return clause
    if clause[0].shape == "days":
        return clause[max((n + 1 for n in lengths if n < at), default=0) : at + 1]
    return clause[at : min((n for n in lengths if n > at), default=len(clause))]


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
