"""Writing files so that no crash, full disk or export destroys what was there."""

import contextlib
import errno
import hashlib
import itertools
import os
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from coursebot.common.errors import UsageError

NO_ROOM = "Free some space there, or set COURSEBOT_HOME to a folder that you can write to."
# Given every encoding to choose from, a short file's "Español" comes out as "Espańol".
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_32", "cp1252", "cp1251", "gb18030", "cp932"]
_LARGEST_OF_OURS = 50_000_000


def open_private(path: Path, flags: int) -> int:
    """Open a file that only its owner can read, whether or not it existed."""
    descriptor = os.open(path, flags | os.O_CREAT | os.O_WRONLY | getattr(os, "O_BINARY", 0), 0o600)
    if path.is_file():  # not a device such as /dev/null
        path.chmod(0o600)
    return descriptor


@contextmanager
def replacing(path: Path, mode: int | None = 0o600) -> Iterator[Path]:
    """Gives an empty draft of its own, which then replaces the file atomically.

    With no `mode`, the file keeps its mode, and a new one gets the system's usual mode.
    """
    path = Path(os.path.realpath(path))
    draft = path.with_name(f".{path.name[:50]}.{os.urandom(6).hex()}.draft")
    if mode is None and path.exists():
        mode = stat.S_IMODE(path.stat().st_mode)
    try:
        draft.touch(0o666 if mode is None else 0o600, exist_ok=False)
        yield draft
        with draft.open("r+b") as file:
            os.fsync(file.fileno())
        if mode is not None:
            draft.chmod(mode)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def replace_file(path: Path, content: bytes, mode: int | None = 0o600) -> None:
    with replacing(path, mode) as draft:
        draft.write_bytes(content)


def remove_drafts(path: Path) -> None:
    """A process that was killed leaves its draft. Call this only while holding the file's lock."""
    for draft in path.parent.glob(f".{path.name[:50]}*.draft"):
        draft.unlink(missing_ok=True)


def expand_home(path: str | Path) -> Path:
    """Path.expanduser raises an error for ~name if there is no such user. This leaves the name."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


def decode_text(content: bytes) -> str:
    """For a file that a person may have saved in any editor's encoding."""
    # The library sometimes reads a short UTF-8 text as another encoding.
    if {"\ufffd", "\0"}.isdisjoint(utf_8 := content.decode("utf-8-sig", "replace")):
        return utf_8
    from charset_normalizer import from_bytes

    if (text := from_bytes(content, cp_isolation=_ENCODINGS).best()) is None:
        raise OSError(errno.EILSEQ, "it is not text in a known encoding; save it as UTF-8")
    return str(text)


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
