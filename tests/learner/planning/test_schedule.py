"""A plan by the day: its properties, and how it bends."""

from datetime import date, timedelta
from pathlib import Path

import pytest
import time_machine
from icalendar import Calendar

import coursebot
from coursebot.catalog.items import Item
from coursebot.common.dates import Span
from coursebot.learner.planning.schedule import Pace, against_deadline, in_weeks, with_dates
from tests import madeup
from tests.standins.model import answer, call

MONDAY = date(2199, 1, 7)


def lay_out(items, pace, start, deadline):
    return in_weeks(with_dates(items, pace, start, deadline), start)


def day(offset):
    return MONDAY + timedelta(offset)


def random_plan(chance):
    first = day(chance.randrange(40))
    off = [Span(first, first + timedelta(chance.randrange(10)))]
    pace = Pace(chance.randint(1, 20) / 2, chance.sample(range(7), chance.randint(1, 7)), off)
    items = [
        Item(uid=str(n), title="", url="https://a.example/", minutes=chance.randint(1, 200))
        for n in range(chance.randint(1, 15))
    ]
    return items, pace, day(chance.randrange(7))


def study_minutes(pace, start, last):
    """Counted here day by day, and not by the code under test."""
    days = (start + timedelta(n) for n in range((last - start).days + 1))
    (off,) = pace.off
    count = sum(each.weekday() in pace.days and not off.first <= each <= off.last for each in days)
    return count * pace.hours * 60 / len(pace.days)


def test_no_day_gets_more_than_its_share_and_nothing_falls_on_a_free_day(chance):
    for _ in range(100):
        items, pace, start = random_plan(chance)
        weeks, so_far = lay_out(items, pace, start, None), 0
        assert [item.uid for week in weeks for item in week.items] == [item.uid for item in items]
        for week in weeks:
            for item in week.items:
                so_far += item.minutes
                before = study_minutes(pace, start, item.date - timedelta(1))
                assert before + 1e-6 < so_far <= study_minutes(pace, start, item.date) + 1e-6
                assert 0 <= (item.date - week.start).days < 7


def test_the_deadline_is_met_exactly_when_the_minutes_fit(chance):
    outcomes = set()
    for _ in range(200):
        items, pace, start = random_plan(chance)
        minutes, deadline = sum(i.minutes for i in items), start + timedelta(chance.randrange(60))
        fits = minutes <= study_minutes(pace, start, deadline) + 1e-6
        assert ("This meets" in against_deadline(minutes, pace, start, deadline).text) == fits
        outcomes.add(fits)
    assert outcomes == {True, False}


def test_a_replan_loses_nothing(run, chance):
    run("plan", "AZ-700", "--save")
    planned = run("status", "--all", "--json").json["items"]
    options = [["--hours-per-week", 2], ["--days", "weekends"], ["--off", "next week"], []]
    for finished in range(1, 4):
        run("done", "next")
        now = run("status", "--replan", "--all", "--json", *chance.choice(options)).json
        assert sorted(i["uid"] for i in now["items"]) == sorted(i["uid"] for i in planned)
        assert (now["total_minutes"], now["done_items"]) == (570, finished)


@pytest.fixture
def plan(learn, run):
    learn.guides["AZ-700"] = madeup.guide()

    def make(*args, goal="AZ-700"):
        made = run("plan", goal, "--json", "--start", MONDAY, *args).json
        items = [item for week in made["weeks"] for item in week["items"]]
        slugs = [item["uid"].removeprefix("demo.") for item in items]
        return made | {"items": items, "slugs": slugs, "said": " ".join(made["notes"])}

    return make


def test_a_plan_says_back_its_times_and_keeps_the_days_off_free(run, plan):
    options = ["--hours-per-week", "45 minutes a day", "--days", "weekdays"]
    options += ["--off", f"{day(7)}..{day(13)}", "--off", day(15)]
    made = plan(*options)
    assert (made["hours_per_week"], made["days"][-1]) == (3.75, "fri")
    assert made["off"] == [[str(day(7)), str(day(13))], [str(day(15))] * 2]
    assert made["items"][0]["date"] == str(day(16))  # 300 minutes need seven study days
    first_line = run("plan", "AZ-700", "--start", MONDAY, *options).out.split("Week")[0]
    assert all(fact in first_line for fact in ("45 min", "weekdays", str(MONDAY), str(day(13))))


def test_fit_cuts_an_exam_to_the_time_and_names_what_it_left_out(plan):
    made = plan("--hours-per-week", 2, "--deadline", day(13), "--fit")
    assert 0 < made["total_minutes"] <= 240 and "This meets the deadline" in made["said"]
    assert "firewall" not in made["slugs"] and "Filter traffic with a firewall" in made["said"]


def test_fit_keeps_the_weakest_area(run, plan):
    run("ready", "AZ-700", "--score", "workloads=20", "--score", "connect=90")
    made = plan("--hours-per-week", 2, "--deadline", day(9), "--fit")
    assert {"pods", "dns"} <= set(made["slugs"]) and "vpn" not in made["slugs"]
    assert any("practice assessment" in step["title"] for step in made["steps"])


def test_skip_takes_one_exact_title_or_a_whole_area_with_its_revision(plan):
    one = plan("--skip", "Plan virtual networks")
    assert set(plan()["slugs"]) - set(one["slugs"]) == {"vnets"}
    assert "Plan virtual networks" in one["said"]
    area = plan("--skip", "workloads", "--deadline", day(90))
    assert {"pods", "dns"}.isdisjoint(area["slugs"]) and "vpn" in area["slugs"]
    revised = [step["title"] for step in area["steps"] if "Revise" in step["title"]]
    assert revised == ["Revise: Connect networks"]


def test_a_replan_uses_new_ratings_and_says_what_moved(run, plan):
    plan("--save")
    run("ready", "--rate", stdin="2\n")
    now = run("status", "--replan", "--all", "--json").json
    assert "demo.vnets" not in [item["uid"] for item in now["items"]]
    assert "Plan virtual networks" in " ".join(now["notes"])


def test_a_thin_exam_plan_says_so_first_and_has_no_steps(learn, plan):
    learn.catalogs["en-us"]["courses"].append(madeup.course("AZ-900", "Cloud", ["cloud"]))
    made = plan("--deadline", day(60), goal="AZ-900")
    assert "far too little" in made["notes"][0] and made["steps"] == []


def test_the_calendar_has_the_exams_day(plan):
    made = plan("--deadline", day(60), "--export", "x.ics")
    *events, exam = Calendar.from_ical(Path("x.ics").read_bytes()).events
    assert (exam["summary"], exam.start) == ("Exam day: AZ-700", day(60))
    assert [str(e.start) for e in events] == [x["date"] for x in made["items"] + made["steps"]]


def test_status_leads_with_one_day_and_moves_the_steps_when_the_reading_is_late(run, plan):
    made = plan("--days", "weekdays", "--deadline", day(90), "--save")
    with time_machine.travel(f"{day(35)}T12:00"):
        now, shown = run("status", "--json").json, run("status").out
    assert [item["uid"] for item in now["today"]] == ["demo.firewall"]
    assert made["steps"][0]["date"] < now["finish"] < now["steps"][0]["date"]
    assert sum(step["title"] in shown for step in now["steps"]) == 1
    with time_machine.travel(f"{day(40)}T12:00"):
        assert run("status", "--json").json["today"] == []


def test_every_way_in_gives_the_same_plan(server, run, plan):
    off, deadline = f"{day(2)}..{day(4)}", str(day(13))
    by_flags = plan("--off", off, "--deadline", deadline, "--hours-per-week", 3, "--fit")
    arguments = {"start": str(MONDAY), "deadline": deadline, "hours_per_week": 3}
    arguments |= {"off": [off], "fit": True}
    server.replies(call("make_study_plan", goals=["AZ-700"], **arguments), answer("Done."))
    by_a_model = run("--json", "Plan it").json["calls"][0]["result"]
    others = [coursebot.plan("AZ-700", **arguments), by_a_model]
    assert [other["weeks"] for other in others] == [by_flags["weeks"]] * 2
