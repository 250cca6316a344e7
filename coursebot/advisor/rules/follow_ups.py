"""The closed set of things that a learner can say without naming a subject."""

import re
from dataclasses import dataclass

from coursebot.advisor.rules.stop_list import stop_words
from coursebot.catalog import words

_ORDINALS = words.split("first second third fourth fifth sixth seventh eighth ninth tenth")
_CARDINALS = words.split("one two three four five six seven eight nine ten")
_PRONOUNS = frozenset({"it", "its", "this", "that", "they", "them", "these", "those"})
# Each kind of follow-up, and the words that mark it. The first kind that a line has wins.
_MARKS = {
    "goodbye": "bye goodbye farewell exit quit goodnight cya ciao",
    "progress": "today tonight progress status behind ahead track",
    "finished": "finish finished done complete completed mark tick",
    "open": "open launch browser",
    "save": "save export",
    "plan": "plan schedule timetable roadmap",
    "details": "tell detail details info information inside explain describe cover covers contents",
    "more": "more next other others else another further additional "
    "continue alternatives different",
    "help": "help commands usage",
    "thanks": "thanks thank thx ty cheers appreciate appreciated "
    "ok okay great cool nice perfect awesome",
}
MARKS = {kind: frozenset(marks.split()) for kind, marks in _MARKS.items()}
# Words about the conversation itself, which stop lists leave in.
_ABOUT_THE_CHAT = frozenset(
    words.split("""lot bunch few bit result option choice suggestion item entry list link page
    number week pick study learning make create build give show work""")
)
_NEVER_A_SUBJECT = _ABOUT_THE_CHAT.union(*MARKS.values())
_PHRASES = {
    r"\bhow long\b": "details",
    r"\b(see you|good night|that'?s all|that'?s it)\b": "bye",
    r"\b(what (else )?can (you|i) (do|say|ask|type)|how does (this|it) work)\b|^\?$": "help",
    r"\b(this week|my plan|where (am|was) i|how am i doing"
    r"|what should i (do|study|learn|work on)( now| next)?\W*$)": "progress",
    r"\b(keep going|go on|carry on)\b": "more",
}
_YES_OR_NO = re.compile(r"(?:and |but |so )?(?:is|are|does|do|can|will|would|should|how much)\b")
_ASKS_FOR_TRAINING = frozenset(
    words.stems("learn teach course module path training any there find show recommend have")
)


@dataclass(frozen=True)
class FollowUp:
    kind: str | None  # one of MARKS
    position: int | None  # of an item, from 1; -1 for "the last one"
    refers_back: bool  # it has a pronoun, or is a yes-or-no question about what was shown
    other_words: list[str]  # what is left: these may name a subject


def read_follow_up(lower: str) -> FollowUp:
    text = lower.replace("’", "'").strip()
    for pattern, mark in _PHRASES.items():
        text = re.sub(pattern, mark, text)
    text = re.sub(r"\b(?:\d+|five|ten) (more)\b|\b(next) (?:\d+|five|ten)\b", r"\1\2", text)
    said = words.split(text)
    kind = next((kind for kind, marks in MARKS.items() if not marks.isdisjoint(said)), None)
    positions = {
        at: number for at in range(len(said)) if (number := _position(said, at)) is not None
    }
    is_question = _YES_OR_NO.match(text) and _ASKS_FOR_TRAINING.isdisjoint(map(words.stem, said))
    others = [
        w
        for at, w in enumerate(said)
        if at not in positions and _NEVER_A_SUBJECT.isdisjoint((w, w.removesuffix("s")))
    ]
    refers_back = bool(is_question) or not _PRONOUNS.isdisjoint(said)
    return FollowUp(kind, next(iter(positions.values()), None), refers_back, others)


def _position(said: list[str], at: int) -> int | None:
    word, before = said[at], said[at - 1] if at else ""
    if digits := re.fullmatch(r"([0-9]{1,2})(?:st|nd|rd|th)?", word):
        return int(digits[1])
    if word in _ORDINALS:
        return _ORDINALS.index(word) + 1
    if word in _CARDINALS and (
        word != "one" or len(said) == 1 or before in ("number", "item", "about")
    ):
        return _CARDINALS.index(word) + 1
    return {("the", "last"): -1, ("the", "top"): 1}.get((before, word))


def is_goodbye(line: str) -> bool:
    """For a line that says goodbye and nothing else. "Exit codes" is a question."""
    said = read_follow_up(line.lower())
    return said.kind == "goodbye" and stop_words("english").issuperset(said.other_words)
