"""The topics in a text: its words, with a name of several words kept as one topic."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from coursebot.catalog import names, words
from coursebot.catalog.index import Index
from coursebot.catalog.words import Phrase

_LONGEST_NAME = 6  # words


class Topic(NamedTuple):
    """One thing asked for, and every name that it goes by."""

    label: str
    names: tuple[Phrase, ...]
    products: frozenset[str] = frozenset()  # its ids, if it is a product
    is_name: bool = False  # of a product or technology, not an everyday word


def product_topic(text: str, index: Index) -> Topic | None:
    if name := index.taxonomy.product_name(text):
        return _named(name, text, index)
    # "Azure SQL" is no product itself, but it starts the names of several.
    start, full_names = words.stems(text), index.taxonomy.full_names
    tags = {tag for name in full_names if name[: len(start)] == start for tag in full_names[name]}
    return Topic(text, (start,), frozenset(tags), is_name=True) if tags and len(start) > 1 else None


def topics_in(asked: list[str], index: Index) -> list[Topic]:
    return [topic for _, _, topic in spans_in(asked, index)]


def spans_in(asked: list[str], index: Index) -> Iterator[tuple[int, int, Topic]]:
    """Each topic and where it stands. The longest known name wins: "Power BI" is not "power"."""
    stems = tuple(map(words.stem, asked))
    start = 0
    while start < len(asked):
        for end in range(min(start + _LONGEST_NAME, len(asked)), start, -1):
            if topic := _named(stems[start:end], " ".join(asked[start:end]), index):
                yield start, end, topic
                break
        else:
            end, word, stem = start + 1, asked[start], stems[start]
            if words.is_cjk(word):
                yield from ((start, end, Topic(p, ((p,),))) for p in _known_pairs(word, index))
            elif stem not in words.FILLER and stem not in words.INTRODUCTORY:
                yield start, end, Topic(word, ((stem,),), is_name=stem in index.proper_names)
        start = end


def _named(phrase: Phrase, label: str, index: Index) -> Topic | None:
    taxonomy = index.taxonomy
    if phrase in taxonomy.full_names:
        others = names.synonyms("products").get(phrase) or names.synonyms("terms").get(phrase, ())
        tags = taxonomy.full_names[phrase]
        short = [s for s, full in taxonomy.short_names.items() if full == phrase and len(s) > 1]
        return Topic(label, (phrase, *others, *short), frozenset(tags), is_name=True)
    if group := names.synonyms("terms").get(phrase):
        is_name = len(group[0]) > 1 or group[0][0] in index.proper_names
        return Topic(label, group, is_name=is_name)
    if len(phrase) > 1 and phrase in taxonomy.short_names:
        return Topic(label, (phrase,), is_name=True)
    if len(phrase) == 2 and phrase[0] not in words.FILLER:
        joined = words.stem(label.replace(" ", ""))  # "share point"
        if joined in index.proper_names:
            return Topic(label, ((joined,), phrase), is_name=True)
    return None


def _known_pairs(run: str, index: Index) -> list[str]:
    """Pairs that straddle two words are in no record. If few are known, the run is unknown."""
    pairs = [pair for pair in words.pairs(run)[:-1] if not re.search("[\u3040-\u309f]", pair)]
    known = [pair for pair in pairs if pair in index.frequencies]
    return known if known and 4 * len(known) >= len(pairs) else [run]
