"""Asking the learner which entries of a file are finished."""

from collections import Counter

from coursebot.actions.last_list import several_refs
from coursebot.common.text import shorten
from coursebot.learner.importing.candidates import Candidate, FileContents, plain
from coursebot.ui.rows import TICK
from coursebot.ui.screen import Screen, Stream

WHOLE_MARK = "A mark must be a whole cell, or a whole part of its line."
_EXAMS_ASKED_SINGLY = 6
_MARKS_SUGGESTED, _LONGEST_MARK = 4, 20


def show_candidates(out: Stream, candidates: list[Candidate]) -> None:
    """Each beside its line, unless that line starts with its title."""
    digits = len(str(len(candidates)))
    for number, each in enumerate(candidates, 1):
        lead = f"{number:>{digits}} {TICK if each.is_ticked else ' '} "
        is_plain = 0 <= each.line.casefold().find(each.title.casefold()) <= len("- [x] [")
        width = out.width - len(lead) if out.is_terminal else 1000
        source = f"line {each.line_number}: {each.line}" if each.line_number else each.line
        if is_plain and len(each.line) <= width:
            out.plain(lead + each.line)
        elif len(both := f"{each.title}  ({source})") <= width:
            out.plain(lead + both)
        else:
            rest = source.replace(each.title, "…")
            out.plain(
                f"{lead}{shorten(each.title, width)}\n{' ' * len(lead)}{shorten(rest, width)}"
            )


def pick(screen: Screen, found: FileContents) -> list[Candidate]:
    candidates, err = found.candidates, screen.err
    show_candidates(err, candidates)
    ticked = sum(each.is_ticked for each in candidates)
    ways = ["numbers (1-4 7)", "all", *[f"ticked ({ticked:,})"] * bool(ticked)]
    marks = "".join(f' "{mark}" ({times:,})' for mark, times in _usual_marks(candidates))
    err.say(f"Found: {len(candidates):,}. Which have you finished, or passed?", "bold")
    err.say(f"Type {', '.join(ways)}, or the text that marks them{':' if marks else '.'}{marks}")
    while typed := screen.ask("Finished (Enter for none):"):
        if numbered := _numbered(typed, candidates):
            return _with_exams_confirmed(screen, numbered)
        if found.named_by(typed) or plain(typed) == "none":
            return _with_exams_confirmed(screen, found.taken_by(typed))
        numbers = f"The numbers go from 1 to {len(candidates):,}"
        err.say(f"That names no entry. {numbers}. {WHOLE_MARK}", "yellow")
    return []


def _numbered(typed: str, candidates: list[Candidate]) -> list[Candidate]:
    """A number is an entry's, unless it is in quotes or is too large: "100" may be a mark."""
    refs = several_refs(typed.split()) or [""]
    if all(ref.isdecimal() and 1 <= int(ref) <= len(candidates) for ref in refs):
        return [candidates[int(ref) - 1] for ref in refs]
    return []


def _usual_marks(candidates: list[Candidate]) -> list[tuple[str, int]]:
    """The cells that several rows share. One that is hidden in its line stays hidden."""
    cells = (
        cell for each in candidates for cell in {*map(str.strip, each.cells)} if cell in each.line
    )
    counts = Counter(cell for cell in cells if 0 < len(cell) <= _LONGEST_MARK)
    return [(cell, times) for cell, times in counts.most_common(_MARKS_SUGGESTED) if times > 1]


def _with_exams_confirmed(screen: Screen, taken: list[Candidate]) -> list[Candidate]:
    """A line about an exam is often about studying for it, or booking it."""
    codes = list(dict.fromkeys(each.code for each in taken if each.code))
    groups = [[code] for code in codes] if len(codes) <= _EXAMS_ASKED_SINGLY else [codes]
    agreed = [group for group in groups if screen.confirm(f"Have you passed {', '.join(group)}?")]
    return [each for each in taken if not each.code or any(each.code in group for group in agreed)]
