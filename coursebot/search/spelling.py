"""Repairing a typo against the catalog's own words."""

from coursebot.catalog import names
from coursebot.catalog.index import Index
from coursebot.catalog.words import stem
from coursebot.common.speech import is_english


def repair(word: str, index: Index) -> str | None:
    """The catalog's word that an unknown `word` was meant to be, if it is a typo at all."""
    if not (4 <= len(word) <= 30 and word.isascii() and word.isalpha()):
        return None
    if word in map(str.lower, names.known()["never_typos"]):
        return None

    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    allowed = 1 if len(word) < 9 else 2
    near = process.extract(word, index.spellings.keys(), scorer=OSA.distance, score_cutoff=allowed)
    likely = [
        (distance, -index.spellings[candidate], candidate)
        for candidate, distance, _ in near
        if candidate[0] == word[0] and _plausible(word, candidate, index)
    ]
    # A real English word is not a typo, even if it is one letter from a word of the catalog.
    return min(likely)[2] if likely and not is_english(word) else None


def _plausible(word: str, candidate: str, index: Index) -> bool:
    """Most short words are one letter from another, so those need a better reason."""
    if len(word) >= 7 or sorted(word) == sorted(candidate):
        return True
    is_name = (
        stem(candidate) in index.proper_names or (stem(candidate),) in index.taxonomy.full_names
    )
    return len(candidate) >= 5 and (is_name or len(candidate) > len(word) >= 5)
