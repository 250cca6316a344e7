"""A plan as it is stored. It holds no progress: that comes from the profile."""

from collections.abc import Collection
from datetime import date
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict

from coursebot.catalog.items import Item, Link, Url
from coursebot.common.dates import Day
from coursebot.common.errors import UsageError
from coursebot.common.json_file import JsonFile
from coursebot.common.notes import Note
from coursebot.learner.planning import old_plans
from coursebot.learner.planning.request import HoursPerWeek, PlanRequest
from coursebot.learner.planning.schedule import DatedItem, DatedTask, Pace, Week, dated_tasks


class NoSavedPlan(UsageError):
    def __init__(self) -> None:
        super().__init__("No plan is saved.", hint="Make one with: coursebot plan GOAL --save")


class SavedPlan(BaseModel):
    """It has each item's title, link and length, so it opens without a catalog."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    version: Literal[3] = 3
    goal: str
    request: PlanRequest
    exams: list[str] = []
    hours_per_week: HoursPerWeek  # the request's, or else the pace that we chose
    planned_finish: Day
    warnings: list[Note] = []
    tasks: list[Link] = []  # what to do between the reading and the deadline
    practice_url: Url | None = None
    # In order, with what was left out, so that a replan can bring it back.
    syllabus: list[Item] = []
    knew_the_skills: bool = False  # a study guide was used to choose from the syllabus
    earlier: list[DatedItem] = []  # items that were finished when the weeks were last laid out
    weeks: list[Week]

    @property
    def pace(self) -> Pace:
        return Pace(self.hours_per_week, sorted(set(self.request.days)), self.request.off)

    @property
    def deadline(self) -> date | None:
        return self.request.deadline

    @property
    def items(self) -> list[DatedItem]:
        return self.earlier + [item for week in self.weeks for item in week.items]

    def unfinished(self, finished: Collection[str]) -> list[DatedItem]:
        return [item for item in self.items if item.uid not in finished]

    def first_day(self, today: date) -> date:
        """From when what is left can be done. A plan may not have started yet."""
        return max(today, self.request.start)

    def steps_after(self, end_of_reading: date) -> list[DatedTask]:
        return dated_tasks(self.tasks, self.pace, end_of_reading, self.deadline)


def plan_file(folder: Path) -> JsonFile[SavedPlan]:
    return JsonFile(folder / "plan.json", SavedPlan, "saved plan", old_plans.upgrade)
