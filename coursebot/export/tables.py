"""Results and plans as CSV and iCalendar."""

import csv
import io
import re
import uuid
from collections.abc import Collection, Iterator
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
_Row = tuple[object, ...]


def calendar_entries(plan: Plan) -> list[DatedItem | DatedTask]:
    """Return what gets an event in the calendar: the items, the steps and the exam days."""
    entries: list[DatedItem | DatedTask] = [*plan.saved.items, *plan.steps]
    if not plan.saved.items:
        return entries
    for goal in plan.goals:
        if goal.exam and goal.deadline and not has_retired(goal.exam, goal.deadline):
            exam_day = DatedTask(
                title=f"Exam day: {goal.exam}",
                url=LEARN + exam_path(goal.exam),
                date=goal.deadline,
                goal=goal.name,
            )
            entries.append(exam_day)
    return entries


def to_calendar(plan: Plan, finished: Collection[str], sequence: int, now: datetime) -> bytes:
    """Return an iCalendar file with one all-day event for each item and step.

    A calendar program moves an event that it already has only if its `sequence` has risen.
    """
    from icalendar import Calendar, Event

    calendar = Calendar()
    calendar.add("prodid", "-//coursebot//study plan//EN")
    calendar.add("version", "2.0")
    for entry in calendar_entries(plan):
        if isinstance(entry, DatedItem):
            key = entry.uid
            time = _time_in_words(entry, plan)
        else:
            key = entry.title
            time = ""
        summary = f"✓ Done: {entry.title}" if key in finished else entry.title
        event = Event()
        # No date goes into the id, so importing a changed plan moves its events.
        name = f"{plan.saved.calendar_name.casefold()} {key}"
        event.add("uid", f"{uuid.uuid5(uuid.NAMESPACE_URL, name)}@coursebot")
        event.add("sequence", sequence)
        event.add("dtstamp", now.astimezone(UTC))
        event.add("last-modified", now.astimezone(UTC))
        event.add("dtstart", entry.date)
        event.add("dtend", entry.date + timedelta(days=1))
        event.add("summary", clean(summary))
        event.add("description", clean(f"{entry.goal}\n{time}{entry.url}"))
        event.add("url", entry.url)
        event.add("transp", "TRANSPARENT")
        calendar.add_component(event)
    return bytes(calendar.to_ical())


def _time_in_words(item: DatedItem, plan: Plan) -> str:
    """Return a line on the item's length, with a warning if one day is too short for it."""
    if not item.minutes:
        return ""
    line = f"Time: {duration(item.minutes)}."
    minutes_that_day = plan.saved.pace.minutes_on(item.date)
    if 0 < minutes_that_day < item.minutes:
        line += " Start it earlier: you finish it on this day."
    return f"{line}\n"


def rows_of(result: Exported, finished: Collection[str]) -> list[_Row]:
    """Return the result as the rows of a table. The first row is the header."""
    match result:
        case Plan():
            return [PLAN_COLUMNS, *_plan_rows(result, finished)]
        case SearchResult():
            return [_COURSE_COLUMNS, *_search_rows(result)]
        case Finished():
            return [FINISHED_COLUMNS, *result.training, *result.exams]
        case _:
            assert_never(result)


def _plan_rows(plan: Plan, finished: Collection[str]) -> Iterator[_Row]:
    for item in plan.saved.items:
        week = max(plan.week_number(item.date), 0)
        done = "yes" if item.uid in finished else "no"
        yield week, item.date, item.title, item.url, item.minutes, done, item.goal
    for step in plan.steps:
        week = plan.week_number(step.date)
        yield week, step.date, step.title, step.url, None, "no", step.goal


def _search_rows(result: SearchResult) -> Iterator[_Row]:
    for number, course in enumerate(result.courses, 1):
        levels = " ".join(course.levels)
        yield number, course.title, course.url, course.minutes, course.kind, levels, course.summary


def to_csv(rows: list[_Row]) -> bytes:
    """Return the rows as a CSV file that a spreadsheet can open safely."""
    text = io.StringIO()
    writer = csv.writer(text)
    for row in rows:
        writer.writerow([_not_a_formula(cell) for cell in row])
    # Without the byte order mark, Excel reads another encoding.
    return text.getvalue().encode("utf-8-sig")


def _not_a_formula(cell: object) -> object:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    if not isinstance(cell, str):
        return cell
    # Some spreadsheets split cells at ";" too.
    return re.sub(r"(^|;)(?= ?[=+@-])", r"\1'", one_line(cell))
