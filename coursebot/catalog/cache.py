"""One source's index on disk, in one locale."""

import contextlib
import errno
import hashlib
import os
import sqlite3
import time
import zlib
from collections.abc import Iterator
from pathlib import Path

from coursebot.catalog.index import Index
from coursebot.common.files import remove_drafts, replacing

HOUR = 3600
DAY = 24 * HOUR
# Raise this with any change to what the index holds: older caches are then rebuilt.
FORMAT = 23
_CHECKSUM = slice(68, 72)  # SQLite's application_id, which it leaves to us


class Cache:
    """The file that holds one source's index, with its lock and the mark of a failed download."""

    def __init__(self, folder: Path, source_identity: str, locale: str) -> None:
        owner = hashlib.sha256(source_identity.encode(errors="replace")).hexdigest()[:12]
        self.path = folder / f"catalog-{locale}-{owner}.sqlite"
        self._failure_mark = self.path.with_suffix(".failed")

    @property
    def age(self) -> float:
        """Return the seconds since the cache was filled, or infinity if it never was."""
        return age_of(self.path)

    @property
    def since_failure(self) -> float:
        """Return the seconds since a download failed, or infinity if none did."""
        return age_of(self._failure_mark)

    def open(self) -> Index | None:
        """Return the index, or None if the file is missing, outdated or damaged.

        SQLite finds damage only during a query, so the file has a checksum. The index is copied
        into memory, because Windows cannot replace a file that is open.
        """
        try:
            content = self.path.read_bytes()
            if content[_CHECKSUM] != _checksum(content):
                return None
            db = sqlite3.connect(":memory:", check_same_thread=False)
            with contextlib.closing(sqlite3.connect(self.path)) as on_disk:
                on_disk.backup(db)
            return Index(db)
        except (OSError, sqlite3.Error):
            return None

    def save(self, index: Index) -> None:
        """Replace the file with this index, in one step."""
        self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        remove_drafts(self.path)
        with replacing(self.path) as draft:
            try:
                with contextlib.closing(sqlite3.connect(draft)) as on_disk:
                    on_disk.execute("PRAGMA journal_mode = OFF")
                    index.copy_to(on_disk)
            except sqlite3.Error as error:
                raise OSError(errno.EIO, str(error)) from None
            with draft.open("r+b") as file:
                checksum = _checksum(file.read())
                file.seek(_CHECKSUM.start)
                file.write(checksum)
        _stamp(self.path)
        self._failure_mark.unlink(missing_ok=True)

    def mark_failure(self) -> None:
        with contextlib.suppress(OSError):
            _stamp(self._failure_mark)

    @contextlib.contextmanager
    def lock(self, seconds: float) -> Iterator[bool]:
        """Let one process download at a time. Yield False if another still holds the lock."""
        from filelock import FileLock, Timeout

        with contextlib.ExitStack() as stack:
            may_download = True
            try:
                self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                stack.enter_context(FileLock(self.path.with_suffix(".lock"), timeout=seconds))
            except Timeout:
                may_download = False
            except OSError:
                pass  # in a read-only folder nobody can write, so there is nobody to wait for
            yield may_download


def _checksum(content: bytes) -> bytes:
    """Return a checksum of the format and of every byte, except those that hold the checksum."""
    before = content[: _CHECKSUM.start]
    after = memoryview(content)[_CHECKSUM.stop :]
    checksum = zlib.crc32(before, FORMAT)
    checksum = zlib.crc32(after, checksum)
    return checksum.to_bytes(4)


def age_of(path: Path) -> float:
    """Return a file's age in seconds, or infinity if there is no such file."""
    try:
        return abs(time.time() - path.stat().st_mtime)  # a wrong clock must not keep it fresh
    except OSError:
        return float("inf")


def _stamp(path: Path) -> None:
    """Date a file by our own clock: a network drive's may differ."""
    path.touch()
    os.utime(path, (time.time(), time.time()))
