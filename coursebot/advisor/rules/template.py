"""Answers written from a tool's output, which is all that a model would have too."""

from collections.abc import Sequence

from coursebot.advisor.rules import phrases
from coursebot.common.json_values import Json
from coursebot.common.text import count, duration
from coursebot.learner.exam import TAKE_THE_ASSESSMENT
from coursebot.learner.progress import Progress
from coursebot.ranking.search import NO_MORE

_HOW_TO_SAVE = "To keep it, type /save (in a shell: coursebot plan GOAL --save)."
_KINDS = {"path": "learning path", "course": "instructor-led course"}


def answer(output: Json, unread: Sequence[str] = ()) -> str:
    notes = output.get("notes", [])
    match output:
        case {"error": error}:
            lines = [error, *_listed(output.get("nearest", []))]
        case {"browse_url": url} if NO_MORE in notes:
            lines = ["You can browse Microsoft Learn:", url]
        case {"browse_url": url}:
            texts = phrases.known()["texts"]
            lines = [texts["nothing_fits"], url, "", texts["what_works"]]
        case {"courses": [first, *others]}:
            lines = ["Start here:", *_listed([first]), f"   {first.get('summary', '')}".rstrip()]
            lines += ["", "Also worth a look:", *_listed(others, start=2)] if others else []
        case {"exam": exam}:
            lines = _exam(exam, output)
            if exam["areas"]:  # then its modules are not listed, so notes on them would confuse
                notes = [note for note in notes if note.startswith(f"Exam {exam['code']} ")]
        case {"modules": _}:
            lines = _details(output)
        case {"weeks": []} | {"goal": None}:
            lines, notes = [" ".join(notes)], []
        case {"next": items}:
            lines = [f"{output['goal']}: {Progress.model_validate(output).summary}."]
            lines += ["Next:", *_listed(items)] if items else []
            lines += [f"{step['date']}: {step['title']}" for step in output["steps"][:2]]
            if "practice_url" in output:
                lines += [TAKE_THE_ASSESSMENT, output["practice_url"]]
        case _:  # a plan. It is printed whole, with its notes, before this answer.
            weeks, hours = output["week_count"], output["hours_per_week"]
            pace = f"{count(weeks, 'week')} at {count(hours, 'hour')}"
            standing = notes[:1] if output["deadline"] else []
            lines = [f"{output['goal']} takes {pace} a week.", *standing, _HOW_TO_SAVE]
            notes = []
    if unread:
        notes = [*notes, f"I did not understand, and left out: {', '.join(unread)}."]
    if notes:
        lines += ["", *(f"Note: {note}" for note in notes)]
    return "\n".join(lines)


def _details(course: Json) -> list[str]:
    lines = [f"{course['title']} ({_facts(course)})", course.get("summary", "")]
    if course["modules"]:
        lines += ["", "Its modules, in order:", *_listed(course["modules"])]
    for name in filter(course.get, ("objectives", "prerequisites")):
        lines += ["", f"{name.title()}:", *(f"- {text}" for text in course[name])]
    lines += ["", "Its page:", course["url"]]
    if course["paths"]:
        lines += ["", "It is part of:", *(f"- {p['title']}\n  {p['url']}" for p in course["paths"])]
    return lines


def _exam(exam: Json, details: Json) -> list[str]:
    lines = [f"Exam {exam['code']}: {exam['certification'] or details['title']}"]
    if exam["prerequisites"]:
        lines.append(f"It needs first: {'; '.join(exam['prerequisites'])}")
    for area in exam["areas"]:
        (low, high), covered = area["weight"], area["percent_covered"]
        lines.append(f"- {area['name']} ({low}–{high}%): you have covered {covered}%")
    if modules := {g["module"]["uid"]: g["module"] for g in details["weakest"] if g["module"]}:
        lines += ["", "For your weakest skills:", *_listed(list(modules.values()))]
    elif details["modules"] and not exam["areas"]:
        lines += ["", "Its modules, in order:", *_listed(details["modules"])]
    lines += ["", *(f"{link['title']}: {link['url']}" for link in exam["links"])]
    return [*lines, "", "I cannot tell whether you would pass: the practice assessment shows more."]


def _facts(course: Json) -> str:
    kind, levels = course.get("kind", ""), course.get("levels", [])
    known = (
        "retired" if course.get("retired") else "",
        _KINDS.get(kind, kind),
        " to ".join(dict.fromkeys(levels[:1] + levels[-1:])),
        duration(course["minutes"]) if course["minutes"] else "length unknown",
    )
    return ", ".join(filter(None, known))


def _listed(courses: list[Json], start: int = 1) -> list[str]:
    return [
        line
        for number, course in enumerate(courses, start)
        for line in (f"{number}. {course['title']} ({_facts(course)})", f"   {course['url']}")
    ]
