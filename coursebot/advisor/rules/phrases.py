"""Choosing an action by comparing a line with the example phrases in data/phrases.toml."""

import re
import tomllib
from collections.abc import Sequence
from functools import cache
from typing import Literal, NamedTuple

from coursebot.catalog import words
from coursebot.catalog.names import DATA_FOLDER
from coursebot.common.json_values import Json

SLOTS = frozenset({"0item", "0exam", "0passed", "0pace", "0days", "0date", "0time", "0limit"})
_LONGEST_GAP = 3  # words between two words of an example
_LONGEST_SMALL_TALK = 10  # words
_MATCHED_WORD, _TELLING_WORD, _LOWEST_SCORE = 1.5, 2.25, 0.5
_SUBJECT_UNDER_A_STAR = 0.5
_OTHER_CLAUSE = 0.2  # the share of its weight that a word in another clause keeps


class Word(NamedTuple):
    stem: str
    clause: int
    weight: float  # how much it counts against an example that lacks it: from 0 to 1
    is_subject: bool
    is_technical: bool = False  # a subject of the whole line, and not only of its clause
    is_slot: bool = False  # it stands for something that was taken out of the line
    is_name: bool = False  # a subject even where an example has the same word


class Match(NamedTuple):
    action: str
    used: set[int]  # the positions of the example's words in the line


@cache
def known() -> Json:
    return tomllib.loads((DATA_FOLDER / "phrases.toml").read_text("utf-8"))


@cache
def filler() -> frozenset[str]:
    return frozenset(words.stems(known()["filler"]))


@cache
def examples() -> dict[str, list[list[set[str]]]]:
    """Each action's examples. A place in an example is a set of stems, and "*" is the empty set."""
    return {
        name: [[set(words.stems(place)) for place in text.split()] for text in action["examples"]]
        for name, action in known()["actions"].items()
    }


@cache
def vocabulary() -> list[str]:
    phrases = (" ".join(action["examples"]) for action in known()["actions"].values())
    return sorted(set(words.split(" ".join([known()["filler"], *phrases]))))


def best_match(line: Sequence[Word], stars: bool = True) -> Match | None:
    """The example that explains most of the line. It must explain more than it leaves over."""
    scored = []
    for action, phrases in examples().items():
        if action == "search" and not any(word.is_subject or word.weight == 1 for word in line):
            continue
        its_words = {stem for phrase in phrases for place in phrase for stem in place}
        is_last_resort = known()["actions"][action].get("last_resort", False)
        for phrase in phrases if stars else filter(all, phrases):
            for used in filter(None, (_fit(phrase, line, at) for at in range(len(line)))):
                others = (word for at, word in enumerate(line) if at not in used)
                rest = [word for word in others if word.is_name or word.stem not in its_words]
                clauses = {line[at].clause for at in used}
                subjects = (w for w in rest if w.is_technical or w.clause in clauses)
                if all(phrase) and any(word.is_subject for word in subjects):
                    continue
                score = sum(_worth(line, at) for at in used) - sum(_cost(w, clauses) for w in rest)
                if score > _LOWEST_SCORE:
                    scored.append(((not is_last_resort, score), Match(action, used)))
    return max(scored, key=lambda each: each[0])[1] if scored else None


def action_alone(line: str) -> str | None:
    """The action of a line that has no other words. This needs no catalog."""
    stems = words.stems(line.replace("'", ""))
    if len(stems) > _LONGEST_SMALL_TALK:
        return None
    match = best_match([Word(stem, 0, 0, stem not in filler()) for stem in stems], stars=False)
    return match.action if match else None


def _worth(line: Sequence[Word], at: int) -> float:
    """An uncommon word says most, unless it is a subject or starts a term: "exit criteria"."""
    word, following = line[at], line[at + 1 : at + 2]
    starts_a_term = any(other.weight == 1 and other.clause == word.clause for other in following)
    is_telling = word.weight == 1 and not (word.is_subject or starts_a_term)
    return _TELLING_WORD if is_telling else _MATCHED_WORD


def _cost(word: Word, clauses: set[int]) -> float:
    if word.is_subject:
        return _SUBJECT_UNDER_A_STAR
    return word.weight * (1 if word.clause in clauses else _OTHER_CLAUSE)


def _fit(phrase: list[set[str]], line: Sequence[Word], start: int) -> set[int] | None:
    """The example's words in order from `start`, with a few other words between them.

    A slot may be in the next clause. After a *, so may any word, and a subject may come between.
    """
    used: list[int] = []
    after_star = False
    for place in phrase:
        if not place:
            after_star = True
            continue
        first = used[-1] + 1 if used else start
        for at, word in enumerate(line[first : first + (_LONGEST_GAP + 1 if used else 1)], first):
            is_apart = used and not after_star and word.clause != line[used[-1]].clause
            if word.stem in place and (word.is_slot or not is_apart):
                used.append(at)
                break
            if word.is_subject and not after_star:
                return None
        else:
            return None
        after_star = False
    return set(used)


def has_word_of(name: Literal["training", "studying", "plan_words"], text: str) -> bool:
    return not set(words.stems(known()[name])).isdisjoint(words.stems(text))


def text(name: str) -> str:
    return str(known()["texts"][name])


@cache
def job_pattern(name: str) -> str:
    """A pattern for one list of [jobs]. These words are matched as they are written."""
    phrases = (
        " +".join(f"(?:{'|'.join(map(re.escape, place.split('/')))})" for place in phrase.split())
        for phrase in known()["jobs"][name]
    )
    return rf"(?<![a-z0-9])(?:{'|'.join(phrases)})(?![a-z0-9])"
