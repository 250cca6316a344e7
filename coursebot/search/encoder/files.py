"""The encoder's files: their names, and checking that they are the right ones."""

import hashlib
import stat
from pathlib import Path
from typing import NamedTuple

from coursebot.common.errors import CoursebotError

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
MODEL = "onnx/model_quantized.onnx"
TOKENIZER = "tokenizer.json"


class PinnedFile(NamedTuple):
    size: int
    sha_256: str


PINNED = {
    TOKENIZER: PinnedFile(
        size=711_661, sha_256="da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0"
    ),
    MODEL: PinnedFile(
        size=22_972_370, sha_256="afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1"
    ),
}
TOTAL_SIZE = sum(file.size for file in PINNED.values())
_HINT = "Run coursebot sync, or correct COURSEBOT_ENCODER."


class NoEncoder(CoursebotError):
    """The encoder cannot be used. Search goes on without it."""


class BadFile(NoEncoder):
    """One of the encoder's files is missing or wrong."""


def are_in(folder: Path) -> bool:
    """Say whether the files exist, without reading them."""
    try:
        return all((folder / name).is_file() for name in PINNED)
    except OSError:
        return False


def is_sound(folder: Path, name: str) -> bool:
    try:
        read_checked(folder, name)
    except BadFile:
        return False
    return True


def are_sound(folder: Path) -> bool:
    return all(is_sound(folder, name) for name in PINNED)


def read_checked(folder: Path, name: str) -> bytes:
    """Read one file, and raise BadFile unless it is exactly the pinned one."""
    path = folder / name
    pinned = PINNED[name]
    damaged = BadFile(f"{path} is damaged, or is not from {REPOSITORY}.", hint=_HINT)
    try:
        # A device or a pipe may never end, and a huge file would fill the memory.
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise BadFile(f"{path} is not a regular file.", hint=_HINT)
        if status.st_size != pinned.size:
            raise damaged
        with path.open("rb") as file:
            content = file.read(pinned.size)
    except OSError as error:
        raise BadFile(f"Cannot read {path}: {error.strerror}.", hint=_HINT) from None
    if hashlib.sha256(content).hexdigest() != pinned.sha_256:
        raise damaged
    return content
