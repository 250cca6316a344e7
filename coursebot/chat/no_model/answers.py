"""Answers that are written from a result."""

from coursebot.actions.action import Message
from coursebot.actions.recording import Marked, Undone
from coursebot.catalog.careers import Careers
from coursebot.common.notes import most_important, texts_of
from coursebot.common.results import Result
from coursebot.export.markdown import facts_of
from coursebot.learner.exams.details import CourseDetails
from coursebot.learner.exams.exam import Readiness
from coursebot.learner.planning.plan import Plan
from coursebot.learner.reading.lessons import Lesson, ModuleUnits
from coursebot.learner.tracking.progress import Progress
from coursebot.search.results import NEAREST, SearchResult

# By the result's confidence, and by the number of the item that they stand above.
_HEADINGS = {
    "high": {1: ["Start here:"], 2: ["", "Also worth a look:"]},
    "low": {1: [NEAREST]},
}


def search_as_answer(result: SearchResult, notes_said: set[str]) -> str:
    """Write the answer as Markdown. A note that is in `notes_said` is not repeated."""
    lines = [*result.career.introduction, ""] if result.career else []
    for number, course in enumerate(result.courses, 1):
        lines += _HEADINGS[result.confidence].get(number, [])
        lines += [f"{number}. {course.title} ({', '.join(facts_of(course))})", f"   {course.url}"]
        if number == 1 and course.summary:
            lines.append(f"   {course.summary}")
    notes = most_important(result.notes)
    if result.courses:
        notes = [text for text in notes if text not in notes_said]
    if notes:
        lines += ["", *(f"Note: {text}" for text in notes)]
        notes_said.update(notes)
    if result.browse_url:
        lines += ["", "You can browse Microsoft Learn:", result.browse_url]
    return "\n".join(lines).strip()


def summary_of(result: Result) -> str:
    """Return a line on any other result, for a program. A screen draws the result itself."""
    match result:
        case Message(message=text) | Readiness(summary=text):
            return text
        case Plan():
            return result.headline if result.weeks else " ".join(texts_of(result.notes))
        case Progress(goal=goal) if goal:
            return f"{goal}: {result.summary}."
        case Progress(notes=notes):
            return " ".join(texts_of(notes))
        case CourseDetails() | ModuleUnits() | Lesson():
            return f"{result.title}: {result.url}"
        case Careers(careers=careers):
            return "; ".join(career.name for career in careers)
        case SearchResult():
            return search_as_answer(result, notes_said=set())
        case Undone(undone=description):
            return f"Taken back: {description}."
        case Marked(done=done, undone=undone):
            steps = done.steps_in_words(None, undo=False) + undone.steps_in_words(None, undo=True)
            sentences = [f"{step}." for step in steps]
            return " ".join([*sentences, *result.remarks])
    raise TypeError(f"There is no summary of {type(result).__name__}.")
