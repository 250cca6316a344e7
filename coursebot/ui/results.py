"""Results, details, plans and the profile, for people. Links stand under their rows, whole."""

from collections.abc import Sequence

from coursebot.common.text import Json, clean, count, duration
from coursebot.ui.screen import Stream

_ROOM_FOR_ALL_COLUMNS = 72


def show_search(out: Stream, result: Json) -> None:
    _courses(out, result["courses"])
    _notes(out, result, gap=bool(result["courses"]))
    if url := result.get("browse_url"):
        out.say("Browse Microsoft Learn instead:")
        out.link(url)


def show_details(out: Stream, course: Json) -> None:
    out.say(course["title"], "bold")
    out.say(
        f"{_kind(course)} · {_level(course)} · {duration(course['minutes'])} · {course['uid']}",
        "dim",
    )
    out.link(course["url"])
    out.say()
    out.say(course["summary"])
    for heading, name in (("Modules, in order", "modules"), ("Part of", "paths")):
        if course[name]:
            out.say()
            out.heading(heading)
            _courses(out, course[name])
    _notes(out, course)


def show_plan(out: Stream, plan: Json) -> None:
    if weeks := plan["weeks"]:
        pace = f"{count(len(weeks), 'week')} at {plan['hours_per_week']:g} hours a week"
        is_whole = all(item["minutes"] for week in weeks for item in week["items"])
        total = ("" if is_whole else "at least ") + duration(plan["total_minutes"])
        out.say(
            f"{plan['goal']}: {pace}" + (f", {total} in all" if plan["total_minutes"] else ""),
            "bold",
        )
    for number, week in enumerate(weeks, 1):
        out.say()
        out.heading(f"Week {number}", f"from {week['start']}, {duration(week['minutes'] or None)}")
        for item in week["items"]:
            _row(out, [("", 1), (item["title"], None), (duration(item["minutes"]), 11)])
            out.link(item["url"], indent=3)
    _notes(out, plan, gap=bool(weeks))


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


def _courses(out: Stream, courses: list[Json]) -> None:
    # A narrow terminal gives up the level, to leave the title some room.
    widths = [2, None, 10, 12, 11]
    shown = (
        [0, 1, 2, 3, 4]
        if not out.is_terminal or out.width >= _ROOM_FOR_ALL_COLUMNS
        else [0, 1, 2, 4]
    )
    rows = [
        [str(number), course["title"], _kind(course), _level(course), duration(course["minutes"])]
        for number, course in enumerate(courses, 1)
    ]
    if rows and out.is_terminal:
        header = ["#", "Title", "Kind", "Level", "Time"]
        _row(out, [(header[at], widths[at]) for at in shown], style="dim")
    for row, course in zip(rows, courses, strict=True):
        _row(out, [(row[at], widths[at]) for at in shown])
        out.link(course["url"], indent=4)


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


def _notes(out: Stream, result: Json, gap: bool = True) -> None:
    if result["notes"] and gap:
        out.say()
    for note in result["notes"]:
        out.say(note, "yellow", lead="Note: ")


def _kind(course: Json) -> str:
    return str(course["kind"]) + (" (retired)" if course.get("retired") else "")


def _level(course: Json) -> str:
    return ", ".join(course["levels"]) or "-"
