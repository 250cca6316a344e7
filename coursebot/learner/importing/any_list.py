"""Finding the entries of any other file. Only the learner can say which of them are finished."""

import html
import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence

from coursebot.common.text import clean
from coursebot.learner.importing.candidates import Candidate, Findings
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


def read_any_list(
    rows: Sequence[Row], recogniser: Recogniser, report: Callable[[int], None]
) -> Findings:
    """`report` is told how many characters have been read."""
    found, private_columns, is_under_a_label = Findings(), set[int](), False
    read = reported = 0
    for row in rows:
        candidates: list[Candidate] = []
        parts = list(_parts_of(row.text))
        for part in parts:
            if (read := read + len(part)) - reported > _CHARACTERS_BETWEEN_REPORTS:
                report(reported := read)
            things, remark = recogniser.find(part)
            titles = sum(not isinstance(thing, str) for thing in things)
            for thing in things:
                candidate = Candidate(thing, part, row.number, cells=row.cells, remark=remark)
                # Beside a module, an exam's code only says what that module is for.
                candidate.is_ticked = is_ticked(remark) and not (titles and candidate.code)
                candidate.shares_its_remark = titles > 1
                if candidate.code and len(row.text) < _CHARACTERS_BETWEEN_REPORTS:
                    candidate.is_an_exam_alone = recogniser.exam_alone(" ".join(parts)) == thing
                candidates.append(candidate)
        if candidates:
            _finish(candidates, row, parts, _shown(row, private_columns, recogniser))
            found.candidates += {(c.key, c.is_ticked): c for c in candidates}.values()
        elif labels := {at for at, cell in enumerate(row.cells) if is_personal_label(cell)}:
            private_columns = labels
            found.other_lines.append(row.number)
        elif not is_under_a_label and (name := recogniser.like_a_title(row.cells or parts)):
            found.unmatched.append(masked(name))
        else:
            found.other_lines.append(row.number)
        is_under_a_label = is_personal_label(row.text)
    return found


def _parts_of(text: str) -> Iterator[str]:
    """Without HTML, but with the addresses that its links have."""
    for part in filter(str.strip, _BREAK.split(_TICKED_INPUT.sub("[x]", text))):
        bare = _TAG.sub(lambda tag: f" {' '.join(_ADDRESS_IN_TAG.findall(tag[0]))} ", part)
        yield clean(unicodedata.normalize("NFKC", html.unescape(bare)))


def _finish(candidates: list[Candidate], row: Row, parts: list[str], shown: str | None) -> None:
    """A row with one entry may have its mark anywhere. A long row is shown only near the entry."""
    is_alone = len(parts) > 1 and len({each.key for each in candidates}) == 1
    for each in candidates:
        if is_alone and len(row.text) < _CHARACTERS_BETWEEN_REPORTS:
            each.remark = " | ".join(each.remark if part == each.line else part for part in parts)
            each.is_ticked = each.is_ticked or is_ticked(each.remark)
        is_short = len(each.line) < 2 * LONGEST_SHOWN and not row.cells
        each.line = shown or (masked(each.line) if is_short else f"{HIDDEN} {each.title} {HIDDEN}")


def _shown(row: Row, private_columns: set[int], recogniser: Recogniser) -> str | None:
    """None if the row is too long. A column called "Name" may hold titles, or people."""
    if len(row.text) > 2 * LONGEST_SHOWN:
        return None
    if not (row.cells and private_columns):
        return masked(row.text)
    cells = (
        HIDDEN if at in private_columns and not recogniser.find(cell).things else cell.strip()
        for at, cell in enumerate(row.cells)
    )
    return masked(" | ".join(cells))
