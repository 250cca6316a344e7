"""Ordering the records: shortlist them by words, encode that list, and order it by meaning too."""

from collections.abc import Iterator, Mapping

import numpy as np
from numpy.typing import NDArray

from coursebot.search.arrays import Column
from coursebot.search.candidates import SHORTLIST, candidates_for
from coursebot.search.confidence import evidence_of_record, evidence_of_search
from coursebot.search.context import Context
from coursebot.search.limits import ruled_out
from coursebot.search.meaning import meaning_signals
from coursebot.search.results import Pick
from coursebot.search.signals import SUBJECT_SIGNALS, word_signals
from coursebot.search.weights import Ranker

_GOOD_MATCH = 0.6  # of the best match. Only such records count among the newest.
Numbers = NDArray[np.intp]  # rows of the index


class Ranking:
    """Scores the records for one search, and gives them in their order."""

    def __init__(self, context: Context, ranker: Ranker) -> None:
        self.context = context
        self.signals = word_signals(context)
        self._ranker = ranker
        # Such a record is a result, however far its score is below the best.
        self._has_every_topic = np.isclose(self.signals["coverage"], 1)

    def picks(self) -> Iterator[Pick]:
        """Yield the results, best first. Only a later page needs a second shortlist."""
        numbers = self._ordered_by_words()
        best_score = None
        for first in range(0, len(numbers), SHORTLIST):
            picks = self._scored(numbers[first : first + SHORTLIST])
            if self.context.reading.search.newest:
                yield from picks
                continue
            picks.sort(key=lambda pick: -pick.score)
            if best_score is None:
                best_score = picks[0].score
            lowest = best_score - self._ranker.order.widest_gap
            near = [
                pick for pick in picks if pick.score >= lowest or self._has_every_topic[pick.number]
            ]
            if not near:
                return
            yield from near

    def _ordered_by_words(self) -> Numbers:
        """Return the records that may be results, in their order by words."""
        search = self.context.reading.search
        arrays = self.context.arrays
        scores = weighted_sum(self.signals, self._ranker.shortlist.signals)
        is_candidate = candidates_for(self.context, self.signals)
        # The best score is taken before the limits, or they would bring in what is far away.
        best_score = scores[is_candidate].max(initial=-np.inf)
        is_near = scores >= best_score - self._ranker.shortlist.widest_gap
        is_candidate &= is_near | self._has_every_topic
        for is_ruled_out in ruled_out(search, arrays).values():
            is_candidate &= ~is_ruled_out
        order = np.argsort(-scores, kind="stable")
        order = order[is_candidate[order]]
        return self._newest_first(order) if search.newest else order

    def shortlist_signals(self, numbers: Numbers) -> dict[str, Column]:
        """Return all signals of these records, with those by meaning if there is an encoder."""
        signals = {name: column[numbers] for name, column in self.signals.items()}
        if self.context.encoded:
            records = [self.context.arrays.index.record(int(number)) for number in numbers]
            signals |= meaning_signals(records, self.context.encoded, self.context.needs)
        return signals

    def _scored(self, numbers: Numbers) -> list[Pick]:
        signals = self.shortlist_signals(numbers)
        of_search = evidence_of_search(self.context)
        picks = []
        for position, number in enumerate(numbers.tolist()):
            values = {name: float(column[position]) for name, column in signals.items()}
            parts = {
                name: weight * values[name] for name, weight in self._ranker.order.signals.items()
            }
            score = sum(parts.values())
            evidence = of_search | evidence_of_record(values, self._ranker.order.signals)
            chance = self._ranker.is_good.chance(evidence)
            record = self.context.arrays.index.record(number)
            picks.append(Pick(record, score, chance, parts, evidence, number))
        return picks

    def _newest_first(self, numbers: Numbers) -> Numbers:
        """Keep the good matches. Being popular or introductory does not make a match good."""
        weights = {name: self._ranker.shortlist.signals[name] for name in SUBJECT_SIGNALS}
        match = weighted_sum(self.signals, weights)[numbers]
        good = numbers[match >= _GOOD_MATCH * match.max(initial=0)]
        days = np.nan_to_num(self.context.arrays.column("updated")[good])
        return np.asarray(good[np.argsort(-days, kind="stable")])


def weighted_sum(signals: Mapping[str, Column], weights: Mapping[str, float]) -> Column:
    """Return each record's score: the sum of each signal times its weight."""
    return np.asarray(sum(weight * signals[name] for name, weight in weights.items()), np.float32)
