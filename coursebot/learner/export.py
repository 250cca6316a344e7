"""Results and plans as Markdown, CSV and iCalendar, and how to recognise our own files."""

import csv
import io
import re
import uuid
import zlib
from collections.abc import Collection
from datetime import UTC, datetime, timedelta

from coursebot.common.text import clean, duration, one_line
from coursebot.learner.plan import Plan
from coursebot.learner.schedule import study_days
from coursebot.ranking.results import SearchResult

_PRODUCT = "-//coursebot//study plan//EN"
_COURSE_COLUMNS = ("number", "title", "url", "minutes", "kind", "levels", "summary")
_PLAN_COLUMNS = ("week", "date", "title", "url", "minutes", "done")


def to_calendar(plan: Plan, sequence: int, now: datetime) -> bytes:
    """One all-day event for each item. A calendar moves an event when its `sequence` rises."""
    from icalendar import Calendar, Event

    calendar = Calendar()
    calendar.add("prodid", _PRODUCT)
    calendar.add("version", "2.0")
    for day, item in study_days(plan):
        event = Event()
        # No date goes into the id, so importing a changed plan moves its events.
        identity = uuid.uuid5(uuid.NAMESPACE_URL, f"{plan.goal.casefold()} {item.uid}")
        event.add("uid", f"{identity}@coursebot")
        event.add("sequence", sequence)
        event.add("dtstamp", now.astimezone(UTC))
        event.add("last-modified", now.astimezone(UTC))
        event.add("dtstart", day)
        event.add("dtend", day + timedelta(days=1))
        event.add("summary", clean(item.title))
        event.add("description", clean(f"{plan.goal}\nTime: {duration(item.minutes)}\n{item.url}"))
        event.add("url", item.url)
        event.add("transp", "TRANSPARENT")
        calendar.add_component(event)
    return bytes(calendar.to_ical())


def is_our_calendar(content: bytes) -> bool:
    ids = re.findall(rb"^UID:(.*?)\r?$", content, re.MULTILINE)
    has_our_name = f"\nPRODID:{_PRODUCT}".encode() in content[:200]
    return (
        content.startswith(b"BEGIN:VCALENDAR")
        and has_our_name
        and all(i.endswith(b"@coursebot") for i in ids)
    )


def to_markdown(result: Plan | SearchResult, finished: Collection[str]) -> bytes:
    if isinstance(result, Plan):
        total, pace = (
            duration(result.total_minutes or None),
            f"{result.hours_per_week:g} hours a week",
        )
        lines = [f"# Study plan: {_as_text(result.goal)}", "", f"Time: {total}, at {pace}."]
        for week in result.weeks:
            lines += ["", f"## Week {result.week_number(week)}, from {week.start}", ""]
            for item in week.items:
                box = "[x]" if item.uid in finished else "[ ]"
                lines.append(
                    f"- {box} {_link(item.title, item.url)} (time: {duration(item.minutes)})"
                )
    else:
        lines = ["# Microsoft Learn training", ""]
        for number, course in enumerate(result.courses, 1):
            facts = [
                course.kind,
                *course.levels,
                f"time: {duration(course.minutes)}",
                *["retired"] * course.retired,
            ]
            head = f"{number}. {_link(course.title, course.url)} ({', '.join(facts)})."
            lines.append(f"{head} {_as_text(course.summary or '')}".rstrip())
    lines += [line for note in result.notes for line in ("", f"Note: {_as_text(note)}")]
    body = ("\n".join(lines) + "\n\n").encode()
    return body + _signature(body)


def is_our_markdown(content: bytes) -> bool:
    """False once somebody has edited it."""
    body = content[: content.rfind(b"<!--")]
    return content == body + _signature(body)


def _signature(body: bytes) -> bytes:
    return f"<!-- Written by coursebot. Checksum {zlib.crc32(body):08x}. -->\n".encode()


def _as_text(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|~&#$])", r"\\\1", one_line(text))


def _link(title: str, url: str) -> str:
    return f"[{_as_text(title)}]({url.replace('(', '%28').replace(')', '%29')})"


def to_csv(result: Plan | SearchResult, finished: Collection[str]) -> bytes:
    rows: list[tuple[object, ...]]
    if isinstance(result, Plan):
        weeks = {item.uid: result.week_number(week) for week in result.weeks for item in week.items}
        rows = [_PLAN_COLUMNS]
        for day, i in study_days(result):
            rows.append(
                (weeks[i.uid], day, i.title, i.url, i.minutes, "yes" if i.uid in finished else "no")
            )
    else:
        rows = [_COURSE_COLUMNS]
        for number, c in enumerate(result.courses, 1):
            rows.append((number, c.title, c.url, c.minutes, c.kind, " ".join(c.levels), c.summary))
    text = io.StringIO()
    csv.writer(text).writerows([_not_a_formula(cell) for cell in row] for row in rows)
    return text.getvalue().encode("utf-8-sig")  # without the mark, Excel reads another encoding


def is_our_csv(content: bytes) -> bool:
    try:
        header, *rows = csv.reader(io.StringIO(content.decode("utf-8-sig")))
    except (ValueError, csv.Error):
        return False
    return tuple(header) in (_COURSE_COLUMNS, _PLAN_COLUMNS) and all(
        len(row) == len(header) and row[header.index("url")].startswith("https://") for row in rows
    )


def _not_a_formula(cell: object) -> object:
    if not isinstance(cell, str):
        return cell
    # Some spreadsheets split cells at ";" too.
    return re.sub(r"(^|;)(?= ?[=+@-])", r"\1'", one_line(cell))
