"""Which records match a query's topics and how well, and which its limits rule out."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from coursebot.catalog import words
from coursebot.catalog.index import Index
from coursebot.catalog.words import GENERAL
from coursebot.ranking.exam_names import take_exams
from coursebot.ranking.query import Search, Topic, product_topic, topics_in

# How sure a word in each field makes us that the record is about it.
FIELD_EVIDENCE = {"title": 0.7, "summary": 0.4, "tags": 0.25, "slug": 0.25, "context": 0.2}
GENERAL_WORD_WEIGHT = 0.3
# A query fits if one record covers this share of its weight.
ENOUGH_COVERAGE = 0.6
ENOUGH_COVERAGE_WITH_A_NAME = 0.3
PASSING_MENTION = 0.55  # evidence up to this, for one word of several, is not a match


class Matches(NamedTuple):
    text: dict[int, float]  # 0 to 1: the evidence for the topics, relative to the best record's
    coverage: dict[int, float]  # 0 to 1: the weighted share of the known topics that it contains
    evidence: list[dict[int, float]]  # for each topic: how sure we are that a record is about it
    unknown: list[Topic]  # in no record
    best_coverage: float  # 0 to 1: the largest share of all the topics that one record contains
    fits: bool


def match(topics: list[Topic], index: Index, *, product_named: bool) -> Matches:
    evidence = [evidence_for(topic, index) for topic in topics]
    weights = [
        index.rarity(len(found)) * (GENERAL_WORD_WEIGHT if topic.names[0][0] in GENERAL else 1)
        for topic, found in zip(topics, evidence, strict=True)
    ]
    known_weight = sum(w for w, found in zip(weights, evidence, strict=True) if found)
    text: dict[int, float] = defaultdict(float)
    coverage: dict[int, float] = defaultdict(float)
    for weight, found in zip(weights, evidence, strict=True):
        for number, certainty in found.items():
            text[number] += certainty * weight
            coverage[number] += weight / known_weight
    best_text = max(text.values(), default=1)

    unknown = [topic for topic, found in zip(topics, evidence, strict=True) if not found]
    # Sharing a technology's name with a record says more than sharing an everyday word.
    named = product_named or any(t.is_name and t not in unknown for t in topics)
    shares: Iterator[float] = iter([max(coverage.values(), default=0)])
    if not named and len(topics) > 1:
        shares = (
            coverage[number]
            for number in sorted(coverage, key=coverage.__getitem__, reverse=True)
            if sum(found.get(number, 0) for found in evidence) > PASSING_MENTION
        )
    best = next(shares, 0) * known_weight / (sum(weights) or 1)
    fits = best >= (ENOUGH_COVERAGE_WITH_A_NAME if named else ENOUGH_COVERAGE)
    return Matches(
        {n: value / best_text for n, value in text.items()}, coverage, evidence, unknown, best, fits
    )


def records_of(product: Topic, index: Index) -> set[int]:
    """The records that belong to a product: by its tag, a tag of one of its parts, or by title."""
    if not product.products:
        return records_with(product, "title summary", index)
    # Tags are often missing, so a title that has every word of the name counts too.
    every_word = set.intersection(*(index.matching("title", [(w,)]) for w in product.names[0]))
    titled = every_word | index.matching("title", product.names)
    return _tagged(product, index) | _spelled_as_named(titled, product, index)


def records_with(topic: Topic, fields: str, index: Index) -> set[int]:
    return _spelled_as_named(index.matching(fields, topic.names), topic, index)


def evidence_for(topic: Topic, index: Index) -> dict[int, float]:
    """How sure we are that each record is about the topic. Each field removes some doubt."""
    evidence: dict[int, float] = {}
    for field, certainty in FIELD_EVIDENCE.items():
        found = records_with(topic, field, index)
        if field == "tags" and topic.products:
            found |= _tagged(topic, index)
        for number in found:
            so_far = evidence.get(number, 0)
            evidence[number] = so_far + (1 - so_far) * certainty
    return evidence


def other_words_with_its_stem(topic: Topic, index: Index) -> set[int]:
    """The records that match a name only because a different word has the same stem."""
    if topic.label.lower() not in index.exact_names:
        return set()
    by_stem = index.matching(" ".join(FIELD_EVIDENCE), topic.names[:1])
    return by_stem - index.tagged("name", [topic.label.lower()])


def _spelled_as_named(found: set[int], topic: Topic, index: Index) -> set[int]:
    others = other_words_with_its_stem(topic, index)
    return found - others if others else found


def _tagged(product: Topic, index: Index) -> set[int]:
    return index.tagged("product", index.taxonomy.with_children(set(product.products)))


def ruled_out(search: Search, index: Index, numbers: set[int]) -> dict[str, set[int]]:
    """Those of `numbers` that each constraint rules out. An unknown length fits no time limit."""
    briefs, found = index.briefs, {}
    if kind := search.kind:
        found[f"of the kind {kind}"] = {n for n in numbers if briefs[n].kind != kind}
    if limit := search.max_minutes:
        too_long = {n for n in numbers if (briefs[n].minutes or limit + 1) > limit}
        found[f"of {limit} minutes or less"] = too_long
    if search.exclude:
        found[f"without {search.exclude}"] = numbers & excluded(search.exclude, index)
    return found


def excluded(text: str, index: Index) -> set[int]:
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


def named_after(text: str, index: Index) -> set[int]:
    """The records whose title or address has every topic of the text, under any of its names."""
    found = [records_with(t, "title slug", index) for t in topics_in(words.split(text), index)]
    return set.intersection(*found) if found else set()
