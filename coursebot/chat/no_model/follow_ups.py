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
    level = LEVELS.index(_level_of(last))
    changes: dict[str, Json] = {
        "shorter": {"max_minutes": _shorter_limit(last)},
        "longer": {"max_minutes": None, "kind": "path"},
        "modules": {"kind": "module"},
        "paths": {"kind": "path"},
        "credentials": {"kind": "credential", "max_minutes": None},
        "newest": {"newest": True},
        "harder": {"level": LEVELS[min(level + 1, len(LEVELS) - 1)]},
        "easier": {"level": LEVELS[max(level - 1, 0)]},
    }
    return changes[name]


def _level_of(last: SearchResult) -> str:
    """Return the level that was asked for, or else the first result's, or else the lowest."""
    levels = [last.asked.level]
    for course in last.courses:
        levels += course.levels
    return next((level for level in levels if level in LEVELS), LEVELS[0])


def _shorter_limit(last: SearchResult) -> int:
    """Return a number of minutes just below both the first result's and the median length."""
    lengths = [course.minutes for course in last.courses if course.minutes]
    if not lengths:
        return _SHORT_MINUTES
    too_long = min(lengths[0], int(median(lengths)))
    return max(too_long - 1, 1)
