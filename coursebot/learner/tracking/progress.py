"""How far the learner is with the saved plan."""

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
from coursebot.learner.planning.plan_notes import on_late_start
from coursebot.learner.planning.saved_plan import NoSavedPlan, SavedPlan
from coursebot.learner.planning.schedule import ONE_DAY, DatedItem, DatedTask, against_deadline
from coursebot.learner.planning.timeline import by_stretch, lay_out
from coursebot.learner.profile.profile import Profile
from coursebot.learner.tracking.after_exam import Renewal
from coursebot.learner.tracking.step import Step

FEWEST_NEXT = 3
ON_TRACK = "on track"
_WEEK = timedelta(weeks=1)


# What is done of the saved plan, what comes next, and whether the learner is on time.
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
        """Return the whole plan if it was asked for, or else the longer of `next` and `today`."""
        if self.items:
            return list(self.items)
        if len(self.today) > len(self.next):
            return list(self.today)
        return list(self.next)

    def numbered(self) -> list[Item]:
        steps = [Step.of(task) for task in self.steps]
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
    """Return the empty progress of a learner who has no saved plan."""
    error = NoSavedPlan()
    return Progress(
        goal=None,
        goals=[],
        hours_per_week=None,
        deadline=None,
        total_minutes=0,
        done_minutes=0,
        behind_minutes=0,
        finish=None,
        today=[],
        next=[],
        notes=[Note("nothing_found", f"{error.message} {error.hint}")],
        total_items=0,
        done_items=0,
        standing="",
        steps=[],
        next_exams=[],
        renewals=[],
        days=[],
        off=[],
    )


def progress_on(
    plan: SavedPlan, finished: Collection[str], profile: Profile, index: Index | None
) -> Progress:
    """Compare what the learner has finished with the plan, as of today."""
    today = date.today()
    is_passed = plan.is_passed(profile.passed)
    done = [item for item in plan.items if item.uid in finished]
    left = plan.unfinished(finished, profile.passed)
    # These minutes are read, or belong to an exam that was passed without them.
    minutes_cleared = total_minutes(plan.items) - total_minutes(left)

    behind = _minutes_behind(plan, minutes_cleared, today)
    expected = _expected_days(plan, left, minutes_cleared, profile.passed)
    finish = max(expected.values(), default=None)
    is_late = finish is not None and (behind > 0 or finish > plan.planned_finish)
    on_deadlines = _on_missed_deadlines(plan, left, expected, profile.passed)
    misses_deadline = bool(on_deadlines)

    if is_passed:
        standing = "passed"
        steps = []
        notes = []
        open_exam = ""
    else:
        standing = _standing(plan, behind, finish, is_late=is_late, misses_deadline=misses_deadline)
        steps = _open_steps(plan, profile.finished_on | expected, profile.passed, today)
        notes = _notes(plan, left, finish, on_deadlines, index)
        open_exam = min(plan.exams, key=lambda code: code in profile.passed, default="")

    exam_goal = plan.goal_with(open_exam)
    practice_url = None
    is_practising = False
    if exam_goal and all(item.goal != exam_goal.name for item in left):
        practice_url = exam_goal.practice_url or ALL_ASSESSMENTS
        # The days between an exam's reading and the exam are for its steps.
        is_practising = any(step.goal == exam_goal.name and step.date >= today for step in steps)

    minutes_today = _minutes_planned_for(plan, today)
    done_today = [item for item in done if profile.finished_on.get(item.uid) == today]
    time_left = minutes_today - sum(item.minutes or minutes_today for item in done_today)
    first_day_with_time = plan.first_day(today if time_left > 0 else today + ONE_DAY)
    due = _planned_in_weeks_up_to(plan, today)
    due_and_left = [item for item in left if item in due]

    return Progress(
        goal=plan.name,
        goals=goals_of(plan),
        hours_per_week=plan.hours_per_week,
        deadline=plan.deadline,
        total_minutes=total_minutes(plan.items),
        done_minutes=total_minutes(done),
        behind_minutes=0 if is_passed else behind,
        finish=finish,
        today=[] if is_practising else _reached_in(time_left, left, minutes_today),
        next=left[: max(len(due_and_left), FEWEST_NEXT)],
        notes=notes,
        total_items=len(plan.items),
        done_items=len(done),
        standing=standing,
        steps=steps,
        next_exams=[],
        renewals=[],
        days=short_names(plan.pace.days),
        off=[(first, last) for first, last in plan.request.off],
        hours_by_day=plan.hours_by_day,
        practice_url=practice_url,
        misses_deadline=misses_deadline,
        exam_day=plan.deadline_of(exam_goal) if exam_goal else None,
        is_late=is_late,
        times=times_of(plan),
        minutes_today=math.ceil(minutes_today) if minutes_today < 1 else round(minutes_today),
        next_study_day=next(plan.pace.study_days(first_day_with_time), None),
        open_exam=open_exam,
        is_passed=is_passed,
    )


def _planned_in_weeks_up_to(plan: SavedPlan, day: date) -> list[DatedItem]:
    """Return the earlier items, and those of each week that has started by this day."""
    items = list(plan.earlier)
    for week in plan.weeks:
        if week.start <= day:
            items += week.items
    return items


def _minutes_behind(plan: SavedPlan, minutes_cleared: int, today: date) -> int:
    """Return how many minutes the learner is behind the plan, or a negative number if ahead.

    Anything between the start and the end of this week's reading counts as on track.
    """
    of_past_weeks = total_minutes(_planned_in_weeks_up_to(plan, today - _WEEK))
    with_this_week = total_minutes(_planned_in_weeks_up_to(plan, today))
    behind = max(of_past_weeks - minutes_cleared, 0)
    ahead = max(minutes_cleared - with_this_week, 0)
    return behind - ahead


def _minutes_planned_for(plan: SavedPlan, day: date) -> Fraction:
    if day < plan.request.start:
        return Fraction()
    minutes = plan.pace.minutes_on(day)
    if is_one_sitting(plan):
        return min(minutes, Fraction(total_minutes(plan.items)))
    return minutes


def _open_steps(
    plan: SavedPlan, read_on: dict[str, date], passed: Collection[str], today: date
) -> list[DatedTask]:
    """Return the steps that are still to do, without those of a goal whose deadline is past."""
    deadlines = {goal.name: plan.deadline_of(goal) or date.max for goal in plan.goals}
    return [step for step in plan.steps(read_on, passed) if deadlines[step.goal] >= today]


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
    is_over = plan.deadline and plan.deadline < date.today() and len(plan.stretches()) == 1
    if not is_over:  # then the standing says so, and no pace would help
        notes += on_deadlines or _on_pace(plan, left, finish)
    gone = [item.title for item in left if index and not index.current(item.uid, item.url)]
    if gone:
        text = f"No longer in the catalog ({count(len(gone), 'item')}): {'; '.join(gone)}."
        notes.append(Note("left_out", text))
    if not all(item.minutes for item in plan.items):
        text = "Some items have no known length, so the hours leave them out."
        notes.append(Note("unknown_length", text))
    return notes + untaught


def _reached_in(minutes: Fraction, left: list[DatedItem], whole_day: Fraction) -> list[DatedItem]:
    """Return the items that are begun in these minutes. One of unknown length takes a whole day."""
    reached = []
    used = Fraction()
    for item in left:
        if used >= minutes:
            break
        reached.append(item)
        used += item.minutes or whole_day
    return reached


def _expected_days(
    plan: SavedPlan, left: list[DatedItem], minutes_cleared: int, passed: Collection[str]
) -> dict[str, date]:
    """Return, by uid, the day on which each item that is left is finished at the plan's pace."""
    today = date.today()
    if not left:
        return {}
    if not all(item.minutes for item in left):  # Then the next item's delay is all that we know.
        due = plan.request.start if left[0] in plan.earlier else left[0].date
        delay = max(today - due, timedelta())
        return {item.uid: max(item.date + delay, today) for item in left}
    from_now = lay_out(left, plan.stretches(passed), plan.pace, plan.first_day(today))
    # A learner who is on schedule may be in the middle of a long item, which is not counted yet.
    before_today = [item for item in plan.items if item.date < today]
    has_kept_up = minutes_cleared >= total_minutes(before_today) and today <= plan.planned_finish
    if not has_kept_up:
        return {item.uid: item.date for item in from_now}
    end_of_goal = {item.goal: max(item.date, today) for item in plan.items}
    return {item.uid: min(item.date, end_of_goal[item.goal]) for item in from_now}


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
            deadline = stretch.deadline
            is_whole = len(stretches) == 1
            if not is_whole and date.today() <= deadline < start:
                text = on_late_start(deadline)
            elif all(item.minutes for item in items):
                minutes = total_minutes(items)
                note = against_deadline(minutes, plan.pace, start, deadline, is_whole_plan=is_whole)
                text = note.text
            else:
                text = f"The reading is late for its deadline ({deadline})."
            prefix = f"{stretch.goals[-1].name}: " if len(stretches) > 1 else ""
            notes.append(Note("deadline", prefix + text))
        start = stretch.next_start(end, plan.pace)
    return notes


def _standing(
    plan: SavedPlan, behind: int, finish: date | None, *, is_late: bool, misses_deadline: bool
) -> str:
    """Say in a few words how the learner stands against the plan and its deadline."""
    if finish is None:
        return "the plan is finished"
    hours = count(max(round(abs(behind) / 60, 1), 0.1), "hour")
    if behind > 0:
        late = f"{hours} behind"
    elif is_late:
        late = "behind"
    else:
        late = ""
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
    if not (is_late and is_timed):
        return []
    pace = plan.pace.raised_for(minutes, start, plan.planned_finish)
    if not pace:
        return []
    hours = count(pace.hours, "hour")
    text = f"{hours} a week would still end it on {plan.planned_finish}, as planned."
    return [Note("deadline", text)]


def _warnings(plan: SavedPlan, finish: date | None, today: date, index: Index | None) -> list[Note]:
    """Return the plan's warnings. What we know today of a retirement replaces what was saved."""
    last_day_needed = max(finish or today, plan.deadline or today)
    retired = {}
    for code in plan.exams:
        known = names.retirement(code)
        credentials = index.credentials_for(code) if index else []
        if known and known.on and known.on <= last_day_needed:
            retired[code] = known.as_note()
        elif credentials and all(record.retired for record in credentials):
            retired[code] = names.retired_note(code)
    warnings = list(retired.values())
    for note in plan.warnings:
        is_replaced = note.kind == "retirement" and note.about in retired
        if not is_replaced:
            warnings.append(note)
    return warnings
