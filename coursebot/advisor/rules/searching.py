"""The search calls for a line: its own subjects, and those that its problem leads to."""

import re
from statistics import median
from typing import NamedTuple

from coursebot.advisor.rules import subjects
from coursebot.advisor.rules.context import Context
from coursebot.advisor.rules.limits import SHORT_MINUTES
from coursebot.advisor.rules.line import Line
from coursebot.advisor.rules.needs import Need, needs_in
from coursebot.advisor.tools import MAX_RELATED, SearchCourses
from coursebot.catalog.careers import career_named
from coursebot.catalog.records import LEVELS, exam_codes
from coursebot.common.json_values import Json
from coursebot.ranking.search import SearchResult

LONGEST_REQUEST = 35  # words. A longer line is a story.
# From this many words on, a line may be a story: with a product's name in it, and without.
_STORY_WITH_A_NAME, _STORY = 15, 11
# What a match with an entry of needs.txt must have, to be used.
_LOWEST_SCORE, _FEWEST_WORDS = 9, 2
_LOWEST_SHARE, _LOWEST_SHARE_OF_A_STORY = 0.45, 0.3  # of the line's words
_HALF = 0.5
_MANY_WORDS = 4  # with so many in common, the share does not matter
_ALMOST_AS_GOOD = 0.9  # of the best entry's score


class Searches(NamedTuple):
    calls: list[Json]  # the arguments of each
    need: Need | None = None  # the entry that was used


def searches_for(question: str, line: Line, context: Context) -> Searches:
    last = context.last_search
    excluded = [subjects.as_typed([each], question) for each in line.limits.get("exclude", [])]
    limits = line.limits | {"exclude": ", ".join(excluded)}
    has_subject = line.topics or line.exams or line.career
    if last and (line.action != "search" or not has_subject):
        return Searches(_filled(_changed(last, line, excluded)))
    if line.career and not line.exams:
        query = line.career.name + " certification" * subjects.asks_for_the_credential(question)
        kind = None if limits.get("kind") == "credential" else limits.get("kind")
        return Searches(_filled({**limits, "query": query, "kind": kind, "role": None}))
    if alternatives := _alternatives(question, line):
        return Searches([call for each in alternatives for call in _filled(each | limits)])
    if not (has_subject or "role" in line.limits):
        return Searches([])
    own = subjects.search_for(line.keywords, line.exams, question) | limits
    return _with_needs(own, line, context) if not line.exams else Searches(_filled(own))


def told_problem(line: Line, context: Context) -> Searches:
    """For a line that names no subject. Only a good match is searched."""
    needs = needs_in(line.without_jobs, context.vocabulary)
    if not line.topics:  # two everyday words side by side prove little
        needs = [need._replace(has_a_pair=False) for need in needs]
    return _from_needs(needs, line) if needs and _is_good(needs[0]) else Searches([])


def _is_good(need: Need, lowest_share: float = _LOWEST_SHARE) -> bool:
    covers_the_line = need.share >= lowest_share or need.word_count >= _MANY_WORDS
    is_strong = need.score >= _LOWEST_SCORE or (need.has_a_pair and need.share > _HALF)
    return is_strong and need.word_count >= _FEWEST_WORDS and covers_the_line


def _with_needs(own: Json, line: Line, context: Context) -> Searches:
    """An entry's subjects replace the words of a story, and are added to a short request."""
    is_only_names = not line.unread and all(topic.is_name for topic in line.keywords)
    needs = [] if is_only_names else needs_in(line.without_jobs, context.vocabulary)
    if needs and _is_story(line) and _is_good(needs[0], _LOWEST_SHARE_OF_A_STORY):
        return _from_needs(needs, line)
    named = [set(topic.names[0]) for topic in line.topics if topic.products]
    needs = [need for need in needs if all(name & need.stems for name in named)]
    if needs and _is_good(needs[0]):
        return Searches(_filled(own | {"related": _subjects_of(needs)[:MAX_RELATED]}), needs[0])
    return Searches(_filled(own))


def _is_story(line: Line) -> bool:
    length = len(line.without_jobs.split())
    shortest = _STORY_WITH_A_NAME if any(topic.is_name for topic in line.topics) else _STORY
    return length > LONGEST_REQUEST or (length >= shortest and not line.limits)


def _from_needs(needs: list[Need], line: Line) -> Searches:
    """In a story, a time or a "no" is about the learner's day, and is no limit for the search."""
    query, *related = sorted(_subjects_of(needs), key=_is_a_career_or_an_exam)
    arguments = {"query": query, "related": related[:MAX_RELATED], "role": line.limits.get("role")}
    return Searches(_filled(arguments), needs[0])


def _is_a_career_or_an_exam(subject: str) -> bool:
    return bool(career_named(subject) or exam_codes(subject))


def _subjects_of(needs: list[Need]) -> list[str]:
    near = [need for need in needs if need.score >= _ALMOST_AS_GOOD * needs[0].score]
    return list(dict.fromkeys([s for need in near for s in need.subjects[:2]] + needs[0].subjects))


def _alternatives(question: str, line: Line) -> list[Json]:
    """Names with "or" between them each get a search: "Java or .NET"."""
    names = [topic for topic in line.topics if topic.is_name]
    if len(names) != 2 or len(line.topics) != 2 or not re.search(r"(?i)\bor\b", question):
        return []
    return [subjects.search_for([name], [], question) for name in names]


def _changed(last: SearchResult, line: Line, excluded: list[str]) -> Json:
    """What the line says outright wins over "easier" or "shorter"."""
    relative = _relative_change(line.action, last)
    if not (changes := relative | line.limits):
        return {}
    if line.action == "shorter":  # in "4 hours? Something faster", the time is the one too long
        changes["max_minutes"] = min(changes["max_minutes"], relative["max_minutes"])
    earlier = {name: getattr(last.asked, name) for name in SearchCourses.model_fields}
    return earlier | changes | {"exclude": ", ".join(filter(None, [last.asked.exclude, *excluded]))}


def _relative_change(action: str | None, last: SearchResult) -> Json:
    levels = [last.asked.level, *(level for course in last.courses for level in course.levels)]
    level = LEVELS.index(next((each for each in levels if each in LEVELS), LEVELS[0]))
    lengths = [course.minutes for course in last.courses if course.minutes] or [SHORT_MINUTES + 1]
    changes: dict[str | None, Json] = {
        "shorter": {"max_minutes": max(min(lengths[0], int(median(lengths))) - 1, 1)},
        "longer": {"max_minutes": None, "kind": "path"},
        "harder": {"level": LEVELS[min(level + 1, len(LEVELS) - 1)]},
        "easier": {"level": LEVELS[max(level - 1, 0)]},
    }
    return changes.get(action, {})


def _filled(arguments: Json) -> list[Json]:
    given = {name: value for name, value in arguments.items() if value}
    return [given] if given else []
