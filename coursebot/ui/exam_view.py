"""What is on an exam, and how ready the learner is, for people."""

from itertools import groupby

from coursebot.common.notes import Note, most_important, texts_of
from coursebot.common.text import one_line, shorten
from coursebot.learner.exams.exam import RULES, WEAKEST_SHOWN, Area, Exam, Readiness
from coursebot.ui.rows import bar, rows_needed, show_item, show_notes, show_row
from coursebot.ui.screen import Stream, hyperlink

_ROWS_AROUND_GROUPS = 6
_ROOM_FOR_A_BAR = 76
_SHORT_AUDIENCE = 220


def show_retirement(out: Stream, exam: Exam, notes: list[Note]) -> None:
    """Warn if the exam retires, and link to the exam that follows it."""
    for text in texts_of(notes, "retirement"):
        out.say(text, "yellow")
    if exam.successor_exam:
        out.link(exam.successor_exam.url, indent=4)


def show_exam(out: Stream, exam: Exam, *, is_short: bool) -> None:
    """Show an exam's facts, audience, skills, rules and links.

    The short form has the areas without their groups, and each rule's link behind its text.
    """
    if exam.facts_in_words:
        out.say()
    for name, text in exam.facts_in_words.items():
        out.say(text, lead=f"{name}: ")
    if exam.audience and not exam.is_retired:
        out.say()
        out.heading("Who it is for")
        out.say(shorten(one_line(exam.audience), _SHORT_AUDIENCE) if is_short else exam.audience)
    if exam.areas:
        out.say()
        title = "Skills of the retired exam" if exam.is_retired else "Skills"
        out.heading(title, f"as of {exam.skills_as_of}" if exam.skills_as_of else "")
        for area in exam.areas:
            out.say(area.name, "bold", lead=f"{area.weight_in_words:8}")
            if not is_short:
                for group in area.groups:
                    out.say(group.name, lead=" " * 8 + "- ")
    if not exam.is_retired:
        _rules(out, exam, with_links=not (is_short and out.is_terminal))
    out.say()
    for link in exam.links:
        if link.title not in RULES:
            out.say(f"{link.title}:")
            out.link(link.url, indent=4)


def _rules(out: Stream, exam: Exam, *, with_links: bool) -> None:
    out.say()
    out.heading("Rules")
    for url, rules in groupby(exam.rules, key=lambda rule: rule.url):
        for rule in rules:
            out.say(rule.text if with_links else hyperlink(rule.text, url), lead="- ")
        if with_links:
            out.link(url, indent=4)


def show_readiness(out: Stream, exam: Readiness) -> int:
    """Show the readiness, on one screen of a terminal. Return how many modules were shown."""
    out.say(exam.summary, "bold")
    notes = most_important(exam.notes)
    advice = _advice(out, exam)
    show_notes(out, notes, gap=False)
    for area in exam.areas:
        _area(out, area)
    groups = exam.weakest_groups[:WEAKEST_SHOWN]
    uids = [module.uid for module in exam.numbered()]
    shown = 0
    if out.is_terminal:
        text_rows = rows_needed(out, [exam.summary, advice, *notes])
        rows = out.console.height - _ROWS_AROUND_GROUPS - len(exam.areas) - text_rows
        groups = groups[: max(rows // 2, 1)]
    if groups:
        out.heading("Work on these first")
    for group in groups:
        show_row(out, [(group.name, None)], wraps=False)
        if module := group.next_module:
            number = uids.index(module.uid) + 1
            show_item(out, f"{number:>3}", module, on_one_line=out.is_terminal)
            shown = max(shown, number)
        else:
            out.say("We found no module that teaches this.", "dim", lead=" " * 5)
    out.say(advice, "dim")
    out.say("This does not predict a pass. Take the practice assessment:")
    out.link(exam.practice_url)
    return shown


def _area(out: Stream, area: Area) -> None:
    """Show one skill area. Its bar shows what is known: reading alone never fills it."""
    known = area.known_in_words
    if not out.is_terminal or out.width >= _ROOM_FOR_A_BAR:
        known = f"{bar((area.known_percent or 0) / 100, 5)} {known}"
    read = f"read {area.modules_read}/{area.modules_total}"
    bar_width = len(known) - len(area.known_in_words)
    cells = [
        (area.weight_in_words, 6),
        (area.name, None),
        (read, 10),
        (known, bar_width + 11),
    ]
    show_row(out, cells, wraps=False)


def _advice(out: Stream, exam: Readiness) -> str:
    command = out.command(f"ready {exam.code}")
    if any(area.needs_new_rating for area in exam.areas):
        return f"You have studied since then, so give new ratings: {command} --rate"
    if exam.areas and not any(area.evidence for area in exam.areas):
        return f"To rate yourself, in two minutes: {command} --rate"
    return f"To record a practice result: {command} --score PERCENT"
