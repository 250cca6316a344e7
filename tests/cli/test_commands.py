"""The command line: its commands, options, errors and exit codes."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.standins.model import answer, failure
from tests.support import COMMAND


def process(*args, **options):
    return subprocess.run([*COMMAND, *args], capture_output=True, timeout=60, **options)


@pytest.mark.parametrize(
    ("args", "key"),
    [
        ("--json search helm", "courses"),
        ("--limit 1 --json search helm", "courses"),
        ("--json profile show", "completed"),
        ("profile --json show", "completed"),
        ("--json --model search helm", "answer"),
        ("--json ask search engines", "answer"),
        ("--json -- search engines", "answer"),
        ("helm plan --json", "answer"),
    ],
)
def test_options_may_come_before_the_command(run, args, key):
    assert key in run(*args.split()).json


@pytest.mark.parametrize(
    "words", ["chat bots in Teams", "sync my files", "info on DAX", "profile a query"]
)
def test_a_question_that_starts_like_a_command_suggests_ask(run, words):
    outcome = run(*words.split())
    assert outcome.code == 2 and f'coursebot ask "{words}"' in outcome.err


@pytest.mark.parametrize(
    "args",
    [
        "--nope",
        "--provider gemini x",
        "--max-rounds 0 x",
        "search --kind podcast",
        "search --limit 999",
        "search --refresh --offline",
        "info",
        "",
    ],
)
def test_usage_errors_are_json_too(run, args):
    outcome = run("--json", *args.split())
    assert outcome.code == 2 and outcome.json["error"]["message"] in outcome.err


def test_a_pipe_supplies_the_question_only_when_there_is_none(run):
    assert run("--json", stdin="helm\n").json["question"] == "helm"
    assert run("--json", "dax", stdin="helm").json["question"] == "dax" and sys.stdin.tell() == 0


def test_an_oversized_question_is_never_sent(server, run):
    huge = "word " * 100_000
    assert run(huge).code == run(stdin=huge).code == run("profile", "extract", huge).code == 2
    assert run("search", huge).code == run("info", huge).code == 2
    assert not server.requests
    refused, answered = run("chat", "--json", stdin=f"{huge}\nazure\n").lines
    assert "8,000" in refused["error"]["message"] and answered["question"] == "azure"


def test_chat_from_a_pipe_keeps_stdout_for_json(run):
    outcome = run("chat", "--json", stdin="/help\n\n/trace\nhelm\r\n/quit\ndax\n")
    assert [turn["question"] for turn in outcome.lines] == ["helm"]
    assert outcome.code == 0 and "/export" in outcome.err and "Step 1" in outcome.err


def test_doctor_shows_origins_and_checks_everything(server, run):
    outcome = run("doctor", "--json", "--model", "gpt-4o")
    settings = {
        setting["name"]: (setting["value"], setting["from"]) for setting in outcome.json["settings"]
    }
    assert settings["OPENAI_API_KEY"] == ("********", "environment")
    assert settings["OPENAI_MODEL"] == ("gpt-4o", "command line")
    assert outcome.code == 0 and len(server.requests) - len(server.refusals) == 1


def test_doctor_gives_a_fix_for_each_failure(server, learn, home, run):
    server.replies(failure(401), answer("I would rather chat."))
    learn.retired = True
    home.mkdir()
    (home / "profile.json").write_text("{")
    outcome = run("doctor")
    assert outcome.code == 3 and outcome.out.count("FAIL") == outcome.out.count("Fix:") == 3
    assert "called no tool" in run("doctor").out


@pytest.mark.parametrize("args", [["--help"], ["search", "helm"], ["helm"]])
def test_the_sdk_is_loaded_only_for_a_model(run, args):
    run("sync")
    command = [sys.executable, "-X", "importtime", "-m", "coursebot", *args]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0 and " typer" in done.stderr
    assert " openai" not in done.stderr and " httpx" not in done.stderr


def test_importing_the_package_leaves_the_collector_alone():
    code = "import coursebot, gc; coursebot.search; print(gc.isenabled())"
    assert subprocess.check_output([sys.executable, "-c", code]).split() == [b"True"]


@pytest.mark.slow
def test_pipes_are_utf8_and_plain_whatever_the_environment(monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    monkeypatch.setenv("FORCE_COLOR", "1")
    assert (
        json.loads(process("--json", input="\ufeffhelm 学".encode()).stdout)["question"]
        == "helm 学"
    )
    assert b"\x1b" not in process("helm").stdout


@pytest.mark.slow
def test_a_closed_pipe_ends_quietly(run):
    run("sync")
    with subprocess.Popen([*COMMAND, "azure"], stdout=-1, stderr=-1) as child:
        child.stdout.close()
        assert child.stderr.read() == b"" and child.wait() == 1


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="this system has no /dev/full")
@pytest.mark.slow
@pytest.mark.posix("/dev/full")
def test_a_full_disk_under_stdout_is_a_plain_error(monkeypatch):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    with Path("/dev/full").open("w") as full:
        done = subprocess.run([*COMMAND, "helm"], stdout=full, stderr=-1, text=True)
    assert done.returncode == 1 and "No space left" in done.stderr and "OSError" not in done.stderr


@pytest.mark.parametrize(
    "words",
    ["status of azure vms", "done with docker", "setup intune", "mcp servers", "help me learn dax"],
)
def test_the_newer_command_names_take_no_question_away(run, words):
    assert run("--json", *words.split()).json["question"] == words


def test_help_and_version_are_never_questions(server, run):
    assert "--hours-per-week" in run("help", "plan").out and "Find training" in run("help").out
    assert "--undo" in run("help", "done").out
    assert run("version").out == run("--version").out and not server.requests


def test_a_mistyped_command_gets_a_suggestion_beside_the_answer(run):
    outcome = run("serach", "helm")
    assert outcome.code == 0 and "Did you mean: coursebot search helm" in outcome.err
    for first_word in ("python", "chart", "plant", "statue"):
        assert "Did you mean" not in run(first_word, "helm").err


def test_a_last_dash_adds_stdin_to_the_question(run):
    assert (
        run("--json", "What next?", "-", stdin="I know Helm.\n").json["question"]
        == "What next?\n\nI know Helm."
    )
    assert run("What next?", "-", stdin="x" * 9000).code == 2


@pytest.mark.parametrize(("typed", "expected"), [("sta", "status"), ("plan --dead", "--deadline")])
@pytest.mark.slow
def test_the_shell_completes_commands_and_options(monkeypatch, typed, expected):
    monkeypatch.setenv("_COURSEBOT_COMPLETE", "complete_bash")
    monkeypatch.setenv("COMP_WORDS", f"coursebot {typed}")
    monkeypatch.setenv("COMP_CWORD", str(len(typed.split())))
    assert process(text=True).stdout.split() == [expected]


def test_quiet_can_be_switched_in_the_repl(run):
    assert run("chat", stdin="/quiet\nhelm\n/quiet\ndax").out.count("Tool call") == 1


@pytest.mark.slow
@pytest.mark.posix("select on a pipe")
def test_piped_text_beside_a_question_gets_a_note():
    assert b"end with a -" in process("helm", input=b"my CV").stderr
    assert b"end with a -" not in process("helm", input=b"").stderr


def test_an_unknown_option_points_to_its_own_commands_help(run):
    assert "coursebot status --help" in run("status", "--pace", "3").err


def test_a_question_may_start_with_a_dash(run):
    assert run("--json", "- docker for beginners").json["question"] == "- docker for beginners"


def test_done_takes_a_uid_and_a_title_without_quotes(run):
    assert run("done", "demo.helm").code == run("done", "Write", "DAX", "measures").code == 0
    assert run("profile", "show", "--json").json["completed"] == ["demo.helm", "demo.dax"]


def test_a_search_has_pages(search):
    both = search("azure", "--limit", 10)["slugs"]
    assert search("azure")["slugs"] + search("azure", "--page", 2)["slugs"] == both


def test_a_hint_names_a_command_that_works_here(run, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert " coursebot status" not in run("plan", "AZ-700", "--save").out.replace(
        "-m coursebot", ""
    )
