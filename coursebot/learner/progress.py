"""How far the learner is with the saved plan."""

from collections.abc import Collection
from datetime import date, timedelta

from coursebot.catalog import names
from coursebot.catalog.index import Index
from coursebot.common.results import Internal, Result
from coursebot.common.text import count
from coursebot.learner.exam import ALL_ASSESSMENTS
from coursebot.learner.plan import DatedTask, Item, Ticked, total_minutes
from coursebot.learner.saved_plan import NoSavedPlan, SavedPlan
from coursebot.learner.schedule import against_deadline, study_days

FEWEST_NEXT = 3
_WEEK = timedelta(weeks=1)


class Progress(Result):
    goal: str | None  # None when no plan is saved
    hours_per_week: float | None
    deadline: date | None
    total_minutes: int
    done_minutes: int
    behind_minutes: int  # negative when the learner is ahead
    finish: date | None  # at this pace; None when nothing is left
    next: list[Item]
    notes: list[str]
    total_items: int
    done_items: int
    standing: str
    steps: list[DatedTask]  # those from today on
    practice_url: str | None = None  # once an exam's plan is finished
    items: list[Ticked] | None = None  # the whole plan, if it was asked for
    is_late: Internal[bool] = False  # against the plan's own weeks

    @property
    def misses_deadline(self) -> bool:
        return bool(self.finish and self.deadline and self.finish > self.deadline)

    @property
    def summary(self) -> str:
        return f"{self.done_items} of {count(self.total_items, 'item')} done; {self.standing}"


def no_plan() -> Progress:
    unknown = dict.fromkeys(("goal", "hours_per_week", "deadline", "finish"))
    numbers = ("total_minutes", "done_minutes", "behind_minutes", "total_items", "done_items")
    error = NoSavedPlan()
    rest = {"next": [], "steps": [], "standing": "", "notes": [f"{error.message} {error.hint}"]}
    return Progress.model_validate(unknown | dict.fromkeys(numbers, 0) | rest)


def progress_on(
    plan: SavedPlan, finished: Collection[str], today: date, index: Index | None
) -> Progress:
    left = plan.unfinished(finished)
    past = plan.earlier + [i for w in plan.weeks if w.start + _WEEK <= today for i in w.items]
    due = plan.earlier + [i for w in plan.weeks if w.start <= today for i in w.items]
    done = total_minutes(plan.items) - total_minutes(left)
    behind = max(total_minutes(past) - done, 0) + min(total_minutes(due) - done, 0)
    due_uids = {item.uid for item in due}
    finish = _finish(plan, left, done, today) if left else None
    is_late = bool(finish and (behind > 0 or finish > plan.planned_finish))
    notes = _warnings(plan, finish, today, index) + _on_pace(plan, left, finish, today)
    if gone := [item.title for item in left if index and not index.current(item.uid, item.url)]:
        notes.append(f"No longer in the catalog ({count(len(gone), 'item')}): {'; '.join(gone)}.")
    if not all(item.minutes for item in plan.items):
        notes.append("Some items have no known length, so the hours leave them out.")
    practice = next((task.url for task in plan.tasks if "practice" in task.title), ALL_ASSESSMENTS)
    return Progress(
        goal=plan.goal,
        hours_per_week=plan.hours_per_week,
        deadline=plan.deadline,
        total_minutes=total_minutes(plan.items),
        done_minutes=done,
        behind_minutes=behind,
        finish=finish,
        next=left[: max(sum(item.uid in due_uids for item in left), FEWEST_NEXT)],
        notes=notes,
        total_items=len(plan.items),
        done_items=len(plan.items) - len(left),
        standing=_standing(plan, behind, finish, is_late),
        is_late=is_late,
        steps=[step for step in plan.as_plan().steps if step.date >= today],
        practice_url=practice if plan.exams and not left else None,
    )


def _finish(plan: SavedPlan, left: list[Item], done: int, today: date) -> date:
    if not all(item.minutes for item in left):  # then the delay of the next item is all we know
        starts = (week.start for week in plan.weeks if left[0] in week.items)
        delay = max((today - next(starts, today)).days // 7, 0) * _WEEK
        return max(plan.planned_finish + delay, today)
    from_now = plan.pace.last_day(left, plan.first_day(today))
    # New weeks may fill less well than the planned ones, which hold for whoever has kept to them.
    before_today = [item for day, item in study_days(plan.as_plan()) if day < today]
    has_kept_up = done >= total_minutes(before_today) and today <= plan.planned_finish
    return min(from_now, plan.planned_finish) if has_kept_up else from_now


def _standing(plan: SavedPlan, behind: int, finish: date | None, is_late: bool) -> str:
    if finish is None:
        return "the plan is finished"
    hours = count(max(round(abs(behind) / 60, 1), 0.1), "hour")
    late = f"{hours} behind" if behind > 0 else "behind" if is_late else ""
    if plan.deadline and finish > plan.deadline:
        return f"{late}, and will miss the deadline" if late else "will miss the deadline"
    if late:
        return f"{late}, with time to spare" if plan.deadline and finish < plan.deadline else late
    return f"{hours} ahead" if behind else "on track"


def _on_pace(plan: SavedPlan, left: list[Item], finish: date | None, today: date) -> list[str]:
    """The pace that meets the deadline, or else the day on which the plan was meant to end."""
    start, is_timed = plan.first_day(today), all(item.minutes for item in left)
    if finish and plan.deadline and finish > plan.deadline:
        late = f"The plan is late for its deadline ({plan.deadline})."
        return [against_deadline(left, plan.pace, start, plan.deadline) if is_timed else late]
    is_late = finish and finish > plan.planned_finish
    if is_late and is_timed and (pace := plan.pace.raised_for(left, start, plan.planned_finish)):
        hours = count(pace.hours, "hour")
        return [f"{hours} a week would still end it on {plan.planned_finish}, as planned."]
    return []


def _warnings(plan: SavedPlan, finish: date | None, today: date, index: Index | None) -> list[str]:
    """Those of the plan. What we know today of an exam's retirement replaces what was saved."""
    retired = {}
    for code in plan.exams:
        known = names.retirement(code)
        credentials = index.credentials_for(code) if index else []
        if known and known.on and known.on <= max(finish or today, plan.deadline or today):
            retired[f"Exam {code} "] = str(known)
        elif credentials and all(record.retired for record in credentials):
            retired[f"Exam {code} "] = f"Exam {code} is retired."
    return [*retired.values(), *(w for w in plan.warnings if not w.startswith(tuple(retired)))]
