"""Which entries of a learner's list are finished.

A file that is only titles, links or codes is a list of finished things. In any other file, an
entry's line, its row or the heading above it must say so. When we are not sure, it is not finished.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from itertools import pairwise
from typing import NamedTuple

from coursebot.learner.export import FINISHED_COLUMNS
from coursebot.learner.list_lines import NAME_COLUMNS, Column, Line, lines_of
from coursebot.learner.recognition import Recogniser, Thing
from coursebot.learner.statuses import ENTRY, Remark, known

PERSONAL_LABEL = (
    r"(?i)^\W*(?:(?:legal |user ?)?name|(?:contact )?e-?mail|mcid"
    r"|(?:credential|certification) (?:id|number))"
)
_LAST_SEPARATOR = r"(?si)(.*)(?:[,;|\t&]|\.\s|\band\b)(.*)"
_SPREADSHEET_DAY_ZERO = date(1899, 12, 30)
_LINES_BETWEEN_REPORTS = 500
_WORDS_OF_A_LABEL = 2  # besides those of data/statuses.toml


class Verdict(NamedTuple):
    thing: Thing
    is_finished: bool
    day: date | None


@dataclass
class Entry:
    thing: Thing
    remark: Remark
    headings: list[Remark] = field(default_factory=list)  # the nearest first
    may_be_a_label: bool = False  # an exam that stands beside modules, or above them


@dataclass
class Read:
    line: Line
    entries: list[Entry]
    label: Remark | None = None  # if it is a heading or a remark, and no title
    may_be_a_heading: bool = False  # then a heading above it may end here


def read_list(
    text: str, recogniser: Recogniser, on_progress: Callable[[float], None]
) -> tuple[list[Verdict], list[str]]:
    """A verdict for each entry that the catalog has, and the texts that it does not have."""
    lines, shapes = list[Read](), lines_of(text)
    for at, line in enumerate(shapes, 1):
        lines.append(_read(line, recogniser))
        if at % _LINES_BETWEEN_REPORTS == 0:
            on_progress(at / len(shapes))
    _find_labels(lines, recogniser)
    is_plain = not any(read.label for read in lines) and all(
        entry.remark.is_bare for read in lines for entry in read.entries
    )
    unmatched = [_name_in(read.line) for read in lines if not (read.entries or read.label)]
    entries = list(_under_headings(_with_trailing_labels(lines)))
    # Where some entries under a heading have a mark of their own, those without are not finished.
    marked = {id(e.headings[0]) for e in entries if e.headings and e.remark.has("ticks")}
    verdicts = []
    for entry in entries:
        may_inherit = bool(entry.headings) and id(entry.headings[0]) not in marked
        is_finished = not entry.may_be_a_label if is_plain else _is_finished(entry, may_inherit)
        verdicts.append(Verdict(entry.thing, is_finished, entry.remark.day))
    return verdicts, list(filter(None, unmatched))


def _is_finished(entry: Entry, may_inherit: bool) -> bool:
    own = entry.remark
    says_done = own.says_done or (may_inherit and not own.has("ahead") and _says_done(entry))
    if not isinstance(entry.thing, str):
        return says_done and own.is_about_the_entry and not own.says_not_finished
    if own.says_not_passed or any(heading.has("rehearsal") for heading in entry.headings):
        return False
    around = [own, *entry.headings[:1]]
    is_under_passed = says_done and any(heading.has("passed") for heading in around[1:])
    is_doubtful = entry.may_be_a_label or own.other_words or own.has("ahead") or "%" in own.text
    is_the_exam = is_under_passed or not any(each.has("around_an_exam") for each in around)
    if not own.has("passed", "ticks", "done") and any(h.has("ahead") for h in around[1:]):
        return False  # a number under "Goals" is no score
    return own.is_about_the_entry and (
        own.says_passed or (says_done and is_the_exam and not is_doubtful)
    )


def _says_done(entry: Entry) -> bool:
    """The nearest heading that has a status decides."""
    heading = next((h for h in entry.headings if h.has_status or h.has("negation")), None)
    if not heading or heading.says_not_finished or heading.has("ahead"):
        return False
    if ENTRY in heading.text and not heading.has("around_an_exam"):
        return False  # "AZ-900: passed" says nothing about the modules under it
    is_short = len(heading.other_words) <= _WORDS_OF_A_LABEL and not heading.has("orders")
    return heading.says_done or (is_short and heading.has("done", "passed"))


def _read(line: Line, recogniser: Recogniser) -> Read:
    if line.cells:
        return Read(line, _entries_of_row(line.cells, recogniser))
    entries = _entries_in(line.text, recogniser)
    if len(entries) == 1 and _is_part_of_a_title(entries[0], line.text, recogniser):
        return Read(line, [])
    return Read(line, entries)


def _is_part_of_a_title(entry: Entry, text: str, recogniser: Recogniser) -> bool:
    """A title that the catalog does not have may contain a known one, or start with a code."""
    remark = entry.remark
    if isinstance(entry.thing, str):
        rest = text.partition(":")[2]
        return bool(remark.other_words) and recogniser.looks_like_a_title(f"{rest} {entry.thing}")
    return not (remark.is_about_the_entry or remark.has_status or remark.has("speaker"))


def _entries_in(text: str, recogniser: Recogniser) -> list[Entry]:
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


def _entries_of_row(cells: list[tuple[Column, str]], recogniser: Recogniser) -> list[Entry]:
    in_done_column = [
        replace(entry, remark=Remark(f"✓ {entry.remark.given}"))
        for column, text in cells
        if column.kind == "finished"
        for entry in _entries_in(text, recogniser)
    ]
    names = _name_cells(cells)
    links = [text for column, text in cells if column.kind == "link" and recogniser.record(text)]
    found = (_entries_in(text, recogniser) for text in [*links, *(text for _, text in names)])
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


def _name_in(line: Line) -> str:
    return next((text for _, text in _name_cells(line.cells)), "") if line.cells else line.text


def _find_labels(lines: list[Read], recogniser: Recogniser) -> None:
    """A line that names nothing known is a label if it has the form or the words of one."""
    for at, read in enumerate(lines):
        line, following = read.line, lines[at + 1] if at + 1 < len(lines) else None
        has_children = bool(following and following.line.is_inside(line))
        is_heading = line.is_markdown_heading or line.text.endswith(":")
        is_indented_under = following and following.line.depth > line.depth + 1
        has_an_exam = any(isinstance(entry.thing, str) for entry in read.entries)
        if read.entries and (is_heading or is_indented_under or (has_children and has_an_exam)):
            read.label = read.entries[0].remark
        if read.entries or line.cells or is_personal(line.text):
            continue
        said, is_a_title = Remark(line.text), recogniser.looks_like_a_title(line.text)
        starts_a_part = at == 0 or (line.follows_a_gap and len(line.text.split()) <= 2)
        leads = has_children or (starts_a_part and following and following.entries)
        if is_heading or _has_words_of_a_label(said, is_a_title) or (leads and not is_a_title):
            read.label = said
        read.may_be_a_heading = not (is_a_title or said.is_bare)


def _has_words_of_a_label(said: Remark, is_a_title: bool) -> bool:
    """A title may have a word such as "started" too, and so may an unknown entry with its mark."""
    most = 0 if is_a_title else 1 if said.has("ticks", "stop") else _WORDS_OF_A_LABEL
    return said.has("speaker") or (said.has_status and len(said.other_words) <= most)


def is_personal(text: str) -> bool:
    """A pasted transcript page has such lines. They are never shown."""
    return bool(re.search(rf"{PERSONAL_LABEL}\s*(?:[:,\t]|$)|\S@\S|/users/|/transcript/", text))


def _with_trailing_labels(lines: list[Read]) -> list[Read]:
    """A status may stand under its entry, and not above it. Then it joins that entry's remark."""
    parts = [read for read in lines if read.entries or _is_a_status(read)]
    is_in_turns = not any(first.entries and second.entries for first, second in pairwise(parts))
    starts_with_an_entry = bool(parts and parts[0].entries)
    kept: list[Read] = []
    owner = None
    for read in lines:
        if read.entries or not _is_a_status(read):
            kept.append(read)
            is_detail = owner and (read.line.depth > owner.line.depth or ":" in read.line.text)
            owner = read if read.entries else owner if is_detail else None
        elif owner and _trails(read, owner, starts_with_an_entry and is_in_turns):
            for entry in owner.entries:
                entry.remark = Remark(f"{entry.remark.given}; {read.line.text}")
        elif not starts_with_an_entry or read.line.follows_a_gap or read.line.text.endswith(":"):
            kept.append(read)
        else:  # it may be about the line above, or the line below
            kept.append(replace(read, label=Remark("?")))
    return kept


def _is_a_status(read: Read) -> bool:
    is_a_label = read.label and not (read.entries or read.line.is_markdown_heading)
    return bool(is_a_label and read.label and read.label.has_status)


def _trails(read: Read, owner: Read, is_in_turns: bool) -> bool:
    if read.line.text.endswith(":"):
        return False
    is_under_it = read.line.depth > owner.line.depth and not owner.line.is_markdown_heading
    return is_under_it or (is_in_turns and not read.line.follows_a_gap)


def _under_headings(lines: list[Read]) -> Iterator[Entry]:
    above: list[Read] = []
    for read in lines:
        depth = read.line.depth
        # A label with the depth of its entries holds until the next label.
        holds = not (read.label or read.may_be_a_heading)
        above = [h for h in above if h.line.depth < depth + holds]
        for entry in read.entries:
            entry.headings = [each.label for each in reversed(above) if each.label]
            for exam in (e for each in above for e in each.entries if isinstance(e.thing, str)):
                exam.may_be_a_label = True
        above += [read] if read.label else []
    return (entry for read in lines for entry in read.entries)
