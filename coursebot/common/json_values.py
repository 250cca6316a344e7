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
        is_wanted = not keys or key in keys
        if isinstance(part, str) and is_wanted:
            return change(part)
        return part

    return copy(value, "")


def strings_under(value: Any, is_wanted: Callable[[str], bool], key: str = "") -> set[str]:
    """Return every string in a JSON value that stands under a wanted key, at any depth."""
    found: set[str] = set()
    if isinstance(value, dict):
        for name, part in value.items():
            found |= strings_under(part, is_wanted, str(name))
    elif isinstance(value, list | tuple):
        for part in value:
            found |= strings_under(part, is_wanted, key)
    elif isinstance(value, str) and is_wanted(key):
        found.add(value)
    return found
