"""Results as Markdown files."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import assert_never

from coursebot.catalog.records import Course
from coursebot.common.notes import texts_of
from coursebot.common.text import duration, one_line
from coursebot.export.tables import Exported
from coursebot.learner.planning.plan import Plan
from coursebot.learner.profile.finished import Finished
from coursebot.search.results import SearchResult

_KINDS = {"path": "learning path", "course": "instructor-led course"}


def as_file(result: Exported, finished: Collection[str]) -> str:
    """For other people too, so it has no notes on how the result was found."""
    match result:
        case SearchResult():
            lines = _search(result)
        case Plan():
            lines = _plan(result, finished)
        case Finished():
            lines = _record(result)
        case _:
            assert_never(result)
    return "\n".join(lines).strip() + "\n"


def _search(result: SearchResult) -> Iterator[str]:
    yield from ("# Microsoft Learn training", "")
    for number, course in enumerate(result.courses, 1):
        entry = _entry(f"{number}.", course.title, course.url, facts_of(course))
        yield f"{entry}. {_text(course.summary)}" if course.summary else entry


def _plan(plan: Plan, finished: Collection[str]) -> Iterator[str]:
    yield from (f"# Study plan: {_text(plan.goal)}", "")
    yield f"Total time: {duration(plan.total_minutes or None)}. {_text(plan.headline)}"
    for text in texts_of(plan.notes, "deadline_moved", "deadline") + texts_of(plan.saved.warnings):
        yield from ("", _text(text))
    sections = {"Finished earlier": plan.saved.earlier} if plan.saved.earlier else {}
    sections |= {f"Week {plan.week_number(w.start)}, from {w.start}": w.items for w in plan.weeks}
    for heading, items in sections.items():
        yield from ("", f"## {heading}", "")
        for item in items:
            facts = [_length(item.minutes), f"due {item.date}"]
            facts += [f"for {_text(item.goal or '')}"] if len(plan.goals) > 1 else []
            facts += ["our choice"] if item.our_choice_for else []
            yield _entry("- [x]" if item.uid in finished else "- [ ]", item.title, item.url, facts)
    if plan.steps:
        yield from ("", "## Before the exam", "")
    yield from (_entry(f"- [ ] {step.date}:", step.title, step.url) for step in plan.steps)


def _record(record: Finished) -> Iterator[str]:
    for heading, entries in (("Finished training", record.training), ("Passed", record.exams)):
        yield from ("", f"# {heading}", "") if entries else ()
        for title, url, minutes, day in entries:
            facts = [_length(minutes)] if minutes else []
            yield _entry("- [x]", title, url, facts + [f"finished {day}"] * bool(day))


def _entry(mark: str, title: str, url: str, facts: Sequence[str] = ()) -> str:
    address = url.replace("(", "%28").replace(")", "%29")
    label = f"[{_text(title)}]({address})" if url else _text(title)
    return f"{mark} {label} ({', '.join(facts)})" if facts else f"{mark} {label}"


def _text(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|~&#$])", r"\\\1", one_line(text))


def _length(minutes: int | None) -> str:
    return duration(minutes) if minutes else "length unknown"


def facts_of(course: Course) -> list[str]:
    levels = " to ".join(dict.fromkeys(course.levels[:1] + course.levels[-1:]))
    known = ["retired" if course.retired else "", _KINDS.get(course.kind, course.kind), levels]
    return list(filter(None, [*known, _length(course.minutes), course.progress_in_words]))
