"""Making outside text safe to show, and small wording helpers."""

import re
from collections.abc import Callable
from typing import Any

Json = dict[str, Any]

_UNSAFE = re.compile(
    r"\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)"  # whole escape sequences
    r"|[\x00-\x08\x0b-\x1f\x7f-\x9f\u200b\u2028-\u202e\u2066-\u2069\ufeff\ud800-\udfff]"
)
# Shorter values are dummies for local servers ("x", "ollama"): hiding them would eat words.
_SHORTEST_SECRET = 8
_secrets: set[str] = set()


def keep_secret(value: str) -> None:
    """Have `clean` hide this value from now on."""
    if len(value) >= _SHORTEST_SECRET:
        _secrets.add(value)


def clean(text: str) -> str:
    """Remove terminal escapes, invisible controls, unencodable characters and known keys."""
    text = _UNSAFE.sub("", text)
    for secret in list(_secrets):  # another thread may add one
        text = text.replace(secret, "[hidden]")
    return text


def hide_parts_of_secrets(text: str) -> str:
    """Hide each word that contains the start or the end of a known key."""
    parts = [part for secret in list(_secrets) for part in (secret[:8], secret[-6:])]
    return " ".join(
        "[hidden]" if any(p in word for p in parts) else word for word in text.split(" ")
    )


def one_line(text: str) -> str:
    return " ".join(clean(text).split())


def shorten(text: str, width: int) -> str:
    """Cut to `width` characters, between words where the language has spaces."""
    if len(text) <= width:
        return text
    cut = text[: width - 1]
    if " " in cut[width // 2 :]:
        cut = cut.rsplit(" ", 1)[0]
    return cut.rstrip(" ,.;:") + "…"


def duration(minutes: int | None) -> str:
    if minutes is None:
        return "unknown"
    hours, rest = divmod(minutes, 60)
    if not hours:
        return f"{rest} min"
    return f"{hours} h {rest} min" if rest else f"{hours} h"


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def map_strings(value: Any, change: Callable[[str, str], str], key: str = "") -> Any:
    """Copy a JSON value, passing each string through `change(key, string)`."""
    if isinstance(value, dict):
        return {name: map_strings(item, change, name) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [map_strings(item, change, key) for item in value]
    return change(key, value) if isinstance(value, str) else value


def strings_under(value: Any, *keys: str) -> set[str]:
    """Every string in a JSON value that stands under one of `keys`, at any depth."""
    found: set[str] = set()

    def collect(key: str, string: str) -> str:
        if key in keys:
            found.add(string)
        return string

    map_strings(value, collect)
    return found
