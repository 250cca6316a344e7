"""Reading a whole call: its own text, its related phrases, and the exams and job that it names."""

from dataclasses import dataclass, replace
from typing import Literal

from coursebot.catalog import names, words
from coursebot.catalog.careers import Career, career_named, careers_in
from coursebot.catalog.index import Index
from coursebot.catalog.records import read_level
from coursebot.common.notes import Note
from coursebot.search.exam_names import resolve_exams, subject_of_exams
from coursebot.search.query import Query, Search, understand
from coursebot.search.topics import Topic

# Each shape of search has its own weights.
Shape = Literal["phrases", "broad", "keywords", "sentence"]
_MOST_KEYWORDS = 3


@dataclass(frozen=True)
class Reading:
    """A whole search as it was understood: its own text, its related phrases and its job."""

    search: Search
    query: Query  # of the call's own text
    phrases: dict[str, Query]  # by their text
    career: Career | None  # the job that it names, if any
    career_exams: list[str]  # that job's exams to start with, if the job is all that is asked for

    @property
    def shape(self) -> Shape:
        if self.search.related:
            return "phrases"
        if len(self.query.subjects) <= 1:
            return "broad"
        return "keywords" if len(self.query.subjects) <= _MOST_KEYWORDS else "sentence"

    @property
    def text(self) -> str:
        """Return the call as one text, for the encoder."""
        return f"{self.search.product} {self.search.query or self.search.role}".strip()

    @property
    def exams(self) -> list[str]:
        """Return the exams that are asked for, by their code or by their job."""
        return self.query.exams or self.career_exams

    @property
    def start_exams(self) -> list[str]:
        """Return the first exam on a subject that a newcomer names alone, from names.toml."""
        query = self.query
        has_a_job = query.career_of_role and query.level != "beginner"
        if has_a_job or self.exams or not query.wants_first_steps:
            return []
        codes = {_start_of(topic) for topic in query.subjects}
        if len(codes) != 1:  # The subjects start with different exams.
            return []
        return [code for code in codes if code]

    @property
    def all_queries(self) -> list[Query]:
        return [self.query, *self.phrases.values()]

    @property
    def all_subjects(self) -> list[Topic]:
        return [topic for query in self.all_queries for topic in query.subjects]

    @property
    def wants_credential(self) -> bool:
        return self.search.kind == "credential" or self.query.asks_for_credential


def read(search: Search, index: Index) -> Reading:
    """Understand a search's own text and each of its related phrases."""
    query = _with_exams(search, index)
    career, career_exams = _career_and_its_exams(search)
    career_exams, exam_notes = resolve_exams(career_exams, index)
    # The learner named a job and not these exams, so notes on them only explain our method.
    query.notes += [Note("method", note.text, note.about) for note in exam_notes]
    job_name = career.name if career and career_exams else ""
    if job_name:  # it is searched for as a role and as a phrase, and not word by word
        query.topics = []
        query.role, query.role_ids = index.taxonomy.role(job_name)
    # An exam that has no training of its own is searched for by its title.
    exams_title = subject_of_exams(query.exams or career_exams, index)
    texts = filter(None, [*search.related, exams_title, job_name])
    phrases = {}
    for text in texts:
        phrases[text] = _with_exams(replace(search, query=text, product=""), index)
    return Reading(search, query, phrases, career, career_exams)


def _start_of(topic: Topic) -> str | None:
    """Return the exam that a newcomer to this topic starts with, or None."""
    for name in topic.names:
        if code := names.starts().get(name):
            return code
    return None


def _with_exams(search: Search, index: Index) -> Query:
    """Understand a text, and put exams that have training in the place of those that have none."""
    query = understand(search, index)
    query.exams, exam_notes = resolve_exams(query.exams, index)
    query.notes += exam_notes
    linked = [record for code in query.exams for record in index.for_exam(code)]
    wants_credential = search.kind == "credential" or query.asks_for_credential
    if query.subjects and all(record.retired and not wants_credential for record in linked):
        query.unlinked_exams = query.exams  # only the other words can be searched
        query.exams = []
    return query


def _career_and_its_exams(search: Search) -> tuple[Career | None, list[str]]:
    """Return the job, and the exams to start it with unless the search has another subject too."""
    asked = f"{search.query} {search.product}"
    career = career_named(asked)
    subject_words = set(words.stems(asked)) - words.FILLER - words.INTRODUCTORY
    if not subject_words:
        career = career_named(search.role)
    if not career:
        named = careers_in(words.split(search.query))
        return next((career for span, career in named if len(span) > 1), None), []
    is_beginner = read_level(f"{search.level} {search.query}") == "beginner"
    return career, [exam.code for exam in career.exams_to_start_with(search.passed, is_beginner)]
