"""Opening a saved plan of an older format. It keeps its weeks until it is replanned."""

from collections.abc import Iterator
from datetime import timedelta
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from coursebot.catalog.items import Item, Link, Minutes, Url
from coursebot.common.dates import EVERY_DAY, Day
from coursebot.common.json_values import Json
from coursebot.common.notes import Note
from coursebot.learner.planning.request import HoursPerWeek, PlanRequest
from coursebot.learner.planning.schedule import ONE_DAY, DatedItem, Pace, Week


class _OldWeek(BaseModel):
    model_config = ConfigDict(defer_build=True)

    start: Day
    minutes: Minutes
    items: list[Item]


class _OldPlan(BaseModel):
    """A plan of format 1 or 2. Format 2 only added keys, and they all have defaults."""

    model_config = ConfigDict(extra="forbid", defer_build=True)

    version: Literal[1, 2]
    goal: str
    exams: list[str] = []
    hours_per_week: HoursPerWeek
    days: Annotated[tuple[Literal[0, 1, 2, 3, 4, 5, 6], ...], Field(min_length=1)] | None = None
    deadline: Day | None = None
    planned_finish: Day
    warnings: list[str] = []
    tasks: list[Link] = []
    earlier: list[Item] = []
    earlier_days: dict[str, Day] = {}
    weeks: list[_OldWeek]


class _PlanOfFormat4(BaseModel):
    """A plan of format 3 or 4. Format 4 only added keys."""

    model_config = ConfigDict(extra="forbid", defer_build=True)

    version: Literal[3, 4] = 4
    goal: str
    request: PlanRequest
    exams: list[str] = []
    last_days: dict[str, Day] = {}
    hours_per_week: HoursPerWeek
    planned_finish: Day
    warnings: list[Note] = []
    tasks: list[Link] = []
    tasks_done: list[str] = []
    practice_url: Url | None = None
    syllabus: list[Item] = []
    knew_the_skills: bool = False
    again: list[str] = []
    earlier: list[DatedItem] = []
    weeks: list[Week]


def upgrade(stored: Json) -> Json:
    """Convert a stored plan of an older format to the current one.

    Older formats did not say which goal an item serves, so the whole plan becomes one goal.
    """
    if stored["version"] in (1, 2):
        stored = _as_format_4(stored)
    old = _PlanOfFormat4.model_validate(stored)

    def with_goal(items: list[DatedItem]) -> list[DatedItem]:
        return [item.model_copy(update={"goal": old.goal}) for item in items]

    goal = {
        "name": old.goal,
        "label": old.goal,
        "asked": ", ".join(old.request.goals),
        "exams": old.exams,
        "last_days": old.last_days,
        "warnings": old.warnings,
        "tasks": old.tasks,
        "practice_url": old.practice_url,
        "syllabus": old.syllabus,
        "knew_the_skills": old.knew_the_skills,
    }
    return {
        "goals": [goal],
        "calendar_name": old.goal,
        "request": old.request,
        "hours_per_week": old.hours_per_week,
        "planned_finish": old.planned_finish,
        "tasks_done": old.tasks_done,
        "again": old.again,
        "earlier": with_goal(old.earlier),
        "weeks": [week.model_copy(update={"items": with_goal(week.items)}) for week in old.weeks],
    }


def _as_format_4(stored: Json) -> Json:
    """Convert a stored plan of format 1 or 2 to format 4.

    Those formats kept only the text of a warning or a task, so here its words decide its kind.
    """
    old = _OldPlan.model_validate(stored)
    start = old.weeks[0].start if old.weeks else old.planned_finish
    days = tuple(sorted(set(old.days or EVERY_DAY)))
    return {
        "goal": old.goal,
        "request": PlanRequest(
            goals=(old.goal,),
            start=start,
            deadline=old.deadline,
            hours=old.hours_per_week,
            days=days,
        ),
        "exams": old.exams,
        "hours_per_week": old.hours_per_week,
        "planned_finish": old.planned_finish,
        "warnings": [_as_note(text, old.exams) for text in old.warnings],
        "tasks": old.tasks,
        "practice_url": next((task.url for task in old.tasks if "practice" in task.title), None),
        "syllabus": [*old.earlier, *(item for week in old.weeks for item in week.items)],
        "earlier": [
            DatedItem(**dict(item), date=old.earlier_days.get(item.uid, start - ONE_DAY))
            for item in old.earlier
        ],
        "weeks": [
            Week(start=week.start, minutes=week.minutes, items=list(_dated(week, old, days)))
            for week in old.weeks
        ],
    }


def _as_note(text: str, exams: list[str]) -> Note:
    code = next((code for code in exams if text.startswith(f"Exam {code} ")), None)
    return Note("retirement", text, code) if code else Note("gap", text)


def _dated(week: _OldWeek, plan: _OldPlan, days: tuple[int, ...]) -> Iterator[DatedItem]:
    """Yield the week's items, each with the day that it had in that release's calendar."""
    last_day = min(week.start + timedelta(days=6), plan.planned_finish)
    pace = Pace(plan.hours_per_week, days)
    dates = list(pace.study_days(week.start, last_day)) or [week.start]
    sizes = [item.minutes or 0 for item in week.items]
    if not all(sizes):  # If one length is unknown, all items count the same.
        sizes = [1 for _ in week.items]
    for position, item in enumerate(week.items):
        size_before = sum(sizes[:position])
        day_number = len(dates) * size_before // sum(sizes)
        yield DatedItem(**dict(item), date=dates[day_number])
