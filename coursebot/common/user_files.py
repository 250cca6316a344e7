"""Writing to a file that the user named, without destroying what is theirs."""

import contextlib
import hashlib
import itertools
import os
import shutil
from pathlib import Path

from coursebot.common.errors import UsageError

_LARGEST_OF_OURS = 50_000_000


class OwnOutput:
    """Which contents of one kind we have written. Each has an empty file, named by its hash."""

    def __init__(self, cache_folder: Path, kind: str) -> None:
        self._folder = cache_folder / "written" / kind

    def remember(self, content: bytes) -> None:
        with contextlib.suppress(OSError):  # the file then counts as the user's, which is safe
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._mark(content).touch()

    def is_in(self, path: Path) -> bool:
        """False once somebody has edited the file."""
        is_small = path.stat().st_size <= _LARGEST_OF_OURS
        return is_small and os.path.lexists(self._mark(path.read_bytes()))

    def _mark(self, content: bytes) -> Path:
        return self._folder / hashlib.sha256(content).hexdigest()[:32]


def keep_copy(path: Path) -> Path:
    """Copy the file to FILE.bak, or to FILE.bak.1 and so on if that name is taken."""
    names = (f"{path.name}.bak.{n}" if n else f"{path.name}.bak" for n in itertools.count())
    copy = next(p for p in map(path.with_name, names) if not os.path.lexists(p))
    copy.touch(0o600, exist_ok=False)
    shutil.copy2(path, copy)
    return copy


def cannot_write(path: Path, error: OSError) -> UsageError:
    hint = "Name a file in a folder that exists and has room."
    return UsageError(f"Cannot write {path}: {error.strerror}.", hint=hint)
