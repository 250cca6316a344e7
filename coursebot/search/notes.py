"""Notes that tell the learner where the results differ from what was asked."""

from collections.abc import Sequence
from datetime import date

from coursebot.catalog.index import ALL_FIELDS, Index
from coursebot.catalog.records import Record
from coursebot.catalog.words import GENERAL
from coursebot.common.notes import Note
from coursebot.common.text import count, duration
from coursebot.search.matching import records_of, records_with
from coursebot.search.reading import Reading
from coursebot.search.results import Pick
from coursebot.search.topics import Topic

NO_MORE = Note("no_more", "There are no more results for this search.")
_TOPICS_NAMED = 3
_SEVERAL_RESULTS = 2


def on_results(reading: Reading, shown: list[Pick], index: Index) -> list[Note]:
    """Return the notes on where the shown results differ from the search, or will retire."""
    # Only a record of the catalog has words, levels and products to compare with the search.
    numbers = [pick.number for pick in shown if pick.number is not None]
    records = [pick.record for pick in shown]
    notes = _partial_match(reading, numbers, index) + _unmet_preferences(reading, numbers, index)
    if reading.search.newest and not any(record.updated for record in records):
        notes.append(Note("mismatch", "These have no dates, so they are in the usual order."))
    return notes + _retiring(records, reading.query.exams)


def on_nothing_found(index: Index) -> Note:
    where = "the starter list" if index.source == "starter" else "the catalog"
    return Note("nothing_found", f"Nothing in {where} fits this search.")


def on_limits(limits: Sequence[str], shortest: Record | None) -> list[Note]:
    """Return the notes that name the limits which have ruled out every match."""
    texts = [f"There are matches, but none {' and '.join(limits)}. Try without that limit."]
    if shortest:
        texts.append(f"The shortest match is {shortest.title} ({duration(shortest.minutes)}).")
    return [Note("nothing_found", text) for text in texts]


def on_left_out(number: int, *, has_passed_exams: bool) -> Note:
    what = "finished, or whose exam you have passed" if has_passed_exams else "finished"
    return Note("left_out", f"Left out {count(number, 'item')} that you have {what}.")


def _partial_match(reading: Reading, numbers: list[int], index: Index) -> list[Note]:
    """Name the topics that no record has, or else those that the first or most results lack."""
    query = reading.query
    is_in_everyday_words = reading.shape == "sentence" or query.has_small_talk
    if reading.exams or is_in_everyday_words or not numbers:
        return []
    having = {topic: records_with(topic, ALL_FIELDS, index) for topic in query.topics}
    unknown = [topic for topic in having if not having[topic]]
    if unknown:
        return [Note("mismatch", f"Nothing mentions {_labels(unknown)}, so these are on the rest.")]
    if reading.search.related:  # results are then meant to match other words
        return []
    lacking = {}  # For each topic, these are the results that do not have it.
    for topic, records in having.items():
        if topic.first_stem not in GENERAL:
            lacking[topic] = [number for number in numbers if number not in records]
    missing = [topic for topic in lacking if numbers[0] in lacking[topic]]
    if missing:
        lack = f"Only part of your question matched: the first result lacks {_labels(missing)}."
        return [Note("partial_match", f"{lack} If that matters most, search for it alone.")]
    missing = [topic for topic in lacking if len(lacking[topic]) >= _SEVERAL_RESULTS]
    if missing:
        return [Note("method", f"Only part of the query matched: some lack {_labels(missing)}.")]
    return []


def _labels(topics: list[Topic]) -> str:
    return ", ".join(repr(topic.label) for topic in topics[:_TOPICS_NAMED])


def _unmet_preferences(reading: Reading, numbers: list[int], index: Index) -> list[Note]:
    search = reading.search
    query = reading.query
    notes = []
    if search.level and query.level:
        met = [query.level in index.record(number).levels for number in numbers]
        notes += _on_preference(f"at {query.level} level", "levels", met)
    if search.product and query.product:
        in_product = records_of(query.product, index)
        met = [number in in_product for number in numbers]
        notes += _on_preference(f"about {search.product}", "products", met)
    elif search.product and not query.exams:
        text = f"{search.product!r} is not a product here; it was read as a topic."
        notes.append(Note("method", text))
    return notes


def _on_preference(preference: str, others: str, met: list[bool]) -> list[Note]:
    if all(met):
        return []
    if not any(met):
        how_many = "No good match is"
    elif sum(met) == 1:
        how_many = "Only 1 of these matches is"
    else:
        how_many = f"Only {sum(met)} of these matches are"
    return [Note("mismatch", f"{how_many} {preference}; showing other {others}.")]


def _retiring(shown: list[Record], named_exams: list[str]) -> list[Note]:
    notes = []
    for record in shown:
        has_own_note = not set(named_exams).isdisjoint(record.codes)
        if record.retires and not record.retired and not has_own_note:
            when = "" if record.retires == date.max.isoformat() else f" on {record.retires}"
            notes.append(Note("retirement", f"{record.title} is retiring{when}."))
    return notes
