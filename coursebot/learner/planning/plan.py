"""A study plan, as a result."""

from datetime import date

from coursebot.catalog.items import Listing, total_minutes
from coursebot.common.dates import short_names
from coursebot.common.notes import Note, Notes
from coursebot.common.results import Internal, Result
from coursebot.common.text import count, duration
from coursebot.learner.planning.saved_goal import SavedGoal
from coursebot.learner.planning.saved_plan import SavedPlan
from coursebot.learner.planning.schedule import DatedItem, DatedTask, Week


class Goal(Result):
    name: str
    exam: str | None
    deadline: date | None


def goals_of(plan: SavedPlan) -> list[Goal]:
    """Return the plan's goals as a result shows them, each with its exam and deadline."""
    return [
        Goal(
            name=goal.name,
            exam=goal.exams[-1] if goal.exams else None,
            deadline=plan.deadline_of(goal),
        )
        for goal in plan.goals
    ]


# A study plan, as commands, the Python API and tools return it.
class Plan(Listing):
    goal: str  # the plan's short name
    goals: list[Goal]
    total_minutes: int
    hours_per_week: float
    weeks: list[Week]  # without those in which no item is finished
    notes: Notes
    deadline: date | None
    steps: list[DatedTask]
    start: date
    days: list[str]
    off: list[tuple[date, date]]
    exams: list[str]
    hours_by_day: dict[str, float] | None = None  # where the days have hours of their own
    saved: Internal[SavedPlan]  # all of it, as it would be stored

    @classmethod
    def of(cls, saved: SavedPlan, notes: list[Note]) -> "Plan":
        """Make the result from a plan in its stored form. A repeated note is kept once."""
        return cls(
            goal=saved.name,
            goals=goals_of(saved),
            total_minutes=total_minutes(saved.items),
            hours_per_week=saved.hours_per_week,
            weeks=saved.weeks,
            notes=list(dict.fromkeys(notes)),
            deadline=saved.deadline,
            steps=saved.steps(read_on={}),
            start=saved.request.start,
            days=short_names(saved.pace.days),
            off=[(first, last) for first, last in saved.request.off],
            exams=saved.exams,
            hours_by_day=saved.hours_by_day,
            saved=saved,
        )

    def numbered(self) -> list[DatedItem]:
        return [item for week in self.weeks for item in week.items]

    def week_number(self, day: date) -> int:
        return (day - self.start).days // 7 + 1

    @property
    def week_count(self) -> int:
        return self.week_number(self.weeks[-1].start) if self.weeks else 0

    @property
    def headline(self) -> str:
        """Return one sentence on the plan's length, pace and dates.

        It repeats every time that was used, so that the learner sees a misread one at once.
        """
        if is_one_sitting(self.saved):
            return f"{self.goal} takes {times_of(self.saved)}."
        pace = f"{count(self.week_count, 'week')} at {count(self.hours_per_week, 'hour')} a week"
        return f"{self.goal} takes {pace}: {times_of(self.saved)}."


def is_one_sitting(plan: SavedPlan) -> bool:
    """Tell whether no pace was given, and the whole plan fits its first study day."""
    first_day = next(plan.pace.study_days(plan.request.start))
    is_timed = bool(plan.items) and all(item.minutes for item in plan.items)
    return plan.request.hours is None and is_timed and plan.planned_finish == first_day


def times_of(plan: SavedPlan) -> str:
    """Return the plan's pace, start, deadlines and days off, in words."""
    if is_one_sitting(plan):
        parts = [f"{duration(total_minutes(plan.items))}, on {plan.planned_finish:%a %Y-%m-%d}"]
    else:
        parts = [plan.pace.in_words, f"from {plan.request.start}"]
    deadlines = [_deadline_in_words(plan, goal) for goal in plan.goals if plan.deadline_of(goal)]
    parts += deadlines or ["no deadline"]
    if plan.pace.off:
        spans = [str(span).replace("..", " to ") for span in plan.pace.off]
        parts.append(f"off {' and '.join(spans)}")
    return ", ".join(parts)


def _deadline_in_words(plan: SavedPlan, goal: SavedGoal) -> str:
    deadline = plan.deadline_of(goal)
    is_for_the_whole_plan = len(plan.goals) == 1 or not goal.deadline
    if is_for_the_whole_plan:
        return f"booked for {deadline}" if goal.is_booked else f"deadline {deadline}"
    relation = "booked for" if goal.is_booked else "by"
    return f"{goal.name} {relation} {deadline}".strip()


def terms_of(plan: SavedPlan) -> str:
    """Return every choice that shapes the plan, in words, so that a yes can cover them all."""
    parts = [] if is_one_sitting(plan) else [f"{count(plan.hours_per_week, 'hour')} a week"]
    parts.append(times_of(plan))
    if len(plan.goals) > 1:
        parts.append(f"in the order {'; '.join(goal.name for goal in plan.goals)}")
    if plan.request.first:
        parts.append(f"with {' and '.join(plan.request.first)} first")
    if plan.request.skip:
        parts.append(f"without {' and '.join(plan.request.skip)}")
    if plan.request.fit:
        parts.append("cut or filled to fit the deadline")
    return ", ".join(parts)
