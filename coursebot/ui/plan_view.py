"""A plan, and the progress on it, for people."""

import itertools
from collections.abc import Sequence

from coursebot.common.text import count, duration
from coursebot.learner.exam import TAKE_THE_ASSESSMENT
from coursebot.learner.plan import DatedTask, Plan
from coursebot.learner.progress import FEWEST_NEXT, Progress
from coursebot.ui.rows import bar, rows_needed, show_item, show_notes, show_row
from coursebot.ui.screen import Stream

_ROWS_AROUND_NEXT = 10
_STEPS_IN_STATUS = 3


def show_plan(out: Stream, plan: Plan) -> None:
    if plan.weeks:
        pace = f"{count(plan.week_count, 'week')} at {count(plan.hours_per_week, 'hour')} a week"
        at_least = "" if all(item.minutes for item in plan.items) else "at least "
        total = f", {at_least}{duration(plan.total_minutes)} in all" if plan.total_minutes else ""
        out.say(f"{plan.goal}: {pace}{total}", "bold")
    if plan.standing:
        out.say(plan.standing)
    show_notes(out, plan.warnings, gap=False)
    numbers = itertools.count(1)
    for week in plan.weeks:
        out.say()
        detail = f"from {week.start}" + (f", {duration(week.minutes)}" if week.minutes else "")
        out.heading(f"Week {plan.week_number(week.start)}", detail)
        for item in week.items:
            show_item(out, str(next(numbers)), item)
    if plan.steps:
        out.say()
        _steps(out, plan.steps, with_links=True)
    others = [note for note in plan.notes if note != plan.standing and note not in plan.warnings]
    show_notes(out, others, gap=bool(plan.weeks))


def show_progress(out: Stream, progress: Progress) -> None:
    """On a terminal this fits on one screen: titles are cut to a line, and are the links."""
    if progress.goal is None:
        out.say(" ".join(progress.notes))
        return
    _totals(out, progress)
    items, steps = list(progress.items or progress.next), progress.steps
    shown = len(items)
    if out.is_terminal and not progress.items:
        steps = steps[: _STEPS_IN_STATUS if items else None]
        taken = _ROWS_AROUND_NEXT + rows_needed(out, progress.notes) + len(steps) + bool(steps)
        shown = max(out.console.height - taken, FEWEST_NEXT)
    if items:
        out.heading("The whole plan" if progress.items else "Next")
    for number, item in enumerate(items[:shown], 1):
        show_item(out, str(number), item, on_one_line=out.is_terminal)
    if shown < len(items):
        out.say(f"... and {len(items) - shown} more: coursebot status --all", "dim")
    if steps:
        _steps(out, steps, with_links=not out.is_terminal)
    if progress.practice_url:
        out.say(TAKE_THE_ASSESSMENT)
        out.link(progress.practice_url)
    show_notes(out, progress.notes, gap=False)
    if progress.is_late or progress.misses_deadline:
        out.say("To change course: status --replan [--hours-per-week N], or --deadline DATE", "dim")


def _totals(out: Stream, progress: Progress) -> None:
    share = progress.done_items / (progress.total_items or 1)
    done = f"{progress.done_items} of {count(progress.total_items, 'item')}"
    if progress.total_minutes and all(item.minutes for item in progress.next):
        share = progress.done_minutes / progress.total_minutes
        done += f", {duration(progress.done_minutes)} of {duration(progress.total_minutes)}"
    out.say(f"{progress.goal}, at {count(progress.hours_per_week or 0, 'hour')} a week", "bold")
    out.say(f"{bar(share, 20)} {int(share * 100)}% ({done})")
    outlook = f"{progress.standing.capitalize()}."
    if progress.finish:
        deadline = f"; the deadline is {progress.deadline}" if progress.deadline else ""
        outlook += f" At this pace you finish on {progress.finish}{deadline}."
    colour = "yellow" if progress.is_late else "green"
    out.say(outlook, "red" if progress.misses_deadline else colour)


def _steps(out: Stream, steps: Sequence[DatedTask], *, with_links: bool) -> None:
    out.heading("Before the exam")
    for at, step in enumerate(steps):
        show_row(out, [(str(step.date), 10), (step.title, None)], url=step.url, wraps=with_links)
        if with_links and step.url not in [earlier.url for earlier in steps[:at]]:
            out.link(step.url, indent=4)
