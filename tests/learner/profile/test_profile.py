"""The learner's profile: its commands, its file and its use in a search."""

import json
import subprocess

import pytest

from tests import madeup
from tests.standins.model import answer, call
from tests.support import COMMAND, ROOT

VERSION_1 = (ROOT / "tests/fixtures/profile-v1.json").read_text()
SHOWN = {
    "role": "data analyst",
    "level": "intermediate",
    "language": "Español",
    "goal": "pass PL-300",
    "completed": ["demo.helm", "demo.analytics", "demo.dax", "demo.reports"],
    "passed": [],
}


@pytest.fixture
def file(home):
    home.mkdir()
    return home / "profile.json"


def completed(run):
    return [uid.removeprefix("demo.") for uid in run("profile", "show", "--json").json["completed"]]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_version_1_opens_even_after_a_windows_editor(run, file, encoding):
    file.write_bytes(VERSION_1.replace("\n", "\r\n").replace("\\u00f1", "ñ").encode(encoding))
    assert run("profile", "show", "--json").json == SHOWN


def test_set_changes_only_what_is_given(run, file):
    file.write_text(VERSION_1)
    changed = run("profile", "set", "--json", "--level", "Expert", "--goal", "").json
    assert changed == SHOWN | {"level": "advanced", "goal": None}
    assert run("profile", "set", "--level", "wizard").code == run("profile", "set").code == 2


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "not valid JSON"),
        (VERSION_1[:60], "not valid JSON"),
        ("[" * 100_000, "not valid JSON"),
        ("[]", "not a JSON object"),
        ("{}", "version"),
        ('{"version": 1, "rol": "dev"}', "rol"),
        ('{"version": 1, "completed": "all"}', "completed"),
        ('{"version": 6}', "newer"),
        ('{"version": 1, "completed": ["a"], "Completed": ["b"]}', "twice"),
        ('{"role": "a", "role": "b", "version": 1}', "twice"),
    ],
    ids=lambda value: value[:20],
)
def test_a_damaged_or_newer_file_is_an_error_and_is_never_overwritten(run, file, content, cause):
    file.write_text(content)
    for command in (
        "profile set --role dev",
        "profile clear --yes",
        "done demo.vpn",
        "search x",
    ):
        outcome = run(*command.split())
        assert outcome.code == 3 and cause in outcome.err
    assert file.read_text() == content


@pytest.mark.slow
def test_writers_at_the_same_time_all_have_their_way(run):
    run("sync")
    slugs = ["vpn", "dns", "helm", "dax", "pods"]
    writers = [subprocess.Popen([*COMMAND, "done", f"demo.{slug}"]) for slug in slugs]
    assert [writer.wait() for writer in writers] == [0] * 5
    assert sorted(completed(run)) == sorted(slugs)


def test_finished_items_leave_results_and_plans_with_a_note(run, search):
    run("done", "demo.pods")
    run("done", "Build networks")
    result, plan = search("kubernetes"), run("plan", "--json", "AZ-700").json
    assert result["slugs"] == ["helm"] and "finished" in result["notes"][0]
    assert plan["total_minutes"] == 300 and "3 modules that you have finished" in str(plan)


def test_undo_takes_back_just_that_mark(run):
    for args in (["demo.dax"], ["demo.analytics"], ["demo.analytics", "--undo"]):
        run("done", *args)
    assert completed(run) == ["dax"]
    for args in (["demo.analytics"], ["demo.dax", "--undo"]):
        run("done", *args)
    assert completed(run) == ["reports"]


def test_done_needs_the_real_catalog(run):
    outcome = run("done", "--offline", "Introduction to Git")
    assert outcome.code == 1 and "coursebot sync" in outcome.err and completed(run) == []


def test_clear_needs_consent(run, file):
    file.write_text(VERSION_1)
    assert run("profile", "clear", stdin="y\n").code == 2 and completed(run)
    assert run("profile", "clear", "--yes").code == 0 and not completed(run)


def test_the_profile_shapes_ranking_and_the_prompt_but_the_question_wins(server, run, search):
    run("profile", "set", "--level", "advanced", "--language", "German", "--goal", "DAX")
    assert search("kubernetes")["slugs"][0] == "helm"
    assert search("kubernetes", "--level", "beginner")["slugs"][0] == "pods"
    assert search()["slugs"][0] == "dax"
    run("azure")
    assert '"language": "German"' in server.bodies[0]["input"][0]["content"]


def test_a_noted_fact_holds_at_once_and_is_never_saved_from_a_pipe(server, run, file):
    note = call("note_learner", language="Spanish", level="advanced")
    server.replies(note, call("search_courses", query="kubernetes"), answer("Hola."), answer("Sí."))
    first, _ = run("chat", "--json", stdin="my first language is Spanish\ny\n").lines
    assert first["calls"][1]["result"]["courses"][0]["uid"] == "demo.helm"
    assert '"language": "Spanish"' in server.bodies[-1]["input"][-1]["content"]
    assert not file.exists()


def test_extract_gives_one_shape_and_saves_only_four_facts(server, api, run, file):
    ada = {"name": "Ada", "gpa": 3.7, "clubs": ["Chess"], "role": "student", "goal": "AI"}
    server.replies(answer(json.dumps(ada)), answer('{"name": "Bo", "gpa": 4}'))
    first = run("profile", "extract", "--json", "--save", "Ada is a student.").json
    second = run("profile", "extract", "--json", "-", stdin="Bo has a 4.0 GPA.").json
    assert list(first) == list(second) and first.items() >= ada.items()
    assert (second["gpa"], second["school"], second["clubs"]) == (4.0, None, [])
    assert '"strict": true' in json.dumps(server.bodies[0]) and server.refusals == []
    assert "student" in file.read_text() and "Ada" not in file.read_text()


def test_extract_refuses_an_answer_off_the_schema(server, run):
    server.replies(*[answer('{"gpa": "3.7 GPA"}')] * 2)
    outcome = run("profile", "extract", "Ada")
    assert outcome.code == 1 and "gpa" in outcome.err


def test_extract_needs_a_model(run):
    outcome = run("profile", "extract", "Ada")
    assert outcome.code == 3 and "needs a model" in outcome.err


def test_the_encoding_is_never_guessed(run, file):
    file.write_text('{"version": 1, "role": "Miva 👩‍🎨 ✅"}', "utf-8")
    assert run("profile", "set", "--json", "--level", "beginner").json["role"] == "Miva 👩‍🎨 ✅"
    file.write_text('{"version": 1, "language": "Español"}', "cp1252")
    outcome = run("profile", "show")
    assert outcome.code == 3 and "not in UTF-8" in outcome.err


def test_a_title_needs_no_quotes_and_is_shown_and_ticked(run):
    assert run("done", "Write", "DAX", "measures").code == 0
    assert "Write DAX measures" in run("profile", "show").out
    shown = run("info", "demo.analytics").out
    assert "✓ Write DAX" in shown and "✓ Design" not in shown


@pytest.mark.parametrize("version", [1, 2, 3, 4, 5])
def test_each_format_is_saved_as_the_newest_with_nothing_lost(run, file, version):
    stored = json.loads((ROOT / f"tests/fixtures/profile-v{version}.json").read_bytes())
    file.write_text(json.dumps(stored))
    run("profile", "set", "--goal", "a new goal")
    saved = json.loads(file.read_text("utf-8"))
    assert {key: saved[key] for key in stored} == stored | {"version": 5, "goal": "a new goal"}


def test_format_2_opens(learn, run, file):
    learn.guides["AZ-700"] = madeup.guide()
    file.write_bytes((ROOT / "tests/fixtures/profile-v2.json").read_bytes())
    assert run("profile", "show", "--json").json["passed"] == ["AZ-900"]
    assert run("ready", "AZ-700", "--json").json["areas"][0]["groups"][1]["rating"] == 2


def test_several_titles_in_quotes_are_marked_one_by_one(run):
    assert run("done", "Write DAX measures", "Set up Rust").code == 0
    assert run("done", "Run meetings").code == 0
    assert completed(run) == ["dax", "rust", "meetings"]
