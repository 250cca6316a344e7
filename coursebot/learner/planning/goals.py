"""From goals to all that could be studied for them: careers, exams, paths, topics, or several."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from datetime import date

from coursebot.catalog import names, words
from coursebot.catalog.careers import (
    Career,
    career_named,
    current_prerequisites,
    prerequisites_in_words,
)
from coursebot.catalog.index import Index
from coursebot.catalog.items import Item, as_item
from coursebot.catalog.records import GUIDE_KINDS, Record, read_level
from coursebot.catalog.site import Site
from coursebot.common.addresses import is_address_or_uid
from coursebot.common.errors import UsageError
from coursebot.common.notes import Kind, Note
from coursebot.common.text import duration
from coursebot.learner.exams.exam_facts import ExamFacts
from coursebot.learner.exams.syllabus import (
    Syllabus,
    by_title,
    contents_of,
    for_exam,
    for_topic,
    without_own_training,
)
from coursebot.learner.planning.saved_goal import SavedGoal
from coursebot.learner.profile.profile import Profile
from coursebot.search.exam_names import exam_named, take_exams
from coursebot.search.lookup import exact_matches
from coursebot.search.searcher import Find
from coursebot.search.topics import topics_in

MOST_GOALS = 10
_KEPT_WITH_THE_PLAN: tuple[Kind, ...] = ("too_thin", "retirement", "passed", "mismatch", "gap")
_MODULES_FOR_ONE_OF_SEVERAL_TOPICS = 5
_MOST_PARTS_OF_A_TITLE = 8
_FEWEST_MINUTES_FOR_AN_EXAM = 120


@dataclass
class Material:
    """All that one goal could have, before the request and the profile choose from it."""

    goal: SavedGoal
    reserve: list[Item] = field(default_factory=list)  # more on a topic, if there is time
    exams: list[ExamFacts] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    only: list[str] | None = None  # the uids to choose from, if not all of the syllabus


@dataclass
class _Part:
    syllabus: Syllabus
    asked: str
    exam: ExamFacts | None = None
    is_topic: bool = False


@dataclass
class GoalReader:
    index: Index
    site: Site
    find: Find
    profile: Profile
    deadline: date | None = None
    _parts: list[_Part] = field(default_factory=list)

    def read(self, goals: Iterable[str]) -> list[Material]:
        """Return the material of each goal. One text may name several, and a job has its exams."""
        self._parts = []
        for goal in goals:
            self._add(goal)
        materials = map(self._material, self._parts)
        return list({material.goal.name: material for material in materials}.values())

    def _add(self, goal: str) -> None:
        """A title or a certification's name may have commas. In other text they separate goals."""
        index, named = self.index, exact_matches(goal, self.index)
        if len(parts := _parts_of(goal, index)) > 1 and is_address_or_uid(parts[0]):
            named = []  # the address of a page may be followed by anything, so it would match
        is_a_page = any(goal == record.uid or record.exam_code for record in named)
        asks_for_exam = not words.CREDENTIAL.isdisjoint(words.stems(goal))
        code = exam_named(goal, index, unless_a_topic=True)
        if (career := career_named(goal)) and not (is_a_page or (code and asks_for_exam)):
            self._add_career(career, (read_level(goal) or self.profile.level) == "beginner")
        elif named:
            self._add_record(min(named, key=lambda record: record.kind != "path"))
        elif code:
            self._add_exam(code)
        elif len(parts) > 1:
            for part in parts:
                self._add(part)
        elif codes := take_exams(goal, index)[0]:
            for code in codes:
                self._add_exam(code)
        else:
            role, level = self.profile.role or "", self.profile.level or ""
            syllabus = for_topic(goal, index, self.find, role, level)
            self._parts.append(_Part(syllabus, goal, is_topic=True))
        if len(self._parts) > MOST_GOALS:
            raise UsageError(f"A plan can have {MOST_GOALS} goals at most.", hint="Name fewer.")

    def _material(self, part: _Part) -> Material:
        syllabus = part.syllabus
        name = part.exam.code if part.exam else syllabus.goal
        notes = syllabus.notes
        if not syllabus.items:
            notes = [Note("nothing_found", f"Nothing was found to plan for {name}."), *notes]
        later = []
        if part.is_topic and len(self._parts) > 1:
            unread = [
                record for record in syllabus.items if record.uid not in self.profile.finished
            ]
            later = unread[_MODULES_FOR_ONE_OF_SEVERAL_TOPICS:]
        records = [record for record in syllabus.items if record not in later]
        exam = part.exam
        goal = SavedGoal(
            name=name,
            label=syllabus.goal,
            asked=part.asked,
            exams=[exam.code] if exam else [],
            last_days={exam.code: exam.last_day} if exam and exam.last_day else {},
            warnings=[note for note in notes if note.kind in _KEPT_WITH_THE_PLAN],
            syllabus=[as_item(record, syllabus.chosen_for.get(record.uid)) for record in records],
        )
        reserve = list(map(as_item, later + syllabus.reserve))
        return Material(goal, reserve, [exam] if exam else [], notes)

    def _add_record(self, record: Record) -> None:
        syllabus = contents_of(record, self.index)
        if record.exam_code and record.kind in GUIDE_KINDS:
            self._add_exam(record.exam_code, syllabus)
        elif syllabus.items:
            self._parts.append(_Part(syllabus, record.uid))
        else:
            syllabus = by_title(record.original_title, syllabus, self.index, self.find)
            self._parts.append(_Part(syllabus, record.uid))

    def _add_career(self, career: Career, is_beginner: bool) -> None:
        exams = career.exams_to_start_with(self.profile.passed, is_beginner)
        codes = [names.current_exam(exam.code, self.deadline) for exam in exams]
        for exam, code in zip(exams, codes, strict=True):
            self._add_exam(code)
            self._parts[-1].syllabus.goal = ""
            if code != exam.code:
                text = f"Exam {exam.code} retires on {exam.retires}, so this is for {code}."
                self._parts[-1].syllabus.notes.append(Note("retirement", text, about=exam.code))
        last = self._parts[-1].syllabus
        last.goal = f"{career.name} ({', '.join(codes)})"
        left = career.not_passed(self.profile.passed)
        if after := [e for e in left if e not in exams and not e.is_fundamentals]:
            last.notes.append(Note("next_exam", f"After this: {', then '.join(map(str, after))}."))
        if (needed := names.prerequisites(codes[-1])) and set(needed).isdisjoint(
            self.profile.passed
        ):
            text = prerequisites_in_words(current_prerequisites(codes[-1]))
            last.notes.append(Note("next_exam", text))
        if not is_beginner and left == career.exams and left[0].is_fundamentals:
            last.notes.append(
                Note("next_exam", f"If all this is new to you, first plan {left[0]}.")
            )

    def _add_exam(self, code: str, listed: Syllabus | None = None) -> None:
        facts = ExamFacts.fetch(code, self.index, self.site)
        syllabus = for_exam(facts, listed)
        if not (syllabus.items or facts.guide):
            syllabus = without_own_training(facts, syllabus, self.find)
        notes = [*_too_thin(facts, syllabus), *facts.warnings]
        if code in self.profile.passed:
            notes.append(Note("passed", f"You have passed {code} already."))
        unchecked = [note._replace(kind="method") for note in facts.notes if self.site.may_fetch]
        syllabus = replace(syllabus, notes=notes + syllabus.notes + unchecked)
        self._parts.append(_Part(syllabus, code, facts))


def _too_thin(facts: ExamFacts, syllabus: Syllabus) -> list[Note]:
    minutes = sum(record.minutes or 0 for record in syllabus.items)
    untaught = sum(not skill.modules for skill in facts.skills)
    if not syllabus.items:
        return []
    if minutes < _FEWEST_MINUTES_FOR_AN_EXAM and all(record.minutes for record in syllabus.items):
        cause = f"only {duration(minutes)} of training for it"
    elif 2 * untaught > len(facts.skills) and facts.index.source != "starter":
        cause = f"no module for {untaught} of its {len(facts.skills)} groups of skills"
    else:
        return []
    remedy = f"For the rest, see its study guide: coursebot info {facts.code}"
    text = f"This is far too little for exam {facts.code}: we found {cause}. {remedy}"
    return [Note("too_thin", text, about=facts.code)]


def _parts_of(goal: str, index: Index) -> list[str]:
    """The word "and" separates names ("Intune and Purview"), not "identity and access"."""
    if re.search("[,;]", goal):
        return list(_between_commas(goal, index))
    if len(parts := re.split("(?i) and ", goal)) == 1:
        return parts
    topics = topics_in(words.split(goal), index)
    return parts if len(topics) == len(parts) and all(t.is_name for t in topics) else [goal]


def _between_commas(goal: str, index: Index) -> Iterator[str]:
    """Neighbouring parts that are one title together stay together."""
    parts = [part.strip() for part in re.split("[,;]", goal) if part.strip()]
    while parts:
        lengths = range(min(len(parts), _MOST_PARTS_OF_A_TITLE), 1, -1)
        if is_address_or_uid(parts[0]):  # an address would match with anything after it
            lengths = range(0)
        length = next((n for n in lengths if exact_matches(", ".join(parts[:n]), index)), 1)
        yield re.sub("(?i)^and ", "", ", ".join(parts[:length]))
        del parts[:length]
