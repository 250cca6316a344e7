"""The saved plan. It holds no progress: that comes from the profile's finished list."""

from collections.abc import Collection
from datetime import date, timedelta
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from coursebot.common.errors import UsageError
from coursebot.learner.plan import Day, HoursPerWeek, Item, Link, Plan, Week, total_minutes
from coursebot.learner.schedule import Pace, arrange, dated_steps, study_days
from coursebot.learner.store import Format1Too, JsonFile


class NoSavedPlan(UsageError):
    def __init__(self) -> None:
        super().__init__("No plan is saved.", hint="Make one with: coursebot plan GOAL --save")


class SavedPlan(BaseModel):
    """It has each item's title, link and length, so it opens without a catalog."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    version: Annotated[Literal[2], Format1Too] = 2
    goal: str
    exams: list[str] = []
    hours_per_week: HoursPerWeek
    days: Annotated[list[Literal[0, 1, 2, 3, 4, 5, 6]], Field(min_length=1)] = [0, 1, 2, 3, 4, 5, 6]
    deadline: Day | None = None
    planned_finish: Day
    warnings: list[str] = []
    tasks: list[Link] = []  # what to do between the reading and the deadline
    earlier: list[Item] = []  # items that were finished when the weeks were last arranged
    earlier_days: dict[str, Day] = {}  # the day that each of those had, by uid
    weeks: list[Week]

    @classmethod
    def of(cls, plan: Plan) -> "SavedPlan":
        shared = cls.model_fields.keys() - {"version", "planned_finish", "earlier", "earlier_days"}
        fields = {name: getattr(plan, name) for name in shared}
        return cls(**fields, planned_finish=plan.finish or date.today())

    @property
    def pace(self) -> Pace:
        return Pace(self.hours_per_week, sorted(set(self.days)))

    @property
    def items(self) -> list[Item]:
        return self.earlier + [item for week in self.weeks for item in week.items]

    def unfinished(self, finished: Collection[str]) -> list[Item]:
        return [item for item in self.items if item.uid not in finished]

    def first_day(self, today: date) -> date:
        """From when what is left can be done. A plan may not have started yet."""
        return max([today, *(week.start for week in self.weeks[:1])])

    def as_plan(self) -> Plan:
        start = self.weeks[0].start if self.weeks else self.planned_finish
        days = {item.uid: start - timedelta(days=1) for item in self.earlier} | self.earlier_days
        return Plan(
            goal=self.goal,
            total_minutes=total_minutes(self.items),
            hours_per_week=self.hours_per_week,
            weeks=self.weeks,
            notes=self.warnings,
            deadline=self.deadline,
            steps=dated_steps(self.tasks, self.pace, self.planned_finish, self.deadline),
            warnings=self.warnings,
            days=self.pace.days,
            finish=self.planned_finish,
            earlier=[(days[item.uid], item) for item in self.earlier],
        )

    def replanned(self, finished: Collection[str], hours: float | None, today: date) -> "SavedPlan":
        pace, left = Pace(hours or self.hours_per_week, self.pace.days), self.unfinished(finished)
        rest = arrange(self.goal, left, pace, self.first_day(today), self.deadline, self.tasks)
        done = [(min(day, today), i) for day, i in study_days(self.as_plan()) if i.uid in finished]
        return self.model_copy(
            update={
                "hours_per_week": pace.hours,
                "planned_finish": rest.finish,
                "weeks": rest.weeks,
                "earlier": [item for _, item in done],
                "earlier_days": {item.uid: day for day, item in done},
            }
        )


def plan_file(folder: Path) -> JsonFile[SavedPlan]:
    return JsonFile(folder / "plan.json", SavedPlan, "saved plan")
