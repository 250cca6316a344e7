"""The limits of a search in a sentence: time, count, kind, level and what to leave out."""

import re

from coursebot.catalog import words
from coursebot.catalog.index import Index
from coursebot.catalog.records import LEVEL_WORDS
from coursebot.common.json_values import Json
from coursebot.common.numbers import LENGTH_OF_TIME, NUMBER, read_minutes, read_number

SHORT_MINUTES = 60
_TIME = (
    r"(?:\b(?:under|below|(?:less|shorter) than|(?:no|not|nothing) (?:(?:more|longer) than|over)) "
    rf"|(?P<at_least>\b(?:more than|longer than|over|at least) ))?{LENGTH_OF_TIME}"
)
# "Quick measures" are a subject. A "quick intro", or "something quick", is short.
_SHORT = (
    r"\b(?:short|quick|brief)\b(?=\W*$|[,.;]| (?:on|about|for|and|please|0\w+)\b"
    r"|(?: [\w#+.]+){0,2} "
    r"(?:intro|overview|course|module|tutorial|lesson|refresher|primer|training|guide|path|ones?\b|stuff))"
)
# "Leave out the advanced stuff" names a level that is not wanted.
_UNWANTED_LEVEL = (
    r"\b(?:leave out|skip|without|not?|nothing|avoid|drop|dont want)(?: the| too| any| all| very)* "
    r"(?:advanced|intermediate|expert)\b(?: stuff| ones)?"
)
_NEWEST = (
    r"\b(?:newest|latest|newer|recent|recently (?:added|updated)|(?:whats|what is|anything) new"
    r"|what(?:s| has)? changed|new (?:stuff|features|courses|modules|content|ones))\b"
)
_COUNT = (
    rf"\btop (\d+)\b|(?:^|\b(?:me|list|show|find|need|want|the|best) )(?!an? |half)({NUMBER}) "
    r"(?=(?:[\w#.+-]+ ){0,3}(?:modules|paths|courses|results|options|certifications)\b)"
)
_NOT_A_KIND = r"\b(?:not|no|rather than) (?:an? )?(?:\w+[ -]){0,2}(?:path|module|course)s?\b"
_KINDS = {
    "course": r"instructor[- ]led(?: class(?:es)?)?|(?:with|by) (?:an instructor|a trainer)"
    r"|live (?:class|course)(?:e?s)?",
    "path": r"(?:learning|whole|full|only|a) paths?|paths",
    "module": r"(?:one|single|a|only|just|short|quick|which)(?= (?:\w+ )?modules?\b)"
    r"|modules only|^modules",
    "credential": r"(?:which|what|a|only)(?= (?:[\w-]+ ){0,2}(?:certification|credential)s?\b)"
    r"|applied skills?",
}
_EXCLUSION = (
    r"(?:\b(?:but not?|nothing (?:on|about|with|from)|without|except|exclud(?:e|ing)|skip"
    r"|leave out|already know|other than|anything but|not interested in"
    r"|(?:dont|do not) (?:want|like|need|care about)"
    r"|forget(?: about)?|instead of|^less|fewer|(?:drop|remove|hide)(?= .+ (?:ones|stuff)\b))"
    r"|(?:^|[,(;.] ?)not?|\bnot?(?= [\w#+.]+(?: [\w#+.]+){0,2}\W*$))"
    r" (?P<what>[\w#+. -]{1,60}?)(?=[,;!?)]|\.(?: |$)| but | and | for |$)"
)


def take_limits(text: str, mark: str) -> tuple[Json, str]:
    """The search arguments in lower-case `text`, and that text with `mark` in their places."""
    found: Json = {"max_minutes": SHORT_MINUTES} if re.search(_SHORT, text) else {}
    for time in re.finditer(_TIME, text):
        if not time["at_least"]:
            found["max_minutes"] = round(read_minutes(time))
    text = re.sub(_TIME, f" {mark} ", re.sub(_NOT_A_KIND, " ", text))
    text = re.sub(_UNWANTED_LEVEL, " beginner ", text)
    text, times = re.subn(_NEWEST, f" {mark} ", text)
    if times:
        found["newest"] = True
    if count := re.search(_COUNT, text):
        found["limit"] = round(read_number(count[1] or count[2]))
        text = text.replace(count[0], f" {mark} ", 1)
    for name, patterns in (("kind", _KINDS), ("level", LEVEL_WORDS)):
        for value, pattern in patterns.items():
            # "More advanced" and "too basic" are changes to the last search.
            text, times = re.subn(rf"(?<!more |less | too )\b(?:{pattern})\b", f" {mark} ", text)
            found = {name: value} | found if times else found
    return found, re.sub(_SHORT, f" {mark} ", text)


def find_exclusions(text: str, index: Index) -> list[re.Match[str]]:
    """A phrase that the catalog itself uses, such as "no code", is a subject."""

    def is_a_subject(phrase: str) -> bool:
        start = words.stems(phrase)[:2]
        return start[0] == "no" and bool(index.matching("title summary", [start]))

    return [match for match in re.finditer(_EXCLUSION, text) if not is_a_subject(match[0])]
