"""How far the learner is with the saved plan."""

from collections.abc import Collection
from datetime import date, timedelta

from coursebot.catalog import names
from coursebot.catalog.index import Index
from coursebot.catalog.records import page_key
from coursebot.common.results import Result
from coursebot.common.text import count
from coursebot.learner.plan import Item, total_minutes
from coursebot.learner.saved_plan import NoSavedPlan, SavedPlan
from coursebot.learner.schedule import last_day, missed_deadline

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

    @property
    def summary(self) -> str:
        return f"{self.done_items} of {count(self.total_items, 'item')} done; {self.standing}"

    @property
    def standing(self) -> str:
        if not self.next:
            return "the plan is finished"
        if not self.behind_minutes:
            is_late = self.finish and self.deadline and self.finish > self.deadline
            return "late for the deadline" if is_late else "on track"
        hours = max(round(abs(self.behind_minutes) / 60, 1), 0.1)
        return (
            f"{hours:g} hour{'s' * (hours != 1)} {'behind' if self.behind_minutes > 0 else 'ahead'}"
        )


def no_plan() -> Progress:
    numbers = ("total_minutes", "done_minutes", "behind_minutes", "total_items", "done_items")
    unknown = dict.fromkeys(("goal", "hours_per_week", "deadline", "finish"))
    missing = NoSavedPlan()
    notes = [f"{missing.message} {missing.hint}"]
    return Progress.model_validate(
        unknown | dict.fromkeys(numbers, 0) | {"next": [], "notes": notes}
    )


def progress_on(
    plan: SavedPlan, finished: Collection[str], today: date, index: Index | None
) -> Progress:
    left = plan.unfinished(finished)
    past = plan.earlier + [
        i for week in plan.weeks if week.start + _WEEK <= today for i in week.items
    ]
    due = plan.earlier + [i for week in plan.weeks if week.start <= today for i in week.items]
    done = total_minutes(plan.items) - total_minutes(left)
    behind = max(total_minutes(past) - done, 0) + min(total_minutes(due) - done, 0)
    due_uids = {item.uid for item in due}
    finish = _finish(plan, left, behind, today) if left else None
    notes = _on_retired_exams(plan, finish, today, index) + _on_missing_items(left, index)
    if finish and plan.deadline and finish > plan.deadline:
        notes.append(_on_deadline(plan, left, today, plan.deadline))
    if not all(item.minutes for item in plan.items):
        notes.append("Some items have no known length, so the hours leave them out.")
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
    )


def _finish(plan: SavedPlan, left: list[Item], behind: int, today: date) -> date:
    if not all(item.minutes for item in left):  # then the delay of the next item is all we know
        starts = (week.start for week in plan.weeks if left[0] in week.items)
        delay = max((today - next(starts, today)).days // 7, 0) * _WEEK
        return max(plan.planned_finish + delay, today)
    from_now = last_day(left, plan.hours_per_week, _first_day(plan, today))
    # This week's work is not late until the week has ended.
    is_on_time = behind <= 0 and today <= plan.planned_finish
    return min(from_now, plan.planned_finish) if is_on_time else from_now


def _first_day(plan: SavedPlan, today: date) -> date:
    return max([today, *(week.start for week in plan.weeks[:1])])


def _on_deadline(plan: SavedPlan, left: list[Item], today: date, deadline: date) -> str:
    if all(item.minutes for item in left):
        return missed_deadline(left, plan.hours_per_week, _first_day(plan, today), deadline)
    if deadline < today:
        return f"The deadline ({deadline}) has passed."
    return f"The plan is late for its deadline ({deadline}). Use coursebot status --replan."


def _on_retired_exams(
    plan: SavedPlan, finish: date | None, today: date, index: Index | None
) -> list[str]:
    notes = []
    for code in plan.exams:
        known = names.retirement(code)
        credentials = index.credentials_for(code) if index else []
        if known and known.on and known.on <= max(finish or today, plan.deadline or today):
            notes.append(str(known))
        elif credentials and all(record.retired for record in credentials):
            notes.append(f"Exam {code} is retired.")
    return notes


def _on_missing_items(left: list[Item], index: Index | None) -> list[str]:
    if index is None or not (missing := [item for item in left if not index.get(item.uid)]):
        return []
    pages = {page for _, page, _ in index.labels}
    if not (titles := [item.title for item in missing if page_key(item.url) not in pages]):
        return []
    return [f"No longer in the catalog ({count(len(titles), 'item')}): {'; '.join(titles)}."]
