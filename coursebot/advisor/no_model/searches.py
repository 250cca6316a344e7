"""The search for a line, and the changes that a follow-up makes to the last one."""

import re
from statistics import median

from coursebot.advisor.no_model.line import Choice, Line
from coursebot.advisor.tools import SearchCourses
from coursebot.catalog import words
from coursebot.catalog.records import LEVELS
from coursebot.common.addresses import addresses_in
from coursebot.common.errors import MAX_ARGUMENT_CHARS
from coursebot.common.json_values import Json
from coursebot.search.careers import nearest_career
from coursebot.search.lookup import exact_matches
from coursebot.search.results import SearchResult

_SHORT_MINUTES = 60


def search(line: Line) -> Choice:
    """The line itself is the query. A link to a page of the catalog shows that page."""
    addresses = addresses_in(line.text)
    if addresses and exact_matches(addresses[0], line.session.catalog.index()):
        return Choice(command=["info", addresses[0]])
    query, unwanted = line.split_off_unwanted(only_names=True)
    if line.exam and len(line.slots.named) > 1 and line.asks_for_training:
        query = line.exam  # the others are passed, or not wanted
    limits = _limits(line, unwanted, line.slots.is_a_limit and line.asks_for_training)
    for name, said in line.slots.jobs.items():  # the learner's own job is not the subject
        if len(said) > 1:
            query, limits["role"] = re.sub(r"(?i)" + r"\W+".join(said), " ", query), name
    if not line.asks_for_training:
        limits.pop("level", None)  # in a story, "advanced" may be part of a product's name
    return Choice(search={"query": " ".join(query.split()) or line.text} | limits)


def follow_up(line: Line) -> Choice:
    """It keeps the last search, unless it names a subject of its own."""
    last = line.session.memory.latest(SearchResult)
    rest, unwanted = line.split_off_unwanted(only_names=not last)
    relative, changes = _relative(line.action, last), _limits(line, unwanted, has_a_limit=True)
    if line.action == "shorter":  # in "4 hours? Something faster", the time is the one too long
        relative["max_minutes"] = min(relative["max_minutes"], line.slots.minutes or 10**6)
    changes |= relative  # in "I am not a beginner", the level is the one that is not wanted
    if line.exam or line.new_subjects(only_names=bool(last)):
        return Choice(search={"query": rest} | changes)
    if not last:
        return Choice(reply='Name a subject first, such as "Power BI".')
    if not changes:
        return Choice(
            reply='Give a level, a length such as "under 30 minutes", or what to leave out.'
        )
    earlier = {name: getattr(last.asked, name) for name in SearchCourses.model_fields}
    excluded = ", ".join(filter(None, [last.asked.exclude, *unwanted]))
    arguments = earlier | changes | {"exclude": excluded}
    return Choice(search={name: value for name, value in arguments.items() if value})


def weak_area(line: Line) -> Choice:
    """It stays within the exam that the conversation is about."""
    exam = line.exam or line.session.exam_in_view()
    return (
        Choice(search={"query": f"{exam} {line.text}"[:MAX_ARGUMENT_CHARS]})
        if exam
        else search(line)
    )


def career(line: Line) -> Choice:
    """A line may name the field and not the job: "I want to move into security"."""
    name = line.job or (line.encoder and nearest_career(line.text, line.encoder))
    if name:
        return Choice(search={"query": name} | _limits(line, [], has_a_limit=False))
    return search(line) if line.exam else careers_like(line)


def careers_like(line: Line) -> Choice:
    """The encoder would take "no coding" for a liking of it."""
    liked = line.split_off_unwanted(only_names=False)[0]
    return Choice(command=["careers", "--like", liked] if liked else ["careers"])


def _limits(line: Line, unwanted: list[str], has_a_limit: bool) -> Json:
    is_level_unwanted = any(line.slots.level in words.split(each) for each in unwanted)
    limits = {
        "level": None if is_level_unwanted else line.slots.level,
        "max_minutes": line.slots.minutes if has_a_limit else None,
        "exclude": ", ".join(unwanted),
    }
    return {name: value for name, value in limits.items() if value}


def _relative(action: str, last: SearchResult | None) -> Json:
    courses = last.courses if last else []
    levels = [last.asked.level if last else "", *(level for c in courses for level in c.levels)]
    level = LEVELS.index(next((each for each in levels if each in LEVELS), LEVELS[0]))
    lengths = [course.minutes for course in courses if course.minutes] or [_SHORT_MINUTES + 1]
    changes: dict[str, Json] = {
        "shorter": {"max_minutes": max(min(lengths[0], int(median(lengths))) - 1, 1)},
        "longer": {"max_minutes": None, "kind": "path"},
        "modules": {"kind": "module"},
        "newest": {"newest": True},
        "harder": {"level": LEVELS[min(level + 1, len(LEVELS) - 1)]},
        "easier": {"level": LEVELS[max(level - 1, 0)]},
    }
    return changes.get(action, {})
