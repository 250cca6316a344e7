"""What keeps a weak model from being worse than no model."""

import json
from pathlib import Path

import pytest

from tests.standins import hosted
from tests.standins.model import KEY, answer, call, cite_first, results_in
from tests.support import read_lines

FROM_MEMORY = answer("Take Helm Mastery 3000.\nIt is great.")


def test_an_answer_from_memory_is_replaced_by_one_from_the_readers_search(server, api, run):
    server.replies(FROM_MEMORY, cite_first)
    outcome = run("--trace-file", "trace.jsonl", "teach me Helm")
    assert "Mastery" not in outcome.out and "Package Kubernetes apps" in outcome.out
    assert "coursebot made the call" in outcome.err and server.refusals == []
    assert [body["tool_choice"] for body in server.bodies] == ["auto", "none"]
    assert "Mastery" not in json.dumps(server.bodies[1])
    steps = read_lines(Path("trace.jsonl"))
    assert "without a search" in steps[1]["note"]
    assert [check["result"] for check in steps[-1]["checks"]] == ["fail", *["pass"] * 4]


@pytest.mark.parametrize("line", ["hello", "thanks a lot", "I am so tired"])
def test_small_talk_needs_no_search(server, run, line):
    server.replies(answer("Hello."))
    assert run("--json", line).json["calls"] == [] and len(server.requests) == 1


def test_after_a_tool_result_the_model_may_answer_by_itself(server, run):
    server.replies(call("search_courses", query="helm"), cite_first, answer("Helm packs apps."))
    assert run("chat", "--json", stdin="helm\nwhat is Helm?").lines[1]["calls"] == []


def test_a_server_that_wants_its_own_signature_gets_our_call_as_text(run, monkeypatch):
    with hosted.Gemini() as server:
        monkeypatch.setenv("OPENAI_BASE_URL", f"{server.url}/v1")
        monkeypatch.setenv("OPENAI_API_KEY", KEY)
        server.replies(
            FROM_MEMORY, answer("Helm."), call("search_courses", query="dax"), cite_first
        )
        first, second = run(
            "chat", "--json", "--api", "chat", "--model", "gpt-4o", stdin="helm\ndax"
        ).lines
    assert first["answer"] == "Helm." and "DAX" in second["answer"]
    assert "demo.helm" in server.bodies[-1]["messages"][1]["content"]


def test_a_compatible_server_gets_a_plain_schema_and_azure_a_strict_one(azure, run):
    for provider in ("openai", "azure"):
        run("--provider", provider, "azure")
    plain, strict = (body["tools"][0] for body in azure.bodies[::2])
    assert (plain["strict"], strict["strict"]) == (False, True)
    assert (
        "null" not in json.dumps(azure.bodies[0]["tools"]) and "required" not in plain["parameters"]
    )
    assert plain["parameters"]["properties"]["related"]["maxItems"] == 3
    kinds = plain["parameters"]["properties"]["kind"]["enum"]
    assert kinds == ["module", "path", "instructor_led", "credential"]


@pytest.mark.parametrize("kind", ["course", "instructor_led", "Instructor-led"])
def test_both_names_of_the_kind_work_and_results_keep_course(search, kind):
    (course,) = search("AZ-700", "--kind", kind)["courses"]
    assert (course["kind"], course["exam_code"]) == ("course", "AZ-700")


def test_identical_calls_run_once_and_each_id_is_answered(server, api, run):
    same = call("search_courses", query="helm") + call("search_courses", raw='{"query":"helm"}')
    server.replies(same + call("search_courses", query="dax"), answer("Done."))
    assert len(run("--json", "helm").json["calls"]) == 2
    assert len(results_in(server.bodies[1])) == 3 and server.refusals == []


def test_an_empty_result_gets_one_free_retry(server, run):
    empty = call("search_courses", query="sourdough")
    server.replies(empty + call("note_learner", role="baker"), empty, answer("Nothing."))
    assert run("bread").code == 0
    assert [body["tool_choice"] for body in server.bodies] == ["auto", "auto", "none"]


def test_a_model_gets_no_word_match_note_and_no_summary_that_repeats_the_title(learn, server, run):
    module = learn.catalogs["en-us"]["modules"][10]
    module["summary"] = module["title"]
    server.replies(call("search_courses", query="kubernetes helm pods"), answer("Done."))
    assert "Only part" in run("--json", "helm").json["calls"][0]["result"]["notes"][0]
    (sent,) = results_in(server.bodies[1])
    assert sent["notes"] == []
    assert {c["uid"]: "summary" in c for c in sent["courses"]} == {
        "demo.helm": False,
        "demo.pods": True,
    }


def test_each_request_starts_with_the_one_before(server, api, run):
    run("plan", "AZ-700", "--save")
    server.replies(
        call("note_learner", role="dev") + call("search_courses", query="dax"), cite_first
    )
    run("chat", stdin="dax\n/done 1\nazure\n2\nagain")
    assert len(server.bodies) == 6
    key = "input" if api == "responses" else "messages"
    for before, after in zip(server.bodies, server.bodies[1:], strict=False):
        assert after[key][: len(before[key])] == before[key]
        assert (after["tools"], after.get("instructions")) == (
            before["tools"],
            before.get("instructions"),
        )


def test_the_first_request_is_small(azure, run):
    run("azure")
    assert len(json.dumps(azure.bodies[0])) < 2200 * 3.7  # JSON has about 3.8 characters a token
