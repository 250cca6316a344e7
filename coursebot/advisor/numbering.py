"""Which items the numbers stand for, after a result or an answer."""

from collections.abc import Sequence

from coursebot.catalog.records import Course
from coursebot.learner.plan import Item, Plan, as_item
from coursebot.learner.progress import Progress
from coursebot.learner.syllabus import CourseDetails
from coursebot.ranking.results import SearchResult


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
            return result.next
    return list(map(as_item, getattr(result, "nearest", [])))


def _unnumbered(result: object) -> Sequence[Course]:
    match result:
        case SearchResult():
            return result.more
        case CourseDetails():
            return [result, *result.paths]
    return []


class Numbering:
    """An answer's list: the items that it links, in its order, and then the other results."""

    def __init__(self) -> None:
        self.known: dict[str, Item] = {}  # by URL, for the whole conversation
        self._linked: dict[str, Item] = {}
        self._results: list[Item] = []
        self._earlier: Sequence[Item] = ()

    def begin_turn(self, earlier_list: Sequence[Item]) -> None:
        self._linked, self._results, self._earlier = {}, [], earlier_list

    def learn(self, items: Sequence[Item]) -> None:
        self.known |= {item.url: item for item in items}

    def add_result(self, result: object) -> None:
        items = list_of(result)
        self.learn([*items, *map(as_item, _unnumbered(result))])
        self._results += items
        if isinstance(result, Plan):  # it is printed, with numbers, before the answer
            self._linked |= {item.url: item for item in items}

    def add_line(self, line: str) -> None:
        for url in self.urls_in(line):
            self._linked.setdefault(url, self.known[url])

    def urls_in(self, line: str) -> list[str]:
        found = [url for url in self.known if url in line] if "://" in line else []
        whole = [
            u
            for u in found
            if line.count(u) > sum(line.count(o) for o in found if u in o and u != o)
        ]
        return sorted(whole, key=line.index)

    def number_of(self, url: str) -> int | None:
        return list(self._linked).index(url) + 1 if url in self._linked else None

    @property
    def has_results(self) -> bool:
        return bool(self._results or self._linked)

    @property
    def items(self) -> list[Item]:
        """Empty if the turn had nothing to number."""
        others = self._results or (self._earlier if self._linked else ())
        return list((self._linked | {item.url: item for item in others}).values())
