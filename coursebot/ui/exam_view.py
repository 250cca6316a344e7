"""What is on an exam, and how ready the learner is, for people."""

from coursebot.learner.exam import PRACTICE, WEAKEST_SHOWN, Area, Exam, Readiness
from coursebot.ui.rows import bar, rows_needed, show_item, show_notes, show_row
from coursebot.ui.screen import Stream

_ROWS_AROUND_GROUPS = 9


def show_exam(out: Stream, exam: Exam) -> None:
    if exam.audience:
        out.say()
        out.heading("Who it is for")
        out.say(exam.audience)
    if exam.prerequisites:
        out.say()
        out.say("; ".join(exam.prerequisites), lead="Needs first: ")
    if exam.areas:
        out.say()
        out.heading("Skills", f"as of {exam.skills_as_of}" if exam.skills_as_of else "")
    for area in exam.areas:
        out.say(area.name, "bold", lead=f"{_weight(area):8}")
        for group in area.groups:
            out.say(group.name, lead=" " * 8 + "- ")
    out.say()
    for link in exam.links:
        out.say(f"{link.title}:")
        out.link(link.url, indent=4)


def show_readiness(out: Stream, exam: Readiness) -> None:
    """On a terminal this fits on one screen."""
    out.say(f"{exam.code}: {exam.certification}" if exam.certification else exam.code, "bold")
    show_notes(out, exam.notes, gap=False)
    for area in exam.areas:
        covered = f"{bar(area.readiness, 10)} {area.readiness:4.0%}"
        show_row(out, [(_weight(area), 7), (area.name, None), (covered, 15)], wraps=False)
    groups, modules = exam.weakest_groups[:WEAKEST_SHOWN], exam.modules_to_study
    if out.is_terminal:
        used = _ROWS_AROUND_GROUPS + len(exam.areas) + rows_needed(out, exam.notes)
        rows = out.console.height - used
        groups = groups[: max(rows // 2, 1)]
    if groups:
        out.heading("Work on these first")
    for group in groups:
        rated = "" if group.rating is None else f" (you rated it {group.rating})"
        show_row(out, [(group.name + rated, None)], wraps=False)
        if module := group.next_module:
            number = [each.uid for each in modules].index(module.uid) + 1
            show_item(out, f"{number:>3}", module, on_one_line=out.is_terminal)
        else:
            out.say("We found no module that teaches this.", "dim", lead=" " * 5)
    if exam.areas and all(group.rating is None for area in exam.areas for group in area.groups):
        out.say(f"To rate yourself, in two minutes: coursebot ready {exam.code} --rate", "dim")
    out.say("This does not predict a pass. Take the practice assessment:")
    out.link(exam.link(PRACTICE))


def _weight(area: Area) -> str:
    return "–".join(map(str, dict.fromkeys(area.weight))) + "%"
