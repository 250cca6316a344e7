"""Results and plans as CSV and iCalendar."""

import csv
import io
import re
import uuid
from collections.abc import Collection
from datetime import UTC, datetime, timedelta
from typing import assert_never

from coursebot.catalog.names import has_retired
from coursebot.catalog.records import LEARN, exam_path
from coursebot.common.export_columns import FINISHED_COLUMNS, PLAN_COLUMNS
from coursebot.common.text import clean, duration, one_line
from coursebot.learner.planning.plan import Plan
from coursebot.learner.planning.schedule import DatedItem, DatedTask
from coursebot.learner.profile.finished import Finished
from coursebot.search.results import SearchResult

_COURSE_COLUMNS = ("number", "title", "url", "minutes", "kind", "levels", "summary")
Exported = Plan | SearchResult | Finished


def calendar_entries(plan: Plan) -> list[DatedItem | DatedTask]:
    exam_days = [
        DatedTask(title=f"Exam day: {code}", url=LEARN + exam_path(code), date=day, goal=goal.name)
        for goal in plan.goals
        if (code := goal.exam) and (day := goal.deadline)
        if plan.saved.items and not has_retired(code, day)
    ]
    return [*plan.saved.items, *plan.steps, *exam_days]


def to_calendar(plan: Plan, finished: Collection[str], sequence: int, now: datetime) -> bytes:
    """One all-day event for each item and step. A calendar moves one when its `sequence` rises."""
    from icalendar import Calendar, Event

    calendar = Calendar()
    calendar.add("prodid", "-//coursebot//study plan//EN")
    calendar.add("version", "2.0")
    for entry in calendar_entries(plan):
        day, key, time = entry.date, entry.title, ""
        if isinstance(entry, DatedItem):
            key = entry.uid
            pace = plan.saved.pace.in_words
            time = f"Time: {duration(entry.minutes)}. At {pace}, you finish it on this day.\n"
        event = Event()
        # No date goes into the id, so importing a changed plan moves its events.
        name = f"{plan.saved.calendar_name.casefold()} {key}"
        event.add("uid", f"{uuid.uuid5(uuid.NAMESPACE_URL, name)}@coursebot")
        event.add("sequence", sequence)
        event.add("dtstamp", now.astimezone(UTC))
        event.add("last-modified", now.astimezone(UTC))
        event.add("dtstart", day)
        event.add("dtend", day + timedelta(days=1))
        event.add("summary", clean(f"✓ Done: {entry.title}" if key in finished else entry.title))
        event.add("description", clean(f"{entry.goal}\n{time}{entry.url}"))
        event.add("url", entry.url)
        event.add("transp", "TRANSPARENT")
        calendar.add_component(event)
    return bytes(calendar.to_ical())


def rows_of(result: Exported, finished: Collection[str]) -> list[tuple[object, ...]]:
    """With a header first."""
    rows: list[tuple[object, ...]]
    match result:
        case Plan():
            rows = [PLAN_COLUMNS]
            for item in result.saved.items:
                week, done = max(result.week_number(item.date), 0), item.uid in finished
                rows.append(
                    (
                        week,
                        item.date,
                        item.title,
                        item.url,
                        item.minutes,
                        "yes" if done else "no",
                        item.goal,
                    )
                )
            rows += [
                (result.week_number(s.date), s.date, s.title, s.url, None, "no", s.goal)
                for s in result.steps
            ]
        case SearchResult():
            rows = [_COURSE_COLUMNS]
            for number, c in enumerate(result.courses, 1):
                rows.append(
                    (number, c.title, c.url, c.minutes, c.kind, " ".join(c.levels), c.summary)
                )
        case Finished():
            rows = [FINISHED_COLUMNS, *result.training, *result.exams]
        case _:
            assert_never(result)
    return rows


def to_csv(rows: list[tuple[object, ...]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows([_not_a_formula(cell) for cell in row] for row in rows)
    return text.getvalue().encode("utf-8-sig")  # without the mark, Excel reads another encoding


def _not_a_formula(cell: object) -> object:
    if not isinstance(cell, str):
        return cell
    # Some spreadsheets split cells at ";" too.
    return re.sub(r"(^|;)(?= ?[=+@-])", r"\1'", one_line(cell))
