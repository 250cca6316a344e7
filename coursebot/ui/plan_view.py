"""A plan, and the progress on it, for people."""

from collections.abc import Sequence
from datetime import date
from itertools import groupby

from coursebot.catalog.items import Item
from coursebot.common.notes import Kind, most_important, texts_of
from coursebot.common.text import count, duration, shorten
from coursebot.learner.exams.exam import TAKE_THE_ASSESSMENT
from coursebot.learner.planning.plan import Goal, Plan
from coursebot.learner.planning.schedule import DatedItem, DatedTask
from coursebot.learner.tracking.progress import FEWEST_NEXT, ON_TRACK, Progress
from coursebot.ui.rows import bar, say_how_to_see_all, show_item, show_notes, show_row
from coursebot.ui.screen import Stream

_IN_LINES_OF_THEIR_OWN: tuple[Kind, ...] = (
    "too_thin",
    "deadline_moved",
    "deadline",
    "changed",
    "next_exam",
)
_LONGEST_SHORT_NOTE = 220
_ITEMS_OF_A_SHORT_PLAN = 8
_ROOM_FOR_A_LONG_BAR = 72  # columns


def show_plan(out: Stream, plan: Plan, *, is_short: bool) -> int | None:
    """Show a plan. Return how many items were shown, or None for all.

    A short plan has only its first items, each on one line.
    """
    _headline_and_notes(out, plan, is_short=is_short)
    items = plan.numbered()
    shown = items[:_ITEMS_OF_A_SHORT_PLAN] if is_short else items
    steps_left = _weeks(out, plan, shown, is_short=is_short)
    if len(shown) < len(items):
        say_how_to_see_all(out, len(items) - len(shown))
    else:
        _steps_by_goal(out, steps_left, is_short=is_short)
    if plan.total_minutes and not is_short:
        at_least = "" if all(item.minutes for item in items) else "at least "
        out.say()
        out.say(f"In all: {count(len(items), 'item')}, {at_least}{duration(plan.total_minutes)}.")
    for text in texts_of(plan.notes, "next_exam"):
        out.say(text)
    return len(shown) if is_short else None


def _headline_and_notes(out: Stream, plan: Plan, *, is_short: bool) -> None:
    for text in texts_of(plan.notes, "too_thin"):
        out.say(text, "bold yellow")
    if plan.weeks:
        out.say(plan.headline, "bold")
    on_dates = texts_of(plan.notes, "deadline_moved", "deadline", "changed")
    for text in _cut(on_dates, is_short=is_short):
        out.say(text)
    # What has changed names what was removed, so that is not said twice.
    said: list[Kind] = ["left_out"] if texts_of(plan.notes, "changed") else []
    notes = most_important(plan.notes, besides=[*_IN_LINES_OF_THEIR_OWN, *said])
    show_notes(out, _cut(notes, is_short=is_short), gap=False)


def _weeks(
    out: Stream, plan: Plan, shown: Sequence[DatedItem], *, is_short: bool
) -> list[DatedTask]:
    """Show these items by week, with the steps between them. Return the steps that come later.

    A goal's steps are shown after its reading, even if one of them has an earlier day.
    """
    week_begun_by = {week.items[0].uid: week for week in plan.weeks}
    items = plan.numbered()
    steps = list(plan.steps)
    previous = None
    for position, item in enumerate(shown):
        goals_to_read = {later.goal for later in items[position:]}
        due = [step for step in steps if step.date < item.date and step.goal not in goals_to_read]
        _steps_by_goal(out, due, is_short=is_short)
        steps = [step for step in steps if step not in due]
        if week := week_begun_by.get(item.uid):
            if not is_short:
                out.say()
            length = f", {duration(week.minutes)}" if week.minutes else ""
            out.heading(f"Week {plan.week_number(week.start)}", f"from {week.start}{length}")
        _goal(out, plan.goals, item, previous)
        show_item(out, str(position + 1), item, on_one_line=is_short, day=item.date)
        previous = item
    return steps


def _goal(out: Stream, goals: Sequence[Goal], item: Item, previous: Item | None) -> None:
    """In a plan with several goals, name each above its items."""
    is_new = not previous or previous.goal != item.goal
    if len(goals) > 1 and is_new and item.goal != item.title:
        out.say(f"For {item.goal}:", "italic")


def _steps_by_goal(out: Stream, steps: Sequence[DatedTask], *, is_short: bool) -> None:
    """Show each goal's steps under a heading of their own."""
    for goal, its_steps in groupby(steps, key=lambda step: step.goal):
        out.say()
        out.heading("Before the exam", goal)
        _steps(out, list(its_steps), None, with_links=not is_short)


def show_progress(out: Stream, progress: Progress) -> int | None:
    """Show the progress, with today's work first. Return how many items were shown, or None."""
    if progress.is_passed:
        out.say(f"{progress.goal}: passed. Its plan has ended.", "bold green")
    elif progress.goal is None:
        out.say(" ".join(texts_of(progress.notes)))
    if progress.goal is None or (progress.is_passed and not progress.items):
        show_what_follows(out, progress)
        return None
    for text in texts_of(progress.notes, "too_thin", "changed"):
        out.say(text, "yellow")
    pace = count(progress.hours_per_week or 0, "hour")
    out.say(f"{progress.goal}, at {pace} a week: {progress.times}", "bold")
    shown = _items(out, progress)
    out.say()
    _totals(out, progress)
    if progress.steps:
        out.heading("Before the exam" if progress.items else "Next exam step")
        steps = progress.steps if progress.items else progress.steps[:1]
        _steps(out, steps, len(progress.listed) + 1, with_links=not out.is_terminal)
    if progress.practice_url:
        out.say(TAKE_THE_ASSESSMENT)
        out.link(progress.practice_url)
    others = most_important(progress.notes, besides=["too_thin", "changed", "untaught"])
    untaught = texts_of(progress.notes, "untaught")
    is_short = out.is_terminal and not progress.items
    show_notes(out, _cut(untaught, is_short=is_short) + others, gap=False)
    _advice(out, progress)
    _renewals(out, progress)
    return shown


def show_what_follows(out: Stream, progress: Progress) -> None:
    """Show the next exams and the renewals that follow from a pass."""
    if progress.next_exams:
        out.heading("Next exams")
        for exam in progress.next_exams:
            last_day = f" ({exam.retirement_in_words})" if exam.retirement_in_words else ""
            out.say(f"{exam.certification or ''}{last_day}", lead=f"{exam.code}  ")
        out.say(f"To plan one: {out.command(f'plan {progress.next_exams[0].code} --save')}", "dim")
    elif progress.is_passed:
        out.say(f"We know no exam that follows it. For other jobs: {out.command('careers')}", "dim")
    _renewals(out, progress)


def _renewals(out: Stream, progress: Progress) -> None:
    for renewal in progress.renewals:
        code = renewal.code
        due = renewal.due
        if due is None:
            command = out.command(f"done {code} --date DAY")
            out.say(f"{code} must be renewed. To see when, give the day of your pass: {command}")
        elif due < date.today():
            command = out.command(f"done {code} --date DAY")
            out.say(
                f"{code} was to be renewed by {due}. If you did, record it: {command}", "yellow"
            )
        else:
            out.say(f"Renew {code} by {due}.")


def _items(out: Stream, progress: Progress) -> int:
    """Show the whole plan, or else today's items and the next ones. Return how many."""
    is_whole = bool(progress.items)
    today_count = 0 if is_whole else len(progress.today)
    shown = progress.listed
    if not is_whole:
        shown = shown[: max(today_count + 1, FEWEST_NEXT)]
    if shown and not (today_count or is_whole):
        out.say(f"{progress.today_in_words}.")
    previous = None
    for number, item in enumerate(shown, 1):
        if number == 1 and today_count:
            out.heading(progress.today_in_words)
        elif number == 1:
            out.heading("The whole plan" if is_whole else "Next")
        elif number == today_count + 1:
            out.heading("After that")
        _goal(out, progress.goals, item, previous)
        has_link = not out.is_terminal or number <= max(today_count, 1)
        show_item(out, str(number), item, on_one_line=not has_link)
        previous = item
    if shown and not is_whole:
        read_next = out.command("read next")
        done_next = out.command("done next")
        out.say(f"To read the first: {read_next}. When you finish it: {done_next}.", "dim")
    return len(shown)


def _advice(out: Stream, progress: Progress) -> None:
    is_read = bool(progress.practice_url)
    is_exam_due = progress.exam_day <= date.today() if progress.exam_day else is_read
    if progress.open_exam and is_exam_due:
        out.say(f"If you have passed: {out.command(f'done {progress.open_exam}')}", "dim")
        out.say(f"If not: {out.command('ready --failed --weak AREA')}", "dim")
    if progress.is_late or progress.misses_deadline:
        command = out.command("status --replan [--hours-per-week N] [--fit]")
        out.say(f"To change course: {command}", "dim")
    elif progress.next and not progress.items:
        out.say(f"All items: {out.command('status --all')}", "dim")


def _cut(texts: list[str], *, is_short: bool) -> list[str]:
    return [shorten(text, _LONGEST_SHORT_NOTE) if is_short else text for text in texts]


def _totals(out: Stream, progress: Progress) -> None:
    share = progress.done_items / (progress.total_items or 1)
    done = f"{progress.done_items} of {count(progress.total_items, 'item')}"
    if progress.total_minutes and all(item.minutes for item in progress.next):
        share = progress.done_minutes / progress.total_minutes
        done += f", {duration(progress.done_minutes)} of {duration(progress.total_minutes)}"
    is_narrow = out.is_terminal and out.width < _ROOM_FOR_A_LONG_BAR
    out.say(f"{bar(share, 10 if is_narrow else 20)} {int(share * 100)}% ({done})")
    outlook = progress.standing.capitalize()
    if progress.open_exam and progress.standing == ON_TRACK:
        outlook += " with the reading"
    outlook += "."
    if progress.finish:
        outlook += f" At this pace you finish on {progress.finish}{_final_deadline(progress)}."
    colour = "yellow" if progress.is_late else "green"
    out.say(outlook, "red" if progress.misses_deadline else colour)


def _final_deadline(progress: Progress) -> str:
    """Return the words on the whole plan's deadline, or "" if it has none.

    The last goal's deadline is not the plan's if an earlier goal has a later one.
    """
    deadlines = [goal.deadline for goal in progress.goals if goal.deadline]
    if not progress.deadline or progress.deadline < max(deadlines):
        return ""
    return f"; the deadline is {progress.deadline}"


def _steps(out: Stream, steps: Sequence[DatedTask], first: int | None, *, with_links: bool) -> None:
    """Show the steps. `first` is the first one's number, if they can be ticked."""
    for at, step in enumerate(steps):
        number = [(str(first + at), 2)] if first else []
        cells = [*number, (str(step.date), 10), (step.title, None)]
        show_row(out, cells, url=step.url, wraps=with_links)
        if with_links and step.url not in [earlier.url for earlier in steps[:at]]:
            out.link(step.url, indent=4)
