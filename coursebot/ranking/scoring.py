"""One query, resolved against the catalog: all that the signals need to know about it."""

from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

from coursebot.catalog import names, words
from coursebot.catalog.index import FIELDS, Index
from coursebot.ranking.match import (
    FIELD_EVIDENCE,
    Matches,
    evidence_for,
    match,
    other_words_with_its_stem,
    records_of,
)
from coursebot.ranking.query import Query

LOWEST_COVERAGE = 0.3  # of the best record's coverage; below it, a record is not a candidate
# BM25 skips a word that is in this share of the records: it is slow and says little.
COMMON_WORD_SHARE = 0.2
SUBJECT_OF_TEACHERS = 0.7  # of the titles that have it
BM25_WEIGHTS = {"title": 3, "summary": 1, "tags": 0.7, "slug": 0.7, "context": 0.5}


@dataclass
class Scoring:
    """Records are given as row numbers of the index."""

    query: Query
    index: Index
    # A cache, filled by the code that scores the records.
    signal_values: dict[int, dict[str, float]] = field(default_factory=dict, kw_only=True)

    @cached_property
    def matches(self) -> Matches:
        return match(self.query.topics, self.index, product_named=bool(self.query.product))

    @property
    def text(self) -> dict[int, float]:
        """How well each record's text matches, from 0 to 1."""
        return self.matches.text

    @cached_property
    def candidates(self) -> set[int]:
        if self.query.exams:
            return self.in_exam
        if self.query.topics:
            coverage = self.matches.coverage
            lowest = LOWEST_COVERAGE * max(coverage.values(), default=0)
            found = {n for n, share in coverage.items() if share >= lowest or n in self.in_product}
            if len(self.query.topics) == 2 and self.with_a_pair:
                # The two words are one term, like "prompt engineering". The rarer one is needed.
                rarer = min(self.matches.evidence, key=len)
                found.intersection_update(rarer)
            return found | self.named_after_a_pair
        return self.in_product if self.query.product else set(range(len(self.index.briefs)))

    @property
    def fits(self) -> bool:
        by_topics = self.query.topics and not self.query.exams
        return bool(self.candidates) and (self.matches.fits or not by_topics)

    @cached_property
    def is_broad(self) -> bool:
        """One subject or none, and no exam."""
        return len(self.query.subjects) <= 1 and not self.query.exams

    @cached_property
    def is_for_teaching(self) -> bool:
        return "educator" in (self.query.role or "") or self.query.mentions_teaching

    @cached_property
    def may_show_teaching(self) -> bool:
        """Teachers' material is left out, unless the subject is one that it nearly alone has."""
        titled = (self.index.matching("title", topic.names) for topic in self.query.subjects)
        teachers = self.index.tagged("audience", ["teachers"])
        shares = (len(found & teachers) / len(found) for found in titled if found)
        return self.is_for_teaching or any(share >= SUBJECT_OF_TEACHERS for share in shares)

    @cached_property
    def stems(self) -> set[str]:
        asked = {word for topic in self.query.subjects for name in topic.names for word in name}
        return asked or set(words.stems(self.query.role or ""))

    @cached_property
    def in_product(self) -> set[int]:
        return records_of(self.query.product, self.index) if self.query.product else set()

    @cached_property
    def about_product(self) -> dict[int, float]:
        """A product's usual first training is about it, whatever its titles say."""
        if not self.query.product:
            return {}
        first_training = self.index.tagged("exam", self.start_of_subject)
        surely = dict.fromkeys(first_training, FIELD_EVIDENCE["title"])
        found = evidence_for(self.query.product, self.index)
        return surely | {n: max(value, surely.get(n, 0)) for n, value in found.items()}

    @cached_property
    def with_a_pair(self) -> set[int]:
        """Endings count here: "managed identities" is not "manage identities"."""

        def spelled(text: str) -> str:
            return f" {' '.join(map(words.singular, words.split(text)))} "

        topics = [] if self.query.exams else self.query.topics
        pairs = [f"{first.label} {second.label}" for first, second in pairwise(topics)]
        return {
            number
            for pair in pairs
            for number in self.index.matching("title", [words.stems(pair)])
            if spelled(pair) in spelled(self.index.record(number).original_title)
        }

    @cached_property
    def named_after_a_pair(self) -> set[int]:
        """The records whose title has such a pair, and no subject that the query lacks."""
        titles = ((n, self.index.record(n).original_title) for n in self.with_a_pair)
        return {n for n, title in titles if set(words.stems(title)) - words.PLAIN <= self.stems}

    @cached_property
    def in_role(self) -> set[int]:
        return self.index.tagged("role", self.query.role_ids)

    @cached_property
    def in_exam(self) -> set[int]:
        return self.index.tagged("exam", self.query.exams) - self.for_others

    @cached_property
    def credentials(self) -> set[int]:
        """All the credentials, if the query asks for one."""
        briefs = enumerate(self.index.briefs if self.query.asks_for_credential else ())
        return {number for number, brief in briefs if brief.kind == "credential"}

    @cached_property
    def for_others(self) -> set[int]:
        """Teachers' material, unless a teacher is asking."""
        return set() if self.is_for_teaching else self.index.tagged("audience", ["teachers"])

    @cached_property
    def role_has_own_training(self) -> bool:
        """True for a profession, such as data engineer. False for a student, or with no role."""
        return bool(self.query.career_of_role)

    @cached_property
    def start_of_role(self) -> list[str]:
        """The exams whose training is the usual start for the role."""
        career = self.query.career_of_role
        return (
            self._with_training(career.main_exam().code) if career and not self.query.exams else []
        )

    @cached_property
    def start_of_subject(self) -> list[str]:
        """The exams whose training is the usual start on the subject, for a beginner."""
        query = self.query
        if not (query.subjects and self.is_broad and query.wants_first_steps):
            return []
        code = next(filter(None, map(names.starts().get, query.subjects[0].names)), None)
        return self._with_training(code) if code else []

    def _with_training(self, code: str) -> list[str]:
        briefs = self.index.briefs
        has_paths = any(briefs[n].kind == "path" for n in self.index.tagged("exam", [code]))
        return [code] if has_paths else [code, *names.related_exams(code)]

    @cached_property
    def in_start(self) -> set[int]:
        exams = self.start_of_role + self.start_of_subject
        return self.index.tagged("exam", exams) - self.for_others


@dataclass
class AllWords(Scoring):
    """The call together with its phrases. Its text match is plain BM25 over all their words."""

    parts: tuple[Scoring, ...] = ()

    @cached_property
    def text(self) -> dict[int, float]:
        stems = [stem for part in self.parts for stem in part.query.stems]
        subjects = (topic for part in self.parts for topic in part.query.subjects)
        mistaken = set().union(*(other_words_with_its_stem(t, self.index) for t in subjects))
        among = set(range(len(self.index.briefs))) - mistaken if mistaken else None
        return bm25_scores(stems, self.index, among)

    @cached_property
    def stems(self) -> set[str]:
        return set().union(*(part.stems for part in self.parts))


def bm25_scores(stems: list[str], index: Index, among: set[int] | None = None) -> dict[int, float]:
    """From 0 to 1, relative to the best record."""
    common = COMMON_WORD_SHARE * len(index.briefs)
    stems = [stem for stem in stems if index.frequencies.get(stem, 0) < common] or stems
    scores = index.bm25(zip(stems), map(BM25_WEIGHTS.__getitem__, FIELDS))
    scores = scores if among is None else {n: scores[n] for n in scores if n in among}
    best = max(scores.values(), default=1)
    return {number: score / best for number, score in scores.items()}
