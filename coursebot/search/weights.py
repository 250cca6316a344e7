"""The fitted numbers in data/weights.json. `make fit` writes that file."""

import math
from collections.abc import Mapping
from functools import cache

from pydantic import BaseModel

from coursebot.catalog.names import DATA_FOLDER
from coursebot.search.reading import Shape

WEIGHTS_FILE = DATA_FOLDER / "weights.json"


class Scoring(BaseModel):
    """A record's score is the sum of each signal times its weight."""

    signals: dict[str, float]
    widest_gap: float  # a record whose score is further below the best one's is left out


class Estimate(BaseModel):
    """A logistic regression on the evidence of confidence.py."""

    evidence: dict[str, float]
    threshold: float  # a chance from here on is a yes

    def chance(self, evidence: Mapping[str, float]) -> float:
        """Return the chance of a yes, from 0 to 1."""
        log_odds = math.fsum(weight * evidence[name] for name, weight in self.evidence.items())
        return 1 / (1 + math.exp(-log_odds))


class Ranker(BaseModel):
    """The fitted numbers for one shape of search."""

    shortlist: Scoring  # by words
    order: Scoring  # of the shortlist. With an encoder, it has the signals by meaning too.
    is_good: Estimate  # whether a result is a good one
    is_taught: Estimate  # whether the catalog has any answer


class Weights(BaseModel):
    """A ranker for each shape of search, with and without the encoder."""

    with_encoder: dict[Shape, Ranker]
    without_encoder: dict[Shape, Ranker]


@cache
def fitted_weights() -> Weights:
    return Weights.model_validate_json(WEIGHTS_FILE.read_bytes())
