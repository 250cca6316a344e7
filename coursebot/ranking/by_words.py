"""Ranking a search by its words: understand the call and its phrases, match, and score."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from coursebot.catalog import names, words
from coursebot.catalog.careers import Career, career_named, careers_in
from coursebot.catalog.index import Index
from coursebot.catalog.records import read_level
from coursebot.common.notes import Note
from coursebot.ranking.exam_names import resolve_exams, stand_in_for, subject_of_exams, take_exams
from coursebot.ranking.match import ENOUGH_COVERAGE, ruled_out
from coursebot.ranking.query import Search, understand
from coursebot.ranking.rank import Pick, fuse
from coursebot.ranking.scoring import Scoring

SCORED_FOR_NEWEST = 300
GOOD_MATCH = 0.6  # of the best match


class WordRanking(NamedTuple):
    main: Scoring
    picks: list[Pick]  # best first
    fits: bool  # False if nothing matches, even without the limits
    career: Career | None = None
    is_career: bool = False  # the career's exams are what was searched
    blamed: Sequence[str] = ()  # the limits that have ruled out every match


def rank_by_words(search: Search, index: Index, extra: int = 0) -> WordRanking:
    """`extra` asks for that many more picks than usual."""
    career, codes = _career_and_its_exams(search)
    main = _scoring(search, index)
    phrases = _phrases(search, main)
    if codes:  # the career's training is the search, and the call's own words only add to it
        phrases |= {search.query or search.role: main} if main.fits else {}
        asked_for = " certification" * main.query.asks_for_credential
        main = _scoring(replace(search, query=" ".join(codes) + asked_for, product=""), index)
        main.query.notes = [note._replace(kind="method") for note in main.query.notes]
        phrases |= _phrases(replace(search, related=()), main)
    if not main.fits and (text := next((t for t in phrases if _stands_alone(phrases[t])), None)):
        phrases[text].query.notes[:0] = main.query.notes
        main = phrases.pop(text)  # the call's own words would only add chance matches
    wants_credential = search.kind == "credential" or not words.CREDENTIAL.isdisjoint(
        words.stems(search.query)
    )
    unlisted = _unlisted_exams(search, [main, *phrases.values()]) if wants_credential else []
    if not (main.fits or unlisted):
        return WordRanking(main, [], False, career)
    candidates = main.candidates.union(*(phrase.candidates for phrase in phrases.values()))
    if search.product and _misses_product(main):
        topics = ", ".join(repr(topic.label) for topic in main.query.topics)
        text = f"Nothing about {search.product} mentions {topics}."
        main.query.notes.append(Note("mismatch", text))
        main = Scoring(replace(main.query, topics=[]), index)
        candidates = main.candidates
    if not any(part.may_show_teaching for part in (main, *(() if codes else phrases.values()))):
        candidates = candidates - main.for_others
    barred = ruled_out(search, index, candidates)
    if not ((allowed := candidates.difference(*barred.values())) or unlisted):
        blamed = [name for name, numbers in barred.items() if numbers]
        return WordRanking(main, [], bool(blamed), career, bool(codes), blamed)
    ranked = fuse(main, phrases, allowed, extra + (SCORED_FOR_NEWEST if search.newest else 0))
    ranked = _newest_first(ranked, main) if search.newest else ranked
    if codes and not search.newest:
        ranked = _each_exam_first(ranked, main, wants_credential)
    is_first_named = any(set(p.record.codes) & set(main.query.exams[:1]) for p in ranked[:1])
    at = int(is_first_named and ranked[0].record.kind == "credential")
    ranked[at:at] = unlisted
    asked = set(main.query.exams if wants_credential else ())
    ranked.sort(key=lambda pick: pick.record.retired and asked.isdisjoint(pick.record.codes))
    return WordRanking(main, ranked, True, career, bool(codes))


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
