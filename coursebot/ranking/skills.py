"""Which modules teach each group of an exam's skills."""

import heapq
import math

from coursebot.catalog import names, words
from coursebot.catalog.index import Index
from coursebot.catalog.page_text import Guide, SkillGroup
from coursebot.catalog.records import Record
from coursebot.ranking.match import records_of
from coursebot.ranking.query import topics_in
from coursebot.ranking.scoring import bm25_scores
from coursebot.ranking.signals import share_of_title

# Weights beside that of BM25 on the group's words, which is 1.
WHOLE_EXAM, IN_PRODUCT, LINKED_TO_EXAM, TITLE_FOCUS = 0.3, 0.6, 0.3, 0.6
SHORTLIST = 15
NEARLY_AS_GOOD = 0.75  # of the best module's score
ENOUGH_OF_A_SKILL = 0.45  # the share of one skill's words, by rarity, that a module must have
MOST_MODULES = 3


def modules_by_group(guide: Guide, code: str, index: Index) -> dict[str, list[Record]]:
    """For each group's name, the modules that teach it, best first. There may be none."""
    groups = [(area.name, group) for area in guide.skills.areas for group in area.groups]
    modules = {number for number, brief in enumerate(index.briefs) if brief.kind == "module"}
    modules -= index.tagged("audience", ["teachers"])
    # A heading such as "Optimize performance" names no product. The exam's title does.
    products = [topic for topic in topics_in(words.split(guide.title), index) if topic.products]
    in_product = set().union(*(records_of(product, index) for product in products))
    linked = index.tagged("exam", [code, *names.related_exams(code)])
    whole = bm25_scores(_stems(" ".join(group.name for _, group in groups), index), index)

    def best_for(area: str, group: SkillGroup) -> list[Record]:
        stems = _stems(" ".join([area, group.name, group.name, *group.skills]), index)
        scores = {
            number: text
            + WHOLE_EXAM * whole.get(number, 0)
            + IN_PRODUCT * (number in in_product)
            + LINKED_TO_EXAM * (number in linked)
            for number, text in bm25_scores(stems, index, among=modules).items()
        }
        shortlist = heapq.nlargest(SHORTLIST, scores, key=scores.__getitem__)
        asked = {*stems, *words.stems(guide.title)}
        for number in shortlist:
            scores[number] += TITLE_FOCUS * share_of_title(index.record(number), asked, index)
        shortlist.sort(key=lambda number: -scores[number])
        skills = [set(_stems(text, index, synonyms=False)) for text in (group.name, *group.skills)]
        good = (n for n in shortlist if scores[n] >= NEARLY_AS_GOOD * scores[shortlist[0]])
        teaching = [r for r in index.at(good) if _teaches_one_of(r, skills, index)]
        return list({record.title: record for record in teaching}.values())[:MOST_MODULES]

    return {group.name: best_for(area, group) for area, group in groups}


def _stems(text: str, index: Index, synonyms: bool = True) -> list[str]:
    """Without general verbs. A renamed product adds the words of its other names."""
    found: list[str] = []
    for topic in topics_in(words.split(text), index):
        own = words.stems(topic.label)
        others = {stem for name in topic.names for stem in name} if synonyms else set()
        found += [*own, *sorted(others.difference(own))]
    return [stem for stem in found if stem not in words.GENERAL and stem not in words.FILLER]


def _teaches_one_of(record: Record, skills: list[set[str]], index: Index) -> bool:
    def weight(stems: set[str]) -> float:
        return math.fsum(map(index.rarity_of_word, stems))

    text = f"{record.original_title} {record.english_summary or record.summary}"
    its_stems = set(words.stems(text))
    return any(s and weight(s & its_stems) >= ENOUGH_OF_A_SKILL * weight(s) for s in skills)
