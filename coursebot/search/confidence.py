"""The evidence on whether a result is a good one, and whether the catalog has any answer.

A score only compares the records of one search. The evidence here also compares searches.
"""

from collections.abc import Mapping

from coursebot.catalog.index import ALL_FIELDS
from coursebot.search.context import Context
from coursebot.search.matching import records_with
from coursebot.search.signals import OTHER_SIGNALS

_SIGNALS = (
    "coverage",
    "focus",
    "phrase in title",
    "exam",
    "meaning",
    "title meaning",
    "phrase meaning",
    "need meaning",
    "need subject",
    "products",
    "start",
    "job",
    "role",
    "popular",
    "level",
)


def evidence_of_search(context: Context) -> dict[str, float]:
    """Return what can be said before any record is seen."""
    topics = context.reading.query.subjects
    index = context.arrays.index
    unknown = [topic for topic in topics if not records_with(topic, ALL_FIELDS, index)]
    return {
        "base": 1,
        "unknown topics": len(unknown) / max(len(topics), 1),
        "named product": any(topic.products for topic in topics),
        "no topic": not context.reading.query.topics,
        "need nearness": context.needs.nearness,
    }


def evidence_of_record(
    signals: Mapping[str, float], weights: Mapping[str, float]
) -> dict[str, float]:
    """Return some signals, and the part of the score that says how well the subject matches."""
    parts = (
        weight * signals[name] for name, weight in weights.items() if name not in OTHER_SIGNALS
    )
    chosen = {name: signals[name] for name in _SIGNALS if name in signals}
    return {"match": sum(parts)} | chosen
