"""Results as Markdown: the answer when there is no model, and the .md export."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import assert_never

from coursebot.advisor.tools import NoMatch
from coursebot.catalog.careers import Career, Careers
from coursebot.catalog.items import Item
from coursebot.catalog.records import Course
from coursebot.common.notes import Kind, Note, most_important, texts_of
from coursebot.common.text import duration, one_line
from coursebot.learner.exams.details import CourseDetails
from coursebot.learner.exams.exam import TAKE_THE_ASSESSMENT, Exam, Readiness
from coursebot.learner.planning.plan import Plan
from coursebot.learner.profile.finished import Finished
from coursebot.learner.tracking.progress import Progress
from coursebot.ranking.search import SearchResult

Shown = SearchResult | CourseDetails | Readiness | Plan | Progress | Careers | NoMatch
_KINDS = {"path": "learning path", "course": "instructor-led course"}


@dataclass
class Markdown:
    """In a file, a title is a link. In an answer, the address stands under it, to be clicked."""

    is_file: bool = False
    finished: Collection[str] = ()

    def of(self, result: Shown | Finished) -> str:
        return "\n".join(self._lines(result)).strip()

    def _lines(self, result: Shown | Finished) -> Iterator[str]:
        match result:
            case SearchResult():
                yield from self._search(result)
            case CourseDetails():
                yield from self._details(result)
            case Readiness():
                yield from self._readiness(result)
            case Plan():
                yield from self._plan(result)
            case Progress():
                yield from self._progress(result)
            case Careers():
                yield "Jobs that Microsoft Learn trains for. Type a number to see one's exams."
                for number, career in enumerate(result.careers, 1):
                    yield f"{number}. {career.name} ({CODING[career.coding]}): {career.work}"
            case Finished():
                yield from self._record(result)
            case NoMatch():
                yield from (result.error, *self._listed(result.nearest))
            case _:
                assert_never(result)

    def _search(self, result: SearchResult) -> Iterator[str]:
        if self.is_file:  # for other people, so it has no notes on how it was found
            yield from ("# Microsoft Learn training", "", *self._listed(result.courses))
            return
        yield from career_lines(result.career)
        if result.courses:
            first, *others = self._listed(result.courses)
            yield from ("Start here:", first, f"   {result.courses[0].summary or ''}".rstrip())
            yield from ("", "Also worth a look:", *others) if others else ()
        yield from _notes(result.notes)
        if result.browse_url:
            yield from ("", "You can browse Microsoft Learn:", result.browse_url)

    def _details(self, course: CourseDetails) -> Iterator[str]:
        yield from career_lines(course.career)
        if course.exam:
            yield from _exam(course.exam, course.notes)
        else:
            yield from (f"{course.title} ({', '.join(_facts(course))})", course.summary or "")
        if course.modules:
            yield from ("", "Its modules, in order:", *self._listed(course.modules))
        sections = {"Objectives": course.objectives, "Prerequisites": course.prerequisites}
        for title, texts in sections.items():
            yield from ("", f"{title}:", *(f"- {text}" for text in texts)) if texts else ()
        yield from ("", *_links(course.exam)) if course.exam else ("", "Its page:", course.url)
        if course.paths:
            yield from (
                "",
                "It is part of:",
                *(self._entry("-", p.title, p.url) for p in course.paths),
            )
        yield from _notes(course.notes, besides=["retirement"])

    def _readiness(self, exam: Readiness) -> Iterator[str]:
        yield from _exam(exam, exam.notes)
        for area in exam.areas:
            facts = f"{area.read_in_words}; {area.known_in_words}"
            yield f"- {area.name} ({area.weight_in_words}): {facts}"
        if modules := exam.numbered():
            yield from ("", "For your weakest skills:", *self._listed(modules))
        yield from ("", *_links(exam), "")
        yield "I cannot tell whether you would pass: the practice assessment shows more."

    def _plan(self, plan: Plan) -> Iterator[str]:
        if not self.is_file:  # the plan itself is printed before this answer
            yield from (
                texts_of(plan.notes, "too_thin") if plan.weeks else most_important(plan.notes)
            )
            yield from (plan.headline, *texts_of(plan.notes, "deadline")) if plan.weeks else ()
            return
        yield from (f"# Study plan: {self._text(plan.goal)}", "")
        yield f"Total time: {duration(plan.total_minutes or None)}. {self._text(plan.headline)}"
        for text in texts_of(plan.notes, "deadline") + texts_of(plan.saved.warnings):
            yield from ("", self._text(text))
        sections = {"Finished earlier": plan.saved.earlier} if plan.saved.earlier else {}
        sections |= {
            f"Week {plan.week_number(w.start)}, from {w.start}": w.items for w in plan.weeks
        }
        for heading, items in sections.items():
            yield from ("", f"## {heading}", "")
            for item in items:
                facts = [*_length(item.minutes), f"due {item.date}"]
                facts += ["our choice"] if item.our_choice_for else []
                box = "- [x]" if item.uid in self.finished else "- [ ]"
                yield self._entry(box, item.title, item.url, facts)
        if plan.steps:
            yield from ("", "## Before the exam", "")
        yield from (self._entry(f"- [ ] {step.date}:", step.title, step.url) for step in plan.steps)

    def _progress(self, progress: Progress) -> Iterator[str]:
        if progress.goal is None:
            yield from texts_of(progress.notes)
            return
        lines, today = self._listed(progress.numbered()), len(progress.today)
        yield from (f"{progress.today_in_words}:", *lines[:today]) if today else ()
        yield from (f"{progress.today_in_words}.",) if lines and not today else ()
        yield from ("After that:" if today else "Next:", *lines[today:]) if lines[today:] else ()
        yield from ("", f"{progress.goal}: {progress.summary}.")
        yield from (f"Next exam step, {step.date}: {step.title}" for step in progress.steps[:1])
        if progress.practice_url:
            yield from (TAKE_THE_ASSESSMENT, progress.practice_url)
        yield from _notes(progress.notes)

    def _record(self, record: Finished) -> Iterator[str]:
        for heading, entries in (("Finished training", record.training), ("Passed", record.exams)):
            yield from ("", f"# {heading}", "") if entries else ()
            for title, url, minutes, day in entries:
                facts = _length(minutes) if minutes else []
                yield self._entry("- [x]", title, url, facts + [f"finished {day}"] * bool(day))

    def _listed(self, pages: Sequence[Course | Item]) -> list[str]:
        lines = []
        for number, page in enumerate(pages, 1):
            facts = _facts(page) if isinstance(page, Course) else _length(page.minutes)
            summary = page.summary if self.is_file and isinstance(page, Course) else None
            line = self._entry(f"{number}.", page.title, page.url, facts)
            lines.append(f"{line}. {self._text(summary)}" if summary else line)
        return lines

    def _entry(self, mark: str, title: str, url: str, facts: Sequence[str] = ()) -> str:
        after = f" ({', '.join(facts)})" if facts else ""
        if not self.is_file:
            return f"{mark} {title}{after}\n{' ' * len(mark)} {url}"
        address = url.replace("(", "%28").replace(")", "%29")
        return (
            f"{mark} [{self._text(title)}]({address}){after}"
            if url
            else f"{mark} {self._text(title)}{after}"
        )

    def _text(self, text: str) -> str:
        return re.sub(r"([\\`*_\[\]<>|~&#$])", r"\\\1", one_line(text))


CODING = {"none": "no coding", "some": "some coding", "much": "much coding"}


def career_lines(career: Career | None) -> list[str]:
    if not career:
        return []
    exams = f"Exams, in order: {', '.join(map(str, career.exams))}."
    exams = f"{exams} {career.prerequisite_in_words}".strip()
    return [f"{career.name} ({CODING[career.coding]}): {career.work}", exams, ""]


def _exam(exam: Exam, notes: list[Note]) -> Iterator[str]:
    yield from texts_of(notes, "retirement")
    if exam.successor_exam:
        yield from (exam.successor_exam.url, "")
    yield f"Exam {exam.code}: {exam.certification or ''}".rstrip(": ")
    yield from (f"{name}: {text}" for name, text in exam.facts_in_words.items())


def _links(exam: Exam) -> list[str]:
    own = (exam.guide_url, exam.practice_url, exam.booking_url)
    return [f"{link.title}: {link.url}" for link in exam.links if link.url in own]


def _notes(notes: list[Note], besides: Sequence[Kind] = ()) -> list[str]:
    texts = most_important(notes, besides)
    return ["", *(f"Note: {text}" for text in texts)] if texts else []


def _length(minutes: int | None) -> list[str]:
    return [duration(minutes) if minutes else "length unknown"]


def _facts(course: Course) -> list[str]:
    levels = " to ".join(dict.fromkeys(course.levels[:1] + course.levels[-1:]))
    known = ["retired" * course.retired, _KINDS.get(course.kind, course.kind), levels]
    return list(filter(None, [*known, *_length(course.minutes), course.progress_in_words]))
