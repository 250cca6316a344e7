"""A model service that fails, is busy, or sends a broken reply."""

import itertools
import json

import pytest

from coursebot.models import body
from tests.standins.http import Response, json_response
from tests.standins.model import KEY, STALL, answer, call, chunk, events, failure

SOME_TEXT = {"type": "response.output_text.delta", "delta": "Part of an answer\n"}
A_CALL = {"type": "function_call", "call_id": "c", "name": "search_courses", "arguments": "{}"}


def done(item):
    return {"type": "response.output_item.done", "item": item}


def ended(status, **fields):
    return {"type": f"response.{status}", "response": {"status": status, **fields}}


FAILURES = {
    "quota": (failure(429, "credit_balance_exhausted", type="insufficient_quota"), 1, "quota"),
    "spend limit": (failure(429, "project_spend_limit_exceeded"), 1, "quota"),
    "quota in a stream": (
        events({"error": {"code": "insufficient_quota", "message": "x"}}),
        1,
        "quota",
    ),
    "filter": (failure(400, "content_filter"), 1, "content filter"),
    "context": (failure(400, "context_length_exceeded"), 1, "context"),
    "no access": (failure(403, "model_not_found"), 3, "OPENAI_MODEL"),
    "no tools": (failure(400, message="library/tiny does not support tools"), 3, "OPENAI_MODEL"),
    "region": (failure(403, "unsupported_country_region_territory"), 3, "region"),
    "wrong path": (failure(404, "404", "Resource not found"), 3, "OPENAI_BASE_URL"),
    "web page": (Response(b"<html>Sign in</html>", content_type="text/html"), 1, "/v1"),
    "error in a 200": (json_response({"error": "Unexpected endpoint"}), 1, "/v1"),
    "nothing": (events(), 1, "broke off"),
    "cut": (
        Response(b"data: {", headers={"Content-Length": 99}, content_type="text/event-stream"),
        1,
        "broke off",
    ),
    "bad JSON": (events("{oops"), 1, "could not be read"),
    "deep JSON": (events("[" * 100_000), 1, "could not be read"),
    "wrong type": (events("[1]"), 1, "could not be read"),
    "empty": (answer(" \n"), 1, "empty answer"),
    "hostile body": (failure(409, message=f"\x1b[2J[/x] [bold]{KEY}"), 1, "[/x] [bold][hidden]"),
    "body is a list": (json_response([1], 409), 1, "refused the request"),
}


@pytest.mark.parametrize("name", FAILURES)
def test_a_failure_names_its_cause_and_is_not_retried(server, api, run, name):
    reply, code, words = FAILURES[name]
    server.replies(reply)
    outcome = run("--json", "azure")
    assert (outcome.code, len(server.requests)) == (code, 1)
    assert words in outcome.err and words in " ".join(outcome.json["error"].values())


@pytest.mark.parametrize(
    ("wire", "frames", "words"),
    [
        ("responses", [done(A_CALL)], "broke off"),
        ("responses", [{"type": "error", "code": "insufficient_quota"}], "quota"),
        ("responses", [ended("failed", error={"code": "odd", "message": "Gremlins"})], "Gremlins"),
        (
            "responses",
            [done(A_CALL), ended("incomplete", incomplete_details={"reason": "max_output_tokens"})],
            "max_output_tokens",
        ),
        (
            "responses",
            [ended("incomplete", incomplete_details={"reason": "content_filter"})],
            "filter",
        ),
        (
            "responses",
            [
                done({"type": "message", "content": [{"type": "refusal", "refusal": "Nope"}]}),
                ended("completed"),
            ],
            "refused to answer: Nope",
        ),
        ("responses", [SOME_TEXT, {"type": "error", "code": "server_error"}], "overloaded"),
        ("chat", [chunk(content="Hi")], "broke off"),
        ("chat", [chunk(content="Hi"), chunk("length"), "[DONE]"], "length"),
        ("chat", [chunk("content_filter"), "[DONE]"], "filter"),
        ("chat", [chunk(refusal="No"), chunk("stop", refusal="pe"), "[DONE]"], "answer: Nope"),
    ],
)
def test_a_stream_that_ends_badly_fails_and_runs_no_call(server, run, wire, frames, words):
    server.replies(events(*frames))
    outcome = run("--api", wire, "azure")
    assert (outcome.code, len(server.requests)) == (1, 1)
    assert words in outcome.err and "Tool call" not in outcome.out


def test_a_wrong_key_is_never_echoed_even_in_part(server, run, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-wrong-abcdefghijkl")
    outcome = run("--trace", "azure")
    assert outcome.code == 3 and "OPENAI_API_KEY" in outcome.err
    assert "sk-wrong" not in outcome.err and "ijkl" not in outcome.err


@pytest.mark.parametrize("model", ["gpt-5-mini", "llama"])
def test_a_wrong_model_names_the_setting(server, run, model):
    outcome = run("--model", model, "azure")
    assert outcome.code == 3 and model in outcome.err and "OPENAI_MODEL" in outcome.err


def test_a_wrong_deployment_names_the_setting(azure, run):
    outcome = run("--model", "nope", "azure")
    assert outcome.code == 3 and "AZURE_OPENAI_DEPLOYMENT" in outcome.err


def test_no_network(run, closed_port, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", closed_port)
    outcome = run("azure")
    assert outcome.code == 1 and "Cannot connect" in outcome.err and "network" in outcome.err


@pytest.mark.parametrize("when", ["before the reply", "in the stream"])
def test_silence_times_out_without_a_retry(server, api, run, monkeypatch, when):
    monkeypatch.setenv("COURSEBOT_TIMEOUT", "0.3")
    before = when == "before the reply"
    server.replies((lambda _: server.stall() or answer("Late")) if before else answer(f"A{STALL}B"))
    outcome = run("azure")
    assert (outcome.code, len(server.requests)) == (1, 1)
    assert "COURSEBOT_TIMEOUT" in outcome.err


def test_a_stream_with_no_end_is_cut_off(server, run, monkeypatch):
    monkeypatch.setattr(body, "MAX_REPLY_BYTES", 100_000)
    chatter = itertools.repeat(b": still here\n\n" * 100, 100_000)
    server.replies(Response(chatter, content_type="text/event-stream"))
    assert "limit" in run("azure").err


def test_rate_limits_and_overload_are_retried_visibly(server, api, run, waits):
    server.replies(
        failure(429, "rate_limit_exceeded", headers={"retry-after-ms": "1500"}),
        failure(503, "server_is_overloaded"),
        events({"error": {"code": "rate_limit_exceeded", "message": "Slow down"}}),
    )
    outcome = run("--quiet", "azure")
    assert outcome.code == 0 and waits == [1.5, 1, 2]
    assert "rate limit was reached: Something failed. Retrying in 1.5 s." in outcome.err


def test_retries_come_to_an_end(server, run, waits):
    server.replies(*[failure(500)] * 9)
    assert (run("azure").code, len(server.requests)) == (1, 4)


def test_a_wait_past_the_timeout_fails_at_once(server, run, waits):
    server.replies(failure(429, headers={"Retry-After": "90"}))
    assert "Try again in 90 s" in run("azure").err and waits == []


@pytest.mark.parametrize(
    ("model", "wire", "refusals"),
    [
        ("gpt-4o", "responses", 2),
        ("gpt-4o", "chat", 1),
        ("gpt-5-nano", "chat", 1),
        ("smol", "responses", 1),
    ],
)
def test_a_refused_optional_parameter_is_dropped_and_remembered(server, run, model, wire, refusals):
    turns = run("chat", "--json", "--model", model, "--api", wire, stdin="azure\nmore\n").lines
    assert ["answer" in turn for turn in turns] == [True, True]
    assert len(server.refusals) == refusals


def test_temperature_is_sent_only_when_set(server, run, monkeypatch):
    monkeypatch.setenv("COURSEBOT_TEMPERATURE", "0")
    assert run("--model", "smol", "azure").code == 0 and server.bodies[-1]["temperature"] == 0
    assert run("azure").code == 0 and "temperature" not in server.bodies[-1]


def test_a_model_that_needs_responses_for_tools_says_so(server, run):
    outcome = run("--model", "gpt-6-astra", "--api", "chat", "azure")
    assert outcome.code == 3 and "--api responses" in outcome.err


def test_unreadable_reasoning_is_stripped_and_tried_once_more(server, run):
    server.replies(call("search_courses"), failure(400, "invalid_encrypted_content"))
    assert run("azure").code == 0
    assert "encrypted_content" not in json.dumps(server.bodies[-1]["input"])
    assert server.refusals == []


def test_a_full_context_drops_old_turns_and_retries_once(server, api, run):
    full = failure(400, "context_length_exceeded")
    server.replies(answer("One."), full, answer("Two."), full, full, answer("Four."))
    turns = run("chat", "--json", stdin="first?\nsecond?\nthird?\nfourth?\n").lines
    assert [turn.get("answer") for turn in turns] == ["One.", "Two.", None, "Four."]
    assert "first?" not in json.dumps(server.bodies[2])
    last = json.dumps(server.bodies[-1])
    assert "second?" in last and "third?" not in last


def test_a_failed_turn_leaves_the_conversation_as_it_was(server, api, run):
    server.replies(call("note_learner", language="Dutch"), failure(409), answer("Fine."))
    outcome = run("chat", stdin="doomed\nnext\n")
    last = json.dumps(server.bodies[-1])
    assert outcome.code == 0 and "doomed" not in last and "Dutch" not in last


def test_escapes_and_markup_from_the_model_stay_text(server, api, run):
    server.replies(answer("\x1b]0;title\x07[bold]a[/x] :smile: \x9b\ud800List<T>"))
    assert run("--quiet", "\x1b[2Jhello\udcff").out == "[bold]a[/x] :smile: List<T>\n"
    assert "hello" in json.dumps(server.bodies) and "u001b" not in json.dumps(server.bodies)
