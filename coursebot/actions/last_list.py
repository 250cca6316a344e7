"""The last numbered list, and what a typed number means."""

import contextlib
import json
import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path

from coursebot.catalog.items import Item, as_item
from coursebot.common.addresses import is_address_or_uid
from coursebot.common.files import replace_file
from coursebot.search.lookup import NoSuchItem

_NUMBER = re.compile(r"\s*[#\[]?([0-9]{1,4})[\].]?\s*")
_RANGE = re.compile(r"([0-9]{1,4})-([0-9]{1,4})")
_LARGEST_NUMBER_WITHOUT_ITEM = 99  # "365" is a topic, unless the list is that long

Numbered = Sequence[Item | None]  # None where an answer put a number beside something else


class LastList:
    """With a `path`, it starts as the previous command's list. With `saves`, the next gets it."""

    def __init__(self, path: Path | None = None, *, saves: bool = False) -> None:
        self._path, self._saves = path, saves

    @cached_property
    def _state(self) -> tuple[Numbered, frozenset[int]]:
        try:
            stored = json.loads(self._path.read_bytes()) if self._path else []
            items = [None if item is None else Item.model_validate(item) for item in stored]
        except (OSError, ValueError, TypeError, RecursionError):
            return [], frozenset()
        return items, frozenset(n for n, item in enumerate(stored, 1) if item and item.get("seen"))

    @property
    def items(self) -> Numbered:
        return self._state[0]

    @property
    def seen(self) -> frozenset[int]:
        """The numbers that have been on the screen."""
        return self._state[1]

    def draft(self) -> "LastList":
        """A copy whose changes are not kept."""
        other = LastList()
        other.replace(self.items, self.seen)
        return other

    def replace(self, items: Numbered, seen: Iterable[int], *, for_later: bool = True) -> None:
        self._state = items, frozenset(seen)
        if not (self._path and self._saves and for_later and items):
            return
        stored = [i and i.to_json() | {"seen": n in self.seen} for n, i in enumerate(items, 1)]
        try:
            self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            replace_file(self._path, json.dumps(stored).encode())
        except OSError:
            with contextlib.suppress(OSError):  # the old list would give the numbers wrong items
                self._path.unlink()

    def show(self, items: Sequence[Item], how_many: int | None = None) -> None:
        """A result's list has been printed: all of it, or so many. An empty one changes nothing."""
        if items:
            seen = range(1, len(items[:how_many]) + 1)
            self.replace([as_item(item, item.our_choice_for) for item in items], seen)

    def item_at(self, ref: str) -> Item | None:
        """The item that a number stands for. None if `ref` is not such a number."""
        if not (match := _NUMBER.fullmatch(ref)):
            return None
        number, size = int(match[1]), len(self.items)
        if number > max(size, _LARGEST_NUMBER_WITHOUT_ITEM):
            return None
        if not size:
            message = f"There is no numbered list yet, so there is no item {number}."
            raise NoSuchItem(message, [], hint="Search, or ask a question, first.")
        if not 1 <= number <= size:
            message = f"There is no item {number}: the last list goes from 1 to {size}."
            raise NoSuchItem(message, [], hint="Use one of its numbers, or a title or URL.")
        if not (item := self.items[number - 1]):
            message = f"Number {number} in the last answer is not an item of the catalog."
            raise NoSuchItem(message, [], hint="Use a number beside a link, or a title or URL.")
        return item


def several_refs(words: Sequence[str]) -> list[str] | None:
    """The items in "1 3", "1,2", "2-4" or several URLs. None if the words are something else."""
    refs: list[str] = []
    for word in words:
        for part in [word] if "/" in word else re.split(r"[,\s]+", word.strip(" ,")):
            if (span := _RANGE.fullmatch(part)) and int(span[1]) <= int(span[2]):
                refs += map(str, range(int(span[1]), int(span[2]) + 1))
            elif _NUMBER.fullmatch(part) or is_address_or_uid(part):
                refs.append(part)
            elif part:
                return None
    return refs
