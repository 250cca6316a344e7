"""A plan as it is stored. Which of its items are finished comes from the profile."""

from collections.abc import Collection, Mapping
from datetime import date
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from coursebot.catalog.items import Link
from coursebot.catalog.records import LEARN, exam_path
from coursebot.common.dates import Day, short_names
from coursebot.common.errors import UsageError
from coursebot.common.json_file import JsonFile
from coursebot.common.notes import Note
from coursebot.learner.exams.exam import book_step
from coursebot.learner.planning import old_plans
from coursebot.learner.planning.request import HoursPerWeek, PlanRequest
from coursebot.learner.planning.saved_goal import SavedGoal, name_of
from coursebot.learner.planning.schedule import (
    ONE_DAY,
    DatedItem,
    DatedTask,
    Pace,
    Week,
    dated_tasks,
    early_booking_day,
)
from coursebot.learner.planning.timeline import Stretch, stretches_of


class NoSavedPlan(UsageError):
    def __init__(self) -> None:
        super().__init__("No plan is saved.", hint="Make one with: coursebot plan GOAL --save")


class SavedPlan(BaseModel):
    """A stored plan. It has each item's title, link and length, so it opens without a catalog."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    version: Literal[5] = 5
    goals: Annotated[list[SavedGoal], Field(min_length=1)]  # in order
    calendar_name: str  # the plan's first name. It keeps the ids of the calendar's events stable.
    request: PlanRequest
    hours_per_week: HoursPerWeek  # the request's, or else the pace that we chose
    planned_finish: Day
    tasks_done: list[str] = []  # their titles
    added: list[str] = []  # uids that the learner has added. No skipped topic or cut takes them.
    again: list[str] = []  # uids that were finished once, and are planned again after a weak score
    earlier: list[DatedItem] = []  # items that were finished when the weeks were last laid out
    weeks: list[Week]

    @property
    def name(self) -> str:
        return name_of(self.goals)

    @property
    def exams(self) -> list[str]:
        return [code for goal in self.goals for code in goal.exams]

    @property
    def warnings(self) -> list[Note]:
        return list(dict.fromkeys(note for goal in self.goals for note in goal.warnings))

    @property
    def tasks(self) -> list[Link]:
        return [task for goal in self.goals for task in goal.tasks]

    @property
    def pace(self) -> Pace:
        return pace_of(self.request, self.hours_per_week)

    @property
    def hours_by_day(self) -> dict[str, float] | None:
        """Return the hours of each study day, or None if the days share the hours equally."""
        if not self.request.day_hours:
            return None
        minutes = self.pace.minutes_by_weekday
        hours = [round(float(of_one_day) / 60, 2) for of_one_day in minutes.values()]
        return dict(zip(short_names(minutes), hours, strict=True))

    @property
    def deadline(self) -> date | None:
        return self.deadline_of(self.goals[-1])

    def deadline_of(self, goal: SavedGoal) -> date | None:
        """Return the goal's own deadline. The last goal has the plan's, if it has none."""
        if goal.deadline:
            return goal.deadline
        is_last = goal.name == self.goals[-1].name
        return self.request.deadline if is_last else None

    def goal_with(self, exam: str) -> SavedGoal | None:
        return next((goal for goal in self.goals if exam in goal.exams), None)

    def stretches(self, passed: Collection[str] = ()) -> list[Stretch]:
        """Return the stretches of the goals that no pass has ended."""
        goals = [goal for goal in self.goals if not goal.is_passed(passed)]
        return stretches_of(goals, self.request.deadline)

    @property
    def items(self) -> list[DatedItem]:
        return self.earlier + [item for week in self.weeks for item in week.items]

    def unfinished(self, finished: Collection[str], passed: Collection[str]) -> list[DatedItem]:
        """Return what is left to read. A passed exam needs no more reading."""
        if self.is_passed(passed):
            return []
        ended = {goal.name for goal in self.goals if goal.is_passed(passed)}
        return [item for item in self.items if item.uid not in finished and item.goal not in ended]

    def is_same_as(self, other: "SavedPlan") -> bool:
        """Compare two plans. It makes no difference whether their pace was asked for or chosen."""
        request = self.request.model_copy(update={"hours": other.request.hours})
        return self.model_copy(update={"request": request}) == other

    def without_progress(self, finished: Collection[str]) -> "SavedPlan":
        """Return the plan with no trace of what was finished. The items of its weeks stay."""
        scheduled = {item.uid for week in self.weeks for item in week.items}
        traces = {*finished, *(item.uid for item in self.earlier)} - scheduled
        goals = []
        for goal in self.goals:
            syllabus = [item for item in goal.syllabus if item.uid not in traces]
            warnings = [note for note in goal.warnings if note.kind != "passed"]
            goals.append(goal.model_copy(update={"syllabus": syllabus, "warnings": warnings}))
        added = [uid for uid in self.added if uid not in traces]
        cleared = {"earlier": [], "again": [], "tasks_done": [], "added": added, "goals": goals}
        return self.model_copy(update=cleared)

    def first_day(self, today: date) -> date:
        """Return the first day for what is left: today, or the plan's start if that is later."""
        return max(today, self.request.start)

    def steps(self, read_on: Mapping[str, date], passed: Collection[str] = ()) -> list[DatedTask]:
        """Return the steps that are still to do. `read_on` has each late item's day, by uid."""
        steps = []
        end = self.request.start - ONE_DAY
        for stretch in self.stretches(passed):
            start = end + ONE_DAY
            for item in self.items:
                if item.goal in stretch.names:
                    end = max(end, item.date, read_on.get(item.uid, item.date))
            goal = stretch.goals[-1]
            exam_day = stretch.exam_day(end, self.pace)
            if exam_day:
                steps += self._steps_of(goal, start, end, exam_day)
            if exam_day and goal.tasks and not stretch.deadline:
                code = goal.exams[-1]
                url = LEARN + exam_path(code)
                steps.append(
                    DatedTask(title=f"Take exam {code}", url=url, date=exam_day, goal=goal.name)
                )
            end = stretch.next_start(end, self.pace) - ONE_DAY
        return [step for step in steps if step.title not in self.tasks_done]

    def _steps_of(
        self, goal: SavedGoal, start: date, finish: date, exam_day: date
    ) -> list[DatedTask]:
        """Give a day to each step of a goal whose reading lasts from `start` to `finish`."""
        titles = {book_step(code) for code in goal.exams}
        day = None
        if goal.tasks:
            day = early_booking_day(len(goal.tasks), self.pace, start, finish, exam_day)
        early = []
        later = []
        for task in goal.tasks:
            if day and task.title in titles:
                early.append(DatedTask(title=task.title, url=task.url, date=day, goal=goal.name))
            else:
                later.append(task)
        return early + dated_tasks(later, goal.name, self.pace, finish, exam_day)

    def is_passed(self, passed: Collection[str]) -> bool:
        """Tell whether passes have ended the plan. Goals before an exam are its preparation."""
        ends_with_an_exam = bool(self.goals[-1].exams)
        has_a_new_pass = any(goal.is_passed(passed) for goal in self.goals)
        return ends_with_an_exam and has_a_new_pass and set(self.exams).issubset(passed)


def pace_of(request: PlanRequest, hours: float) -> Pace:
    """Return the pace that has these hours a week, on the request's study days."""
    days = request.days if request.day_hours else sorted(set(request.days))
    return Pace(hours, days, request.off, request.day_hours)


def plan_file(folder: Path) -> JsonFile[SavedPlan]:
    return JsonFile(folder / "plan.json", SavedPlan, "saved plan", old_plans.upgrade)
