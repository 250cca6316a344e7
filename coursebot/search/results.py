"""What a search has found, and the result that is shown and sent."""

import json
from dataclasses import dataclass, field
from typing import Literal, NamedTuple
from urllib.parse import quote

from coursebot.catalog.careers import Career
from coursebot.catalog.items import Item, Listing, as_item
from coursebot.catalog.needs import Need
from coursebot.catalog.records import LEARN, Course, Record
from coursebot.common.json_values import Json
from coursebot.common.notes import Note, Notes
from coursebot.common.results import Internal
from coursebot.common.text import shorten
from coursebot.search.query import SHOWN_BY_DEFAULT, Search
from coursebot.search.reading import Reading

Confidence = Literal["high", "low"]
NEAREST = "The nearest that Learn has:"  # it stands above results of low confidence
MORE = 10  # results after the first `limit`, without summaries
MAX_RESULT_CHARS = 5_200  # of the default result
_SUMMARY_WIDTHS = range(200, -1, -20)


class Pick(NamedTuple):
    """One result, with the reasons for its place."""

    record: Record
    score: float
    chance: float  # that it is a good result
    parts: dict[str, float]  # each signal's part of the score
    evidence: dict[str, float]  # what the chance was worked out from
    number: int | None  # its row in the index. None for an exam that the catalog lacks.

    def to_json(self) -> Json:
        rounded = {name: round(part, 2) for name, part in self.parts.items()}
        return {
            "title": self.record.title,
            "score": round(self.score, 2),
            "chance": round(self.chance, 2),
            "signals": {name: part for name, part in rounded.items() if part},
        }


@dataclass
class SearchOutcome:
    """How a search was understood, its ranked picks, and the notes on them."""

    reading: Reading
    source: str
    notes: list[Note]
    fits: bool = True  # False if nothing matches, even without the limits
    picks: list[Pick] = field(default_factory=list)  # the first `limit`, and MORE after them
    confidence: Confidence = "low"  # in the first pick
    need: Need | None = None  # the nearest entry of needs.txt

    def as_result(self, locale: str) -> "SearchResult":
        """Return the result that is shown to the learner and sent to a model."""
        search = self.reading.search
        shown = [pick.record for pick in self.picks[: search.limit]]
        more = [pick.record.as_course(0, search.finished) for pick in self.picks[search.limit :]]
        result = SearchResult(
            courses=[],
            confidence=self.confidence,
            more=more,
            notes=self.notes,
            source=self.source,
            browse_url=None if shown else _browse_url(search, locale),
            career=self.reading.career,
            found=self,
        )
        # Every character costs tokens, so summaries are shortened until the result is small.
        most_characters = MAX_RESULT_CHARS * max(1, search.limit / SHOWN_BY_DEFAULT)
        for width in _SUMMARY_WIDTHS:
            courses = [record.as_course(max(width, 1), search.finished) for record in shown]
            result = result.model_copy(update={"courses": courses})
            if len(json.dumps(result.to_json(), ensure_ascii=False)) <= most_characters:
                return result
        undated = [course.model_copy(update={"updated": None}) for course in more]
        return result.model_copy(update={"more": undated})


class SearchResult(Listing):
    courses: list[Course]
    confidence: Confidence  # that the first of them is a good answer
    more: list[Course]
    notes: Notes
    source: str  # catalog, platform or starter
    browse_url: str | None = None  # only when nothing fits
    career: Career | None = None
    asked: Internal[Search] = Search()  # before the profile was added to it
    found: Internal[SearchOutcome | None] = None  # how it was understood and ranked

    @property
    def is_empty(self) -> bool:
        return not self.courses

    def numbered(self) -> list[Item]:
        return list(map(as_item, self.courses))

    def linked(self) -> list[Item]:
        return list(map(as_item, self.courses + self.more))


def _browse_url(search: Search, locale: str) -> str:
    terms = shorten(f"{search.query} {search.product}".strip(), 200)
    page = f"{LEARN}/{locale}/training/browse/"
    return f"{page}?terms={quote(terms, safe='')}" if terms else page
