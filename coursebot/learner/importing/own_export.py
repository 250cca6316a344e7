"""Our own CSV exports of a plan and of finished training. They are known by their header."""

from collections.abc import Sequence

from coursebot.learner.importing.candidates import Candidate, Findings, past_day, plain
from coursebot.learner.importing.privacy import masked
from coursebot.learner.importing.recognition import Recogniser
from coursebot.learner.importing.rows import Row
from coursebot.learner.tracking.export import FINISHED_COLUMNS, PLAN_COLUMNS


def read_own_export(rows: Sequence[Row], recogniser: Recogniser) -> Findings | None:
    """None for any other file."""
    header = set(filter(None, map(plain, rows[0].cells))) if rows else set()
    if header not in (set(FINISHED_COLUMNS), set(PLAN_COLUMNS)):
        return None
    found, is_plan = Findings(is_trusted=True), header == set(PLAN_COLUMNS)
    for row in rows[1:]:
        cells = dict(zip(map(plain, rows[0].cells), map(str.strip, row.cells), strict=False))
        title, url = cells.get("title", ""), cells.get("url", "")
        record = recogniser.record(url) or recogniser.record(title)
        # A plan's steps link to its exam too, and its dates are only those that were planned.
        if thing := record or (None if is_plan else recogniser.exam(title)):
            is_done = plain(cells.get("done", "")) == "yes" or not is_plan
            day = None if is_plan else past_day(cells.get("date"))
            found.candidates.append(
                Candidate(thing, masked(row.text), row.number, is_done, day, row.cells)
            )
        elif not is_plan or cells.get("minutes"):
            found.unmatched.append(masked(title or row.text))
        else:
            found.other_lines.append(row.number)
    return found
