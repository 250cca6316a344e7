"""Which records match a query's topics, and how well."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise

from coursebot.catalog.index import Index
from coursebot.catalog.words import GENERAL
from coursebot.ranking.query import Topic

# How sure a word in each field makes us that the record is about it.
FIELD_EVIDENCE = {"title": 0.7, "summary": 0.4, "tags": 0.25, "slug": 0.25, "context": 0.2}
_GENERAL_WORD = 0.3
_ENOUGH = 0.6
_ENOUGH_WITH_A_NAME = 0.3


@dataclass
class Matches:
    text: dict[int, float]  # the evidence for each topic, weighted by its rarity
    coverage: dict[int, float]  # 0 to 1: the weighted share of the topics that are there at all
    phrases: dict[int, float]  # 0 to 1: the share of neighbouring topics that stand together
    unknown: list[Topic]  # in no record
    fits: bool


def match(topics: list[Topic], index: Index, *, product_named: bool) -> Matches:
    evidence = [evidence_for(topic, index) for topic in topics]
    weights = [
        index.rarity(len(found)) * (_GENERAL_WORD if topic.names[0][0] in GENERAL else 1)
        for topic, found in zip(topics, evidence, strict=True)
    ]
    known_weight = sum(w for w, found in zip(weights, evidence, strict=True) if found)
    emphasis = [w * _topicality(found) for w, found in zip(weights, evidence, strict=True)]
    text: dict[int, float] = defaultdict(float)
    coverage: dict[int, float] = defaultdict(float)
    for weight, stress, found in zip(weights, emphasis, evidence, strict=True):
        for number, sureness in found.items():
            text[number] += sureness * stress
            coverage[number] += weight / known_weight

    phrases: dict[int, float] = defaultdict(float)
    for first, second in pairwise(topics):
        together = [a + b for a in first.names[:3] for b in second.names[:3]]
        for fields in ("title", "summary context"):
            for number in index.matching(fields, together):
                phrases[number] += 0.5 / (len(topics) - 1)

    # Sharing an everyday word with a record is not enough; sharing a technology's name nearly is.
    unknown = [topic for topic, found in zip(topics, evidence, strict=True) if not found]
    named = product_named or any(t.is_name and t not in unknown for t in topics)
    # Nor is one word of several, mentioned in passing.
    shares = (
        share
        for number, share in coverage.items()
        if named or len(topics) == 1 or sum(found.get(number, 0) for found in evidence) > 0.55
    )
    best = max(shares, default=0) * known_weight / (sum(weights) or 1)
    fits = best >= (_ENOUGH_WITH_A_NAME if named else _ENOUGH)
    return Matches(dict(text), dict(coverage), dict(phrases), unknown, fits)


def records_of(product: Topic, index: Index) -> set[int]:
    """The records that count as the product's: by a tag of it or of a child, or by title."""
    if not product.products:
        return index.matching("title summary", product.names)
    tagged = index.tagged("product", index.taxonomy.with_children(set(product.products)))
    # Tags are patchy, and a title on "Azure Blob storage" is on Azure Storage.
    scattered = set.intersection(*(index.matching("title", [(word,)]) for word in product.names[0]))
    return tagged | scattered | index.matching("title", product.names)


def _topicality(evidence: dict[int, float]) -> float:
    """A subject gets into titles. A word that stays in summaries ("safely") is only rare."""
    in_titles = sum(sureness >= FIELD_EVIDENCE["title"] for sureness in evidence.values())
    return min(1, 0.5 + 4 * in_titles / (len(evidence) or 1))


def evidence_for(topic: Topic, index: Index) -> dict[int, float]:
    """How sure we are that each record is about the topic. Each field removes some doubt."""
    anywhere: set[int] = set()
    groups: list[tuple[float, set[int]]] = []  # whole sets at a time: "Azure" is in thousands
    for field, sureness in FIELD_EVIDENCE.items():
        found = index.matching(field, topic.names)
        if field == "tags" and topic.products:
            found |= index.tagged("product", index.taxonomy.with_children(set(topic.products)))
        groups = [
            *((so_far, numbers - found) for so_far, numbers in groups),
            *((so_far + (1 - so_far) * sureness, numbers & found) for so_far, numbers in groups),
            (sureness, found - anywhere),
        ]
        anywhere |= found
    evidence: dict[int, float] = {}
    for sureness, numbers in groups:
        evidence |= dict.fromkeys(numbers, sureness)
    return evidence
