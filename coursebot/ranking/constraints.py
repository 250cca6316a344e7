"""The limits that a search never relaxes: kind, time and what to leave out."""

import re

from coursebot.catalog import words
from coursebot.catalog.index import Index
from coursebot.ranking.exam_names import take_exams
from coursebot.ranking.match import records_with
from coursebot.ranking.query import Search, product_topic, topics_in


def ruled_out(search: Search, index: Index, numbers: set[int]) -> dict[str, set[int]]:
    """Those of `numbers` that each constraint rules out. An unknown length fits no time limit."""
    briefs, found = index.briefs, {}
    if kind := search.kind:
        found[f"kind={kind}"] = {n for n in numbers if briefs[n].kind != kind}
    if limit := search.max_minutes:
        too_long = {n for n in numbers if (briefs[n].minutes or limit + 1) > limit}
        found[f"max_minutes={limit}"] = too_long
    if search.exclude:
        found[f"exclude={search.exclude}"] = numbers & excluded(search.exclude, index)
    return found


def excluded(text: str, index: Index, fields: str = "title summary slug") -> set[int]:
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
                found = records_with(topic, fields, index)
                mentions.append(found | index.tagged("product", tags))
            excluded |= set.intersection(*mentions) if mentions else set()
    return excluded
