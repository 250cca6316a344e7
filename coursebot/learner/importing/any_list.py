"""Finding the entries of any other file. Only the learner can say which of them are finished."""

import html
import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence

from coursebot.common.text import clean
from coursebot.learner.importing.candidates import Candidate, FileContents
from coursebot.learner.importing.line_marks import is_ticked
from coursebot.learner.importing.privacy import HIDDEN, LONGEST_SHOWN, is_personal_label, masked
from coursebot.learner.importing.recognition import Recogniser
from coursebot.learner.importing.rows import Row

# One line may hold several items: after HTML's breaks, or each with its own box.
_BREAK = re.compile(r"(?i)<(?:br|/?li|/?p|/?tr|/?div)\b[^<>]{0,200}>|(?=\[[ x]?\](?!\())")
_TICKED_INPUT = re.compile(r"(?i)<input\b[^<>]{0,200}\bchecked\b[^<>]{0,200}>")
_TAG = re.compile(r"""(?i)</?[a-z]\w*(?:\s[^<>]{0,1000})?/?>""")
_ADDRESS_IN_TAG = re.compile(r"""href=["']?([^\s"'>]+)""")
_CHARACTERS_BETWEEN_REPORTS = 20_000
_LONG_ROW = 20_000  # characters. The parts of such a row are never read together.


class _Progress:
    """Counts the characters that have been read, and reports the count now and then."""

    def __init__(self, report: Callable[[int], None]) -> None:
        self._report = report
        self._read = 0
        self._reported = 0

    def add(self, text: str) -> None:
        self._read += len(text)
        if self._read - self._reported > _CHARACTERS_BETWEEN_REPORTS:
            self._reported = self._read
            self._report(self._read)


def read_any_list(
    rows: Sequence[Row], recogniser: Recogniser, report: Callable[[int], None]
) -> FileContents:
    """Find the training and exams in each row. `report` is told how many characters are read."""
    found = FileContents()
    progress = _Progress(report)
    private_columns: set[int] = set()
    is_under_a_label = False
    for row in rows:
        parts = list(_parts_of(row.text))
        candidates: list[Candidate] = []
        for part in parts:
            progress.add(part)
            candidates += _candidates_in(part, row, parts, recogniser)

        if candidates:
            _widen_remarks(candidates, row, parts)
            shown_row = _shown_row(row, private_columns, recogniser)
            for candidate in candidates:
                candidate.line = shown_row or _shown_part(candidate, row)
            without_repeats = {(each.key, each.is_ticked): each for each in candidates}
            found.candidates.extend(without_repeats.values())
        elif columns := _columns_with_personal_labels(row):
            private_columns = columns
            found.other_lines.append(row.number)
        elif is_under_a_label:  # this row may be a person's name, so it is never shown
            found.other_lines.append(row.number)
        elif name := recogniser.like_a_title(row.cells or parts):
            found.unmatched.append(masked(name))
        else:
            found.other_lines.append(row.number)
        is_under_a_label = is_personal_label(row.text)
    return found


def _candidates_in(
    part: str, row: Row, parts: list[str], recogniser: Recogniser
) -> Iterator[Candidate]:
    """Yield a candidate for each title, link and exam in one of a row's parts."""
    things, remark = recogniser.find(part)
    records = [thing for thing in things if not isinstance(thing, str)]
    for thing in things:
        candidate = Candidate(thing, part, row.number, cells=row.cells, remark=remark)
        # Beside a module, an exam's code only says what that module is for.
        is_exam_beside_training = bool(candidate.code and records)
        candidate.is_ticked = is_ticked(remark) and not is_exam_beside_training
        candidate.shares_its_remark = len(records) > 1
        if candidate.code and len(row.text) < _LONG_ROW:
            candidate.is_an_exam_alone = recogniser.exam_alone(" ".join(parts)) == thing
        yield candidate


def _columns_with_personal_labels(row: Row) -> set[int]:
    return {column for column, cell in enumerate(row.cells) if is_personal_label(cell)}


def _parts_of(text: str) -> Iterator[str]:
    """Split a row into the parts that may each hold an item, and remove their HTML."""
    with_boxes = _TICKED_INPUT.sub("[x]", text)
    for part in _BREAK.split(with_boxes):
        if part.strip():
            without_tags = _TAG.sub(_addresses_in_tag, part)
            yield clean(unicodedata.normalize("NFKC", html.unescape(without_tags)))


def _addresses_in_tag(tag: re.Match[str]) -> str:
    addresses = " ".join(_ADDRESS_IN_TAG.findall(tag[0]))
    return f" {addresses} "


def _widen_remarks(candidates: list[Candidate], row: Row, parts: list[str]) -> None:
    """Make the whole row the remark of its only entry, whose mark may be in any part of it."""
    has_one_entry = len({candidate.key for candidate in candidates}) == 1
    if not (has_one_entry and len(parts) > 1 and len(row.text) < _LONG_ROW):
        return
    for candidate in candidates:
        remarks = [candidate.remark if part == candidate.line else part for part in parts]
        candidate.remark = " | ".join(remarks)
        if is_ticked(candidate.remark):
            candidate.is_ticked = True


def _shown_part(candidate: Candidate, row: Row) -> str:
    """Return what is shown for an entry of a long row: its own part, or only its title."""
    if len(candidate.line) < 2 * LONGEST_SHOWN and not row.cells:
        return masked(candidate.line)
    return f"{HIDDEN} {candidate.title} {HIDDEN}"


def _shown_row(row: Row, private_columns: set[int], recogniser: Recogniser) -> str | None:
    """Return the row without personal details, or None if it is too long to be shown."""
    if len(row.text) > 2 * LONGEST_SHOWN:
        return None
    if not (row.cells and private_columns):
        return masked(row.text)
    cells = []
    for column, cell in enumerate(row.cells):
        # A column called "Name" may hold titles, or people.
        is_private = column in private_columns and not recogniser.find(cell).things
        cells.append(HIDDEN if is_private else cell.strip())
    return masked(" | ".join(cells))
