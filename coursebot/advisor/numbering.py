"""Which items the numbers stand for, after a model's answer."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from coursebot.advisor.commands import Ran, shown_by
from coursebot.advisor.last_list import LastList
from coursebot.calling.events import AnswerLine
from coursebot.catalog.items import Item, Listing, as_item
from coursebot.common.addresses import addresses_in
from coursebot.learner.planning.plan import Plan
from coursebot.search.results import SearchResult

ITEMS_OF_A_PLAN_IN_A_TURN = 8  # a terminal shows at least these
_BEST_RESULTS = 3
_MARKER = re.compile(r"(?P<indent>\s*)(?:#+ )?(?P<style>\**)\[?(?P<number>\d{1,3})[.)\]](?=[\s*])")


@dataclass(frozen=True)
class LinksAdded:
    """An event: links that coursebot shows after an answer that has none of its own."""

    items: dict[int, Item]  # by number
    are_named: bool  # the answer has their titles. If not, they are the search's best.


class Numbering:
    """The list after one answer.

    If the answer names only items of the present list, that list stays. If not, a new list has
    the items that it names, in its order, and then the other results. An answer may number its own
    entries. Such a number means the item in that entry; if it cannot, it is shown as a bullet.
    """

    def __init__(self, known: dict[str, Item], present: LastList) -> None:
        self._known = known  # by URL, for the whole conversation
        self._present, self._present_seen = present.items, present.seen
        self._list: list[Item | None] | None = None  # None until we know which list it is
        self._seen: set[int] = set()
        self._is_new = self.has_plan = False
        self._held: list[AnswerLine] = []
        self._results: list[Item] = []
        self._searches: list[SearchResult] = []
        self._text = ""
        self._waits_for_link = False  # the answer's last entry has had no link yet
        self.shown_as: dict[str, str] = {}  # each line as the model wrote it, and as it was shown

    def add_result(self, value: object) -> None:
        if not isinstance(result := shown_by(value), Listing):
            return
        self._known |= {item.url: as_item(item) for item in result.linked()}
        self._results += map(as_item, result.numbered())
        self._searches += [result] if isinstance(result, SearchResult) else []
        # A plan, or what a command shows, is printed at once, with its numbers.
        if (isinstance(value, Plan | Ran)) and result.numbered():
            self._list, self._is_new, self.has_plan = [*map(as_item, result.numbered())], True, True
            self._seen = set(range(1, min(len(self._list), ITEMS_OF_A_PLAN_IN_A_TURN) + 1))

    def add_line(self, line: AnswerLine) -> Iterator[AnswerLine]:
        """A line waits while its numbers depend on what the later lines name."""
        self._text += f"{line.text}\n"
        self._held.append(line)
        marker = not line.is_code and _MARKER.match(line.text)
        named = self._linked(line.text) or (self._titled(line.text)[:1] if marker else [])
        has_numbers = named or (marker and self._results)
        if has_numbers:
            self._choose_list(named, is_last_chance=not self._results)
        if self._list is not None or not (has_numbers or self._held[1:]):
            yield from self._release()

    def finish(self) -> Iterator[AnswerLine | LinksAdded]:
        added, are_named = self._missing_links()
        if added or self._held:
            self._choose_list(added, is_last_chance=True)
        yield from self._release()
        self._waits_for_link = False
        if added:
            yield LinksAdded({self._number(item): item for item in added}, are_named)

    def apply_to(self, last_list: LastList, *, for_later: bool) -> None:
        if self._list is not None:
            others = {i.url: i for i in self._results if self._is_new and not self._position(i)}
            last_list.replace([*self._list, *others.values()], self._seen, for_later=for_later)

    def _missing_links(self) -> tuple[list[Item], bool]:
        """The answer is never emptier than the search. A weak model gives no link, or invents."""
        linked, titled = self._linked(self._text), self._titled(self._text)
        found = {item.url for search in self._searches for item in search.linked()}
        pages = [search.browse_url for search in self._searches if search.browse_url]
        names_a_result = any(item.url in found for item in linked + titled)
        if found and not names_a_result and not any(page in self._text for page in pages):
            ranked = [(at, i) for s in self._searches for at, i in enumerate(s.numbered())]
            best = {item.url: item for _, item in sorted(ranked, key=lambda pair: pair[0])}
            return list(best.values())[:_BEST_RESULTS], False
        if linked or self.has_plan:
            return [], True
        in_order = sorted(titled, key=lambda item: self._text.lower().index(item.title.lower()))
        return in_order, True

    def _choose_list(self, named: list[Item], *, is_last_chance: bool) -> None:
        if self._list is not None:
            return
        present = {item.url for item in self._present if item}
        if any(item.url not in present for item in named):
            self._list, self._is_new = [], True
        elif is_last_chance:
            self._list, self._seen = list(self._present), set(self._present_seen)

    def _release(self) -> Iterator[AnswerLine]:
        held, self._held = self._held, []
        for line in held:
            shown = self._with_numbers(line)
            self.shown_as[line.text] = shown.text
            yield shown

    def _with_numbers(self, line: AnswerLine) -> AnswerLine:
        text, linked, titled = line.text, self._linked(line.text), self._titled(line.text)
        if self._list is not None and not line.is_code and (marker := _MARKER.match(text)):
            if not self._start_entry(int(marker["number"]), next(iter(linked + titled), None)):
                text = f"{marker['indent']}- {marker['style']}{text[marker.end() :].lstrip()}"
        elif text[:1].strip() and not linked:
            self._waits_for_link = False
        numbers = {item.url: self._number(item) for item in linked}
        titles = {item.title: item.url for item in [*titled, *linked]}
        return replace(line, text=text, numbers=numbers, titles=titles)

    def _linked(self, text: str) -> list[Item]:
        return [self._known[url] for url in addresses_in(text) if url in self._known]

    def _titled(self, text: str) -> list[Item]:
        """Longest first, and without a title that is only a part of a longer one."""
        found, text = [], text.lower()
        for item in sorted(self._known.values(), key=lambda item: -len(item.title)):
            if item.title.lower() in text:
                found.append(item)
                text = text.replace(item.title.lower(), "")
        return found

    def _start_entry(self, number: int, item: Item | None) -> bool:
        """Whether the answer's own number can stay."""
        assert self._list is not None
        position = self._position(item) if item else None
        self._waits_for_link = self._is_new and not position and number == len(self._list) + 1
        if self._waits_for_link:
            self._list.append(item)
        if stays := self._waits_for_link or number == position:
            self._seen.add(number)
        return stays

    def _number(self, item: Item) -> int:
        assert self._list is not None
        if self._waits_for_link and not self._position(item):
            self._list.pop()  # a link says more surely than a title which item the entry is
        self._waits_for_link = False
        if not self._position(item):
            self._list.append(item)
        self._seen.add(self._position(item))
        return self._position(item)

    def _position(self, item: Item) -> int:
        """From 1. It is 0 for an item that has no number yet."""
        places = enumerate(self._list or [], 1)
        return next((n for n, listed in places if listed and listed.url == item.url), 0)
