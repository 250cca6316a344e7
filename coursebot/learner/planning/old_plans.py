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
    """Format 2 only added keys to format 1, and they all have defaults."""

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
    """Format 4 only added keys to format 3."""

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
    """Older formats did not say which goal an item serves, so such a plan becomes one goal."""
    is_format_1_or_2 = stored["version"] in (1, 2)
    old = _PlanOfFormat4.model_validate(_as_format_4(stored) if is_format_1_or_2 else stored)
    of_goal = (
        "exams",
        "last_days",
        "warnings",
        "tasks",
        "practice_url",
        "syllabus",
        "knew_the_skills",
    )
    of_plan = ("request", "hours_per_week", "planned_finish", "tasks_done", "again")
    goal = {name: getattr(old, name) for name in of_goal}
    goal |= {"name": old.goal, "label": old.goal, "asked": ", ".join(old.request.goals)}

    def with_goal(items: list[DatedItem]) -> list[DatedItem]:
        return [item.model_copy(update={"goal": old.goal}) for item in items]

    return {name: getattr(old, name) for name in of_plan} | {
        "goals": [goal],
        "calendar_name": old.goal,
        "earlier": with_goal(old.earlier),
        "weeks": [week.model_copy(update={"items": with_goal(week.items)}) for week in old.weeks],
    }


def _as_format_4(stored: Json) -> Json:
    """Those formats kept only text, so this is the one place that gives it a kind by its words."""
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
    """Each item keeps the day that it had in that release's calendar."""
    last = min(week.start + timedelta(days=6), plan.planned_finish)
    dates = list(Pace(plan.hours_per_week, days).study_days(week.start, last)) or [week.start]
    is_timed = all(item.minutes for item in week.items)
    sizes = [(item.minutes or 1) if is_timed else 1 for item in week.items]
    for at, item in enumerate(week.items):
        yield DatedItem(**dict(item), date=dates[len(dates) * sum(sizes[:at]) // sum(sizes)])
