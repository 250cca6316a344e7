"""Our own exports of a plan and of finished training. They are known by their headings."""

import re
from collections.abc import Sequence
from datetime import date

from coursebot.common.export_columns import FINISHED_COLUMNS, PLAN_COLUMNS
from coursebot.learner.importing.candidates import (
    Candidate,
    FileContents,
    Thing,
    UnusedDate,
    past_day,
    plain,
)
from coursebot.learner.importing.date_column import read_date_column
from coursebot.learner.importing.line_marks import is_ticked
from coursebot.learner.importing.privacy import HIDDEN, masked
from coursebot.learner.importing.recognition import Recogniser
from coursebot.learner.importing.rows import Row

_MOST_ROWS_TO_HEADER = 10  # people add a title or notes above it
_LONGEST_ROW_ABOVE = 2_000  # characters that are searched for an entry
_PASSED_HEADING = "# passed"
_PASSED_LINE = re.compile(
    r"(?i)[-*] \[x\] \[Exam (?P<code>[\w-]+)\]\(\S+/exams/(?P=code)/\)"
    r"(?: \(finished (?P<day>\d{4}-\d\d-\d\d)\))?"
)
_Table = list[tuple[Row, dict[str, str]]]  # each row, with its cells by their column's name


def read_own_export(rows: Sequence[Row], recogniser: Recogniser) -> FileContents | None:
    """Read our CSV of a plan or a profile. Return None for any other file."""
    for position, row in enumerate(rows[:_MOST_ROWS_TO_HEADER]):
        is_header = set(FINISHED_COLUMNS) <= set(map(plain, row.cells))
        if is_header:
            found = _read_table(row, rows[position + 1 :], recogniser)
            lines_above = [above.number for above in rows[:position]]
            found.other_lines = lines_above + found.other_lines
            return found
        if recogniser.find(row.text[:_LONGEST_ROW_ABOVE]).things:
            break
    return None


def note_exported_passes(rows: Sequence[Row], found: FileContents) -> None:
    """Note which exams stand under "Passed" exactly as our Markdown of a profile writes them."""
    days: dict[int | None, date | None] = {}
    heading = ""
    for row in rows:
        text = " ".join(row.text.split())
        if text.startswith("#"):
            heading = text.casefold()
        elif heading != _PASSED_HEADING:
            continue
        elif line := _PASSED_LINE.fullmatch(text):
            day = past_day(line["day"])
            if day or not line["day"]:
                days[row.number] = day
    for each in found.candidates:
        if each.code and each.line_number in days:
            each.is_a_recorded_pass = True
            each.day = days[each.line_number]


def _read_table(header: Row, rows: Sequence[Row], recogniser: Recogniser) -> FileContents:
    """Read the rows under a header of ours, as a plan or as finished training."""
    columns = [plain(cell) for cell in header.cells]
    table: _Table = []
    for row in rows:
        cells = [cell.strip() for cell in row.cells]
        table.append((row, dict(zip(columns, cells, strict=False))))

    is_plan = set(PLAN_COLUMNS) <= {*columns, "goal"}  # older exports have no goal
    found = _read_plan(table, recogniser) if is_plan else _read_finished(table, recogniser)
    our_columns = PLAN_COLUMNS if is_plan else FINISHED_COLUMNS
    has_added_column = any(column and column not in our_columns for column in columns)
    if has_added_column:
        # An added column may say "failed" or "to do", so the learner has to choose.
        found.is_trusted = False
        for each in found.candidates:
            is_done_in_plan = is_plan and each.is_ticked
            each.is_ticked = is_done_in_plan or is_ticked(" ".join(each.cells))
            each.is_a_recorded_pass = False
            each.line = f"{HIDDEN} {each.title} {HIDDEN}"  # that column may hold people's names
    return found


def _read_plan(table: _Table, recogniser: Recogniser) -> FileContents:
    """Read a plan. Its dates were only planned, and a step that names an exam is no pass."""
    found = FileContents(is_trusted=True)
    for row, cells in table:
        title = cells.get("title", "")
        record = recogniser.record(cells.get("url", "")) or recogniser.record(title)
        is_done = plain(cells.get("done", "")) == "yes"
        is_a_step = not (record or cells.get("minutes"))
        things: list[Thing] = []
        if record:
            things = [record]
        elif is_a_step:  # only the exams that a step names are of interest
            things = [thing for thing in recogniser.find(title).things if isinstance(thing, str)]
        if things:
            line = masked(row.text)
            for thing in things:
                candidate = Candidate(thing, line, row.number, is_ticked=is_done, cells=row.cells)
                found.candidates.append(candidate)
        elif is_a_step:
            found.other_lines.append(row.number)
        else:
            found.unmatched.append(masked(title or row.text))
    return found


def _read_finished(table: _Table, recogniser: Recogniser) -> FileContents:
    """Read a profile's export of finished training and passed exams, with their dates."""
    found = FileContents(is_trusted=True)
    days_of_cell = read_date_column(cells.get("date", "") for _, cells in table)
    for row, cells in table:
        title = cells.get("title", "")
        record = recogniser.record(cells.get("url", "")) or recogniser.record(title)
        thing = record or recogniser.exam_alone(title)
        if not thing:
            found.unmatched.append(masked(title or row.text))
            continue
        written = cells.get("date", "")
        days = days_of_cell[written]
        day = past_day(days[0]) if len(days) == 1 else None
        if written and not day:
            found.unused_dates.append(UnusedDate(row.number, masked(written), days))
        candidate = Candidate(
            thing, masked(row.text), row.number, is_ticked=True, day=day, cells=row.cells
        )
        # Someone may have added a booking, or written "failed" in place of the date.
        may_be_past = not written or any(map(past_day, days))
        candidate.is_a_recorded_pass = not record and may_be_past
        found.candidates.append(candidate)
    return found
