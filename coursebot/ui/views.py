"""Search results and details, for people."""

from collections.abc import Collection, Sequence
from typing import assert_never

from coursebot.catalog.careers import Career, Careers, all_careers
from coursebot.catalog.items import Item, as_item
from coursebot.catalog.records import Course
from coursebot.common.notes import most_important
from coursebot.common.text import duration, shorten
from coursebot.learner.exams.details import CourseDetails
from coursebot.learner.exams.exam import Readiness
from coursebot.learner.planning.plan import Plan
from coursebot.learner.tracking.progress import Progress
from coursebot.search.results import NEAREST, SearchResult
from coursebot.ui.exam_view import show_exam, show_readiness, show_retirement
from coursebot.ui.lesson_view import show_units
from coursebot.ui.plan_view import show_plan, show_progress
from coursebot.ui.rows import TICK, say_how_to_see_all, show_item, show_notes, show_row
from coursebot.ui.screen import Stream, hyperlink

_ROOM_FOR_ALL_COLUMNS = 72
_SHORT_LIST = 10
_COLUMN_WIDTHS = {"#": 2, "Title": None, "Kind": 10, "Updated": 12, "Level": 12, "Time": 11}


Viewed = SearchResult | CourseDetails | Plan | Progress | Readiness | Careers


def show(
    out: Stream, result: Viewed, finished: Collection[str] = (), *, is_short: bool = False
) -> int | None:
    """Show a result. Return how many of its numbered items were shown, or None for all."""
    match result:
        case SearchResult():
            _search(out, result)
        case CourseDetails():
            with out.paged(screens=3):
                _details(out, result, finished, is_short=is_short and out.is_terminal)
        case Plan():
            with out.paged():
                return show_plan(out, result, is_short=is_short and out.is_terminal)
        case Progress():
            return show_progress(out, result)
        case Readiness():
            return show_readiness(out, result)
        case Careers():
            with out.paged():
                return _careers(out, result, is_short=is_short and out.is_terminal)
        case _:
            assert_never(result)
    return None


def _careers(out: Stream, result: Careers, *, is_short: bool) -> int:
    shown = result.careers[:_SHORT_LIST] if is_short else result.careers
    for number, career in enumerate(shown, 1):
        exams = (f"{exam.code} {exam.retirement_in_words}".strip() for exam in career.exams)
        facts = f"{career.coding_in_words}; {', '.join(exams)}"
        out.say(f"{career.name} ({facts})", "bold", lead=f"{number:<4}")
        out.say(shorten(career.work, out.width - 4) if is_short else career.work, lead=" " * 4)
    if len(shown) < len(result.careers):
        say_how_to_see_all(out, hidden=len(result.careers) - len(shown))
    show_notes(out, most_important(result.notes))
    out.say()
    info = out.command("info N")
    plan = out.command("plan N")
    out.say(f"Next: {info} for a job's exams, or {plan} for a study plan.", "dim")
    if len(result.careers) == len(all_careers().careers):
        narrower = out.command('careers --coding none --like "helping people"')
        out.say(f"To choose: {narrower}", "dim")
    return len(shown)


def _career(out: Stream, career: Career | None) -> None:
    if career:
        work, exams = career.introduction
        out.say(work, "bold")
        out.say(exams)
        out.say()


def _search(out: Stream, result: SearchResult) -> None:
    _career(out, result.career)
    if result.courses and result.confidence == "low" and not result.asked.seen:
        out.say(NEAREST, "dim")
    _courses(out, result.courses, with_dates=result.asked.newest)
    show_notes(out, most_important(result.notes), gap=bool(result.courses))
    if result.browse_url:
        out.say("Browse Microsoft Learn instead:")
        out.link(result.browse_url)


def _details(
    out: Stream, course: CourseDetails, finished: Collection[str], *, is_short: bool
) -> None:
    _career(out, course.career)
    if course.exam:
        show_retirement(out, course.exam, course.notes)
    _title_and_facts(out, course, finished)
    _description(out, course)
    if course.units:
        out.say()
        out.heading("Units")
        show_units(out, course.units)
        out.say(f"To read them here: {out.command(f'read {course.uid}')}", "dim")
    if course.exam:
        show_exam(out, course.exam, is_short=is_short)
    _modules(out, course, finished, is_short=is_short)
    if course.paths:
        out.say()
        out.heading("Part of")
        for path in course.paths:
            show_item(out, "-", path, on_one_line=is_short)
    show_notes(out, most_important(course.notes, besides=["retirement"]))


def _title_and_facts(out: Stream, course: CourseDetails, finished: Collection[str]) -> None:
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
    out.say(" · ".join(fact for fact in facts if fact), "dim")
    out.link(course.url)
    for label, tags in {"For: ": course.roles, "Products: ": course.products}.items():
        if tags and not course.exam:
            out.say(", ".join(tags), "dim", lead=label)


def _description(out: Stream, course: CourseDetails) -> None:
    # The summary of a credential is its exam's audience, which is shown with the exam.
    is_the_audience = course.exam and course.kind == "credential"
    if course.summary and not is_the_audience:
        out.say()
        out.say(course.summary)
    sections = {"Objectives": course.objectives, "Prerequisites": course.prerequisites}
    for title, texts in sections.items():
        if texts:
            out.say()
            out.heading(title)
            for text in texts:
                out.say(text, lead="- ")


def _modules(
    out: Stream, course: CourseDetails, finished: Collection[str], *, is_short: bool
) -> None:
    if not course.modules:
        return
    done = sum(module.uid in finished for module in course.modules)
    out.say()
    progress = f"({done} of {len(course.modules)} finished)" if done else ""
    out.heading("Modules, in order", progress)
    if is_short:
        items = [as_item(module).ticked(finished) for module in course.modules]
        most_shown = _SHORT_LIST // 2 if course.exam else 2 * _SHORT_LIST
        show_list(out, items[:most_shown], total=len(items))
    else:
        _courses(out, course.modules, finished)


def show_list(out: Stream, items: Sequence[Item | None], total: int = 0) -> None:
    """Show the items with numbers. If `total` is larger, say how many are left out."""
    for number, item in enumerate(items, 1):
        if item:
            show_item(out, str(number), item, on_one_line=out.is_terminal)
    if total > len(items):
        say_how_to_see_all(out, hidden=total - len(items))


def _courses(
    out: Stream, courses: list[Course], finished: Collection[str] = (), *, with_dates: bool = False
) -> None:
    """Show the courses as a table, with each link under its row."""
    columns = ["#", "Title", "Kind", "Updated" if with_dates else "Level", "Time"]
    if out.is_terminal and out.width < _ROOM_FOR_ALL_COLUMNS:
        # One column is left out, to make room for the title.
        columns.remove("Kind" if with_dates else "Level")
    if courses and out.is_terminal:
        show_row(out, [(name, _COLUMN_WIDTHS[name]) for name in columns], style="dim")
    for number, course in enumerate(courses, 1):
        texts = {
            "#": str(number),
            "Title": _title(course, finished),
            "Kind": _kind(course),
            "Updated": course.updated or "-",
            "Level": _level(course),
            "Time": duration(course.minutes),
        }
        show_row(out, [(texts[name], _COLUMN_WIDTHS[name]) for name in columns], url=course.url)
        out.link(course.url, indent=4)


def _title(course: Course, finished: Collection[str]) -> str:
    if course.uid in finished:
        return f"{TICK} {course.title}"
    return f"{course.title} ({course.progress_in_words})" if course.modules_done else course.title


def _kind(course: Course) -> str:
    return course.kind + (" (retired)" if course.retired else "")


def _level(course: Course) -> str:
    return ", ".join(course.levels) or "-"
