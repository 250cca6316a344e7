"""The trace of a round trip, and its checks."""

import json
from pathlib import Path

import pytest

from coursebot.calling.events import ModelRequested, ModelResponded, ToolCalled
from coursebot.chat import checks
from tests.standins.model import answer, call, cite_first, failure


@pytest.fixture
def trace(run):
    def steps(*args):
        run("--trace-file", "trace.jsonl", *args)
        return [json.loads(line) for line in Path("trace.jsonl").read_text().splitlines()]

    return steps


def verdicts(steps):
    return [check["result"] for check in next(s for s in steps if s["step"] == "checks")["checks"]]


def test_the_trace_holds_each_step_and_the_bodies_as_sent(server, api, trace):
    Path("trace.jsonl").touch(0o644)
    steps = trace("azure")
    assert [step["step"] for step in steps] == [
        *["model_request", "model_response", "tool_call", "catalog_request", "tool_result"],
        *["model_request", "model_response", "answer", "checks"],
    ]
    assert [step["body"] for step in steps if "body" in step] == server.bodies
    assert [step["ms"] for step in steps] == sorted(step["ms"] for step in steps)
    assert verdicts(steps) == ["pass"] * 5
    assert trace("azure")[3]["outcome"] == "cache hit"


def test_the_screen_trace_is_on_stderr_and_explains_the_ranking(server, run):
    outcome = run("--trace", "--json", "azure")
    assert outcome.json["answer"]
    for words in (
        "Step 1: Request",
        "understood as",
        "start +",
        "Tokens: 100 in",
        "data: pass",
    ):
        assert words in outcome.err


def test_with_no_model_the_steps_have_the_same_order_and_the_checks_pass(trace):
    steps = trace("azure")
    order = ["model_request", "model_response", "tool_call", "catalog_request"]
    assert [step["step"] for step in steps[:4]] == order and verdicts(steps) == ["pass"] * 5


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ([answer("Hello."), cite_first], "FPPPP"),
        ([answer('<tool_call>{"name": "search_courses"}')], "F----"),
        ([call("search_courses", colour="red"), call("search_courses"), cite_first], "PFPPP"),
        ([call("search_courses", raw="{"), answer("Sorry.")], "PFPP-"),
        ([call("search_courses"), answer("Read a book.")], "PPPPF"),
        (
            [call("search_courses"), lambda body: cite_first(body) + answer(" www.x.example")],
            "PPPPF",
        ),
    ],
)
def test_the_checks_can_fail(server, api, trace, script, expected):
    server.replies(*script)
    letters = {"pass": "P", "fail": "F", "not applicable": "-"}
    assert "".join(map(letters.get, verdicts(trace("azure")))) == expected


def test_the_wire_checks_fail_on_a_badly_built_request():
    made = {"type": "function_call", "call_id": "c"}
    output = {"type": "function_call_output", "call_id": "other", "output": {"not": "a string"}}
    body = {"tools": [], "input": [{"role": "user"}, made, output]}
    events = [
        ModelResponded([made], 0, 0),
        ToolCalled("t", "c", {}, "{}"),
        ModelRequested(None, body),
    ]
    assert [check["result"] for check in checks.evaluate(events)][2:4] == ["fail", "fail"]


def test_a_failed_turn_ends_with_an_error_step(server, trace):
    server.replies(failure(400, "content_filter"))
    assert [step["step"] for step in trace("azure")] == ["model_request", "error"]


def test_a_trace_file_that_cannot_be_written_fails_before_any_request(server, run):
    assert run("--trace-file", "no/folder", "azure").code == 2 and not server.requests
