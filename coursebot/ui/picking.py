"""Asking the learner which entries of a file are finished."""

from collections import Counter

from coursebot.actions.last_list import several_refs
from coursebot.common.text import shorten
from coursebot.learner.importing.candidates import Candidate, FileContents, plain
from coursebot.ui.rows import TICK
from coursebot.ui.screen import Screen, Stream

WHOLE_MARK = "A mark must be a whole cell, or a whole part of its line."
_EXAMS_ASKED_SINGLY = 6
_MARKS_SUGGESTED = 4
_LONGEST_MARK = 20


def show_candidates(out: Stream, candidates: list[Candidate]) -> None:
    """List the entries with numbers. Each has its line of the file, and its title if needed."""
    digits = len(str(len(candidates)))
    for number, candidate in enumerate(candidates, 1):
        tick = TICK if candidate.is_ticked else " "
        _show_candidate(out, candidate, lead=f"{number:>{digits}} {tick} ")


def _show_candidate(out: Stream, candidate: Candidate, lead: str) -> None:
    title = candidate.title
    line = candidate.line
    title_position = line.casefold().find(title.casefold())
    starts_with_title = 0 <= title_position <= len("- [x] [")
    width = out.width - len(lead) if out.is_terminal else 1000
    source = f"line {candidate.line_number}: {line}" if candidate.line_number else line
    title_and_source = f"{title}  ({source})"
    if starts_with_title and len(line) <= width:
        out.plain(lead + line)
    elif len(title_and_source) <= width:
        out.plain(lead + title_and_source)
    else:
        first_row = lead + shorten(title, width)
        second_row = " " * len(lead) + shorten(source.replace(title, "…"), width)
        out.plain(f"{first_row}\n{second_row}")


def pick(screen: Screen, found: FileContents) -> list[Candidate]:
    """List the file's entries, and return those that the learner says are finished."""
    candidates = found.candidates
    err = screen.err
    show_candidates(err, candidates)
    ticked = sum(each.is_ticked for each in candidates)
    ways = ["numbers (1-4 7)", "all"]
    if ticked:
        ways.append(f"ticked ({ticked:,})")
    marks = "".join(f' "{mark}" ({times:,})' for mark, times in _usual_marks(candidates))
    err.say(f"Found: {len(candidates):,}. Which have you finished, or passed?", "bold")
    ending = f":{marks}" if marks else "."
    err.say(f"Type {', '.join(ways)}, or the text that marks them{ending}")
    while typed := screen.ask("Finished (Enter for none):"):
        if numbered := _numbered(typed, candidates):
            return _with_exams_confirmed(screen, numbered)
        if found.named_by(typed) or plain(typed) == "none":
            return _with_exams_confirmed(screen, found.taken_by(typed))
        numbers = f"The numbers go from 1 to {len(candidates):,}"
        err.say(f"That names no entry. {numbers}. {WHOLE_MARK}", "yellow")
    return []


def _numbered(typed: str, candidates: list[Candidate]) -> list[Candidate]:
    """Return the entries whose numbers were typed, or [] if the text is something else.

    A number that is in quotes or is too large names no entry: "100" may be a mark.
    """
    refs = several_refs(typed.split()) or [""]
    if all(ref.isdecimal() and 1 <= int(ref) <= len(candidates) for ref in refs):
        return [candidates[int(ref) - 1] for ref in refs]
    return []


def _usual_marks(candidates: list[Candidate]) -> list[tuple[str, int]]:
    """Return the short cells that several rows share, each with its number of rows."""
    counts: Counter[str] = Counter()
    for candidate in candidates:
        for cell in {cell.strip() for cell in candidate.cells}:
            # A cell that is hidden in its line must stay hidden.
            if cell in candidate.line and 0 < len(cell) <= _LONGEST_MARK:
                counts[cell] += 1
    return [(cell, times) for cell, times in counts.most_common(_MARKS_SUGGESTED) if times > 1]


def _with_exams_confirmed(screen: Screen, taken: list[Candidate]) -> list[Candidate]:
    """Return the entries without the exams that the learner does not confirm as passed.

    A line about an exam is often about studying for it, or booking it.
    """
    codes = list(dict.fromkeys(each.code for each in taken if each.code))
    groups = [[code] for code in codes] if len(codes) <= _EXAMS_ASKED_SINGLY else [codes]
    passed = []
    for group in groups:
        if screen.confirm(f"Have you passed {', '.join(group)}?"):
            passed.extend(group)
    return [each for each in taken if not each.code or each.code in passed]
