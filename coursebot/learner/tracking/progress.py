"""How far the learner is with the saved plan."""

import itertools
import math
from collections.abc import Collection
from datetime import date, timedelta
from fractions import Fraction

from coursebot.catalog import names
from coursebot.catalog.careers import CareerExam
from coursebot.catalog.index import Index
from coursebot.catalog.items import Item, Listing, Ticked, total_minutes
from coursebot.common.dates import short_names
from coursebot.common.notes import Note, Notes
from coursebot.common.results import Internal
from coursebot.common.text import count, duration
from coursebot.learner.exams.exam import ALL_ASSESSMENTS
from coursebot.learner.planning.plan import Goal, goals_of, is_one_sitting, times_of
from coursebot.learner.planning.saved_plan import NoSavedPlan, SavedPlan
from coursebot.learner.planning.schedule import ONE_DAY, DatedItem, DatedTask, against_deadline
from coursebot.learner.planning.timeline import by_stretch, lay_out
from coursebot.learner.profile.profile import Profile
from coursebot.learner.tracking.after_exam import Renewal

FEWEST_NEXT = 3
ON_TRACK = "on track"
STEP = "step:"  # starts the uid of a step that has a number
_WEEK = timedelta(weeks=1)


class Progress(Listing):
    goal: str | None  # the plan's short name. None when no plan is saved.
    goals: list[Goal]
    hours_per_week: float | None
    deadline: date | None
    total_minutes: int
    done_minutes: int
    behind_minutes: int  # negative when the learner is ahead
    finish: date | None  # at this pace; None when nothing is left
    today: list[DatedItem]  # the start of `next`; empty on a free day, or once its time is studied
    next: list[DatedItem]
    notes: Notes
    total_items: int
    done_items: int
    standing: str
    steps: list[DatedTask]  # those that are not ticked
    next_exams: list[CareerExam]
    renewals: list[Renewal]
    days: list[str]
    off: list[tuple[date, date]]
    hours_by_day: dict[str, float] | None = None  # where the days have hours of their own
    practice_url: str | None = None  # once an exam's plan is finished
    items: list[Ticked] | None = None  # the whole plan, if it was asked for
    misses_deadline: Internal[bool] = False  # that of any goal
    exam_day: Internal[date | None] = None  # of the open exam
    is_late: Internal[bool] = False  # against the plan's own days
    times: Internal[str] = ""  # the pace, days and dates, in words
    minutes_today: Internal[int] = 0  # 0 on a free day
    open_exam: Internal[str] = ""  # the plan's next exam
    is_passed: Internal[bool] = False
    next_study_day: Internal[date | None] = None

    @property
    def listed(self) -> list[Item]:
        return list(self.items or max(self.next, self.today, key=len))

    def numbered(self) -> list[Item]:
        steps = (
            Item(uid=STEP + s.title, title=s.title, url=s.url, minutes=None) for s in self.steps
        )
        return [*self.listed, *steps]

    @property
    def today_in_words(self) -> str:
        if self.today:
            return f"Today ({duration(self.minutes_today)})"
        state = "You have done today's work" if self.minutes_today else "Today is free"
        return f"{state}. Your next study day is {self.next_study_day}"

    @property
    def summary(self) -> str:
        if self.is_passed:
            return "its plan has ended"
        return f"{self.done_items} of {count(self.total_items, 'item')} done; {self.standing}"


def no_plan() -> Progress:
    unknown = dict.fromkeys(("goal", "hours_per_week", "deadline", "finish"))
    numbers = ("total_minutes", "done_minutes", "behind_minutes", "total_items", "done_items")
    lists: dict[str, list[object]] = {
        name: []
        for name in ("goals", "today", "next", "steps", "days", "off", "next_exams", "renewals")
    }
    error = NoSavedPlan()
    rest = {"standing": "", "notes": [Note("nothing_found", f"{error.message} {error.hint}")]}
    return Progress.model_validate(unknown | dict.fromkeys(numbers, 0) | lists | rest)


def progress_on(
    plan: SavedPlan, finished: Collection[str], profile: Profile, index: Index | None
) -> Progress:
    today = date.today()
    finished_on = profile.finished_on
    unread = [item for item in plan.items if item.uid not in finished]
    left = plan.unfinished(finished, profile.passed)
    done = total_minutes(plan.items) - total_minutes(unread)
    no_longer_needed = total_minutes(plan.items) - total_minutes(left)  # read, or passed without
    is_passed = plan.is_passed(profile.passed)
    past = plan.earlier + [i for w in plan.weeks if w.start + _WEEK <= today for i in w.items]
    due = plan.earlier + [i for w in plan.weeks if w.start <= today for i in w.items]
    behind = max(total_minutes(past) - no_longer_needed, 0)
    behind += min(total_minutes(due) - no_longer_needed, 0)
    share = plan.pace.minutes_on(today) if today >= plan.request.start else Fraction()
    if is_one_sitting(plan):
        share = min(share, Fraction(total_minutes(plan.items)))
    done_today = [i for i in plan.items if i.uid in finished and finished_on.get(i.uid) == today]
    time_left = share - sum(item.minutes or share for item in done_today)
    expected = _expected_days(plan, left, no_longer_needed, profile.passed)
    finish = max(expected.values(), default=None)
    is_late = bool(finish and (behind > 0 or finish > plan.planned_finish))
    on_deadlines = _on_missed_deadlines(plan, left, expected, profile.passed)
    steps = [] if is_passed else plan.steps(finished_on | expected, profile.passed)
    deadlines = {goal.name: plan.deadline_of(goal) for goal in plan.goals}
    steps = [step for step in steps if (deadlines[step.goal] or date.max) >= today]
    next_study_day = plan.first_day(today + ONE_DAY if time_left <= 0 else today)
    open_exams = [] if is_passed else plan.exams
    open_exam = min(open_exams, key=lambda code: code in profile.passed, default="")
    exam_goal = plan.goal_with(open_exam)
    is_read = exam_goal and all(item.goal != exam_goal.name for item in left)
    # The days between an exam's reading and the exam are for its steps.
    is_practising = is_read and any(
        step.date >= today for step in steps if exam_goal and step.goal == exam_goal.name
    )
    notes = [] if is_passed else _notes(plan, left, finish, on_deadlines, index)
    return Progress(
        goal=plan.name,
        goals=goals_of(plan),
        hours_per_week=plan.hours_per_week,
        deadline=plan.deadline,
        total_minutes=total_minutes(plan.items),
        done_minutes=done,
        behind_minutes=0 if is_passed else behind,
        finish=finish,
        today=[] if is_practising else _reached_in(time_left, left, share),
        next=left[: max(sum(item in due for item in left), FEWEST_NEXT)],
        notes=notes,
        total_items=len(plan.items),
        done_items=len(plan.items) - len(unread),
        standing="passed"
        if is_passed
        else _standing(plan, behind, finish, is_late, bool(on_deadlines)),
        steps=steps,
        next_exams=[],
        renewals=[],
        days=short_names(plan.pace.days),
        off=[(first, last) for first, last in plan.request.off],
        hours_by_day=plan.hours_by_day,
        practice_url=exam_goal.practice_url or ALL_ASSESSMENTS if exam_goal and is_read else None,
        misses_deadline=bool(on_deadlines),
        exam_day=plan.deadline_of(exam_goal) if exam_goal else None,
        is_late=is_late,
        times=times_of(plan),
        minutes_today=math.ceil(share) if share < 1 else round(share),
        next_study_day=next(plan.pace.study_days(next_study_day), None),
        open_exam=open_exam,
        is_passed=is_passed,
    )


def _notes(
    plan: SavedPlan,
    left: list[DatedItem],
    finish: date | None,
    on_deadlines: list[Note],
    index: Index | None,
) -> list[Note]:
    warnings = _warnings(plan, finish, date.today(), index)
    untaught = [note for note in warnings if note.kind == "untaught"]
    notes = [note for note in warnings if note not in untaught]
    notes += on_deadlines or _on_pace(plan, left, finish)
    if gone := [item.title for item in left if index and not index.current(item.uid, item.url)]:
        text = f"No longer in the catalog ({count(len(gone), 'item')}): {'; '.join(gone)}."
        notes.append(Note("left_out", text))
    if not all(item.minutes for item in plan.items):
        text = "Some items have no known length, so the hours leave them out."
        notes.append(Note("unknown_length", text))
    return notes + untaught


def _reached_in(minutes: Fraction, left: list[DatedItem], share: Fraction) -> list[DatedItem]:
    """The items that this time reaches into. One of unknown length takes a day's whole share."""
    starts = itertools.accumulate((item.minutes or share for item in left), initial=Fraction())
    return [item for item, start in zip(left, starts, strict=False) if start < minutes]


def _expected_days(
    plan: SavedPlan, left: list[DatedItem], done: int, passed: Collection[str]
) -> dict[str, date]:
    """Return, by uid, the day on which each item that is left is finished at the plan's pace."""
    today = date.today()
    if not left:
        return {}
    if not all(item.minutes for item in left):  # then the delay of the next item is all we know
        due = plan.request.start if left[0] in plan.earlier else left[0].date
        delay = max(today - due, timedelta())
        return {item.uid: max(item.date + delay, today) for item in left}
    from_now = lay_out(left, plan.stretches(passed), plan.pace, plan.first_day(today))
    # A learner who is on schedule may be in the middle of a long item, which is not counted yet.
    before_today = [item for item in plan.items if item.date < today]
    has_kept_up = done >= total_minutes(before_today) and today <= plan.planned_finish
    last_planned = {item.goal: item.date for item in plan.items}
    latest = {
        goal: max(day, today) if has_kept_up else date.max for goal, day in last_planned.items()
    }
    return {item.uid: min(item.date, latest[item.goal]) for item in from_now}


def _on_missed_deadlines(
    plan: SavedPlan, left: list[DatedItem], expected: dict[str, date], passed: Collection[str]
) -> list[Note]:
    """Return a note for each deadline that will be missed, with the pace that would meet it."""
    stretches = plan.stretches(passed) if left else []
    start = plan.first_day(date.today())
    notes = []
    for stretch, items in zip(stretches, by_stretch(left, stretches), strict=True):
        end = max((expected[item.uid] for item in items), default=start - ONE_DAY)
        if items and stretch.deadline and end > stretch.deadline:
            text = f"The plan is late for its deadline ({stretch.deadline})."
            if all(item.minutes for item in items) and (
                start <= stretch.deadline or len(stretches) == 1
            ):
                text = against_deadline(
                    total_minutes(items), plan.pace, start, stretch.deadline
                ).text
            goal = f"{stretch.goals[-1].name}: " if len(stretches) > 1 else ""
            notes.append(Note("deadline", goal + text))
        start = stretch.next_start(end, plan.pace)
    return notes


def _standing(
    plan: SavedPlan, behind: int, finish: date | None, is_late: bool, misses_deadline: bool
) -> str:
    if finish is None:
        return "the plan is finished"
    hours = count(max(round(abs(behind) / 60, 1), 0.1), "hour")
    late = f"{hours} behind" if behind > 0 else "behind" if is_late else ""
    if plan.deadline and plan.deadline < date.today():
        return f"{late}, and the deadline has passed" if late else "the deadline has passed"
    if misses_deadline:
        return f"{late}, and will miss the deadline" if late else "will miss the deadline"
    if late:
        return f"{late}, with time to spare" if plan.deadline and finish < plan.deadline else late
    return f"{hours} ahead" if behind else ON_TRACK


def _on_pace(plan: SavedPlan, left: list[DatedItem], finish: date | None) -> list[Note]:
    """Name the pace that would still end the plan on the day that was planned."""
    start = plan.first_day(date.today())
    minutes = total_minutes(left)
    is_timed = all(item.minutes for item in left) and len(plan.stretches()) == 1
    is_late = finish and finish > plan.planned_finish
    if is_late and is_timed and (pace := plan.pace.raised_for(minutes, start, plan.planned_finish)):
        hours = count(pace.hours, "hour")
        text = f"{hours} a week would still end it on {plan.planned_finish}, as planned."
        return [Note("deadline", text)]
    return []


def _warnings(plan: SavedPlan, finish: date | None, today: date, index: Index | None) -> list[Note]:
    """Those of the plan. What we know today of an exam's retirement replaces what was saved."""
    retired = {}
    for code in plan.exams:
        known = names.retirement(code)
        credentials = index.credentials_for(code) if index else []
        if known and known.on and known.on <= max(finish or today, plan.deadline or today):
            retired[code] = known.as_note()
        elif credentials and all(record.retired for record in credentials):
            retired[code] = names.retired_note(code)
    saved = (
        note for note in plan.warnings if note.kind != "retirement" or note.about not in retired
    )
    return [*retired.values(), *saved]
