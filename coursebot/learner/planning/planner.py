"""Making a plan, and editing one. No model does any of it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import date

from coursebot.catalog.index import Index
from coursebot.catalog.items import Item, as_item
from coursebot.catalog.site import Site
from coursebot.common.errors import NotFound, ServiceError, UsageError
from coursebot.common.text import shorten
from coursebot.learner.exams.exam import book_step
from coursebot.learner.exams.exam_facts import ExamFacts
from coursebot.learner.exams.readiness import describe
from coursebot.learner.planning.choosing import Chooser
from coursebot.learner.planning.deadlines import goal_named, with_booking, with_deadlines
from coursebot.learner.planning.goals import MOST_GOALS, GoalReader, Material
from coursebot.learner.planning.plan import Plan
from coursebot.learner.planning.request import (
    PlanOptions,
    PlanRequest,
    changed_request,
    new_request,
)
from coursebot.learner.planning.restoring import Part, part_named
from coursebot.learner.planning.saved_goal import SavedGoal
from coursebot.learner.planning.saved_plan import SavedPlan
from coursebot.learner.planning.selection import Selection
from coursebot.learner.profile.profile import Profile
from coursebot.search.lookup import exact_matches, matches_among
from coursebot.search.searcher import Find

_UNCHANGED = "The plan is unchanged."


@dataclass(frozen=True)
class Planner:
    """Makes a new plan, or edits a saved one. It saves nothing."""

    index: Index | None  # An edit can do without a catalog, unless it adds something.
    site: Site
    find: Find
    profile: Profile
    finished: Collection[str]

    def make(self, goals: Sequence[str], options: PlanOptions) -> Plan:
        request = new_request(goals, options)
        materials = self._read(request.goals, request.deadline)
        plan = self._planned(materials, request, options, added=[], is_an_edit=False)
        if request.fit and not plan.weeks:
            _refuse_steps_after_deadline(plan)
        return plan

    def edit(self, old: SavedPlan, options: PlanOptions, add: Sequence[str] = ()) -> Plan:
        """Choose again from the stored syllabus, with the old request and the new options."""
        request = changed_request(old.request, options)
        materials = [self._stored(goal, old, request) for goal in old.goals]
        planned = [item for week in old.weeks for item in week.items]
        skipped: set[str] = set()
        for text in options.skip or []:
            skipped.update(item.uid for item in matches_among(text, planned))
        added = [uid for uid in old.added if uid not in skipped]
        for text in add:
            if parts := self._parts_named(text, materials, request):
                request, uids = self._with_parts(text, parts, request, old)
                added += uids
            elif item := self._module_named(text, old):
                materials = self._with_item(materials, item, old)
                added.append(item.uid)
            else:
                materials, request = self._with_goals(materials, text, request, options)
        plan = self._planned(materials, request, options, added, is_an_edit=True)
        new = plan.saved.model_copy(update={"calendar_name": old.calendar_name})
        return Plan.of(with_progress_of(old, new, self.finished), plan.notes)

    def _read(self, goals: Sequence[str], deadline: date | None) -> list[Material]:
        """Return the material of new goals, each with the day that its exam is booked for."""
        if not self.index:
            hint = "Run coursebot sync when you are online."
            raise ServiceError("Adding to a plan needs the catalog.", hint=hint)
        materials = GoalReader(self.index, self.site, self.find, self.profile, deadline).read(goals)
        for material in materials:
            its_deadline = deadline if material is materials[-1] else None
            material.goal = with_booking(material.goal, its_deadline, self.profile)
        return materials

    def _stored(self, goal: SavedGoal, plan: SavedPlan, request: PlanRequest) -> Material:
        """Return the material of a goal that the saved plan has already."""
        exams = []
        if self.index:
            exams = [ExamFacts.fetch(code, self.index, self.site) for code in goal.exams]
        planned = [
            as_item(item, item.our_choice_for) for item in plan.items if item.goal == goal.name
        ]
        has_guides = len(exams) == len(goal.exams) and all(facts.guide for facts in exams)
        if goal.knew_the_skills and not has_guides:
            # Then we cannot tell why an item was left out, so the earlier choice stands.
            return Material(goal, only=[item.uid for item in planned])
        known = {item.uid for item in goal.syllabus}
        syllabus = goal.syllabus + [item for item in planned if item.uid not in known]
        material = Material(goal.model_copy(update={"syllabus": syllabus}))
        if has_guides:
            material.exams = exams
        if self.index and request.fit and not goal.exams:
            for fresh in self._read([goal.asked], deadline=None):
                material.reserve += fresh.reserve
        return material

    def _parts_named(
        self, text: str, materials: Sequence[Material], request: PlanRequest
    ) -> list[tuple[Material, Part]]:
        """Return each open goal of which the text names a part, with that part."""
        if goal_named(text, [material.goal for material in materials]):
            return []
        parts = []
        for material in materials:
            if material.goal.is_passed(self.profile.passed):
                continue
            exams = [(facts, describe(facts, self.profile)) for facts in material.exams]
            syllabus = Selection(material.goal.syllabus, exams, self.index)
            if part := part_named(text, syllabus, request.skip, self.index):
                parts.append((material, part))
        return parts

    def _with_parts(
        self,
        text: str,
        parts: Sequence[tuple[Material, Part]],
        request: PlanRequest,
        old: SavedPlan,
    ) -> tuple[PlanRequest, list[str]]:
        """Bring these parts back into their goals.

        Return the request without their skips, and the uids that something else had left out.
        """
        present = {*self.finished, *(item.uid for item in old.items)}
        taken_back = []
        added = []
        for material, part in parts:
            taken_back += part.skips
            missing = [item.uid for item in material.goal.syllabus if item.uid not in present]
            added += [uid for uid in missing if uid in part.uids - part.skipped_uids]
            if material.only is not None:
                material.only += [uid for uid in missing if uid in part.uids | part.skipped_uids]
        if not (taken_back or added):
            raise UsageError(f"{shorten(text, 80)} is in the plan already.", hint=_UNCHANGED)
        skip = tuple(topic for topic in request.skip if topic not in taken_back)
        return request.model_copy(update={"skip": skip}), added

    def _module_named(self, text: str, plan: SavedPlan) -> Item | None:
        """Return the module that the text names, or None if it names something else."""
        syllabus = [item for goal in plan.goals for item in goal.syllabus]
        if in_syllabus := matches_among(text, syllabus):
            return in_syllabus[0]
        records = exact_matches(text, self.index) if self.index else []
        if records and all(record.kind == "module" for record in records):
            return as_item(records[0])
        return None

    def _with_item(self, materials: list[Material], item: Item, old: SavedPlan) -> list[Material]:
        """Add a module to the goal that it was left out of, or else to the last open goal."""
        if item.uid in self.finished:
            raise UsageError(f"You have finished {item.title}.", hint=_UNCHANGED)
        if any(item.uid == planned.uid for planned in old.unfinished((), self.profile.passed)):
            raise UsageError(f"{item.title} is in the plan already.", hint=_UNCHANGED)
        still_open = [each for each in materials if not each.goal.is_passed(self.profile.passed)]
        with_the_item = [each for each in still_open if matches_among(item.uid, each.goal.syllabus)]
        if with_the_item:
            material = with_the_item[0]
        else:
            material = still_open[-1]
            syllabus = [*material.goal.syllabus, item]
            material.goal = material.goal.model_copy(update={"syllabus": syllabus})
        if material.only is not None:
            material.only.append(item.uid)
        return materials

    def _with_goals(
        self, materials: list[Material], text: str, request: PlanRequest, options: PlanOptions
    ) -> tuple[list[Material], PlanRequest]:
        """Add goals at the end. An exam that was last keeps the plan's deadline as its own."""
        goals = [material.goal for material in materials]
        named = self._read([text], deadline=None)
        new = [material for material in named if not goal_named(material.goal.name, goals)]
        if not new:
            raise UsageError(f"{shorten(text, 80)} is in the plan already.", hint=_UNCHANGED)
        if not all(each.goal.syllabus for each in new):
            raise NotFound(f"Nothing was found to plan for {shorten(text, 80)}.", hint=_UNCHANGED)
        if len(materials) + len(new) > MOST_GOALS:
            raise UsageError(f"A plan can have {MOST_GOALS} goals at most.", hint="Skip one first.")
        last = materials[-1]
        if last.goal.exams and not options.deadline:
            deadline = last.goal.deadline or request.deadline
            dated = last.goal.model_copy(update={"deadline": deadline})
            materials = [*materials[:-1], replace(last, goal=dated)]
            request = request.model_copy(update={"deadline": None})
        new_goals = [each.goal for each in new]
        skip = tuple(topic for topic in request.skip if not goal_named(topic, new_goals))
        return materials + new, request.model_copy(update={"skip": skip})

    def _planned(
        self,
        materials: list[Material],
        request: PlanRequest,
        options: PlanOptions,
        added: list[str],
        *,
        is_an_edit: bool,
    ) -> Plan:
        """Apply the options to the goals and their deadlines, and make the plan."""
        materials, request = _with_goal_edits(materials, request, options, is_an_edit=is_an_edit)
        goals = [material.goal for material in materials]
        goals, request, moved = with_deadlines(goals, request, options, self.profile)
        has_deadline = request.deadline or any(goal.deadline for goal in goals)
        if request.fit and not has_deadline:
            raise UsageError(
                "There is no deadline to fit the plan to.", hint="Give a deadline too."
            )
        materials = [replace(each, goal=goal) for each, goal in zip(materials, goals, strict=True)]
        chooser = Chooser(materials, request, added, self.index, self.profile, self.finished)
        plan = chooser.plan()
        must_match = list(options.first or [])
        if is_an_edit:
            must_match += options.skip or []
        unknown = [text for text in must_match if text in chooser.unmatched]
        if unknown:
            message = f"This plan has nothing left on {shorten(unknown[0], 80)!r}."
            raise UsageError(message, hint=f"Use a number of coursebot status --all. {_UNCHANGED}")
        return Plan.of(plan.saved, [*plan.notes, *moved])


def _refuse_steps_after_deadline(plan: Plan) -> None:
    """Raise an error if an earlier exam's practice and day alone pass the plan's deadline."""
    late = [step for step in plan.steps if plan.deadline and step.date > plan.deadline]
    if late:
        exam = late[0].goal
        message = f"There is no time for {exam} and the goals after it by {plan.deadline}."
        raise UsageError(message, hint=f"Give a later deadline or more days, or plan {exam} alone.")


def _with_goal_edits(
    materials: list[Material], request: PlanRequest, options: PlanOptions, *, is_an_edit: bool
) -> tuple[list[Material], PlanRequest]:
    """Take out the goals that are skipped, and move to the front those that are put first."""
    last = materials[-1].goal
    for text in options.skip or []:
        goal = goal_named(text, [material.goal for material in materials])
        if goal and len(materials) == 1 and is_an_edit:
            hint = "To forget it, run: coursebot status --clear"
            raise UsageError(f"{goal.name} is the plan's only goal.", hint=hint)
        if goal and len(materials) > 1:
            materials = [material for material in materials if material.goal is not goal]
            request = request.model_copy(update={"skip": _without(text, request.skip)})
    for text in reversed(options.first or []):
        goal = goal_named(text, [material.goal for material in materials])
        materials = sorted(materials, key=lambda material: material.goal is not goal)
    # The plan's deadline is the day of an exam that came last, so it stays with that exam.
    has_moved = materials[-1].goal is not last and any(each.goal is last for each in materials)
    keeps_old_deadline = request.deadline and not options.deadline
    if is_an_edit and has_moved and last.exams and keeps_old_deadline:
        dated = last.model_copy(update={"deadline": last.deadline or request.deadline})
        materials = [replace(each, goal=dated) if each.goal is last else each for each in materials]
        request = request.model_copy(update={"deadline": None})
    asked = tuple(dict.fromkeys(material.goal.asked for material in materials))
    return materials, request.model_copy(update={"goals": asked})


def _without(text: str, texts: Sequence[str]) -> tuple[str, ...]:
    return tuple(other for other in texts if other != text)


def with_progress_of(old: SavedPlan, new: SavedPlan, finished: Collection[str]) -> SavedPlan:
    """Return the new plan with the items and steps that were done for the old one.

    A new plan leaves out what is finished, but that work must still count as progress.
    """
    planned = {item.uid for item in new.items}
    names = {goal.name for goal in new.goals}
    first_goal_with: dict[str, str] = {}  # the goal's name, by uid
    for goal in new.goals:
        for listed in goal.syllabus:
            first_goal_with.setdefault(listed.uid, goal.name)
    earlier = []
    for item in old.items:
        name = item.goal if item.goal in names else first_goal_with.get(item.uid)
        if name and item.uid in finished and item.uid not in planned:
            day = min(item.date, date.today())
            earlier.append(item.model_copy(update={"date": day, "goal": name}))
    return new.model_copy(update={"earlier": earlier, "tasks_done": tasks_still_done(old, new)})


def tasks_still_done(old: SavedPlan, new: SavedPlan) -> list[str]:
    """Return the titles of the old plan's finished steps that still count in the new plan.

    A new day for an exam whose day has come is a new attempt, which must be booked again.
    So must an exam whose booking was dropped.
    """
    forgotten = set()
    for goal in old.goals:
        new_goal = new.goal_with(goal.exams[-1]) if goal.exams else None
        deadline = old.deadline_of(goal)
        is_past = deadline and deadline <= date.today()
        if not new_goal or (is_past and new.deadline_of(new_goal) != deadline):
            forgotten |= {task.title for task in goal.tasks}
        if new_goal and goal.is_booked and not new_goal.is_booked:
            forgotten.add(book_step(goal.exams[-1]))
    return [title for title in old.tasks_done if title not in forgotten]
