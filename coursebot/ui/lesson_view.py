"""Showing a module's units, and one lesson. A pipe gets Markdown."""

from collections.abc import Sequence

from coursebot.catalog.page_text import Unit
from coursebot.common.text import count, duration
from coursebot.learner.reading.lessons import Lesson, ModuleUnits
from coursebot.ui.screen import Stream, hyperlink


def show_module(out: Stream, module: ModuleUnits, stopped_at: Unit | None) -> None:
    """Show a module's title, length, link and units."""
    out.say(hyperlink(module.title, module.url, "bold") if out.is_terminal else f"# {module.title}")
    length = f" · {duration(module.minutes)}" if module.minutes else ""
    out.say(count(len(module.units), "unit") + length, "dim")
    out.link(module.url)
    out.say()
    show_units(out, module.units, stopped_at)


def show_units(out: Stream, units: Sequence[Unit], stopped_at: Unit | None = None) -> None:
    """List the units. Each has the word "Unit", since a bare number is an item of the last list."""
    for unit in units:
        remark = "  (you stopped here)" if unit == stopped_at else ""
        if out.is_terminal:
            title = hyperlink(unit.title, unit.url).append(remark, "yellow")
            out.say(title, lead=f"Unit {unit.number:<3}")
        else:
            out.plain(f"- Unit {unit.number}: [{unit.title}]({unit.url}){remark}")


def show_lesson(out: Stream, lesson: Lesson) -> None:
    """Show a lesson under its title and its link."""
    facts = [lesson.place_in_words, lesson.module.title]
    if lesson.minutes:
        facts.insert(1, duration(lesson.minutes))
    if not out.is_terminal:
        parts = [f"# {lesson.title}", " · ".join(facts), f"<{lesson.url}>", *lesson.notes]
        out.plain("\n\n".join([*parts, lesson.text]))
        return
    from coursebot.ui.lesson_text import LessonText  # a pipe needs neither Rich nor the parser

    out.heading(lesson.title)
    out.say(" · ".join(facts), "dim")
    out.link(lesson.url)
    LessonText(out).draw(lesson.text)
    for note in lesson.notes:
        out.say()
        out.say(note, "yellow")
        out.link(lesson.url)
