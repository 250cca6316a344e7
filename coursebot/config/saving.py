"""Changing settings in a .env file. Every other byte of the file stays as it is."""

import codecs
import re
from pathlib import Path

from coursebot.common.errors import ConfigError
from coursebot.common.files import NO_ROOM, replace_file

_UTF_16 = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
# One setting of any program. A value in quotes may have several lines.
_SETTING = re.compile(
    r"""(?:^|(?<=\A\ufeff))(?P<start>[ \t]*(?:export[ \t]+)?)(?P<name>[\w.-]+)[ \t]*=[ \t]*"""
    r"""(?:'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|[^\r\n]*?)"""
    r"""(?P<comment>[ \t]*(?:(?<=[\s'"])#[^\r\n]*)?)(?P<end>\r?\n|\Z)""",
    re.MULTILINE | re.DOTALL,
)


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
