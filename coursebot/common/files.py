"""Writing files so that no crash, full disk or export destroys what was there."""

import contextlib
import errno
import hashlib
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
    binary = getattr(os, "O_BINARY", 0)  # Only Windows has this flag.
    descriptor = os.open(path, flags | os.O_CREAT | os.O_WRONLY | binary, 0o600)
    if path.is_file():  # A device such as /dev/null keeps its mode.
        path.chmod(0o600)
    return descriptor


@contextmanager
def replacing(path: Path, mode: int | None = 0o600) -> Iterator[Path]:
    """Yield an empty draft to write to, and then replace the file with it atomically.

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
    """Replace the file's content atomically. See `replacing` for the meaning of `mode`."""
    with replacing(path, mode) as draft:
        draft.write_bytes(content)


def remove_drafts(path: Path) -> None:
    """Remove the drafts that a killed process left. The caller must hold the file's lock."""
    for draft in path.parent.glob(f".{path.name[:50]}*.draft"):
        draft.unlink(missing_ok=True)


def expand_home(path: str | Path) -> Path:
    """Expand a leading ~. Unlike Path.expanduser, leave ~name as it is for an unknown user."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


def decode_text(content: bytes) -> str:
    """Decode a file that a person may have saved in any editor's encoding."""
    # UTF-8 is tried first, because the library sometimes reads a short text as another encoding.
    as_utf_8 = content.decode("utf-8-sig", "replace")
    if "\ufffd" not in as_utf_8 and "\0" not in as_utf_8:
        return as_utf_8
    from charset_normalizer import from_bytes

    best_guess = from_bytes(content, cp_isolation=_ENCODINGS).best()
    if best_guess is None:
        raise OSError(errno.EILSEQ, "it is not text in a known encoding; save it as UTF-8")
    return str(best_guess)


class OwnOutput:
    """Remembers the contents that we have written, as empty files named by their hashes."""

    def __init__(self, cache_folder: Path, kind: str) -> None:
        self._folder = cache_folder / "written" / kind

    def remember(self, content: bytes) -> None:
        """Record that we wrote this content."""
        with contextlib.suppress(OSError):  # The file then counts as the user's, which is safe.
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._mark(content).touch()

    def is_in(self, path: Path) -> bool:
        """Tell whether the file holds exactly what we wrote, with no edit by anybody."""
        is_small = path.stat().st_size <= _LARGEST_OF_OURS
        return is_small and os.path.lexists(self._mark(path.read_bytes()))

    def _mark(self, content: bytes) -> Path:
        return self._folder / hashlib.sha256(content).hexdigest()[:32]


def keep_copy(path: Path) -> Path:
    """Copy the file to FILE.bak, or to FILE.bak.1 and so on if that name is taken."""
    copy = path.with_name(f"{path.name}.bak")
    number = 0
    while os.path.lexists(copy):
        number += 1
        copy = path.with_name(f"{path.name}.bak.{number}")
    copy.touch(0o600, exist_ok=False)
    shutil.copy2(path, copy)
    return copy


def cannot_write(path: Path, error: OSError) -> UsageError:
    """Return the error for a file that the user named and that cannot be written."""
    hint = "Name a file in a folder that exists and has room."
    return UsageError(f"Cannot write {path}: {error.strerror}.", hint=hint)
