"""JSON for a terminal, as (indent, line) pairs: all of it, or folded to a line for each item."""

import json
from collections.abc import Iterator
from typing import Any

from coursebot.common.json_values import Json

_NAMES = ("title", "error", "goal", "name", "summary")  # the field that says most
_ROWS_AROUND_A_LIST, _ROWS_OF_A_SHORT_VALUE = 2, 3
_LONGEST_LIST = 30  # characters


def whole(value: Any, width: int) -> Iterator[tuple[int, str]]:
    """Valid JSON, on one line if it fits."""
    indent = None if len(_dump(value)) <= width else 2
    for line in json.dumps(value, ensure_ascii=False, indent=indent).split("\n"):
        yield len(line) - len(line.lstrip()), line.lstrip()


def folded(value: Any, width: int, most_rows: int) -> Iterator[tuple[int, str]]:
    """The first list of objects gets a row for each item. "…" marks what is left out."""
    from rich.cells import cell_len

    text = _dump(value)
    if cell_len(text) <= min(most_rows, _ROWS_OF_A_SHORT_VALUE) * width or not isinstance(
        value, dict
    ):
        yield 0, cut_text(text, most_rows * width)
        return
    lists = (k for k, v in value.items() if isinstance(v, list) and v and isinstance(v[0], dict))
    if (key := next(lists, None)) is None or most_rows <= _ROWS_AROUND_A_LIST:
        yield 0, on_one_line(value, min(most_rows, _ROWS_OF_A_SHORT_VALUE) * (width - 4))
        return
    items, others = value[key], {k: v for k, v in value.items() if k != key}
    shown = items[: most_rows - _ROWS_AROUND_A_LIST]
    yield 0, f"{{{_dump(key)}: ["
    yield from ((2, on_one_line(item, width - 3) + ",") for item in shown)
    rest = f"… {len(items) - len(shown)} more]" if len(shown) < len(items) else "]"
    yield 0, f"{rest}, {on_one_line(others, width - len(rest) - 2)[1:]}" if others else rest + "}"


def two_rows(value: Any, width: int) -> list[str]:
    """Return a result in at most two rows. Each shows a real item of its first list of objects."""
    from rich.cells import cell_len

    text = _dump(value)
    if cell_len(text) <= width or not isinstance(value, dict):
        return [cut_text(text, width)]
    lists = (k for k, v in value.items() if isinstance(v, list) and v and isinstance(v[0], dict))
    key = next((key for key in lists if _has_a_name(value[key][0])), None)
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


def _has_a_name(item: Json) -> bool:
    return any(isinstance(item.get(name), str) for name in _NAMES)


def on_one_line(item: Json, width: int) -> str:
    """The title first, and then as many of the other fields as fit, the shortest first."""
    from rich.cells import cell_len

    room = width - len("{, …}")
    fields = {key: f"{_dump(key)}: {_dump(_without_parts(v))}" for key, v in item.items()}
    first = next((key for key in _NAMES if isinstance(item.get(key), str)), None)
    if first:
        fields[first] = f'"{first}": {_dump(cut_text(item[first], room - len(first) - 6))}'
    shown: list[str] = []
    filled = [key for key in fields if item[key] not in (None, [], "")] or list(fields)
    for key in sorted(filled, key=lambda key: (key != first, len(fields[key]))):
        if cell_len(", ".join([*shown, fields[key]])) <= room or key == first:
            shown.append(fields[key])
    return "{" + ", ".join(shown + ["…"] * (len(shown) < len(fields))) + "}"


def _without_parts(value: Any) -> Any:
    if isinstance(value, list) and len(_dump(value)) > _LONGEST_LIST:
        return [value[0], "…"] if isinstance(value[0], str) else [f"… {len(value)} more"]
    return value


def cut_text(text: str, width: int) -> str:
    from rich.cells import cell_len, set_cell_size

    return text if cell_len(text) <= width else set_cell_size(text, width - 1).rstrip() + "…"


def _dump(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)
