"""Reading and changing our settings in a .env file. Its other bytes stay as they are."""

import codecs
import io
import re
from collections.abc import Collection
from functools import cache
from pathlib import Path

from coursebot.common.errors import ConfigError
from coursebot.common.files import NO_ROOM, decode_text, replace_file
from coursebot.common.notices import Background

_MAX_BYTES = 1_000_000
# These lines are removed first, or they would hide a value that stands above them.
_PLACEHOLDER_LINE = re.compile(r"""(?m)^[\w \t]+=[ \t]*(["']?)(<.*>)?\1[ \t]*(#.*)?\r?$""")
_UTF_16 = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
# One setting of any program. A value in quotes may have several lines.
_SETTING = re.compile(
    r"""(?:^|(?<=\A\ufeff))(?P<start>[ \t]*(?:export[ \t]+)?)(?P<name>[\w.-]+)[ \t]*=[ \t]*"""
    r"""(?:'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|[^\r\n]*?)"""
    r"""(?P<comment>[ \t]*(?:(?<=[\s'"])#[^\r\n]*)?)(?P<end>\r?\n|\Z)""",
    re.MULTILINE | re.DOTALL,
)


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


def save_settings(path: Path, values: dict[str, str | None]) -> None:
    """None removes a setting. Only the owner can read the file afterwards."""
    try:
        if path.exists() and not path.is_file():
            hint = "If a password manager makes it, change the settings there."
            raise ConfigError(f"{path} is not a plain file.", hint=hint)
        old = path.read_bytes() if path.exists() else b""
        # Bytes that are not UTF-8 are carried through unread, and so is a byte order mark.
        encoding = _UTF_16.get(old[:2], "utf-8")
        if encoding == "utf-8" and b"\0" in old:
            raise UnicodeError
        text = with_settings(old.decode(encoding, "surrogateescape"), values)
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        replace_file(path, text.encode(encoding, "surrogateescape"))
    except UnicodeError:
        raise ConfigError(f"Cannot change {path}.", hint="Save it as UTF-8 first.") from None
    except OSError as error:
        raise ConfigError(f"Cannot save {path}: {error.strerror}.", hint=NO_ROOM) from None


def with_settings(text: str, values: dict[str, str | None]) -> str:
    unwritten = {name: _quoted(value) for name, value in values.items() if value}

    def changed(line: re.Match[str]) -> str:
        if (name := line["name"].upper()) not in values:
            return line[0]
        if name in unwritten:
            return f"{line['start']}{name}={unwritten.pop(name)}{line['comment']}{line['end']}"
        return f"{line['comment'].lstrip()}{line['end']}" if "#" in line["comment"] else ""

    text, newline = _SETTING.sub(changed, text), "\r\n" if "\r\n" in text else "\n"
    if unwritten and text.lstrip("\ufeff") and not text.endswith("\n"):
        text += newline
    return text + "".join(f"{name}={value}{newline}" for name, value in unwritten.items())


def _quoted(value: str) -> str:
    return "'" + re.sub(r"['\\]", r"\\\g<0>", value) + "'"
