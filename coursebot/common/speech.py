"""How often English words are spoken, from pyspellchecker's counts of film subtitles."""

from collections import Counter
from functools import cache


@cache
def word_counts() -> Counter[str]:
    """Return how often each word is spoken.

    Loading this takes 0.15 s, so the index keeps what every question needs.
    """
    from spellchecker import SpellChecker

    return Counter(SpellChecker().word_frequency.dictionary)


def is_english(word: str) -> bool:
    return word in word_counts()
