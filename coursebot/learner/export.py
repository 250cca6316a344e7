"""Results and plans as Markdown, CSV and iCalendar."""

import csv
import io
import re
import uuid
from collections.abc import Collection, Iterator
from datetime import UTC, date, datetime, timedelta

from coursebot.common.text import clean, count, duration, one_line
from coursebot.learner.plan import DatedTask, Item, Plan
from coursebot.learner.schedule import study_days
from coursebot.ranking.search import SearchResult

_COURSE_COLUMNS = ("number", "title", "url", "minutes", "kind", "levels", "summary")
_PLAN_COLUMNS = ("week", "date", "title", "url", "minutes", "done")


def to_calendar(plan: Plan, finished: Collection[str], sequence: int, now: datetime) -> bytes:
    """One all-day event for each item and step. A calendar moves one when its `sequence` rises."""
    from icalendar import Calendar, Event

    calendar = Calendar()
    calendar.add("prodid", "-//coursebot//study plan//EN")
    calendar.add("version", "2.0")
    for day, entry in _entries(plan):
        key = entry.uid if isinstance(entry, Item) else entry.title
        time = f"Time: {duration(entry.minutes)}\n" if isinstance(entry, Item) else ""
        event = Event()
        # No date goes into the id, so importing a changed plan moves its events.
        event.add(
            "uid", f"{uuid.uuid5(uuid.NAMESPACE_URL, f'{plan.goal.casefold()} {key}')}@coursebot"
        )
        event.add("sequence", sequence)
        event.add("dtstamp", now.astimezone(UTC))
        event.add("last-modified", now.astimezone(UTC))
        event.add("dtstart", day)
        event.add("dtend", day + timedelta(days=1))
        event.add("summary", clean(f"✓ Done: {entry.title}" if key in finished else entry.title))
        event.add("description", clean(f"{plan.goal}\n{time}{entry.url}"))
        event.add("url", entry.url)
        event.add("transp", "TRANSPARENT")
        calendar.add_component(event)
    return bytes(calendar.to_ical())


def _entries(plan: Plan) -> list[tuple[date, Item | DatedTask]]:
    return [*study_days(plan), *((step.date, step) for step in plan.steps)]


def size_of(result: Plan | SearchResult) -> int:
    return len(_entries(result) if isinstance(result, Plan) else result.courses)


def to_markdown(result: Plan | SearchResult, finished: Collection[str]) -> bytes:
    """For other people to read, so it has none of the notes on how it was found."""
    if isinstance(result, Plan):
        return "\n".join([*_plan_lines(result, finished), ""]).encode()
    lines = ["# Microsoft Learn training", ""]
    for number, course in enumerate(result.courses, 1):
        facts = [course.kind, *course.levels, f"time: {duration(course.minutes)}"]
        facts += ["retired"] if course.retired else []
        head = f"{number}. {_link(course.title, course.url)} ({', '.join(facts)})."
        lines.append(f"{head} {_as_text(course.summary or '')}".rstrip())
    return "\n".join([*lines, ""]).encode()


def _plan_lines(plan: Plan, finished: Collection[str]) -> Iterator[str]:
    yield from (f"# Study plan: {_as_text(plan.goal)}", "")
    pace = f"{count(plan.hours_per_week, 'hour')} a week"
    deadline = f" The deadline is {plan.deadline}." if plan.deadline else ""
    yield f"Total time: {duration(plan.total_minutes or None)}, at {pace}.{deadline}"
    for note in filter(None, [plan.standing, *plan.warnings]):
        yield from ("", _as_text(note))
    sections = {"Finished earlier": [item for _, item in plan.earlier]} if plan.earlier else {}
    sections |= {f"Week {plan.week_number(w.start)}, from {w.start}": w.items for w in plan.weeks}
    for heading, items in sections.items():
        yield from ("", f"## {heading}", "")
        for item in items:
            box = "x" if item.uid in finished else " "
            ours = "; our choice" if item.our_choice_for else ""
            yield f"- [{box}] {_link(item.title, item.url)} (time: {duration(item.minutes)}{ours})"
    if plan.steps:
        yield from ("", "## Before the exam", "")
    yield from (f"- [ ] {step.date}: {_link(step.title, step.url)}" for step in plan.steps)


def _as_text(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|~&#$])", r"\\\1", one_line(text))


def _link(title: str, url: str) -> str:
    return f"[{_as_text(title)}]({url.replace('(', '%28').replace(')', '%29')})"


def to_csv(result: Plan | SearchResult, finished: Collection[str]) -> bytes:
    rows: list[tuple[object, ...]]
    if isinstance(result, Plan):
        rows = [_PLAN_COLUMNS]
        for day, entry in _entries(result):
            week, item = max(result.week_number(day), 0), entry if isinstance(entry, Item) else None
            done = "yes" if item and item.uid in finished else "no"
            rows.append((week, day, entry.title, entry.url, item and item.minutes, done))
    else:
        rows = [_COURSE_COLUMNS]
        for number, c in enumerate(result.courses, 1):
            rows.append((number, c.title, c.url, c.minutes, c.kind, " ".join(c.levels), c.summary))
    text = io.StringIO()
    csv.writer(text).writerows([_not_a_formula(cell) for cell in row] for row in rows)
    return text.getvalue().encode("utf-8-sig")  # without the mark, Excel reads another encoding


def _not_a_formula(cell: object) -> object:
    if not isinstance(cell, str):
        return cell
    # Some spreadsheets split cells at ";" too.
    return re.sub(r"(^|;)(?= ?[=+@-])", r"\1'", one_line(cell))
