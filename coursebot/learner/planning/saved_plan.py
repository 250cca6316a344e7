"""A plan as it is stored. Which of its items are finished comes from the profile."""

from collections.abc import Collection
from datetime import date
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict

from coursebot.catalog.items import Item, Link, Url
from coursebot.common.dates import Day, short_names
from coursebot.common.errors import UsageError
from coursebot.common.json_file import JsonFile
from coursebot.common.json_values import Json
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

    version: Literal[4] = 4
    goal: str
    request: PlanRequest
    exams: list[str] = []
    last_days: dict[str, Day] = {}  # of the exams that are retiring
    hours_per_week: HoursPerWeek  # the request's, or else the pace that we chose
    planned_finish: Day
    warnings: list[Note] = []
    tasks: list[Link] = []  # what to do between the reading and the deadline
    tasks_done: list[str] = []  # their titles
    practice_url: Url | None = None
    # In order, with what was left out, so that a replan can bring it back.
    syllabus: list[Item] = []
    knew_the_skills: bool = False  # a study guide was used to choose from the syllabus
    again: list[str] = []  # uids that were finished once, and are planned again after a weak score
    earlier: list[DatedItem] = []  # items that were finished when the weeks were last laid out
    weeks: list[Week]

    @property
    def pace(self) -> Pace:
        return pace_of(self.request, self.hours_per_week)

    @property
    def hours_by_day(self) -> dict[str, float] | None:
        minutes = self.pace.minutes_by_weekday
        hours = (round(float(each) / 60, 2) for each in minutes.values())
        return (
            dict(zip(short_names(minutes), hours, strict=True)) if self.request.day_hours else None
        )

    @property
    def deadline(self) -> date | None:
        return self.request.deadline

    @property
    def items(self) -> list[DatedItem]:
        return self.earlier + [item for week in self.weeks for item in week.items]

    def unfinished(self, finished: Collection[str]) -> list[DatedItem]:
        return [item for item in self.items if item.uid not in finished]

    def is_same_as(self, other: "SavedPlan") -> bool:
        """Compare two plans. It makes no difference whether their pace was asked for or chosen."""
        request = self.request.model_copy(update={"hours": other.request.hours})
        return self.model_copy(update={"request": request}) == other

    def without_progress(self, finished: Collection[str]) -> "SavedPlan":
        """Return the plan with no trace of what was finished. The items of its weeks stay."""
        scheduled = {item.uid for week in self.weeks for item in week.items}
        traces = {*finished, *(item.uid for item in self.earlier)} - scheduled
        cleared = {
            "earlier": [],
            "again": [],
            "tasks_done": [],
            "syllabus": [item for item in self.syllabus if item.uid not in traces],
            "warnings": [note for note in self.warnings if note.kind != "passed"],
        }
        return self.model_copy(update=cleared)

    def first_day(self, today: date) -> date:
        """From when what is left can be done. A plan may not have started yet."""
        return max(today, self.request.start)

    def steps_after(self, end_of_reading: date) -> list[DatedTask]:
        """Those that are still to do."""
        steps = dated_tasks(self.tasks, self.pace, end_of_reading, self.deadline)
        return [step for step in steps if step.title not in self.tasks_done]

    def is_passed(self, passed: Collection[str]) -> bool:
        """A pass ends a plan, unless the plan was made after it."""
        passed_before = sum(note.kind == "passed" for note in self.warnings)
        return len(self.exams) > passed_before and all(code in passed for code in self.exams)


def pace_of(request: PlanRequest, hours: float) -> Pace:
    days = request.days if request.day_hours else sorted(set(request.days))
    return Pace(hours, days, request.off, request.day_hours)


def plan_file(folder: Path) -> JsonFile[SavedPlan]:
    return JsonFile(folder / "plan.json", SavedPlan, "saved plan", _upgrade)


def _upgrade(stored: Json) -> Json:
    """Format 4 only added keys to format 3."""
    return stored | {"version": 4} if stored["version"] == 3 else old_plans.upgrade(stored)
