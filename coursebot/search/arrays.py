"""The index as numpy arrays, each with one value for every record."""

from collections.abc import Collection, Iterable
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from coursebot.catalog.index import Index
from coursebot.catalog.words import Phrase

Column = NDArray[np.floating[Any]]
Mask = NDArray[np.bool_]
_CACHED_PHRASES = 200


class Arrays:
    """Gives the facts and scores of an index as arrays, with one value for every record."""

    def __init__(self, index: Index) -> None:
        self.index = index
        self.bm25 = lru_cache(_CACHED_PHRASES)(self._bm25)

    def zeros(self) -> Column:
        return np.zeros(self.index.size, np.float32)

    def column(self, name: str) -> Column:
        """Return one of the facts in catalog/columns.py. An unknown value is NaN."""
        return np.frombuffer(self.index.column(name), np.float32)

    def mask(self, numbers: Collection[int]) -> Mask:
        mask = np.zeros(self.index.size, bool)
        mask[list(numbers)] = True
        return mask

    def tagged(self, facet: str, values: Iterable[str]) -> Mask:
        return self.mask(self.index.tagged(facet, values))

    def _bm25(self, phrase: Phrase) -> Column:
        """Return the BM25 score of one word or phrase. A text's score is the sum of these."""
        scores = self.index.bm25([phrase])
        column = self.zeros()
        column[list(scores)] = list(scores.values())
        return column


@lru_cache(maxsize=2)
def arrays_of(index: Index) -> Arrays:
    """Return the arrays of an index. The searches of a conversation share their cache."""
    return Arrays(index)


def relative(column: Column) -> Column:
    """Scale the values, so that the highest is 1."""
    highest = column.max(initial=0)
    return column / highest if highest > 0 else column
