"""Ranking: a record's score is the weighted sum of a few named signals, most from 0 to 1."""

import heapq
import math
from dataclasses import dataclass

from coursebot.catalog import names, words
from coursebot.catalog.build import is_introductory
from coursebot.catalog.index import Index
from coursebot.catalog.records import GUIDE_KINDS, LEVELS, Record
from coursebot.ranking.match import Matches, evidence_for, records_of
from coursebot.ranking.query import Query

WEIGHTS = {
    "text": 3.0,  # the topics are in its title, summary or tags, rare ones counting most
    "phrase": 0.6,  # ... and stand side by side as they were asked
    "focus": 1.0,  # its title is about little else
    "neighbours": 1.0,  # its modules, or the paths that hold it, match too
    "exam": 6.0,  # it prepares for the exam, early steps first
    "product": 2.5,  # it is tagged with the product or, better, named after it
    "other product": -0.7,  # its title names a product that nobody asked for
    "start": 1.5,  # it comes early in the subject's entry-level exam training
    "first step": 1.0,  # an introduction, for a broad or beginner's question
    "level": 0.5,
    "role": 0.8,  # it is for the role, which says more the fewer records are
    "path": 0.3,  # a path is more of an answer than a module
    "popular": 1.0,
    "classroom": -0.8,  # written for teachers, and none is asking
}
_SHORTLIST = 80
_PLAIN = words.FILLER | words.INTRODUCTORY | words.GENERAL
_BRANDS = frozenset(words.stems("Microsoft Azure"))
_TEACHING = frozenset(words.stems("teacher educator classroom school education student pupil"))


@dataclass(frozen=True)
class Scored:
    record: Record
    signals: dict[str, float]  # already weighted

    @property
    def score(self) -> float:
        return sum(self.signals.values())


class Ranker:
    def __init__(self, query: Query, matches: Matches, index: Index) -> None:
        self.query, self.matches, self.index = query, matches, index
        product = query.product
        self.in_product = records_of(product, index) if product else set()
        self._about_product = evidence_for(product, index) if product else {}
        self._product_tags = index.taxonomy.with_children(set(product.products if product else ()))
        self._in_exam = index.tagged("exam", query.exams)
        self._in_role = index.tagged("role", query.role_ids)
        self._in_level = index.tagged("level", filter(None, [query.level]))
        self._asked = {word for topic in query.subjects for name in topic.names for word in name}
        self._asked = self._asked or set(words.stems(query.role or ""))
        self._is_broad = len(query.topics) <= (0 if query.product else 1) and not query.exams
        self._starts, self._start_strength = self._starting_exams()
        self._in_start = index.tagged("exam", self._starts)
        role_rarity = min(1, index.rarity(len(self._in_role)) / 3)
        self._role_strength = 2 * role_rarity**2 if self._is_broad else role_rarity
        self._teaching = "educator" in (query.role or "") or bool(_TEACHING & self._asked)
        # No record holds all of a long query, so matches are measured against the best one.
        best = max(matches.text.values(), default=1.0)
        self._text = {number: value / best for number, value in matches.text.items()}

    def rank(self, allowed: set[int], wanted: int) -> list[Scored]:
        """The best of the allowed candidates: enough of them to choose `wanted` from."""
        shortlist = heapq.nlargest(_SHORTLIST + 2 * wanted, sorted(allowed), key=self._rough)
        scored = map(self._score, shortlist, self.index.at(shortlist))
        return sorted(scored, key=lambda each: (each.record.retired, -each.score, each.record.uid))

    def candidates(self) -> set[int]:
        if self.query.exams:
            return self._in_exam
        if self.query.topics:
            coverage = self.matches.coverage
            floor = 0.3 * max(coverage.values(), default=0)
            return {n for n, share in coverage.items() if share >= floor or n in self.in_product}
        if self.query.product:
            return self.in_product
        return set(range(len(self.index.briefs)))

    def _rough(self, number: int) -> float:
        """A quick estimate of the score, from sets alone."""
        return (
            WEIGHTS["text"] * self._text.get(number, 0)
            + WEIGHTS["product"] * self._product_fit(number)
            + 0.5 * (number in self._in_start)
            + WEIGHTS["level"] * (number in self._in_level)
            + WEIGHTS["role"] * (number in self._in_role) * self._role_strength
            + self.index.briefs[number].appeal
        )

    def _score(self, number: int, record: Record) -> Scored:
        query = self.query
        wants_first_step = query.level in (None, "beginner") and not query.exams
        need_for_intro = 1 if self._is_broad or query.introductory else 0.4 if query.level else 0.15
        start = wants_first_step * self._start_strength * _preparation(record, self._starts, 0.3)
        # The training to start a subject on is about that subject, whatever its title says.
        certainty = start if self._start_strength == 1 else 0
        focus = 0 if query.exams else max(self._focus(record), start)
        values = {
            "text": max(self._text.get(number, 0), certainty) if query.topics else 0,
            "phrase": self.matches.phrases.get(number, 0),
            "focus": focus,
            "neighbours": self._neighbours_match(record),
            "exam": _preparation(record, query.exams, fade=0.02),
            "product": max(self._product_fit(number), certainty) if query.product else 0,
            "other product": self._names_other_product(record) * (1 if query.product else 0.5),
            "start": start,
            "first step": wants_first_step
            * need_for_intro
            * _first_step(record)
            * (0.5 + focus / 2),
            "level": _level_fit(record, query.level),
            "role": (number in self._in_role) * self._role_strength,
            "path": (record.kind == "path") * (2 if self._is_broad else 1),
            "popular": 0.5 if record.popularity is None or query.exams else record.popularity,
            "classroom": not self._teaching and _is_for_teachers(record),
        }
        return Scored(
            record, {name: WEIGHTS[name] * value for name, value in values.items() if value}
        )

    def _product_fit(self, number: int) -> float:
        """With a topic, being in the product is what counts; without, being about it."""
        share = 0.7 if self.query.topics else 0.3
        about = self._about_product.get(number, 0)
        return share * (number in self.in_product) + (1 - share) * about

    def _names_other_product(self, record: Record) -> bool:
        if self.query.exams or not self.query.subjects:
            return False
        taxonomy = self.index.taxonomy
        return any(
            set(name) - self._asked - _BRANDS and not taxonomy.full_names[name] & self._product_tags
            for name in taxonomy.named_in(words.stems(record.original_title))
        )

    def _focus(self, record: Record) -> float:
        best = 0.0
        for title in filter(None, (record.title, record.english_title)):
            subject = set(words.stems(title)) - _PLAIN
            if asked := subject & self._asked:
                best = max(best, self._weight(asked) / self._weight(subject))
        return best

    def _weight(self, stems: set[str]) -> float:
        frequencies = self.index.frequencies
        return math.fsum(self.index.rarity(frequencies.get(stem, 0)) for stem in stems)

    def _neighbours_match(self, record: Record) -> float:
        numbers = self.index.numbers
        others = (uid for uid in record.parts or record.paths if uid in numbers)
        texts = [self._text.get(numbers[uid], 0) for uid in others]
        if not texts:
            return self._text.get(self.index.numbers[record.uid], 0) / 2
        return (max(texts) + sum(texts) / len(texts)) / 2 if record.parts else max(texts) * 0.8

    def _starting_exams(self) -> tuple[list[str], float]:
        """A subject's starting exams count in full when it is all that was asked; a role's less."""
        starts, query = names.starts(), self.query
        # "AI on Azure" is as broad as "AI".
        on_azure = query.product and "azure" in query.product.products and len(query.topics) == 1
        for subject in query.subjects[:1] if self._is_broad or on_azure else []:
            if known := next((name for name in subject.names if name in starts), None):
                return starts[known], 1
        role = words.stems(query.role or "")
        return starts.get(role, []), 0.8 if self._is_broad else 0.5


def _preparation(record: Record, exams: list[str], fade: float) -> float:
    """Paths in their order, with the course and the credential just after the first few."""
    links = [record.exams[code] for code in exams if code in record.exams]
    if record.kind in GUIDE_KINDS:
        return 0.88 if links else 0
    return max((certainty / (1 + fade * min(step, 12)) for certainty, step in links), default=0)


def _first_step(record: Record) -> float:
    return 0.7 * is_introductory(record) + 0.3 * ("beginner" in record.levels)


def _level_fit(record: Record, level: str | None) -> float:
    if level is None or not record.levels:
        return 0
    distance = min(abs(LEVELS.index(level) - LEVELS.index(own)) for own in record.levels)
    # Harder material is scarce, so a wish for it has to weigh more to be heard.
    return (1 - distance) * (1 if level == "beginner" else 2)


def _is_for_teachers(record: Record) -> bool:
    teaching = [role for role in record.roles if "educator" in role or role == "school-leader"]
    return bool(teaching) and 3 * len(teaching) >= len(record.roles)
