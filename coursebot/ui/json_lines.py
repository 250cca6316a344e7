"""JSON for a terminal, as (indent, line) pairs: all of it, or folded to a line for each item."""

import json
from collections.abc import Iterator
from typing import Any

from coursebot.common.json_values import Json

_NAMES = ("title", "error", "goal", "name", "summary")  # the field that says most
_ROWS_AROUND_A_LIST = 2
_ROWS_OF_A_SHORT_VALUE = 3
_LONGEST_LIST = 30  # characters


def whole(value: Any, width: int) -> Iterator[tuple[int, str]]:
    """Yield the lines of the value as valid JSON. That is one line if it fits."""
    indent = None if len(_dump(value)) <= width else 2
    for line in json.dumps(value, ensure_ascii=False, indent=indent).split("\n"):
        yield len(line) - len(line.lstrip()), line.lstrip()


def folded(value: Any, width: int, most_rows: int) -> Iterator[tuple[int, str]]:
    """Yield a short form of the value, in which "…" marks what is left out.

    The first list of objects gets a row for each item.
    """
    from rich.cells import cell_len

    text = _dump(value)
    short_rows = min(most_rows, _ROWS_OF_A_SHORT_VALUE)
    if cell_len(text) <= short_rows * width or not isinstance(value, dict):
        yield 0, cut_text(text, most_rows * width)
        return
    list_keys = _keys_of_object_lists(value)
    if not list_keys or most_rows <= _ROWS_AROUND_A_LIST:
        yield 0, on_one_line(value, short_rows * (width - 4))
        return
    key = list_keys[0]
    items = value[key]
    shown = items[: most_rows - _ROWS_AROUND_A_LIST]
    yield 0, f"{{{_dump(key)}: ["
    for item in shown:
        yield 2, on_one_line(item, width - 3) + ","
    list_end = f"… {len(items) - len(shown)} more]" if len(shown) < len(items) else "]"
    others = {name: field for name, field in value.items() if name != key}
    if others:
        other_fields = on_one_line(others, width - len(list_end) - 2).removeprefix("{")
        yield 0, f"{list_end}, {other_fields}"
    else:
        yield 0, list_end + "}"


def two_rows(value: Any, width: int) -> list[str]:
    """Return a result in at most two rows. Each shows a real item of its first list of objects."""
    from rich.cells import cell_len

    text = _dump(value)
    if cell_len(text) <= width or not isinstance(value, dict):
        return [cut_text(text, width)]
    list_keys = _keys_of_object_lists(value)
    key = next((key for key in list_keys if _has_a_name(value[key][0])), None)
    if key is None:
        return [on_one_line(value, width)]
    if _has_a_name(value):  # it is itself one thing
        others = {name: field for name, field in value.items() if name != key}
        rows = [on_one_line(others, width).removesuffix("}") + ","]
        items = value[key]
        start = f" {_dump(key)}: ["
    elif len(value[key]) > 1:
        first, *items = value[key]
        start = f"{{{_dump(key)}: ["
        rows = [f"{start}{on_one_line(first, width - len(start) - 1)},"]
        start = " "
    else:
        rows = []
        items = value[key]
        start = f"{{{_dump(key)}: ["
    end = f", … {len(items) - 1} more], …}}" if len(items) > 1 else "], …}"
    last_row = start + on_one_line(items[0], width - len(start) - len(end)) + end
    return [cut_text(row, width) for row in [*rows, last_row]]


def _keys_of_object_lists(value: Json) -> list[str]:
    keys = []
    for key, field in value.items():
        if isinstance(field, list) and field and isinstance(field[0], dict):
            keys.append(key)
    return keys


def _has_a_name(item: Json) -> bool:
    return any(isinstance(item.get(name), str) for name in _NAMES)


def on_one_line(item: Json, width: int) -> str:
    """Return an object on one line: its title, then the other fields that fit, shortest first."""
    from rich.cells import cell_len

    room = width - len("{, …}")
    fields = {key: f"{_dump(key)}: {_dump(_short_if_list(value))}" for key, value in item.items()}
    title_key = next((key for key in _NAMES if isinstance(item.get(key), str)), None)
    if title_key:
        title = cut_text(item[title_key], room - len(title_key) - len('"": ""'))
        fields[title_key] = f'"{title_key}": {_dump(title)}'
    keys = [key for key in fields if item[key] not in (None, [], "")]
    if not keys:
        keys = list(fields)
    keys.sort(key=lambda key: (key != title_key, len(fields[key])))
    shown: list[str] = []
    for key in keys:
        fits = cell_len(", ".join([*shown, fields[key]])) <= room
        if fits or key == title_key:
            shown.append(fields[key])
    if len(shown) < len(fields):
        shown.append("…")
    return "{" + ", ".join(shown) + "}"


def _short_if_list(value: Any) -> Any:
    if isinstance(value, list) and len(_dump(value)) > _LONGEST_LIST:
        return [value[0], "…"] if isinstance(value[0], str) else [f"… {len(value)} more"]
    return value


def cut_text(text: str, width: int) -> str:
    """Return the text, cut with "…" if it needs more than `width` columns."""
    from rich.cells import cell_len, set_cell_size

    return text if cell_len(text) <= width else set_cell_size(text, width - 1).rstrip() + "…"


def _dump(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)
