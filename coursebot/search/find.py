"""A whole search: read the call, rank the records, and choose what to show."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import chain, islice

from coursebot.catalog.index import Index
from coursebot.catalog.records import Record, exam_codes
from coursebot.search import notes
from coursebot.search.arrange import arranged, distinct
from coursebot.search.arrays import arrays_of
from coursebot.search.candidates import SHORTLIST
from coursebot.search.context import context_of
from coursebot.search.encoder.vectors import Encoder
from coursebot.search.limits import ruled_out
from coursebot.search.query import Search
from coursebot.search.ranking import Ranking
from coursebot.search.reading import read
from coursebot.search.results import MORE, Pick, SearchOutcome
from coursebot.search.weights import Ranker, Weights, fitted_weights


def find(
    search: Search, index: Index, encoder: Encoder | None, weights: Weights | None = None
) -> SearchOutcome:
    """Search the catalog. Only `make fit` gives other weights than the fitted ones."""
    reading = read(search, index)
    context = context_of(reading, index, encoder)
    weights = weights or fitted_weights()
    ranker = (weights.with_encoder if encoder else weights.without_encoder)[reading.shape]
    outcome = SearchOutcome(reading, index.source, list(reading.query.notes))
    outcome.need = next(iter(context.needs.needs), None)

    later_picks = Ranking(context, ranker).picks()
    first_picks = list(islice(later_picks, SHORTLIST))
    if not _is_taught(first_picks, ranker):
        first_picks = []
        later_picks = iter([])
    first_picks = arranged(first_picks, reading, index)
    if not first_picks:
        _explain_no_result(outcome, index, encoder, weights)
        return outcome

    outcome.picks = _page(chain(first_picks, later_picks), outcome)
    if outcome.picks and outcome.picks[0].chance >= ranker.is_good.threshold:
        outcome.confidence = "high"
    if search.seen and not outcome.picks:
        outcome.notes.append(notes.NO_MORE)
    else:
        outcome.notes += notes.on_results(reading, outcome.picks[: search.limit], index)
    return outcome


def _is_taught(picks: list[Pick], ranker: Ranker) -> bool:
    """Tell by the best pick whether the catalog has any answer."""
    if not picks:
        return False
    best = max(picks, key=lambda pick: pick.score)
    return ranker.is_taught.chance(best.evidence) >= ranker.is_taught.threshold


def _page(picks: Iterator[Pick], outcome: SearchOutcome) -> list[Pick]:
    """Take the first picks that the learner has neither finished nor seen."""
    search = outcome.reading.search
    passed = set(search.passed) - set(outcome.reading.query.exams)
    left_out = []

    def unfinished() -> Iterator[Pick]:
        for position, pick in enumerate(picks):
            if not _is_finished(pick.record, search.finished, passed):
                yield pick
            elif position < 2 * search.limit:  # the learner would have missed it
                left_out.append(pick)

    unseen = (pick for pick in distinct(unfinished()) if pick.record.uid not in search.seen)
    page = list(islice(unseen, search.limit + MORE))
    if left_out:
        outcome.notes.append(notes.on_left_out(len(left_out), has_passed_exams=bool(passed)))
    return page


def _explain_no_result(
    outcome: SearchOutcome, index: Index, encoder: Encoder | None, weights: Weights
) -> None:
    """Say which limits have ruled out every match, or that nothing fits."""
    search = outcome.reading.search
    limits = ruled_out(search, arrays_of(index))
    unlimited = replace(search, kind="", max_minutes=None, exclude="")
    matches = find(unlimited, index, encoder, weights).picks if limits else []
    numbers = [pick.number for pick in matches if pick.number is not None]
    blamed = [limit for limit, is_ruled_out in limits.items() if is_ruled_out[numbers].any()]
    if not blamed:
        outcome.fits = False
        outcome.notes = [note for note in outcome.notes if note.kind != "spelling"]
        outcome.notes.append(notes.on_nothing_found(index))
        return
    timed: list[Record] = []
    if search.max_minutes:
        matches = find(replace(search, max_minutes=None), index, encoder, weights).picks
        timed = [pick.record for pick in matches[: search.limit] if pick.record.minutes]
    shortest = min(timed, key=lambda record: record.minutes or 0, default=None)
    outcome.notes += notes.on_limits(blamed, shortest)


def _is_finished(record: Record, finished: Collection[str], passed: set[str]) -> bool:
    """Tell whether the learner has finished the record or all its parts, or passed its exam."""
    if record.exam_code in passed or passed.intersection(exam_codes(record.original_title)):
        return True
    if record.kind == "path" and record.parts and all(uid in finished for uid in record.parts):
        return True
    return record.uid in finished
