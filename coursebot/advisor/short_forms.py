"""Results in the shorter form that a model gets. Every character costs it time and tokens."""

import json

from coursebot.catalog.records import Course
from coursebot.catalog.words import stems
from coursebot.common.json_values import Json
from coursebot.common.text import shorten
from coursebot.learner.details import CourseDetails
from coursebot.learner.exam import Exam, Group
from coursebot.learner.plan import Plan
from coursebot.ranking.notes import PARTIAL_MATCH
from coursebot.ranking.search import SearchResult

_LONGEST_DETAILS, _LONGEST_WEEKS = 7_800, 2_000  # characters
_WEAKEST_IN_FULL = 3


def of_search(result: SearchResult) -> Json:
    """A model adds words of its own, so a note on which words matched would mislead."""
    notes = [note for note in result.notes if not note.startswith(PARTIAL_MATCH)]
    return result.to_json() | {"courses": list(map(_course, result.courses)), "notes": notes}


def of_details(details: CourseDetails) -> Json:
    """Lists are cut until all of it is short enough."""
    whole = _course(details)
    for most in (20, 12, 8, 5, 3, 2, 1, 0):
        short = whole | {"notes": list(details.notes)}
        for name in ("modules", "paths"):
            has_areas = details.exam and details.exam.areas  # they name the modules that matter
            parts = getattr(details, name)
            shown = parts[: min(most, 5) if has_areas else most]
            keys = ("title", "url", "minutes", "summary" if name == "modules" else "")
            short[name] = [{k: v for k, v in _course(part).items() if k in keys} for part in shown]
            if len(parts) > len(shown):
                short["notes"].append(f"{len(parts) - len(shown)} more {name} are not listed.")
        if details.exam:
            short |= {"summary": shorten(details.summary or "", 200), **_exam(details.exam, most)}
        if len(json.dumps(short)) <= _LONGEST_DETAILS:
            break
    return short


def of_plan(plan: Plan) -> Json:
    short: Json = plan.to_json() | {"week_count": plan.week_count}
    if len(json.dumps(short["weeks"])) <= _LONGEST_WEEKS:
        return short
    weeks = short.pop("weeks")
    return short | {
        "item_count": len(plan.items),
        "first_week": weeks[0] | {"items": weeks[0]["items"][:4]},
        "last_week_starts": weeks[-1]["start"],
    }


def _course(course: Course) -> Json:
    adds_nothing = set(stems(course.summary or "")) <= set(stems(course.title))
    return {k: v for k, v in course.to_json().items() if k != "summary" or not adds_nothing}


def _exam(exam: Exam, most_skills: int) -> Json:
    def outline(group: Group) -> Json:
        facts = {"name": group.name, "skills": group.skills[:most_skills], "rating": group.rating}
        return {name: value for name, value in facts.items() if value not in (None, [])}

    def in_full(group: Group) -> Json:
        module = group.next_module and group.next_module.to_json()
        return outline(group) | {"skills": group.skills[: max(most_skills, 5)], "module": module}

    areas = [
        {"name": area.name, "weight": area.weight, "percent_covered": round(100 * area.readiness)}
        | ({"groups": list(map(outline, area.groups))} if most_skills else {})
        for area in exam.areas
    ]
    return {
        "exam": exam.to_json() | {"audience": shorten(exam.audience or "", 600), "areas": areas},
        "weakest": list(map(in_full, exam.weakest_groups[:_WEAKEST_IN_FULL])),
    }
