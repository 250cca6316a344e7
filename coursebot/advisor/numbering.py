"""Which items the numbers stand for, after a result or an answer."""

import re
from collections.abc import Sequence
from dataclasses import replace

from coursebot.advisor.last_list import Numbered
from coursebot.calling.events import AnswerLine
from coursebot.catalog.records import Course
from coursebot.common.addresses import addresses_in
from coursebot.learner.details import CourseDetails
from coursebot.learner.exam import Readiness
from coursebot.learner.plan import Item, Plan, as_item
from coursebot.learner.progress import Progress
from coursebot.ranking.search import SearchResult

_MARKER = re.compile(r"(?P<indent>\s*)(?:#+ )?(?P<style>\**)\[?(?P<number>\d{1,3})[.)\]](?=[\s*])")
_COMMAND = re.compile(
    r"(?<![\w/.])(?:(?P<name>/(?:done|undo|open|info|plan))(?P<numbers>(?:,? \d{1,3}\b(?!-))+)"
    r"|/(?:info|plan|ready) [A-Z]{2}-\d{3}\b|/export \w+\.(?:md|csv|ics)\b"
    r"|/(?:save|status|ready|more)(?![\w/]))"
)


def list_of(result: object) -> list[Item]:
    """The items that are numbered when this result is printed."""
    match result:
        case SearchResult():
            return list(map(as_item, result.courses))
        case CourseDetails():
            return list(map(as_item, result.modules))
        case Plan():
            return result.items
        case Progress():
            return list(map(as_item, result.items or result.next))
        case Readiness():
            return list(map(as_item, result.modules_to_study))
    return list(map(as_item, getattr(result, "nearest", [])))


def _unnumbered(result: object) -> Sequence[Course | Item]:
    match result:
        case SearchResult():
            return result.more
        case CourseDetails():
            groups = result.exam.weakest_groups if result.exam else []
            modules = [module for group in groups for module in group.modules]
            return [result, *result.paths, *modules]
    return []


class Numbering:
    """One answer's list: the items that it names, in its order, and then the other results.

    An answer may number its own entries. Such a number then means the item in that entry, or
    nothing. If the number is already taken, it is shown as a bullet.
    """

    def __init__(self, known: dict[str, Item], earlier: Numbered) -> None:
        self._known, self._earlier = known, earlier  # `known` is by URL, for the conversation
        self._shown: list[Item | None] = []
        self._results: list[Item] = []
        self._keeps_earlier = self._has_plan = False
        self.suggestion: str | None = None  # the first command in the answer
        self._waits_for_link = False  # the answer's last entry has had no link yet

    def add_result(self, result: object) -> None:
        items = list_of(result)
        self._known |= {item.url: item for item in [*items, *map(as_item, _unnumbered(result))]}
        self._results += items
        self._keeps_earlier |= isinstance(result, CourseDetails)
        if isinstance(result, Plan):  # it is printed, with numbers, before the answer
            self._shown, self._has_plan = list(items), True

    def add_line(self, line: AnswerLine) -> AnswerLine:
        if self._keeps_earlier and not (self._shown or self._results):
            self._shown = list(self._earlier)  # a look at one module does not change the list
        text = line.text
        linked = [self._known[url] for url in addresses_in(text) if url in self._known]
        titled = [item for item in self._known.values() if item.title.lower() in text.lower()]
        titled.sort(key=lambda item: -len(item.title))  # one title may be part of another
        if not line.is_code and (marker := _MARKER.match(text)):
            if not self._start_entry(int(marker["number"]), next(iter(linked + titled), None)):
                text = f"{marker['indent']}- {marker['style']}{text[marker.end() :].lstrip()}"
        elif text[:1].strip() and not linked:
            self._waits_for_link = False
        numbers = {item.url: self._number(item) for item in linked}
        text = _COMMAND.sub(self._suggest, text)
        titles = {item.title: item.url for item in [*titled, *linked]}
        return replace(line, text=text, numbers=numbers, titles=titles)

    @property
    def items(self) -> Numbered:
        """Empty if the turn had nothing to number."""
        others = self._results or (filter(None, self._earlier) if self._shown else ())
        unshown = {item.url: item for item in others if not self._position(item)}
        return [*self._shown, *unshown.values()]

    def _suggest(self, command: re.Match[str]) -> str:
        """Its numbers are those of the list that the model was given. They may have changed."""
        text, numbers = command[0], [int(n) for n in re.findall(r"\d+", command["numbers"] or "")]
        # Nobody has finished what was found just now.
        is_earlier = not self._results or (text.startswith("/done") and not self._has_plan)
        if numbers and is_earlier and self._earlier:
            items = list(map(dict(enumerate(self._earlier, 1)).get, numbers))
            if not all(items):
                return f"{command['name']} N"
            self._shown = self._shown or ([] if self._results else list(self._earlier))
            self._waits_for_link = False
            text = " ".join([command["name"], *(str(self._number(i)) for i in items if i)])
        self.suggestion = self.suggestion or text
        return text

    def _start_entry(self, number: int, item: Item | None) -> bool:
        """Whether the answer's own number can stay."""
        position = self._position(item) if item else None
        self._waits_for_link = not position and number == len(self._shown) + 1
        if self._waits_for_link:
            self._shown.append(item)
        return self._waits_for_link or number == position

    def _number(self, item: Item) -> int:
        if self._waits_for_link and not self._position(item):
            self._shown.pop()  # a link says more surely than a title which item the entry is
        self._waits_for_link = False
        if not self._position(item):
            self._shown.append(item)
        return self._position(item)

    def _position(self, item: Item) -> int:
        """From 1. It is 0 for an item that has no number yet."""
        return next(
            (n for n, shown in enumerate(self._shown, 1) if shown and shown.url == item.url), 0
        )
