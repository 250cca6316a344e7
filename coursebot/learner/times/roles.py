"""What a date is for, by the words of its own clause."""

import re
from typing import Literal

from coursebot.learner.times.mentions import (
    WEEKDAY,
    Mention,
    cue,
    ends_with,
    has,
    is_bare,
)

Role = Literal["start", "deadline", "off", "past"]


def is_one_date(mention: Mention) -> bool:
    """ "Monday" is a date in "starting Monday", and a study day in "2 hours on Monday"."""
    if not re.fullmatch(WEEKDAY, mention.text) or re.search(r"\b(?:every|each) $", mention.before):
        return False
    return role_of(mention) in ("start", "deadline", "past") and not has(mention.before, "negation")


def role_of(mention: Mention) -> Role | None:
    before, words = mention.before, mention.words
    is_negated = has(re.sub(cue("up_to"), "", words), "negation", "exception")
    if ends_with(before, "roughly"):
        return "past" if has(words, "past") else None
    if ends_with(before, "up_to") or ends_with(before, "until"):
        return _role_of_an_end(mention, is_negated)
    if has(words, "past"):
        return "past" if _is_only_past(mention) else None
    if is_time_off(words):
        is_open_ended = ends_with(before, "from") or has(words, "start", "deadline")
        return None if is_open_ended else "off"
    return None if is_negated or has(before, "other") else _start_or_deadline(mention)


def _role_of_an_end(mention: Mention, is_negated: bool) -> Role | None:
    """For a date after "by" or "until"."""
    before = mention.before
    if has(before, "start"):  # "I cannot start until ..."
        return "start" if is_negated and ends_with(before, "until") else None
    is_of_the_plan = has(before, "study", "deadline") or is_bare(mention, "until")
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
    is_about_study = has(mention.words, "study", "start") or is_bare(mention, "from")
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


def is_time_off(words: str) -> bool:
    words = re.sub(
        rf"{cue('start')}|\b(?:plan|map|sort|work|figure|draw|lay) (?:\w+ )?out\b", "", words
    )
    return has(words, "off", "exception") or (has(words, "negation") and has(words, "study"))


def is_time_left(mention: Mention) -> bool:
    """As in "I have six weeks", "a six-week plan" and "the exam is six weeks away"."""
    before, after = mention.before, mention.after
    is_had = re.search(r"\b(?:have|got|for)(?: about| only| just)? $", before)
    return bool(
        (is_had and not re.match(r" (?:of|as|in|with|at)\b", after))
        or re.match(r" +(?:\w+ +){0,2}(?:plan|sched|timetable|roadmap|program|prep)", after)
        or re.match(r" (?:left|from now|to go|away|until|till)", after)
        or re.search(r"(?:0exam|\bexam|\btest) +is $", before)
    )
