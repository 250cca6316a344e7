"""A study plan, as a result."""

from datetime import date

from coursebot.catalog.items import Listing, total_minutes
from coursebot.common.dates import short_names
from coursebot.common.notes import Note, Notes
from coursebot.common.results import Internal
from coursebot.common.text import count
from coursebot.learner.planning.saved_plan import SavedPlan
from coursebot.learner.planning.schedule import DatedItem, DatedTask, Week


class Plan(Listing):
    goal: str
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
        return cls(
            goal=saved.goal,
            total_minutes=total_minutes(saved.items),
            hours_per_week=saved.hours_per_week,
            weeks=saved.weeks,
            notes=list(dict.fromkeys(notes)),
            deadline=saved.deadline,
            steps=saved.steps_after(saved.planned_finish),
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
        """It says back every time that was used, so that a misread one is seen at once."""
        pace = f"{count(self.week_count, 'week')} at {count(self.hours_per_week, 'hour')} a week"
        return f"{self.goal} takes {pace}: {times_of(self.saved)}."


def times_of(plan: SavedPlan) -> str:
    pace = plan.pace
    parts = [
        pace.in_words,
        f"from {plan.request.start}",
        f"deadline {plan.deadline}" if plan.deadline else "no deadline",
        f"off {' and '.join(str(span).replace('..', ' to ') for span in pace.off)}"
        if pace.off
        else "",
    ]
    return ", ".join(filter(None, parts))


def terms_of(plan: SavedPlan) -> str:
    """Return every choice that shapes the plan, in words, so that a yes can cover them all."""
    parts = [f"{count(plan.hours_per_week, 'hour')} a week", times_of(plan)]
    if plan.request.skip:
        parts.append(f"without {' and '.join(plan.request.skip)}")
    if plan.request.fit:
        parts.append("cut or filled to fit the deadline")
    return ", ".join(parts)
