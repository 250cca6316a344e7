"""The hard limits of a search: a kind, a length, and what is not wanted."""

import re

from coursebot.catalog import words
from coursebot.catalog.index import Index
from coursebot.search.arrays import Arrays, Mask
from coursebot.search.exam_names import take_exams
from coursebot.search.matching import records_with
from coursebot.search.query import Search
from coursebot.search.topics import Topic, product_topic, topics_in


def ruled_out(search: Search, arrays: Arrays) -> dict[str, Mask]:
    """Return each limit in words, with the records that it rules out."""
    limits = {}
    if search.kind:
        limits[f"of the kind {search.kind}"] = ~arrays.tagged("kind", [search.kind])
    if search.max_minutes:
        is_short = arrays.column("minutes") <= search.max_minutes  # False for an unknown length
        limits[f"of {search.max_minutes} minutes or less"] = ~is_short
    if search.exclude:
        limits[f"without {search.exclude}"] = arrays.mask(_excluded(search.exclude, arrays.index))
    return limits


def _excluded(text: str, index: Index) -> set[int]:
    """Return the records that are about anything in a list such as "Java, Helm or AZ-104"."""
    excluded: set[int] = set()
    for subject in _listed_subjects(text, index):
        codes, rest = take_exams(subject, index)
        excluded |= index.tagged("exam", codes)
        mentions = [_mentioning(topic, index) for topic in topics_in(words.split(rest), index)]
        if mentions:
            excluded |= set.intersection(*mentions)
    return excluded


def _listed_subjects(text: str, index: Index) -> list[str]:
    """Split a list of subjects. An "and" inside a product's name does not split it."""
    subjects = []
    for part in re.split(r"[,;/]|\b(?:or|nor)\b", text, flags=re.IGNORECASE):
        if product_topic(part, index):
            subjects.append(part)
        else:
            subjects += re.split(r"\band\b", part, flags=re.IGNORECASE)
    return subjects


def _mentioning(topic: Topic, index: Index) -> set[int]:
    # Vendor-neutral modules carry the bare "azure" tag too, so it proves nothing.
    tags = index.taxonomy.with_children(set(topic.products)) - {"azure"}
    return records_with(topic, "title summary slug", index) | index.tagged("product", tags)
