"""From a line's action to a tool call, or to a reply that needs no tool."""

import re
from collections.abc import Callable, Sequence
from statistics import median
from typing import NamedTuple

from coursebot.advisor.rules import phrases, subjects
from coursebot.advisor.rules.limits import SHORT_MINUTES
from coursebot.advisor.rules.line import FEW_WORDS, Line, read_line
from coursebot.advisor.session import Session
from coursebot.advisor.tools import SearchCourses
from coursebot.calling.fallback import Call
from coursebot.catalog.index import Index
from coursebot.catalog.records import LEVELS
from coursebot.common.json_values import Json
from coursebot.learner.plan import Plan
from coursebot.learner.timing import loose_deadline
from coursebot.ranking import spelling
from coursebot.ranking.lookup import exact_matches
from coursebot.ranking.search import SearchResult

_NAMED_ITEM = (
    r"(?i)(\S*microsoft\.com/\S+)"
    r"|^(?:what(?:'?s| is) in(?:side)?|tell me (?:more )?about|(?:details|info) \w+) (.+?)\W*$"
)


class Choice(NamedTuple):
    call: Call | None = None
    reply: str = ""  # the whole reply, if no tool is needed
    unread: Sequence[str] = ()  # words of the line that the call does not use
    asks_for_training: bool = True


class Asked(NamedTuple):
    question: str
    line: Line
    session: Session


def choose(question: str, session: Session, index: Index) -> Choice:
    """A call, or the whole reply if no tool is needed."""
    if (named := re.search(_NAMED_ITEM, question)) and (named[1] or exact_matches(named[2], index)):
        return Choice(Call("get_course", {"ref": named[1] or named[2]}))
    last = session.memory.latest(Plan, SearchResult)
    topic = last.goal if isinstance(last, Plan) else session.memory.topic
    line = read_line(question, index, len(session.last_list.items), topic)
    is_timed = "hours_per_week" in line.timing or (line.exams and line.timing)
    if line.action in (None, "search") and is_timed:
        line.action = "plan"
    line.action = line.action or _action_of_slots(line, index)
    if line.action == "refine" and any(topic.is_name for topic in line.topics):
        line.action = "search"
    elif line.action == "refine" and isinstance(last, Plan) and "exclude" in line.limits:
        line.action = "plan"
    chosen = _ACTIONS.get(line.action, _reply)(Asked(question, line, session))
    if isinstance(chosen, str):
        return Choice(reply=chosen)
    unread = line.unread + [topic.label for topic in line.topics if line.exams]
    asks = (
        line.exams
        or line.limits
        or len(question.split()) <= FEW_WORDS
        or phrases.speaks_of_training(question)
    )
    return Choice(chosen, "", unread if line.action == "plan" else (), bool(asks))


def _action_of_slots(line: Line, index: Index) -> str:
    """For a line that is like no example."""
    if line.exams:
        return "exam" if line.is_question and not line.limits else "search"
    if _is_surely_a_search(line, index):
        return "search"
    if len(line.topics) > 1 or len(line.unread) > FEW_WORDS:
        return "unsure"
    if line.items and not line.topics:
        return "item"
    return "refine" if line.limits else "unsure"


def _is_surely_a_search(line: Line, index: Index) -> bool:
    """With no phrase such as "teach me", one doubtful word in a sentence is not enough."""
    if any(topic.is_known_term for topic in line.topics):
        return True
    is_technical = any(subjects.is_technical(topic, index) for topic in line.topics)
    if line.is_about_this_chat and not is_technical:
        return False
    if sum(subjects.is_in_titles(topic, index) for topic in line.topics) > 1:
        return True
    if is_technical or any(spelling.repair(topic.label, index) for topic in line.topics):
        return len(line.topics) >= len(line.unread)
    return line.is_keywords and len(line.topics) > len(line.unread)


def _reply(asked: Asked, action: str = "") -> str:
    """The action's reply in the data file. {n} is the item that is meant, {date} the date."""
    line, session = asked.line, asked.session
    page = session.memory.looked_at
    current = (session.last_list.number_of(page.uid) or page.uid) if page else 1
    timing = loose_deadline(asked.question) | line.timing
    reply: str = phrases.known()["actions"][action or line.action]["reply"]
    numbers = " ".join(map(str, line.items)) or current
    return reply.format(n=numbers, date=timing.get("deadline", "DATE"), **phrases.known()["texts"])


def _search(asked: Asked) -> Call | str:
    question, line, session = asked
    arguments = subjects.search_for(line.topics, line.exams, question) | line.limits
    excluded = [subjects.as_typed([each], question) for each in line.limits.get("exclude", [])]
    last = session.memory.latest(SearchResult)
    if last and (line.action != "search" or not (line.topics or line.exams)):
        changes = line.limits | _relative_change(line.action, last)
        earlier = {name: getattr(last.asked, name) for name in SearchCourses.model_fields}
        arguments = changes and earlier | changes
        excluded = [*filter(None, [last.asked.exclude]), *excluded] if arguments else []
    elif not (line.topics or line.exams or "role" in line.limits):
        return _reply(asked, "no_subject")
    given = {name: v for name, v in (arguments | {"exclude": ", ".join(excluded)}).items() if v}
    return Call("search_courses", given) if given else _reply(asked, "unsure")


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


def _more(asked: Asked) -> Call:
    """Before any search, "what is next?" is about the saved plan."""
    return Call("more_courses" if asked.session.memory.latest(SearchResult) else "get_progress", {})


def _item(asked: Asked) -> Call | str:
    _, line, session = asked
    if len(line.items) > 1:
        return _reply(asked, "needs_model")
    if not line.items and (page := session.memory.looked_at):
        return Call("get_course", {"ref": page.uid})
    number = next(iter(line.items), 1)
    item = dict(enumerate(session.last_list.items, 1)).get(number)
    return Call("get_course", {"ref": item.uid if item else str(number)})


def _exam(asked: Asked) -> Call | str:
    code = asked.line.exams[0] if asked.line.exams else asked.session.planned_exam()
    return Call("get_course", {"ref": code}) if code else _reply(asked)


def _plan(asked: Asked) -> Call | str:
    question, line, session = asked
    memory, timing = session.memory, line.timing or loose_deadline(question)
    # Names in a list are goals of their own: "Fabric, Copilot and security".
    is_list = len(line.topics) > 1 and all(
        re.search(rf"(?i){re.escape(topic.label.split()[-1])}(,| and )", question)
        for topic in line.topics[:-1]
    )
    labels = [subjects.as_typed([topic.label], question) for topic in line.topics]
    goal = " ".join(line.exams) or (", " if is_list else " ").join(labels)
    goal = goal or " ".join(map(str, line.items))
    last = memory.latest(Plan, SearchResult)
    arguments: Json = {"goal": goal or memory.topic}
    if not goal and isinstance(last, Plan):
        arguments = last.asked
    is_new_timing = timing and isinstance(last, Plan)
    if not goal and line.refers_back and memory.looked_at and not is_new_timing:
        arguments = {"goal": memory.looked_at.uid}
    if "exclude" in line.limits:
        timing["skip"] = [*arguments.get("skip", []), *line.limits["exclude"]]
    given = {name: value for name, value in (arguments | timing).items() if value}
    return Call("make_study_plan", given) if "goal" in given else _reply(asked)


_ACTIONS: dict[str, Callable[[Asked], Call | str]] = {
    **dict.fromkeys(("search", "refine", "shorter", "longer", "harder", "easier"), _search),
    "more": _more,
    "item": _item,
    "exam": _exam,
    "plan": _plan,
    "progress": lambda _: Call("get_progress", {}),
}
