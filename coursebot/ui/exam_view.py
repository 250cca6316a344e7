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
    for text in texts_of(notes, "retirement"):
        out.say(text, "yellow")
    if exam.successor_exam:
        out.link(exam.successor_exam.url, indent=4)


def show_exam(out: Stream, exam: Exam, *, is_short: bool) -> None:
    """The short form has the areas without their groups, and each rule's link behind its text."""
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
            for group in [] if is_short else area.groups:
                out.say(group.name, lead=" " * 8 + "- ")
    if not exam.is_retired:
        _rules(out, exam, with_links=not (is_short and out.is_terminal))
    out.say()
    for link in (each for each in exam.links if each.title not in RULES):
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
    """On a terminal this fits on one screen. Returns how many modules were shown."""
    out.say(exam.summary, "bold")
    notes, advice = most_important(exam.notes), _advice(out, exam)
    show_notes(out, notes, gap=False)
    for area in exam.areas:
        _area(out, area)
    groups, modules, shown = exam.weakest_groups[:WEAKEST_SHOWN], exam.numbered(), 0
    if out.is_terminal:
        texts = rows_needed(out, [exam.summary, advice, *notes])
        rows = out.console.height - _ROWS_AROUND_GROUPS - len(exam.areas) - texts
        groups = groups[: max(rows // 2, 1)]
    if groups:
        out.heading("Work on these first")
    for group in groups:
        show_row(out, [(group.name, None)], wraps=False)
        if module := group.next_module:
            number = [each.uid for each in modules].index(module.uid) + 1
            show_item(out, f"{number:>3}", module, on_one_line=out.is_terminal)
            shown = max(shown, number)
        else:
            out.say("We found no module that teaches this.", "dim", lead=" " * 5)
    out.say(advice, "dim")
    out.say("This does not predict a pass. Take the practice assessment:")
    out.link(exam.practice_url)
    return shown


def _area(out: Stream, area: Area) -> None:
    """The bar is what is known. What has been read stands beside it, and never fills it."""
    known = area.known_in_words
    if not out.is_terminal or out.width >= _ROOM_FOR_A_BAR:
        known = f"{bar((area.known_percent or 0) / 100, 5)} {known}"
    read = f"read {area.modules_read}/{area.modules_total}"
    cells = [
        (area.weight_in_words, 6),
        (area.name, None),
        (read, 10),
        (known, len(known) - len(area.known_in_words) + 11),
    ]
    show_row(out, cells, wraps=False)


def _advice(out: Stream, exam: Readiness) -> str:
    command = out.command(f"ready {exam.code}")
    if any(area.needs_new_rating for area in exam.areas):
        return f"You have studied since then, so give new ratings: {command} --rate"
    if exam.areas and not any(area.evidence for area in exam.areas):
        return f"To rate yourself, in two minutes: {command} --rate"
    return f"To record a practice result: {command} --score PERCENT"
