"""From goals to a plan: exams by their skills, paths, topics, or several."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from coursebot.catalog import names, words
from coursebot.catalog.index import Index
from coursebot.catalog.records import GUIDE_KINDS, Record
from coursebot.catalog.site import Site
from coursebot.common.errors import UsageError
from coursebot.common.text import count
from coursebot.learner.dates import Period
from coursebot.learner.exam import ExamFacts
from coursebot.learner.plan import Plan, as_item
from coursebot.learner.profile import CAN_DO_IT, Profile
from coursebot.learner.schedule import DEFAULT_HOURS, Pace, arrange
from coursebot.learner.syllabus import Syllabus, contents_of, for_topic, listed_for_exam
from coursebot.ranking.exam_names import exam_named, subject_of_exams, take_exams
from coursebot.ranking.lookup import exact_matches
from coursebot.ranking.match import excluded
from coursebot.ranking.query import topics_in
from coursebot.ranking.skills import nearest_group

MOST_GOALS = 10
_MODULES_FOR_ONE_OF_SEVERAL_TOPICS = 5
_CHOICES_WITHOUT_A_LIST = 2  # for each skill group


@dataclass
class Goals:
    """Call `add` for each goal, and then `plan`."""

    index: Index
    site: Site
    profile: Profile
    exams: list[ExamFacts] = field(default_factory=list)
    _parts: list[Syllabus] = field(default_factory=list)
    _topics: list[Syllabus] = field(default_factory=list)

    def add(self, goal: str) -> None:
        """A title or a certification's name may have commas. In other text they separate goals."""
        index = self.index
        if named := exact_matches(goal, index):
            self._add_record(min(named, key=lambda record: record.kind != "path"))
        elif code := exam_named(goal, index, unless_a_topic=True):
            self._add_exam(code, listed_for_exam(code, index))
        elif len(parts := _parts_of(goal, index)) > 1:
            for part in parts:
                self.add(part)
        elif codes := take_exams(goal, index)[0]:
            for code in codes:
                self._add_exam(code, listed_for_exam(code, index))
        else:
            self._topics.append(
                for_topic(goal, index, self.profile.role or "", self.profile.level or "")
            )
            self._parts.append(self._topics[-1])
        if len(self._parts) > MOST_GOALS:
            raise UsageError(f"A plan can have {MOST_GOALS} goals at most.", hint="Name fewer.")

    def plan(
        self,
        hours: float | None,
        days: Sequence[int],
        period: Period,
        skipped_topics: Sequence[str],
    ) -> Plan:
        """With no `hours`, the usual pace is raised as far as the deadline needs."""
        syllabus, (start, deadline) = self._joined(skipped_topics), period
        items = [as_item(record, syllabus.chosen_for.get(record.uid)) for record in syllabus.items]
        notes, pace = syllabus.notes, Pace(hours or DEFAULT_HOURS, days)
        if any(record.kind == "path" for record in syllabus.items):
            notes.append("The modules of some paths are unknown here, so those are planned whole.")
        if hours is None and deadline and all(item.minutes for item in items):
            pace = pace.raised_for(items, start, deadline) or pace
        tasks = [
            task for facts in self.exams for task in facts.describe(self.profile).steps_before_it
        ]
        plan = arrange(syllabus.goal, items, pace, start, deadline, tasks)
        standing = plan.standing
        if hours is None and pace.hours > DEFAULT_HOURS:
            standing += f" The pace was raised to {pace.hours:g} hours a week for that."
        notes = [standing, *syllabus.warnings, *notes, *plan.notes]
        return plan.model_copy(
            update={
                "notes": list(dict.fromkeys(filter(None, notes))),
                "standing": standing,
                "warnings": syllabus.warnings,
                "exams": [facts.code for facts in self.exams],
            }
        )

    def _joined(self, skipped_topics: Sequence[str]) -> Syllabus:
        whole = Syllabus(", ".join(part.goal for part in self._parts))
        for part in self._parts:
            if not (part.items or any(note.startswith("Left out") for note in part.notes)):
                whole.warnings.append(f"Nothing was found to plan for {part.goal}.")
            part.leave_out(set(self.profile.finished), "that you have finished")
            for topic in skipped_topics:
                part.leave_out(self._about(topic, part.items), f"on {topic}")
            if len(self._parts) > 1 and part in self._topics:
                part.items = part.items[:_MODULES_FOR_ONE_OF_SEVERAL_TOPICS]
            whole.items += [record for record in part.items if record not in whole.items]
            whole.warnings += part.warnings
            whole.notes += part.notes
            whole.chosen_for |= part.chosen_for
        if len(self._topics) > 1:  # each topic's introduction comes before the rest
            firsts = [
                min(t.items, key=lambda r: not r.is_introductory) for t in self._topics if t.items
            ]
            whole.items.sort(key=lambda record: (record not in firsts, not record.is_introductory))
        for topic in skipped_topics:
            if not any(note.endswith(f" on {topic}.") for note in whole.notes):
                whole.notes.append(f"Nothing in this plan is on {topic}, so nothing was skipped.")
        return whole

    def _add_record(self, record: Record) -> None:
        syllabus = contents_of(record, self.index)
        if record.exam_code and record.kind in GUIDE_KINDS:
            self._add_exam(record.exam_code, syllabus)
        else:
            self._parts.append(
                syllabus if syllabus.items else self._by_title(record.original_title, syllabus)
            )

    def _add_exam(self, code: str, syllabus: Syllabus) -> None:
        facts = ExamFacts.fetch(code, self.index, self.site)
        if facts.guide:
            _teach_every_group(syllabus, facts)
            ratings = self.profile.ratings.get(code, {})
            known = {group for group, rating in ratings.items() if rating == CAN_DO_IT}
            why = "on skills that you rated 2 (I can do it)"
            syllabus.leave_out(_teaching_only(known, facts, syllabus.items), why)
        elif not syllabus.items:
            syllabus = self._without_own_training(code, syllabus)
        passed = [f"You have passed {code} already."] if code in self.profile.passed else []
        syllabus.warnings[:0] = facts.warnings + passed
        if facts.why_no_guide:
            syllabus.notes += facts.notes
        self.exams.append(facts)
        self._parts.append(syllabus)

    def _without_own_training(self, code: str, empty: Syllabus) -> Syllabus:
        for other in names.related_exams(code):
            if (syllabus := listed_for_exam(other, self.index)).items:
                syllabus.goal = empty.goal
                syllabus.warnings.insert(
                    0, f"No training was found for {code}; this is for {other}."
                )
                return syllabus
        return self._by_title(
            subject_of_exams([code, *names.related_exams(code)], self.index), empty
        )

    def _by_title(self, title: str, empty: Syllabus) -> Syllabus:
        if not title or not (syllabus := for_topic(title, self.index)).items:
            return empty
        warning = "No training is linked to it, so its title was searched. Expect gaps."
        return Syllabus(empty.goal, syllabus.items, [warning])

    def _about(self, topic: str, records: list[Record]) -> set[str]:
        """A mention in a summary is not enough to skip a module."""
        uids = {self.index.briefs[n].uid for n in excluded(topic, self.index, "title slug")}
        stems = set(words.stems(topic)) - words.FILLER
        for facts in self.exams:
            areas = facts.guide.skills.areas if facts.guide else []
            groups = {
                g.name
                for a in areas
                for g in a.groups
                if stems and stems <= set(words.stems(g.name))
            }
            uids |= _teaching_only(groups, facts, records)
        return uids


def _parts_of(goal: str, index: Index) -> list[str]:
    """The word "and" separates names ("Intune and Purview"), not "identity and access"."""
    if re.search("[,;]", goal):
        return [part.strip() for part in re.split(r"(?i)[,;]\s*(?:and )?", goal) if part.strip()]
    if len(parts := re.split("(?i) and ", goal)) == 1:
        return parts
    topics = topics_in(words.split(goal), index)
    return parts if len(topics) == len(parts) and all(t.is_name for t in topics) else [goal]


def _teach_every_group(syllabus: Syllabus, facts: ExamFacts) -> None:
    listed, untaught = list(syllabus.items), []
    for group, modules in facts.modules.items():
        if not modules:
            untaught.append(group)
        if not syllabus.is_official:
            wanted = modules[:_CHOICES_WITHOUT_A_LIST]
        else:
            wanted = [] if any(module in listed for module in modules) else modules[:1]
        for module in (module for module in wanted if module not in syllabus.items):
            syllabus.items.append(module)
            syllabus.chosen_for[module.uid] = group
    if added := len(syllabus.chosen_for):
        syllabus.notes.append(
            f"We chose {count(added, 'module')} for skills in the study guide of {facts.code}."
        )
    if untaught:
        syllabus.warnings.append(f"We found no module that teaches: {'; '.join(untaught)}.")


def _teaching_only(groups: set[str], facts: ExamFacts, records: list[Record]) -> set[str]:
    """The uids of the records that teach some of these groups, and no other."""
    if not (groups and facts.guide):
        return set()
    uids = set()
    for record in records:
        its_groups = [group for group, modules in facts.modules.items() if record in modules]
        if groups.issuperset(its_groups or [nearest_group(record, facts.guide, facts.index)]):
            uids.add(record.uid)
    return uids
