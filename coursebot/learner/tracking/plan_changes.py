"""Saving a plan, and changing the saved one. Its progress stays, and it never becomes empty."""

from collections.abc import Sequence
from datetime import date, timedelta

from coursebot.catalog import names
from coursebot.common.dates import read_date
from coursebot.common.errors import UsageError
from coursebot.common.notes import Note, texts_of
from coursebot.common.text import count
from coursebot.learner.exams.exam import book_step
from coursebot.learner.exams.rules import earliest_retake
from coursebot.learner.planning.deadlines import refuse_if_too_soon, with_deadlines
from coursebot.learner.planning.plan import Plan, terms_of
from coursebot.learner.planning.plan_notes import what_changed
from coursebot.learner.planning.planner import tasks_still_done, with_progress_of
from coursebot.learner.planning.request import PlanOptions, changed_request
from coursebot.learner.planning.saved_goal import SavedGoal
from coursebot.learner.planning.saved_plan import SavedPlan
from coursebot.learner.profile.profile import Profile
from coursebot.learner.tracking.change import NOTHING_CHANGED, Change
from coursebot.learner.tracking.tracker import Tracker

RETAKE = "in four weeks"


def save_plan(tracker: Tracker, plan: Plan | None) -> Change:
    """Return the change that makes this the saved plan."""
    if not (plan and plan.weeks):
        hint = "Make a plan that has something in it first."
        raise UsageError("There is no plan to save.", hint=hint)
    return _replacing(tracker, plan.saved)


def move_deadline(tracker: Tracker, options: PlanOptions) -> Change:
    """Move deadlines. The items keep their days, unless they follow a goal whose day has moved."""
    old = tracker.saved_plan()
    from_today = old.request.model_copy(update={"start": date.today()})
    request = changed_request(from_today, options)
    goals, request, notes = with_deadlines(old.goals, request, options, tracker.profile)
    if goals[:-1] != old.goals[:-1]:
        return replan(tracker, options)
    request = request.model_copy(update={"start": old.request.start})
    new = old.model_copy(update={"goals": goals, "request": request})
    new = new.model_copy(update={"tasks_done": tasks_still_done(old, new)})
    notes = [Note("changed", NOTHING_CHANGED)] if new == old else _reported_as_changes(notes)
    step = f"Move the deadline for {old.name} to {new.deadline}"
    profile = _with_bookings(tracker.profile, old, new)
    return tracker.change(step, profile=profile, plan=new, notes=notes)


def book_exam(tracker: Tracker, code: str, text: str) -> Change:
    """Record the exam's day. In the saved plan it is the deadline, with no step to book it."""
    day = read_date(text)
    if day < date.today():
        raise UsageError(f"That day ({day}) has passed.", hint="Give the day of the coming exam.")
    if names.has_retired(code, day):
        hint = f"See its last day and its successor: coursebot info {code}"
        raise UsageError(f"{code} cannot be taken on {day}: it is retired by then.", hint=hint)
    refuse_if_too_soon(code, day, tracker.profile)
    step = f"Record that {code} is booked for {day}"
    booking = tracker.change(step, profile=tracker.profile.with_booking(code, day))
    old = tracker.plan
    goal = old.goal_with(code) if old else None
    if not (old and goal):
        return booking
    tasks = [task for task in goal.tasks if task.title != book_step(code)]
    booked = goal.model_copy(update={"deadline": day, "is_booked": True, "tasks": tasks})
    new = _with_goal_replaced(old, goal, booked)
    notes: list[Note] = []
    if goal is not old.goals[-1]:  # The goals after it move with its day.
        new, notes = _edited(tracker, new, PlanOptions())
    new = new.model_copy(update={"tasks_done": tasks_still_done(old, new)})
    return booking.then(tracker.change("Make that its deadline in the plan", plan=new, notes=notes))


def replan(tracker: Tracker, options: PlanOptions, add: Sequence[str] = ()) -> Change:
    """Lay out what is left from today, or from a later start, with these edits."""
    old = tracker.saved_plan()
    if old.is_passed(tracker.profile.passed) and not add:
        hint = "Add a goal with --add, or make a new plan with: coursebot plan GOAL --save"
        raise UsageError(f"You have passed {old.name}, so its plan has ended.", hint=hint)
    start = read_date(options.start, is_start=True) if options.start else None
    if start and start < date.today():
        hint = "Give today or a later day. The plan is unchanged."
        raise UsageError(f"That start ({start}) has passed.", hint=hint)
    new, notes = _edited(tracker, old, options, add)
    difference, *other_notes = notes
    if new.is_same_as(old):
        return tracker.change(notes=[Note("changed", NOTHING_CHANGED), *other_notes])
    step = f"Change the plan for {old.name} to {terms_of(new)}"
    profile = _with_bookings(tracker.profile, old, new)
    return tracker.change(step, difference.text.rstrip("."), profile=profile, plan=new, notes=notes)


def plan_a_retake(
    tracker: Tracker, code: str, weak: Sequence[str], strong: Sequence[str], asked_day: str | None
) -> Change:
    """Plan an exam again, its weak areas first. The tracker has the failure already."""
    old = tracker.plan
    goal = old.goal_with(code) if old else None
    deadline = old.deadline_of(goal) if old and goal else None
    day, note_on_the_day = _retake_day(tracker.profile, code, deadline)
    day_text = asked_day or str(day)
    if old and goal:
        has_one_goal = len(old.goals) == 1
        options = PlanOptions(deadline=day_text if has_one_goal else f"{code}={day_text}")
        new, notes = _edited(tracker, _reset_for_retake(old, goal, weak, strong), options)
        change = tracker.change(f"Plan a retake: {terms_of(new)}", plan=new, notes=notes)
    else:
        options = PlanOptions(deadline=day_text, skip=list(strong))
        new = tracker.planner(tracker.profile).make([code], options).saved
        change = _replacing(tracker, new) if new.weeks else tracker.change()
    return change.then(tracker.change(notes=[] if asked_day else [note_on_the_day]))


def _reset_for_retake(
    plan: SavedPlan, goal: SavedGoal, weak: Sequence[str], strong: Sequence[str]
) -> SavedPlan:
    """Forget the goal's booking and finished steps. Skip its strong areas, and no weak one."""
    skip = [topic for topic in (*plan.request.skip, *strong) if topic not in weak]
    request = plan.request.model_copy(update={"skip": tuple(dict.fromkeys(skip))})
    its_steps = {task.title for task in goal.tasks}
    steps_done = [title for title in plan.tasks_done if title not in its_steps]
    plan = _with_goal_replaced(plan, goal, goal.without_booking())
    return plan.model_copy(update={"request": request, "tasks_done": steps_done})


def _with_goal_replaced(plan: SavedPlan, old: SavedGoal, new: SavedGoal) -> SavedPlan:
    goals = [new if goal is old else goal for goal in plan.goals]
    return plan.model_copy(update={"goals": goals})


def _retake_day(profile: Profile, code: str, deadline: date | None) -> tuple[date, Note]:
    """Return the day of the retake, and a note that explains it.

    A deadline that is still to come stays, unless Microsoft's waiting time moves it.
    """
    earliest = earliest_retake(profile.failed_on[code])
    assert earliest
    text = f"Microsoft allows a retake from {earliest}."
    if deadline and deadline >= max(earliest, date.today() + timedelta(days=1)):
        return deadline, Note("changed", f"{text} Your deadline stays {deadline}.")
    is_to_come = deadline and deadline > date.today()
    wanted_day = date.today() if is_to_come else read_date(RETAKE)
    day = max(earliest, wanted_day)
    return day, Note("changed", f"{text} The plan takes {day} as its day, until you give another.")


def _replacing(tracker: Tracker, new: SavedPlan) -> Change:
    """Put a new plan in the place of the saved one. What was done for that one still counts."""
    old = tracker.plan
    if old and new != old:
        new = with_progress_of(old, new, tracker.finished_uids(old.items))
    step = f"Save the plan for {new.name} ({count(len(new.items), 'item')}): {terms_of(new)}"
    left = tracker.left_to_do(old) if old else []
    if not (old and left):
        return tracker.change(step, plan=new)
    to_do = f"{count(len(left), 'item')} to do"
    replaced = f"Drop the plan for {old.name}, which has {to_do}"
    loss = f"The saved plan, {old.name}, still has {to_do}."
    return tracker.change(step, replaced, plan=new, loss=loss)


def _edited(
    tracker: Tracker, old: SavedPlan, options: PlanOptions, add: Sequence[str] = ()
) -> tuple[SavedPlan, list[Note]]:
    """Return the new plan, and its notes. The first note says what has changed."""
    now = {"start": old.first_day(date.today()), "hours": old.hours_per_week}
    from_today = old.model_copy(update={"request": old.request.model_copy(update=now)})
    plan = tracker.planner_for(old).edit(from_today, options, add)
    if tracker.left_to_do(old) and not plan.weeks:
        hint = "Give a later deadline, more days, or less to skip. To drop it, use --clear."
        raise UsageError("That would leave nothing to study, so the plan is unchanged.", hint=hint)
    changes = [note for note in plan.notes if note.kind in ("changed", "deadline_moved")]
    notes = [what_changed(old, plan.saved), *_reported_as_changes(changes)]
    # The first note names what was removed. The reasons only explain how the plan was made.
    notes += [Note("method", reason) for reason in texts_of(plan.notes, "left_out")]
    return plan.saved, notes


def _reported_as_changes(notes: Sequence[Note]) -> list[Note]:
    """Return a note of change for each of these, so that all are shown as one text."""
    return [Note("changed", note.text, note.about) for note in notes]


def _with_bookings(profile: Profile, old: SavedPlan, new: SavedPlan) -> Profile:
    """Forget a booking whose day the learner has moved."""
    booked_exams = [goal.exams[-1] for goal in old.goals if goal.is_booked]
    for code in booked_exams:
        new_goal = new.goal_with(code)
        if new_goal and not new_goal.is_booked:
            profile = profile.with_booking(code, None)
    return profile
