"""The arguments of make_study_plan for a sentence, or for the text of /plan."""

import re
from datetime import date

from coursebot.advisor.rules import phrases, subjects
from coursebot.advisor.rules.context import Context
from coursebot.advisor.rules.line import Line, read_line
from coursebot.common.dates import EVERY_DAY, days_as_text
from coursebot.common.errors import UsageError
from coursebot.common.json_values import Json
from coursebot.learner.planning.plan import Plan
from coursebot.learner.planning.request import PlanRequest
from coursebot.learner.times.timing import MARKS, Timing

_UP_TO_THE_GOAL = r"(?i)^.*?\b(?:plan|schedule)\b(?: for| of| out|:)? "


def plan_arguments(text: str, context: Context) -> Json:
    """For /plan. With no times and nothing to skip, the text is the goal, as in the shell."""
    line = read_line(f"plan {text}", context)
    is_only_a_goal = not (
        timing_arguments(line.timing) or line.timing.questions or "exclude" in line.limits
    )
    if text and ((is_only_a_goal and not line.career and not line.items) or context.is_title(text)):
        return {"goal": text}
    if line.timing.questions:
        raise UsageError(" ".join(line.timing.questions), hint=phrases.text("ask_again"))
    if "goal" not in (arguments := arguments_for(f"plan {text}", line, context)):
        raise UsageError("There is nothing to plan yet.", hint="Use /plan N, or /plan AZ-104.")
    return arguments


def arguments_for(question: str, line: Line, context: Context) -> Json:
    """A line with no goal changes the last plan, or plans what was last shown."""
    last, times = context.last, timing_arguments(line.timing)
    skip = [subjects.as_typed([each], question) for each in line.limits.get("exclude", [])]
    numbers = list(map(str, line.items))
    if (
        isinstance(last, Plan)
        and numbers
        and re.search(r"(?i)\b(?:skip|drop|remove|without|leave out)\b", question)
    ):
        skip, numbers = skip + numbers, []
    goal = _goal(question, line, context) or " ".join(numbers)
    looked_at = context.career or context.looked_at
    arguments: Json = {"goal": goal or context.career or _searched_for(context) or looked_at}
    if not goal and isinstance(last, Plan):
        arguments = _request_arguments(last.saved.request)
    is_a_change = (times or skip) and isinstance(last, Plan)
    if not goal and line.refers_back and looked_at and not is_a_change:
        arguments = {"goal": looked_at}
    if line.timing.has_no_deadline:
        arguments |= {"deadline": None, "fit": None}
    added = {
        "skip": [*arguments.get("skip", []), *skip],
        "off": [*arguments.get("off", []), *times.get("off", [])],
    }
    arguments |= times | added
    arguments["fit"] = arguments.get("fit") and bool(arguments.get("deadline"))
    return {name: value for name, value in arguments.items() if value}


def timing_arguments(timing: Timing) -> Json:
    arguments = {
        "hours_per_week": timing.hours,
        "start": timing.start and str(timing.start),
        "deadline": timing.deadline and str(timing.deadline),
        "days": timing.days and days_as_text(timing.days),
        "off": list(map(str, timing.off)),
        "fit": timing.fit,
    }
    return {name: value for name, value in arguments.items() if value}


def _request_arguments(request: PlanRequest) -> Json:
    start = None if request.start == date.today() else request.start
    days = None if request.days == EVERY_DAY else request.days
    timing = Timing(
        "", request.hours, days, start, request.deadline, list(request.off), fit=request.fit
    )
    return {
        "goal": ", ".join(request.goals),
        "skip": list(request.skip),
        **timing_arguments(timing),
    }


def _goal(question: str, line: Line, context: Context) -> str:
    if title := _title_in(question, line, context):
        return title
    if line.exams:
        return " ".join(line.exams)
    if line.career:
        return _at_level(line.career.name, line.limits.get("level"))
    topics = [t for at, t in enumerate(line.topics) if at or t.label != "plan"]
    if isinstance(context.last, Plan) and line.has_times:  # as in "I can manage 10 hours a week"
        topics = [topic for topic in topics if subjects.is_technical(topic, context.vocabulary)]
    # Names in a list are goals of their own: "Fabric, Copilot and security".
    is_list = len(topics) > 1 and all(
        re.search(rf"(?i){re.escape(topic.label.split()[-1])}(,| and )", question)
        for topic in topics[:-1]
    )
    labels = [subjects.as_typed([topic.label], question) for topic in topics]
    return (", " if is_list else " ").join(labels)


def _searched_for(context: Context) -> str:
    search = context.last_search
    if search and search.career and search.career.name == context.topic:
        return _at_level(context.topic, search.asked.level)
    return context.topic


def _at_level(career: str, level: str | None) -> str:
    return f"{career} for a beginner" if level == "beginner" else career


def _title_in(question: str, line: Line, context: Context) -> str | None:
    """An exact title, uid or address between the word "plan" and the first time."""
    said = re.sub(_UP_TO_THE_GOAL, "", question).split()
    most = len(re.split(MARKS, re.sub(_UP_TO_THE_GOAL, "", line.timing.rest))[0].split())
    texts = (" ".join(said[:length]).strip(" ,\"'") for length in range(most, max(most - 4, 0), -1))
    return next(
        (text for text in texts if re.search(r"\S[ .:]\S", text) and context.is_title(text)), None
    )
