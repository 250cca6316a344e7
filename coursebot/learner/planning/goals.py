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
from coursebot.search.exam_names import ENTRY_GRADES, exam_named, take_exams
from coursebot.search.lookup import exact_matches
from coursebot.search.searcher import Find
from coursebot.search.topics import topics_in

MOST_GOALS = 10
_KEPT_WITH_THE_PLAN: tuple[Kind, ...] = ("too_thin", "retirement", "passed", "mismatch", "gap")
_MODULES_FOR_ONE_OF_SEVERAL_TOPICS = 5
_MOST_PARTS_OF_A_TITLE = 8
_FEWEST_MINUTES_FOR_AN_EXAM = 120
_GRADES = frozenset(map(words.stem, words.CERTIFICATION_GRADES))
_WORDS_FOR_AN_EXAM = words.CREDENTIAL | _GRADES | ENTRY_GRADES | {"exam"}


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
    """One goal that was found in the learner's text, with what could be studied for it."""

    syllabus: Syllabus
    asked: str
    exam: ExamFacts | None = None
    is_topic: bool = False


@dataclass
class GoalReader:
    """Reads the goals that a learner typed, and finds the material for each."""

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
        materials = [self._material(part) for part in self._parts]
        by_name = {material.goal.name: material for material in materials}
        return list(by_name.values())

    def _add(self, goal: str) -> None:
        """Add each career, catalog item, exam or topic that the text names.

        A title or a certification's name may have commas. In other text they separate goals.
        """
        index = self.index
        records = [each for each in exact_matches(goal, index) if not _is_also_a_topic(goal, each)]
        parts = _parts_of(goal, index)
        if len(parts) > 1 and is_address_or_uid(parts[0]):
            records = []  # The address of a page may be followed by anything, so it would match.
        is_a_page = any(goal == record.uid or record.exam_code for record in records)
        asks_for_exam = not words.CREDENTIAL.isdisjoint(words.stems(goal))
        code = exam_named(goal, index, unless_a_topic=True)
        is_an_exam = code and asks_for_exam
        career = career_named(goal)
        if career and not is_a_page and not is_an_exam:
            level = read_level(goal) or self.profile.level
            self._add_career(career, is_beginner=level == "beginner")
        elif records:
            paths = [record for record in records if record.kind == "path"]
            self._add_record(paths[0] if paths else records[0])
        elif code:
            self._add_exam(code)
        elif len(parts) > 1:
            for part in parts:
                self._add(part)
        else:
            self._add_exams_or_topic(goal)
        if len(self._parts) > MOST_GOALS:
            raise UsageError(f"A plan can have {MOST_GOALS} goals at most.", hint="Name fewer.")

    def _add_exams_or_topic(self, goal: str) -> None:
        """Add the exams that the text mentions. If it mentions none, add it as a topic."""
        codes, _ = take_exams(goal, self.index)
        for code in codes:
            self._add_exam(code)
        if not codes:
            role = self.profile.role or ""
            level = self.profile.level or ""
            syllabus = for_topic(goal, self.index, self.find, role, level)
            self._parts.append(_Part(syllabus, goal, is_topic=True))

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
        reserve = [as_item(record) for record in later + syllabus.reserve]
        return Material(goal, reserve, exams=[exam] if exam else [], notes=notes)

    def _add_record(self, record: Record) -> None:
        syllabus = contents_of(record, self.index)
        if record.exam_code and record.kind in GUIDE_KINDS:
            self._add_exam(record.exam_code, syllabus)
        elif syllabus.items:
            self._parts.append(_Part(syllabus, record.uid))
        else:
            syllabus = by_title(record.original_title, syllabus, self.index, self.find)
            self._parts.append(_Part(syllabus, record.uid))

    def _add_career(self, career: Career, *, is_beginner: bool) -> None:
        """Add the exams that a career starts with. Only the last one has the career's label."""
        exams = career.exams_to_start_with(self.profile.passed, is_beginner=is_beginner)
        codes = [names.current_exam(exam.code, self.deadline) for exam in exams]
        for exam, code in zip(exams, codes, strict=True):
            self._add_exam(code)
            syllabus = self._parts[-1].syllabus
            syllabus.goal = ""
            if code != exam.code:
                text = f"Exam {exam.code} retires on {exam.retires}, so this is for {code}."
                syllabus.notes.append(Note("retirement", text, about=exam.code))
        last = self._parts[-1].syllabus
        last.goal = f"{career.name} ({', '.join(codes)})"

        left = career.not_passed(self.profile.passed)
        later = [str(exam) for exam in left if exam not in exams and not exam.is_fundamentals]
        if later:
            last.notes.append(Note("next_exam", f"After this: {', then '.join(later)}."))
        prerequisites = names.prerequisites(codes[-1])
        if prerequisites and set(prerequisites).isdisjoint(self.profile.passed):
            text = prerequisites_in_words(current_prerequisites(codes[-1]))
            last.notes.append(Note("next_exam", text))
        has_passed_none = left == career.exams
        if not is_beginner and has_passed_none and left[0].is_fundamentals:
            text = f"If all this is new to you, first plan {left[0]}."
            last.notes.append(Note("next_exam", text))

    def _add_exam(self, code: str, listed: Syllabus | None = None) -> None:
        facts = ExamFacts.fetch(code, self.index, self.site)
        syllabus = for_exam(facts, listed)
        if not (syllabus.items or facts.guide):
            syllabus = without_own_training(facts, syllabus, self.find)
        notes = [*_too_thin(facts, syllabus), *facts.warnings]
        if code in self.profile.passed:
            notes.append(Note("passed", f"You have passed {code} already."))
        notes += syllabus.notes
        if self.site.may_fetch:
            # Here a missing study guide only explains how the plan was made. It is no warning.
            notes += [Note("method", note.text, note.about) for note in facts.notes]
        syllabus = replace(syllabus, notes=notes)
        self._parts.append(_Part(syllabus, code, facts))


def _is_also_a_topic(goal: str, record: Record) -> bool:
    """Tell whether the text is a certification's title that has no sign of an exam in it.

    Such a title is only a product's name, so it does not show that the learner wants the exam.
    """
    if record.kind != "credential" or not record.exam_code:
        return False
    stems = words.stems(goal)
    is_its_title = stems in (words.stems(record.title), words.stems(record.original_title))
    codes, _ = take_exams(goal, None)
    return is_its_title and not codes and _WORDS_FOR_AN_EXAM.isdisjoint(stems)


def _too_thin(facts: ExamFacts, syllabus: Syllabus) -> list[Note]:
    """Return a warning if the catalog has far too little training for the exam."""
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
    """Split a text into the goals that it lists.

    The word "and" separates names, as in "Intune and Purview", but not "identity and access".
    """
    if re.search("[,;]", goal):
        return list(_between_commas(goal, index))
    parts = re.split("(?i) and ", goal)
    if len(parts) == 1:
        return parts
    topics = topics_in(words.split(goal), index)
    are_all_names = len(topics) == len(parts) and all(topic.is_name for topic in topics)
    return parts if are_all_names else [goal]


def _between_commas(goal: str, index: Index) -> Iterator[str]:
    """Yield the parts between commas. Neighbouring parts that form one title stay together."""
    parts = [part.strip() for part in re.split("[,;]", goal) if part.strip()]
    while parts:
        length = _parts_in_first_title(parts, index)
        yield re.sub("(?i)^and ", "", ", ".join(parts[:length]))
        del parts[:length]


def _parts_in_first_title(parts: list[str], index: Index) -> int:
    """Return how many of the first parts form the longest title, or 1 if they form none."""
    if is_address_or_uid(parts[0]):  # An address would match with anything after it.
        return 1
    for length in range(min(len(parts), _MOST_PARTS_OF_A_TITLE), 1, -1):
        if exact_matches(", ".join(parts[:length]), index):
            return length
    return 1
