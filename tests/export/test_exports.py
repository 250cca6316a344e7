"""Exports to Markdown, CSV and calendar files."""

import csv
import subprocess
from datetime import date
from pathlib import Path

import pytest
from icalendar import Calendar
from markdown_it import MarkdownIt

from tests.support import COMMAND

ODD_TITLE = '=SUM(1;+2) [a](b) <i>*Helm*</i>, "x"'


def rows(name):
    with Path(name).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def events(name):
    return Calendar.from_ical(Path(name).read_bytes()).events


@pytest.mark.parametrize("command", ["search", "plan"])
def test_a_title_stays_text_in_csv_and_markdown(learn, run, command):
    learn.catalogs["en-us"]["modules"][10]["title"] = ODD_TITLE
    for name in ("a.csv", "a.MD"):
        assert run(command, "helm", "--export", name).code == 0
    (row,) = rows("a.csv")
    assert (row["title"], row["minutes"]) == ("'" + ODD_TITLE.replace(";", ";'"), "70")
    page = MarkdownIt().render(Path("a.MD").read_text("utf-8"))
    assert (
        page.count("<a ") == 1 and row["url"] in page and "<i>" not in page and "<em>" not in page
    )


def test_the_repl_exports_the_last_result_by_suffix(run):
    lines = "/export x.md\n/plan AZ-700 --hours-per-week 4\n"
    lines += "/export plan.csv\nhelm\n/export found.md\n/export plan.ics"
    assert "no result and no plan" in run("chat", stdin=lines).err
    assert [row["week"] for row in rows("plan.csv")] == ["2", "2", "3", "3"]
    assert "Helm" in Path("found.md").read_text("utf-8") and len(events("plan.ics")) == 4


def test_results_cannot_be_a_calendar(run):
    assert run("search", "helm", "--export", "x.ics").code == 2 and not Path("x.ics").exists()


@pytest.mark.parametrize(
    "args",
    [
        "search helm --export notes.md",
        "plan AZ-700 --export notes.csv",
        "plan AZ-700 --export notes.ics",
        "helm --trace-file .env",
    ],
)
def test_a_users_file_is_kept_and_our_own_is_replaced(run, args):
    file = Path(args.split()[-1])
    Path(f"{file}.bak").write_text("older")
    file.write_text("mine")
    assert f"kept as {file}.bak.1" in run(*args.split()).err
    assert "kept as" not in run(*args.split()).err
    file.write_text("")
    assert "kept as" not in run(*args.split()).err
    assert [path.read_text() for path in sorted(Path().glob(f"{file}.bak*"))] == ["older", "mine"]


@pytest.mark.parametrize("name", ["x.md", "x.csv"])
def test_an_export_that_the_user_edited_is_theirs(run, name):
    run("search", "helm", "--export", name)
    with Path(name).open("a") as file:
        file.write("Ask Kim about this.\n")
    assert "kept as" in run("search", "helm", "--export", name).err


def test_an_event_is_on_the_day_that_finishes_it_and_a_later_export_moves_them(run):
    for name in ("a.ics", "b.ics"):
        run("plan", "AZ-700", "--hours-per-week", 10, "--start", "2027-01-04", "--export", name)
    first, second = events("a.ics"), events("b.ics")
    assert [event.start.day for event in first] == [7, 8, 10, 10]
    assert all((event.end - event.start).days == 1 for event in first)
    assert second[0]["sequence"] > first[0]["sequence"] and "last-modified" in first[0]
    assert first[0]["uid"] == "ab813a01-7ee7-53e9-aefc-97eb3499459a@coursebot" and first[
        0
    ].start == date(2027, 1, 7)


def test_an_edited_cell_or_event_makes_the_export_the_users(run):
    for name in ("x.csv", "x.ics"):
        run("plan", "AZ-700", "--export", name)
        assert "in place of the earlier export" in run("plan", "AZ-700", "--export", name).err
        Path(name).write_bytes(Path(name).read_bytes().replace(b"Host private", b"Mine private"))
        assert "kept as" in run("plan", "AZ-700", "--export", name).err
        assert b"Mine private" in Path(f"{name}.bak").read_bytes()


@pytest.mark.posix("file modes")
def test_an_export_keeps_the_files_mode(run):
    Path("x.md").touch()
    Path("x.md").chmod(0o664)
    run("search", "helm", "--export", "x.md")
    assert Path("x.md").stat().st_mode & 0o777 == 0o664


@pytest.mark.slow
@pytest.mark.posix("replacing a file that is open")
def test_exports_at_the_same_time_leave_one_whole_file(run):
    run("sync")
    commands = [
        [*COMMAND, "search", word, "--export", "o.md"] for word in ("helm", "dax", "dns", "vpn")
    ]
    processes = [subprocess.Popen(command, stdout=-3, stderr=-3) for command in commands]
    assert [process.wait() for process in processes] == [0] * 4
    assert Path("o.md").read_text("utf-8").count("# Microsoft Learn") == 1
    assert sorted(path.name for path in Path().iterdir()) == ["home", "o.md"]


def test_an_export_never_replaces_our_own_data(run, home, monkeypatch):
    run("plan", "AZ-700", "--save")
    before = (home / "plan.json").read_bytes()
    monkeypatch.chdir(home)
    assert run("plan", "helm", "--export", "plan.json").code == 2
    assert (home / "plan.json").read_bytes() == before
