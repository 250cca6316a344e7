"""Vectors of texts. Those of the catalog and of our own data are made once, and kept on disk."""

import contextlib
import hashlib
import json
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np

from coursebot.search.encoder.model import SIZE, OnnxModel, Vectors

CACHE_FILE = "vectors-2.sqlite"  # give it a new number when the model changes
_STORED_TYPE = np.dtype(np.float16)


class Encoder:
    """The sentence encoder, with its cache."""

    def __init__(self, model: OnnxModel, cache_folder: Path) -> None:
        self._model = model
        self._cache = VectorCache(cache_folder / CACHE_FILE)

    def encode(self, texts: Sequence[str]) -> Vectors:
        """Return one row for each text. Nothing is kept, so use this for a learner's words."""
        return self._model.encode(texts)

    def encode_cached(self, texts: Sequence[str]) -> Vectors:
        """Return one row for each text, and encode only the texts that the cache lacks."""
        keys = [_key_of(text) for text in texts]
        rows = self._cache.read(keys)
        missing = {key: text for key, text in zip(keys, texts, strict=True) if key not in rows}
        if missing:
            # A new vector is rounded as a stored one is, so that both give the same results.
            vectors = self.encode(list(missing.values())).astype(_STORED_TYPE)
            new_rows = {key: row.tobytes() for key, row in zip(missing, vectors, strict=True)}
            self._cache.write(new_rows)
            rows |= new_rows
        content = b"".join(rows[key] for key in keys)
        return np.frombuffer(content, _STORED_TYPE).reshape(-1, SIZE).astype(np.float32)


class VectorCache:
    """An SQLite file of vectors. If it cannot be read or written, that costs only time."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def read(self, keys: Sequence[str]) -> dict[str, bytes]:
        sql = """SELECT key, vector FROM vectors
                 WHERE key IN (SELECT value FROM json_each(?)) AND length(vector) = ?"""
        with self._ignoring_faults(), self._opened() as db:
            return dict(db.execute(sql, [json.dumps(keys), SIZE * _STORED_TYPE.itemsize]))
        return {}

    def write(self, rows: Mapping[str, bytes]) -> None:
        with self._ignoring_faults(), self._opened() as db:
            db.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?)", rows.items())

    @contextlib.contextmanager
    def _opened(self) -> Iterator[sqlite3.Connection]:
        self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with contextlib.closing(sqlite3.connect(self._path)) as db, db:
            db.execute("CREATE TABLE IF NOT EXISTS vectors (key PRIMARY KEY, vector)")
            yield db

    @contextlib.contextmanager
    def _ignoring_faults(self) -> Iterator[None]:
        try:
            yield
        except (OSError, sqlite3.OperationalError):  # it is locked, full or read-only
            pass
        except sqlite3.DatabaseError:  # it is damaged
            with contextlib.suppress(OSError):
                self._path.unlink()


def _key_of(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]
