"""Results in the shorter form that a model gets. Every character costs it time and tokens."""

import json

from coursebot.catalog.records import Course
from coursebot.catalog.words import stems
from coursebot.common.json_values import Json
from coursebot.common.notes import texts_of
from coursebot.common.results import Result
from coursebot.common.text import shorten
from coursebot.learner.exams.details import CourseDetails
from coursebot.learner.exams.exam import RULES, Exam, Group, Readiness
from coursebot.learner.planning.plan import Plan
from coursebot.learner.reading.lessons import Lesson
from coursebot.learner.tracking.progress import Progress
from coursebot.search.results import SearchResult

LONGEST = 7_800  # characters
LONGEST_LESSON = 30_000
_LONGEST_WEEKS = 2_000
_WEAKEST_IN_FULL = 3
_LAST_SCORES = 5
_NEXT_ITEMS = 10
_PARTS_OF_AN_EXAM = 5
_LONGEST_LIST = 30
_FACTS_OF_AN_EXAM = ("minutes", "languages")


def of_search(result: SearchResult) -> Json:
    """Return a search without its notes on which words matched, since a model adds its own."""
    notes = [note.text for note in result.notes if note.kind not in ("partial_match", "method")]
    return result.to_json() | {"courses": list(map(_course, result.courses)), "notes": notes}


def of_details(details: CourseDetails) -> Json:
    """Return an item's details, with its lists cut until all of it is short enough."""
    for most_entries in (20, 12, 8, 5, 3, 2, 1, 0):
        short = _details(details, most_entries)
        if len(json.dumps(short)) <= LONGEST:
            break
    return short


def _details(details: CourseDetails, most_entries: int) -> Json:
    short = _course(details)
    short.pop("weakest", None)  # `_exam` gives them, if anything is known to be weak
    short["notes"] = texts_of(details.notes)
    if details.units:  # `read_lesson` gives their links
        short["units"] = [{"number": unit.number, "title": unit.title} for unit in details.units]

    most_parts = most_entries
    # An exam's areas name the modules that matter, and a retired exam needs none.
    if details.exam and (details.exam.areas or details.exam.is_retired):
        most_parts = min(most_entries, _PARTS_OF_AN_EXAM)
    for name, parts in {"modules": details.modules, "paths": details.paths}.items():
        short[name] = [_part(part, with_summary=name == "modules") for part in parts[:most_parts]]
        if len(parts) > most_parts:
            short["notes"].append(f"{len(parts) - most_parts} more {name} are not listed.")

    if details.exam:
        short["summary"] = shorten(details.summary or "", 200)
        short |= _exam(details.exam, most_entries)
    return short


def _part(part: Course, *, with_summary: bool) -> Json:
    names = ["title", "url", "minutes"]
    if with_summary:
        names.append("summary")
    return {name: value for name, value in _course(part).items() if name in names}


def of_plan(plan: Plan) -> Json:
    """Return a plan. A long one has its first item, and of the others only the titles."""
    short: Json = plan.to_json() | {"week_count": plan.week_count}
    if len(json.dumps(short["weeks"])) <= _LONGEST_WEEKS:
        return short
    items = plan.numbered()
    short |= {
        "weeks": [
            {"start": str(week.start), "titles": [item.title for item in week.items]}
            for week in plan.weeks
        ],
        "item_count": len(items),
        "first_item": items[0].model_dump(mode="json", include={"title", "url", "minutes", "date"}),
        "finish": str(items[-1].date),
        "notes": [shorten(text, _LONGEST_WEEKS // 2) for text in texts_of(plan.notes)],
    }
    if len(plan.goals) == 1 and not plan.goals[0].exam:  # then `goal` says it all
        del short["goals"]
    while len(json.dumps(short)) > LONGEST and short["weeks"]:
        short["weeks"].pop()
        short["weeks_not_listed"] = len(plan.weeks) - len(short["weeks"])
    return short


def of_progress(progress: Progress) -> Json:
    """Return the progress, with only the next few items and the next step."""
    shorter = {"next": progress.next[:_NEXT_ITEMS], "today": [], "steps": progress.steps[:1]}
    today = [item.title for item in progress.today[:_NEXT_ITEMS]]
    return progress.model_copy(update=shorter).to_json() | {"today": today}


def of_lesson(lesson: Lesson) -> Json:
    """Return the lesson with as much of its text as fits. `cut` says whether some is missing."""
    short: Json = lesson.to_json() | {"text": lesson.text[:LONGEST_LESSON], "cut": False}
    while (excess := len(json.dumps(short, ensure_ascii=False)) - LONGEST_LESSON) > 0:
        # A character can take two in JSON, so half of the excess is cut at a time.
        short |= {"text": short["text"][: -(excess // 2 + 1)], "cut": True}
    return short


def of_shown(result: Result) -> Json:
    """Return the short form of any result that the learner has been shown."""
    match result:
        case SearchResult():
            return of_search(result)
        case CourseDetails():
            return of_details(result)
        case Plan():
            return of_plan(result)
        case Progress():
            return of_progress(result)
        case Lesson():  # its text goes to a model only when the model calls `read_lesson`
            return {"ref": result.module.uid, "unit": result.number, "title": result.title}
        case Readiness():
            return {"summary": result.summary, **_exam(result, most_skills=0)}
    return with_short_lists(result.to_json())


def with_short_lists(fields: Json) -> Json:
    """Cut each long list, and say how much of it is missing."""
    short = dict(fields)
    for name, value in fields.items():
        if isinstance(value, list) and len(value) > _LONGEST_LIST:
            missing = f"{len(value) - _LONGEST_LIST} more are not listed."
            short[name] = [*value[:_LONGEST_LIST], missing]
    return short


def _course(course: Course) -> Json:
    """Return a course, without a summary that only repeats its title."""
    short = course.to_json()
    if set(stems(course.summary or "")) <= set(stems(course.title)):
        short.pop("summary", None)
    return short


def _exam(exam: Exam, most_skills: int) -> Json:
    """Return an exam's facts and areas, and the skills that the learner is weakest in."""

    def outline(group: Group) -> Json:
        facts = {"name": group.name, "skills": group.skills[:most_skills], "rating": group.rating}
        return {name: value for name, value in facts.items() if value not in (None, [])}

    def in_full(group: Group) -> Json:
        module = group.next_module.to_json() if group.next_module else None
        return outline(group) | {"skills": group.skills[: max(most_skills, 5)], "module": module}

    areas = []
    for area in exam.areas:
        state = f"{area.read_in_words}; {area.known_in_words}"
        short_area: Json = {"name": area.name, "weight": area.weight, "state": state}
        if most_skills:
            short_area["groups"] = list(map(outline, area.groups))
        areas.append(short_area)
    facts: Json = exam.to_json() | {"audience": shorten(exam.audience or "", 500), "areas": areas}
    # A model would report null or an empty list as "none".
    facts |= {name: "unknown" for name in _FACTS_OF_AN_EXAM if facts[name] in (None, [])}
    facts["prerequisites"] = exam.prerequisites_in_words or "unknown"
    facts["renewal"] = exam.renewal_in_words or "unknown"
    facts["links"] = [link for link in facts["links"] if link["title"] not in RULES]  # in `rules`
    del facts["one_prerequisite_is_enough"], facts["renewal_days"]
    facts["scores"] = facts["scores"][-_LAST_SCORES:]
    if exam.is_retired:  # nobody can take it, so its successor comes first
        leading = {"retired": True, "successor_exam": facts["successor_exam"]}
        return {"exam": leading | facts | {"audience": None}}
    facts.pop("weakest", None)
    if not any(area.evidence for area in exam.areas):  # then nothing is known to be weak
        return {"exam": facts}
    return {"exam": facts, "weakest": list(map(in_full, exam.weakest_groups[:_WEAKEST_IN_FULL]))}
