"""The study days and the hours a week that a sentence gives."""

import re
from collections.abc import Sequence

from coursebot.common.dates import read_days
from coursebot.common.numbers import read_minutes, read_number
from coursebot.learner.times.mentions import (
    WEEKDAY,
    Mention,
    ends_with,
    has,
    is_bare,
)
from coursebot.learner.times.timing import Timing

_LONGEST_DAY_OF_STUDY = 180  # minutes. More than that "on weekdays" may be meant for all of them.


def find_days(mentions: list[Mention], timing: Timing, usual_days: Sequence[int]) -> None:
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
        elif has_a_length or (not is_single and (has(words, "study") or is_bare(mention))):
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


def find_pace(mentions: list[Mention], timing: Timing, usual_days: Sequence[int]) -> None:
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
