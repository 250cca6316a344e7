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
    """Return the values that the file gives to `names`.

    The values are literal: ${NAME} is not expanded. Other programs' lines may be broken.
    """
    text = _PLACEHOLDER_LINE.sub("", _read_text(path, timeout))
    if not text:
        return {}
    values = _parse(text)
    for name in names:
        _check_setting(name, text, values, path)
    return {name: values[name] for name in names if name in values}


def _parse(text: str) -> dict[str, str]:
    import logging

    from dotenv import dotenv_values

    # We report a bad line ourselves.
    logging.getLogger("dotenv").addHandler(logging.NullHandler())
    parsed = dotenv_values(stream=io.StringIO(text, newline=None), interpolate=False)
    return {name.upper(): value or "" for name, value in parsed.items()}


def _check_setting(name: str, text: str, values: dict[str, str], path: Path) -> None:
    """Raise ConfigError if the text tries to set `name`, but gives it no usable value."""
    # The line itself is never shown: it may hold a key.
    problem = f"Cannot read the line of {path} that sets {name}."
    has_line = re.search(rf"(?im)^[ \t$\"']*(?:(?:setx?|export|env)[ :]+)?{name}\b", text)
    if has_line and name not in values:
        is_inside_another_value = any(name in value.upper() for value in values.values())
        if not is_inside_another_value:
            raise ConfigError(problem, hint=f"Write it as {name}=value, with any quotes closed.")
    if re.search(r"[\x00-\x1f]", values.get(name, "").strip()):
        hint = "In double quotes, a backslash starts a control character. Use single quotes."
        raise ConfigError(problem, hint=hint)


def _read_text(path: Path, timeout: float) -> str:
    """Return the text of a file or a named pipe, or "" if there is neither."""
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
    """Read a named pipe, such as a password manager makes.

    A pipe can be read only once, so the result is cached. It may never be written, so we time out.
    """
    try:
        reading = Background(lambda _: _start_of(path))
        return reading.result(notify=lambda _: None, timeout=timeout)
    except TimeoutError:
        message = f"{path} is a named pipe, and nothing was written to it in {timeout:g} s."
        raise ConfigError(message, hint="Unlock the program that fills it, or remove it.") from None


def save_settings(path: Path, values: dict[str, str | None]) -> None:
    """Write settings to the file, and make it private. A value of None removes a setting."""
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
    """Return the text of a .env file with these settings changed, added or removed."""
    unwritten = {name: _quoted(value) for name, value in values.items() if value}

    def changed(line: re.Match[str]) -> str:
        name = line["name"].upper()
        if name not in values:
            return line[0]
        if name in unwritten:
            value = unwritten.pop(name)
            return f"{line['start']}{name}={value}{line['comment']}{line['end']}"
        # The setting is removed, or an earlier line has it. Only its comment stays.
        if "#" in line["comment"]:
            return line["comment"].lstrip() + line["end"]
        return ""

    newline = "\r\n" if "\r\n" in text else "\n"
    text = _SETTING.sub(changed, text)
    if unwritten and text.lstrip("\ufeff") and not text.endswith("\n"):
        text += newline
    for name, value in unwritten.items():
        text += f"{name}={value}{newline}"
    return text


def _quoted(value: str) -> str:
    escaped = re.sub(r"['\\]", r"\\\g<0>", value)
    return f"'{escaped}'"
