"""The last numbered list, and what a typed number means."""

import contextlib
import json
import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from coursebot.catalog.items import Item, as_item
from coursebot.common.addresses import is_address_or_uid
from coursebot.common.files import replace_file
from coursebot.learner.tracking.step import restore_step
from coursebot.search.lookup import NoSuchItem

_NUMBER = re.compile(r"\s*[#\[]?([0-9]{1,4})[\].]?\s*")
_RANGE = re.compile(r"([0-9]{1,4})-([0-9]{1,4})")
_LARGEST_NUMBER_WITHOUT_ITEM = 99  # "365" is a topic, unless the list is that long

Numbered = Sequence[Item | None]  # None where an answer put a number beside something else


class _State(NamedTuple):
    items: Numbered
    seen: frozenset[int]


class LastList:
    """The items that the numbers on the screen stand for.

    With a `path`, it starts as the previous command's list. With `saves`, the next command gets it.
    """

    def __init__(self, path: Path | None = None, *, saves: bool = False) -> None:
        self._path = path
        self._saves = saves

    @cached_property
    def _state(self) -> _State:
        try:
            stored = json.loads(self._path.read_bytes()) if self._path else []
            items = [None if item is None else Item.model_validate(item) for item in stored]
        except (OSError, ValueError, TypeError, RecursionError):
            return _State([], frozenset())
        seen = [number for number, entry in enumerate(stored, 1) if entry and entry.get("seen")]
        return _State(_with_steps(items), frozenset(seen))

    @property
    def items(self) -> Numbered:
        return self._state.items

    @property
    def seen(self) -> frozenset[int]:
        """Return the numbers that have been on the screen."""
        return self._state.seen

    def draft(self) -> "LastList":
        """Return a copy whose changes are not kept."""
        other = LastList()
        other.replace(self.items, self.seen)
        return other

    def replace(self, items: Numbered, seen: Iterable[int], *, for_later: bool = True) -> None:
        """Make these items the list. With `for_later`, also save it for the next command."""
        self._state = _State(_with_steps(items), frozenset(seen))
        if not (self._path and self._saves and for_later and items):
            return
        stored = []
        for number, item in enumerate(items, 1):
            entry = None
            if item:
                entry = item.to_json() | {"seen": number in self.seen}
            stored.append(entry)
        try:
            self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            replace_file(self._path, json.dumps(stored).encode())
        except OSError:
            with contextlib.suppress(OSError):  # The old list would give the numbers wrong items.
                self._path.unlink()

    def show(self, items: Sequence[Item], how_many: int | None = None) -> None:
        """Record that a result's list was printed: all of it, or its first `how_many` items.

        An empty list changes nothing.
        """
        if items:
            seen = range(1, len(items[:how_many]) + 1)
            self.replace([as_item(item, item.our_choice_for) for item in items], seen)

    def item_at(self, ref: str) -> Item | None:
        """Return the item that a number stands for, or None if `ref` is not such a number."""
        match = _NUMBER.fullmatch(ref)
        if not match:
            return None
        number = int(match[1])
        size = len(self.items)
        if number > max(size, _LARGEST_NUMBER_WITHOUT_ITEM):
            return None
        if not size:
            message = f"There is no numbered list yet, so there is no item {number}."
            raise NoSuchItem(message, [], hint="Search, or ask a question, first.")
        if not 1 <= number <= size:
            message = f"There is no item {number}: the last list goes from 1 to {size}."
            raise NoSuchItem(message, [], hint="Use one of its numbers, or a title or URL.")
        item = self.items[number - 1]
        if not item:
            message = f"Number {number} in the last answer is not an item of the catalog."
            raise NoSuchItem(message, [], hint="Use a number beside a link, or a title or URL.")
        return item


def _with_steps(items: Numbered) -> Numbered:
    """Give a plan's steps their type again. It is lost when they are stored or copied as items."""
    return [restore_step(item) if item else None for item in items]


def several_refs(words: Sequence[str]) -> list[str] | None:
    """Return the references in "1 3", "1,2", "2-4" or several URLs, or None for other words."""
    refs: list[str] = []
    for word in words:
        parts = [word] if "/" in word else re.split(r"[,\s]+", word.strip(" ,"))
        for part in parts:
            span = _RANGE.fullmatch(part)
            if span and int(span[1]) <= int(span[2]):
                refs += map(str, range(int(span[1]), int(span[2]) + 1))
            elif _NUMBER.fullmatch(part) or is_address_or_uid(part):
                refs.append(part)
            elif part:
                return None
    return refs
