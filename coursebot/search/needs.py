"""The entries of data/needs.txt that a learner's line is nearest to.

A line tells a problem, and the catalog names subjects. A need leads from the one to the other.
"""

import sqlite3
from functools import cache
from typing import NamedTuple

import numpy as np

from coursebot.catalog import words
from coursebot.catalog.needs import Need, all_needs
from coursebot.search.arrays import Column
from coursebot.search.encoder.model import Vectors, normalised
from coursebot.search.encoder.vectors import Encoder

SHORTLIST = 20
NEAREST = 8
_BM25_BESIDE_THE_COSINE = 0.3
# How strongly the nearest need outweighs the next. BM25 differs more between needs than a cosine.
_SHARPNESS_BY_MEANING = 8
_SHARPNESS_BY_WORDS = 6


class NearNeeds(NamedTuple):
    """The needs that are nearest to a line, and how much each of them counts."""

    needs: list[Need]  # the nearest first
    shares: list[float]  # their sum is 1
    nearness: float  # of the nearest, from 0 to 1


NO_NEEDS = NearNeeds([], [], 0)


def needs_by_meaning(text: str, vector: Vectors, encoder: Encoder) -> NearNeeds:
    """Shortlist the needs by words, and order that list by meaning."""
    needs, bm25 = _shortlist(text)
    if not needs:
        return NO_NEEDS
    cosines = problem_vectors(needs, encoder) @ vector
    scores = _SHARPNESS_BY_MEANING * (cosines + _BM25_BESIDE_THE_COSINE * bm25)
    return _nearest(needs, scores, nearness=float(cosines[scores.argmax()]))


def needs_by_words(text: str) -> NearNeeds:
    """Order the needs by BM25. The nearness is the share of the text's words in the best one."""
    needs, bm25 = _shortlist(text)
    if not needs:
        return NO_NEEDS
    said = set(words.stems(text)) - words.FILLER
    shared = said.intersection(words.stems(needs[0].whole_text))
    return _nearest(needs, _SHARPNESS_BY_WORDS * bm25, nearness=len(shared) / len(said))


def problem_vectors(needs: list[Need], encoder: Encoder) -> Vectors:
    """Return a vector for each need: the mean of the ways in which people tell it."""
    vectors = encoder.encode_cached([text for need in needs for text in need.problem_texts])
    starts = np.cumsum([0] + [len(need.problem_texts) for need in needs[:-1]])
    return normalised(np.add.reduceat(vectors, starts))


def _shortlist(text: str) -> tuple[list[Need], Column]:
    """Return the best needs by BM25, and their scores as shares of the best."""
    said = {word for word in words.split(text) if words.stem(word) not in words.FILLER}
    any_word = " OR ".join(f'"{word}"' for word in sorted(said))
    sql = "SELECT rowid, rank FROM needs WHERE needs MATCH ? ORDER BY rank LIMIT ?"
    rows = []
    if said:
        rows = _text_index().execute(sql, [any_word, SHORTLIST]).fetchall()
    needs = [all_needs()[number] for number, _ in rows]
    return needs, np.array([rank / rows[0][1] for _, rank in rows], np.float32)


def _nearest(needs: list[Need], scores: Column, nearness: float) -> NearNeeds:
    positions = np.argsort(-scores, kind="stable")[:NEAREST]
    shares = np.exp(scores[positions] - scores.max())
    return NearNeeds([needs[at] for at in positions], (shares / shares.sum()).tolist(), nearness)


@cache
def _text_index() -> sqlite3.Connection:
    db = sqlite3.connect(":memory:", check_same_thread=False)
    db.execute("CREATE VIRTUAL TABLE needs USING fts5(text, content='', tokenize=porter)")
    texts = (need.whole_text for need in all_needs())
    db.executemany("INSERT INTO needs (rowid, text) VALUES (?, ?)", enumerate(texts))
    return db
