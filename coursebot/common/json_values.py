"""Walking through JSON values."""

from collections.abc import Callable
from typing import Any

Json = dict[str, Any]


def map_strings(value: Any, change: Callable[[str], str], *keys: str) -> Any:
    """Copy a JSON value with each string changed. With `keys`, only the strings under those."""

    def copy(part: Any, key: str) -> Any:
        if isinstance(part, dict):
            return {name: copy(item, name) for name, item in part.items()}
        if isinstance(part, list | tuple):
            return [copy(item, key) for item in part]
        return change(part) if isinstance(part, str) and (not keys or key in keys) else part

    return copy(value, "")


def strings_under(value: Any, *keys: str) -> set[str]:
    """Every string in a JSON value that stands under one of `keys`, at any depth."""
    found: set[str] = set()

    def collect(string: str) -> str:
        found.add(string)
        return string

    map_strings(value, collect, *keys)
    return found
