"""Which entries of a learner's list are finished.

A file that is only titles, links or codes is a list of finished things. In any other file, an
entry's line, its row or the heading above it must say so. When we are not sure, it is not finished.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from datetime import date
from itertools import pairwise
from typing import NamedTuple

from coursebot.learner.importing.entries import Entry, entries_in, entries_of_row, name_in
from coursebot.learner.importing.lines import Line, lines_of
from coursebot.learner.importing.recognition import Recogniser, Thing
from coursebot.learner.importing.statuses import ENTRY, Remark

PERSONAL_LABEL = (
    r"(?i)^\W*(?:(?:legal |user ?)?name|(?:contact )?e-?mail|mcid"
    r"|(?:credential|certification) (?:id|number))"
)
_LINES_BETWEEN_REPORTS = 500
_WORDS_OF_A_LABEL = 2  # besides those of data/statuses.toml


class Verdict(NamedTuple):
    thing: Thing
    is_finished: bool
    day: date | None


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
    unmatched = [name_in(read.line) for read in lines if not (read.entries or read.label)]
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
        return Read(line, entries_of_row(line.cells, recogniser))
    entries = entries_in(line.text, recogniser)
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
