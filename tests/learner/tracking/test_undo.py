"""Every change to the profile and the saved plan can be taken back, and none is lost."""

import os
import subprocess
from datetime import date, timedelta

import pytest
import time_machine

from coursebot.learner.tracking import undo
from tests import madeup
from tests.support import COMMAND


def stored(home):
    paths = (home / "profile.json", home / "plan.json")
    return [path.read_bytes() if path.exists() else None for path in paths]


@pytest.fixture
def saved(run, learn):
    learn.guides["AZ-700"] = madeup.guide()
    assert run("plan", "AZ-700", "--deadline", "in ten weeks", "--save").code == 0


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ("done next", "Filter traffic with a firewall"),
        ("done AZ-700", "AZ-700"),
        ("ready AZ-700 --score 55", "55"),
        ("profile import list.txt --take all", "1 finished item"),
        ("profile set --role nurse", "nurse"),
        ("status --replan --skip DNS", "DNS"),
        ("plan PL-300 --save --yes", "PL-300"),
        ("status --clear --yes", "AZ-700"),
    ],
)
def test_undo_takes_back_any_change_and_says_what_it_was(saved, run, home, tmp_path, change, said):
    (tmp_path / "list.txt").write_text("Write DAX measures\n")
    before = stored(home)
    assert run(*change.split()).code == 0 and stored(home) != before
    assert said in run("undo").out and stored(home) == before


def test_it_can_be_repeated_back_to_the_start(run, home):
    states = []
    for number in range(25):
        states.append(stored(home))
        run("profile", "set", "--goal", f"goal {number}")
    for state in reversed(states):
        assert run("undo").code == 0 and stored(home) == state
    assert "nothing to undo" in run("undo").err


def test_clearing_the_profile_leaves_no_copy(run, home):
    for level in ("beginner", "advanced"):
        run("profile", "set", "--role", "zookeeper", "--level", level)
    run("profile", "clear", "--yes")
    assert run("undo").code != 0
    assert not any(b"zookeeper" in p.read_bytes() for p in home.rglob("*") if p.is_file())
    assert not list((home / "undo").iterdir())


def test_an_edit_by_hand_is_not_lost(run, home):
    run("profile", "set", "--role", "nurse")
    file = home / "profile.json"
    file.write_text(file.read_text().replace("nurse", "doctor"))
    assert "has been edited" in run("undo").err and "doctor" in file.read_text()


def test_undo_with_more_words_is_a_question(run):
    assert run("--json", "undo", "a", "git", "commit").json["question"] == "undo a git commit"


@pytest.mark.parametrize("command", ["done next", "done AZ-700", "undo"])
@pytest.mark.parametrize("writes", range(3))
def test_a_kill_at_any_write_leaves_a_way_back(saved, run, home, monkeypatch, command, writes):
    before, left, write = stored(home), [writes], undo.replace_file
    run("done", "demo.dns")

    def until_killed(*args):
        if not left[0]:
            raise KeyboardInterrupt
        left[0] -= 1
        write(*args)

    with monkeypatch.context() as patched:
        patched.setattr(undo, "replace_file", until_killed)
        run(*command.split())
    for _ in range(2):
        if stored(home) != before:
            assert run("undo").code == 0
    assert stored(home) == before


@pytest.mark.slow
def test_sixteen_marks_at_once_are_sixteen(learn, run):
    modules = [module["uid"] for module in madeup.catalog()["modules"]]
    learn.catalogs["en-us"]["learningPaths"][0]["modules"] = modules
    run("plan", "demo.openai", "--save")
    command = [*COMMAND, "done", "next"]
    started = [
        subprocess.Popen(command, env=os.environ, stdout=subprocess.DEVNULL) for _ in range(16)
    ]
    assert [process.wait() for process in started] == [0] * 16
    assert len(run("profile", "show", "--json").json["completed"]) == 16


def test_no_replan_leaves_an_empty_plan(run, home):
    with time_machine.travel(date(2027, 1, 4)):  # a Monday
        run("plan", "AZ-700", "--days", "weekends", "--deadline", "in ten weeks", "--save")
        before = stored(home)
        skips = [f"--skip={each}" for each in ("firewall", "networks", "VPN", "DNS", "pods")]
        for change in (["--fit", "--deadline", "2027-01-06"], skips):
            assert run("status", "--replan", *change).code == 2 and stored(home) == before


def test_the_same_plan_at_another_pace_keeps_its_progress(saved, run):
    for _ in range(3):
        run("done", "next")
    total = run("status", "--json").json["total_items"]
    run("plan", "AZ-700", "--hours-per-week", 9, "--save", "--yes")
    status = run("status", "--json").json
    assert (status["done_items"], status["total_items"], status["hours_per_week"]) == (3, total, 9)


def test_clearing_the_plan_from_a_pipe_needs_a_yes(saved, run, home):
    outcome = run("status", "--clear")
    assert outcome.code == 2 and "--yes" in outcome.err and (home / "plan.json").exists()


def test_a_deadline_that_has_passed_is_not_met(saved, run):
    with time_machine.travel(date.today() + timedelta(weeks=11)):
        shown = run("status").out
    assert "has passed" in shown and "meets the deadline" not in shown


def test_in_a_conversation_undo_is_the_same_command(run):
    def completed_after(*lines):
        run("chat", stdin="\n".join(lines))
        return run("profile", "show", "--json").json["completed"]

    assert completed_after("/done demo.dns", "/done demo.vpn", "/undo") == ["demo.dns"]
    assert completed_after("/info demo.networks", "/done --undo 3") == []
