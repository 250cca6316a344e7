"""The last search again, with one thing changed."""

from statistics import median

from coursebot.actions.finding import SearchCourses
from coursebot.catalog.records import LEVELS
from coursebot.common.json_values import Json
from coursebot.search.results import SearchResult

TITLES = {
    "shorter": "Show shorter ones",
    "longer": "Show longer ones",
    "modules": "Show only modules",
    "paths": "Show only learning paths",
    "credentials": "Show certifications for this subject",
    "newest": "Show the newest",
    "easier": "Show easier ones",
    "harder": "Show harder ones",
}
_SHORT_MINUTES = 60


def with_changes(last: SearchResult, changes: Json) -> SearchCourses:
    """Return the last search with these arguments. What was left out stays left out."""
    earlier = {name: getattr(last.asked, name) for name in SearchCourses.model_fields}
    excluded = ", ".join(filter(None, [last.asked.exclude, changes.get("exclude")]))
    arguments = earlier | changes | {"exclude": excluded}
    return SearchCourses.from_user(**{name: value for name, value in arguments.items() if value})


def changes_for(name: str, last: SearchResult) -> Json:
    """Return the arguments for one of the TITLES, worked out from the last results."""
    levels = [last.asked.level, *(level for course in last.courses for level in course.levels)]
    level = LEVELS.index(next((each for each in levels if each in LEVELS), LEVELS[0]))
    lengths = [course.minutes for course in last.courses if course.minutes] or [_SHORT_MINUTES + 1]
    changes: dict[str, Json] = {
        "shorter": {"max_minutes": max(min(lengths[0], int(median(lengths))) - 1, 1)},
        "longer": {"max_minutes": None, "kind": "path"},
        "modules": {"kind": "module"},
        "paths": {"kind": "path"},
        "credentials": {"kind": "credential", "max_minutes": None},
        "newest": {"newest": True},
        "harder": {"level": LEVELS[min(level + 1, len(LEVELS) - 1)]},
        "easier": {"level": LEVELS[max(level - 1, 0)]},
    }
    return changes[name]
