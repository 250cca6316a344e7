"""A real week: the days, their hours, and the day on which work was done."""

from datetime import UTC, date, datetime

import pytest
import time_machine

from coursebot.common.dates import WEEKDAYS, read_date, read_days

MONDAY = datetime(2027, 1, 4, 12, tzinfo=UTC)


@pytest.fixture(autouse=True)
def clock():
    with time_machine.travel(MONDAY) as traveller:
        yield traveller


def test_the_flags_read_lists_of_days_and_next_year():
    assert read_days("mon-wed-fri") == (0, 2, 4) and read_days("mon-fri") == (0, 1, 2, 3, 4)
    assert read_date("next January") == date(2028, 1, 1)


@pytest.mark.parametrize(
    ("days", "hours"),
    [
        ("mon=2,tue=4,sat=6", {"mon": 2, "tue": 4, "sat": 6}),
        ("Saturday = 1.5, MON=1", {"mon": 1, "sat": 1.5}),
        (
            "weekdays=0.5,weekends=3",
            dict.fromkeys(["mon", "tue", "wed", "thu", "fri"], 0.5) | {"sat": 3, "sun": 3},
        ),
    ],
)
def test_each_day_may_have_its_own_hours(run, days, hours):
    plan = run("plan", "AZ-700", "--json", "--days", days).json
    assert (plan["hours_by_day"], plan["hours_per_week"]) == (hours, sum(hours.values()))


def test_any_week_is_read_back(run, chance):
    for _ in range(8):
        days = chance.sample(WEEKDAYS, chance.randint(1, 7))
        hours = {day: chance.randint(2, 16) / 2 for day in days}
        typed = ",".join(f"{chance.choice([d, d[:3], d.upper()])}={h:g}" for d, h in hours.items())
        plan = run("plan", "AZ-700", "--json", "--days", typed).json
        assert plan["hours_by_day"] == {day[:3].lower(): each for day, each in hours.items()}


@pytest.mark.parametrize(
    "options",
    [
        *(["--days", days] for days in ("mon=25", "mon=-1", "mon=0", "mon=x", "mon=", "moon=1")),
        *(["--days", days] for days in ("mon=nan", "mon=1,mon=2", "mon=1,tue", "=2")),
        ["--days", "mon=1", "--hours-per-week", "9"],
        ["--deadline", "31 February 2027"],
    ],
    ids=" ".join,
)
def test_bad_hours_days_and_dates_change_nothing(run, home, options):
    run("plan", "AZ-700", "--save")
    before = (home / "plan.json").read_bytes()
    outcome = run("status", "--replan", *options)
    assert outcome.code == 2 and "Error" in outcome.err
    assert (home / "plan.json").read_bytes() == before


def test_the_hours_stay_through_a_replan(run):
    run("plan", "AZ-700", "--days", "mon=2,sat=4", "--save")
    run("status", "--replan", "--skip", "DNS")
    assert run("status", "--json").json["hours_by_day"] == {"mon": 2, "sat": 4}


def test_work_is_recorded_on_the_day_that_it_was_done(run):
    run("done", "demo.vpn", "--date", "yesterday")
    run("done", "demo.dns", "--date", "28 December")
    assert run("done", "demo.pods", "--date", "tomorrow").code == 2
    shown = run("profile", "show").out
    assert "2027-01-03" in shown and "2026-12-28" in shown and "demo.pods" not in shown


def test_todays_work_ends(run, clock):
    run("plan", "AZ-700", "--skip", "firewall", "--days", "mon=1.5,tue=2", "--save")
    assert run("status", "--json").json["today"]
    run("done", "next")
    status = run("status", "--json").json
    assert status["today"] == [] and status["next"] and "done today's work" in run("status").out
    clock.shift(86400)
    assert run("status", "--json").json["today"]


def test_yesterdays_work_does_not_end_todays(run):
    run("plan", "AZ-700", "--skip", "firewall", "--days", "mon=1.5,tue=2", "--save")
    run("done", "next", "--date", "yesterday")
    assert run("status", "--json").json["today"]


def test_a_ticked_step_stays_ticked_through_a_replan(run):
    def steps():
        return [step["title"] for step in run("status", "--json").json["steps"]]

    run("plan", "AZ-700", "--deadline", "in ten weeks", "--save")
    (booking,) = (title for title in steps() if title.startswith("Book"))
    assert run("done", booking).code == 0 and booking not in steps()
    run("status", "--replan", "--hours-per-week", 9)
    assert steps() and not any(title.startswith("Book") for title in steps())
