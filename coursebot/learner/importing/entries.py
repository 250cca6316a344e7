"""The entries of a line or a row, each with the words that are about it."""

import re
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from itertools import pairwise

from coursebot.learner.importing.lines import NAME_COLUMNS, Column, Line
from coursebot.learner.importing.recognition import Recogniser, Thing
from coursebot.learner.importing.statuses import ENTRY, Remark, known
from coursebot.learner.tracking.export import FINISHED_COLUMNS

_LAST_SEPARATOR = r"(?si)(.*)(?:[,;|\t&]|\.\s|\band\b)(.*)"
_SPREADSHEET_DAY_ZERO = date(1899, 12, 30)


@dataclass
class Entry:
    thing: Thing
    remark: Remark
    headings: list[Remark] = field(default_factory=list)  # the nearest first
    may_be_a_label: bool = False  # an exam that stands beside modules, or above them


def entries_in(text: str, recogniser: Recogniser) -> list[Entry]:
    """Each entry gets the words around it, up to the separator before the next one."""
    things, rest = recogniser.find(text)
    texts = rest.split(ENTRY)
    for at, (first, second) in reversed(list(enumerate(pairwise(things)))):
        # A title with its link is one entry. So is a module with its exam's code as a label.
        is_a_pair = isinstance(first, str) != isinstance(second, str)
        if first == second or (is_a_pair and not re.fullmatch(_LAST_SEPARATOR, texts[at + 1])):
            things[at : at + 2] = [things[at + isinstance(first, str)]]
            texts[at] += texts.pop(at + 1)
    has_records = not all(isinstance(thing, str) for thing in things)
    entries, before = [], texts[0]
    for at, thing in enumerate(things, 1):
        after, next_before = _shared_out(texts[at]) if at < len(things) else (texts[at], "")
        is_label = has_records and isinstance(thing, str)
        entries.append(Entry(thing, Remark(f"{before}{ENTRY}{after}"), may_be_a_label=is_label))
        if not Remark(f"{after} {next_before}").is_bare:  # "Finished: A, B" holds for B too
            before = next_before
    return entries


def _shared_out(between: str) -> tuple[str, str]:
    """The words for the entry before them, and for the one after. "?" says that we cannot tell."""
    if parts := re.fullmatch(_LAST_SEPARATOR, between):
        return parts[1], parts[2]
    return (" ?", "? ") if between.strip() else ("", "")


def entries_of_row(cells: list[tuple[Column, str]], recogniser: Recogniser) -> list[Entry]:
    in_done_column = [
        replace(entry, remark=Remark(f"✓ {entry.remark.given}"))
        for column, text in cells
        if column.kind == "finished"
        for entry in entries_in(text, recogniser)
    ]
    names = _name_cells(cells)
    links = [text for column, text in cells if column.kind == "link" and recogniser.record(text)]
    found = (entries_in(text, recogniser) for text in [*links, *(text for _, text in names)])
    at, entries = next(((at, each) for at, each in enumerate(found) if each), (0, []))
    # A later column may only say which path or exam the row's module belongs to.
    is_later = at > 0 and names[0][0].kind in ("module", "title", "path")
    for entry in entries:
        is_exam = isinstance(entry.thing, str)
        entry.may_be_a_label |= is_exam and (is_later or names[0][0].header.has("around_an_exam"))
        said = [_cell_as_remark(column, text, is_exam) for column, text in cells]
        said += ["?"] * (is_later and not is_exam)
        said += [f"done {cells[-1][1]}"] * _is_our_record(cells)
        entry.remark = Remark("; ".join(filter(None, [entry.remark.given, *said])))
    return in_done_column or entries


def _is_our_record(cells: list[tuple[Column, str]]) -> bool:
    return tuple(column.header.text for column, _ in cells) == FINISHED_COLUMNS


def _name_cells(cells: list[tuple[Column, str]]) -> list[tuple[Column, str]]:
    order = (*NAME_COLUMNS, "link")
    named = [cell for kind in order for cell in cells if cell[0].kind == kind and cell[1]]
    return named or [cell for cell in cells if not cell[0].kind and cell[1]]


def _cell_as_remark(column: Column, text: str, is_exam: bool) -> str:
    """What the cell says, in words that need no header."""
    if column.kind == "finished" and re.fullmatch(r"4\d{4}", text):  # a spreadsheet's day number
        text = str(_SPREADSHEET_DAY_ZERO + timedelta(int(text)))
    cell, word = Remark(text), "passed" if column.header.has("passed") else "done"
    is_yes = text.lower() in known("cells")["yes"]
    if column.kind == "finished" and (is_yes or (cell.has_past_date and cell.is_bare)):
        return word if is_yes else f"{word} {text}"
    if column.kind == "percent" and re.fullmatch(r"[\d.,]+ ?%?", text):
        return "100%" if re.fullmatch(r"100(?:[.,]0+)? ?%?", text) else "?"
    if column.kind in ("finished", "status", "percent"):
        is_silent = not text and column.kind != "finished"
        return (
            text or "status"
            if is_silent or cell.says_done or (is_exam and cell.says_passed)
            else "?"
        )
    if column.kind == "score":
        return f"score {text * is_exam}"
    if column.kind in ("note", "") and is_exam and cell.has("rehearsal", "around_an_exam"):
        return "?" if cell.has("rehearsal") else "course"
    return "" if column.kind in (*NAME_COLUMNS, "link") else "status"  # it is no plain list


def name_in(line: Line) -> str:
    return next((text for _, text in _name_cells(line.cells)), "") if line.cells else line.text
