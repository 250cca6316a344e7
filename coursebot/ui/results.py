"""Results, details, plans and progress, for people. Links stand under their rows, whole."""

import itertools
from collections.abc import Collection, Sequence

from coursebot.catalog.records import Course
from coursebot.common.results import Result
from coursebot.common.text import clean, count, duration
from coursebot.learner.plan import Item, Plan
from coursebot.learner.progress import FEWEST_NEXT, Progress
from coursebot.learner.syllabus import CourseDetails
from coursebot.ranking.results import SearchResult
from coursebot.ui.screen import Stream, hyperlink

_ROOM_FOR_ALL_COLUMNS = 72
_ROWS_AROUND_NEXT = 10
_BAR_WIDTH = 20
_TICK = "✓"


def show(out: Stream, result: Result, finished: Collection[str] = ()) -> None:
    match result:
        case SearchResult():
            _search(out, result)
        case CourseDetails():
            with out.paged(screens=3):
                _details(out, result, finished)
        case Plan():
            with out.paged():
                _plan(out, result)
        case Progress():
            _progress(out, result)


def _search(out: Stream, result: SearchResult) -> None:
    _courses(out, result.courses, with_dates=result.asked.newest)
    _notes(out, result.notes, gap=bool(result.courses))
    if result.browse_url:
        out.say("Browse Microsoft Learn instead:")
        out.link(result.browse_url)


def _details(out: Stream, course: CourseDetails, finished: Collection[str]) -> None:
    out.say(hyperlink(course.title, course.url, "bold") if out.is_terminal else course.title)
    facts = [_kind(course), _level(course), duration(course.minutes), course.uid]
    out.say(" · ".join(facts + [f"{_TICK} finished"] * (course.uid in finished)), "dim")
    out.link(course.url)
    if course.summary:
        out.say()
        out.say(course.summary)
    if course.modules:
        done = sum(module.uid in finished for module in course.modules)
        out.say()
        out.heading("Modules, in order", f"({done} of {len(course.modules)} finished)" * bool(done))
        _courses(out, course.modules, finished)
    if course.paths:
        out.say()
        out.heading("Part of")
    for path in course.paths:
        _item(out, "-", path)
    _notes(out, course.notes)


def _plan(out: Stream, plan: Plan) -> None:
    if plan.weeks:
        pace = f"{count(plan.week_count, 'week')} at {plan.hours_per_week:g} hours a week"
        at_least = "" if all(item.minutes for item in plan.items) else "at least "
        total = f", {at_least}{duration(plan.total_minutes)} in all" if plan.total_minutes else ""
        out.say(f"{plan.goal}: {pace}{total}", "bold")
    numbers = itertools.count(1)
    for week in plan.weeks:
        out.say()
        out.heading(
            f"Week {plan.week_number(week)}", f"from {week.start}, {duration(week.minutes or None)}"
        )
        for item in week.items:
            _item(out, str(next(numbers)), item)
    _notes(out, plan.notes, gap=bool(plan.weeks))


def _progress(out: Stream, progress: Progress) -> None:
    """On a terminal this fits on one screen: titles are cut to a line, and are the links."""
    if progress.goal is None:
        out.say(" ".join(progress.notes))
        return
    share = progress.done_items / (progress.total_items or 1)
    done = f"{progress.done_items} of {count(progress.total_items, 'item')}"
    if progress.total_minutes and all(item.minutes for item in progress.next):
        share = progress.done_minutes / progress.total_minutes
        done += f", {duration(progress.done_minutes)} of {duration(progress.total_minutes)}"
    filled = int(share * _BAR_WIDTH)
    out.say(f"{progress.goal}, at {progress.hours_per_week:g} hours a week", "bold")
    out.say(f"{'█' * filled}{'░' * (_BAR_WIDTH - filled)} {int(share * 100)}% ({done})")
    finish = f" At this pace you finish on {progress.finish}" if progress.finish else ""
    deadline = f"; the deadline is {progress.deadline}" if finish and progress.deadline else ""
    out.say(
        f"{progress.standing.capitalize()}.{finish}{deadline}{'.' * bool(finish)}",
        "yellow" if progress.behind_minutes > 0 else "green",
    )
    shown = progress.next
    if shown:
        out.heading("Next")
    if out.is_terminal:
        note_rows = sum((len(note) + 20) // (out.width - 6) + 1 for note in progress.notes)
        shown = shown[: max(out.console.height - _ROWS_AROUND_NEXT - note_rows, FEWEST_NEXT)]
    for number, item in enumerate(shown, 1):
        _item(out, str(number), item, on_one_line=out.is_terminal)
    if len(shown) < len(progress.next):
        out.say(f"... and {len(progress.next) - len(shown)} more", "dim")
    if progress.behind_minutes > 0:
        out.say("To start again from today: coursebot status --replan", "dim")
    _notes(out, progress.notes, gap=False)


def show_list(out: Stream, items: Sequence[Item | None]) -> None:
    for number, item in enumerate(items, 1):
        if item:
            _item(out, str(number), item, on_one_line=out.is_terminal)


def _item(out: Stream, mark: str, item: Item | Course, *, on_one_line: bool = False) -> None:
    cells = [(mark, max(len(mark), 2)), (item.title, None), (duration(item.minutes), 11)]
    _row(out, cells, url=item.url, wraps=not on_one_line)
    if not on_one_line:
        out.link(item.url, indent=4)


def _courses(
    out: Stream, courses: list[Course], finished: Collection[str] = (), with_dates: bool = False
) -> None:
    # On a narrow terminal the level is left out, to make room for the title.
    widths = [2, None, 10, 12, 11]
    is_narrow = out.is_terminal and out.width < _ROOM_FOR_ALL_COLUMNS
    shown = [0, 1, 3 if with_dates else 2, 4] if is_narrow else [0, 1, 2, 3, 4]
    rows = [
        [
            str(n),
            f"{_TICK} " * (c.uid in finished) + c.title,
            _kind(c),
            c.updated or "-" if with_dates else _level(c),
            duration(c.minutes),
        ]
        for n, c in enumerate(courses, 1)
    ]
    if rows and out.is_terminal:
        header = ["#", "Title", "Kind", "Updated" if with_dates else "Level", "Time"]
        _row(out, [(header[at], widths[at]) for at in shown], style="dim")
    for row, course in zip(rows, courses, strict=True):
        _row(out, [(row[at], widths[at]) for at in shown], url=course.url)
        out.link(course.url, indent=4)


def _row(
    out: Stream,
    cells: Sequence[tuple[str, int | None]],
    style: str = "",
    url: str = "",
    wraps: bool = True,
) -> None:
    """Each row is a table of its own, so that a link can stand between two of them."""
    if not out.is_terminal:
        out.plain("  ".join(text for text, _ in cells))
        return
    from rich.table import Table
    from rich.text import Text

    table = Table.grid(padding=(0, 2), expand=True)
    for _, width in cells:
        table.add_column(
            width=width,
            ratio=None if width else 1,
            overflow="fold" if wraps else "ellipsis",
            no_wrap=not wraps,
        )
    table.add_row(
        *(
            hyperlink(text, url, "bold") if url and not width else Text(clean(text), style)
            for text, width in cells
        )
    )
    out.show(table, width=out.width)


def _notes(out: Stream, notes: list[str], gap: bool = True) -> None:
    if notes and gap:
        out.say()
    for note in notes:
        out.say(note, "yellow", lead="Note: ")


def _kind(course: Course) -> str:
    return course.kind + (" (retired)" if course.retired else "")


def _level(course: Course) -> str:
    return ", ".join(course.levels) or "-"
