"""Servers that imitate OpenAI's API, such as Ollama and LM Studio."""

import itertools
import json
import time

import httpx
import pytest

from coursebot.config import entra
from coursebot.config.endpoints import model_endpoint
from coursebot.config.settings import Settings
from coursebot.models import quirks
from tests.standins import hosted
from tests.standins.http import Response, json_response
from tests.standins.model import DEPLOYMENT, KEY, answer, call, chunk, events, failure


@pytest.mark.parametrize(
    ("server_class", "api"),
    [
        *itertools.product([hosted.ThinksAloud, hosted.Gateway], ["chat", "responses"]),
        *itertools.product(
            [hosted.Gemini, hosted.Mistral, hosted.OpenRouter, hosted.RefusesItsOwnField], ["chat"]
        ),
    ],
)
def test_two_turns_and_an_extraction_work_and_show_no_reasoning(serve, run, server_class, api):
    server = serve(server_class)
    outcome = run("chat", "--api", api, stdin="azure\nagain")
    assert outcome.out.count("Start with") == 2 and "Secret" not in outcome.out, outcome.err
    server.replies(answer('Here it is:\n```json\n{"gpa": 3.5}\n```'))
    assert run("profile", "extract", "--json", "--api", api, "Kim").json["gpa"] == 3.5


def test_a_refused_call_under_none_is_asked_again_without_tools(serve, run, api):
    server = serve(hosted.Groq)
    server.replies(call("search_courses", query="helm"), answer("Take Helm."))
    assert run("--json", "helm").json["answer"] == "Take Helm." and "tools" not in server.bodies[-1]


def test_a_server_with_no_structured_output_gets_the_schema_as_text(server, run, api):
    server.replies(
        failure(400, None, "This response_format type is unavailable now"), answer('{"gpa": 3}')
    )
    assert run("profile", "extract", "--json", "Kim").json["gpa"] == 3
    assert "JSON object of this schema" in json.dumps(server.bodies[1])


@pytest.mark.parametrize(
    ("reply", "code", "reason"),
    [
        (hosted.provider_error(451, "Region closed."), 1, "Region closed."),
        (json_response([{"error": {"message": "API key not valid."}}], 400), 3, "not valid"),
        (
            failure(401, None, "Missing scopes: api.responses.write"),
            3,
            "refused access: Missing scopes",
        ),
        (failure(403, None, "Your organization must be verified."), 3, "must be verified"),
        (failure(401, None, f"Bad token {KEY[:12]}..."), 3, "Bad token [hidden]"),
        (failure(402, 402, "Insufficient credits"), 1, "Insufficient credits"),
        (failure(429, "rate_limit_exceeded", "Request too large for gpt"), 1, "too large for gpt"),
        (json_response({"error": {"message": "No route."}}), 1, "No route."),
    ],
)
def test_the_services_own_reason_is_shown_without_a_retry(server, run, reply, code, reason):
    server.replies(reply)
    outcome = run("azure")
    assert (outcome.code, len(server.requests)) == (code, 1) and reason in outcome.err


@pytest.mark.parametrize(
    ("words", "seconds"),
    [
        ("Please try again in 3.5s.", 3.5),
        ("retry after 6 seconds", 6),
        ("try again in 0m20s", 20),
        ("Try again in 250ms", 0.25),
    ],
)
def test_a_wait_that_is_only_in_the_message_is_honoured(server, run, waits, words, seconds):
    server.replies(failure(429, "rate_limit_exceeded", words))
    assert run("azure").code == 0 and waits == [seconds]


@pytest.mark.parametrize("beat", [b": ping\n\n", b'data: {"type": "ping"}\n\n', b" "])
def test_a_stream_of_nothing_but_pings_is_silence(server, run, api, monkeypatch, beat):
    monkeypatch.setenv("COURSEBOT_TIMEOUT", "0.3")
    beats = (time.sleep(0.02) or beat for _ in itertools.count())
    server.replies(Response(beats, content_type="text/event-stream"))
    assert "timed out" in run("azure").err


@pytest.mark.parametrize(
    "tail",
    ["", "/", "/openai/v1/", f"/openai/deployments/{DEPLOYMENT}/chat/completions?api-version=1"],
)
def test_api_management_gets_its_prefix_and_its_header(serve, run, api, monkeypatch, tail):
    server = serve(hosted.ApiManagement)
    monkeypatch.setenv("AZURE_OPENAI_ENDPOINT", server.url + server.PREFIX + tail)
    monkeypatch.setenv("AZURE_OPENAI_API_KEY", KEY)
    assert run("--provider", "azure", "--model", DEPLOYMENT, "azure").code == 0


def test_api_managements_own_hosts_get_no_authorization_header():
    headers = httpx.Headers({"Authorization": "Bearer k"})
    quirks.send_key_as_api_key(headers, "team.azure-api.net", "openai")
    assert dict(headers) == {"api-key": "k"}


def test_a_redirect_to_another_server_carries_no_key(azure, run, serve):
    other = serve(hosted.Gateway)
    azure.replies(Response(status=307, headers={"Location": f"{other.url}/openai/v1/responses"}))
    assert run("azure").code == 3 and KEY not in str(other.requests[0].headers)


@pytest.mark.parametrize("cloud", ["us", "cn"])
def test_a_national_cloud_has_its_own_scope(tmp_path, monkeypatch, cloud):
    monkeypatch.setattr(entra, "token_provider", lambda scope, *_: lambda: scope)
    (tmp_path / ".env").write_text(f"AZURE_OPENAI_ENDPOINT=https://r.openai.azure.{cloud}/")
    endpoint, _ = model_endpoint(Settings(model="m"))
    assert endpoint.key() == f"https://cognitiveservices.azure.{cloud}/.default"


def test_the_old_name_of_the_base_url_is_honoured(server, run, monkeypatch):
    monkeypatch.delenv("OPENAI_BASE_URL")
    monkeypatch.setenv("OPENAI_API_BASE", f"{server.url}/v1")
    assert run("azure").code == 0 and len(server.requests) == 2


@pytest.mark.parametrize(
    "refusal",
    [
        failure(400, 400, "Request contains an invalid argument."),
        failure(
            400, "tool_use_failed", "parameters did not match schema: missing properties: 'role'"
        ),
    ],
)
def test_a_400_that_we_do_not_understand_gets_one_plainest_request(azure, run, api, refusal):
    azure.deployed = "gpt-5-nano"
    azure.replies(refusal)
    assert all("answer" in turn for turn in run("chat", "--json", stdin="azure\nagain").lines)
    assert len(azure.requests) - len(azure.refusals) == 5
    last = azure.bodies[-1]
    optional = {"reasoning", "reasoning_effort", "include", "stream_options", "parallel_tool_calls"}
    assert optional.isdisjoint(last) and '"strict": true' not in json.dumps(last)


def test_a_plainest_request_that_fails_too_is_forgotten_and_the_first_reason_shown(server, run):
    server.replies(failure(400, message="First reason."), failure(400, message="Second."))
    failed, _ = run("chat", "--json", stdin="azure\nagain").lines
    assert "First reason" in failed["error"]["message"] and "reasoning" in server.bodies[-1]


@pytest.mark.parametrize("loose", ["Kim is a student.", '{"student": {"grades": 3}}'])
def test_a_server_that_ignores_the_answers_format_gets_the_schema_as_text(server, run, api, loose):
    server.replies(answer(loose), answer('{"gpa": 3}'))
    assert run("profile", "extract", "--json", "Kim").json["gpa"] == 3
    assert "JSON object of this schema" in json.dumps(server.bodies[1])


def _fragment(**function):
    return chunk(tool_calls=[{"index": 0, "id": "c1", "function": function}])


@pytest.mark.parametrize(
    "later",
    [
        [{"arguments": '"helm"}'}, {"arguments": '{"query": "helm"}'}],
        [
            {"name": "search_courses", "arguments": '"he'},
            {"name": "search_courses", "arguments": 'lm"}'},
        ],
    ],
    ids=["the arguments again, whole", "the name again"],
)
def test_a_call_that_is_streamed_with_repeats_is_one_call(server, run, later):
    first = _fragment(name="search_courses", arguments='{"query": ')
    server.replies(events(first, *(_fragment(**each) for each in later), chunk("tool_calls")))
    (made,) = run("--json", "--api", "chat", "helm").json["calls"]
    assert made["arguments"] == {"query": "helm"} and made["result"]["courses"]


def test_reasoning_with_only_its_closing_tag_is_not_the_answer(server, api, run):
    server.replies(call("search_courses", query="helm"), answer("Secret.\n</think>\nTake Helm."))
    assert run("--json", "helm").json["answer"] == "Take Helm."


def test_unreadable_reasoning_may_be_reported_inside_a_stream(server, run):
    error = {"type": "error", "code": "invalid_encrypted_content", "message": "It is unreadable."}
    server.replies(call("search_courses"), events(error))
    assert run("azure").code == 0 and "encrypted_content" not in json.dumps(
        server.bodies[-1]["input"]
    )
