"""A whole search: rank by words, join that with meaning and needs, and choose what to show."""

import json
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING
from urllib.parse import quote

from coursebot.catalog.careers import Career
from coursebot.catalog.index import Index
from coursebot.catalog.items import Item, Listing, as_item
from coursebot.catalog.needs import Need
from coursebot.catalog.records import LEARN, Course, Record, exam_codes
from coursebot.common.notes import Note, Notes
from coursebot.common.results import Internal
from coursebot.common.text import count, shorten
from coursebot.ranking import notes
from coursebot.ranking.by_words import rank_by_words
from coursebot.ranking.distinct import distinct
from coursebot.ranking.fusion import is_a_sentence, joined
from coursebot.ranking.query import SHOWN_BY_DEFAULT, Query, Search
from coursebot.ranking.rank import Pick

if TYPE_CHECKING:
    from coursebot.meaning.space import Space

NO_MORE = Note("no_more", "There are no more results for this search.")
MORE = 5  # results after the first `limit`, without summaries
MAX_RESULT_CHARS = 3_850  # of the default result
SUMMARY_WIDTHS = range(200, -1, -20)
MAX_FINISHED_SKIPPED = 200


@dataclass
class Found:
    search: Search
    query: Query
    source: str
    fits: bool = True  # False if nothing matches, even without the constraints
    picks: list[Pick] = field(default_factory=list)  # the first `limit`, and MORE after them
    career: Career | None = None
    need: Need | None = None  # the entry of needs.txt that was used

    def as_result(self, locale: str) -> "SearchResult":
        limit, records = self.search.limit, [pick.record for pick in self.picks]
        more = [record.as_course(0, self.search.finished) for record in records[limit:]]
        result = SearchResult(
            courses=[],
            more=more,
            notes=self.query.notes,
            source=self.source,
            career=self.career,
            found=self,
        )
        if not records:
            terms = shorten(f"{self.search.query} {self.search.product}".strip(), 200)
            browse = f"{LEARN}/{locale}/training/browse/"
            query = f"?terms={quote(terms, safe='')}" if terms else ""
            return result.model_copy(update={"browse_url": browse + query})
        # Every character costs tokens, so summaries are shortened until the result is small.
        for width in SUMMARY_WIDTHS:
            courses = [
                record.as_course(max(width, 1), self.search.finished) for record in records[:limit]
            ]
            result = result.model_copy(update={"courses": courses})
            size = len(json.dumps(result.to_json(), ensure_ascii=False))
            if size <= MAX_RESULT_CHARS * max(1, limit / SHOWN_BY_DEFAULT):
                return result
        undated = [course.model_copy(update={"updated": None}) for course in more]
        return result.model_copy(update={"more": undated})


class SearchResult(Listing):
    courses: list[Course]
    more: list[Course]
    notes: Notes
    source: str  # catalog, platform or starter
    browse_url: str | None = None  # only when nothing fits
    career: Career | None = None
    asked: Internal[Search] = Search()  # before the profile was added to it
    found: Internal[Found | None] = None  # how it was understood and ranked

    @property
    def is_empty(self) -> bool:
        return not self.courses

    def numbered(self) -> list[Item]:
        return list(map(as_item, self.courses))

    def linked(self) -> list[Item]:
        return list(map(as_item, self.courses + self.more))


def find(
    search: Search, index: Index, space: "Space | None" = None, *, words_only: bool = False
) -> Found:
    """`space` has the vectors, if they are ready."""
    # The second page has the first one's candidates, so that it starts with that page's `more`.
    skipped = min(len(search.finished), MAX_FINISHED_SKIPPED) + max(len(search.seen) - MORE, 0)
    extra = 2 * (search.limit + skipped)
    ranking, need = rank_by_words(search, index, extra), None
    if not words_only:
        ranking, need = joined(search, ranking, space, extra)
    main, ranked = ranking.main, ranking.picks
    found = Found(search, main.query, index.source, ranking.fits, career=ranking.career, need=need)
    if not ranking.fits:
        where = "the starter list" if index.source == "starter" else "the catalog"
        main.query.notes.append(Note("nothing_found", f"Nothing in {where} fits this search."))
        return found
    if not ranked:
        shortest = _shortest_match(search, index, space)
        main.query.notes += notes.on_constraints(ranking.blamed, shortest)
        return found
    passed = set(search.passed).difference([] if ranking.is_career else main.query.exams)
    finished = [_is_finished(pick.record, search.finished, passed) for pick in ranked]
    if left_out := sum(finished[: 2 * search.limit]):
        what = "finished, or whose exam you have passed" if passed else "finished"
        text = f"Left out {count(left_out, 'item')} that you have {what}."
        main.query.notes.append(Note("left_out", text))
    unfinished = [pick for pick, done in zip(ranked, finished, strict=True) if not done]
    picks = distinct(unfinished, search.limit + MORE + len(search.seen))
    found.picks = [p for p in picks if p.record.uid not in search.seen][: search.limit + MORE]
    if search.seen and not found.picks:
        main.query.notes.append(NO_MORE)
    else:
        is_told = is_a_sentence(main.query) or main.query.has_small_talk
        is_by_words = not need or (main.fits and not is_told)
        main.query.notes += notes.on_results(search, main, found.picks[: search.limit], is_by_words)
    return found


def _shortest_match(search: Search, index: Index, space: "Space | None") -> Record | None:
    """The shortest of the results that the search would have without its time limit."""
    if not search.max_minutes:
        return None
    picks = find(replace(search, max_minutes=None), index, space).picks
    timed = [pick.record for pick in picks if pick.record.minutes]
    return min(timed, key=lambda record: record.minutes or 0, default=None)


def _is_finished(record: Record, finished: Collection[str], passed: set[str]) -> bool:
    if record.exam_code in passed or passed.intersection(exam_codes(record.original_title)):
        return True
    if record.kind == "path" and record.parts and all(uid in finished for uid in record.parts):
        return True
    return record.uid in finished
