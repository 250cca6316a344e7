"""Which action's examples a line is most like, by kernel ridge regression.

Two lines are alike by their words and parts of words, and by their meaning if there is an encoder.
"""

import contextlib
import hashlib
import io
import itertools
import math
import zipfile
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from coursebot.catalog import examples
from coursebot.catalog.names import DATA_FOLDER
from coursebot.chat.no_model.slots import (
    A_PACE,
    EXAM,
    JOB,
    LENGTH,
    LEVEL,
    NUMBER,
    slots_of,
)
from coursebot.common.files import replace_file
from coursebot.search.encoder.vectors import Encoder

_UNKNOWN = "0word"  # stands for a word that few examples have, as most subjects are
_DAMAGED = (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile)
_RIDGE = 0.1
_MEANING = 0.65  # its share of the likeness
_PARTS_OF_WORDS = 0.8  # their weight, beside that of whole words
_FOR_THE_ENCODER = {
    EXAM: "AZ-104",
    JOB: "data analyst",
    NUMBER: "2",
    LENGTH: "30 minutes",
    A_PACE: "3 hours a week",
    LEVEL: "beginner",
}


class _Fit(NamedTuple):
    features: np.ndarray  # one string, with a feature on each line
    rarity: np.ndarray
    of_features: np.ndarray  # what each feature adds to each action's score
    meanings: np.ndarray  # of the examples
    of_examples: np.ndarray  # what likeness to each example adds


class Classifier:
    """Scores a line by how much it is like each action's example sentences."""

    def __init__(self, cache_folder: Path, encoder: Encoder | None) -> None:
        self._encoder = encoder
        self._fit = _cached_fit(cache_folder, encoder)
        self._rows = {name: row for row, name in enumerate(str(self._fit.features).split("\n"))}

    def scores(self, tokens: list[str]) -> dict[examples.ActionName, float]:
        """Return a score for each action: about 1 for an example, and 0 for an unlike line."""
        fit = self._fit
        values = _vector(tokens, self._rows, fit.rarity) @ fit.of_features
        if self._encoder:
            likeness = _alike(_meanings([tokens], self._encoder), fit.meanings)[0]
            values += likeness @ fit.of_examples
        return dict(zip(examples.actions(), values.tolist(), strict=True))


@lru_cache(maxsize=2)
def _cached_fit(cache_folder: Path, encoder: Encoder | None) -> _Fit:
    """Read the fit from the cache. Fit again if the data or the code behind it has changed."""
    sources = [*DATA_FOLDER.glob("*.toml"), examples.FILE, *Path(__file__).parent.glob("*.py")]
    identity = hashlib.sha256(b"".join(map(Path.read_bytes, sorted(sources)))).hexdigest()
    path = cache_folder / f"examples-by-{'meaning' if encoder else 'words'}.npz"
    with contextlib.suppress(*_DAMAGED), path.open("rb") as file, np.load(file) as stored:
        if str(stored["identity"]) == identity:
            return _Fit(*(stored[name] for name in _Fit._fields))
    fit = _fitted(encoder)
    with contextlib.suppress(OSError):
        content = io.BytesIO()
        np.savez(content, identity=identity, **fit._asdict())
        cache_folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        replace_file(path, content.getvalue())
    return fit


@lru_cache(maxsize=2)
def _fitted(encoder: Encoder | None) -> _Fit:
    """Fit the regression to all the example sentences."""
    labels, lines = zip(*_labelled_lines(), strict=True)
    known = _known_words(labels, lines)
    frequencies = Counter(feature for tokens in lines for feature in _features(tokens, known))
    rows = {feature: row for row, feature in enumerate(frequencies)}
    rarities = [math.log(len(lines) / times) + 1 for times in frequencies.values()]
    rarity = np.array(rarities, np.float32)
    vectors = np.array([_vector(tokens, rows, rarity) for tokens in lines])
    # Each example should score 1 for its own action, and 0 for every other.
    wanted = np.array([[label == name for name in examples.actions()] for label in labels])
    meanings = _meanings(lines, encoder) if encoder else np.zeros((len(lines), 0), np.float32)
    by_words = (1 - _MEANING) if encoder else 1
    likeness = by_words * (vectors @ vectors.T) + _alike(meanings, meanings)
    weights = np.linalg.solve(likeness + _RIDGE * np.eye(len(lines)), wanted).astype(np.float32)
    return _Fit(
        features=np.array("\n".join(rows)),
        rarity=rarity,
        of_features=by_words * vectors.T @ weights,
        meanings=meanings,
        of_examples=weights,
    )


def _known_words(labels: Sequence[str], lines: Sequence[list[str]]) -> set[str]:
    """Return the words that are features of their own. All others count as one unknown word."""
    times = Counter(word for tokens in lines for word in set(tokens))
    known = {word for word in times if times[word] > 2}
    # A rare word in a search is only its subject. In "more" or "thanks", it tells the action.
    for label, tokens in zip(labels, lines, strict=True):
        if label not in examples.SEARCHES:
            known.update(tokens)
    return known


def _meanings(lines: Sequence[list[str]], encoder: Encoder) -> np.ndarray:
    """Encode the lines, with a typical value in the place of each slot's mark."""
    texts = []
    for tokens in lines:
        texts.append(" ".join(_FOR_THE_ENCODER.get(token, token) for token in tokens))
    return encoder.encode(texts)


def _alike(some: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Return the likeness by meaning of each pair. It is squared, so only near examples count."""
    return np.asarray(_MEANING * np.maximum(some @ others.T, 0) ** 2)


def _labelled_lines() -> Iterator[tuple[str, list[str]]]:
    for name, action in examples.actions().items():
        for sentence in action.sentences:
            yield name, slots_of(sentence).tokens


def _features(tokens: list[str], known: Collection[str]) -> dict[str, float]:
    """Return a line's words, pairs of words, length and parts of words, each with its weight."""
    plain = [token if token in known else _UNKNOWN for token in tokens]
    pairs = [" ".join(pair) for pair in itertools.pairwise(["^", *plain, "$"])]
    rough_length = round(2 * math.log2(len(tokens) + 1))
    features = dict.fromkeys([*plain, *pairs, f"0length {rough_length}"], 1.0)
    for token in tokens:
        if not token.startswith("0"):
            for part in _parts_of(token):
                features[f"-{part}"] = _PARTS_OF_WORDS
    return features


def _parts_of(word: str) -> Iterator[str]:
    """Yield each run of three or four letters. A word with a typo keeps most of them."""
    marked = f"<{word}>"
    for length in (3, 4):
        for start in range(len(marked) - length + 1):
            yield marked[start : start + length]


def _vector(tokens: list[str], rows: dict[str, int], rarity: np.ndarray) -> np.ndarray:
    """Return a line's features as a vector of length 1, in which rare ones count more."""
    vector = np.zeros(len(rows), np.float32)
    for feature, weight in _features(tokens, rows).items():
        row = rows.get(feature)
        if row is not None:
            vector[row] = weight * rarity[row]
    return vector / (float(np.linalg.norm(vector)) or 1)
