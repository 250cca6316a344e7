"""Writing a file so that a crash or a full disk leaves the old one whole."""

import errno
import os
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


def replace_file(path: Path, content: bytes) -> None:
    """Replace the content atomically. The draft has a fixed name, so crashes leave only one."""
    path = path.resolve()
    draft = path.with_name(f".{path.name}.draft")
    try:
        draft.unlink(missing_ok=True)
        with os.fdopen(open_private(draft, os.O_EXCL), "wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def read_text(path: Path) -> str:
    """Read a file that a person may have saved in any editor's encoding."""
    from charset_normalizer import from_path

    if (text := from_path(path, cp_isolation=_ENCODINGS).best()) is None:
        raise OSError(errno.EILSEQ, "it is not text in a known encoding; save it as UTF-8")
    return str(text)
