"""A plan and its edits come out as a mentor would make them."""

from datetime import date

import pytest
from icalendar import Calendar

from coursebot.common.dates import read_span
from coursebot.common.errors import UsageError
from tests import madeup
from tests.learner.planning.test_plan_edits import items_of, slugs, whole

pytestmark = pytest.mark.usefixtures("monday")


@pytest.fixture
def path_named_as_an_area(learn):
    learn.catalogs["en-us"]["learningPaths"].append(madeup.path("run", "Run workloads", ["pods"]))


def steps(result):
    return {step["title"]: step["date"] for step in result["steps"]}


@pytest.mark.parametrize(
    ("goal", "exam"),
    [
        ("GitHub Actions", None),
        ("Helm, github actions", None),
        ("GitHub Actions exam", "GH-200"),
        ("GitHub Actions certification", "GH-200"),
        ("demo.actions", "GH-200"),
    ],
)
def test_a_products_name_is_a_topic_unless_the_exam_is_asked_for(learn, do, goal, exam):
    catalog = learn.catalogs["en-us"]
    catalog["modules"].append(madeup.module("flows", "Write workflows for GitHub Actions"))
    certification = madeup.certification("actions", "GitHub Actions", ".", exams=["exam.gh-200"])
    catalog["certifications"].append(certification)
    assert do("info", "demo.actions", "--json").json["exam"]["code"] == "GH-200"
    assert do("plan", goal, "--json").json["goals"][-1]["exam"] == exam


def test_a_fitted_plan_gives_each_topic_some_time(do):
    time = ["--days", "mon=3", "--deadline", "tomorrow", "--fit"]
    plan = do("plan", "Power BI, Kubernetes, Build networks", *time, "--json").json
    assert {item["goal"] for item in items_of(plan)} == {goal["name"] for goal in plan["goals"]}
    assert plan["total_minutes"] <= 180


def test_a_fit_with_no_time_for_an_earlier_exam_is_refused(run):
    outcome = run("plan", "AZ-700, Power BI", "--deadline", "tomorrow", "--fit")
    assert outcome.code == 2 and "no time for AZ-700" in outcome.err


def test_a_strong_area_is_skipped_whole_though_a_path_has_its_name(path_named_as_an_area, do, run):
    do("ready", "AZ-700", "--failed", "--score", "workloads=80")
    assert set(slugs(run)) == {"firewall", "vnets", "vpn"}


@pytest.mark.parametrize(
    ("skipped", "added"),
    [
        ("workloads", "Run workloads"),
        ("Run workloads", "workloads"),
        ("DNS", "dns"),
        ("Build networks", "demo.networks"),
    ],
)
def test_add_brings_back_what_was_skipped(path_named_as_an_area, do, run, skipped, added):
    do("plan", "AZ-700", "--deadline", "2027-03-31", "--save")
    before = whole(run)
    do("status", "--replan", "--skip", skipped)
    assert whole(run)["total_items"] < before["total_items"]
    do("status", "--replan", "--add", added)
    now = whole(run)
    assert all(now[key] == before[key] for key in ("goals", "items", "steps"))


def test_an_area_that_is_planned_cannot_be_added(do, run):
    do("plan", "AZ-700", "--save")
    assert "in the plan already" in run("status", "--replan", "--add", "Run workloads").err


@pytest.mark.parametrize("replan", [[], ["--replan"]])
def test_the_step_to_book_returns_when_the_booking_is_dropped(do, run, replan):
    do("plan", "AZ-700", "--deadline", "2027-03-01", "--save")
    do("done", "Book exam AZ-700")
    do("ready", "--booked", "2027-03-01")
    do("status", *replan, "--deadline", "in ten weeks")
    assert "Book exam AZ-700" in steps(whole(run))


def test_an_area_that_is_put_first_leads_its_own_exam(do):
    plan = do("plan", "PL-300, AZ-700", "--first", "workloads", "--json").json
    items = items_of(plan)
    assert [item["goal"] for item in items] == ["PL-300"] * 2 + ["AZ-700"] * 5
    assert {item["uid"] for item in items[2:4]} == {"demo.pods", "demo.dns"}


def test_a_goals_missed_deadline_is_not_shown_as_the_plans(do):
    days = ["--deadline", "PL-300=2027-02-01", "--deadline", "AZ-700=2027-04-01"]
    do("plan", "PL-300, AZ-700", *days, "--save")
    shown = do("status", "--replan", "--first", "AZ-700").out
    assert "PL-300: The deadline (2027-02-01) cannot be met: the goals before it" in shown
    assert "the deadline is 2027-02-01" not in shown


def test_booking_comes_early_and_leaves_the_last_days_for_practice(do):
    pace = "62 minutes a day"  # The reading then takes ten days, and two are spare.
    command = ["plan", "AZ-700", "--deadline", "in 12 days", "--hours-per-week", pace, "--fit"]
    assert steps(do(*command, "--json").json) == {
        "Book exam AZ-700": "2027-01-04",
        "Take the AZ-700 practice assessment": "2027-01-14",
        "Revise: Connect networks": "2027-01-15",
    }
    assert do(*command).out.count("Before the exam") == 1


def test_skip_and_first_take_ranges_and_lists(do, run):
    do("plan", "AZ-700", "--save")
    first, second, _, _, fifth = slugs(run)
    do("status", "--all")
    do("status", "--replan", "--skip", "3-4", "--first", "5,2")
    assert slugs(run) == [fifth, second, first]


def test_a_replan_can_start_on_a_later_day(do, run):
    do("plan", "AZ-700", "--save")
    do("status", "--replan", "--start", "18 January")
    now = whole(run)
    assert now["today"] == [] and now["next"][0]["date"] >= "2027-01-18"
    assert "has passed" in run("status", "--replan", "--start", "2027-01-01").err
    assert "Add --replan" in run("status", "--start", "tomorrow").err


@pytest.mark.parametrize(
    ("module", "line"),
    [
        ("demo.cloud", "Time: 25 min."),
        ("demo.firewall", "Time: 5 h. Start it earlier: you finish it on this day."),
    ],
)
def test_a_calendar_entry_has_the_items_time_and_not_the_pace(do, tmp_path, module, line):
    do("plan", module, "--days", "weekends", "--export", "plan.ics")
    (event,) = Calendar.from_ical((tmp_path / "plan.ics").read_bytes()).events
    assert event["description"].splitlines()[1] == line


def test_two_days_may_share_their_month(chance):
    forms = ["{} to {} March", "{}-{} Mar 2027", "March {}–{}", "from the {}th to {}th of March"]
    for _ in range(40):
        first, last = sorted(chance.sample(range(1, 32), 2))
        text = chance.choice(forms).format(first, last)
        assert read_span(text) == (date(2027, 3, first), date(2027, 3, last)), text
    assert read_span("2 to 9 January") == (date(2027, 1, 4), date(2027, 1, 9))
    with pytest.raises(UsageError, match="before they begin"):
        read_span("17 to 10 March")


def test_status_names_whole_commands(do):
    do("plan", "AZ-700", "--save")
    shown = do("status").out
    assert shown.count("coursebot read next") == 1 and "coursebot status --all" in shown
