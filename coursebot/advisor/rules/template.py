"""Answers written from a tool's result, as plain text."""

from coursebot.common.text import Json, count, duration

NO_MODEL = "No model was used: rules read the question and wrote this answer."
HOW_TO_ADD_ONE = " To add one, put OPENAI_API_KEY or your Azure settings in .env (see .env.copy)."
UNREADABLE = (
    "I could not read a topic in that. Name a subject, product or exam in English, such as "
    '"Power BI for beginners" or "AZ-104".'
)
_KINDS = {"path": "learning path", "course": "instructor-led course"}


def answer(tool: str, result: Json) -> str:
    if "error" in result:
        lines = [result["error"], *_listed(result.get("nearest", []))]
    elif tool == "search_courses":
        lines = _search(result)
    elif tool == "get_course":
        lines = [f"{result['title']} ({facts(result)})", result["url"], result["summary"]]
        lines += (
            ["", "Its modules, in order:", *_listed(result["modules"])] if result["modules"] else []
        )
        lines += ["", "It is part of:", *_listed(result["paths"])] if result["paths"] else []
    else:
        weeks = result.get("week_count") or len(result["weeks"])
        pace = f"{count(weeks, 'week')} at {result['hours_per_week']:g} hours a week"
        total = f"{result['goal']} takes {pace}."
        return total if weeks else " ".join(result["notes"])  # the table has the hours and notes
    notes = [f"Note: {note}" for note in result.get("notes", [])]
    return "\n".join(lines + (["", *notes] if notes else []))


def facts(course: Json) -> str:
    known = (
        "retired" if course.get("retired") else "",
        _KINDS.get(course.get("kind", ""), course.get("kind")),
        " to ".join(dict.fromkeys(course.get("levels", [])[:1] + course.get("levels", [])[-1:])),
        duration(course["minutes"]) if course["minutes"] else "length unknown",
    )
    return ", ".join(filter(None, known))


def _search(result: Json) -> list[str]:
    if not result["courses"]:
        return ["I found nothing that fits. You can browse Microsoft Learn:", result["browse_url"]]
    first, *others = result["courses"]
    lines = ["Start here:", *_listed([first]), f"   {first['summary']}".rstrip()]
    return lines + (["", "Also worth a look:", *_listed(others, start=2)] if others else [])


def _listed(courses: list[Json], start: int = 1) -> list[str]:
    return [
        line
        for number, course in enumerate(courses, start)
        for line in (f"{number}. {course['title']} ({facts(course)})", f"   {course['url']}")
    ]
