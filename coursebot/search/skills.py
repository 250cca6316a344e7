"""Which modules teach each group of an exam's skills."""

import heapq
import math
from collections.abc import Set
from functools import lru_cache
from statistics import fmean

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
IN_PRODUCT, LINKED_TO_EXAM, TITLE_FOCUS, SKILLS_TAUGHT = 0.7, 0.25, 0.5, 1.2
SHORTLIST = 15
NEARLY_AS_GOOD = 0.75  # of the best module's score
ENOUGH_OF_A_SKILL = 0.38  # a module must have this share of one skill's words
MOST_MODULES = 3
COMMON_WORD_SHARE = 0.2  # a word that is in more of the records is slow to score, and says little


def modules_by_group(guide: Guide, code: str, index: Index) -> list[list[Record]]:
    """For each group of the guide, the modules that teach it, best first. There may be none."""
    groups = [(area.name, group) for area in guide.skills.areas for group in area.groups]
    modules = index.tagged("kind", ["module"])
    modules -= index.tagged("audience", ["teachers"])
    # A heading such as "Optimize performance" names no product. The exam's title does.
    products = [topic for topic in topics_in(words.split(guide.title), index) if topic.products]
    in_product = set().union(*(records_of(product, index) for product in products))
    linked = index.tagged("exam", [code, *names.related_exams(code)])

    modules -= _about_other_products(guide, index) - linked

    def best_for(area: str, group: SkillGroup) -> list[Record]:
        stems = sorted(set(_stems(" ".join([area, group.name, *group.skills]), index)))
        scores = {
            number: text + IN_PRODUCT * (number in in_product) + LINKED_TO_EXAM * (number in linked)
            for number, text in _bm25(stems, modules, index).items()
        }
        skills = _skills(group, index)
        asked, teaching = {*stems, *words.stems(guide.title)}, []
        for number in heapq.nlargest(SHORTLIST, scores, key=scores.__getitem__):
            record = index.record(number)
            shares = _shares_taught(record, skills)
            title = set(words.stems(record.original_title)) - words.PLAIN
            focus = _share_among(_shares(title, index), asked)
            score = scores[number] + TITLE_FOCUS * focus + SKILLS_TAUGHT * fmean(shares)
            if max(shares) >= ENOUGH_OF_A_SKILL:
                teaching.append((score, record))
        teaching.sort(key=lambda each: -each[0])
        good = (record for score, record in teaching if score >= NEARLY_AS_GOOD * teaching[0][0])
        different: dict[str, Record] = {}
        for record in good:
            different.setdefault(record.title, record)
        return list(different.values())

    found = [(area, group, best_for(area, group)) for area, group in groups]
    home_area = {records[0].uid: area for area, _, records in found if records}

    def belongs(record: Record, area: str, group: SkillGroup) -> bool:
        """The best module of another area may share only a few words with this group."""
        is_named = set(_stems(group.name, index, False)) & set(words.stems(record.original_title))
        return home_area.get(record.uid, area) == area or bool(is_named)

    return [
        [r for at, r in enumerate(records) if not at or belongs(r, area, group)][:MOST_MODULES]
        for area, group, records in found
    ]


def _bm25(stems: list[str], among: set[int], index: Index) -> dict[int, float]:
    """Return the scores of these records, as shares of the best one's."""
    common = COMMON_WORD_SHARE * index.size
    stems = [stem for stem in stems if index.frequencies.get(stem, 0) < common] or stems
    scores = {number: score for number, score in index.bm25(zip(stems)).items() if number in among}
    best = max(scores.values(), default=1)
    return {number: score / best for number, score in scores.items()}


def _about_other_products(guide: Guide, index: Index) -> set[int]:
    """The records whose title names a product, where the guide names no product of that title.

    Such a module may share everyday words with a skill, as "tables" or "roles".
    """
    groups = [group for area in guide.skills.areas for group in area.groups]
    texts = [guide.title, guide.skills.audience, *(t for g in groups for t in (g.name, *g.skills))]
    said = words.stems(" ; ".join(texts))
    products, families = index.taxonomy.full_names, index.taxonomy.parents
    named = {tag for name, tags in products.items() if contains(said, name) for tag in tags}
    # A family's name, such as Azure, is in many titles and says nothing of the product.
    parts = {
        name: tags for name, tags in products.items() if tags and tags.isdisjoint(families.values())
    }
    near = named | {families.get(tag, tag) for tag in named}
    other_families = [
        name
        for name, tags in products.items()
        if tags and near.isdisjoint({*tags, *(families.get(tag, tag) for tag in tags)})
    ]
    other_parts = [name for name, tags in parts.items() if not _is_mentioned(name, said)]
    ours = [name for name, tags in products.items() if tags & named]
    our_parts = [name for name in parts if name not in other_parts]
    of_other_families = index.matching("title", other_families) - index.matching("title", ours)
    return of_other_families | (
        index.matching("title", other_parts) - index.matching("title", our_parts)
    )


def _is_mentioned(product: Phrase, said: Phrase) -> bool:
    """A guide may leave out the brand, which is the first word of a product's name."""
    return contains(said, product[1:] or product)


def how_well_taught(records: list[Record], group: SkillGroup, index: Index) -> list[float]:
    """For each module, from 0 to 1. It is 0 unless the module has enough of one skill's words."""
    skills = _skills(group, index)
    shares = (_shares_taught(record, skills) for record in records)
    return [fmean(each) if max(each) >= ENOUGH_OF_A_SKILL else 0 for each in shares]


def _skills(group: SkillGroup, index: Index) -> list[Shares]:
    return [_shares_of_skill(text, index) for text in (group.name, *group.skills)]


@lru_cache(maxsize=1000)
def _shares_of_skill(text: str, index: Index) -> Shares:
    return _shares(set(_stems(text, index, synonyms=False)), index)


@lru_cache(maxsize=1000)  # a plan asks for the same groups several times
def _stems(text: str, index: Index, synonyms: bool = True) -> list[str]:
    """Without general verbs. A renamed product adds the words of its other names."""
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
