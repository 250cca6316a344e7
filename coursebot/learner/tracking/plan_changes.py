"""Saving a plan, and changing the saved one. Its progress stays, and it never becomes empty."""

from collections.abc import Sequence
from datetime import date

from coursebot.common.errors import UsageError
from coursebot.common.notes import Note
from coursebot.common.text import count
from coursebot.learner.exams.exam import book_step
from coursebot.learner.planning import planner
from coursebot.learner.planning.plan import Plan, terms_of
from coursebot.learner.planning.request import PlanOptions, changed_request, new_request
from coursebot.learner.planning.saved_plan import SavedPlan
from coursebot.learner.profile.profile import Profile
from coursebot.learner.tracking.change import NOTHING_CHANGED, Change
from coursebot.learner.tracking.tracker import Tracker

RETAKE = "in four weeks"


def save_plan(tracker: Tracker, plan: Plan | None) -> Change:
    """Make this the saved plan."""
    if not (plan and plan.weeks):
        hint = "Make a plan that has something in it first."
        raise UsageError("There is no plan to save.", hint=hint)
    return _replacing(tracker, plan.saved)


def move_deadline(tracker: Tracker, text: str) -> Change:
    """Move the deadline, and leave the days of the items as they are."""
    old = tracker.saved_plan()
    new, notes = _with_deadline(old, text)
    if new == old:
        notes.append(Note("changed", NOTHING_CHANGED))
    step = f"Move the deadline for {old.goal} to {new.deadline}"
    return tracker.change(step, plan=new, notes=notes)


def book_exam(tracker: Tracker, code: str, day: str) -> Change:
    """Make the exam's day the deadline, and tick the step to book it."""
    old = tracker.plan
    if not (old and code in old.exams):
        hint = f"Save one first, with that day as its deadline: coursebot plan {code} --save"
        raise UsageError(f"There is no saved plan for {code}.", hint=hint)
    new, notes = _with_deadline(old, day)
    steps_done = list(dict.fromkeys([*new.tasks_done, book_step(code)]))
    new = new.model_copy(update={"tasks_done": steps_done})
    step = f"Record that {code} is booked for {new.deadline}, and make that the deadline"
    return tracker.change(step, plan=new, notes=notes)


def replan(tracker: Tracker, options: PlanOptions) -> Change:
    """Lay out what is left from today, with the changed options."""
    old = tracker.saved_plan()
    if old.is_passed(tracker.profile.passed):
        hint = "Make a new one with: coursebot plan GOAL --save"
        raise UsageError(f"You have passed {old.goal}, so its plan has ended.", hint=hint)
    new, notes = _replanned(tracker, old, options, tracker.profile)
    if new.is_same_as(old):
        return tracker.change(notes=[Note("changed", NOTHING_CHANGED), *notes[1:]])
    step = f"Change the plan for {old.goal} to {terms_of(new)}"
    return tracker.change(step, notes[0].text.rstrip("."), plan=new, notes=notes)


def plan_a_retake(
    tracker: Tracker, code: str, weak: Sequence[str], strong: Sequence[str], deadline: str | None
) -> Change:
    """Plan the weak areas of an exam that was failed. The tracker has its scores already."""
    options = PlanOptions(deadline=deadline or RETAKE, skip=list(strong))
    old = tracker.plan
    if old and code in old.exams:
        skip = tuple(topic for topic in old.request.skip if topic not in weak)
        start = old.model_copy(update={"request": old.request.model_copy(update={"skip": skip})})
        new, notes = _replanned(tracker, start, options, tracker.profile)
        new = new.model_copy(update={"tasks_done": []})
        change = tracker.change(f"Plan a retake: {terms_of(new)}", plan=new, notes=notes)
    else:
        catalog = tracker.catalog
        request = new_request([code], options)
        plan = planner.make_plan(
            request, catalog.index(), catalog.site, tracker.find, tracker.profile
        )
        new = plan.saved
        change = _replacing(tracker, new)
    if not new.weeks:
        hint = f"Record the scores alone, without --failed, and see: coursebot info {code}"
        raise UsageError("We found no module for those areas, so nothing was saved.", hint=hint)
    return change


def _replacing(tracker: Tracker, new: SavedPlan) -> Change:
    """Put a new plan in the place of the saved one. What was done for that one still counts."""
    old = tracker.plan
    if old and new != old:
        new = planner.with_progress_of(old, new, tracker.finished_uids(old.items))
    step = f"Save the plan for {new.goal} ({count(len(new.items), 'item')}): {terms_of(new)}"
    if not (old and (left := tracker.left_to_do(old))):
        return tracker.change(step, plan=new)
    to_do = f"{count(len(left), 'item')} to do"
    replaced = f"Drop the plan for {old.goal}, which has {to_do}"
    loss = f"The saved plan, {old.goal}, still has {to_do}."
    return tracker.change(step, replaced, plan=new, loss=loss)


def _with_deadline(old: SavedPlan, text: str) -> tuple[SavedPlan, list[Note]]:
    deadline = new_request([], PlanOptions(deadline=text)).deadline
    request = old.request.model_copy(update={"deadline": deadline})
    request, notes = planner.before_retirement(request, planner.last_days_of(old))
    new = old.model_copy(update={"request": request})
    new = new.model_copy(update={"tasks_done": planner.tasks_still_done(old, new)})
    return new, [note._replace(kind="changed") for note in notes]


def _replanned(
    tracker: Tracker, old: SavedPlan, options: PlanOptions, profile: Profile
) -> tuple[SavedPlan, list[Note]]:
    now = {"start": old.first_day(date.today()), "hours": old.hours_per_week}
    request = changed_request(old.request.model_copy(update=now), options)
    request, moved = planner.before_retirement(request, planner.last_days_of(old))
    index, finished = (
        tracker.catalog.real_index(may_download=True),
        tracker.finished_uids(old.items),
    )
    plan = planner.replan(
        old, request, index, tracker.catalog.site, tracker.find, profile, finished
    )
    if tracker.left_to_do(old) and not plan.weeks:
        hint = "Give a later deadline, more days, or less to skip. To drop it, use --clear."
        raise UsageError("That would leave nothing to study, so the plan is unchanged.", hint=hint)
    reasons = [note._replace(kind="method") for note in plan.notes if note.kind == "left_out"]
    others = [note for note in plan.notes if note.kind in ("nothing_skipped", "changed")]
    moved = [note._replace(kind="changed") for note in moved]
    return plan.saved, [planner.what_changed(old, plan.saved), *moved, *others, *reasons]
