"""Which items the numbers stand for, after a model's answer.

A search starts a new list. Each link in the answer gets the next number. The model's own numbers
become bullets, so that a number on the screen always means an item.
"""

import re
from dataclasses import replace

from coursebot.actions.last_list import LastList
from coursebot.calling.events import AnswerLine
from coursebot.catalog.careers import Careers
from coursebot.catalog.items import Item, Listing, as_item
from coursebot.chat.events import LinksAdded
from coursebot.common.addresses import addresses_in
from coursebot.search.results import SearchResult

_BEST_RESULTS = 3
_OWN_NUMBER = re.compile(r"(?P<indent>\s*)(?:#+ )?(?P<style>\**)\[?\d{1,3}[.)\]](?=[\s*])\s*")


class Numbering:
    """The numbers of one turn."""

    def __init__(self, known: dict[str, Item], last_list: LastList) -> None:
        self._known = known  # by URL, for the whole conversation
        self._last_list = last_list
        self._results: list[Item] = []  # of this turn
        self._numbered: list[Item | None] = list(last_list.items)
        self._seen = set(last_list.seen)
        self._starts_a_list = False
        self._last_searches: list[SearchResult] = []  # of the last round
        self._answer = ""

    def start_round(self) -> None:
        self._last_searches = []

    def add_result(self, result: Listing) -> None:
        """Let the answer link to a result's items. A search or a list of jobs starts a new list."""
        self._known |= {item.url: as_item(item) for item in result.linked()}
        if isinstance(result, SearchResult | Careers) and result.numbered():
            self._results += result.numbered()
            self._starts_a_list = True
            self._numbered = []
            self._seen = set()
        if isinstance(result, SearchResult):
            self._last_searches.append(result)

    def continue_the_drawn_list(self) -> None:
        """Go on after the numbers of a result that coursebot has just drawn."""
        self._numbered = list(self._last_list.items)
        self._seen = set(self._last_list.seen)

    def numbered(self, line: AnswerLine) -> AnswerLine:
        """Return the line with a number for each of its links, and with none of its own."""
        self._answer += f"{line.text}\n"
        text = line.text
        own_number = None if line.is_code else _OWN_NUMBER.match(text)
        if own_number and (self._numbered or self._results):
            text = f"{own_number['indent']}- {own_number['style']}{text[own_number.end() :]}"
        linked = [self._known[url] for url in addresses_in(text) if url in self._known]
        numbers = {item.url: self._number_of(item) for item in linked}
        titles = {item.title: item.url for item in [*_titled(text, self._results), *linked]}
        return replace(line, text=text, numbers=numbers, titles=titles)

    def missing_links(self) -> LinksAdded | None:
        """Return the results of the last round's sure searches, if the answer has no link."""
        sure = [search for search in self._last_searches if search.confidence == "high"]
        if not sure or addresses_in(self._answer):
            return None
        found = [item for search in sure for item in search.linked()]
        named = _titled(self._answer, found)
        items = named or _best_of(sure)
        return LinksAdded({self._number_of(item): item for item in items}, are_named=bool(named))

    def finish(self, *, for_later: bool) -> None:
        """Make this the last list. The results that the answer did not link come at its end."""
        if self._numbered == list(self._last_list.items) and not self._starts_a_list:
            return
        listed = {item.url for item in self._numbered if item}
        titled_first = [*_titled(self._answer, self._results), *self._results]
        others = {item.url: item for item in titled_first if item.url not in listed}
        self._last_list.replace(
            [*self._numbered, *others.values()], self._seen, for_later=for_later
        )

    def _number_of(self, item: Item) -> int:
        """Return the item's number. An item that is not in the list yet gets the next one."""
        urls = [listed.url if listed else None for listed in self._numbered]
        if item.url not in urls:
            self._numbered.append(item)
            urls.append(item.url)
        number = urls.index(item.url) + 1
        self._seen.add(number)
        return number


def _best_of(searches: list[SearchResult]) -> list[Item]:
    """Return the best few results: each search's first, then each one's second, and so on."""
    ranked: list[tuple[int, Item]] = []
    for search in searches:
        ranked += enumerate(search.numbered())
    ranked.sort(key=lambda pair: pair[0])
    by_url = {item.url: item for _, item in ranked}
    return list(by_url.values())[:_BEST_RESULTS]


def _titled(text: str, items: list[Item]) -> list[Item]:
    """Return the items whose titles the text has, in its order. A longer title hides its parts."""
    found = {}
    rest = text.lower()
    for item in sorted(items, key=lambda item: -len(item.title)):
        title = item.title.lower()
        if title in rest:
            found[rest.index(title)] = item
            rest = rest.replace(title, " " * len(title))
    return [found[position] for position in sorted(found)]
