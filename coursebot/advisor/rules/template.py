"""Answers written from a tool's result, as plain text."""

from collections.abc import Sequence

from coursebot.advisor.tools import NoMatch
from coursebot.catalog.records import Course
from coursebot.common.results import Result
from coursebot.common.text import count, duration
from coursebot.learner.plan import Plan
from coursebot.learner.progress import Progress
from coursebot.learner.syllabus import CourseDetails
from coursebot.ranking.results import NO_MORE, SearchResult

NO_MODEL = "No model was used. To add one, run coursebot setup or set OPENAI_API_KEY."
_EXAMPLES = 'such as "Power BI for beginners" or "AZ-104"'
NO_SUBJECT = (
    f"I could not read a subject in that. Name a subject, product or exam in English, {_EXAMPLES}."
)
NO_GOAL = 'Name a subject or an exam to plan, such as "plan AZ-104 at 4 hours a week".'
WHAT_WORKS = (
    'a subject or exam, an item\'s number, "more", "shorter", "harder", "make me a plan", '
    '"3 hours a week", "in six weeks" and "what should I do today?"'
)
NOT_UNDERSTOOD = f"I could not read that. With no model, I understand {WHAT_WORKS}."
REPLIES = {
    "goodbye": "Goodbye.",
    "thanks": "You are welcome.",
    "help": f"I understand {WHAT_WORKS}. /help lists the commands.",
    "finished": "To mark it as finished, type /done {n} (in a shell: coursebot done {n}).",
    "open": "To open it, type /open {n} (in a shell: coursebot info {n} --open).",
    "save": "Type /save to keep the last plan, or /export FILE to write it to a file.",
}
_NOTHING_FITS = (
    "I found nothing that fits. I match words, so if you described a problem, name its subject "
    "or product instead. Or browse Microsoft Learn:"
)
_KINDS = {"path": "learning path", "course": "instructor-led course"}


def answer(result: Result | None, unread: Sequence[str] = ()) -> str:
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
            pace = f"{count(result.week_count, 'week')} at {result.hours_per_week:g} hours a week"
            lines = [f"{result.goal} takes {pace}."]
        case Progress():
            lines = _progress(result)
    if unread:
        lines += _notes([f"I did not understand, and left out: {', '.join(unread)}."])
    return "\n".join(lines)


def _search(result: SearchResult) -> list[str]:
    if result.browse_url and NO_MORE in result.notes:
        return ["You can browse Microsoft Learn:", result.browse_url]
    if result.browse_url:
        return [_NOTHING_FITS, result.browse_url]
    first, *others = result.courses
    lines = ["Start here:", *_listed([first]), f"   {first.summary}".rstrip()]
    return lines + (["", "Also worth a look:", *_listed(others, start=2)] if others else [])


def _details(course: CourseDetails) -> list[str]:
    lines = [f"{course.title} ({_facts(course)})", course.url, course.summary or ""]
    lines += ["", "Its modules, in order:", *_listed(course.modules)] if course.modules else []
    paths = [line for path in course.paths for line in (f"- {path.title}", f"  {path.url}")]
    return lines + (["", "It is part of:", *paths] if paths else [])


def _progress(progress: Progress) -> list[str]:
    if progress.goal is None:
        return [*progress.notes, "Or name a subject, and I will search for it."]
    lines = [f"{progress.goal}: {progress.summary}."]
    lines += ["Next:"] * bool(progress.next)
    for number, item in enumerate(progress.next, 1):
        length = duration(item.minutes) if item.minutes else "length unknown"
        lines += [f"{number}. {item.title} ({length})", f"   {item.url}"]
    return lines + _notes(progress.notes)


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
