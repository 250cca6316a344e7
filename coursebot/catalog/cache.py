"""One source's index on disk, in one locale."""

import contextlib
import hashlib
import os
import sqlite3
import time
import zlib
from collections.abc import Iterator
from pathlib import Path

from coursebot.catalog.index import Index
from coursebot.common.files import replace_file

# Raise this with any change to what the index holds: older caches are then rebuilt.
FORMAT = 2
_HEADER_BYTES = 100
_CHECKSUM = slice(68, 72)  # SQLite's application_id, which it leaves to us


class Cache:
    def __init__(self, folder: Path, source_identity: str, locale: str) -> None:
        owner = hashlib.sha256(source_identity.encode(errors="replace")).hexdigest()[:12]
        self.path = folder / f"catalog-{locale}-{owner}.sqlite"
        self._failure_mark = self.path.with_suffix(".failed")

    @property
    def age(self) -> float:
        """Seconds since it was filled; infinite if it never was."""
        return _age(self.path)

    @property
    def since_failure(self) -> float:
        return _age(self._failure_mark)

    def open(self) -> Index | None:
        """None if it is missing, outdated or damaged. SQLite finds damage only during a query."""
        try:
            with self.path.open("rb") as file:
                header = file.read(_HEADER_BYTES)
                checksum = FORMAT
                while block := file.read(1 << 20):
                    checksum = zlib.crc32(block, checksum)
            if header[_CHECKSUM] != checksum.to_bytes(4):
                return None
            uri = f"{self.path.resolve().as_uri()}?immutable=1"
            return Index(sqlite3.connect(uri, uri=True, check_same_thread=False))
        except (OSError, sqlite3.Error):
            return None

    def save(self, content: bytes) -> None:
        sealed = bytearray(content)
        sealed[_CHECKSUM] = zlib.crc32(content[_HEADER_BYTES:], FORMAT).to_bytes(4)
        self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        replace_file(self.path, bytes(sealed))
        _stamp(self.path)
        self._failure_mark.unlink(missing_ok=True)

    def mark_failure(self) -> None:
        with contextlib.suppress(OSError):
            _stamp(self._failure_mark)

    @contextlib.contextmanager
    def lock(self, seconds: float) -> Iterator[bool]:
        """One download at a time. Yields False if another process still holds the lock."""
        from filelock import FileLock, Timeout

        with contextlib.ExitStack() as stack:
            ours = True
            try:
                self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                stack.enter_context(FileLock(self.path.with_suffix(".lock"), timeout=seconds))
            except Timeout:
                ours = False
            except OSError:
                pass  # in a read-only folder nobody can write, so there is nobody to wait for
            yield ours


def _age(path: Path) -> float:
    try:
        return abs(time.time() - path.stat().st_mtime)  # a wrong clock must not keep it fresh
    except OSError:
        return float("inf")


def _stamp(path: Path) -> None:
    """Date a file by our own clock: a network drive's may differ."""
    path.touch()
    os.utime(path, (time.time(), time.time()))
