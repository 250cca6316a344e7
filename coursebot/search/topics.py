"""The topics in a text: its words, with a name of several words kept as one topic."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from coursebot.catalog import names, words
from coursebot.catalog.index import Index
from coursebot.catalog.words import Phrase

_LONGEST_NAME = 6  # words
_HIRAGANA = "[\u3040-\u309f]"  # In Japanese, these letters mostly spell grammar.


class Topic(NamedTuple):
    """One thing asked for, and every name that it goes by."""

    label: str
    names: tuple[Phrase, ...]
    products: frozenset[str] = frozenset()  # its ids, if it is a product
    is_name: bool = False  # of a product or technology, not an everyday word

    @classmethod
    def of_word(cls, word: str, *, is_name: bool) -> "Topic":
        """Return the topic whose only name is this one word."""
        name = (words.stem(word),)
        return cls(word, (name,), is_name=is_name)

    @property
    def first_stem(self) -> str:
        """Return the first stem of its main name. An everyday word has no other."""
        return self.names[0][0]


def product_topic(text: str, index: Index) -> Topic | None:
    """Return the product that the whole text names, or None."""
    if name := index.taxonomy.product_name(text):
        return _named(name, text, index)
    # "Azure SQL" is no product itself, but it starts the names of several.
    start = words.stems(text)
    tags: set[str] = set()
    for full_name, its_tags in index.taxonomy.full_names.items():
        if full_name[: len(start)] == start:
            tags.update(its_tags)
    if tags and len(start) > 1:
        return Topic(text, (start,), frozenset(tags), is_name=True)
    return None


def topics_in(asked: list[str], index: Index) -> list[Topic]:
    return [topic for _, _, topic in spans_in(asked, index)]


def spans_in(asked: list[str], index: Index) -> Iterator[tuple[int, int, Topic]]:
    """Yield each topic's start and end among the words, and the topic.

    The longest known name wins: "Power BI" is not "power".
    """
    stems = tuple(map(words.stem, asked))
    start = 0
    while start < len(asked):
        for end in range(min(start + _LONGEST_NAME, len(asked)), start, -1):
            if topic := _named(stems[start:end], " ".join(asked[start:end]), index):
                yield start, end, topic
                break
        else:
            end = start + 1
            word = asked[start]
            stem = stems[start]
            if words.is_cjk(word):
                for pair in _known_pairs(word, index):
                    yield start, end, Topic(pair, ((pair,),))
            elif stem not in words.FILLER and stem not in words.INTRODUCTORY:
                yield start, end, Topic.of_word(word, is_name=stem in index.proper_names)
        start = end


def _named(phrase: Phrase, label: str, index: Index) -> Topic | None:
    """Return the topic of a known product or term, with all its names, or None."""
    taxonomy = index.taxonomy
    if phrase in taxonomy.full_names:
        others = names.synonyms("products").get(phrase) or names.synonyms("terms").get(phrase, ())
        tags = taxonomy.full_names[phrase]
        short_names = [name for name, full in taxonomy.short_names.items() if full == phrase]
        short = [name for name in short_names if len(name) > 1]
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
    """Split Chinese, Japanese or Korean text into the pairs of letters that the catalog has.

    Pairs that straddle two words are in no record. If few are known, the run stays whole.
    """
    pairs = [pair for pair in words.pairs(run)[:-1] if not re.search(_HIRAGANA, pair)]
    known = [pair for pair in pairs if pair in index.frequencies]
    if known and len(known) >= len(pairs) / 4:
        return known
    return [run]
