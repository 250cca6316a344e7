"""A whole search: understand the call and its phrases, rank, and choose what to show."""

import json
import math
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from urllib.parse import quote

from coursebot.catalog import names, words
from coursebot.catalog.careers import Career, career_named, careers_in
from coursebot.catalog.index import Index
from coursebot.catalog.items import Item, Listing, as_item
from coursebot.catalog.records import LEARN, Course, Record, exam_codes, read_level
from coursebot.common.notes import Note, Notes
from coursebot.common.results import Internal
from coursebot.common.text import count, shorten
from coursebot.ranking import notes
from coursebot.ranking.exam_names import resolve_exams, stand_in_for, subject_of_exams, take_exams
from coursebot.ranking.match import ENOUGH_COVERAGE, ruled_out
from coursebot.ranking.query import SHOWN_BY_DEFAULT, Query, Search, understand
from coursebot.ranking.rank import Pick, fuse
from coursebot.ranking.scoring import Scoring

NO_MORE = Note("no_more", "There are no more results for this search.")
MORE = 5  # results after the first `limit`, without summaries
MAX_RESULT_CHARS = 3_850  # of the default result
SUMMARY_WIDTHS = range(200, -1, -20)
MAX_FINISHED_SKIPPED = 200
MODULES_BESIDE_THEIR_PATH = 3
SCORED_FOR_NEWEST = 300
GOOD_MATCH = 0.6  # of the best match


@dataclass
class Found:
    search: Search
    query: Query
    source: str
    fits: bool = True  # False if nothing matches, even without the constraints
    picks: list[Pick] = field(default_factory=list)  # the first `limit`, and MORE after them
    career: Career | None = None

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


def find(search: Search, index: Index) -> Found:
    career, codes = _career_and_its_exams(search)
    main = _scoring(search, index)
    found = Found(search, main.query, index.source, career=career)
    phrases = _phrases(search, main)
    if codes:  # the career's training is the search, and the call's own words only add to it
        phrases |= {search.query or search.role: main} if main.fits else {}
        asked_for = " certification" * found.query.asks_for_credential
        main = _scoring(replace(search, query=" ".join(codes) + asked_for, product=""), index)
        main.query.notes = [note._replace(kind="method") for note in main.query.notes]
        found.query, phrases = main.query, phrases | _phrases(replace(search, related=()), main)
    if not main.fits and (text := next((t for t in phrases if _stands_alone(phrases[t])), None)):
        main = phrases.pop(text)  # the call's own words would only add chance matches
        main.query.notes[:0] = found.query.notes
        found.query = main.query
    wants_credential = search.kind == "credential" or not words.CREDENTIAL.isdisjoint(
        words.stems(search.query)
    )
    unlisted = _unlisted_exams(search, [main, *phrases.values()]) if wants_credential else []
    if not (main.fits or unlisted):
        where = "the starter list" if index.source == "starter" else "the catalog"
        main.query.notes.append(Note("nothing_found", f"Nothing in {where} fits this search."))
        return replace(found, fits=False)

    candidates = main.candidates.union(*(phrase.candidates for phrase in phrases.values()))
    if search.product and _misses_product(main):
        topics = ", ".join(repr(topic.label) for topic in main.query.topics)
        main.query.notes.append(
            Note("mismatch", f"Nothing about {search.product} mentions {topics}.")
        )
        main = Scoring(replace(main.query, topics=[]), index)
        candidates = main.candidates
    barred = ruled_out(search, index, candidates)
    if not ((allowed := candidates.difference(*barred.values())) or unlisted):
        blamed = [name for name, numbers in barred.items() if numbers]
        main.query.notes += notes.on_constraints(blamed, _shortest_match(search, main.index))
        return found

    # The second page has the first one's candidates, so that it starts with that page's `more`.
    skipped = min(len(search.finished), MAX_FINISHED_SKIPPED) + max(len(search.seen) - MORE, 0)
    extra = 2 * (search.limit + skipped)
    ranked = fuse(main, phrases, allowed, extra + (SCORED_FOR_NEWEST if search.newest else 0))
    ranked = _newest_first(ranked, main) if search.newest else ranked
    if codes and not search.newest:
        ranked = _each_exam_first(ranked, main, wants_credential)
    is_first_named = any(set(p.record.codes) & set(main.query.exams[:1]) for p in ranked[:1])
    at = int(is_first_named and ranked[0].record.kind == "credential")
    ranked[at:at] = unlisted
    asked = set(main.query.exams if wants_credential else ())
    ranked.sort(key=lambda pick: pick.record.retired and asked.isdisjoint(pick.record.codes))
    passed = set(search.passed).difference([] if codes else main.query.exams)
    finished = [_is_finished(pick.record, search.finished, passed) for pick in ranked]
    if left_out := sum(finished[: 2 * search.limit]):
        what = "finished, or whose exam you have passed" if passed else "finished"
        text = f"Left out {count(left_out, 'item')} that you have {what}."
        main.query.notes.append(Note("left_out", text))
    unfinished = [pick for pick, done in zip(ranked, finished, strict=True) if not done]
    distinct = _distinct(unfinished, search.limit + MORE + len(search.seen))
    found.picks = [p for p in distinct if p.record.uid not in search.seen][: search.limit + MORE]
    shown = found.picks[: search.limit]
    main.query.notes += (
        [NO_MORE] if search.seen and not shown else notes.on_results(search, main, shown)
    )
    return found


def _career_and_its_exams(search: Search) -> tuple[Career | None, list[str]]:
    """The exams are those to start with. There are none if the search has another subject too."""
    asked = f"{search.query} {search.product}"
    career = career_named(asked)
    if not set(words.stems(asked)) - words.FILLER - words.INTRODUCTORY:
        career = career_named(search.role)
    if not career:
        named = careers_in(words.split(search.query))
        return next((career for span, career in named if len(span) > 1), None), []
    is_beginner = read_level(f"{search.level} {search.query}") == "beginner"
    return career, [exam.code for exam in career.exams_to_start_with(search.passed, is_beginner)]


def _each_exam_first(ranked: list[Pick], main: Scoring, wants_credential: bool) -> list[Pick]:
    """For each exam, its best path or module moves to the top, or its credential if asked for."""
    kinds = ("credential",) if wants_credential else ("path", "module")
    own = [pick for pick in ranked if not (pick.record.for_teachers or pick.record.retired)]
    own.sort(key=lambda pick: pick.record.kind not in kinds)
    firsts = (next((p for p in own if code in p.record.exams), None) for code in main.query.exams)
    leading = list({pick.record.uid: pick for pick in firsts if pick}.values())
    return leading + [pick for pick in ranked if pick not in leading]


def _unlisted_exams(search: Search, parts: list[Scoring]) -> list[Pick]:
    """The exams that are named, that we know, and that have no credential in this catalog."""
    if search.kind not in ("", "credential") or search.max_minutes:
        return []
    index = parts[0].index
    codes = (code for part in parts for code in part.query.exams + part.query.unlinked_exams)
    unwanted = take_exams(search.exclude, index)[0]
    return [
        Pick(stand_in_for(code, index, None, names.retirement(code)), 0, {}, {})
        for code in dict.fromkeys(codes)
        if code in names.exams() and code not in unwanted and not index.credentials_for(code)
    ]


def _scoring(search: Search, index: Index) -> Scoring:
    query = understand(search, index)
    query.exams, exam_notes = resolve_exams(query.exams, index)
    query.notes += exam_notes
    linked = [record for code in query.exams for record in index.for_exam(code)]
    wants_credential = search.kind == "credential" or query.asks_for_credential
    if query.subjects and all(record.retired and not wants_credential for record in linked):
        query.unlinked_exams, query.exams = query.exams, []  # only the other words can be searched
    return Scoring(query, index)


def _phrases(search: Search, main: Scoring) -> dict[str, Scoring]:
    """The related phrases that match something, and those that we can add ourselves."""
    texts = filter(None, [*search.related, subject_of_exams(main.query.exams, main.index)])
    phrases = {t: _scoring(replace(search, query=t, product=""), main.index) for t in texts}
    return {text: phrase for text, phrase in phrases.items() if _adds_to(main, phrase)}


def _adds_to(main: Scoring, phrase: Scoring) -> bool:
    """A phrase that only repeats the call's product would push the call's topics down."""
    query = phrase.query
    product = main.query.product if main.query.topics and phrase.is_broad else None
    if product and query.product and query.product.products == product.products:
        return False
    return bool(query.subjects or query.exams) and phrase.fits


def _misses_product(main: Scoring) -> bool:
    """True if no record of the product has the query's words, and none of them is a name."""
    query = main.query
    if query.exams or not (query.topics and main.in_product):
        return False
    return main.in_product.isdisjoint(main.text) and not any(t.is_name for t in query.topics)


def _stands_alone(phrase: Scoring) -> bool:
    """A call in everyday words may match nothing, though one of its phrases is a real subject."""
    query = phrase.query
    is_in_a_title = len(query.stems) > 1 and phrase.index.matching("title", [tuple(query.stems)])
    has_product = any(topic.products for topic in query.subjects)
    has_name = any(topic.is_name for topic in query.subjects)
    is_covered = phrase.matches.best_coverage >= ENOUGH_COVERAGE
    return bool(query.exams or has_product or is_in_a_title or (has_name and is_covered))


def _newest_first(ranked: list[Pick], main: Scoring) -> list[Pick]:
    """Only the good matches. Being popular or introductory does not make a match good."""
    relevance = [sum(pick.signals[name] for name in ("text", "product", "exam")) for pick in ranked]
    lowest = GOOD_MATCH * max(relevance, default=0)
    good = [pick for pick, value in zip(ranked, relevance, strict=True) if value >= lowest]
    if not any(pick.record.updated for pick in good):
        main.query.notes.append(
            Note("mismatch", "These have no dates, so they are in the usual order.")
        )
    return sorted(good, key=lambda pick: pick.record.updated, reverse=True)


def _shortest_match(search: Search, index: Index) -> Record | None:
    """The shortest of the results that the search would have without its time limit."""
    if not search.max_minutes:
        return None
    picks = find(replace(search, max_minutes=None), index).picks
    timed = [pick.record for pick in picks if pick.record.minutes]
    return min(timed, key=lambda record: record.minutes or 0, default=None)


def _is_finished(record: Record, finished: Collection[str], passed: set[str]) -> bool:
    if record.exam_code in passed or passed.intersection(exam_codes(record.original_title)):
        return True
    if record.kind == "path" and record.parts and all(uid in finished for uid in record.parts):
        return True
    return record.uid in finished


def _distinct(ranked: list[Pick], limit: int) -> list[Pick]:
    """The best, without repeated titles and with only a few modules of a path that is shown."""
    picks: list[Pick] = []
    for candidate in ranked:
        if len(picks) == limit:
            break
        records = [each.record for each in (*picks, candidate)]
        shown = {record.uid for record in records}
        per_path = Counter(uid for record in records for uid in record.paths if uid in shown)
        pages = math.ceil(len(records) / SHOWN_BY_DEFAULT)
        crowded = max(per_path.values(), default=0) > MODULES_BESIDE_THEIR_PATH * pages
        if not crowded and not any(_same_title(candidate.record, pick.record) for pick in picks):
            picks.append(candidate)
    return picks


def _same_title(one: Record, other: Record) -> bool:
    first, second = (set(words.stems(record.title)) - words.FILLER for record in (one, other))
    return first == second
