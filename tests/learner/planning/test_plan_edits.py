"""A plan is an ordered list of goals. It can be edited, and it follows the learner's evidence."""

import base64
import hashlib
import json
from datetime import date

import pytest

from coursebot.learner.exams.rules import earliest_retake
from tests.standins.model import answer, call, results_in
from tests.support import ROOT

pytestmark = pytest.mark.usefixtures("monday")


def whole(run):
    return run("status", "--all", "--json").json


def slugs(run):
    return [item["uid"].removeprefix("demo.") for item in whole(run)["items"]]


def deadlines(result):
    return {goal["name"]: goal["deadline"] for goal in result["goals"]}


def items_of(plan):
    return [item for week in plan["weeks"] for item in week["items"]]


def test_each_exam_follows_its_own_reading(do):
    plan = do("plan", "PL-300, AZ-700", "--deadline", "2027-06-21", "--json").json
    assert plan["goals"] == [
        {"name": "PL-300", "exam": "PL-300", "deadline": None},
        {"name": "AZ-700", "exam": "AZ-700", "deadline": "2027-06-21"},
    ]
    by_day = sorted(items_of(plan) + plan["steps"], key=lambda entry: entry["date"])
    goals = [entry["goal"] for entry in by_day]
    assert goals == sorted(goals, reverse=True)
    assert "Take exam PL-300" in [step["title"] for step in plan["steps"]]


def test_each_goal_may_have_its_own_deadline(do, run, tmp_path):
    days = ["--deadline", "pl300=2027-02-01", "--deadline", "AZ-700=2027-04-01"]
    plan = do("plan", "PL-300, AZ-700", *days, "--json", "--save").json
    assert deadlines(plan) == {"PL-300": "2027-02-01", "AZ-700": "2027-04-01"}
    assert min(item["date"] for item in items_of(plan) if item["goal"] == "AZ-700") > "2027-02-01"
    do("status", "--export", "plan.ics")
    assert (tmp_path / "plan.ics").read_text().count("Exam day") == 2
    do("status", "--export", "plan.csv")
    assert (tmp_path / "plan.csv").read_text("utf-8-sig").splitlines()[1].endswith(",PL-300")
    do("status", "--deadline", "PL-300=2027-01-25")
    assert deadlines(whole(run)) == {"PL-300": "2027-01-25", "AZ-700": "2027-04-01"}


def test_a_second_exam_is_added_and_the_first_keeps_its_day_and_progress(do, run):
    do("plan", "PL-300", "--deadline", "2027-02-01", "--save")
    do("done", "next")
    do("done", "Book exam PL-300")
    shown = do("status", "--replan", "--add", "AZ-700").out
    assert "Added: AZ-700" in shown and "days later" in shown
    now = whole(run)
    assert deadlines(now) == {"PL-300": "2027-02-01", "AZ-700": None} and now["done_items"] == 1
    assert "Book exam PL-300" not in [step["title"] for step in now["steps"]]
    do("done", "PL-300")
    assert {item["goal"] for item in run("status", "--json").json["next"]} == {"AZ-700"}


def test_a_module_is_added_taken_out_and_put_first_and_the_edits_last(do, run):
    do("plan", "AZ-700", "--save")
    do("status", "--replan", "--add", "Set up Rust")
    do("status", "--replan", "--skip", "demo.vpn")
    do("status", "--all")
    do("status", "--replan", "--first", slugs(run).index("rust") + 1)
    do("status", "--replan", "--hours-per-week", 2)
    assert slugs(run)[0] == "rust" and "vpn" not in slugs(run)
    do("status", "--replan", "--add", "Connect offices with a VPN")
    assert "vpn" in slugs(run)


def test_a_goal_or_a_path_is_skipped_and_a_goal_or_an_area_is_put_first(do, run):
    do("plan", "Analyze data with Power BI, AZ-700", "--save")
    do("status", "--replan", "--first", "AZ-700")
    assert list(deadlines(whole(run))) == ["AZ-700", "Analyze data with Power BI"]
    do("status", "--replan", "--first", "workloads")
    assert set(slugs(run)[:2]) == {"pods", "dns"}
    do("status", "--replan", "--skip", "Analyze data with Power BI", "--skip", "Build networks")
    assert whole(run)["goal"] == "AZ-700" and set(slugs(run)) == {"pods", "firewall"}


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (["--add", "AZ-700"], "in the plan already"),
        (["--add", "demo.vpn"], "in the plan already"),
        (["--add", "demo.helm"], "You have finished"),
        (["--add", "zzzz qqqq"], "Nothing was found"),
        (["--skip", "AZ-700"], "only goal"),
        (["--skip", "zeppelin racing"], "nothing left on"),
        (["--first", "Set up Rust"], "nothing left on"),
        (["--deadline", "PL-300=2027-05-01"], "names no goal"),
        (["--deadline", "AZ-700=2026-05-01"], "before the start"),
    ],
)
def test_an_impossible_edit_is_an_error_and_changes_nothing(do, run, home, edit, cause):
    do("plan", "AZ-700", "--save")
    do("done", "demo.helm")
    before = (home / "plan.json").read_bytes()
    outcome = run("status", "--replan", *edit)
    assert outcome.code != 0 and cause in outcome.err
    assert (home / "plan.json").read_bytes() == before


def test_random_edits_lose_no_progress_and_can_all_be_undone(do, run, home, chance):
    do("plan", "AZ-700, Helm", "--deadline", "2027-09-01", "--save")
    do("done", "next")
    (finished,) = (item["uid"] for item in whole(run)["items"] if item["done"])
    first_plan = (home / "plan.json").read_bytes()
    refs = [
        "PL-300",
        "Helm",
        "Build networks",
        "workloads",
        "demo.rust",
        "demo.dax",
        "demo.dns",
        "2",
    ]
    changes = 0
    for _ in range(20):
        edit = chance.choice(["--add", "--skip", "--first"]), chance.choice(refs)
        before = (home / "plan.json").read_bytes()
        outcome = run("status", "--replan", "--all", *edit)
        has_changed = (home / "plan.json").read_bytes() != before
        assert outcome.code == 0 or not has_changed
        changes += has_changed
        now = whole(run)
        uids = [item["uid"] for item in now["items"]]
        assert len(set(uids)) == len(uids), edit
        assert [item["uid"] for item in now["items"] if item["done"]] == [finished], edit
        assert {item["goal"] for item in now["items"]} <= set(deadlines(now)), edit
    for _ in range(changes):
        do("undo")
    assert changes and (home / "plan.json").read_bytes() == first_plan


def test_the_weakest_area_comes_first_and_needs_no_number(do, run):
    do("ready", "AZ-700", "--weak", "workloads")
    assert "named as weak" in do("ready", "AZ-700").out
    plan = do("plan", "AZ-700", "--json").json
    assert {item["uid"] for item in items_of(plan)[:2]} == {"demo.pods", "demo.dns"}
    do("ready", "AZ-700", "--score", "workloads=95", "--score", "connect=50")
    assert items_of(do("plan", "AZ-700", "--json").json)[-1]["uid"] in ("demo.pods", "demo.dns")


def test_a_failure_keeps_a_deadline_that_is_still_to_come(do, run):
    do("plan", "AZ-700", "--deadline", "2027-03-31", "--save")
    do("ready", "--failed", "--weak", "workloads")
    assert whole(run)["deadline"] == "2027-03-31" and slugs(run)[0] in ("pods", "dns")


def test_a_retake_respects_the_waiting_time(do, run):
    do("ready", "AZ-700", "--failed", "--date", "2026-12-01")
    too_soon = run("ready", "AZ-700", "--failed", "--deadline", "2027-01-10")
    assert too_soon.code == 2 and "from 2027-01-18" in too_soon.err
    assert "from 2027-01-18" in do("ready", "AZ-700", "--failed").out
    assert run("ready", "--booked", "2027-01-17").code == 2


@pytest.mark.parametrize(
    ("months", "earliest"),
    [([1], date(2026, 1, 2)), ([1, 3], date(2026, 3, 15)), ([1, 2, 3, 4, 5], date(2027, 1, 1))],
)
def test_the_waiting_time(months, earliest):
    assert earliest_retake([date(2026, month, 1) for month in months]) == earliest


@pytest.mark.parametrize("is_planned_first", [True, False])
def test_a_booked_exam_has_its_day_and_no_step_to_book_it(do, run, is_planned_first):
    commands = [("plan", "AZ-700", "--save"), ("ready", "AZ-700", "--booked", "2027-03-01")]
    for command in commands if is_planned_first else reversed(commands):
        do(*command)
    do("status", "--replan", "--hours-per-week", 4)
    now = whole(run)
    assert now["deadline"] == "2027-03-01" and now["steps"]
    assert not any("Book" in step["title"] for step in now["steps"])


def test_a_plan_has_a_short_name(do):
    goals = "Kubernetes pods, Power BI reports, virtual networks, blob lifecycle, machine learning"
    plan = do("plan", goals, "--json").json
    assert plan["goal"] == "Kubernetes pods and 4 more" and len(plan["goals"]) == 5


def test_one_short_module_takes_its_own_minutes(do):
    shown = do("plan", "demo.cloud", "--days", "sun", "--deadline", "sunday").out
    assert "takes 25 min" in shown and "5 h" not in shown


def test_the_rules_are_shown_and_sent_with_their_links(do, server):
    rules = do("info", "AZ-700", "--json").json["exam"]["rules"]
    assert all(rule["url"].startswith("https://learn.microsoft.com/") for rule in rules)
    assert "14 days" in do("info", "AZ-700").out
    assert "You may not consult" in do("info", "AZ-900").out
    assert "You may consult" in do("info", "PL-300").out
    server.replies(call("get_course", ref="AZ-700"), answer("A day."))
    do("How long must I wait to sit it again?")
    assert results_in(server.bodies[-1])[0]["exam"]["rules"] == rules


def test_a_model_edits_the_plan_after_one_question(do, run, server):
    do("plan", "AZ-700", "--save")
    server.replies(
        call("change_plan", add=["PL-300"], first=["PL-300"], skip=["VPN"]), answer("Ok.")
    )
    question = do("--yes", "please").err
    assert all(words in question for words in ("Added: PL-300", "without VPN", "PL-300 first"))
    assert list(deadlines(whole(run))) == ["PL-300", "AZ-700"]


@pytest.mark.parametrize("version", [1, 2, 3, 4, 5])
def test_each_format_can_be_edited_and_comes_back_by_undo(do, run, home, version):
    stored = (ROOT / f"tests/fixtures/plan-v{version}.json").read_bytes()
    home.mkdir(exist_ok=True)
    (home / "plan.json").write_bytes(stored)
    before = set(slugs(run))
    do("status", "--replan", "--add", "Set up Rust")
    assert set(slugs(run)) >= before | {"rust"}
    do("undo")
    assert (home / "plan.json").read_bytes() == stored


def test_an_older_release_s_copy_for_undo_opens(do, run, home):
    older, newer = ((ROOT / f"tests/fixtures/plan-v{n}.json").read_bytes() for n in (3, 4))
    copy = {
        "what": "Change the plan",
        "before": {"plan.json": base64.urlsafe_b64encode(older).decode()},
        "after": {"plan.json": hashlib.sha256(newer).hexdigest()},
    }
    (home / "undo").mkdir(parents=True)
    (home / "undo" / "000000001.json").write_text(json.dumps(copy))
    (home / "plan.json").write_bytes(newer)
    do("undo")
    assert whole(run)["goal"] == json.loads(older)["goal"]
