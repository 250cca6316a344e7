"""Lines about jobs, and requests for a plan, with no model. docs/evaluation.md has the method."""

from collections import Counter
from datetime import UTC, datetime
from pathlib import Path

import time_machine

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


def judge_career(case, result):
    exams = {exam["code"] for exam in result.get("career", {}).get("exams", [])}
    exams |= {result["exam"]["code"]} if "exam" in result else set()
    is_right = {
        "list": "careers" in result,
        "career": not exams.isdisjoint(case.get("exams", [])),
        "plan": "weeks" in result and not set(result["exams"]).isdisjoint(case.get("exams", [])),
        "other": bool(result.get("courses")) and "career" not in result,
    }[case["do"]]
    has_result = any(result.get(key) for key in ("careers", "courses", "weeks", "uid", "next"))
    return "right" if is_right else "wrong" if has_result else "declined"


def judge_timing(case, plan):
    if not plan.get("weeks"):
        return "declined"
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
        return [JUDGES[file](case, turns.first_result(case["say"])) for case in read_lines(file)]


def shares(file):
    counts = Counter(verdicts(file))
    return {name: counts[name] / counts.total() for name in ("right", "declined", "wrong")}


def print_figures():
    print(f"\n{'Jobs and plans with no model':40}      Right   Declined      Wrong")
    for file in JUDGES:
        print(file.name.ljust(40), *(f"{share:10.2f}" for share in shares(file).values()))
