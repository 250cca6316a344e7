"""What a line asks for: a search, a change to the last one, details, a plan, or a short reply."""

import re
from collections.abc import Sequence
from statistics import median
from typing import NamedTuple

from coursebot.advisor.rules import template
from coursebot.advisor.rules.constraints import NUMBER, SHORT_MINUTES, read_number
from coursebot.advisor.rules.follow_ups import FollowUp, read_follow_up
from coursebot.advisor.rules.reader import read_search
from coursebot.advisor.rules.stop_list import is_seldom_a_subject, stop_words, topics_of
from coursebot.advisor.rules.timing import take_timing
from coursebot.advisor.session import Memory
from coursebot.advisor.tools import SearchCourses
from coursebot.catalog.index import Index
from coursebot.catalog.records import LEVELS
from coursebot.common.text import Json
from coursebot.learner.plan import Item
from coursebot.ranking.lookup import exact_matches
from coursebot.ranking.query import Topic, take_exams

_FEW_TOPICS = 3  # in a longer line, "two hours a day" is seldom a pace
_DETAILS = re.compile(
    r"(?i)^(?:what(?:'s| is) in(?:side)?|tell me (?:more )?about"
    r"|(?:details|info) (?:on|of|for|about)) (.+?)\W*$"
)
_ASKS_FOR_A_PLAN = re.compile(
    r"\b(?:study|learning|a|me a) (?:plan|schedule)\b(?= for| to| on|\W*$)"
    r"|\b(?:study|learning) (?:plan|schedule)"
)
_HOW_MANY = re.compile(
    rf"(?i)\btop (\d+)\b|(?:^|\b(?:me|list|show|find|need|want|the|best|top) )"
    rf"(?!an? |half)({NUMBER}) "
    r"(?=(?:[\w#.+-]+ ){0,3}(?:modules|paths|courses|results|options|certifications)\b)"
)
_CHANGES = re.compile(
    r"\b(?:(?P<shorter>shorter|quicker|too long)|(?P<longer>longer)"
    r"|(?P<harder>more advanced|harder|deeper|more difficult|too easy|too basic)"
    r"|(?P<easier>easier|simpler|more basic|less advanced|too hard|too advanced))\b(?! than)",
    re.IGNORECASE,
)


class Call(NamedTuple):
    tool: str
    arguments: Json
    unread: Sequence[str] = ()  # words of the line that the call does not use


def choose(question: str, index: Index, memory: Memory, listed: Sequence[Item]) -> Call | str:
    """A call, or the whole reply if no tool is needed."""
    if ref := _named_item(question, index):
        return Call("get_course", {"ref": ref})
    timing, rest = take_timing(" ".join(question.lower().split()))
    said = read_follow_up(rest)
    topics = topics_of(said.other_words, index)
    codes, _ = take_exams(rest, index)
    has_name = bool(codes) or any(topic.is_known_term for topic in topics)
    has_subject = has_name or (
        not (said.refers_back and memory.search)
        and any(_is_subject(t, said, index) for t in topics)
    )
    if len(topics) >= _FEW_TOPICS and not said.refers_back and said.position is None:
        has_subject = True  # though the catalog may not know it

    is_about_time = timing.keys() - {"start"} and (codes or len(topics) <= _FEW_TOPICS)
    if (
        is_about_time
        or _ASKS_FOR_A_PLAN.search(rest)
        or (said.kind == "plan" and (codes or not has_subject))
    ):
        goal, unread = _goal_in(rest, index, has_subject)
        return _plan(goal, said, timing, memory, listed, unread)
    is_search = (
        has_subject
        or _CHANGES.search(rest)
        or _HOW_MANY.search(rest)
        or _has_limits(question, said, index)
    )
    if not is_search and (reply := _follow_up(said, memory, listed)):
        return reply
    return _search(question, index, memory) or (
        template.NOT_UNDERSTOOD if memory.search else template.NO_SUBJECT
    )


def _is_subject(topic: Topic, said: FollowUp, index: Index) -> bool:
    if said.position is not None and topic.label in stop_words("english"):  # "go with 2"
        return False
    return bool(index.matching("title", topic.names)) and not is_seldom_a_subject(topic, index)


def _follow_up(said: FollowUp, memory: Memory, listed: Sequence[Item]) -> Call | str | None:
    number = _item_number(said, listed)
    if said.kind in template.REPLIES and not (said.kind == "thanks" and said.position is not None):
        return template.REPLIES[said.kind].format(
            n=_current(memory, listed) if said.position is None else number
        )
    if said.kind == "progress" or (said.kind == "more" and not (memory.search or said.position)):
        return Call("get_progress", {})  # "what is next?" before any search
    if said.position is not None:
        is_listed = 1 <= int(number) <= len(listed)
        return Call("get_course", {"ref": listed[int(number) - 1].uid if is_listed else number})
    if said.kind == "more":
        return Call("more_courses", {})
    asks_for_details = said.kind == "details" or said.other_words[-2:-1] == ["in"]
    if asks_for_details and (current := memory.looked_at or next(iter(listed), None)):
        return Call("get_course", {"ref": current.uid})
    return template.NOT_UNDERSTOOD if said.refers_back and memory.search else None


def _item_number(said: FollowUp, listed: Sequence[Item]) -> str:
    return str(len(listed) if said.position == -1 else said.position)


def _current(memory: Memory, listed: Sequence[Item]) -> str:
    """What to type for "it": the item last looked at, or else the first."""
    uids = [item.uid for item in listed]
    if not (item := memory.looked_at):
        return "1"
    return str(uids.index(item.uid) + 1) if item.uid in uids else item.uid


def _plan(
    goal: str,
    said: FollowUp,
    timing: Json,
    memory: Memory,
    listed: Sequence[Item],
    unread: list[str],
) -> Call | str:
    arguments: Json = {"goal": goal}
    if not goal and said.position is not None:
        arguments["goal"] = _item_number(said, listed)
    elif not goal and memory.plan_arguments and timing:
        arguments = dict(memory.plan_arguments)
    elif not goal and memory.looked_at and said.refers_back:
        arguments["goal"] = memory.looked_at.uid
    elif not goal and memory.search:
        arguments["goal"] = memory.topic
    elif not goal:
        arguments |= memory.plan_arguments
    if not arguments["goal"]:
        return template.NO_GOAL
    return Call(
        "make_study_plan", {k: v for k, v in (arguments | timing).items() if v is not None}, unread
    )


def _goal_in(text: str, index: Index, has_subject: bool) -> tuple[str, list[str]]:
    """The exam or topic to plan, if the line has one, and the words that are not used."""
    codes, rest = take_exams(text, index)
    unused = [topic.label for topic in topics_of(read_follow_up(rest).other_words, index)]
    times = re.findall(r"\b(?:\d+ )?(?:hour|day|week|month)s?\b", rest)
    if codes:
        return " ".join(codes), list(dict.fromkeys(times + unused))
    if has_subject or (
        unused and re.search(rf"\bplan (?:(?:for|on) (?:\w+ ){{0,2}})?{re.escape(unused[0])}", rest)
    ):
        search = read_search(re.sub(r"\b(make|create|plan|schedule)\b", " ", text), index)
        return " ".join(search[name] for name in ("product", "query") if name in search), times
    return "", list(dict.fromkeys(times + unused))


def _has_limits(question: str, said: FollowUp, index: Index) -> bool:
    """Whether the line limits a search. "Under 30 minutes" does, and its 30 is not an item."""
    found = read_search(question, index).keys()
    others = found & {"level", "exclude", "kind", "role"}
    return "max_minutes" in found or bool(others and said.position is None)


def _search(question: str, index: Index, memory: Memory) -> Call | None:
    how_many = _HOW_MANY.search(question)
    search = read_search(_CHANGES.sub(" ", _HOW_MANY.sub(" ", question, count=1)), index)
    if how_many:
        search["limit"] = round(read_number((how_many[1] or how_many[2]).lower()))
    if memory.search and not search.keys() & {"query", "product"}:
        earlier = {name: getattr(memory.search, name) for name in SearchCourses.model_fields}
        changes = _relative_change(question, memory) | search
        if "exclude" in search and earlier["exclude"]:
            changes["exclude"] = f"{earlier['exclude']}, {search['exclude']}"
        search = changes and earlier | changes
    arguments = {name: value for name, value in search.items() if value}
    return Call("search_courses", arguments) if arguments else None


def _relative_change(question: str, memory: Memory) -> Json:
    changes: Json = {}
    courses = memory.results.courses if memory.results else []
    levels = [
        memory.search.level if memory.search else "",
        *(lv for c in courses for lv in c.levels),
    ]
    level = LEVELS.index(next((each for each in levels if each in LEVELS), LEVELS[0]))
    lengths = [course.minutes for course in courses if course.minutes]
    for change in _CHANGES.finditer(question):
        if change["shorter"]:
            usual = min(lengths[0], int(median(lengths))) if lengths else SHORT_MINUTES + 1
            changes["max_minutes"] = max(usual - 1, 1)
        elif change["longer"]:
            changes |= {"max_minutes": None, "kind": "path"}
        else:
            changes["level"] = LEVELS[min(level + 1, 2) if change["harder"] else max(level - 1, 0)]
    return changes


def _named_item(question: str, index: Index) -> str | None:
    if link := re.search(r"\S*microsoft\.com/\S+", question):
        return link[0]
    if not (asked := _DETAILS.match(question)):
        return None
    codes, rest = take_exams(asked[1], index)
    return asked[1] if exact_matches(asked[1], index) or (codes and not rest.strip()) else None
