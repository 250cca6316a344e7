"""The actions that make a study plan, save it, and change it."""

from collections.abc import Sequence
from copy import deepcopy
from typing import Any, TypeVar

from pydantic import Field, PrivateAttr, field_validator

from coursebot.actions import short_forms
from coursebot.actions.action import Action, Message, WritingAction
from coursebot.actions.last_list import several_refs
from coursebot.actions.session import Session
from coursebot.common.arguments import Phrases, Words, as_phrases
from coursebot.common.errors import UsageError
from coursebot.common.json_values import Json
from coursebot.learner.planning.goals import MOST_GOALS
from coursebot.learner.planning.plan import Plan
from coursebot.learner.planning.plan_notes import what_changed
from coursebot.learner.planning.request import (
    PlanOptions,
    new_request,
)
from coursebot.learner.tracking import plan_changes
from coursebot.learner.tracking.change import NOTHING_CHANGED, Change
from coursebot.learner.tracking.progress import Progress
from coursebot.search.exam_names import take_exams
from coursebot.search.lookup import exact_matches

Options = TypeVar("Options", bound=PlanOptions)


class _Goals(Action):
    """This is a class of its own so that `goals` comes before the options in the schema."""

    goals: list[Words] = Field(
        min_length=1,
        max_length=MOST_GOALS,
        description="In order: exams, jobs, titles, URLs or English topics",
    )

    @field_validator("goals", mode="before")
    @classmethod
    def _one_goal_as_list(cls, value: Any) -> Any:
        return as_phrases([value] if isinstance(value, str) else value)


class MakeStudyPlan(PlanOptions, _Goals):
    """Work out a new study plan. It is not saved. To change it, repeat every argument."""

    result_type = Plan

    def run(self, context: Session) -> Plan:
        return self.plan(context)

    def plan(self, session: Session) -> Plan:
        options = _with_titles(self, session)
        new_request(self.goals, options)  # a wrong option must fail before any download
        goals = _without_numbers(self.goals, session)
        return _remembered(session.tracker.planner(session.profile).make(goals, options), session)

    def for_model(self, result: Plan) -> Json:
        return short_forms.of_plan(result)


class MakeAndSavePlan(WritingAction, MakeStudyPlan):
    """Make a study plan. To change an unsaved one, repeat every argument."""

    save: bool | None = None
    _plan: Plan = PrivateAttr()

    @classmethod
    def tool_name(cls) -> str:
        return MakeStudyPlan.tool_name()

    def prepare(self, session: Session) -> Change:
        self._plan = self.plan(session)
        if not self.save:
            return session.tracker.change()
        return plan_changes.save_plan(session.tracker, self._plan)

    def outcome(self, session: Session, change: Change) -> Plan:
        return self._plan

    def if_declined(self, context: Session) -> Plan:
        return self._plan


class PlanEdits(PlanOptions):
    add: Phrases | None = Field(default=None, description="Goals, titles or numbers")


class ChangeDraft(PlanEdits, Action):
    """Edit the conversation's last plan, which is not saved."""

    def run(self, context: Session) -> Plan:
        last = context.memory.latest(Plan)
        if not last:
            raise UsageError("There is no plan to change.", hint="Make a plan first.")
        planner = context.tracker.planner(context.profile)
        add = _without_numbers(self.add or [], context)
        plan = planner.edit(last.saved, _with_titles(self, context), add)
        return _remembered(plan, context, edited=last)


class SavePlan(WritingAction):
    """Save the conversation's last plan."""

    def prepare(self, session: Session) -> Change:
        return plan_changes.save_plan(session.tracker, session.memory.latest(Plan))

    def outcome(self, session: Session, change: Change) -> Message:
        saved = f"Saved the plan for {session.tracker.saved_plan().name}."
        return Message(message=NOTHING_CHANGED if change.is_empty else saved)


class GetProgress(Action):
    """The learner's saved study plan: what is done, whether it is on time, and what comes next."""

    result_type = Progress

    def run(self, context: Session) -> Progress:
        return context.progress()


class GetWholePlan(Action):
    """The same, with every item of the plan."""

    def run(self, context: Session) -> Progress:
        return context.progress(whole=True)


class ChangePlan(PlanEdits, WritingAction):
    """Change the saved plan. Give only what changes, as for make_study_plan."""

    @classmethod
    def definition(cls, *, strict: bool = True) -> Json:
        """Leave out the descriptions that the model has already, to keep each request short."""
        definition = deepcopy(super().definition(strict=strict))
        for name in PlanOptions.model_fields:
            definition["parameters"]["properties"][name].pop("description", None)
        return definition

    def prepare(self, session: Session) -> Change:
        add = _without_numbers(self.add or [], session)
        return plan_changes.replan(session.tracker, _with_titles(self, session), add)

    def outcome(self, session: Session, change: Change) -> Progress:
        return session.progress(notes=change.notes)

    def for_model(self, result: Progress) -> Json:
        return short_forms.of_progress(result)


class MoveDeadline(PlanOptions, WritingAction):
    """Move the saved plan's deadlines, and nothing else."""

    def prepare(self, session: Session) -> Change:
        return plan_changes.move_deadline(session.tracker, self)

    def outcome(self, session: Session, change: Change) -> Progress:
        return session.progress(notes=change.notes)


class ClearPlan(Action):
    """Forget the saved plan. The command asks for the learner's yes."""

    def run(self, context: Session) -> Message:
        copy = context.tracker.store.forget_plan()
        context.read_again()
        if copy:
            return Message(message=f"The plan could not be read, so it was set aside as {copy}.")
        return Message(message="Forgot the plan. What you finished is still in your profile.")


def _remembered(plan: Plan, session: Session, edited: Plan | None = None) -> Plan:
    """Keep the plan for the conversation, with a note on how it differs from its last form."""
    last = edited or session.memory.latest(Plan)
    if last and (edited or last.goal == plan.goal) and plan.weeks:
        notes = [*plan.notes, what_changed(last.saved, plan.saved)]
        plan = plan.model_copy(update={"notes": notes})
    return session.remember(plan) if plan.weeks else plan


def _without_numbers(goals: Sequence[str], session: Session) -> list[str]:
    """Put an item's uid in the place of its number. A title may look like numbers too."""
    refs: list[str] = []
    for goal in goals:
        numbers = several_refs(goal.split())
        if not numbers or exact_matches(goal, session.catalog.index()):
            numbers = [goal]
        refs += map(session.without_number, numbers)
    return refs


def _with_titles(options: Options, session: Session) -> Options:
    """Put an item's title in the place of its number, among what is skipped or put first."""
    skip = _titles(options.skip or [], session)
    first = _titles(options.first or [], session)
    return options.model_copy(update={"skip": skip, "first": first})


def _titles(texts: Sequence[str], session: Session) -> list[str]:
    """Return the texts with a title for each number, also in a list or a range such as "3-4"."""
    titles = []
    for text in texts:
        exams, _ = take_exams(text, None)  # An old exam's code looks like a range.
        refs = None if exams else several_refs(text.split())
        for ref in refs or [text]:
            item = session.last_list.item_at(ref)
            titles.append(item.title if item else ref)
    return titles
