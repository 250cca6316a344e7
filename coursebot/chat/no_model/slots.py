"""The few things that are taken out of a line. No other pattern reads a learner's sentence."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from coursebot.catalog import words
from coursebot.catalog.careers import careers_in
from coursebot.catalog.index import Index
from coursebot.catalog.records import exam_codes
from coursebot.common.dates import DAYS_IN, MONTH
from coursebot.common.numbers import COUNTING, LENGTH_OF_TIME, read_minutes
from coursebot.learner.planning.week import PACE
from coursebot.search.exam_names import ENTRY_GRADES, names_as_codes, take_exams
from coursebot.search.topics import spans_in

# These stand in a line for what was taken out. No English word starts with a digit.
EXAM = "0exam"
JOB = "0job"
NUMBER = "0n"
LENGTH = "0time"
A_PACE = "0pace"
LEVEL = "0level"
LAST = -1  # This is the number in "the last one".
_ORDINALS = (
    "first",
    "second",
    "third",
    "fourth",
    "fifth",
    "sixth",
    "seventh",
    "eighth",
    "ninth",
    "tenth",
)
_NUMBERS = {
    **{word: number for number, word in enumerate(_ORDINALS, 1)},
    **{
        word: number for number, word in enumerate(COUNTING, 1) if word != "one"
    },  # "that one" is no number
    "top": 1,
    "last": LAST,
    "bottom": LAST,
}
_BEFORE_EXAM = r"(?i)\b(?:\w+ ){2,6}(?=exam|cert)"  # "Azure Administrator" alone is a job
_LEVEL = r"\b(beginner|intermediate|advanced)s?\b"
# In a story, a length of time is about the learner's day. Only these words make it a limit.
_BEFORE_A_LIMIT = (
    r"(?:under|below|within|in|than|over|most|max|maximum|have|got|only) (?:about |like |just )?$"
)
_AFTER_A_LIMIT = r"\W*(?:or less|max|tops|at most|module|course|intro)"
# A search has no lowest length, so such a time must not become its highest.
_LOWEST = r"(?<!no )(?<!not )(?<!nothing )\b(?:(?:more|longer) than|at least) $"
_UNWANTED = re.compile(
    r"(?:\b(?:but not?|without|except|excluding|exclude|skip|leave out|drop|remove|anything but"
    r"|other than|nothing (?:on|about|with)|not interested in"
    r"|(?:don'?t|do not) (?:want|have|use|like|need|care about)|forget(?: about)?)"
    r"|(?:^|[,;.(] ?)not?)"
    r" (?:the |any )?(?:ones? (?:on|about|with) )?(?P<what>[\w#+. -]{1,60}?)"
    r"(?: ones?| stuff| results| please| thanks| pls)*"
    r"(?=[,;:!?)]|\.(?: |$)| (?:but|and|from|in|at|for|to|so|because) |$)",
    re.IGNORECASE,
)


@dataclass
class Slots:
    """The values that were taken out of a line, and the words that are left."""

    tokens: list[str]  # the line's words, with a mark in the place of each slot
    exams: list[str]
    jobs: list[str]
    numbers: list[int]
    minutes: int | None
    is_a_limit: bool  # the words around the minutes say so
    pace: str | None  # as `--hours-per-week` takes it
    level: str | None


def slots_of(line: str) -> Slots:
    """Take the exams, the pace, the length, the level, the jobs and the numbers out of a line."""
    text = re.sub(_BEFORE_EXAM, _as_code, names_as_codes(line, None, ENTRY_GRADES))
    codes, text = take_exams(text, None, EXAM)
    text = " ".join(re.sub("['’]", "", text.lower()).split())
    pace = re.search(PACE, text)
    text = re.sub(PACE, f" {A_PACE} ", text)
    length = re.search(LENGTH_OF_TIME, text)
    level = re.search(_LEVEL, text)
    minutes = None
    is_a_limit = False
    if length:
        before = text[: length.start()]
        after = text[length.end() :]
        is_a_limit = bool(re.search(_BEFORE_A_LIMIT, before) or re.match(_AFTER_A_LIMIT, after))
        if not re.search(_LOWEST, before):
            minutes = round(read_minutes(length))
    text = re.sub(LENGTH_OF_TIME, f" {LENGTH} ", text)
    text = re.sub(_LEVEL, f" {LEVEL} ", text)
    said = words.split(text)
    jobs = list(careers_in(said))
    return Slots(
        tokens=_with_marks(said, [span for span, _ in jobs]),
        exams=list(dict.fromkeys(codes)),
        jobs=list(dict.fromkeys(career.name for _, career in jobs)),
        numbers=list(_numbers_in(said)),
        minutes=minutes,
        is_a_limit=is_a_limit,
        pace=pace[0] if pace else None,
        level=level[1] if level else None,
    )


def _with_marks(said: list[str], jobs: list[range]) -> list[str]:
    tokens = [word if _number_of(word) is None else NUMBER for word in said]
    for span in reversed(jobs):
        tokens[span.start : span.stop] = [JOB]
    return tokens


def _numbers_in(said: list[str]) -> Iterator[int]:
    """Yield what may be a list's number. "Last" is one only in "the last one" and at the end."""
    for at, word in enumerate(said):
        number = _number_of(word)
        is_about_time = number == LAST and said[at + 1 : at + 2] not in ([], ["one"], ["item"])
        if number is not None and not (is_about_time or _is_part_of_a_date(said, at)):
            yield number


def _number_of(word: str) -> int | None:
    digits = re.fullmatch(r"([0-9]{1,3})(?:st|nd|rd|th)?", word)
    return int(digits[1]) if digits else _NUMBERS.get(word)


def _as_code(before_exam: re.Match[str]) -> str:
    """Replace a certification's name by its code, if the name ends just before "exam"."""
    coded = names_as_codes(before_exam[0], None)
    return coded if exam_codes(coded.split()[-1]) else before_exam[0]


def _is_part_of_a_date(said: list[str], at: int) -> bool:
    """Tell whether the number at this position is beside a month, or before a word like "days"."""
    before = " ".join(said[at - 1 : at])
    after = " ".join(said[at + 1 : at + 2])
    if after.removesuffix("s") in DAYS_IN:
        return True
    return any(re.fullmatch(MONTH, word) for word in (before, after))


def unwanted_in(line: str, index: Index) -> Iterator[re.Match[str]]:
    """Yield a match for each unwanted subject, which is its group "what"."""
    for match in _UNWANTED.finditer(line.replace("’", "'")):
        if _excludes_a_subject(match, line, index):
            yield match


def _excludes_a_subject(match: re.Match[str], line: str, index: Index) -> bool:
    """Tell whether the words after a "not" are a subject.

    In a longer line, only a name is one: "it does not work" excludes nothing.
    """
    said = words.split(match["what"])
    if all(_number_of(word) for word in said):  # It is an item of the list, and no subject.
        return False
    spans = list(spans_in(said, index))
    if not spans:
        return False
    with_negation = words.split(match[0])
    if any(topic.is_name and start == 0 for start, _, topic in spans_in(with_negation, index)):
        return False  # The negation starts a term, such as "no code".

    has_capitals = all(word[0].isupper() for word in match["what"].split())
    words_in_names = sum(end - start for start, end, topic in spans if topic.is_name)
    joining_words = 1 if "or" in said else 0
    if has_capitals or words_in_names + joining_words >= len(said):
        return True
    is_whole_line = with_negation == words.split(line)
    return is_whole_line and all(index.matching("title", topic.names) for _, _, topic in spans)
