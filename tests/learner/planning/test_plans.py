"""Making a study plan from goals and options."""

import json
from datetime import date, timedelta
from pathlib import Path

import pytest
from icalendar import Calendar

from tests import madeup
from tests.standins.model import answer, call, results_in


@pytest.fixture
def plan(run):
    def make(*args):
        result = run("plan", "--json", "--start", "2027-01-04", *args).json
        slugs = [
            [i["uid"].removeprefix("demo.") for i in week["items"]] for week in result["weeks"]
        ]
        return result | {"slugs": slugs, "said": " ".join(result["notes"])}

    return make


@pytest.mark.parametrize(
    "ref",
    [
        "demo.vpn",
        "DEMO.VPN",
        " connect offices with a vpn ",
        "https://docs.microsoft.com/de-de/learn/modules/vpn/?WT.mc_id=x#top",
        "<learn.microsoft.com/training/modules/VPN/3-exercise>",
    ],
)
def test_info_finds_a_reference_as_people_paste_it(run, ref):
    details = run("info", "--json", ref).json
    assert (details["uid"], details["minutes"], details["modules"]) == ("demo.vpn", 120, [])
    assert [path["uid"] for path in details["paths"]] == ["demo.networks"]


def test_info_lists_modules_in_order(run):
    details = run("info", "--json", "az 700").json
    assert [module["uid"][5:] for module in details["modules"]] == [
        "firewall",
        "vnets",
        "vpn",
        "dns",
    ]
    shown = run("info", "Build networks").out
    assert shown.index("Plan virtual") < shown.index("Connect offices") < shown.index("partial")


def test_an_unknown_or_ambiguous_reference_lists_the_nearest(learn, run):
    learn.catalogs["en-us"]["modules"].append(madeup.module("twin", "Build networks"))
    unknown, ambiguous = run("info", "Conect ofices"), run("info", "--json", "Build networks")
    assert (unknown.code, ambiguous.code) == (1, 1) and "demo.vpn" in unknown.err
    assert all(uid in ambiguous.json["error"]["hint"] for uid in ("demo.twin", "demo.networks"))


def test_an_exam_plan_follows_the_guide_and_owns_up_to_gaps(plan):
    made = plan("az700", "--hours-per-week", 4)
    assert made["slugs"] == [["firewall", "vnets"], ["vpn", "dns"]]
    assert [(week["start"], week["minutes"]) for week in made["weeks"]] == [
        ("2027-01-11", 400),  # the first module is longer than a week, so it ends in the second
        ("2027-01-18", 170),
    ]
    assert (made["goal"], made["total_minutes"]) == ("AZ-700", 570)
    assert "2 of the 6 entries" in made["said"]


def test_a_missed_deadline_says_the_pace_that_meets_it(plan):
    by = ["AZ-700", "--deadline", "17th of Jan. 2027", "--hours-per-week"]
    assert "5 hours a week would meet it" in plan(*by, 4)["said"]
    assert plan(*by, 5)["notes"][0].startswith("This meets the deadline")


def test_a_topic_goes_from_easier_to_harder_and_a_path_keeps_its_order(plan):
    assert plan("Power BI")["slugs"] == [["reports", "dax"]]
    assert plan("Analyze data with Power BI")["slugs"] == [["dax", "reports"]]


def test_an_exam_with_no_usable_guide_is_planned_from_its_paths(learn, plan):
    learn.catalogs["en-us"]["courses"].append(madeup.course("AZ-900", "Cloud", ["vanished"]))
    made = plan("AZ-900")
    assert made["slugs"] == [["cloud", "regions", "costs"]]
    assert "does not have Microsoft's list" in made["said"]


def test_a_retired_exam_names_its_successor(plan):
    made = plan("DA-100")
    assert "successor is PL-300" in made["said"] and made["slugs"] == [["reports", "dax"]]


def test_the_starter_list_plans_whole_paths(plan):
    made = plan("AZ-900", "--offline")
    items = [item for week in made["weeks"] for item in week["items"]]
    assert len(items) == 3 and all("/paths/" in item["url"] for item in items)
    assert [item["minutes"] for item in items] == [52, 168, 102]
    assert made["total_minutes"] == sum(item["minutes"] for item in items)


def test_nothing_to_plan_writes_no_calendar(plan):
    assert plan("sourdough", "--export", "x.ics")["weeks"] == [] and not Path("x.ics").exists()


@pytest.mark.parametrize(
    ("args", "words"),
    [
        *[(["--hours-per-week", hours], "hours_per_week") for hours in (0, -1, "nan", 200)],
        (["--start", "soon"], "Cannot read"),
        (["--start", "2027-02-30"], "day is out of range"),
        (["--deadline", "9999-12-31"], "2000 to 2200"),
        (["--start", "01/02/2027"], "ambiguous"),
        (["--start", "2027-02-01", "--deadline", "2027-01-31"], "before the start"),
        (["--days", "someday"], "weekdays"),
        (["--export", "plan.xlsx"], "cannot write .xlsx"),
        (["--export", "folder/"], "not a plain file"),
        (["--export", "no/such/folder.ics"], "Cannot write"),
    ],
)
def test_usage_errors(run, args, words):
    outcome = run("plan", "AZ-700", *args)
    assert outcome.code == 2 and words in outcome.err


@pytest.mark.parametrize("length", [2_001, 9_000])
def test_a_goal_that_is_too_long_is_told_its_own_limit(run, length):
    outcome = run("plan", "a" * length)
    assert outcome.code == 2 and "2,000 characters" in outcome.err


def test_the_calendar_has_links_and_ids_that_survive_replanning(learn, run):
    title = "Plan; networks, and\\more"
    learn.catalogs["en-us"]["modules"][5]["title"] = title
    for name, goal, start in (("a.ics", "az700", "2027-01-04"), ("b.ics", "AZ-700", "2027-03-01")):
        run("plan", goal, "--start", start, "--export", name)
    first, second = (
        Calendar.from_ical(Path(name).read_bytes()).events for name in ("a.ics", "b.ics")
    )
    assert [event["uid"] for event in first] == [event["uid"] for event in second]
    assert len({event["uid"] for event in first}) == 4
    assert (first[1]["summary"], first[1].start) == (title, date(2027, 1, 13))
    assert "/modules/vnets/" in first[1]["url"] and first[1]["url"] in first[1]["description"]


def test_a_long_plan_reaches_the_model_short_and_the_learner_whole(learn, server, run):
    slugs = [f"step{n}" for n in range(60)]
    learn.catalogs["en-us"]["modules"] += [madeup.module(slug, f"Do {slug}") for slug in slugs]
    learn.catalogs["en-us"]["learningPaths"].append(madeup.path("long", "The long way", slugs))
    server.replies(call("make_study_plan", goals=["demo.long"]), answer("Six weeks."))
    assert "Do step59" in run("plan it".title()).out
    (sent,) = results_in(server.bodies[1])
    assert len(json.dumps(sent)) < 1500 and (sent["week_count"], sent["total_minutes"]) == (6, 1800)
    assert str(date.today()) in server.bodies[0]["instructions"]


def test_a_bad_date_or_reference_goes_back_to_the_model(server, run):
    server.replies(
        call("make_study_plan", goals=["az700"], start="soon") + call("get_course", ref="vpn"),
        answer("Hm."),
    )
    run("anything")
    bad_date, unknown = results_in(server.bodies[1])
    assert "year-month-day" in bad_date["error"] and unknown["nearest"][0]["uid"] == "demo.vpn"


def test_from_search_to_calendar_by_tool_calls_over_the_real_reply(real_catalog, server, run):
    server.replies(call("search_courses", query="AZ-700"), answer("Found."))
    server.replies(
        lambda body: call("get_course", ref=results_in(body)[0]["courses"][0]["url"]),
        answer("Inside."),
    )
    found, inside = run("chat", "--json", stdin="find it\nwhat is in it?\n").lines
    modules = [module["uid"] for module in inside["calls"][0]["result"]["modules"]]
    assert found["calls"][0]["result"]["courses"][0]["kind"] == "path"
    server.replies(call("make_study_plan", goals=["AZ-700"], hours_per_week=4), answer("Planned."))
    _, turn, _ = run(
        "chat", "--json", stdin=f"/done {modules[0]}\nplan it\n/export plan.ics\n"
    ).lines
    weeks = turn["calls"][0]["result"]["weeks"]
    assert [item["uid"] for week in weeks for item in week["items"]] == modules[1:]
    assert weeks[0]["minutes"] <= 240
    assert len(Calendar.from_ical(Path("plan.ics").read_bytes()).events) == len(modules) - 1


def test_a_certification_is_planned_by_its_title_on_the_platform_api(learn, platform, plan):
    title = "Microsoft Certified: Azure Fundamentals"
    learn.catalogs["en-us"]["certifications"].append(madeup.certification("basics", title, "."))
    assert plan(title)["slugs"] == [["cloud", "regions", "costs"]]


def test_a_retirement_notice_in_english_marks_a_translation(learn, run):
    translated = madeup.certification("old", "Pipeline-Fachkraft", "<p>Eingestellt.</p>")
    learn.catalogs["de-de"] = madeup.catalog() | {"certifications": [translated]}
    assert run("info", "--json", "--locale", "de-de", "demo.old").json["retired"]


@pytest.mark.parametrize(
    "written", ["4 Sept 2027", "4th of September 2027", "Sep 4, 2027", "2027/9/4"]
)
def test_dates_and_hours_as_people_write_them(run, written):
    plan = run("plan", "--json", "helm", "--start", written, "--hours-per-week", "2,5").json
    assert (plan["weeks"][0]["start"], plan["hours_per_week"]) == ("2027-09-04", 2.5)


def test_the_weeks_before_an_exam_get_dated_steps(learn, run, plan):
    learn.guides["AZ-700"] = madeup.guide()
    made = plan("AZ-700", "--deadline", "2027-03-15", "--days", "weekdays", "--export", "x.md")
    assert made["deadline"] == "2027-03-15" and "days to spare" in made["notes"][0]
    assert [step["title"] for step in made["steps"]] == [
        *("Book exam AZ-700", "Take the AZ-700 practice assessment"),
        *("Revise: Connect networks", "Revise: Run workloads"),
        "Take the AZ-700 practice assessment again",
    ]
    days = [date.fromisoformat(step["date"]) for step in made["steps"]]
    assert days == sorted(set(days)) and days[-1] == date(2027, 3, 12)
    assert all(day.weekday() < 5 for day in days) and "Book exam" in Path("x.md").read_text("utf-8")
    assert plan("helm", "--deadline", "2027-03-15")["steps"] == plan("AZ-700")["steps"] == []


@pytest.mark.parametrize(
    ("days", "weekdays"), [("weekends", {5, 6}), ("Mon, Wed", {0, 2}), ("fri-mon", {4, 5, 6, 0})]
)
def test_items_fall_only_on_the_chosen_days(plan, days, weekdays):
    plan("AZ-700", "--hours-per-week", 10, "--days", days, "--export", "x.ics")
    events = Calendar.from_ical(Path("x.ics").read_bytes()).events
    assert len(events) == 4 and {event.start.weekday() for event in events} <= weekdays


def test_a_topic_can_be_skipped_by_a_flag_or_by_a_model(server, run, plan):
    made = plan("AZ-700", "--skip", "DNS", "--skip", "sourdough", "--hours-per-week", 20)
    assert made["slugs"] == [["firewall", "vnets", "vpn"]]
    assert "Left out 1 module on DNS" in made["said"] and "is on sourdough" in made["said"]
    arguments = {"goals": ["AZ-700"], "skip": "DNS", "days": "weekdays", "deadline": "in ten weeks"}
    server.replies(call("make_study_plan", **arguments), answer("Done."))
    result = run("--json", "plan it").json["calls"][0]["result"]
    assert (result["total_minutes"], result["deadline"]) == (520, str(date.today() + timedelta(70)))


def test_several_numbers_or_topics_make_one_plan(learn, run, plan):
    intro = madeup.module("intro", "Introduction to DAX", products=["power-bi"])
    learn.catalogs["en-us"]["modules"].append(intro)
    run("search", "kubernetes")
    assert plan("2", "1")["slugs"] == [["helm", "pods"]]
    made = plan("DAX,", "kubernetes,", "sourdough", "--export", "team.md")
    assert made["slugs"] == [["intro", "dax", "pods", "helm"]] and "for sourdough" in made["said"]
    text = Path("team.md").read_text("utf-8")
    assert text.startswith("# Study plan: DAX, kubernetes, sourdough\n\nTotal time: 3 h 20 min")
    assert "Put together" not in text and "Checksum" not in text


@pytest.mark.parametrize("goal", [", ,", "???", "the"])
def test_a_goal_with_no_subject_gives_no_plan(plan, goal):
    made = plan(goal)
    assert made["weeks"] == [] and "Nothing was found to plan" in made["said"]


def test_and_separates_names_but_not_everyday_words(plan):
    assert plan("Azure and Power BI")["goal"] == "Azure, Power BI"
    assert plan("pods and services")["goal"] == "pods and services"


@pytest.mark.parametrize(
    ("written", "days"),
    [
        ("In Fourteen Weeks.", 98),
        ("two weeks from tomorrow", 15),
        ("by the day after tomorrow", 2),
        ("Sunday next week", 13 - date.today().weekday()),
    ],
)
def test_a_deadline_counted_from_today(run, written, days):
    made = run("plan", "AZ-700", "--json", "--deadline", written).json
    assert made["deadline"] == str(date.today() + timedelta(days))


@pytest.mark.parametrize(
    ("written", "weekday"), [("next Friday", 4), ("monday", 0), ("the end of next week", 6)]
)
def test_a_deadline_as_people_say_it(run, written, weekday):
    deadline = date.fromisoformat(
        run("plan", "--json", "helm", "--deadline", written).json["deadline"]
    )
    assert deadline.weekday() == weekday and 0 < (deadline - date.today()).days < 14
