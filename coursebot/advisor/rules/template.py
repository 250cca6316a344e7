"""Answers written from a tool's result, as plain text."""

from coursebot.advisor.tools import NoMatch
from coursebot.catalog.records import Course
from coursebot.common.results import Result
from coursebot.common.text import count, duration
from coursebot.learner.plan import Plan
from coursebot.learner.syllabus import CourseDetails
from coursebot.ranking.results import SearchResult

NO_MODEL = "No model was used: rules read the question and wrote this answer."
HOW_TO_ADD_ONE = " To add one, put OPENAI_API_KEY or your Azure settings in .env (see .env.copy)."
UNREADABLE = (
    "I could not read a subject in that. Name a subject, product or exam in English, such as "
    '"Power BI for beginners" or "AZ-104".'
)
_NOTHING_FITS = (
    "I found nothing that fits. I match words, so if you described a problem, name its subject "
    "or product instead. Or browse Microsoft Learn:"
)
_KINDS = {"path": "learning path", "course": "instructor-led course"}


def answer(result: Result | None) -> str:
    lines: list[str] = []
    match result:
        case NoMatch():
            lines = [result.error, *_listed(result.nearest)]
        case SearchResult():
            lines = _search(result) + _notes(result.notes)
        case CourseDetails():
            lines = _details(result) + _notes(result.notes)
        case Plan(weeks=[]):
            lines = [" ".join(result.notes)]
        case Plan():  # the plan itself is printed too, with its notes
            pace = f"{count(len(result.weeks), 'week')} at {result.hours_per_week:g} hours a week"
            lines = [f"{result.goal} takes {pace}."]
    return "\n".join(lines)


def _search(result: SearchResult) -> list[str]:
    if result.browse_url:
        return [_NOTHING_FITS, result.browse_url]
    first, *others = result.courses
    lines = ["Start here:", *_listed([first]), f"   {first.summary}".rstrip()]
    return lines + (["", "Also worth a look:", *_listed(others, start=2)] if others else [])


def _details(course: CourseDetails) -> list[str]:
    lines = [f"{course.title} ({_facts(course)})", course.url, course.summary or ""]
    lines += ["", "Its modules, in order:", *_listed(course.modules)] if course.modules else []
    return lines + (["", "It is part of:", *_listed(course.paths)] if course.paths else [])


def _notes(notes: list[str]) -> list[str]:
    return ["", *(f"Note: {note}" for note in notes)] if notes else []


def _facts(course: Course) -> str:
    known = (
        "retired" if course.retired else "",
        _KINDS.get(course.kind, course.kind),
        " to ".join(dict.fromkeys(course.levels[:1] + course.levels[-1:])),
        duration(course.minutes) if course.minutes else "length unknown",
    )
    return ", ".join(filter(None, known))


def _listed(courses: list[Course], start: int = 1) -> list[str]:
    return [
        line
        for number, course in enumerate(courses, start)
        for line in (f"{number}. {course.title} ({_facts(course)})", f"   {course.url}")
    ]
