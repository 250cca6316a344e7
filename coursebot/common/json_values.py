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


def strings_under(value: Any, is_wanted: Callable[[str], bool], key: str = "") -> set[str]:
    """Every string in a JSON value that stands under a wanted key, at any depth."""
    if isinstance(value, dict):
        parts = [(str(name), part) for name, part in value.items()]
    elif isinstance(value, list | tuple):
        parts = [(key, part) for part in value]
    else:
        return {value} if isinstance(value, str) and is_wanted(key) else set()
    return {text for name, part in parts for text in strings_under(part, is_wanted, name)}
