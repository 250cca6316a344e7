"""Nothing false is recorded: evidence goes by its day, and an empty change says so."""

import json
from datetime import UTC, date, datetime, timedelta

import pytest
import time_machine

from coursebot.learner.profile import renewal
from tests import madeup


@pytest.fixture(autouse=True)
def new_year(learn):
    learn.guides["AZ-700"] = madeup.guide()
    with time_machine.travel(datetime(2027, 1, 4, 12, tzinfo=UTC)):
        yield


def ready(run, *args, **options):
    return run("ready", "AZ-700", "--json", *args, **options).json


def due(run):
    return [each["due"] for each in run("status", "--json").json["renewals"]]


def test_the_score_of_the_newest_day_decides(run):
    ready(run, "--score", 85, "--score", "connect=90", "--score", "workloads=60")
    now = ready(run, "--score", 40, "--score", "connect=10", "--date", "2026-11-04")
    assert [score["percent"] for score in now["scores"] if not score["area"]] == [40, 85]
    assert now["weakest"][0] == "Run Kubernetes pods"
    assert "last score 85%" in run("ready", "AZ-700").out


def test_an_older_score_does_not_replace_a_rating(run):
    ready(run, "--rate", stdin="2\n2\n2\n0\n0\n")
    now = ready(run, "--score", "connect=10", "--score", "workloads=99", "--date", "2026-11-04")
    assert now["weakest"][0] == "Run Kubernetes pods"


@pytest.mark.parametrize(
    ("days", "expiry"),
    [
        (["2026-03-01"], "2027-03-01"),
        (["2026-03-01", "2026-09-05"], "2028-03-01"),
        (["2026-09-05", "2026-03-01"], "2028-03-01"),
        (["2024-03-01", "2024-12-01", "2026-02-01"], "2027-03-01"),
        (["2024-03-01", "2026-06-01"], "2027-06-01"),  # it had expired, so this is a new pass
        (["2026-03-01", "2026-03-10"], "2027-03-10"),  # too early for a renewal: a correction
    ],
)
def test_a_renewal_adds_to_the_old_expiry(run, days, expiry):
    for day in days:
        assert run("done", "AZ-104", "--date", day).code == 0
    assert due(run) == [expiry]


def test_the_days_that_are_kept_can_all_be_true(chance):
    days = []
    for _ in range(40):
        new_day = date(2020, 1, 1) + timedelta(chance.randrange(2500))
        days = renewal.with_day("AZ-104", days, new_day)
        assert new_day in days and renewal.can_all_be_true("AZ-104", days)
        assert renewal.expiry("AZ-104", days) > max(days)


@pytest.mark.parametrize(
    "command",
    [
        ("done", "AZ-104"),
        ("done", "AZ-104", "--date", "2026-03-01"),
        ("done", "demo.helm"),
        ("profile", "set", "--role", "nurse"),
        ("plan", "AZ-700", "--save", "--yes"),
    ],
    ids=" ".join,
)
def test_a_command_that_changes_nothing_says_so(run, command):
    assert "Nothing changed" not in run(*command).out
    again = run(*command)
    assert again.code == 0 and "Nothing changed" in again.out + again.err
    assert "Passed" not in again.out
    assert run("undo").code == 0 and "nothing to undo" in run("undo").err


def test_taking_back_a_mark_that_is_not_there_says_so(run):
    assert "Nothing changed" in run("done", "--undo", "demo.helm").err


def test_a_plan_that_cannot_be_exported_is_not_saved(run, home):
    run("plan", "PL-300", "--save")
    before = (home / "plan.json").read_bytes()
    outcome = run("plan", "AZ-700", "--save", "--yes", "--export", "nodir/p.md")
    assert outcome.code != 0 and "nodir" in outcome.err
    assert (home / "plan.json").read_bytes() == before


def test_clearing_the_profile_leaves_no_copy_of_what_was_finished(run, home):
    run("plan", "AZ-700", "--save")
    run("done", "next")
    (finished,) = json.loads((home / "profile.json").read_bytes())["completed"]
    run("status", "--replan")
    run("profile", "clear", "--yes")
    records = [file for file in home.rglob("*") if file.is_file() and "catalog" not in file.name]
    assert not [file for file in records if finished.encode() in file.read_bytes()]


def test_a_next_exam_that_retires_has_its_last_day(run):
    shown = run("done", "AZ-104").out
    exams = {exam["code"]: exam for exam in run("status", "--json").json["next_exams"]}
    assert exams["AZ-400"]["retires"] in shown
