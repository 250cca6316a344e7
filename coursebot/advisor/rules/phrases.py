"""Choosing an action by comparing a line with the example phrases in data/phrases.toml."""

import tomllib
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from coursebot.catalog import words
from coursebot.catalog.names import DATA_FOLDER
from coursebot.common.json_values import Json

_LONGEST_GAP = 3  # words between two words of an example
_LONGEST_SMALL_TALK = 10  # words
_MATCHED_WORD, _LOWEST_SCORE = 1.5, 0.5
_SUBJECT_UNDER_A_STAR = 0.5
_OTHER_CLAUSE = 0.2  # the share of its weight that a word in another clause keeps


class Word(NamedTuple):
    stem: str
    clause: int
    weight: float  # how much it counts against an example that lacks it: from 0 to 1
    is_subject: bool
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
        name: [
            [set(words.stems(place)) for place in phrase.split()] for phrase in action["examples"]
        ]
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
                if all(phrase) and any(word.is_subject for word in rest):
                    continue
                clauses = {line[at].clause for at in used}
                score = _MATCHED_WORD * len(used) - sum(_cost(word, clauses) for word in rest)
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


def _cost(word: Word, clauses: set[int]) -> float:
    if word.is_subject:
        return _SUBJECT_UNDER_A_STAR
    return word.weight * (1 if word.clause in clauses else _OTHER_CLAUSE)


def _fit(phrase: list[set[str]], line: Sequence[Word], start: int) -> set[int] | None:
    """The example's words in order from `start`. Only light words may stand between them."""
    used: list[int] = []
    after_star = False
    for place in phrase:
        at = used[-1] + 1 if used else start
        last = min(at + _LONGEST_GAP if used else at, len(line) - 1)
        while (
            place
            and at < last
            and line[at].stem not in place
            and (after_star or line[at].weight < 1)
        ):
            at += 1
        if place and (at > last or line[at].stem not in place):
            return None
        used += [at] if place else []
        after_star = not place
    return set(used)
