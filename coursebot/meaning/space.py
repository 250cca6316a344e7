"""The catalog and the needs as vectors, and how near a search is to them."""

import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from coursebot.catalog import names
from coursebot.catalog.index import Index
from coursebot.catalog.needs import Need, all_needs
from coursebot.catalog.records import text_key
from coursebot.meaning.encoder import Encoder, normalised
from coursebot.meaning.vectors import Recipe, VectorCache

TITLE_AGAIN = 0.7  # a record's vector is that of its title and summary, and this much of its title
PHRASE_WEIGHT = 0.5  # beside the query's, which is 1
NEAREST_PHRASE = 0.3  # for a record that is very near to just one of the phrases
NEEDS_BLENDED, SHARPNESS = 5, 12
SAYS_WHO = 0.62  # a clause this near to a sentence of [audiences] says who is asking
_MOST_CLAUSES = 8


class Sense(NamedTuple):
    """The lists have a value for each row of the index."""

    similarity: list[float]
    by_needs: list[float]  # to the subjects of the nearest needs, by how near those are
    best: float  # the cosine of the nearest record
    need: Need  # the nearest
    nearness: float  # its cosine
    is_for_business_users: bool


def keys_for(index: Index) -> list[str]:
    return index.text_keys + our_keys()


def our_keys() -> list[str]:
    return [key for table in _our_tables() for key in table]


def recipes_for(keys: Sequence[str], index: Index) -> dict[str, Recipe]:
    recipes = {key: recipe for table in _our_tables() for key, recipe in table.items()}
    for key, (title, summary) in zip(index.text_keys, index.english_texts(), strict=True):
        recipes[key] = [(f"{title}. {summary}", 1), (title, TITLE_AGAIN)]
    return {key: recipes[key] for key in keys}


class Space:
    def __init__(self, index: Index, encoder: Encoder, vectors: VectorCache) -> None:
        self._encoder, self._records = encoder, vectors.matrix(index.text_keys)
        tables = (vectors.matrix(list(table)) for table in _our_tables())
        self._problems, self._subjects, self._business_users, self._technicians = tables

    def sense_of(self, query: str, phrases: Sequence[str], role: str) -> Sense:
        clauses = [f"I am a {role}"] if role else re.split(r"[.,;:!?\n]| and | but ", query)
        clauses = [clause for clause in clauses if len(clause.split()) > 2][:_MOST_CLAUSES]
        own, others = self._encoder.encode([query])[0], self._encoder.encode(phrases)
        vector = normalised(own + PHRASE_WEIGHT * others.sum(axis=0))
        cosines, to_needs = self._records @ vector, self._problems @ vector
        nearest = np.argsort(-to_needs)[:NEEDS_BLENDED]
        blend = normalised(np.exp(SHARPNESS * to_needs[nearest]) @ self._subjects[nearest])
        to_a_phrase = (self._records @ others.T).max(axis=1, initial=0)
        return Sense(
            similarity=(cosines + NEAREST_PHRASE * to_a_phrase).tolist(),
            by_needs=(to_needs[nearest[0]] * (self._records @ blend)).tolist(),
            best=float(cosines.max()),
            need=all_needs()[nearest[0]],
            nearness=float(to_needs[nearest[0]]),
            is_for_business_users=self._is_a_business_user(clauses),
        )

    def _is_a_business_user(self, clauses: Sequence[str]) -> bool:
        said = self._encoder.encode(clauses).T
        business, technical = (
            (audience @ said).max(initial=0)
            for audience in (self._business_users, self._technicians)
        )
        return bool(business >= max(SAYS_WHO, technical))


@cache
def _our_tables() -> list[dict[str, Recipe]]:
    """The needs' problems, their subjects, and the two audiences. Each is by key, in order."""
    needs, audiences = all_needs(), names.known()["audiences"]
    tables: list[list[list[str]]] = [
        [[*need.said, ", ".join(need.words)] for need in needs],
        [[", ".join(need.subjects)] for need in needs],
        [[sentence] for sentence in audiences["business_users"]],
        [[sentence] for sentence in audiences["technicians"]],
    ]
    return [
        {text_key(*texts): [(text, 1) for text in texts] for texts in table} for table in tables
    ]
