"""A plan's deadlines. One moves only when the learner asks, or when its exam retires."""

from collections.abc import Sequence
from datetime import date

from coursebot.catalog import names, words
from coursebot.common.dates import read_date
from coursebot.common.errors import UsageError
from coursebot.common.notes import Note
from coursebot.common.text import shorten
from coursebot.learner.exams.rules import earliest_retake
from coursebot.learner.planning.request import PlanOptions, PlanRequest
from coursebot.learner.planning.saved_goal import SavedGoal
from coursebot.learner.profile.profile import Profile
from coursebot.search.exam_names import take_exams


def goal_named(text: str, goals: Sequence[SavedGoal]) -> SavedGoal | None:
    """Return the goal that has this name, or whose only exam this is."""
    said = words.split(text)
    codes, rest = take_exams(text, None)
    for goal in goals:
        is_its_exam = codes and codes == goal.exams and not words.split(rest)
        if is_its_exam or (said and said in map(words.split, (goal.name, goal.label, goal.asked))):
            return goal
    return None


def with_deadlines(
    goals: Sequence[SavedGoal], request: PlanRequest, options: PlanOptions, profile: Profile
) -> tuple[list[SavedGoal], PlanRequest, list[Note]]:
    """Give the goals the deadlines of the options. The request has the whole plan's already."""
    days = dict(_goals_deadline(text, goals) for text in options.deadlines or [])
    last = goals[-1]
    if options.deadline and request.deadline and last.name not in days:
        _check(last, request.deadline, request, profile)
        goals = [*goals[:-1], _moved(last, None, is_booked=last.deadline == request.deadline)]
    for goal in goals:
        if goal.name in days:
            _check(goal, days[goal.name], request, profile)
    goals = [_moved(goal, days[goal.name]) if goal.name in days else goal for goal in goals]
    return _before_retirement(goals, request)


def with_booking(goal: SavedGoal, deadline: date | None, profile: Profile) -> SavedGoal:
    """Give a new goal the day that its exam is booked for, unless another day is asked for."""
    booked = profile.booked_for.get(goal.exams[0]) if goal.exams else None
    if not booked or booked < date.today() or deadline not in (None, booked):
        return goal
    return goal.model_copy(update={"deadline": booked, "is_booked": True})


def refuse_if_too_soon(code: str, day: date, profile: Profile) -> None:
    earliest = earliest_retake(profile.failed_on.get(code, []))
    if earliest and day < earliest:
        message = f"After your last attempt, Microsoft allows a retake of {code} from {earliest}."
        raise UsageError(message, hint="Choose that day or a later one. Nothing was changed.")


def _goals_deadline(text: str, goals: Sequence[SavedGoal]) -> tuple[str, date]:
    name, _, day = text.rpartition("=")
    codes, _ = take_exams(name, None)
    with_exam = (goal for goal in goals if len(codes) == 1 and codes[0] in goal.exams)
    goal = goal_named(name, goals) or next(with_exam, None)
    if not goal:
        hint = f"Write GOAL=DATE, with one of: {'; '.join(goal.name for goal in goals)}."
        raise UsageError(f"{shorten(text, 80)!r} names no goal of this plan.", hint=hint)
    return goal.name, read_date(day)


def _check(goal: SavedGoal, day: date, request: PlanRequest, profile: Profile) -> None:
    if day < request.start:
        message = f"The deadline ({day}) is before the start ({request.start})."
        raise UsageError(message, hint="Choose a later deadline or an earlier start.")
    for code in goal.exams[-1:]:
        refuse_if_too_soon(code, day, profile)


def _moved(goal: SavedGoal, day: date | None, *, is_booked: bool = False) -> SavedGoal:
    """A booking holds only for its own day."""
    if goal.is_booked and (is_booked or day == goal.deadline):
        return goal
    return goal.model_copy(update={"deadline": day, "is_booked": False})


def _before_retirement(
    goals: list[SavedGoal], request: PlanRequest
) -> tuple[list[SavedGoal], PlanRequest, list[Note]]:
    """An exam cannot be taken after its last day, so a later deadline moves to that day."""
    first_day = max(request.start, date.today())
    notes = []
    for position, goal in enumerate(goals):
        listed = {code: known.on for code in goal.exams if (known := names.retirement(code))}
        last_days = listed | goal.last_days
        coming = {code: day for code, day in last_days.items() if day and day >= first_day}
        code = min(coming, key=coming.__getitem__, default=None)
        deadline = goal.deadline or (request.deadline if goal is goals[-1] else None)
        if not (code and deadline and coming[code] < deadline):
            continue
        text = f"The deadline is {coming[code]}, not {deadline}: the last day to take {code}."
        if successor := names.current_exam(code, deadline).removeprefix(code):
            text += f" For a later day, plan its successor, {successor}."
        notes.append(Note("deadline_moved", text))
        if goal.deadline:
            goals[position] = _moved(goal, coming[code])
        else:
            request = request.model_copy(update={"deadline": coming[code]})
    return goals, request, notes
