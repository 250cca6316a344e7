"""Results, details, plans and the profile, for people. Links stand under their rows, whole."""

from collections.abc import Sequence

from coursebot.catalog.records import Course
from coursebot.common.results import Result
from coursebot.common.text import Json, clean, count, duration
from coursebot.learner.plan import Plan
from coursebot.learner.syllabus import CourseDetails
from coursebot.ranking.results import SearchResult
from coursebot.ui.screen import Stream

_ROOM_FOR_ALL_COLUMNS = 72


def show(out: Stream, result: Result) -> None:
    match result:
        case SearchResult():
            _search(out, result)
        case CourseDetails():
            _details(out, result)
        case Plan():
            _plan(out, result)


def _search(out: Stream, result: SearchResult) -> None:
    _courses(out, result.courses)
    _notes(out, result.notes, gap=bool(result.courses))
    if result.browse_url:
        out.say("Browse Microsoft Learn instead:")
        out.link(result.browse_url)


def _details(out: Stream, course: CourseDetails) -> None:
    out.say(course.title, "bold")
    out.say(
        " · ".join([_kind(course), _level(course), duration(course.minutes), course.uid]), "dim"
    )
    out.link(course.url)
    out.say()
    out.say(course.summary or "")
    for heading, courses in (("Modules, in order", course.modules), ("Part of", course.paths)):
        if courses:
            out.say()
            out.heading(heading)
            _courses(out, courses)
    _notes(out, course.notes)


def _plan(out: Stream, plan: Plan) -> None:
    if plan.weeks:
        pace = f"{count(len(plan.weeks), 'week')} at {plan.hours_per_week:g} hours a week"
        at_least = "" if all(item.minutes for item in plan.items) else "at least "
        total = f", {at_least}{duration(plan.total_minutes)} in all" if plan.total_minutes else ""
        out.say(f"{plan.goal}: {pace}{total}", "bold")
    for number, week in enumerate(plan.weeks, 1):
        out.say()
        out.heading(f"Week {number}", f"from {week.start}, {duration(week.minutes or None)}")
        for item in week.items:
            _row(out, [("", 1), (item.title, None), (duration(item.minutes), 11)])
            out.link(item.url, indent=3)
    _notes(out, plan.notes, gap=bool(plan.weeks))


def show_fields(out: Stream, fields: Json) -> None:
    width = max(map(len, fields)) + 2
    for name, value in fields.items():
        text = "\n".join(value) if isinstance(value, list) else "" if value is None else str(value)
        out.say(
            text.replace("\n", "\n" if out.is_terminal else ", ") or "-", lead=name.ljust(width)
        )


def show_checkup(out: Stream, report: Json) -> None:
    from rich.text import Text

    out.heading("Settings")
    for setting in report["settings"]:
        value = f"{setting['value']} ({setting['from']})" if setting["value"] else "not set"
        out.say(value, "" if setting["value"] else "dim", lead=setting["name"].ljust(28))
    out.say()
    out.heading("Checks")
    for check in report["checks"]:
        verdict = ("ok   ", "green") if check["ok"] else ("FAIL ", "bold red")
        out.say(Text.assemble(verdict, clean(check["message"])), lead=check["name"].ljust(9))
        if check["fix"]:
            out.say(check["fix"], lead="Fix: ".rjust(14))


def _courses(out: Stream, courses: list[Course]) -> None:
    # On a narrow terminal the level is left out, to make room for the title.
    widths = [2, None, 10, 12, 11]
    is_narrow = out.is_terminal and out.width < _ROOM_FOR_ALL_COLUMNS
    shown = [0, 1, 2, 4] if is_narrow else [0, 1, 2, 3, 4]
    rows = [
        [str(number), course.title, _kind(course), _level(course), duration(course.minutes)]
        for number, course in enumerate(courses, 1)
    ]
    if rows and out.is_terminal:
        header = ["#", "Title", "Kind", "Level", "Time"]
        _row(out, [(header[at], widths[at]) for at in shown], style="dim")
    for row, course in zip(rows, courses, strict=True):
        _row(out, [(row[at], widths[at]) for at in shown])
        out.link(course.url, indent=4)


def _row(out: Stream, cells: Sequence[tuple[str, int | None]], style: str = "") -> None:
    """Each row is a table of its own, so that a link can stand between two of them."""
    if not out.is_terminal:
        out.plain("  ".join(text for text, _ in cells))
        return
    from rich.table import Table
    from rich.text import Text

    table = Table.grid(padding=(0, 2), expand=True)
    for _, width in cells:
        table.add_column(width=width, ratio=None if width else 1, overflow="fold")
    table.add_row(*(Text(clean(text), style or ("" if width else "bold")) for text, width in cells))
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
