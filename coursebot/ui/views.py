"""Search results and details, for people."""

from collections.abc import Collection, Sequence

from coursebot.catalog.records import Course
from coursebot.common.results import Result
from coursebot.common.text import duration
from coursebot.learner.details import CourseDetails
from coursebot.learner.exam import Readiness
from coursebot.learner.plan import Item, Plan
from coursebot.learner.progress import Progress
from coursebot.ranking.search import SearchResult
from coursebot.ui.exam_view import show_exam, show_readiness
from coursebot.ui.plan_view import show_plan, show_progress
from coursebot.ui.rows import TICK, show_item, show_notes, show_row
from coursebot.ui.screen import Stream, hyperlink

_ROOM_FOR_ALL_COLUMNS = 72


def show(out: Stream, result: Result, finished: Collection[str] = ()) -> None:
    match result:
        case SearchResult():
            _search(out, result)
        case CourseDetails():
            with out.paged(screens=3):
                _details(out, result, finished)
        case Plan():
            with out.paged():
                show_plan(out, result)
        case Progress():
            show_progress(out, result)
        case Readiness():
            show_readiness(out, result)


def _search(out: Stream, result: SearchResult) -> None:
    _courses(out, result.courses, with_dates=result.asked.newest)
    show_notes(out, result.notes, gap=bool(result.courses))
    if result.browse_url:
        out.say("Browse Microsoft Learn instead:")
        out.link(result.browse_url)


def _details(out: Stream, course: CourseDetails, finished: Collection[str]) -> None:
    out.say(hyperlink(course.title, course.url, "bold") if out.is_terminal else course.title)
    facts = (
        _kind(course),
        *course.levels,
        duration(course.minutes) if course.minutes else "",
        course.exam_code,
        f"updated {course.updated}" if course.updated else "",
        course.uid,
        f"{TICK} finished" if course.uid in finished else "",
    )
    out.say(" · ".join(filter(None, facts)), "dim")
    out.link(course.url)
    show_notes(out, course.exam_notes, gap=False)
    if course.summary and not (course.exam and course.kind == "credential"):  # it is the audience
        out.say()
        out.say(course.summary)
    sections = {"Objectives": course.objectives, "Prerequisites": course.prerequisites}
    for title, texts in sections.items():
        if texts:
            out.say()
            out.heading(title)
        for text in texts or []:
            out.say(text, lead="- ")
    if course.exam:
        show_exam(out, course.exam)
    if course.modules:
        done = sum(module.uid in finished for module in course.modules)
        out.say()
        progress = f"({done} of {len(course.modules)} finished)" if done else ""
        out.heading("Modules, in order", progress)
        _courses(out, course.modules, finished)
    if course.paths:
        out.say()
        out.heading("Part of")
    for path in course.paths:
        show_item(out, "-", path)
    show_notes(out, [note for note in course.notes if note not in course.exam_notes])


def show_list(out: Stream, items: Sequence[Item | None]) -> None:
    for number, item in enumerate(items, 1):
        if item:
            show_item(out, str(number), item, on_one_line=out.is_terminal)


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
            f"{TICK} {c.title}" if c.uid in finished else c.title,
            _kind(c),
            c.updated or "-" if with_dates else _level(c),
            duration(c.minutes),
        ]
        for n, c in enumerate(courses, 1)
    ]
    if rows and out.is_terminal:
        header = ["#", "Title", "Kind", "Updated" if with_dates else "Level", "Time"]
        show_row(out, [(header[at], widths[at]) for at in shown], style="dim")
    for row, course in zip(rows, courses, strict=True):
        show_row(out, [(row[at], widths[at]) for at in shown], url=course.url)
        out.link(course.url, indent=4)


def _kind(course: Course) -> str:
    return course.kind + (" (retired)" if course.retired else "")


def _level(course: Course) -> str:
    return ", ".join(course.levels) or "-"
