"""Three ways to score every record's text against some topics."""

from collections.abc import Sequence

import numpy as np

from coursebot.catalog import words
from coursebot.catalog.index import ALL_FIELDS
from coursebot.search.arrays import Arrays, Column
from coursebot.search.matching import false_matches, records_with
from coursebot.search.topics import Topic


def bm25(topics: Sequence[Topic], arrays: Arrays) -> Column:
    """Sum BM25 over the topics. Each counts by its best name, or else by its single words."""
    total = arrays.zeros()
    for topic in topics:
        score = np.max([arrays.bm25(name) for name in topic.names], axis=0)
        if " " in topic.label and not score.any():
            stems = [stem for stem in words.stems(topic.label) if stem not in words.FILLER]
            score = np.maximum(score, sum(arrays.bm25((stem,)) for stem in stems))
        total += score * ~arrays.mask(false_matches(topic, arrays.index))
    return total


def share_of_topics(topics: Sequence[Topic], fields: str, arrays: Arrays) -> Column:
    """Return the share of the topics that each record has in these fields. Rare ones count more."""
    index = arrays.index
    specific = [topic for topic in topics if topic.first_stem not in words.GENERAL]
    subjects = specific or topics
    rarities = [index.rarity(len(records_with(topic, ALL_FIELDS, index))) for topic in subjects]
    total = arrays.zeros()
    for topic, rarity in zip(subjects, rarities, strict=True):
        total += rarity / sum(rarities) * arrays.mask(records_with(topic, fields, index))
    return total


def share_of_title(topics: Sequence[Topic], arrays: Arrays) -> Column:
    """Return the share of each record's title that the topics are. Rare words count more."""
    index = arrays.index
    stems: set[str] = set()
    for topic in topics:
        stems.update(*topic.names)
    stems -= words.PLAIN
    total = arrays.zeros()
    for stem in sorted(stems):
        total += index.rarity_of_word(stem) * arrays.mask(index.matching("title", [(stem,)]))
    for topic in topics:
        total[arrays.mask(false_matches(topic, index))] = 0
    return np.minimum(total / np.maximum(arrays.column("title rarity"), 1), 1)
