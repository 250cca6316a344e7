"""The docs against the product."""

import inspect
import json
import re
import shlex
import textwrap
from pathlib import Path

from typer.main import get_command

import coursebot
from coursebot.actions.profile import SaveFacts
from coursebot.calling.loop import Loop
from coursebot.chat.with_model import TOOLS
from coursebot.cli.commands import CHAT_COMMANDS, app
from coursebot.config.settings import DEFAULTS
from coursebot.learner.tracking.store import Store
from coursebot.models.connection import Connection
from tests.standins.model import answer, call, cite_first, results_in
from tests.support import ROOT, read_lines


def page(name):
    return "".join((ROOT / "docs" / each).read_text("utf-8") for each in name.split())


def long_options(command):
    own = {name for param in command.params for name in param.opts if name.startswith("--")}
    names = command.list_commands(None) if hasattr(command, "commands") else []
    below = [command.get_command(None, name) for name in names]
    return own.union(*map(long_options, below))


def test_every_option_setting_and_public_name_is_documented():
    expected = {
        "usage.md choosing.md plans.md reading.md exams.md configuration.md": [
            *long_options(get_command(app)),
            *(f"/{name}" for name in CHAT_COMMANDS),
        ],
        "configuration.md": DEFAULTS,
    }
    assert set(coursebot.__all__) <= set(re.findall(r"`(\w+)[`(]", page("python.md")))
    assert [
        word for name, words in expected.items() for word in words if word not in page(name)
    ] == []


def test_links_between_pages_lead_somewhere():
    for file in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        for target in re.findall(r"\]\((?!http)([^)#]+)", file.read_text("utf-8")):
            assert (file.parent / target).exists(), f"{file.name} links to {target}"


def test_the_python_examples_run(server, capsys):
    server.replies(*[call("search_courses", query="Power BI"), cite_first] * 3)
    server.replies(call("get_weather", city="Oslo", unit="F"), answer("It is 50 F."))
    for example in re.findall(r"```python\n(.*?)```", page("python.md"), re.DOTALL):
        exec(example, {})
    printed = capsys.readouterr().out
    assert "Run pods on Kubernetes" in printed and printed.count("Start with") == 2
    assert printed.endswith("{'temperature': 50.0}\nIt is 50 F.\n")


def test_the_tutorial_shows_the_real_loop():
    (shown,) = re.findall(r"```python\n(def stream.*?)```", page("function-calling.md"), re.DOTALL)
    assert shown == textwrap.dedent(inspect.getsource(Loop.stream))


def test_the_tutorial_shows_the_real_sdk_call():
    assert tutorial_blocks("python")[2].strip() in inspect.getsource(Connection.events)


def test_the_files_that_the_docs_name_exist():
    text = page("architecture.md search.md function-calling.md contributing.md")
    named = set(re.findall(r"`((?:\w+/)*\w+\.(?:py|toml|txt))`", text)) - {"mine.py"}
    assert len(named) > 30 and [name for name in named if not _exists(name)] == []


def _exists(name):
    return (ROOT / name).exists() or any((ROOT / "coursebot").rglob(name))


def tutorial_blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", page("function-calling.md"), re.DOTALL)


def tutorial_example(text):
    (block,) = (block for block in tutorial_blocks("python") if text in block)
    return block


def test_the_tutorials_plain_script_runs(server, capsys):
    server.replies(call("search_courses", query="Kubernetes"), cite_first)
    exec(tutorial_blocks("python")[0], {})
    assert "https://learn.microsoft.com/" in capsys.readouterr().out


def test_the_tutorials_exercise_runs(server, run):
    Path("mine.py").write_text(tutorial_example("class WeeksNeeded"))
    server.replies(call("weeks_needed", minutes=600, hours_per_week=0))
    server.replies(call("weeks_needed", minutes=600, hours_per_week=4), answer("Three weeks."))
    outcome = run(*shlex.split(tutorial_blocks("sh")[-1])[1:])
    assert "greater than 0" in outcome.err and '"weeks": 3' in outcome.out
    assert "Three weeks." in outcome.out


def test_the_tutorials_trace_is_that_of_a_run_with_no_key(run):
    outcome = run(*shlex.split(tutorial_blocks("sh")[0])[1:], "--trace-file", "steps.jsonl")
    steps = re.findall(r"^Step (\d+): (.*?) at [\d,]+ ms", outcome.err, re.MULTILINE)
    assert steps == re.findall(r"^\*\*(\d+)\. (.*?)\.\*\*", page("function-calling.md"), re.M)
    question, made, returned = map(json.loads, tutorial_blocks("json"))
    *_, request = (step for step in read_lines(Path("steps.jsonl")) if "body" in step)
    sent = [
        item | {"call_id": "call_1"} if "call_id" in item else item
        for item in request["body"]["input"]
    ]
    assert sent[:2] == [question, made]
    assert sent[2]["output"].startswith(returned["output"].removesuffix("…"))


def test_the_tutorials_email_is_sent_only_after_a_yes(server):
    for reply, is_sent in (("", False), ("y", True)):
        server.replies(call("send_email", to="ada@example.com", body="Late."), answer("Fine."))
        exec(tutorial_example("class SendEmail"), {"input": lambda _, reply=reply: reply})
        assert ("sent" in results_in(server.bodies[-1])[0]) == is_sent


def test_the_tutorial_shows_the_real_steps_of_a_change():
    for method in (SaveFacts.prepare, Store.apply):
        assert textwrap.dedent(inspect.getsource(method)) in tutorial_blocks("python")


def test_the_manual_lists_the_models_tools():
    section = page("usage.md").partition("### The model's tools")[2].partition("###")[0]
    first_cells = "".join(re.findall(r"^\| (.*?) \|", section, re.MULTILINE))
    assert set(re.findall(r"`(\w+)`", first_cells)) == {tool.tool_name() for tool in TOOLS}


def test_ollama_is_set_up_with_the_api_that_reports_a_cut_answer():
    (row,) = re.findall(r"^\| Ollama \|.*", page("servers.md"), re.MULTILINE)
    assert "`--api chat`" in row


def test_the_manual_names_both_hosts_of_the_hub_and_the_ways_round():
    names = ["`huggingface.co`", "`hf.co`", "`HF_ENDPOINT`", "`COURSEBOT_ENCODER`"]
    assert [name for name in names if name not in page("search.md")] == []
