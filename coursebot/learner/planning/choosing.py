"""From the goals' material to a plan: what is studied, in which order, and on which days."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from fractions import Fraction

from coursebot.catalog.index import Index
from coursebot.catalog.items import Item, total_minutes
from coursebot.common.notes import Note
from coursebot.learner.exams.exam import book_step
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

_DAYS_OF_PRACTICE = 2  # that a cut keeps free before an exam
_DAYS_FOR_EACH_DAY_OF_PRACTICE = 3


@dataclass
class Chooser:
    """Makes one plan. `unmatched` then has the skips and firsts that name nothing in it."""

    materials: Sequence[Material]
    request: PlanRequest
    added: Collection[str]  # uids
    index: Index | None
    profile: Profile
    finished: Collection[str]

    def __post_init__(self) -> None:
        self.unmatched = {*self.request.skip, *self.request.first}
        self._selections: dict[str, Selection] = {}  # by the goal's name
        self._exams = {
            material.goal.name: [(facts, describe(facts, self.profile)) for facts in material.exams]
            for material in self.materials
        }

    def plan(self) -> Plan:
        request = self.request
        open_materials = [m for m in self.materials if not m.goal.is_passed(self.profile.passed)]
        for material in open_materials:
            self._select(material)
        stretches = stretches_of([material.goal for material in open_materials], request.deadline)
        pace = pace_of(request, request.hours or DEFAULT_HOURS)
        if request.fit:
            self._fit(stretches, pace)
        elif request.hours is None:
            pace = self._raised(stretches, pace)
        items = lay_out(self._in_order(), stretches, pace, request.start)
        goals = list(map(self._finished_goal, self.materials))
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
        """Choose a goal's items. One that an earlier goal has is read there."""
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
        planned = {item.uid for item in self._items_of(self._selections)}
        selection.items = [item for item in selection.items if item.uid not in planned]
        self._selections[name] = selection

    def _items_of(self, names: Collection[str]) -> list[Item]:
        selections = (selection for name, selection in self._selections.items() if name in names)
        return [item for selection in selections for item in selection.items]

    def _fit(self, stretches: Sequence[Stretch], pace: Pace) -> None:
        """Cut or fill the goals to each deadline. They share its time by their lengths."""
        start = self.request.start
        waiting: list[Stretch] = []  # those with no deadline share the next one's time
        for stretch in stretches:
            waiting.append(stretch)
            if not stretch.deadline:
                continue
            names = [goal.name for each in waiting for goal in each.goals]
            minutes = _minutes_to_read(waiting, pace, start)
            for position, name in enumerate(names):
                own = total_minutes(self._selections[name].items)
                left = total_minutes(self._items_of(names[position:]))
                self._fit_goal(name, minutes * Fraction(own, left) if left else minutes)
                minutes -= total_minutes(self._selections[name].items)
            start = max(start, stretch.deadline + ONE_DAY)
            waiting = []

    def _fit_goal(self, name: str, minutes: Fraction) -> None:
        material = next(each for each in self.materials if each.goal.name == name)
        planned = {item.uid for item in self._items_of(self._selections)}
        spare = Selection([i for i in material.reserve if i.uid not in planned], [], self.index)
        spare.leave_out_finished(self.finished)
        for topic in self.request.skip:
            spare.skip(topic, kept=())
        selection = self._selections[name]
        selection.fill_to(minutes, spare.items)
        put_first = {
            item.uid for text in self.request.first for item in matches_among(text, selection.items)
        }
        selection.cut_to(minutes, kept={*self.added, *put_first})

    def _raised(self, stretches: Sequence[Stretch], pace: Pace) -> Pace:
        """Return the slowest pace, from the usual one up, that meets every deadline."""
        start = self.request.start
        waiting: list[Item] = []
        for stretch in stretches:
            items = self._items_of(stretch.names)
            waiting += items
            if not stretch.deadline:
                start += _days_between_goals(stretch, pace, start)
                continue
            if all(item.minutes for item in waiting):
                pace = pace.raised_for(total_minutes(waiting), start, stretch.deadline) or pace
            dated = with_dates(waiting, pace, start, stretch.deadline)
            start = stretch.next_start(dated[-1].date if dated else start, pace)
            waiting = []
        return pace

    def _in_order(self) -> list[Item]:
        """Return all items. What was put first before a goal was leads only its own goal."""
        goals = [material.goal for material in self.materials]
        items = [
            item.model_copy(update={"goal": name})
            for name, selection in self._selections.items()
            for item in selection.items
        ]
        for text in reversed(self.request.first):
            if goal_named(text, goals):
                positions = {goal.name: position for position, goal in enumerate(goals)}
                items.sort(key=lambda item: positions[item.goal or ""])
                self.unmatched.discard(text)
                continue
            uids = {uid for each in self._selections.values() for uid in each.named_by(text)}
            items.sort(key=lambda item: item.uid not in uids)
            if any(item.uid in uids for item in items):
                self.unmatched.discard(text)
        return items

    def _finished_goal(self, material: Material) -> SavedGoal:
        """Add the exam's steps. Without its facts, a goal keeps those that it has."""
        goal = material.goal
        selection = self._selections.get(goal.name)
        exams = self._exams[goal.name]
        tasks = goal.tasks
        if selection and exams:
            thin = {note.about for note in goal.warnings if note.kind == "too_thin"}
            offered = [exam for _, exam in exams if exam.code not in thin]
            tasks = [t for exam in offered for t in exam.tasks_before_it(selection.skipped_areas)]
            studied = {*self.finished, *(item.uid for item in self._items_of(self._selections))}
            untaught = [n for f, _ in exams for n in plan_notes.on_untaught(f, selection, studied)]
            facts = {
                "warnings": [note for note in goal.warnings if note.kind != "untaught"] + untaught,
                "practice_url": exams[-1][1].practice_url,
                "knew_the_skills": any(exam.areas for _, exam in exams),
            }
            goal = goal.model_copy(update=facts)
        booked = set(map(book_step, goal.exams[-1:])) if goal.is_booked else set()
        return goal.model_copy(update={"tasks": [t for t in tasks if t.title not in booked]})

    def _notes(self, plan: SavedPlan) -> list[Note]:
        notes = [note for material in self.materials for note in material.notes]
        notes += [note for selection in self._selections.values() for note in selection.notes]
        for topic in (topic for topic in self.request.skip if topic in self.unmatched):
            text = f"Nothing in this plan is on {topic}, so nothing was skipped."
            notes.append(Note("nothing_skipped", text))
        notes += [note for note in plan.warnings if note.kind == "untaught"]
        first = [note for note in notes if note.kind == "too_thin"]
        on_deadlines = plan_notes.on_deadlines(plan, self.profile.passed)
        return first + on_deadlines + notes + plan_notes.on_items(plan)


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
    return pace.minutes_between(start, days[-1] if days else last.deadline)


def _days_between_goals(stretch: Stretch, pace: Pace, day: date) -> timedelta:
    return stretch.next_start(day, pace) - day
