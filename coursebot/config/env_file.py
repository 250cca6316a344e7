"""Reading our settings from a .env file."""

import io
import re
from collections.abc import Collection, Iterator
from functools import cache
from pathlib import Path

from coursebot.common.background import Background
from coursebot.common.errors import ConfigError
from coursebot.common.files import decode_text

_MAX_BYTES = 1_000_000


def read_env(path: Path, names: Collection[str], timeout: float) -> Iterator[tuple[str, str]]:
    """Each (name, value), in order. Values are literal, and other programs' lines may be broken."""
    is_ours = rf"(?i)[^=#]*?\b({'|'.join(names)})\b"
    for line in io.StringIO(_text(path, timeout), newline=None):
        if named := re.match(is_ours, line):
            yield named[1].upper(), _value(line, named[1].upper(), path)


def _value(line: str, name: str, path: Path) -> str:
    import logging

    from dotenv import dotenv_values

    logging.getLogger("dotenv").addHandler(logging.NullHandler())  # we report a bad line ourselves
    parsed = {
        key.upper(): v
        for key, v in dotenv_values(stream=io.StringIO(line), interpolate=False).items()
    }
    # The line itself is never shown: it may hold a key.
    problem = f"Cannot read the line of {path} that sets {name}."
    if name not in parsed:
        raise ConfigError(problem, hint=f"Write it as {name}=value, with any quotes closed.")
    if re.search(r"[\x00-\x1f]", value := (parsed[name] or "").strip()):
        hint = "In double quotes, a backslash starts a control character. Use single quotes."
        raise ConfigError(problem, hint=hint)
    return value


def _text(path: Path, timeout: float) -> str:
    try:
        if not (path.is_file() or path.is_fifo()):
            return ""
        content = _from_pipe(path.resolve(), timeout) if path.is_fifo() else _start_of(path)
        if len(content) > _MAX_BYTES:
            raise ConfigError(f"{path} is over 1 MB.", hint="Keep only settings in it.")
        return decode_text(content)
    except OSError as error:
        message = f"Cannot read {path}: {error.strerror}."
        raise ConfigError(message, hint="Check its permissions and its encoding.") from None


def _start_of(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(_MAX_BYTES + 1)


@cache
def _from_pipe(path: Path, timeout: float) -> bytes:
    """Password managers make named pipes. One can be read only once, and may never be written."""
    try:
        return Background(lambda _: _start_of(path)).result(lambda _: None, timeout)
    except TimeoutError:
        message = f"{path} is a named pipe, and nothing was written to it in {timeout:g} s."
        raise ConfigError(message, hint="Unlock the program that fills it, or remove it.") from None
