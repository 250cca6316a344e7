"""Ranking one query by its signals, and fusing several rankings into one."""

import heapq
from collections import defaultdict
from typing import NamedTuple

from coursebot.catalog.records import Record
from coursebot.common.json_values import Json
from coursebot.ranking.scoring import AllWords, Scoring
from coursebot.ranking.signals import SIGNALS

SCORED_FOR_THE_CALL = 40  # candidates that get all the signals
SCORED_FOR_A_PHRASE = 20
TAKEN_FROM_BM25 = 25
POSITION_OFFSET = 5  # a ranking gives a record weight / (POSITION_OFFSET + position)
CALL_WEIGHT = 10.0
PHRASE_WEIGHT = 6.0


class Pick(NamedTuple):
    record: Record
    score: float
    positions: dict[str, int]  # from 1, in the ranking of the call and of each phrase
    signals: dict[str, float]
    number: int | None = None  # its row in the index. None for an exam that the catalog lacks.

    def to_json(self) -> Json:
        signals = {name: round(value, 2) for name, value in self.signals.items() if value}
        reasons = {"positions": self.positions, "signals": signals}
        return {"title": self.record.title, "score": round(self.score, 2), **reasons}


def signals_of(scoring: Scoring, number: int) -> dict[str, float]:
    if number not in scoring.signal_values:
        values = {name: s.weight * s.rule(scoring, number) for name, s in SIGNALS.items()}
        scoring.signal_values[number] = values
    return scoring.signal_values[number]


def rank(scoring: Scoring, allowed: set[int], size: int) -> list[int]:
    """The quick signals choose `size` candidates, and all the signals put those in order."""
    numbers, briefs = scoring.candidates & allowed, scoring.index.briefs
    scores = {number: briefs[number].appeal for number in sorted(numbers)}
    for weight, rule, quick_for, _ in SIGNALS.values():
        for number in numbers.intersection(quick_for(scoring)) if quick_for else ():
            scores[number] += weight * rule(scoring, number)
    best = heapq.nlargest(size, scores, key=scores.__getitem__)
    return sorted(best, key=lambda number: -sum(signals_of(scoring, number).values()))


def fuse(main: Scoring, phrases: dict[str, Scoring], allowed: set[int], extra: int) -> list[Pick]:
    """The allowed records, best first. `extra` asks for that many more than usual.

    A score has two parts: a record's positions in the rankings of the call and of each phrase,
    and its signals, with BM25 over all the words as the text match.
    """
    rankings = {"call": rank(main, allowed, SCORED_FOR_THE_CALL + extra)}
    for text, phrase in phrases.items():
        rankings[f"phrase {text!r}"] = rank(phrase, allowed, SCORED_FOR_A_PHRASE + extra)
    positions: dict[int, dict[str, int]] = defaultdict(dict)
    for name, numbers in rankings.items():
        for position, number in enumerate(numbers, 1):
            positions[number][name] = position

    whole = main
    if phrases or not (main.is_broad or main.query.exams):
        whole = AllWords(main.query, main.index, (main, *phrases.values()))
        matching = sorted(allowed.intersection(whole.text))
        for number in heapq.nlargest(TAKEN_FROM_BM25, matching, key=whole.text.__getitem__):
            positions.setdefault(number, {})

    picks = []
    for number, places in positions.items():
        signals = dict(signals_of(main, number))
        if whole is not main:
            signals |= {
                name: s.weight * s.rule(whole, number)
                for name, s in SIGNALS.items()
                if s.reads_words
            }
        score = sum(signals.values())
        for name, position in places.items():
            weight = CALL_WEIGHT if name == "call" else PHRASE_WEIGHT
            score += weight / (POSITION_OFFSET + position)
        picks.append(Pick(main.index.record(number), score, places, signals, number))
    return sorted(picks, key=lambda pick: -pick.score)
