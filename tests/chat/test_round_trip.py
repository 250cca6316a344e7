"""A question's round trip through the real SDK, on both wire formats."""

import json
from pathlib import Path

import pytest

from coursebot.chat.with_model import TOOLS
from tests.standins.model import answer, call, chunk, cite_first, events, results_in
from tests.support import LESSON_QUESTION

FIRST_PATH = "Introduction to Cloud Infrastructure: Describe cloud concepts"


def choices(server):
    return [body.get("tool_choice") for body in server.bodies]


@pytest.mark.parametrize("provider", ["server", "azure"])
def test_the_lessons_question_shows_call_then_result_then_answer(provider, api, run, request):
    server = request.getfixturevalue(provider)
    outcome = run(LESSON_QUESTION)
    assert outcome.code == 0
    landmarks = ["search_courses", '"courses"', f"Start with **{FIRST_PATH}**"]
    assert sorted(landmarks, key=outcome.out.index) == landmarks
    assert choices(server) == ["auto", "none"]
    assert server.refusals == []
    assert server.bodies[0].get("store") is (False if api == "responses" else None)
    assert server.bodies[0].get("parallel_tool_calls") is (False if provider == "azure" else None)


def test_json_holds_the_whole_turn(server, api, run):
    turn = run("--json", LESSON_QUESTION).json
    assert turn.keys() == {"question", "provider", "model", "calls", "answer", "usage"}
    assert (turn["provider"], turn["model"]) == ("openai", "gpt-6-luna")
    assert turn["usage"] == {"input_tokens": 200, "output_tokens": 40}
    (made,) = turn["calls"]
    assert made["arguments"]["product"] == "Azure"
    assert [made["result"]] == results_in(server.bodies[1])
    assert made["result"]["courses"][0]["url"] in turn["answer"]


def test_quiet_prints_the_answer_only(server, api, run):
    server.replies(answer("Let me look.") + call("search_courses", query="helm"), cite_first)
    shown = run("--quiet", "helm").out
    assert shown.startswith("Start with") and shown.count("/modules/helm/") == 1


@pytest.mark.parametrize("flags", [[], ["--quiet"]])
def test_the_best_three_follow_an_answer_that_names_no_result(server, api, run, flags):
    server.replies(call("search_courses", product="Azure"), answer("Take Azure Magic 101."))
    shown = run(*flags, "azure").out.partition("Take Azure Magic 101.")[2]
    best = [course["url"] for course in results_in(server.bodies[1])[0]["courses"]]
    assert [url in shown for url in best] == [True] * 3 + [
        False
    ] * 2 and "coursebot" in shown.lower()


def test_every_parallel_call_gets_its_own_result(server, api, run):
    server.replies(
        call("search_courses", query="kubernetes")
        + call("delete_everything")
        + call("search_courses", raw='{"query": "az')
        + call("search_courses", kind="podcast")
        + call("search_courses", colour="red")
        + call("search_courses", raw="[" * 5000 + "]" * 5000)
        + call("search_courses", raw='{"max_minutes": 1e999}'),
        answer("Done."),
    )
    outcome = run("--json", "azure")
    good, unknown, broken, bad_value, bad_key, deep, nan = results_in(server.bodies[1])
    assert good["courses"]
    assert "search_courses" in unknown["error"]
    assert "JSON" in broken["error"] and "JSON" in deep["error"] and "error" in nan
    assert "module" in bad_value["error"] and "colour" in bad_key["error"]
    assert "Infinity" not in outcome.out
    assert len(outcome.json["calls"]) == 7 and server.refusals == []


@pytest.mark.parametrize(
    "raw",
    [
        "",
        "{}",
        '{"role": "student"}',
        '{"query": " ", "kind": "", "max_minutes": ""}',
        '{"max_minutes": 0}',
    ],
)
def test_missing_and_blank_arguments_still_search(server, run, raw):
    server.replies(call("search_courses", raw=raw), cite_first)
    assert len(run("--json", "anything").json["calls"][0]["result"]["courses"]) == 5


@pytest.mark.parametrize(
    ("first_rounds", "expected"),
    [
        ([call("nope"), call("search_courses")], ["auto", "auto", "none"]),
        ([call("nope"), call("nope")], ["auto", "auto", "none"]),
        ([call("note_learner", role="dev"), call("note_learner")], ["auto", "auto", "none"]),
        ([call("note_learner"), call("nope"), call("search_courses")], [*["auto"] * 3, "none"]),
        ([call("nope") + call("search_courses")], ["auto", "none"]),
    ],
)
def test_a_rejected_or_bookkeeping_round_is_free_once(server, run, first_rounds, expected):
    server.replies(*first_rounds, answer("Done."))
    assert run("azure").code == 0
    assert choices(server) == expected


def test_max_rounds_allows_more(server, run):
    server.replies(call("search_courses"), call("get_course", ref="demo.first"), answer("Done."))
    assert len(run("--json", "--max-rounds", 2, "azure").json["calls"]) == 2
    assert choices(server) == ["auto", "auto", "none"]


def test_a_server_that_ignores_none_is_asked_once_more_without_tools(server, api, run):
    server.replies(*[call("search_courses", query="azure")] * 2, answer("At last."))
    assert run("--json", "azure").json["answer"] == "At last."
    last = json.dumps(server.bodies[2])
    assert FIRST_PATH in last and "call_" not in last
    assert "tools" not in server.bodies[2] and server.refusals == []


def test_a_small_local_model_gets_to_an_answer(server, api, run):
    turn = run("--json", "--model", "smol", LESSON_QUESTION).json
    assert turn["calls"][0]["result"]["courses"][0]["title"] == FIRST_PATH
    assert turn["answer"] == "Take the first one."


def test_a_call_written_as_text_is_no_answer(server, api, run):
    server.replies(answer('<tool_call>[{"name": "search_courses", "arguments": {}}]</tool_call>'))
    outcome = run("azure")
    assert (outcome.code, outcome.out) == (1, "") and "as text" in outcome.err


def test_a_server_that_never_stops_calling_ends_in_an_error(server, api, run):
    server.replies(*[call("search_courses")] * 10)
    outcome = run("azure")
    assert (outcome.code, len(server.requests)) == (1, 3)
    assert "kept calling tools" in outcome.err


def test_too_many_calls_at_once_are_refused(server, run):
    server.replies(sum([call("search_courses")] * 32, call("search_courses")))
    outcome = run("azure")
    assert outcome.code == 1 and "limit is 32" in outcome.err and not outcome.out


@pytest.mark.parametrize("encrypts", [True, False])
def test_reasoning_is_replayed_only_when_it_came_encrypted(server, run, encrypts):
    server.encrypts = encrypts
    assert len(run("chat", "--json", stdin="azure\nmore\n").lines) == 2
    replayed = server.bodies[-1]["input"]
    assert any(item["type"] == "reasoning" for item in replayed) is encrypts
    assert any("id" in item for item in replayed) is encrypts
    assert "final_answer" in [item.get("phase") for item in replayed]
    assert server.refusals == []


def test_loose_calls_from_local_servers_are_put_right(server, run):
    def fragment(**fields):
        function = {"name": "search_courses", "arguments": fields.pop("arguments")}
        return chunk(tool_calls=[{"function": function, **fields}])

    loose = [
        fragment(arguments={"query": "helm"}),
        fragment(arguments=None, index=0),
        fragment(arguments='{"query": "dax"}', index=0, id="same"),
        fragment(arguments='{"query": "vpn"}', index=1, id="same"),
    ]
    server.replies(events(*loose, chunk("stop"), "[DONE]"), answer("Done."))
    calls = run("--json", "--api", "chat", "azure").json["calls"]
    assert [made["arguments"].get("query") for made in calls] == ["helm", None, "dax", "vpn"]
    assert len({made["call_id"] for made in calls}) == 4 and server.refusals == []


def test_an_invented_link_reaches_neither_screen_json_trace_nor_history(server, api, run):
    def invent(body):
        return cite_first(body) + answer("\nAlso [this](https://evil.example/a) and aka.ms/evil")

    server.replies(*[call("search_courses", query="azure"), invent] * 2)
    outcome = run("chat", "--trace", "--trace-file", "trace.jsonl", stdin="azure\nagain\n")
    trace = Path("trace.jsonl").read_text()
    assert "evil" not in outcome.out + outcome.err + trace + json.dumps(server.bodies)
    assert "Also this [link removed] and [link removed]" in outcome.out
    assert "paths/first/?WT.mc_id=api_Demo" in outcome.out.split("Answer")[1]


def test_a_link_from_an_earlier_turn_lasts_until_a_new_conversation(server, run):
    server.replies(call("search_courses", query="helm"), cite_first)
    link = "https://learn.microsoft.com/en-us/training/modules/helm/?WT.mc_id=api_Demo"
    server.replies(answer(link), answer(link), answer(link))
    turns = run("chat", "--json", stdin="helm\nagain\n/new\nbanking\n").lines
    assert [turn["answer"] for turn in turns[1:]] == [link, "[link removed]"]
    assert len(server.bodies[3]["input"]) == 1


def test_old_turns_are_trimmed_whole(server, api, run):
    for _ in range(5):
        server.replies(call("search_courses"), answer("word " * 6000))
    run("chat", "--quiet", stdin="".join(f"question {n}\n" for n in range(5)))
    last = json.dumps(server.bodies[-1])
    assert "question 0" not in last and "question 3" in last and server.refusals == []


def test_the_tool_definitions_are_small_and_let_the_model_choose_null():
    definitions = [{"type": "function", "function": tool.definition()} for tool in TOOLS]
    assert len(json.dumps(definitions, separators=(",", ":"))) < 7000
    kind = definitions[0]["function"]["parameters"]["properties"]["kind"]
    assert kind["type"] == ["string", "null"] and None in kind["enum"]
