"""From a line's action to tool calls, or to a reply that needs no tool."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from coursebot.advisor.rules import jobs, phrases, planning, searching, subjects
from coursebot.advisor.rules.context import Context
from coursebot.advisor.rules.line import FEW_WORDS, Line, read_line
from coursebot.calling.fallback import Call
from coursebot.catalog.index import Index
from coursebot.learner.planning.plan import Plan
from coursebot.ranking import spelling

_NAMED_ITEM = (
    r"(?i)(\S*microsoft\.com/\S+)"
    r"|^(?:what(?:'?s| is) in(?:side)?|tell me (?:more )?about|(?:details|info) \w+) (.+?)\W*$"
)
_SCORE = (
    r"(?i)\b(?:scored?|got|result|achieved|managed)\b[^.?!]{0,40}?"
    r"\b(\d{1,3}) ?(?:%|percent|per cent)"
)
_STARTS_WITH_PLAN = r"(?i)plan (?!an?d? )"  # "Plan and implement ..." is a title
_NO_SEARCH = ("unsure", "no_subject")
# Actions that an exam, a career or a time in the same line may overrule.
_OPEN = (None, "search", "refine", "exam", "more", "item", "thanks", "greeting", "help")


class Choice(NamedTuple):
    calls: Sequence[Call] = ()
    reply: str = ""  # the whole reply, if no tool is needed
    unread: Sequence[str] = ()  # words of the line that the calls do not use
    reason: str | None = None  # for the trace
    asks_for_training: bool = True


class Asked(NamedTuple):
    question: str
    line: Line
    context: Context


def choose(question: str, context: Context) -> Choice:
    named = re.search(_NAMED_ITEM, question)
    if named and (named[1] or context.is_title(named[2])):
        return _call("get_course", ref=named[1] or named[2])
    asked = Asked(question, line := read_line(question, context), context)
    line.action = _action(asked)
    choice = _ACTIONS.get(line.action, _reply)(asked)
    is_short = len(question.split()) <= FEW_WORDS
    has_slots = bool(line.exams or line.career or line.limits)
    asks = has_slots or is_short or phrases.has_word_of("training", question)
    return choice._replace(asks_for_training=asks)


def _action(asked: Asked) -> str:
    """The examples decide, unless the line's slots say more than they do."""
    question, line, context = asked
    if re.search(_SCORE, question) and not (line.asks_for_a_plan and (line.exams or line.career)):
        return "score"
    if _starts_a_plan(asked) or _changes_the_plan(asked):
        return "plan"
    if line.action == "progress" and line.exams and not context.has_saved_plan:
        return "plan" if line.has_times else "search"
    if line.action in ("plan", "writing_task") and line.career:
        return line.action
    if line.career and (line.is_an_aim or line.action in _OPEN):
        return "search"
    if line.asks_for_jobs and not (line.exams or line.items or _names_a_technology(asked)):
        return "careers"
    return line.action or _action_of_slots(line, context.vocabulary)


def _starts_a_plan(asked: Asked) -> bool:
    question, line, _ = asked
    has_goal, is_open = bool(line.exams or line.career), line.action in _OPEN
    if is_open and re.match(_STARTS_WITH_PLAN, question):
        return True
    if has_goal and line.asks_for_a_plan and line.action != "move_deadline":
        return is_open or line.has_times or bool(line.timing.questions)
    is_story = len(question.split()) > searching.LONGEST_REQUEST
    has_pace = bool(line.timing.hours) and not is_story
    return line.action in (None, "search") and (has_pace or (has_goal and line.has_times))


def _changes_the_plan(asked: Asked) -> bool:
    """Just after a plan, a line with a time or a "without", and no new subject."""
    _, line, context = asked
    if not isinstance(context.last, Plan) or line.topics or line.exams or line.career:
        return False
    is_a_change = line.has_times or line.timing.has_no_deadline or "exclude" in line.limits
    return is_a_change and line.action in (None, "refine")


def _names_a_technology(asked: Asked) -> bool:
    return any(
        subjects.is_technical(topic, asked.context.vocabulary) and not jobs.is_a_field(topic.label)
        for topic in asked.line.topics
    )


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
    return line.is_only_keywords and len(line.topics) > len(line.unread)


def _call(tool: str, **arguments: object) -> Choice:
    return Choice([Call(tool, arguments)])


def _reply(asked: Asked, action: str = "") -> Choice:
    """The action's reply in the data file, with what the line names put into it."""
    question, line, context = asked
    uids = [item and item.uid for item in context.numbered]
    current: object = "next" if context.is_about_saved_plan and line.action == "finished" else 1
    if context.looked_at and not context.is_about_saved_plan:
        current = (
            uids.index(context.looked_at) + 1 if context.looked_at in uids else context.looked_at
        )
    score = re.search(_SCORE, question)
    facts = {
        "n": " ".join(map(str, line.items)) or current,
        "date": line.timing.deadline or "DATE",
        "percent": score[1] if score else "",
        "exam": f" {line.exams[0]}" if line.exams else "",
        "flags": _as_flags(asked),
    }
    reply: str = phrases.known()["actions"][action or line.action]["reply"]
    return Choice(reply=reply.format(**facts, **phrases.known()["texts"]))


def _as_flags(asked: Asked) -> str:
    arguments = planning.timing_arguments(asked.line.timing)
    arguments.pop("start", None)  # a replan has no such option
    flags = ["--fit"] if arguments.pop("fit", False) else []
    for name, value in (arguments | {"skip": asked.line.limits.get("exclude", [])}).items():
        for each in value if isinstance(value, list) else [value]:
            flags += [f"--{name.replace('_', '-')}", f'"{each}"' if " " in str(each) else str(each)]
    return " ".join(flags)


def _search(asked: Asked) -> Choice:
    question, line, context = asked
    found = searching.Searches([])
    if line.action not in _NO_SEARCH:
        found = searching.searches_for(question, line, context)
    if not found.calls and line.action in (*_NO_SEARCH, "search") and not line.is_about_this_chat:
        found = searching.told_problem(line, context)
    if not found.calls:
        return _reply(
            asked, "unsure" if context.last_search or line.action == "unsure" else "no_subject"
        )
    need = found.need
    reason = (
        need
        and f'The line is like this entry of needs.txt: "{need.told}" ({"; ".join(need.subjects)}).'
    )
    return Choice([Call("search_courses", arguments) for arguments in found.calls], reason=reason)


def _more(asked: Asked) -> Choice:
    """Before any search, "what is next?" is about the saved plan."""
    return _call("more_courses" if asked.context.last_search else "get_progress")


def _item(asked: Asked) -> Choice:
    _, line, context = asked
    if len(line.items) > 1:
        return _reply(asked, "needs_model")
    if not line.items and context.looked_at:
        return _call("get_course", ref=context.looked_at)
    number = next(iter(line.items), 1)
    item = dict(enumerate(context.numbered, 1)).get(number)
    return _call("get_course", ref=item.uid if item else str(number))


def _exam(asked: Asked) -> Choice:
    code = asked.line.exams[0] if asked.line.exams else asked.context.planned_exam
    return _call("get_course", ref=code) if code else _reply(asked)


def _plan(asked: Asked) -> Choice:
    question, line, context = asked
    if line.timing.questions:
        return Choice(reply=" ".join([*line.timing.questions, phrases.text("ask_again")]))
    if "goal" not in (arguments := planning.arguments_for(question, line, context)):
        return _reply(
            asked, "change_saved_plan" if context.has_saved_plan and _as_flags(asked) else ""
        )
    unread = line.unread + [topic.label for topic in line.topics if line.exams or line.career]
    return _call("make_study_plan", **arguments)._replace(unread=unread)


_ACTIONS: dict[str, Callable[[Asked], Choice]] = {
    **dict.fromkeys(
        ("search", "refine", "shorter", "longer", "harder", "easier", *_NO_SEARCH), _search
    ),
    "more": _more,
    "item": _item,
    "exam": _exam,
    "plan": _plan,
    "progress": lambda _: _call("get_progress"),
    "careers": lambda _: _call("list_careers"),
}
