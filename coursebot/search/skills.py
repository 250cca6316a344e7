"""Which modules teach each group of an exam's skills."""

import heapq
import math
from collections.abc import Set
from functools import lru_cache
from statistics import fmean
from typing import NamedTuple

from coursebot.catalog import names, words
from coursebot.catalog.index import Index
from coursebot.catalog.page_text import Guide, SkillGroup
from coursebot.catalog.records import Record
from coursebot.catalog.taxonomy import contains
from coursebot.catalog.words import Phrase
from coursebot.search.matching import records_of
from coursebot.search.topics import topics_in

Shares = dict[str, float]  # each word's share of a text. Rare words have more.

# Weights beside that of BM25 on the group's words, which is 1.
IN_PRODUCT = 0.7
LINKED_TO_EXAM = 0.25
TITLE_FOCUS = 0.5
SKILLS_TAUGHT = 1.2
SHORTLIST = 15
NEARLY_AS_GOOD = 0.75  # of the best module's score
ENOUGH_OF_A_SKILL = 0.38  # a module must have this share of one skill's words
MOST_MODULES = 3
COMMON_WORD_SHARE = 0.2  # a word that is in more of the records is slow to score, and says little


def modules_by_group(guide: Guide, code: str, index: Index) -> list[list[Record]]:
    """Return, for each group of the guide, the modules that teach it, best first, if any."""
    candidates = _candidates(guide, code, index)
    found = []
    for area in guide.skills.areas:
        for group in area.groups:
            records = _best_for(area.name, group, guide, candidates, index)
            found.append((area.name, group, records))
    home_area = {records[0].uid: area_name for area_name, _, records in found if records}

    by_group = []
    for area_name, group, records in found:
        kept = records[:1]
        for record in records[1:]:
            # The best module of another area may share only a few words with this group.
            is_of_this_area = home_area.get(record.uid, area_name) == area_name
            if is_of_this_area or _title_names(record, group, index):
                kept.append(record)
        by_group.append(kept[:MOST_MODULES])
    return by_group


class _Candidates(NamedTuple):
    """The records that matter for an exam, by their numbers in the index."""

    modules: set[int]  # those that may be chosen
    in_product: set[int]
    linked_to_exam: set[int]


def _candidates(guide: Guide, code: str, index: Index) -> _Candidates:
    modules = index.tagged("kind", ["module"]) - index.tagged("audience", ["teachers"])
    # A heading such as "Optimize performance" names no product. The exam's title does.
    in_product: set[int] = set()
    for topic in topics_in(words.split(guide.title), index):
        if topic.products:
            in_product.update(records_of(topic, index))
    linked = index.tagged("exam", [code, *names.related_exams(code)])
    unrelated = _about_other_products(guide, index) - linked
    return _Candidates(modules - unrelated, in_product, linked)


def _best_for(
    area: str, group: SkillGroup, guide: Guide, candidates: _Candidates, index: Index
) -> list[Record]:
    """Return the best module for the group, and those that are nearly as good."""
    stems = sorted(set(_stems(" ".join([area, group.name, *group.skills]), index)))
    scores = _bm25(stems, candidates.modules, index)
    for number in candidates.in_product.intersection(scores):
        scores[number] += IN_PRODUCT
    for number in candidates.linked_to_exam.intersection(scores):
        scores[number] += LINKED_TO_EXAM

    skills = _skills(group, index)
    asked = {*stems, *words.stems(guide.title)}
    teaching = []
    for number in heapq.nlargest(SHORTLIST, scores, key=scores.__getitem__):
        record = index.record(number)
        shares = _shares_taught(record, skills)
        title = set(words.stems(record.original_title)) - words.PLAIN
        focus = _share_among(_shares(title, index), asked)
        score = scores[number] + TITLE_FOCUS * focus + SKILLS_TAUGHT * fmean(shares)
        if max(shares) >= ENOUGH_OF_A_SKILL:
            teaching.append((score, record))
    teaching.sort(key=lambda each: -each[0])

    best_score = teaching[0][0] if teaching else 0
    by_title: dict[str, Record] = {}
    for score, record in teaching:
        if score >= NEARLY_AS_GOOD * best_score:
            by_title.setdefault(record.title, record)
    return list(by_title.values())


def _title_names(record: Record, group: SkillGroup, index: Index) -> bool:
    """Tell whether the module's title has a word of the group's name."""
    stems = set(_stems(group.name, index, synonyms=False))
    return not stems.isdisjoint(words.stems(record.original_title))


def _bm25(stems: list[str], among: set[int], index: Index) -> dict[int, float]:
    """Return the scores of these records, as shares of the best one's."""
    common = COMMON_WORD_SHARE * index.size
    stems = [stem for stem in stems if index.frequencies.get(stem, 0) < common] or stems
    scores = {number: score for number, score in index.bm25(zip(stems)).items() if number in among}
    best = max(scores.values(), default=1)
    return {number: score / best for number, score in scores.items()}


def _about_other_products(guide: Guide, index: Index) -> set[int]:
    """Return the records whose titles name only products that the guide does not name.

    Such a module may share everyday words with a skill, as "tables" or "roles".
    """
    texts = [guide.title, guide.skills.audience]
    for area in guide.skills.areas:
        for group in area.groups:
            texts += [group.name, *group.skills]
    said = words.stems(" ; ".join(texts))
    return _of_other_families(said, index) | _of_other_single_products(said, index)


def _of_other_families(said: Phrase, index: Index) -> set[int]:
    """Return the records whose titles name a product of another family, and none that is said."""
    products = index.taxonomy.full_names
    families = index.taxonomy.parents

    def with_families(tags: Set[str]) -> set[str]:
        return {*tags, *(families.get(tag, tag) for tag in tags)}

    named: set[str] = set()
    for name, tags in products.items():
        if contains(said, name):
            named.update(tags)
    near = with_families(named)
    ours = [name for name, tags in products.items() if tags & named]
    others = [
        name for name, tags in products.items() if tags and near.isdisjoint(with_families(tags))
    ]
    return index.matching("title", others) - index.matching("title", ours)


def _of_other_single_products(said: Phrase, index: Index) -> set[int]:
    """Return the records whose titles name single products, but none that is said.

    A family's name, such as Azure, is in many titles and says nothing of the product.
    """
    families = set(index.taxonomy.parents.values())
    ours = []
    others = []
    for name, tags in index.taxonomy.full_names.items():
        if not tags or not tags.isdisjoint(families):
            continue
        if _is_mentioned(name, said):
            ours.append(name)
        else:
            others.append(name)
    return index.matching("title", others) - index.matching("title", ours)


def _is_mentioned(product: Phrase, said: Phrase) -> bool:
    """Tell whether the product is said. Its brand, which is its first word, may be left out."""
    return contains(said, product[1:] or product)


def how_well_taught(records: list[Record], group: SkillGroup, index: Index) -> list[float]:
    """Return how well each module teaches the group, from 0 to 1.

    It is 0 unless the module has enough of one skill's words.
    """
    skills = _skills(group, index)
    shares = (_shares_taught(record, skills) for record in records)
    return [fmean(each) if max(each) >= ENOUGH_OF_A_SKILL else 0 for each in shares]


def _skills(group: SkillGroup, index: Index) -> list[Shares]:
    return [_shares_of_skill(text, index) for text in (group.name, *group.skills)]


@lru_cache(maxsize=1000)
def _shares_of_skill(text: str, index: Index) -> Shares:
    return _shares(set(_stems(text, index, synonyms=False)), index)


@lru_cache(maxsize=1000)  # a plan asks for the same groups several times
def _stems(text: str, index: Index, *, synonyms: bool = True) -> list[str]:
    """Return the stems, without general verbs. `synonyms` adds a product's other names."""
    found: list[str] = []
    for topic in topics_in(words.split(text), index):
        own = words.stems(topic.label)
        others = {stem for name in topic.names for stem in name} if synonyms else set()
        found += [*own, *sorted(others.difference(own))]
    return [stem for stem in found if stem not in words.GENERAL and stem not in words.FILLER]


def _shares_taught(record: Record, skills: list[Shares]) -> list[float]:
    stems = _stems_of(f"{record.original_title} {record.english_summary or record.summary}")
    return [_share_among(skill, stems) for skill in skills]


@lru_cache(maxsize=1000)
def _stems_of(text: str) -> frozenset[str]:
    return frozenset(words.stems(text))


def _shares(stems: set[str], index: Index) -> Shares:
    rarities = {stem: index.rarity_of_word(stem) for stem in stems}
    whole = math.fsum(rarities.values())
    return {stem: rarity / whole for stem, rarity in rarities.items()}


def _share_among(shares: Shares, stems: Set[str]) -> float:
    if stems.isdisjoint(shares):
        return 0
    return math.fsum([share for stem, share in shares.items() if stem in stems])
