"""The limits in a sentence: time, kind, level and what to leave out."""

import re

from coursebot.common.text import Json
from coursebot.learner.dates import read_decimal

SHORT_MINUTES = 60
_COUNTING = (
    "one two three four five six seven eight nine ten eleven twelve fifteen twenty thirty forty "
    "sixty ninety"
)
_NUMBERS = {
    "half an": 0.5,
    "half a": 0.5,
    "half": 0.5,
    "a couple of": 2,
    "a few": 3,
    "an": 1,
    "a": 1,
    **dict(zip(_COUNTING.split(), [*range(1, 13), 15, 20, 30, 40, 60, 90], strict=True)),
}
NUMBER = (
    r"(?:\d{1,3} )?\d/[1-9]|\d{0,3} ?½|\d{1,5}(?:[.,]\d\d?)?"
    rf"|\b(?:{'|'.join(_NUMBERS)})(?=[ -])"
)

_TIME = re.compile(
    r"(?P<bound>\b(?:under|less than|shorter than|within|at most|max(?:imum)?(?: of)?|up to|only|in"
    r"|(?:no|not|nothing) (?:more than|longer than|over)|have|got) (?:about |around )?|< ?)?"
    r"(?P<floor>\b(?:more than|longer than|over|at least) )?"
    rf"(?P<number>{NUMBER})[ -]?(?P<unit>hours?|hrs?|h|minutes?|mins?)\b"
    r"(?P<half> and a half)?(?P<tail> or (?:less|under)| max| tops)?"
)
_SHORT = re.compile(r"\b(?:short|quick|brief)\b")
_KINDS = {
    "course": r"instructor[- ]led(?: class(?:es)?)?|(?:with|by) (?:an instructor|a trainer)"
    r"|live (?:class|course)",
    "path": r"(?:learning|whole|full|only|a) paths?|paths\b",
    "module": r"(?:one|single|a|only|just|short|quick|which) (?:\w+ )?modules?"
    r"|modules only|^modules",
    "credential": r"(?:which|what|a|only) (?:[\w-]+ ){0,2}(?:certification|credential)s?"
    r"|applied skills?",
}
_NOT_A_KIND = re.compile(
    r"\b(?:not|no|rather than) (?:an? )?(?:\w+[ -]){0,2}(?:path|module|course)s?\b"
)
_LEVELS = {
    "advanced": r"advanced(?! threat| hunting)|expert|in[- ]depth|deep dive",
    "intermediate": r"intermediate|(?:not a|no longer a|past the|beyond the) (?:beginner|basics)",
    "beginner": r"beginn?ers?|newbie|novice|(?<!visual )basics?|intro(?:duction|ductory)?"
    r"|new to|from scratch"
    r"|(?:get|getting) started|where (?:do|should|can) i (?:start|begin)|first steps"
    r"|principiantes?|desde cero|iniciantes?|débutante?s?|anfänger|einsteiger",
}
_EXCLUSION = re.compile(
    r"(?:\b(?:but not|but no|nothing (?:on|about|with|from)|without|except|excluding|exclude"
    r"|other than|anything but|(?:don't|do not) want|not interested in)|(?:^|[,(;.] ?)(?:not|no)"
    r"|\b(?:not|no)(?= [\w#+.]+(?: [\w#+.]+)?(?: please)?\W*$))"
    r" (?:(?:any|anything|the|on|about|for|in|using|with|to use) )*"
    r"(?P<what>[\w#+. -]{1,60}?)(?: please| stuff| content| thanks)?"
    r"(?=[,;!?)]|\.(?: |$)| but | and | for |$)"
)


def read_number(text: str) -> float:
    return _NUMBERS.get(text) or read_decimal(text)


def take_constraints(text: str, *, is_english: bool = True) -> tuple[Json, str]:
    """The constraints in lower-case `text`, and the rest of it."""
    found: Json = {}
    for time in _TIME.finditer(text):
        if not time["floor"]:
            amount = read_number(time["number"]) + 0.5 * bool(time["half"])
            found["max_minutes"] = round(amount * (60 if time["unit"][0] == "h" else 1))
    if _SHORT.search(text):
        found.setdefault("max_minutes", SHORT_MINUTES)
    text = _NOT_A_KIND.sub(" ", _TIME.sub(" ", _SHORT.sub(" ", text)))

    for name, patterns in (("kind", _KINDS), ("level", _LEVELS)):
        for value, pattern in patterns.items():
            if re.search(rf"\b(?:{pattern})\b", text):
                found.setdefault(name, value)
    if re.search("入门|入門|初学|初心者|零基础|从零", text):
        found.setdefault("level", "beginner")
    for pattern in (_KINDS["course"], *_LEVELS.values()):
        text = re.sub(rf"\b(?:{pattern})\b", " ", text)

    if not is_english:  # "no" has other meanings in other languages
        return found, text
    if excluded := [match["what"].strip() for match in _EXCLUSION.finditer(text)]:
        found["exclude"] = ", ".join(excluded)
    return found, _EXCLUSION.sub(" , ", text)
