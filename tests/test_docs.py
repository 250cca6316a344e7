"""The docs against the product."""

import inspect
import json
import re
import textwrap

from typer.main import get_command

import coursebot
from coursebot.calling.loop import Loop
from coursebot.cli.commands import app
from coursebot.config.settings import DEFAULTS
from coursebot.ranking.signals import SIGNALS
from coursebot.ui.slash import COMMANDS
from tests.standins.model import answer, call, cite_first
from tests.support import ROOT


def page(name):
    return "".join((ROOT / "docs" / each).read_text("utf-8") for each in name.split())


def long_options(command):
    own = {name for param in command.params for name in param.opts if name.startswith("--")}
    names = command.list_commands(None) if hasattr(command, "commands") else []
    below = [command.get_command(None, name) for name in names]
    return own.union(*map(long_options, below))


def test_every_option_setting_signal_and_public_name_is_documented():
    expected = {
        "usage.md plans.md configuration.md": [*long_options(get_command(app)), *COMMANDS],
        "configuration.md": DEFAULTS,
        "search.md": [f"| {signal} |" for signal in SIGNALS],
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


def test_the_tutorials_examples_run(server, capsys):
    server.replies(call("weeks_needed", minutes=600, hours_per_week=0))
    server.replies(call("weeks_needed", minutes=600, hours_per_week=4), answer("Three weeks."))
    names = {}
    for example in re.findall(
        r"```python\n(?!def stream)(.*?)```", page("function-calling.md"), re.S
    ):
        exec(example, names)
    printed = capsys.readouterr().out
    assert "greater than 0" in printed and printed.endswith('{"weeks":3}\nThree weeks.\n')


def test_the_tutorials_trace_is_what_goes_over_the_wire(server, run):
    blocks = re.findall(r"```json\n(.*?)```", page("function-calling.md"), re.DOTALL)
    question, made, returned = map(json.loads, blocks)
    server.replies(call(made["name"], raw=made["arguments"]), answer("Done."))
    run("--offline", "--model", "gpt-4o", question["content"])
    sent = [
        item | {"call_id": "call_1"} if "call_id" in item else item
        for item in server.bodies[-1]["input"]
    ]
    assert sent[:2] == [question, made]
    assert sent[2]["output"].startswith(returned["output"].removesuffix("…"))
