"""Chat lines with no model, judged by what they lead to. docs/evaluation.md has the method."""

import contextlib
import io
import os
import re
from collections import Counter
from pathlib import Path
from statistics import mean, median
from unittest.mock import patch

from coursebot import Conversation
from coursebot.cli.dispatch import run
from tests.standins.learn import LearnServer
from tests.support import (
    QUESTIONS,
    REAL_REPLY,
    ROOT,
    SAMPLE_2026,
    SHARED,
    clean_environment,
    encoder_folder,
    read_lines,
)

VERDICTS = ("right", "offered", "declined", "wrong")
TURNS = QUESTIONS.with_name("turns.jsonl")
OWN_TURNS = Path(__file__).with_name("own_turns.jsonl")


def _home():
    """It is kept between runs, so that each catalog is encoded once."""
    (folder := ROOT / ".cache" / f"home-{os.environ.get('PYTEST_XDIST_WORKER', 'eval')}").mkdir(
        parents=True, exist_ok=True
    )
    return folder


@contextlib.contextmanager
def learner(catalog, plan=None, *, by_meaning=True):
    """A conversation with no model, as a new learner has it. Only the catalog's index is kept."""
    home = _home()
    settings = clean_environment(COURSEBOT_HOME=str(home), COURSEBOT_CATALOG_URL=str(catalog))
    settings["COURSEBOT_ENCODER"] = str((by_meaning and encoder_folder()) or "none")
    with patch.dict(os.environ, settings, clear=True), contextlib.chdir(home):
        (home / "plan.json").unlink(missing_ok=True)
        if plan:
            with (
                contextlib.redirect_stdout(io.StringIO()),
                contextlib.redirect_stderr(io.StringIO()),
            ):
                assert run(["plan", plan, "--save"]) == 0
        yield Conversation(provider="none")


@contextlib.contextmanager
def learner_with_guides():
    """On the 2026 sample, with its study guides."""
    with LearnServer({}) as site, learner(SAMPLE_2026):
        site.guides, os.environ["COURSEBOT_SITE_URL"] = real_guides(), site.url
        yield


def real_guides():
    files = (SHARED / "data" / "study-guides").glob("*-*.md")
    return {file.stem.upper(): file.read_bytes().decode() for file in files}


def first_result(line):
    """Of a first turn, inside `learner`. Empty if the turn had no call."""
    calls = Conversation(provider="none").ask(line).calls
    return calls[-1].result if calls else {}


def judge(case):
    """Return "right", "offered", "declined" or "wrong", and the turn."""
    with learner(REAL_REPLY, "AZ-104" if case["setting"] == "saved_plan" else None) as conversation:
        earlier = []
        if case["setting"] == "after_search":
            earlier = conversation.ask("I want to learn Python").calls[0].result["courses"]
        if case["setting"] == "after_plan":
            conversation.ask("make me a plan for AZ-104")
        turn = conversation.ask(case["line"])
    result = turn.calls[-1].result if turn.calls else {}
    if not (
        result.get("careers")
        or result.get("courses")
        or result.get("uid")
        or result.get("weeks")
        or result.get("next")
    ):
        result = {}
    expected = [case["expect"], *filter(None, [case["expect"].get("or")])]
    if any(_is_right(each, result, earlier) for each in expected):
        return "right", turn
    if result:
        return "wrong", turn
    commands = [offer.command for offer in turn.offers[:3]]
    is_offered = any(_is_offered(each, command) for each in expected for command in commands)
    return "offered" if is_offered else "declined", turn


def _is_offered(expect, command):
    name, _, rest = command.partition(" ")
    first = rest.partition(" ")[0]
    match expect["do"]:
        case "search" | "more":
            return name == expect["do"]
        case "item":
            return name == "info" and first == str(expect["number"])
        case "plan":
            goal = str(expect.get("number") or expect.get("goal"))
            return name == "plan" and (first == "GOAL" or _has(goal, rest))
        case "progress":
            return command in ("status", "status --all")
        case "exam":
            return name in ("info", "ready") and first == expect["code"]
    return False


def _is_right(expect, result, earlier):
    courses = result.get("courses", [])
    listed = earlier[expect["number"] - 1] if "number" in expect else {}
    match expect["do"]:
        case "say":
            return not result
        case "search":
            return _fits_search(expect, courses, earlier)
        case "more":
            is_new = {c["uid"] for c in courses}.isdisjoint(c["uid"] for c in earlier)
            return is_new and any(_has("python", f"{c['title']} {c['summary']}") for c in courses)
        case "item":
            return result.get("uid") == listed["uid"]
        case "plan":
            return "weeks" in result and _fits_plan(expect, result, listed)
        case "progress":
            return "next" in result
        case "exam":
            return result.get("exam", {}).get("code") == expect["code"]


def _fits_search(expect, courses, earlier):
    def usual_length(some):
        return median(course["minutes"] or 0 for course in some)

    first = courses[:3]
    return (
        any(_has(expect["title"], course["title"]) for course in first)
        and not any(_has(expect.get("not_title", "^$"), course["title"]) for course in first)
        and all(course["kind"] == expect.get("kind", course["kind"]) for course in courses)
        and all((c["minutes"] or 0) <= expect.get("max_minutes", 10**6) for c in courses)
        and _has(expect.get("level", ""), " ".join(first[0]["levels"]))
        and not (expect.get("shorter") and usual_length(courses) >= usual_length(earlier))
    )


def _fits_plan(expect, plan, listed):
    goal = re.escape(listed["title"]) if listed else expect["goal"]
    return (
        _has(goal, f"{plan['goal']}\n{plan['weeks'][0]['items'][0]['title']}")
        and not _has(expect.get("not_goal", "^$"), plan["goal"])
        and plan["hours_per_week"] == expect.get("hours_per_week", plan["hours_per_week"])
        and bool(plan.get("deadline") or not expect.get("deadline"))
    )


def _has(pattern, text):
    return bool(re.search(pattern, text, re.IGNORECASE))


def shares(file):
    verdicts = Counter(judge(case)[0] for case in read_lines(file))
    return {name: verdicts[name] / verdicts.total() for name in VERDICTS}


def share_of_subjects_searched():
    """Of the short labelled questions, which name a subject, a product or a job."""
    questions = read_lines(QUESTIONS.with_name("short-2021.jsonl"))
    questions += read_lines(QUESTIONS.with_name("short-2026.jsonl"))
    with learner(REAL_REPLY):
        return mean("courses" in first_result(question["question"]) for question in questions)


def print_figures():
    print(f"\n{'Chat lines with no model':40}", *(f"{name:>10}" for name in VERDICTS))
    for file in (TURNS, OWN_TURNS):
        print(file.name.ljust(40), *(f"{share:10.2f}" for share in shares(file).values()))
    print(f"Plain subjects that are searched: {share_of_subjects_searched():.2f}")
