"""Writing to a file that the user named, without destroying what is theirs."""

import itertools
import os
import shutil
from collections.abc import Callable
from pathlib import Path

from coursebot.common.errors import UsageError

_LARGEST_OF_OURS = 50_000_000


def is_someone_elses(path: Path, is_ours: Callable[[bytes], bool]) -> bool:
    """False for a file that is missing, empty, or our own earlier output."""
    size = path.stat().st_size if path.is_file() else 0
    return size > _LARGEST_OF_OURS or (size > 0 and not is_ours(path.read_bytes()))


def keep_copy(path: Path) -> Path:
    """Copy the file to FILE.bak, or to FILE.bak.1 and so on if that name is taken."""
    names = (f"{path.name}.bak" + f".{n}" * bool(n) for n in itertools.count())
    copy = next(p for p in map(path.with_name, names) if not os.path.lexists(p))
    copy.touch(0o600, exist_ok=False)
    shutil.copy2(path, copy)
    return copy


def cannot_write(path: Path, error: OSError) -> UsageError:
    hint = "Name a file in a folder that exists and has room."
    return UsageError(f"Cannot write {path}: {error.strerror}.", hint=hint)
