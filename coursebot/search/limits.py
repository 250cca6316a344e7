"""The hard limits of a search: a kind, a length, and what is not wanted."""

import re

from coursebot.catalog import words
from coursebot.catalog.index import Index
from coursebot.search.arrays import Arrays, Mask
from coursebot.search.exam_names import take_exams
from coursebot.search.matching import records_with
from coursebot.search.query import Search
from coursebot.search.topics import product_topic, topics_in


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
    excluded: set[int] = set()
    for part in re.split(r"[,;/]|\b(?:or|nor)\b", text, flags=re.IGNORECASE):
        whole = product_topic(part, index)
        for each in [part] if whole else re.split(r"\band\b", part, flags=re.IGNORECASE):
            codes, each = take_exams(each, index)
            excluded |= index.tagged("exam", codes)
            mentions = []
            for topic in topics_in(words.split(each), index):
                # Vendor-neutral modules carry the bare "azure" tag too, so it proves nothing.
                tags = index.taxonomy.with_children(set(topic.products)) - {"azure"}
                found = records_with(topic, "title summary slug", index)
                mentions.append(found | index.tagged("product", tags))
            excluded |= set.intersection(*mentions) if mentions else set()
    return excluded
