"""Results as Markdown files."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import assert_never

from coursebot.catalog.records import Course
from coursebot.common.notes import texts_of
from coursebot.common.text import duration, one_line
from coursebot.export.tables import Exported
from coursebot.learner.planning.plan import Plan
from coursebot.learner.planning.schedule import DatedItem
from coursebot.learner.profile.finished import Finished
from coursebot.search.results import SearchResult

_KINDS = {"path": "learning path", "course": "instructor-led course"}


def as_file(result: Exported, finished: Collection[str]) -> str:
    """Return the result as the text of a Markdown file.

    Other people may read the file, so it has no notes on how the result was found.
    """
    match result:
        case SearchResult():
            lines = _search(result)
        case Plan():
            lines = _plan(result, finished)
        case Finished():
            lines = _finished(result)
        case _:
            assert_never(result)
    return "\n".join(lines).strip() + "\n"


def _search(result: SearchResult) -> Iterator[str]:
    yield "# Microsoft Learn training"
    yield ""
    for number, course in enumerate(result.courses, 1):
        entry = _entry(f"{number}.", course.title, course.url, facts_of(course))
        yield f"{entry}. {_escaped(course.summary)}" if course.summary else entry


def _plan(plan: Plan, finished: Collection[str]) -> Iterator[str]:
    yield f"# Study plan: {_escaped(plan.goal)}"
    yield ""
    yield f"Total time: {duration(plan.total_minutes or None)}. {_escaped(plan.headline)}"
    deadline_notes = texts_of(plan.notes, "deadline_moved", "deadline")
    for text in deadline_notes + texts_of(plan.saved.warnings):
        yield ""
        yield _escaped(text)

    if plan.saved.earlier:
        yield from _heading("## Finished earlier")
        for item in plan.saved.earlier:
            yield _planned_item(item, plan, finished)
    for week in plan.weeks:
        yield from _heading(f"## Week {plan.week_number(week.start)}, from {week.start}")
        for item in week.items:
            yield _planned_item(item, plan, finished)
    if plan.steps:
        yield from _heading("## Before the exam")
        for step in plan.steps:
            yield _entry(f"- [ ] {step.date}:", step.title, step.url)


def _planned_item(item: DatedItem, plan: Plan, finished: Collection[str]) -> str:
    facts = [_length(item.minutes), f"due {item.date}"]
    if len(plan.goals) > 1:
        facts.append(f"for {_escaped(item.goal or '')}")
    if item.our_choice_for:
        facts.append("our choice")
    box = "- [x]" if item.uid in finished else "- [ ]"
    return _entry(box, item.title, item.url, facts)


def _finished(finished: Finished) -> Iterator[str]:
    sections = {"Finished training": finished.training, "Passed": finished.exams}
    for heading, entries in sections.items():
        if entries:
            yield from _heading(f"# {heading}")
        for entry in entries:
            facts = []
            if entry.minutes:
                facts.append(_length(entry.minutes))
            if entry.date:
                facts.append(f"finished {entry.date}")
            yield _entry("- [x]", entry.title, entry.url, facts)


def _heading(line: str) -> list[str]:
    """Return the line, with an empty line before it and after it."""
    return ["", line, ""]


def _entry(mark: str, title: str, url: str, facts: Sequence[str] = ()) -> str:
    address = url.replace("(", "%28").replace(")", "%29")
    label = f"[{_escaped(title)}]({address})" if url else _escaped(title)
    return f"{mark} {label} ({', '.join(facts)})" if facts else f"{mark} {label}"


def _escaped(text: str) -> str:
    """Return the text as one line in which Markdown reads no markup."""
    return re.sub(r"([\\`*_\[\]<>|~&#$])", r"\\\1", one_line(text))


def _length(minutes: int | None) -> str:
    return duration(minutes) if minutes else "length unknown"


def facts_of(course: Course) -> list[str]:
    """Return the short facts that follow a course's title, such as its kind and its length."""
    facts = [
        "retired" if course.retired else "",
        _KINDS.get(course.kind, course.kind),
        _level_range(course.levels),
        _length(course.minutes),
        course.progress_in_words,
    ]
    return [fact for fact in facts if fact]


def _level_range(levels: list[str]) -> str:
    if not levels:
        return ""
    if levels[0] == levels[-1]:
        return levels[0]
    return f"{levels[0]} to {levels[-1]}"
