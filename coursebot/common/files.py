"""Writing a file so that a crash or a full disk leaves the old one whole."""

import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

NO_ROOM = "Free some space there, or set COURSEBOT_HOME to a folder that you can write to."
# Given every encoding to choose from, a short file's "Español" comes out as "Espańol".
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_32", "cp1252", "cp1251", "gb18030", "cp932"]


def open_private(path: Path, flags: int) -> int:
    """Open a file that only its owner can read, whether or not it existed."""
    descriptor = os.open(path, flags | os.O_CREAT | os.O_WRONLY | getattr(os, "O_BINARY", 0), 0o600)
    if path.is_file():  # not a device such as /dev/null
        path.chmod(0o600)
    return descriptor


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Gives an empty draft, which then replaces the file atomically.

    The draft has a fixed name, so crashes leave only one.
    """
    path = Path(os.path.realpath(path))
    draft = path.with_name(f".{path.name}.draft")
    try:
        draft.unlink(missing_ok=True)
        os.close(open_private(draft, os.O_EXCL))
        yield draft
        with draft.open("r+b") as file:
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def replace_file(path: Path, content: bytes) -> None:
    with replacing(path) as draft:
        draft.write_bytes(content)


def expand_home(path: str | Path) -> Path:
    """Path.expanduser raises an error for ~name if there is no such user. This leaves the name."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


def decode_text(content: bytes) -> str:
    """For a file that a person may have saved in any editor's encoding."""
    from charset_normalizer import from_bytes

    if (text := from_bytes(content, cp_isolation=_ENCODINGS).best()) is None:
        raise OSError(errno.EILSEQ, "it is not text in a known encoding; save it as UTF-8")
    return str(text)
