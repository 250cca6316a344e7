"""Fitting the ranker: `make fit` writes data/weights.json, and prints cross-validated scores.

Nothing here is random, and the clock is fixed, so the same questions give the same file.
"""

import math
import sys
from collections import defaultdict
from datetime import date
from functools import cache
from statistics import mean
from typing import get_args

import numpy as np
import time_machine

from coursebot.search.candidates import SHORTLIST, candidates_for
from coursebot.search.confidence import evidence_of_record, evidence_of_search
from coursebot.search.context import context_of
from coursebot.search.find import find
from coursebot.search.limits import ruled_out
from coursebot.search.ranking import Ranking, weighted_sum
from coursebot.search.reading import Shape, read
from coursebot.search.weights import WEIGHTS_FILE, Estimate, Ranker, Scoring, Weights
from tests.measure import labelled
from tests.measure.labelled import CALL, GOOD, LINE, ndcg
from tests.measure.regression import fit_logistic, fit_softmax
from tests.support import QUESTIONS

SHAPES = get_args(Shape)
FOLDS = 5
DAY = date(2027, 1, 1)  # which credentials are retired depends on it
GAIN_POWER = 1.5
RANKING_RIDGES = {"ridge": 0.0002, "ridge_between": 0.0008}
MAY_COUNT_AGAINST = {"retired", "path", "course", "credential"}  # the other weights are at least 0
CONFIDENCE_RIDGES = {"ridge": 0.001, "ridge_between": 0.01}
GOOD_RESULTS_WITHIN_THE_GAP = {"shortlist": 0.995, "order": 0.98}
ANSWERABLE_DECLINED = 0.015
FAIR_CHANCE = 0.3
LOWEST_HIGH_CHANCE = 0.65
GOOD_WITH_HIGH_CONFIDENCE = {"phrases": 0.96, "broad": 0.9, "keywords": 0.85, "sentence": 0.78}
CANDIDATES = 300  # of each search. The others are too far away to change the fit.


@cache
def ranking_of(case, has_encoder):
    """Only its signals are used, and those need no weights."""
    encoder = labelled.encoder() if has_encoder else None
    context = context_of(read(case.search, case.index), case.index, encoder)
    return Ranking(context, ranker=None)


def allowed_records(ranking):
    is_allowed = candidates_for(ranking.context, ranking.signals)
    for is_out in ruled_out(ranking.context.reading.search, ranking.context.arrays).values():
        is_allowed &= ~is_out
    return np.flatnonzero(is_allowed)


@cache
def all_grades(case):
    index = case.index
    return np.array([case.relevant.get(index.record(n).uid, 0) for n in range(index.size)])


class Candidates:
    """Some records of one search, with their signals and grades."""

    def __init__(self, case, ranking, numbers, signals):
        self.case = case
        self.ranking = ranking
        self.shape = ranking.context.reading.shape
        self.numbers = numbers
        self.signals = signals
        self.grades = all_grades(case)[numbers]

    def scores(self, weights):
        return weighted_sum(self.signals, weights[self.shape])

    def first_result(self, weights):
        """Return the evidence and the grade of the record with the best score."""
        scores = self.scores(weights)
        first = scores.argmax()
        values = {name: float(column[first]) for name, column in self.signals.items()}
        evidence = evidence_of_search(self.ranking.context)
        return evidence | evidence_of_record(values, weights[self.shape]), self.grades[first]


@cache
def by_words(case, has_encoder):
    """The graded records, and the others that have the highest plain sum of signals."""
    ranking = ranking_of(case, has_encoder)
    numbers = allowed_records(ranking)
    plain_sum = sum(column[numbers] for column in ranking.signals.values())
    best = numbers[np.argsort(-plain_sum, kind="stable")[:CANDIDATES]]
    numbers = np.union1d(best, numbers[all_grades(case)[numbers] > 0])
    signals = {name: column[numbers] for name, column in ranking.signals.items()}
    return Candidates(case, ranking, numbers, signals)


def by_meaning(case, word_weights):
    ranking = ranking_of(case, True)
    numbers = allowed_records(ranking)
    scores = weighted_sum(ranking.signals, word_weights[ranking.context.reading.shape])[numbers]
    numbers = numbers[np.argsort(-scores, kind="stable")[:SHORTLIST]]
    return Candidates(case, ranking, numbers, ranking.shortlist_signals(numbers))


def fit_signals(lists):
    """Return each shape's weights, so that the scores' softmax is near the grades' gains."""
    names = list(lists[0].signals)
    groups = {shape: [] for shape in SHAPES}
    for candidates in lists:
        gains = (2.0**candidates.grades - 1) ** GAIN_POWER
        if gains.any():
            signals = np.stack([candidates.signals[name] for name in names], axis=1)
            groups[candidates.shape].append((signals.astype(float), gains / gains.sum()))
    may_be_negative = [name in MAY_COUNT_AGAINST for name in names]
    return _by_shape(names, fit_softmax(list(groups.values()), may_be_negative, **RANKING_RIDGES))


def with_gaps(weights, lists, stage):
    """Return each shape's Scoring. Its gap keeps nearly all good results."""
    gaps = defaultdict(list)
    for candidates in lists:
        scores = candidates.scores(weights)
        gaps[candidates.shape] += list(scores.max() - scores[candidates.grades >= GOOD])
    share = GOOD_RESULTS_WITHIN_THE_GAP[stage]
    return {
        shape: Scoring(
            signals=weights[shape], widest_gap=round(float(np.quantile(gaps[shape], share)), 1)
        )
        for shape in SHAPES
    }


def fit_estimates(examples, threshold_for):
    """Return each shape's Estimate. An example is (its shape, its evidence, its true answer)."""
    groups = {shape: [] for shape in SHAPES}
    for shape, evidence, answer in examples:
        groups[shape].append((evidence, answer))
    rows = [[(list(e.values()), answer) for e, answer in group] for group in groups.values()]
    weights = _by_shape(list(evidence), fit_logistic(rows, **CONFIDENCE_RIDGES))
    estimates = {}
    for shape, group in groups.items():
        estimate = estimates[shape] = Estimate(evidence=weights[shape], threshold=0)
        chances = np.array([estimate.chance(evidence) for evidence, _ in group])
        answers = np.array([answer for _, answer in group])
        estimate.threshold = round(float(threshold_for(shape, chances, answers)), 3)
    return estimates


def _for_high_confidence(shape, chances, are_good):
    """Return the lowest chance above which enough of the first results are good."""
    order = np.argsort(-chances, kind="stable")
    shares = np.cumsum(are_good[order]) / np.arange(1, len(order) + 1)
    enough = order[shares >= GOOD_WITH_HIGH_CONFIDENCE[shape]]
    return max(chances[enough[-1]], LOWEST_HIGH_CHANCE) if len(enough) else 1


def _for_an_answer(shape, chances, are_answerable):
    """Decline few answerable questions, and none that has a fair chance of an answer."""
    return min(np.quantile(chances[are_answerable], ANSWERABLE_DECLINED), FAIR_CHANCE)


def _by_shape(names, rows):
    return {
        shape: {
            name: round(float(weight), 2) + 0.0 for name, weight in zip(names, row, strict=True)
        }
        for shape, row in zip(SHAPES, rows, strict=True)
    }


def fit_rankers(cases, has_encoder):
    lists = [by_words(case, has_encoder) for case in cases]
    lists = [candidates for candidates in lists if len(candidates.numbers)]
    weights = fit_signals(lists)
    shortlists = with_gaps(weights, lists, "shortlist")
    if has_encoder:
        lists = [by_meaning(candidates.case, weights) for candidates in lists]
        weights = fit_signals(lists)
    orders = with_gaps(weights, lists, "order")

    good = []
    taught = []
    for candidates in lists:
        evidence, grade = candidates.first_result(weights)
        good.append((candidates.shape, evidence, grade >= GOOD))
        taught.append((candidates.shape, evidence, bool(candidates.case.relevant)))
    is_good = fit_estimates(good, _for_high_confidence)
    is_taught = fit_estimates(taught, _for_an_answer)
    return {
        shape: Ranker(
            shortlist=shortlists[shape],
            order=orders[shape],
            is_good=is_good[shape],
            is_taught=is_taught[shape],
        )
        for shape in SHAPES
    }


def fit(cases):
    return Weights(
        with_encoder=fit_rankers(cases, has_encoder=True),
        without_encoder=fit_rankers(cases, has_encoder=False),
    )


def cross_validated(cases):
    """Search for each question with weights that were fitted without it."""
    found = {}
    for fold in range(FOLDS):
        weights = fit([case for case in cases if case.question_number % FOLDS != fold])
        for case in (case for case in cases if case.question_number % FOLDS == fold):
            found[case, True] = find(case.search, case.index, labelled.encoder(), weights)
            found[case, False] = find(case.search, case.index, None, weights)
    return found


def figures(cases, found):
    answerable = [case for case in cases if case.relevant]
    unanswerable = [case for case in cases if not case.relevant]
    grades = {case: case.grades(found[case].picks) for case in answerable}
    is_high = {case: found[case].confidence == "high" for case in cases}
    columns = {
        "nDCG@5": [ndcg(grades[case], case.relevant) for case in answerable],
        "best five": [ndcg(sorted(grades[c], reverse=True), c.relevant) for c in answerable],
        "answered": [bool(grades[case]) for case in answerable],
        "high": [is_high[case] for case in answerable],
        "good if high": [grades[case][0] >= GOOD for case in answerable if is_high[case]],
        "none: high": [is_high[case] for case in unanswerable],
        "none: empty": [not found[case].picks for case in unanswerable],
    }
    return {name: mean(values) if values else math.nan for name, values in columns.items()}


def print_scores(cases):
    results = cross_validated(cases)
    for has_encoder in (True, False):
        found = {case: results[case, has_encoder] for case in cases}
        for form in (CALL, LINE):
            rows = defaultdict(list)
            for case in (case for case in cases if case.form == form):
                rows[case.set_name].append(case)
            rows["All but our own"] = [c for name in rows if name != "Our own" for c in rows[name]]
            table = {name: figures(own, found) for name, own in rows.items()}
            print(f"\nFrom {form}, {'with' if has_encoder else 'without'} the encoder")
            print(" " * 16, *(f"{column:>12}" for column in table["Short"]))
            for name, values in table.items():
                print(f"{name:16}", *(f"{value:12.2f}" for value in values.values()))


@time_machine.travel(DAY)
def main():
    if not QUESTIONS.exists():
        sys.exit("The fit needs the real catalogs and their questions in ../shared.")
    cases = labelled.all_cases()
    WEIGHTS_FILE.write_text(fit(cases).model_dump_json(indent=2) + "\n", "utf-8")
    print_scores(cases)


if __name__ == "__main__":
    main()
