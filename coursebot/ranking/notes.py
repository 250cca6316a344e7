"""Notes that tell the learner where the results differ from what was asked."""

from collections.abc import Sequence
from datetime import date

from coursebot.catalog.records import Record
from coursebot.catalog.words import GENERAL
from coursebot.common.notes import Note
from coursebot.common.text import duration
from coursebot.ranking.query import Search, Topic
from coursebot.ranking.rank import Pick
from coursebot.ranking.scoring import Scoring

_TOPICS_NAMED = 3
_SEVERAL_RESULTS = 2


def on_results(search: Search, main: Scoring, shown: list[Pick], is_by_words: bool) -> list[Note]:
    """Only a record of the catalog has words, levels and products to compare with the search."""
    numbers = [pick.number for pick in shown if pick.number is not None]
    return (
        (_partial_match(search, main, numbers) if is_by_words else [])
        + _unmet_preferences(search, main, numbers)
        + _retiring(main, [pick.record for pick in shown])
    )


def on_constraints(constraints: Sequence[str], shortest: Record | None) -> list[Note]:
    texts = [f"There are matches, but none {' and '.join(constraints)}. Try without that limit."]
    if shortest:
        texts.append(f"The shortest match is {shortest.title} ({duration(shortest.minutes)}).")
    return [Note("nothing_found", text) for text in texts]


def _partial_match(search: Search, main: Scoring, numbers: list[int]) -> list[Note]:
    """Name the topics that no record has, or else those that the first or most results lack."""
    if main.query.exams or not numbers:
        return []
    if unknown := main.matches.unknown:
        return [Note("mismatch", f"Nothing mentions {_labels(unknown)}, so these are on the rest.")]
    if search.related:  # results are then meant to match other words
        return []
    lacking = {
        topic: [number for number in numbers if number not in evidence]
        for topic, evidence in zip(main.query.topics, main.matches.evidence, strict=True)
        if topic.names[0][0] not in GENERAL
    }
    if missing := [topic for topic in lacking if numbers[0] in lacking[topic]]:
        lack = f"Only part of your question matched: the first result lacks {_labels(missing)}."
        return [Note("partial_match", f"{lack} If that matters most, search for it alone.")]
    if missing := [topic for topic in lacking if len(lacking[topic]) >= _SEVERAL_RESULTS]:
        return [Note("method", f"Only part of the query matched: some lack {_labels(missing)}.")]
    return []


def _labels(topics: list[Topic]) -> str:
    return ", ".join(repr(topic.label) for topic in topics[:_TOPICS_NAMED])


def _unmet_preferences(search: Search, main: Scoring, numbers: list[int]) -> list[Note]:
    query, notes, preferences = main.query, [], []
    if search.level and query.level:
        met = [query.level in main.index.record(number).levels for number in numbers]
        preferences.append((f"at {query.level} level", "levels", met))
    if search.product and query.product:
        met = [number in main.in_product for number in numbers]
        preferences.append((f"about {search.product}", "products", met))
    elif search.product and not query.exams:
        notes.append(
            Note("method", f"{search.product!r} is not a product here; it was read as a topic.")
        )
    for preference, others, met in preferences:
        if not all(met):
            some = f"Only {sum(met)} of these matches {'is' if sum(met) == 1 else 'are'}"
            how_many = some if any(met) else "No good match is"
            notes.append(Note("mismatch", f"{how_many} {preference}; showing other {others}."))
    return notes


def _retiring(main: Scoring, shown: list[Record]) -> list[Note]:
    notes = []
    for record in shown:
        has_own_note = not set(main.query.exams).isdisjoint(record.codes)
        if record.retires and not record.retired and not has_own_note:
            when = "" if record.retires == date.max.isoformat() else f" on {record.retires}"
            notes.append(Note("retirement", f"{record.title} is retiring{when}."))
    return notes
