"""Joining the ranking by words with meaning, and with the needs table."""

import heapq
from collections import defaultdict
from dataclasses import replace
from typing import TYPE_CHECKING

from coursebot.catalog.needs import Need
from coursebot.catalog.records import LEVELS, Record
from coursebot.common.speech import is_english
from coursebot.ranking.by_words import WordRanking, rank_by_words
from coursebot.ranking.distinct import distinct
from coursebot.ranking.match import records_of, ruled_out
from coursebot.ranking.needs import need_by_words
from coursebot.ranking.query import Query, Search
from coursebot.ranking.rank import POSITION_OFFSET, Pick

if TYPE_CHECKING:
    from coursebot.meaning.space import Sense, Space

# What the first place in each ranking by words is worth, beside a cosine.
WORDS, WORDS_IF_BROAD, NAMES, SUBJECTS_OF_THE_NEED = 0.3, 3.0, 0.1, 0.25
NAMES_IF_ALL = 0.4  # is added, by the share of the topics that are names
NEEDS, NEEDS_BESIDE_PHRASES = 1.0, 0.3  # for the cosine with the nearest needs' subjects
AUDIENCE, LEVEL_STEP, TEACHING = 0.15, 0.06, 0.1
NEARLY_AS_NEAR = 0.7  # of the nearest record's score
PLACES_COUNTED, NEAREST_TAKEN, NEWEST_AMONG = 20, 40, 15
LONGEST_KEYWORDS = 5  # topics
SHORT_TEXT, LONG_TEXT = 8, 20  # words
# Below these, the catalog does not teach it. The cosines of a longer text are lower.
# A text whose words are all in the catalog has the lowest floor too.
FLOOR_OF_A_CALL = 0.56
FLOOR_OF_KEYWORDS, FLOOR_OF_A_SENTENCE = 0.97, 0.68  # the nearest record's plus the nearest need's
BUSINESS_ROLES = frozenset({"business-user", "business-owner", "business-leader"})


def is_a_sentence(query: Query) -> bool:
    return len(query.topics) > LONGEST_KEYWORDS


def joined(
    search: Search, by_words: WordRanking, space: "Space | None", extra: int
) -> tuple[WordRanking, Need | None]:
    """Also returns the need that was used. For an exam or a career, the words say it all."""
    query, text = by_words.main.query, f"{search.product} {search.query}".strip()
    is_settled = query.exams or query.unlinked_exams or by_words.is_career
    is_sure = by_words.fits and (search.newest or not space) and not is_a_sentence(query)
    is_sure = is_sure or (bool(search.related) and not space)
    if is_settled or is_sure or not search.query or any(p.number is None for p in by_words.picks):
        return by_words, None
    sense = space.sense_of(text, search.related, search.role) if space else None
    if sense and not _is_taught(search, by_words, sense):
        query.notes[:] = [note for note in query.notes if note.kind != "spelling"]
        return by_words._replace(picks=[], fits=False), None
    need = sense.need if sense else need_by_words(text)
    rankings = _rankings(search, by_words, need, extra)
    if not (sense or any(ranking.fits for _, ranking in rankings.values())):
        return by_words, None
    picks, blamed = _scored(search, by_words, rankings, sense, extra)
    if search.newest:
        picks = sorted(picks[:NEWEST_AMONG], key=lambda pick: pick.record.updated, reverse=True)
    if is_a_sentence(query) or not by_words.fits:  # these were about the words alone
        query.notes[:] = [note for note in query.notes if note.kind != "spelling"]
    return by_words._replace(picks=picks, fits=True, blamed=blamed), need


def _rankings(
    search: Search, by_words: WordRanking, need: Need | None, extra: int
) -> dict[str, tuple[float, WordRanking]]:
    """By name, each with its weight. A model's phrases already do the work of the other two."""
    main = by_words.main
    is_broad = main.is_broad and main.fits and not search.related
    rankings = {"words": (WORDS_IF_BROAD if is_broad else WORDS, by_words)}
    if is_broad or (search.related and by_words.fits):
        return rankings
    names = [topic.label for topic in main.query.topics if topic.is_name]
    if 0 < len(names) < len(main.query.topics):
        weight = NAMES + NAMES_IF_ALL * len(names) / len(main.query.topics)
        only_names = replace(search, query=" ".join(names))
        rankings["names"] = weight, rank_by_words(only_names, main.index, extra)
    if need:
        subjects = replace(search, query=need.subjects[0], related=need.subjects[1:], product="")
        rankings["need"] = SUBJECTS_OF_THE_NEED, rank_by_words(subjects, main.index, extra)
    return rankings


def _is_taught(search: Search, by_words: WordRanking, sense: "Sense") -> bool:
    query = by_words.main.query
    products = (topic for topic in query.subjects if topic.products)
    names_a_product = any(records_of(product, by_words.main.index) for product in products)
    if (names_a_product and (by_words.fits or not search.related)) or (
        by_words.fits and by_words.main.is_broad
    ):
        return True
    if search.related:
        return sense.best >= FLOOR_OF_A_CALL
    if by_words.fits and not is_a_sentence(query):
        return True
    if any(topic.is_name for topic in query.topics):
        unknown = (topic.label for topic in by_words.main.matches.unknown)
        if len(said := search.query.split()) > SHORT_TEXT:  # here slang is likelier than a name
            unknown = (word for word in unknown if word not in said)
        if all(map(is_english, filter(str.isascii, unknown))):  # no other maker's product is named
            return True
    length = (len(search.query.split()) - SHORT_TEXT) / (LONG_TEXT - SHORT_TEXT)
    length = min(max(length, 0), 1) if by_words.main.matches.unknown else 1
    floor = FLOOR_OF_KEYWORDS + length * (FLOOR_OF_A_SENTENCE - FLOOR_OF_KEYWORDS)
    return sense.best + sense.nearness >= floor


def _scored(
    search: Search,
    by_words: WordRanking,
    rankings: dict[str, tuple[float, WordRanking]],
    sense: "Sense | None",
    extra: int,
) -> tuple[list[Pick], list[str]]:
    """The picks, best first, and the limits that have ruled out some of the nearest records."""
    main, index = by_words.main, by_words.main.index
    signals: dict[int, dict[str, float]] = defaultdict(dict)
    places: dict[int, dict[str, int]] = defaultdict(dict)
    for name, (weight, ranking) in rankings.items():
        best = {pick.number: pick for pick in distinct(ranking.picks, PLACES_COUNTED)}
        for place, pick in enumerate((best | {p.number: p for p in ranking.picks}).values(), 1):
            if pick.number is not None:
                signals[pick.number][name] = weight * POSITION_OFFSET / (POSITION_OFFSET + place)
                places[pick.number][name] = place
    blamed = [limit for _, ranking in rankings.values() for limit in ranking.blamed]
    if sense:
        teaches = any(ranking.main.may_show_teaching for _, ranking in rankings.values())
        needs = NEEDS_BESIDE_PHRASES if search.related else NEEDS
        scores = [
            own + needs * other for own, other in zip(sense.similarity, sense.by_needs, strict=True)
        ]
        # The limits come after the nearest are chosen, or they would bring in what is far away.
        numbers = set(range(len(scores))) - (set() if teaches else main.for_others)
        nearest = set(heapq.nlargest(NEAREST_TAKEN + extra, numbers, key=scores.__getitem__))
        lowest = NEARLY_AS_NEAR * max(map(scores.__getitem__, nearest), default=0)
        nearest = {number for number in nearest if scores[number] >= lowest}
        barred = ruled_out(search, index, nearest)
        blamed += [limit for limit, out in barred.items() if out]
        for number in nearest.difference(*barred.values()).union(signals):
            signals[number] |= {
                "meaning": sense.similarity[number],
                "needs": needs * sense.by_needs[number],
                "suits": _suitability(index.record(number), main.query, sense)
                - TEACHING * (number in main.for_others),
            }
    picks = [
        Pick(index.record(n), sum(own.values()), places[n], own, n) for n, own in signals.items()
    ]
    picks.sort(key=lambda pick: (pick.record.retired, -pick.score, pick.number))
    return picks, list(dict.fromkeys(blamed))


def _suitability(record: Record, query: Query, sense: "Sense") -> float:
    steps = [
        abs(LEVELS.index(query.level) - LEVELS.index(own)) for own in record.levels if query.level
    ]
    is_for_them = sense.is_for_business_users and not BUSINESS_ROLES.isdisjoint(record.roles)
    return AUDIENCE * is_for_them - LEVEL_STEP * min(steps, default=0)
