"""From the first question to the renewal, with the clock moved on."""

from datetime import UTC, date, datetime, timedelta
from functools import partial

import pytest
import time_machine

from tests import madeup
from tests.standins.model import answer, call, results_in

pytestmark = pytest.mark.slow

MONDAY = datetime(2027, 1, 4, 12, tzinfo=UTC)


@pytest.fixture
def clock():
    with time_machine.travel(MONDAY) as traveller:
        yield traveller


def status(run):
    return run("status", "--json", "--offline").json


def study_to_the_end(run, clock):
    """Each day's work on that day. Returns the weekdays on which there was some."""
    days = set()
    while (now := status(run))["next"]:
        if now["today"]:
            days.add(date.today().strftime("%a"))
            assert run("done", "--offline", *(item["uid"] for item in now["today"])).code == 0
        clock.shift(timedelta(days=1))
    return days


def test_a_nurse_chooses_a_job_in_data_studies_on_her_free_days_and_passes(meaning, run, clock):
    choosing = [
        "careers",
        "--json",
        "--offline",
        "--coding",
        "some",
        "--like",
        "charts and numbers",
    ]
    assert run(*choosing).json["careers"][0]["name"] == "Data analyst"
    week = ["--days", "mon=2,tue=4,sat=6", "--deadline", "in 8 weeks"]
    assert run("plan", "--offline", "Data analyst", *week, "--save").code == 0
    assert study_to_the_end(run, clock) == {"Mon", "Tue", "Sat"}

    run("chat", "--offline", "--yes", stdin="I passed PL-300!")
    now = status(run)
    assert now["standing"] == "passed" and not now["steps"] and not now["next"]
    assert now["renewals"] == [{"code": "PL-300", "due": str(date.today() + timedelta(365))}]
    assert "careers" in run("status", "--offline").out
    assert run("plan", "--offline", "Data engineer", "--save").code == 0


@pytest.mark.parametrize("has_model", [False, True])
def test_an_administrator_fails_once_passes_and_renews(request, learn, run, clock, has_model):
    def do(command, tool_call):
        if has_model:
            server = request.getfixturevalue("server")
            server.replies(tool_call, answer("Done."))
            (turn,) = run("chat", "--json", "--yes", stdin="please").lines
            assert results_in(server.bodies[-1])[-1].get("saved"), turn
        else:
            outcome = run("chat", stdin=f"/{command}")
            assert "Error" not in outcome.err, outcome.err

    passed = partial(call, "record_exam", exam="AZ-104", result="passed")
    learn.catalogs["en-us"] = catalog = madeup.catalog()
    catalog["courses"][0]["course_number"] = "AZ-104T00"
    learn.guides["AZ-104"] = madeup.guide("AZ-104")
    terms = {"days": "weekdays=1,weekends=2", "deadline": "in six weeks"}
    do(
        'plan AZ-104 --days weekdays=1,weekends=2 --deadline "in six weeks" --save',
        call("make_study_plan", goals=["AZ-104"], **terms, save=True),
    )
    book = next(s["title"] for s in run("status", "--json").json["steps"] if "Book" in s["title"])
    do(f"done {book}", call("record_progress", finished=[book]))
    while (now := run("status", "--json").json)["next"]:
        do("done next", call("record_progress", finished=["next"]))
        clock.shift(timedelta(days=2))

    clock.move_to(MONDAY + timedelta(weeks=6))
    scores = ["connect=85", "workloads=35"]
    do(
        'ready --failed --score connect=85 --score workloads=35 --deadline "in five weeks"',
        call("record_exam", result="failed", area_scores=scores, retake="in five weeks"),
    )
    now = run("status", "--json").json
    assert now["deadline"] == str(date.today() + timedelta(weeks=5))
    assert {item["uid"] for item in now["next"]} == {"demo.pods", "demo.dns"}

    clock.shift(timedelta(weeks=5, days=1))
    do("done AZ-104 --date yesterday", passed(date="yesterday"))
    now = run("status", "--json").json
    yesterday = date.today() - timedelta(1)
    due = yesterday.replace(year=yesterday.year + 1)
    assert "AZ-305" in [each["code"] for each in now["next_exams"]]
    assert now["renewals"] == [{"code": "AZ-104", "due": str(due)}]
    assert "behind" not in run("status").out

    run("status", "--clear", "--yes")
    clock.shift(timedelta(days=400))
    assert f"was to be renewed by {due}" in run("status").out
    do("done AZ-104 --date today", passed(date="today"))
    assert run("status", "--json").json["renewals"][0]["due"] > str(date.today())
