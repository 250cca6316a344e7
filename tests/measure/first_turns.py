"""Lines about jobs, and requests for a plan, with no model. docs/evaluation.md has the method."""

import shlex
from collections import Counter
from datetime import UTC, datetime
from pathlib import Path

import time_machine

from coursebot import Conversation
from coursebot.catalog.careers import career_named
from tests.measure import turns
from tests.support import QUESTIONS, read_lines

TODAY = datetime(2027, 1, 6, 12, tzinfo=UTC)  # the day for which the plans were labelled
DEFAULTS = {
    "hours": 5,
    "days": ["mon", "tue", "wed", "thu", "fri", "sat", "sun"],
    "start": "2027-01-06",
    "deadline": None,
    "off": [],
}


def judge_career(case, turn):
    result = turn.calls[-1].result if turn.calls else {}
    exams = {exam["code"] for exam in result.get("career", {}).get("exams", [])}
    exams |= {result["exam"]["code"]} if "exam" in result else set()
    is_right = {
        "list": "careers" in result,
        "career": not exams.isdisjoint(case.get("exams", [])),
        "plan": "weeks" in result and not set(result["exams"]).isdisjoint(case.get("exams", [])),
        "other": bool(result.get("courses")) and "career" not in result,
    }[case["do"]]
    has_result = any(result.get(key) for key in ("careers", "courses", "weeks", "uid", "next"))
    if is_right or has_result:
        return "right" if is_right else "wrong"
    is_offered = any(_fits_career(case, offer.command) for offer in turn.offers[:3])
    return "offered" if is_offered else "declined"


def _fits_career(case, command):
    name, subject, *_ = [*shlex.split(command), ""]
    career = career_named(subject)
    exams = {exam.code for exam in career.exams} if career else set(subject.split(", "))
    has_the_exam = not exams.isdisjoint(case.get("exams", []))
    return {
        "list": name == "careers",
        "career": name in ("search", "info") and has_the_exam,
        "plan": name == "plan" and (has_the_exam or subject == "GOAL"),
        "other": name == "search" and subject != "WORDS" and not career,
    }[case["do"]]


def judge_timing(case, turn):
    """Any offer of a plan counts, because its form asks for the times."""
    plan = turn.calls[-1].result if turn.calls else {}
    if not plan.get("weeks"):
        is_offered = any(offer.command.startswith("plan ") for offer in turn.offers[:3])
        return "offered" if is_offered else "declined"
    used = {name: plan.get(name) for name in DEFAULTS} | {"hours": plan["hours_per_week"]}
    if plan["deadline"] and "hours" not in case:  # a deadline may raise a pace that was not stated
        used["hours"] = min(used["hours"], DEFAULTS["hours"])
    if all(value == case.get(name, DEFAULTS[name]) for name, value in used.items()):
        return "right"
    is_only_missed = all(v in (case.get(name), DEFAULTS[name]) for name, v in used.items())
    return "declined" if is_only_missed else "wrong"


JUDGES = {
    QUESTIONS.with_name("careers.jsonl"): judge_career,
    Path(__file__).with_name("own_careers.jsonl"): judge_career,
    QUESTIONS.with_name("timing.jsonl"): judge_timing,
    Path(__file__).with_name("own_timing.jsonl"): judge_timing,
}


def verdicts(file):
    with time_machine.travel(TODAY), turns.learner_with_guides():
        return [
            JUDGES[file](case, Conversation(provider="none").ask(case["say"]))
            for case in read_lines(file)
        ]


def shares(file):
    counts = Counter(verdicts(file))
    return {name: counts[name] / counts.total() for name in turns.VERDICTS}


def print_figures():
    print(f"\n{'Jobs and plans with no model':40}      Right    Offered   Declined      Wrong")
    for file in JUDGES:
        print(file.name.ljust(40), *(f"{share:10.2f}" for share in shares(file).values()))
