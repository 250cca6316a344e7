"""Ranking one query by its signals, and fusing several rankings into one."""

import heapq
from collections import defaultdict
from dataclasses import dataclass

from coursebot.catalog.records import Record
from coursebot.common.text import Json
from coursebot.ranking.signals import SIGNALS
from coursebot.ranking.wanted import AllWords, Wanted

SCORED_FOR_THE_CALL = 60  # candidates that get all the signals
SCORED_FOR_A_PHRASE = 30
TAKEN_FROM_BM25 = 25
POSITION_OFFSET = 5  # a ranking gives a record weight / (POSITION_OFFSET + position)
CALL_WEIGHT = 10.0
PHRASE_WEIGHT = 6.0


@dataclass(frozen=True)
class Pick:
    record: Record
    score: float
    positions: dict[str, int]  # from 1, in the ranking of the call and of each phrase
    signals: dict[str, float]

    def to_json(self) -> Json:
        signals = {name: round(value, 2) for name, value in self.signals.items()}
        reasons = {"positions": self.positions, "signals": signals}
        return {"title": self.record.title, "score": round(self.score, 2), **reasons}


def signals_of(wanted: Wanted, number: int) -> dict[str, float]:
    values = {name: signal.weight * signal.rule(wanted, number) for name, signal in SIGNALS.items()}
    return {name: value for name, value in values.items() if value}


def rank(wanted: Wanted, allowed: set[int], size: int) -> list[int]:
    """The quick signals choose `size` candidates, and all the signals put those in order."""
    numbers, briefs = sorted(wanted.candidates & allowed), wanted.index.briefs
    scores = [briefs[number].appeal for number in numbers]
    for weight, rule, is_quick in SIGNALS.values():
        if is_quick:
            scores = [s + weight * rule(wanted, n) for s, n in zip(scores, numbers, strict=True)]
    best = heapq.nlargest(size, range(len(numbers)), key=scores.__getitem__)
    return sorted((numbers[at] for at in best), key=lambda n: -sum(signals_of(wanted, n).values()))


def fuse(call: Wanted, phrases: dict[str, Wanted], allowed: set[int], extra: int) -> list[Pick]:
    """The allowed records, best first. `extra` asks for that many more than usual.

    A score has two parts: a record's positions in the rankings of the call and of each phrase,
    and its signals, with BM25 over all the words as the text match.
    """
    rankings = {"call": rank(call, allowed, SCORED_FOR_THE_CALL + extra)}
    for text, phrase in phrases.items():
        rankings[f"phrase {text!r}"] = rank(phrase, allowed, SCORED_FOR_A_PHRASE + extra)
    positions: dict[int, dict[str, int]] = defaultdict(dict)
    for name, numbers in rankings.items():
        for position, number in enumerate(numbers, 1):
            positions[number][name] = position

    whole = call
    if phrases or not (call.is_broad or call.query.exams):
        whole = AllWords(call.query, call.index, (call, *phrases.values()))
        matching = sorted(allowed.intersection(whole.text))
        for number in heapq.nlargest(TAKEN_FROM_BM25, matching, key=whole.text.__getitem__):
            positions.setdefault(number, {})

    picks = []
    for number, places in positions.items():
        signals = signals_of(whole, number)
        score = sum(signals.values())
        for name, position in places.items():
            weight = CALL_WEIGHT if name == "call" else PHRASE_WEIGHT
            score += weight / (POSITION_OFFSET + position)
        picks.append(Pick(call.index.record(number), score, places, signals))
    return sorted(picks, key=lambda pick: -pick.score)
