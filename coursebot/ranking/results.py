"""A whole search: constraints, ranking, variety, and notes on preferences that were not met."""

import json
import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import date
from urllib.parse import quote

from coursebot.catalog import names, words
from coursebot.catalog.index import Index
from coursebot.catalog.records import Course, Record
from coursebot.common.results import Result
from coursebot.common.text import count, shorten
from coursebot.ranking.match import match
from coursebot.ranking.query import Query, product_topic, take_exams, topics_in, understand
from coursebot.ranking.rank import Ranker, Scored

CHARS_PER_RESULT = 490
_MODULES_BESIDE_THEIR_PATH = 2


@dataclass(frozen=True)
class Search:
    query: str = ""
    role: str = ""
    product: str = ""
    level: str = ""
    kind: str = ""
    max_minutes: int | None = None
    exclude: str = ""
    limit: int = 5
    finished: Collection[str] = ()
    usual_level: str = ""  # the profile's: it ranks when the call names no level


class SearchResult(Result):
    courses: list[Course]
    notes: list[str]
    source: str  # catalog, platform or starter
    browse_url: str | None = None  # only when nothing fits


@dataclass
class Results:
    search: Search
    query: Query
    source: str
    picks: list[Scored] = field(default_factory=list)

    def as_result(self, locale: str) -> SearchResult:
        result = SearchResult(courses=[], notes=self.query.notes, source=self.source)
        if not self.picks:
            terms = shorten(f"{self.search.query} {self.search.product}".strip(), 200)
            browse = f"https://learn.microsoft.com/{locale}/training/browse/"
            query = f"?terms={quote(terms, safe='')}" if terms else ""
            return result.model_copy(update={"browse_url": browse + query})
        # Every character costs tokens, so summaries are shortened until the result is small.
        for width in range(200, 0, -20):
            courses = [pick.record.as_course(width) for pick in self.picks]
            result = result.model_copy(update={"courses": courses})
            size = len(json.dumps(result.to_json(), ensure_ascii=False))
            if size <= CHARS_PER_RESULT * max(len(self.picks), 5):
                break
        return result


def find(search: Search, index: Index) -> Results:
    level = search.level or search.usual_level
    query = understand(index, search.query, search.product, search.role, level)
    results, notes = Results(search, query, index.source), query.notes
    query.exams, exam_notes = resolve_exams(query.exams, index)
    notes += exam_notes
    if index.exams.isdisjoint(query.exams) and query.subjects:
        query.exams = []  # the other words are all there is to go on
    matches = match(query.topics, index, product_named=query.product is not None)
    ranker = Ranker(query, matches, index)
    candidates = ranker.candidates()
    if (query.topics and not query.exams and not matches.fits) or not candidates:
        where = "the starter list" if index.source == "starter" else "the catalog"
        notes.append(f"Nothing in {where} fits this search.")
        return results
    if matches.unknown and not query.exams:
        notes.append(f"Nothing mentions {', '.join(repr(t.label) for t in matches.unknown[:3])}.")

    barred = _barred(search, candidates, index)
    if not (allowed := candidates.difference(*barred.values())):
        blamed = " and ".join(constraint for constraint, numbers in barred.items() if numbers)
        notes.append(f"There are matches, but none with {blamed}.")
        return results

    ranked = ranker.rank(allowed, wanted=search.limit + min(len(search.finished), 200))
    unfinished = [each for each in ranked if not is_finished(each.record, search.finished)]
    results.picks = _varied(unfinished, search.limit)
    if done := sum(is_finished(e.record, search.finished) for e in ranked[: 2 * search.limit]):
        notes.append(f"Left out {count(done, 'item')} that the learner has finished.")
    notes += _unmet_preference_notes(results, ranker)
    return results


def is_finished(record: Record, finished: Collection[str]) -> bool:
    if record.kind == "path" and record.parts and all(uid in finished for uid in record.parts):
        return True
    return record.uid in finished


def resolve_exams(codes: list[str], index: Index) -> tuple[list[str], list[str]]:
    """The exams to search, and notes. A neighbouring exam stands in for one with no training."""
    searched, notes = [], []
    for code in codes:
        if retirement := names.retirement(code):
            notes.append(str(retirement))
        searched.append(code)
        if any(index.briefs[n].kind != "credential" for n in index.tagged("exam", [code])):
            continue
        stand_ins = [other for other in names.related_exams(code) if other in index.exams]
        relation = "its successor" if retirement else "the exam that it replaced"
        instead = f"; showing that for {relation}, {stand_ins[0]}" if stand_ins else ""
        notes.append(f"No training was found for exam {code}{instead}.")
        searched += stand_ins[:1]
    return searched, notes


def _barred(search: Search, candidates: set[int], index: Index) -> dict[str, set[int]]:
    """The candidates that each hard constraint rules out. An unknown length fits no limit."""
    briefs, barred = index.briefs, {}
    if kind := search.kind:
        barred[f"kind={kind}"] = {n for n in candidates if briefs[n].kind != kind}
    if limit := search.max_minutes:
        too_long = {n for n in candidates if (briefs[n].minutes or limit + 1) > limit}
        barred[f"max_minutes={limit}"] = too_long
    if search.exclude:
        barred[f"exclude={search.exclude}"] = candidates & _excluded(search.exclude, index)
    return barred


def _excluded(text: str, index: Index) -> set[int]:
    excluded: set[int] = set()
    for part in re.split(r"[,;/]|\b(?:or|nor)\b", text, flags=re.IGNORECASE):
        whole = product_topic(part, index)
        for each in [part] if whole else re.split(r"\band\b", part, flags=re.IGNORECASE):
            codes, each = take_exams(each, index)
            excluded |= index.tagged("exam", codes)
            mentions = []
            for topic in topics_in(words.split(each), index):
                # Vendor-neutral modules carry the bare "azure" tag too, so it proves nothing.
                tags = index.taxonomy.with_children(set(topic.products)) - {"azure"}
                found = index.matching("title summary slug", topic.names)
                mentions.append(found | index.tagged("product", tags))
            excluded |= set.intersection(*mentions) if mentions else set()
    return excluded


def _varied(ranked: list[Scored], limit: int) -> list[Scored]:
    """The best, passing over near-copies and all but a few modules of a path that is shown."""
    picks: list[Scored] = []
    for candidate in ranked:
        if len(picks) == limit:
            break
        records = [each.record for each in (*picks, candidate)]
        shown = {record.uid for record in records}
        per_path = Counter(uid for record in records for uid in record.paths if uid in shown)
        crowded = max(per_path.values(), default=0) > _MODULES_BESIDE_THEIR_PATH * -(-limit // 5)
        if not crowded and not any(_near_copies(candidate.record, pick.record) for pick in picks):
            picks.append(candidate)
    return picks


def _near_copies(one: Record, other: Record) -> bool:
    if one.kind == other.kind == "path" and one.parts and other.parts:
        shared = len(set(one.parts) & set(other.parts))
        if shared >= 0.8 * max(len(one.parts), len(other.parts)):
            return True
    if list(one.parts) == [other.uid] or list(other.parts) == [one.uid]:
        return "credential" not in (one.kind, other.kind)
    first, second = (set(words.stems(record.title)) - words.FILLER for record in (one, other))
    return first == second


def _unmet_preference_notes(results: Results, ranker: Ranker) -> list[str]:
    records, query = [pick.record for pick in results.picks], results.query
    notes = []
    wishes = []
    if results.search.level and query.level:
        wishes.append(
            (f"at {query.level} level", "levels", [query.level in r.levels for r in records])
        )
    if results.search.product and query.product:
        met = [ranker.index.numbers[record.uid] in ranker.in_product for record in records]
        wishes.append((f"about {results.search.product}", "products", met))
    elif results.search.product and not query.exams:
        notes.append(f"{results.search.product!r} is not a product here; it was read as a topic.")
    for wish, others, met in wishes:
        if not all(met):
            share = f"Only {sum(met)} of these matches {'is' if sum(met) == 1 else 'are'}"
            notes.append(
                f"{share if any(met) else 'No good match is'} {wish}; showing other {others}."
            )
    for record in records:
        if record.retires and not record.retired and record.code not in query.exams:
            when = "" if record.retires == date.max.isoformat() else f" on {record.retires}"
            notes.append(f"{record.title} is retiring{when}.")
    return notes
