"""Finding the times in a sentence, each with the words of its own clause."""

import itertools
import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import Literal, get_args

from coursebot.catalog.names import DATA_FOLDER
from coursebot.common.dates import DAYS_IN, MONTH
from coursebot.common.numbers import LENGTH_OF_TIME, NUMBER

# In the order in which they are looked for.
Shape = Literal["length", "range", "date", "times", "per", "duration", "days"]

WEEKDAY = (
    "(?:mon(?:day)?|tue(?:s|sday)?|wed(?:s|nesday)?|thu(?:r|rs|rsday)?|fri(?:day)?"
    r"|(?<!\bi )sat(?:urday|(?! (?:0[a-z]|the |my |it )))|sun(?:day)?)"
)
DAY_NUMBER = r"(?<![\w.])\d\d?(?:st|nd|rd|th)?"
_MONTH = rf"(?:{MONTH})\b"
_YEAR = r"(?:,? 2[01]\d\d\b)?"
_WRITTEN = (
    rf"(?:{WEEKDAY}s?,? )?(?:the )?(?:\d{{1,4}}[-/.]\d\d?[-/.]\d{{1,4}}|\d\d?/\d\d?\b"
    rf"|(?:{DAY_NUMBER}\.? ?(?:of )?{_MONTH}|{_MONTH}\.? (?:the )?{DAY_NUMBER}\b){_YEAR})"
)
_RELATIVE = (
    rf"(?:the )?(?:end|start|beginning) of (?:the |this |next )?(?:week|month|year|{_MONTH}){_YEAR}"
    rf"|(?:next|this(?: coming)?) (?:week\b|month|year|{_MONTH}|{WEEKDAY}\b)(?: (?:of )?next week)?"
    rf"|{WEEKDAY} (?:of )?next week|(?:the )?(?:day after )?tomorrow|today"
    # "May" is also a verb, so a month alone needs a preposition.
    rf"|(?:(?<=\b(?:in|by|of) )|(?<=\b(?:from|till) )|(?!may|mar\b)){_MONTH}{_YEAR}"
)
TO = r" ?(?:\b(?:to|through|thru|until|till|til)\b|[-–—]|\.\.) ?"
_DAY_NAME = rf"(?:{WEEKDAY}|week(?:day|night|end)|workday)s?\b"
_PATTERNS: dict[Shape, str] = {
    "length": rf"(?:(?P<least>{NUMBER}) ?(?:-|–|to|or) ?(?=\w))?{LENGTH_OF_TIME}",
    "range": (
        rf"between (?P<since>{_WRITTEN}|{DAY_NUMBER}) and (?P<up_to>{_WRITTEN})"
        rf"|(?P<first>{_WRITTEN}|{DAY_NUMBER}(?={TO}{_WRITTEN})){TO}"
        rf"(?P<last>{_WRITTEN}|(?:the )?{DAY_NUMBER}\b(?! ?(?:h|min|day|week|[-/.,]\d)))"
    ),
    "date": f"{_WRITTEN}|{_RELATIVE}",
    "times": (
        rf"(?P<number>{NUMBER}|once|twice) ?(?:(?:day|time|evening|night|morning|session)s?|x)?"
        r" ?(?:a|per|each|every|/) ?(?:week|wk)\b"
    ),
    "duration": (
        rf"(?<!\d[hm] )(?P<number>{NUMBER})(?: and a half)?[ -]"
        rf"(?P<unit>{'|'.join(DAYS_IN)}|wk|yr)s?\b(?: and a half)?"
    ),
    "days": rf"{_DAY_NAME}(?:(?:,? (?:and|or|nor|&) |{TO}| ?[,/&+] ?| ){_DAY_NAME})*",
    "per": (
        r"(?<!in )(?:an?|per|each|every|/) ?(?:single )?"
        r"(?P<period>week|wk|month|day|night|evening|morning|session|time)\b(?! and a half| ago)"
        r"|(?P<adverb>dai|night|week|month)ly\b(?! (?:plan|sched|time|study))"
        r"|(?<=\0 )(?:on )?each\b(?! ?\w)"
    ),
}
_CLAUSE_END = r"[,;!?()|+]|\.(?: |$)|//| [-–—] |\b(?=(?:but|so|because|though|although|if|when)\b)"


@dataclass(eq=False)
class Mention:
    shape: Shape
    match: re.Match[str]
    before: str = ""  # the words of its clause, from the time before it
    after: str = ""  # and up to the next time
    clause: list["Mention"] = field(default_factory=list, repr=False)
    sequel: str = ""  # the clauses that follow in its sentence, while they have no time
    mark: str = ""  # what takes its place in the text. Empty leaves the words there.

    @property
    def text(self) -> str:
        return self.match[0]

    @property
    def words(self) -> str:
        return f"{self.before} {self.after}"


@cache
def cue(name: str) -> str:
    """A pattern for one list of data/times.toml."""
    phrases = sorted(_cues()[name], key=len, reverse=True)
    return rf"\b(?:{'|'.join(map(re.escape, phrases))})\b"


def has(text: str, *names: str) -> bool:
    return any(re.search(cue(name), text) for name in names)


def ends_with(text: str, name: str, *, then_small_words: bool = False) -> bool:
    between = rf"(?:\W+{cue('small')})*" if then_small_words else r"(?: the)?"
    return bool(re.search(rf"{cue(name)}{between}\W*$", text))


def is_bare(mention: Mention, *also: str) -> bool:
    """Its clause has no word that could give it another meaning."""
    allowed = "|".join(map(cue, ("small", *also)))
    return not re.search("[a-z]", re.sub(allowed, "", mention.words))


def mentions_in(text: str) -> list[Mention]:
    """`text` is in lower case."""
    found, left = [], text
    for shape, pattern in _patterns():
        for match in pattern.finditer(left):
            found.append(Mention(shape, match))
            left = left[: match.start()] + "\0" * len(match[0]) + left[match.end() :]
    found.sort(key=lambda mention: mention.match.start())
    waiting, last = iter(found), None
    for clause, ends_sentence in _clauses(left, found):
        texts = clause.split("\1")
        own = list(itertools.islice(waiting, len(texts) - 1))
        for mention, (before, after) in zip(own, itertools.pairwise(texts), strict=True):
            mention.before, mention.after, mention.clause = before, after, own
        if last and not own:
            last.sequel += f" {clause}"
        last = None if ends_sentence else own[-1] if own else last
    return found


def _clauses(text: str, mentions: list[Mention]) -> Iterator[tuple[str, bool]]:
    """Each has "\\1" in place of a time."""
    for mention in reversed(mentions):
        text = f"{text[: mention.match.start()]}\1{text[mention.match.end() :]}"
    # "And" starts a clause when a subject or a verb follows. So does an exception to some days.
    new_subject = (
        r"\band (?=i |im |ive |id |ill |my |the |we |no |not |never |nothing "
        r"|can|dont |want |need |would )"
    )
    exception = rf"(?={cue('exception')}|\b(?:not?|never) (?:on |at )?\x01)"
    parts = re.split(f"({_CLAUSE_END}|{new_subject}|{exception})", text)
    for clause, end in itertools.zip_longest(parts[::2], parts[1::2], fillvalue="."):
        yield clause, end.strip() in (".", "!", "?")


@cache
def _patterns() -> list[tuple[Shape, re.Pattern[str]]]:
    return [(s, re.compile(rf"(?:\b|(?=[/½]))(?:{_PATTERNS[s]})")) for s in get_args(Shape)]


@cache
def _cues() -> dict[str, list[str]]:
    return tomllib.loads((DATA_FOLDER / "times.toml").read_text("utf-8"))
