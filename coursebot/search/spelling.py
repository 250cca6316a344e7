"""Repairing a typo against the catalog's own words."""

from coursebot.catalog import names
from coursebot.catalog.index import Index
from coursebot.catalog.words import stem
from coursebot.common.speech import is_english


def repair(word: str, index: Index) -> str | None:
    """Return the catalog's word that an unknown word was meant to be, or None if it is no typo."""
    if not (4 <= len(word) <= 30 and word.isascii() and word.isalpha()):
        return None
    if word in map(str.lower, names.known()["never_typos"]):
        return None

    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    allowed = 1 if len(word) < 9 else 2
    near = process.extract(word, index.spellings.keys(), scorer=OSA.distance, score_cutoff=allowed)
    likely = []
    for candidate, distance, _ in near:
        if candidate[0] == word[0] and _plausible(word, candidate, index):
            likely.append((distance, -index.spellings[candidate], candidate))
    # A real English word is not a typo, even if it is one letter from a word of the catalog.
    if not likely or is_english(word):
        return None
    _, _, best = min(likely)  # The nearest wins, and among equals the most frequent.
    return best


def _plausible(word: str, candidate: str, index: Index) -> bool:
    """Tell whether the typo is likely. Most short words are one letter from another word."""
    has_swapped_letters = sorted(word) == sorted(candidate)
    if len(word) >= 7 or has_swapped_letters:
        return True
    if len(candidate) < 5:
        return False
    stemmed = stem(candidate)
    is_name = stemmed in index.proper_names or (stemmed,) in index.taxonomy.full_names
    lacks_a_letter = len(candidate) > len(word) >= 5
    return is_name or lacks_a_letter
