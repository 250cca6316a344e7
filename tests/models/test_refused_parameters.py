"""What real servers refuse, and what a conversation remembers of it."""

import itertools
import json
import time

import pytest

from tests.standins import hosted
from tests.standins.http import Response
from tests.standins.model import answer, call, cite_first, events, failure

SEARCH = call("search_courses", query="helm")


def answers(run, *args, lines):
    return [turn.get("answer") for turn in run("chat", "--json", *args, stdin=lines).lines]


def test_the_context_and_the_question_are_one_message(serve, run, api):
    server = serve(hosted.Alternating)
    run("profile", "set", "--role", "student")
    assert all(answers(run, lines="azure\nagain")) and server.refusals == []
    first = next(item for item in _items(server.bodies[0]) if item["role"] == "user")
    assert first["content"] == '<context>\nProfile: {"role": "student"}\n</context>\n\nazure'


def _items(body):
    return body.get("input") or body["messages"]


def test_the_context_is_told_again_when_earlier_turns_are_dropped(server, run):
    run("profile", "set", "--role", "student")
    server.replies(answer("One."), failure(400, "context_length_exceeded"), answer("Two."))
    assert answers(run, lines="hello\nthanks") == ["One.", "Two."]
    assert ["student" in body["input"][-1]["content"] for body in server.bodies] == [1, 0, 1]


def test_doctor_sends_what_a_turn_sends(azure, run):
    run("doctor")
    run("azure")
    checked, real = azure.bodies[:2]
    assert (checked["instructions"], checked["tools"]) == (real["instructions"], real["tools"])
    assert "<context>" in checked["input"][0]["content"] and "<context>" in real["instructions"]


def test_only_openai_and_azure_get_a_prompt_cache_key(azure, run, api):
    run("azure")
    run("--provider", "openai", "azure")
    assert [body.get("prompt_cache_key") for body in azure.bodies] == [
        *["coursebot"] * 2,
        None,
        None,
    ]


def test_unreadable_reasoning_is_dropped_once_and_nothing_else_changes(azure, run):
    azure.replies(SEARCH, failure(400, "invalid_encrypted_content"), cite_first)
    assert all(answers(run, lines="helm\nagain")) and len(azure.bodies) == 5
    stale = azure.bodies[1]["input"][1]["id"]
    last = azure.bodies[-1]
    assert stale not in json.dumps(last) and "encrypted_content" in json.dumps(last["input"])
    assert last["tools"][0]["strict"] and last["reasoning"] and azure.refusals == []


def test_a_remembered_form_that_is_refused_is_forgotten(azure, run):
    azure.replies(failure(400), SEARCH, cite_first, failure(400))
    assert all(answers(run, lines="helm\nagain"))
    strict = [body["tools"][0]["strict"] for body in azure.bodies]
    assert strict == [True, False, False, False, True, True]


def test_a_field_that_the_server_wants_is_not_taken_as_refused(serve, run):
    server = serve(hosted.DeepSeek)
    server.replies(answer("Hi."), answer("From memory."), answer("Helm."), SEARCH, cite_first)
    said = answers(run, "--api", "chat", "--model", "gpt-4o", lines="hello\nhelm\nagain\nmore")
    assert said[1] == "Helm." and all(said)


@pytest.mark.parametrize(
    "text",
    [
        '{"type": "function", "function": {"name": "search_courses"}}',
        '```json\n{\n  "description": "Search",\n  "name": "search_courses"\n}\n```',
        '{\n"type": "object",\n"properties": {"query": {"type": "string"}}\n}',
    ],
)
def test_a_call_or_a_schema_as_text_is_never_shown(server, run, api, text):
    server.replies(SEARCH, answer(text), answer("Take Helm."), SEARCH, *[answer(text)] * 2)
    asked_again, failed = run("--quiet", "helm"), run("--quiet", "helm")
    assert asked_again.out.startswith("Take Helm.") and (failed.code, failed.out) == (1, "")


def test_other_json_is_an_answer(server, run):
    text = '```json\n{"$schema": "x", "parameters": {}}\n```'
    server.replies(answer(text))
    assert run("--quiet", "hello").out == text + "\n"


OUTLOOK = "my outlook keeps crashing when I open attachments, how do I fix it"


@pytest.mark.parametrize(
    ("provider", "question", "text", "stands"),
    [
        ("azure", OUTLOOK, "Start it in safe mode.", True),
        ("azure", OUTLOOK, "Take https://outlook.test/mastery now.", False),
        ("azure", "I want to learn all about Helm charts", "Read Helm Mastery.", False),
        ("azure", "helm", "Read Helm Mastery.", False),
        ("openai", OUTLOOK, "Start it in safe mode.", True),
    ],
)
def test_an_answer_with_no_call_stands_unless_training_is_asked_for_or_a_link_invented(
    azure, run, provider, question, text, stands
):
    azure.replies(answer(text), answer("Other."), answer("Other."))
    shown = run("--provider", provider, question).out
    assert (text in shown, "Other." in shown) == (stands, not stands)


@pytest.mark.parametrize(("beats", "works"), [(20, True), (10_000, False)])
def test_keepalive_events_count_as_life_up_to_a_limit(server, run, monkeypatch, beats, works):
    monkeypatch.setenv("COURSEBOT_TIMEOUT", "0.5")
    beat = events({"type": "keepalive"}).body
    said = {"type": "message", "content": "Hi."}
    end = events({"type": "response.completed", "response": {"output": [said]}}).body
    stream = itertools.chain((time.sleep(0.05) or beat for _ in range(beats)), [end])
    server.replies(Response(stream, content_type="text/event-stream"))
    outcome = run("hello")
    assert ("Hi." in outcome.out, "timed out" in outcome.err) == (works, not works)
