"""The last numbered list, kept in the cache so that the next command can use its numbers."""

import contextlib
import json
import re
from collections.abc import Sequence
from pathlib import Path

from coursebot.common.files import replace_file
from coursebot.learner.plan import Item
from coursebot.ranking.lookup import NoSuchItem

_NUMBER = re.compile(r"\s*[#\[]?([0-9]{1,4})[\].]?\s*")
_LARGEST_NUMBER_WITHOUT_ITEM = 99  # "365" is a topic, unless the list is that long


class LastList:
    def __init__(self, folder: Path, *, replaces: bool) -> None:
        self._path, self._replaces = folder / "last-list.json", replaces

    def read(self) -> list[Item]:
        try:
            return [Item.model_validate(item) for item in json.loads(self._path.read_bytes())]
        except (OSError, ValueError, TypeError, RecursionError):
            return []

    def write(self, items: Sequence[Item]) -> None:
        if not self._replaces:
            return
        try:
            self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            replace_file(self._path, json.dumps([dict(item) for item in items]).encode())
        except OSError:
            with contextlib.suppress(OSError):  # with no list, no number means the wrong item
                self._path.unlink()


def is_number(ref: str) -> bool:
    return bool(_NUMBER.fullmatch(ref))


def item_at(ref: str, items: Sequence[Item]) -> Item | None:
    """The item that a number stands for. None if `ref` is not such a number."""
    match = _NUMBER.fullmatch(ref)
    if not match or (number := int(match[1])) > max(len(items), _LARGEST_NUMBER_WITHOUT_ITEM):
        return None
    if not items:
        message = f"There is no numbered list yet, so there is no item {number}."
        raise NoSuchItem(message, [], hint="Search, or ask a question, first.")
    if not 1 <= number <= len(items):
        message = f"There is no item {number}: the last list goes from 1 to {len(items)}."
        raise NoSuchItem(message, [], hint="Use one of its numbers, or a title or URL.")
    return items[number - 1]
