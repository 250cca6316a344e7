"""The saved plan: its progress, and its stored formats."""

import json
import subprocess
from datetime import date, timedelta
from pathlib import Path

import pytest
from icalendar import Calendar

from tests.standins.model import answer
from tests.support import COMMAND, FIXTURES

VERSION_1 = (FIXTURES / "plan-v1.json").read_text("utf-8")


def day(offset):
    return str(date.today() + timedelta(offset))


@pytest.fixture
def save(run):
    """AZ-700 at 4 hours a week finishes 300 and 100 minutes in week 2, and 120 and 50 in week 3."""

    def make(*args, started=0):
        outcome = run(
            "plan", "AZ-700", "--hours-per-week", 4, "--start", day(-started), "--save", *args
        )
        assert outcome.code == 0, outcome.err

    return make


@pytest.fixture
def status(run):
    def read(*args):
        result = run("status", "--json", *args).json
        return result | {"slugs": [item["uid"].removeprefix("demo.") for item in result["next"]]}

    return read


def test_with_no_plan_the_goal_is_null(run, status, learn):
    assert status()["goal"] is None and run("status").code == 0 and not learn.requests
    assert run("status", "--replan").code == run("status", "--export", "x.md").code == 2


@pytest.mark.parametrize(
    ("started", "done", "behind", "coming"),
    [
        (0, [], 0, ["firewall", "vnets", "vpn"]),
        (0, [1, 2], -400, ["vpn", "dns"]),
        (7, [], 0, ["firewall", "vnets", "vpn"]),
        (7, [1, 2], 0, ["vpn", "dns"]),
        (14, [2], 300, ["firewall", "vpn", "dns"]),
        (30, [], 570, ["firewall", "vnets", "vpn", "dns"]),
        (30, [1, 2, 3, 4], 0, []),
    ],
)
def test_progress(run, save, status, started, done, behind, coming):
    save(started=started)
    if done:
        run("done", *done)
    now = status()
    assert (now["behind_minutes"], now["slugs"], now["total_minutes"]) == (behind, coming, 570)


def test_done_says_what_is_next_and_stores_progress_only_in_the_profile(run, save, status, home):
    save("--deadline", day(30))
    before = (home / "plan.json").read_bytes()
    shown = run("status").out
    assert "0%" in shown and f"finish on {day(16)}; the deadline is {day(30)}" in shown
    shown = run("done", 1, 2).out
    assert "Next: Connect offices with a VPN" in shown and "coursebot done next" in shown
    assert status()["done_minutes"] == 400 and (home / "plan.json").read_bytes() == before


def test_replanning_keeps_the_credit_and_names_the_pace_for_the_deadline(run, save, status):
    save("--deadline", day(6), started=21)
    run("done", 1)
    now = status("--replan")
    assert (now["done_minutes"], now["total_minutes"], now["behind_minutes"]) == (300, 570, 0)
    assert "4.5 hours a week would meet it" in " ".join(now["notes"])
    faster = status("--replan", "--hours-per-week", "4,5")
    assert (faster["finish"], faster["standing"]) == (day(6), "on track")
    run("done", "--undo", "demo.firewall")
    assert status()["slugs"][0] == "firewall"


def test_a_deadline_alone_raises_the_pace(run):
    plan = run("plan", "--json", "AZ-700", "--deadline", day(6)).json
    assert plan["hours_per_week"] == 9.5 and "raised to 9.5" in " ".join(plan["notes"])
    assert run("plan", "--json", "AZ-700", "--deadline", day(90)).json["hours_per_week"] == 5


def test_items_of_unknown_length_are_spread_up_to_the_deadline_and_can_be_done(learn, run, status):
    for module in learn.catalogs["en-us"]["modules"]:
        del module["duration_in_minutes"]
    plan = run("plan", "AZ-700", "--json", "--deadline", day(83), "--save").json
    dates = [item["date"] for week in plan["weeks"] for item in week["items"]]
    assert dates == [day(20), day(41), day(62), day(83)]
    assert run("done", "next").code == 0
    assert (status()["done_items"], status()["finish"]) == (1, day(83))


def test_an_unfinished_plan_is_replaced_only_with_consent(run, save, status):
    save()
    assert run("plan", "PL-300", "--save").code == 2 and status()["goal"] == "AZ-700"
    assert "was kept" in run("chat", stdin="/plan PL-300\n/save").err
    assert run("plan", "PL-300", "--save", "--yes").code == 0
    run("done", 1, 2)
    assert "Saved" in run("chat", stdin="/plan helm\n/save\n/status").out
    assert run("plan", "sourdough", "--save", "--yes").code == 2 and status()["goal"] == "helm"
    assert status("--clear", "--yes")["goal"] is None


def test_what_to_do_today_with_and_without_a_model(server, run, save, status):
    save()
    link = status()["next"][0]["url"]
    server.replies(lambda body: answer(link if link in str(body["input"]) else "Unknown."))
    assert run("--json", "What should I do today?").json["answer"] == link
    assert link in run("--quiet", "--provider", "none", "What should I do today?").out


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_format_1_opens_offline_and_names_what_has_gone(run, status, home, learn, encoding):
    home.mkdir()
    (home / "plan.json").write_text(VERSION_1.replace("\n", "\r\n"), encoding)
    offline = status("--offline")
    assert (offline["total_minutes"], offline["slugs"]) == (
        270,
        ["helm", "dax", "reports", "removed"],
    )
    assert "DP-203 was retired" in offline["notes"][0] and not learn.requests
    assert "No longer in the catalog (1 item): Load a data lake." in status()["notes"]
    run("status")
    assert "Finished: Load a data lake" in run("done", 4).out


@pytest.mark.parametrize(
    "content",
    [
        "",
        "[]",
        VERSION_1[:200],
        VERSION_1.replace(": 1,", ": 4,"),
        VERSION_1.replace("https:", "file:"),
        VERSION_1.replace("2.0", "0"),
    ],
    ids=range(6),
)
def test_a_damaged_or_newer_plan_is_refused_and_untouched(run, home, content):
    home.mkdir()
    (home / "plan.json").write_text(content)
    for command in ("status", "status --replan", "status --clear", "plan AZ-700 --save --yes"):
        outcome = run(*command.split())
        assert outcome.code == 3 and "not been touched" in outcome.err
    assert run("helm").code == 0 and (home / "plan.json").read_text() == content


@pytest.mark.slow
def test_saves_at_the_same_time_leave_one_whole_plan(run, home):
    run("sync")
    goals = ["AZ-700", "PL-300", "helm"]
    saving = [
        subprocess.Popen([*COMMAND, "plan", g, "--save"], stdout=-3, stderr=-3) for g in goals
    ]
    codes = [process.wait() for process in saving]
    assert sorted(codes) == [0, 2, 2]
    assert json.loads((home / "plan.json").read_bytes())["calendar_name"] == goals[codes.index(0)]


def test_format_2_opens_whole(run, status, home):
    home.mkdir()
    (home / "plan.json").write_bytes((FIXTURES / "plan-v2.json").read_bytes())
    now = status("--all", "--export", "plan.csv")
    assert [item["uid"] for item in now["items"]] == ["demo.helm", "demo.dns", "demo.pods"]
    assert "zeppelins" in now["notes"][0] and now["steps"][0]["title"] == "Book exam AZ-700"
    assert [line.split(",")[1] for line in Path("plan.csv").read_text().splitlines()[1:]] == [
        *("2026-12-21", "2199-01-07", "2199-01-09", "2199-01-07")
    ]


@pytest.mark.parametrize("version", [1, 2, 3, 4])
def test_each_format_keeps_its_weeks_when_it_is_saved_as_the_newest(run, home, version):
    home.mkdir()
    stored = json.loads((FIXTURES / f"plan-v{version}.json").read_bytes())
    (home / "plan.json").write_text(json.dumps(stored))
    assert run("status", "--deadline", "2199-06-01").code == 0
    saved = json.loads((home / "plan.json").read_bytes())
    assert saved["version"] == 5 and saved["request"]["deadline"] == "2199-06-01"
    (goal,) = saved["goals"]
    assert goal["name"] == stored["goal"]
    for key in ("exams", "hours_per_week", "planned_finish", "tasks"):
        assert (saved | goal)[key] == stored.get(key, [])
    for key in ("tasks_done", "again", "practice_url", "knew_the_skills"):
        assert key not in stored or (saved | goal)[key] == stored[key]

    def weeks(plan):
        fields = ("uid", "title", "url", "minutes")
        return [(w["start"], [[*map(i.get, fields)] for i in w["items"]]) for w in plan["weeks"]]

    assert weeks(saved) == weeks(stored) and len(goal["warnings"]) == len(
        stored.get("warnings", [])
    )


def test_nothing_done_on_the_last_day_is_not_on_track(run, status):
    run("plan", "PL-300", "--hours-per-week", 2, "--start", day(-6), "--save")
    now = status()
    assert (now["standing"], now["finish"]) == ("behind", day(6))
    assert f"14 hours a week would still end it on {day(0)}" in now["notes"][0]


@pytest.mark.parametrize(
    ("deadline", "standing"), [(60, "with time to spare"), (10, "and will miss the deadline")]
)
def test_behind_with_time_to_spare_is_not_a_missed_deadline(save, status, deadline, standing):
    save("--deadline", day(deadline), started=14)
    assert status()["standing"] == f"6.7 hours behind, {standing}"


def test_the_deadline_can_be_moved_but_not_into_the_past(run, save, status):
    save("--deadline", day(3))
    assert status("--deadline", "in ten weeks")["deadline"] == day(70)
    assert run("status", "--deadline", day(-1)).code == 2 and status()["steps"][-1]["date"] == day(
        69
    )


def test_a_replan_keeps_a_later_start_the_finished_items_and_the_warnings(run, save, status):
    save(started=-60)
    run("done", 1)
    now = status("--replan", "--all", "--export", "x.ics")
    assert now["finish"] > day(60) and "This is partial" in now["notes"][0]
    assert [item["done"] for item in now["items"]] == [True, False, False, False]
    titles = [event["summary"] for event in Calendar.from_ical(Path("x.ics").read_bytes()).events]
    assert len(titles) == 4 and titles[0] == "✓ Done: Filter traffic with a firewall"


def test_a_module_with_a_new_uid_at_the_same_page_counts(learn, run, save, status):
    save()
    learn.catalogs["en-us"]["modules"][7]["uid"] = "demo.dns-new"
    run("sync")
    assert run("done", "Host private DNS zones").code == 0
    assert status()["done_minutes"] == 50
    run("done", "Host private DNS zones", "--undo")
    assert status()["done_minutes"] == 0
    run("done", "demo.dns-new")
    assert status()["done_minutes"] == 50


def test_clear_with_yes_sets_a_damaged_plan_aside(run, home):
    home.mkdir()
    (home / "plan.json").write_text("{")
    assert run("status", "--clear", "--yes").code == 0
    assert (home / "plan.json.bak").read_text() == "{" and not (home / "plan.json").exists()
