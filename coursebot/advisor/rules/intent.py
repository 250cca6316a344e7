"""Which tool a sentence calls for: a new search, a change to the last one, details or a plan."""

import re
from statistics import median
from typing import NamedTuple

from coursebot.advisor.rules.constraints import NUMBER, SHORT_MINUTES, read_number
from coursebot.advisor.rules.reader import read_search
from coursebot.catalog.index import Index
from coursebot.catalog.records import LEVELS, Course
from coursebot.common.text import Json
from coursebot.ranking.lookup import exact_matches
from coursebot.ranking.query import take_exams

_ORDINALS = ("first", "second", "third", "fourth", "fifth")
_POINTER = re.compile(
    rf"\b(?:the ({'|'.join(_ORDINALS)})(?: one| result| path| module| course|\W*$)"
    r"|(?:number |#)([1-5])\b|(?:it|that|this)(?: one| path| module)?\W*$)"
)
_DETAILS = re.compile(
    r"(?i)^(?:what(?:'s| is) in(?:side)?|tell me (?:more )?about"
    r"|(?:details|info) (?:on|of|for|about)) (.+?)\W*$"
)
_PACE = re.compile(rf"(?:at |with )?({NUMBER}) ?(?:hours?|hrs?|h) ?(?:a|per|each|every|/) ?week")
_DATE = r"\d{1,4}[-/.]\d\d?[-/.]\d{1,4}|\d\d? [a-z]+ \d{4}|[a-z]+ \d\d?,? \d{4}"
_PERIOD = re.compile(rf"\b(?:(?P<from>from|starting(?: on)?)|by|before|until|on) (?P<date>{_DATE})")
_CHANGES = re.compile(
    r"\b(?:(?P<shorter>shorter|quicker|too long)|(?P<longer>longer)"
    r"|(?P<harder>more advanced|harder|deeper|more difficult|too easy|too basic)"
    r"|(?P<easier>easier|simpler|more basic|less advanced|too hard|too advanced))\b(?! than)"
)


class Earlier(NamedTuple):
    """The last search, and what it found."""

    arguments: Json
    courses: list[Course]


def choose_call(question: str, index: Index, earlier: Earlier | None) -> tuple[str, Json] | None:
    lower = question.lower()
    if plan := _plan(lower, index, earlier):
        return "make_study_plan", plan
    if ref := _reference(question, index, earlier):
        return "get_course", {"ref": ref}

    search = read_search(re.sub(_CHANGES.pattern, " ", question, flags=re.IGNORECASE), index)
    if earlier and not search.keys() & {"query", "product"}:
        changes = _relative_change(lower, earlier) | search
        if "exclude" in search and (before := earlier.arguments.get("exclude")):
            changes["exclude"] = f"{before}, {search['exclude']}"
        search = changes and earlier.arguments | changes
    arguments = {name: value for name, value in search.items() if value}
    return ("search_courses", arguments) if arguments else None


def _relative_change(lower: str, earlier: Earlier) -> Json:
    changes: Json = {}
    levels = [earlier.arguments.get("level")] + [lv for c in earlier.courses for lv in c.levels]
    level = LEVELS.index(next(filter(None, levels), LEVELS[0]))
    lengths = [course.minutes for course in earlier.courses if course.minutes]
    for change in _CHANGES.finditer(lower):
        if change["shorter"]:
            usual = min(lengths[0], int(median(lengths))) if lengths else SHORT_MINUTES + 1
            changes["max_minutes"] = max(usual - 1, 1)
        elif change["longer"]:
            changes |= {"max_minutes": None, "kind": "path"}
        else:
            changes["level"] = LEVELS[min(level + 1, 2) if change["harder"] else max(level - 1, 0)]
    return changes


def _pointed_at(lower: str, earlier: Earlier | None) -> str | None:
    """The uid that "the second one" or "it" stands for."""
    if not (earlier and (pointer := _POINTER.search(lower))):
        return None
    at = _ORDINALS.index(pointer[1]) if pointer[1] else int(pointer[2] or 1) - 1
    return next((course.uid for course in earlier.courses[at:]), None)


def _reference(question: str, index: Index, earlier: Earlier | None) -> str | None:
    if link := re.search(r"\S*microsoft\.com/\S+", question):
        return link[0]
    if not (asked := _DETAILS.match(question)):
        return None
    codes, rest = take_exams(asked[1], index)
    is_item = exact_matches(asked[1], index) or (codes and not rest.strip())
    return asked[1] if is_item else _pointed_at(asked[1].lower(), earlier)


def _plan(lower: str, index: Index, earlier: Earlier | None) -> Json | None:
    pace = _PACE.search(lower)
    codes, _ = take_exams(lower, index)
    rest = _PERIOD.sub(" ", _PACE.sub(" ", lower)).strip()
    pointed = _pointed_at(rest, earlier)
    says_plan = re.search(r"\b(?:a|me|^) ?(?:\S+ )?(?:plan|schedule)\b", rest)
    if not (
        pace
        or re.search(r"\b(study|learning) (plan|schedule)", rest)
        or (says_plan and (codes or pointed))
    ):
        return None
    search = read_search(re.sub(r"\b(make|plan|schedule)\b", " ", rest), index)
    topic = " ".join(search[name] for name in ("product", "query") if name in search)
    goal = " ".join(codes) or pointed or topic or _pointed_at("it", earlier)
    plan: Json = {"goal": goal} | ({"hours_per_week": read_number(pace[1])} if pace else {})
    plan |= {"start" if m["from"] else "deadline": m["date"] for m in _PERIOD.finditer(lower)}
    return plan if goal else None
