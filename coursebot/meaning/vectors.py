"""Vectors on disk, by the hash of their text. So a refresh encodes only what has changed."""

import contextlib
import sqlite3
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import numpy as np

from coursebot.meaning.encoder import SIZE, Encoder, Vectors, normalised

# Texts, each with its weight. Their vector is the weighted sum of their own.
Recipe = Sequence[tuple[str, float]]
_SAVED_TOGETHER = 128  # an interrupted run loses no more
_BYTES = 2 * SIZE  # half precision changes no ranking


class VectorCache:
    """A file that cannot be read or written costs only time: the vectors are kept in memory too."""

    def __init__(self, path: Path) -> None:
        self._path, self._rows = path, dict[str, bytes]()

    def missing(self, keys: Sequence[str]) -> list[str]:
        if not all(key in self._rows for key in keys) and self._path.exists():
            sql = "SELECT key, vector FROM vectors WHERE length(vector) = ?"
            self._use(lambda db: self._rows.update(db.execute(sql, [_BYTES]).fetchall()))
        return [key for key in dict.fromkeys(keys) if key not in self._rows]

    def matrix(self, keys: Sequence[str]) -> Vectors:
        rows = np.frombuffer(b"".join(self._rows[key] for key in keys), np.float16)
        return rows.reshape(-1, SIZE).astype(np.float32)

    def add(
        self, recipes: Mapping[str, Recipe], encoder: Encoder, go_on: Callable[[int], bool]
    ) -> None:
        """`go_on` is told how many are done, and can end the work."""
        keys = list(recipes)
        for start in range(0, len(keys), _SAVED_TOGETHER):
            if not go_on(start):
                return
            batch = keys[start : start + _SAVED_TOGETHER]
            parts = iter(encoder.encode([text for key in batch for text, _ in recipes[key]]))
            sums = [sum(weight * next(parts) for _, weight in recipes[key]) for key in batch]
            vectors = normalised(np.array(sums)).astype(np.float16)
            rows = {key: vector.tobytes() for key, vector in zip(batch, vectors, strict=True)}
            self._rows |= rows
            self._save(rows)

    def _save(self, rows: Mapping[str, bytes]) -> None:
        sql = "INSERT OR REPLACE INTO vectors VALUES (?, ?)"
        self._use(lambda db: db.executemany(sql, rows.items()))

    def _use(self, work: Callable[[sqlite3.Connection], object]) -> None:
        with contextlib.suppress(OSError, sqlite3.OperationalError):  # locked, full or read-only
            self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            try:
                with contextlib.closing(sqlite3.connect(self._path)) as db, db:
                    db.execute("CREATE TABLE IF NOT EXISTS vectors (key PRIMARY KEY, vector)")
                    work(db)
            except sqlite3.DatabaseError as error:
                if not isinstance(error, sqlite3.OperationalError):  # it is damaged
                    self._path.unlink()
