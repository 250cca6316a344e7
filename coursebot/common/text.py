"""Making outside text safe to show, and small wording helpers."""

import re

_UNSAFE = re.compile(
    r"\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)"  # whole escape sequences
    r"|[\x00-\x08\x0b-\x1f\x7f-\x9f\u200b\u2028-\u202e\u2066-\u2069\ufeff\ud800-\udfff]"
)


def clean(text: str) -> str:
    """Remove terminal escapes, invisible controls and characters that cannot be encoded."""
    return _UNSAFE.sub("", text)


def one_line(text: str) -> str:
    """Return the cleaned text on one line, with single spaces."""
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
    """Return a length of time as text, such as "1 h 30 min"."""
    if minutes is None:
        return "unknown"
    hours, rest = divmod(minutes, 60)
    if not hours:
        return f"{rest} min"
    return f"{hours} h {rest} min" if rest else f"{hours} h"


def count(number: float, noun: str) -> str:
    """Return a number with its noun, such as "1 module" or "3 modules"."""
    ending = "" if number == 1 else "s"
    return f"{number:,g} {noun}{ending}"
