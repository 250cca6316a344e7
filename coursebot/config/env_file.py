"""Reading our settings from a .env file."""

import io
import re
from collections.abc import Collection
from functools import cache
from pathlib import Path

from coursebot.common.background import Background
from coursebot.common.errors import ConfigError
from coursebot.common.files import decode_text

_MAX_BYTES = 1_000_000
# These lines are removed first, or they would hide a value that stands above them.
_PLACEHOLDER_LINE = re.compile(r"""(?m)^[\w \t]+=[ \t]*(["']?)(<.*>)?\1[ \t]*(#.*)?\r?$""")


def read_env(path: Path, names: Collection[str], timeout: float) -> dict[str, str]:
    """The values of `names`. They are literal, and other programs' lines may be broken."""
    if not (text := _PLACEHOLDER_LINE.sub("", _text(path, timeout))):
        return {}
    import logging

    from dotenv import dotenv_values

    logging.getLogger("dotenv").addHandler(logging.NullHandler())  # we report a bad line ourselves
    parsed = dotenv_values(stream=io.StringIO(text, newline=None), interpolate=False)
    values = {name.upper(): value or "" for name, value in parsed.items()}
    for name in names:
        # The line itself is never shown: it may hold a key.
        problem = f"Cannot read the line of {path} that sets {name}."
        is_set = re.search(rf"(?im)^[ \t$\"']*(?:(?:setx?|export|env)[ :]+)?{name}\b", text)
        if is_set and name not in values and not any(name in v.upper() for v in values.values()):
            raise ConfigError(problem, hint=f"Write it as {name}=value, with any quotes closed.")
        if re.search(r"[\x00-\x1f]", values.get(name, "").strip()):
            hint = "In double quotes, a backslash starts a control character. Use single quotes."
            raise ConfigError(problem, hint=hint)
    return {name: values[name] for name in names if name in values}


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
