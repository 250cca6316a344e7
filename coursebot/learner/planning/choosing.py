"""From the goals' material to a plan: what is studied, in which order, and on which days."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from fractions import Fraction
from itertools import groupby

from coursebot.catalog.index import Index
from coursebot.catalog.items import Item, total_minutes
from coursebot.common.notes import Note
from coursebot.learner.exams.exam import Exam, book_step
from coursebot.learner.exams.exam_facts import ExamFacts
from coursebot.learner.exams.readiness import describe
from coursebot.learner.planning import plan_notes
from coursebot.learner.planning.deadlines import goal_named
from coursebot.learner.planning.goals import Material
from coursebot.learner.planning.plan import Plan
from coursebot.learner.planning.request import DEFAULT_HOURS, PlanRequest
from coursebot.learner.planning.saved_goal import SavedGoal, name_of
from coursebot.learner.planning.saved_plan import SavedPlan, pace_of
from coursebot.learner.planning.schedule import ONE_DAY, Pace, in_weeks, with_dates
from coursebot.learner.planning.selection import Selection
from coursebot.learner.planning.timeline import Stretch, lay_out, stretches_of
from coursebot.learner.profile.profile import Profile
from coursebot.search.lookup import matches_among

_DAYS_OF_PRACTICE = 2  # A cut keeps at most this many study days free before an exam.
_DAYS_FOR_EACH_DAY_OF_PRACTICE = 3


@dataclass
class Chooser:
    """Makes one plan from the goals' material.

    After `plan` has run, `unmatched` has the texts of `skip` and `first` that name nothing in it.
    """

    materials: Sequence[Material]
    request: PlanRequest
    added: Collection[str]  # uids
    index: Index | None
    profile: Profile
    finished: Collection[str]

    def __post_init__(self) -> None:
        self.unmatched = {*self.request.skip, *self.request.first}
        self._selections: dict[str, Selection] = {}  # by the goal's name
        self._exams: dict[str, list[tuple[ExamFacts, Exam]]] = {}  # by the goal's name
        for material in self.materials:
            exams = [(facts, describe(facts, self.profile)) for facts in material.exams]
            self._exams[material.goal.name] = exams

    def plan(self) -> Plan:
        """Select each goal's items, settle the pace, and give each item its day."""
        request = self.request
        open_materials = [
            material
            for material in self.materials
            if not material.goal.is_passed(self.profile.passed)
        ]
        for material in open_materials:
            self._select(material)
        stretches = stretches_of([material.goal for material in open_materials], request.deadline)
        pace = pace_of(request, request.hours or DEFAULT_HOURS)
        if request.fit:
            self._fit(stretches, pace)
        elif request.hours is None:
            pace = self._pace_for_deadlines(stretches, pace)
        items = lay_out(self._in_order(), stretches, pace, request.start)
        goals = [self._goal_to_save(material) for material in self.materials]
        saved = SavedPlan(
            goals=goals,
            calendar_name=name_of(goals),
            request=request,
            hours_per_week=pace.hours,
            planned_finish=items[-1].date if items else request.start,
            added=list(self.added),
            again=[item.uid for item in items if item.uid in self.profile.to_read_again],
            weeks=in_weeks(items, request.start),
        )
        return Plan.of(saved, self._notes(saved))

    def _select(self, material: Material) -> None:
        """Choose a goal's items. An item that an earlier goal has stays with that goal."""
        name = material.goal.name
        items = material.goal.syllabus
        if material.only is not None:
            by_uid = {item.uid: item for item in items}
            items = [by_uid[uid] for uid in material.only if uid in by_uid]
        selection = Selection(items, self._exams[name], self.index)
        for topic in self.request.skip:
            if selection.skip(topic, kept=self.added):
                self.unmatched.discard(topic)
        selection.leave_out_finished(set(self.finished).difference(self.profile.to_read_again))
        selection.leave_out_mastered(kept=self.added)
        selection.put_weakest_first()
        planned = self._planned_uids()
        selection.items = [item for item in selection.items if item.uid not in planned]
        self._selections[name] = selection

    def _items_of(self, names: Collection[str]) -> list[Item]:
        """Return the selected items of the goals that have these names."""
        items = []
        for name, selection in self._selections.items():
            if name in names:
                items += selection.items
        return items

    def _planned_uids(self) -> set[str]:
        return {item.uid for item in self._items_of(self._selections)}

    def _fit(self, stretches: Sequence[Stretch], pace: Pace) -> None:
        """Cut or fill the goals, so that their reading fits the time before each deadline."""
        start = self.request.start
        waiting: list[Stretch] = []  # A stretch with no deadline shares the next one's time.
        for stretch in stretches:
            waiting.append(stretch)
            if not stretch.deadline:
                continue
            names = [goal.name for each in waiting for goal in each.goals]
            self._share_time(names, _minutes_to_read(waiting, pace, start))
            start = max(start, stretch.deadline + ONE_DAY)
            waiting = []

    def _share_time(self, names: Sequence[str], minutes_left: Fraction) -> None:
        """Give each goal time for one module, and share the rest in proportion to their lengths."""
        promised = self._minutes_for_one_module(names, minutes_left)
        for position, name in enumerate(names):
            own_length = total_minutes(self._selections[name].items)
            remaining_length = total_minutes(self._items_of(names[position:]))
            share = Fraction(own_length, remaining_length) if remaining_length else 1
            unpromised = minutes_left - sum(promised.values())
            self._fit_goal(name, promised.pop(name, 0) + unpromised * share)
            minutes_left -= total_minutes(self._selections[name].items)

    def _minutes_for_one_module(self, names: Sequence[str], minutes: Fraction) -> dict[str, int]:
        """Return, by goal, the length of its first module, or of its shortest if time is short.

        If even those do not fit, the earlier goals are served first.
        """
        lengths = {}
        for name in names:
            if items := self._selections[name].items:
                lengths[name] = [item.minutes or 0 for item in items]
        of_the_first = {name: its_lengths[0] for name, its_lengths in lengths.items()}
        if sum(of_the_first.values()) <= minutes:
            return of_the_first
        of_the_shortest: dict[str, int] = {}
        for name, its_lengths in lengths.items():
            if sum(of_the_shortest.values()) + min(its_lengths) <= minutes:
                of_the_shortest[name] = min(its_lengths)
        return of_the_shortest

    def _fit_goal(self, name: str, minutes: Fraction) -> None:
        """Fill one goal from its reserve, or cut it, so that it takes these minutes."""
        material = next(each for each in self.materials if each.goal.name == name)
        planned = self._planned_uids()
        reserve = [item for item in material.reserve if item.uid not in planned]
        spare = Selection(reserve, exams=[], index=self.index)
        spare.leave_out_finished(self.finished)
        for topic in self.request.skip:
            spare.skip(topic, kept=())
        selection = self._selections[name]
        selection.fill_to(minutes, spare.items)
        kept = set(self.added)
        for text in self.request.first:
            kept.update(item.uid for item in matches_among(text, selection.items))
        selection.cut_to(minutes, kept=kept)

    def _pace_for_deadlines(self, stretches: Sequence[Stretch], pace: Pace) -> Pace:
        """Return the slowest pace, from the usual one up, that meets every deadline."""
        start = self.request.start
        waiting: list[Item] = []
        for stretch in stretches:
            waiting += self._items_of(stretch.names)
            if not stretch.deadline:
                start += _days_between_goals(stretch, pace, start)
                continue
            if all(item.minutes for item in waiting):
                pace = pace.raised_for(total_minutes(waiting), start, stretch.deadline) or pace
            dated = with_dates(waiting, pace, start, stretch.deadline)
            end_of_reading = dated[-1].date if dated else start
            start = stretch.next_start(end_of_reading, pace)
            waiting = []
        return pace

    def _in_order(self) -> list[Item]:
        """Return all selected items in the order of reading, each with its goal's name.

        The texts of `first` are applied from the oldest to the newest. One that names a goal puts
        the goals in order again, so an item that was put first earlier leads only its own goal.
        """
        goals = [material.goal for material in self.materials]
        positions = {goal.name: position for position, goal in enumerate(goals)}
        items = []
        for name, selection in self._selections.items():
            items += [item.model_copy(update={"goal": name}) for item in selection.items]
        for text in reversed(self.request.first):
            if goal_named(text, goals):
                items.sort(key=lambda item: positions[item.goal or ""])
                self.unmatched.discard(text)
                continue
            uids = set()
            for selection in self._selections.values():
                uids |= selection.named_by(text)
            items = _put_first(uids, items, goals)
            if any(item.uid in uids for item in items):
                self.unmatched.discard(text)
        return items

    def _goal_to_save(self, material: Material) -> SavedGoal:
        """Return the goal with its exam's steps. Without the exam's facts, its old steps stay."""
        goal = material.goal
        selection = self._selections.get(goal.name)
        if selection and self._exams[goal.name]:
            goal = self._with_exam_facts(goal, selection)
        tasks = goal.tasks
        if goal.is_booked and goal.exams:
            tasks = [task for task in tasks if task.title != book_step(goal.exams[-1])]
        return goal.model_copy(update={"tasks": tasks})

    def _with_exam_facts(self, goal: SavedGoal, selection: Selection) -> SavedGoal:
        """Return the goal with new steps, and new warnings on the skills that it leaves out."""
        exams = self._exams[goal.name]
        too_thin = {note.about for note in goal.warnings if note.kind == "too_thin"}
        studied = {*self.finished, *self._planned_uids()}
        tasks = []
        warnings = [note for note in goal.warnings if note.kind != "untaught"]
        for facts, exam in exams:
            if exam.code not in too_thin:
                tasks += exam.tasks_before_it(selection.skipped_areas)
            warnings += plan_notes.on_untaught(facts, selection, studied)
        _, last_exam = exams[-1]
        update = {
            "tasks": tasks,
            "warnings": warnings,
            "practice_url": last_exam.practice_url,
            "knew_the_skills": any(exam.areas for _, exam in exams),
        }
        return goal.model_copy(update=update)

    def _notes(self, plan: SavedPlan) -> list[Note]:
        notes = [note for material in self.materials for note in material.notes]
        notes += [note for selection in self._selections.values() for note in selection.notes]
        for topic in self.request.skip:
            if topic in self.unmatched:
                text = f"Nothing in this plan is on {topic}, so nothing was skipped."
                notes.append(Note("nothing_skipped", text))
        notes += [note for note in plan.warnings if note.kind == "untaught"]
        too_thin = [note for note in notes if note.kind == "too_thin"]
        on_deadlines = plan_notes.on_deadlines(plan, self.profile.passed)
        return too_thin + on_deadlines + notes + plan_notes.on_items(plan)


def _put_first(uids: set[str], items: Sequence[Item], goals: Sequence[SavedGoal]) -> list[Item]:
    """Move these items to the front. An exam's item leads only its own goal, which stays whole."""
    with_an_exam = {goal.name for goal in goals if goal.exams}
    front = []
    rest = []
    for name, group in groupby(items, key=lambda item: item.goal):
        its_items = list(group)
        named = [item for item in its_items if item.uid in uids]
        if name in with_an_exam:
            rest += named
        else:
            front += named
        rest += [item for item in its_items if item.uid not in uids]
    return front + rest


def _minutes_to_read(stretches: Sequence[Stretch], pace: Pace, start: date) -> Fraction:
    """Return the minutes up to the last stretch's deadline, less each exam's days of practice."""
    *undated, last = stretches
    assert last.deadline
    for stretch in undated:
        start += _days_between_goals(stretch, pace, start)
    if not last.has_exam:
        return pace.minutes_between(start, last.deadline)
    days = list(pace.study_days(start, last.deadline - ONE_DAY))
    for_practice = min(len(days) // _DAYS_FOR_EACH_DAY_OF_PRACTICE, _DAYS_OF_PRACTICE)
    if len(days) > 1:
        days = days[: -max(for_practice, 1)]
    last_day_to_read = days[-1] if days else last.deadline
    return pace.minutes_between(start, last_day_to_read)


def _days_between_goals(stretch: Stretch, pace: Pace, day: date) -> timedelta:
    return stretch.next_start(day, pace) - day
