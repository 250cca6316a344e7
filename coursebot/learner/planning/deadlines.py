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
        its_names = [words.split(name) for name in (goal.name, goal.label, goal.asked)]
        is_its_name = said and said in its_names
        is_its_exam = codes and codes == goal.exams and not words.split(rest)
        if is_its_name or is_its_exam:
            return goal
    return None


def with_deadlines(
    goals: Sequence[SavedGoal], request: PlanRequest, options: PlanOptions, profile: Profile
) -> tuple[list[SavedGoal], PlanRequest, list[Note]]:
    """Give the goals the deadlines that the options name.

    The request has the whole plan's deadline already. The notes name each one that had to move.
    """
    days = dict(_goals_deadline(text, goals) for text in options.deadlines or [])
    last = goals[-1]
    if options.deadline and request.deadline and last.name not in days:
        _check_deadline(last, request.deadline, request, profile)
        # The plan's new deadline replaces the last goal's own, unless that day is booked.
        is_booked_for_it = last.is_booked and last.deadline == request.deadline
        if not is_booked_for_it:
            goals = [*goals[:-1], _moved(last, None)]
    for goal in goals:
        if goal.name in days:
            _check_deadline(goal, days[goal.name], request, profile)
    goals = [_moved(goal, days[goal.name]) if goal.name in days else goal for goal in goals]
    return _before_retirement(goals, request)


def with_booking(goal: SavedGoal, deadline: date | None, profile: Profile) -> SavedGoal:
    """Give a new goal the day that its exam is booked for, unless another day is asked for."""
    booked = profile.booked_for.get(goal.exams[0]) if goal.exams else None
    if not booked or booked < date.today() or deadline not in (None, booked):
        return goal
    return goal.model_copy(update={"deadline": booked, "is_booked": True})


def refuse_if_too_soon(code: str, day: date, profile: Profile) -> None:
    """Raise an error if Microsoft allows no retake of the exam on this day."""
    earliest = earliest_retake(profile.failed_on.get(code, []))
    if earliest and day < earliest:
        message = f"After your last attempt, Microsoft allows a retake of {code} from {earliest}."
        raise UsageError(message, hint="Choose that day or a later one. Nothing was changed.")


def _goals_deadline(text: str, goals: Sequence[SavedGoal]) -> tuple[str, date]:
    """Read GOAL=DATE, and return the goal's name and the day."""
    name, _, day = text.rpartition("=")
    codes, _ = take_exams(name, None)
    goal = goal_named(name, goals)
    if not goal and len(codes) == 1:
        goal = next((goal for goal in goals if codes[0] in goal.exams), None)
    if not goal:
        hint = f"Write GOAL=DATE, with one of: {'; '.join(goal.name for goal in goals)}."
        raise UsageError(f"{shorten(text, 80)!r} names no goal of this plan.", hint=hint)
    return goal.name, read_date(day)


def _check_deadline(goal: SavedGoal, day: date, request: PlanRequest, profile: Profile) -> None:
    if day < request.start:
        message = f"The deadline ({day}) is before the start ({request.start})."
        raise UsageError(message, hint="Choose a later deadline or an earlier start.")
    if goal.exams:
        refuse_if_too_soon(goal.exams[-1], day, profile)


def _moved(goal: SavedGoal, day: date | None) -> SavedGoal:
    """Return the goal with this deadline. A booking is kept only if the day stays the same."""
    if goal.is_booked and day == goal.deadline:
        return goal
    return goal.without_booking().model_copy(update={"deadline": day})


def _before_retirement(
    goals: list[SavedGoal], request: PlanRequest
) -> tuple[list[SavedGoal], PlanRequest, list[Note]]:
    """Move each deadline that is after its exam's last day back to that day."""
    first_day = max(request.start, date.today())
    notes = []
    for position, goal in enumerate(goals):
        deadline = goal.deadline
        if not deadline and goal is goals[-1]:
            deadline = request.deadline
        last_days = _coming_last_days(goal, first_day)
        if not (deadline and last_days):
            continue
        code = min(last_days, key=lambda code: last_days[code])
        last_day = last_days[code]
        if deadline <= last_day:
            continue
        text = f"The deadline is {last_day}, not {deadline}: the last day to take {code}."
        if successor := names.current_exam(code, deadline).removeprefix(code):
            text += f" For a later day, plan its successor, {successor}."
        notes.append(Note("deadline_moved", text))
        if goal.deadline:
            goals[position] = _moved(goal, last_day)
        else:
            request = request.model_copy(update={"deadline": last_day})
    return goals, request, notes


def _coming_last_days(goal: SavedGoal, first_day: date) -> dict[str, date]:
    """Return, by code, the last day of each exam of the goal that retires from `first_day` on."""
    last_days = {}
    for code in goal.exams:
        if retirement := names.retirement(code):
            last_days[code] = retirement.on
    last_days.update(goal.last_days)
    return {code: day for code, day in last_days.items() if day and day >= first_day}
