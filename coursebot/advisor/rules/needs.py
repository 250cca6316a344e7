"""From a problem in everyday words to the subjects that teach it, by data/needs.txt."""

import heapq
import re
from itertools import pairwise
from typing import NamedTuple

from coursebot.advisor.rules.phrases import filler
from coursebot.advisor.rules.subjects import is_function_word
from coursebot.catalog import words
from coursebot.catalog.index import Index
from coursebot.catalog.names import DATA_FOLDER
from coursebot.catalog.records import LEARN, Record

KIND = "need"
# Of each field of the index: the subjects, how it is told, and the other words.
_FIELD_WEIGHTS = (1, 1, 1, 0, 0)
_ENTRIES_USED = 2


class Need(NamedTuple):
    subjects: list[str]
    told: str  # the first way in which the entry tells it
    score: float  # BM25
    share: float  # of the line's words, that the entry has. Rare words count more.
    word_count: int  # how many of them it has
    has_a_pair: bool  # it has two neighbouring words of the line as neighbours too
    stems: frozenset[str]  # all its words


def as_records() -> list[Record]:
    text = re.sub(r"(?m)^#.*", "", (DATA_FOLDER / "needs.txt").read_text("utf-8"))
    entries = (entry.strip().splitlines() for entry in re.split(r"\n\s*\n", text) if entry.strip())
    return [
        Record(
            f"need:{number}", KIND, subjects, LEARN, summary=told, subjects=other_words.split(" | ")
        )
        for number, (subjects, told, other_words) in enumerate(entries)
    ]


def needs_in(text: str, index: Index) -> list[Need]:
    """The entries that are most like the whole text, best first. They may all be weak."""
    said = _content_stems(text, index)
    scores = index.bm25(zip(sorted(set(said))), _FIELD_WEIGHTS)
    numbers = (number for number in scores if index.briefs[number].kind == KIND)
    found = []
    for number in heapq.nlargest(_ENTRIES_USED, numbers, key=scores.__getitem__):
        entry = index.record(number)
        phrases = " | ".join([entry.title, entry.summary, *entry.subjects]).split(" | ")
        own = [_content_stems(phrase, index) for phrase in phrases]
        stems = frozenset(stem for phrase in own for stem in phrase)
        shared = stems.intersection(said)
        share = sum(map(index.rarity_of_word, shared)) / sum(map(index.rarity_of_word, set(said)))
        has_a_pair = any(pair in pairwise(said) for phrase in own for pair in pairwise(phrase))
        subjects, told = entry.title.split(" | "), entry.summary.partition(" | ")[0]
        found.append(Need(subjects, told, scores[number], share, len(shared), has_a_pair, stems))
    return found


def _content_stems(text: str, index: Index) -> list[str]:
    return [
        stem
        for stem in words.stems(re.sub("['’]", "", text))
        if stem not in words.FILLER and stem not in filler() and not is_function_word(stem, index)
    ]
