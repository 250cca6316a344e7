"""JSON for a terminal, as (indent, line) pairs: all of it, or folded to a line for each item."""

import json
from collections.abc import Iterator
from typing import Any

from coursebot.common.addresses import TRACKING
from coursebot.common.json_values import Json

_LONGEST_FOLDED_TEXT = 200


def whole(value: Any, width: int) -> Iterator[tuple[int, str]]:
    """Valid JSON, on one line if it fits."""
    indent = None if len(_dump(value)) <= width else 2
    for line in json.dumps(value, ensure_ascii=False, indent=indent).split("\n"):
        yield len(line) - len(line.lstrip()), line.lstrip()


def folded(value: Any, width: int, most_items: int) -> Iterator[tuple[int, str]]:
    """An object's lists of objects get one line for each item. "…" marks what is left out."""
    if not isinstance(value, dict):
        yield from whole(value, width)
        return
    lists = {k: v for k, v in value.items() if isinstance(v, list) and v and isinstance(v[0], dict)}
    opening = "{"
    for key, items in lists.items():
        yield 0, f"{opening}{_dump(key)}: ["
        yield from ((2, on_one_line(item, width - 3) + ",") for item in items[:most_items])
        if len(items) > most_items:
            yield 2, f"… {len(items) - most_items} more"
        opening = "], "
    rest = (
        f"{_dump(k)}: {_dump(_cut(v, _LONGEST_FOLDED_TEXT))}"
        for k, v in value.items()
        if k not in lists
    )
    fields = TRACKING.sub("…", ", ".join(rest))
    yield 0, f"{opening if fields else opening.rstrip(', ')}{fields}}}"


def on_one_line(item: Json, width: int) -> str:
    """The title first, and then as many of the other fields as fit, shortest first."""
    from rich.cells import cell_len

    room = width - len("{, …}")
    fields = {key: f"{_dump(key)}: {_dump(value)}" for key, value in item.items()}
    if "title" in item:
        fields["title"] = f'"title": {_dump(_cut(item["title"], room - len("title") - 6))}'
    shown: list[str] = []
    for key in sorted(fields, key=lambda key: (key != "title", len(fields[key]))):
        if cell_len(", ".join([*shown, fields[key]])) <= room or key == "title":
            shown.append(fields[key])
    return "{" + ", ".join(shown) + (", …}" if len(shown) < len(fields) else "}")


def _cut(value: Any, width: int) -> Any:
    from rich.cells import cell_len, set_cell_size

    if isinstance(value, list):
        return [_cut(item, width) for item in value]
    if not isinstance(value, str) or "://" in value[:8] or cell_len(value) <= width:
        return value
    return set_cell_size(value, width - 1).rstrip() + "…"


def _dump(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)
