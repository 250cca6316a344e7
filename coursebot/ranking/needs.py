"""The need that shares most words with a text. It serves when there is no sentence encoder."""

import math
from collections import Counter
from functools import cache

from coursebot.catalog import words
from coursebot.catalog.needs import Need, all_needs

RARE_WORD = 3.0  # a weight: about one need in twenty has such a word
UNKNOWN_WORD = 4.0
FEWEST_WORDS, MANY_RARE_WORDS = 2, 3
LOWEST_SHARE = 0.4  # of the text's weight, unless the need has many of its words


def need_by_words(text: str) -> Need | None:
    """None unless the match is a good one."""
    stems_of, frequencies = _words_of_needs()
    weights = {
        stem: math.log(len(stems_of) / frequencies[stem]) if stem in frequencies else UNKNOWN_WORD
        for stem in set(words.stems(text)) - words.PLAIN
    }
    scores = [math.fsum(weights[stem] for stem in weights.keys() & own) for own in stems_of]
    best = max(range(len(scores)), key=scores.__getitem__)
    rare = sum(weights[stem] >= RARE_WORD for stem in weights.keys() & stems_of[best])
    covers = scores[best] >= LOWEST_SHARE * math.fsum(weights.values()) or rare >= MANY_RARE_WORDS
    shared = len(weights.keys() & stems_of[best])
    return all_needs()[best] if rare and shared >= FEWEST_WORDS and covers else None


@cache
def _words_of_needs() -> tuple[list[set[str]], Counter[str]]:
    texts = (" ".join([*need.subjects, *need.said, *need.words]) for need in all_needs())
    stems_of = [set(map(words.stem, words.split(text))) for text in texts]
    return stems_of, Counter(stem for own in stems_of for stem in own)
