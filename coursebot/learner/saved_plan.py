"""The saved plan. It holds no progress: that comes from the profile's finished list."""

from collections.abc import Collection
from datetime import date
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict

from coursebot.common.errors import UsageError
from coursebot.learner.plan import Day, HoursPerWeek, Item, Plan, Week, total_minutes
from coursebot.learner.schedule import arrange
from coursebot.learner.store import JsonFile


class NoSavedPlan(UsageError):
    def __init__(self) -> None:
        super().__init__("No plan is saved.", hint="Make one with: coursebot plan GOAL --save")


class SavedPlan(BaseModel):
    """It has each item's title, link and length, so it opens without a catalog."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    version: Literal[1] = 1
    goal: str
    exams: list[str] = []
    hours_per_week: HoursPerWeek
    deadline: Day | None = None
    planned_finish: Day
    earlier: list[Item] = []  # items that were finished when the weeks were last arranged
    weeks: list[Week]

    @classmethod
    def of(cls, plan: Plan) -> "SavedPlan":
        return cls(
            goal=plan.goal,
            exams=list(plan.exams),
            hours_per_week=plan.hours_per_week,
            deadline=plan.deadline,
            planned_finish=plan.finish or date.today(),
            weeks=plan.weeks,
        )

    @property
    def items(self) -> list[Item]:
        return self.earlier + [item for week in self.weeks for item in week.items]

    def unfinished(self, finished: Collection[str]) -> list[Item]:
        return [item for item in self.items if item.uid not in finished]

    def as_plan(self) -> Plan:
        return Plan(
            goal=self.goal,
            total_minutes=sum(total_minutes(week.items) for week in self.weeks),
            hours_per_week=self.hours_per_week,
            weeks=self.weeks,
            notes=[],
            deadline=self.deadline,
            finish=self.planned_finish,
            exams=self.exams,
        )

    def replanned(self, finished: Collection[str], hours: float | None, today: date) -> "SavedPlan":
        pace = hours or self.hours_per_week
        rest = arrange(self.goal, self.unfinished(finished), pace, today, self.deadline)
        earlier = [item for item in self.items if item.uid in finished]
        return self.of(rest).model_copy(update={"exams": self.exams, "earlier": earlier})


def plan_file(folder: Path) -> JsonFile[SavedPlan]:
    return JsonFile(folder / "plan.json", SavedPlan, "saved plan")
