"""Related phrases, the shortlist of ten, and the download beside the first request."""

import json
import threading

import pytest

import coursebot
from coursebot.chat.with_model import TOOLS, SearchCourses
from tests.standins.http import json_response
from tests.standins.model import answer, call, cite_first, failure, results_in


def test_a_phrase_finds_what_the_learners_words_do_not(search):
    assert search("bill doubled")["confidence"] == "low"
    assert search("bill doubled", "--related", "Azure cost management")["slugs"][0] == "costs"
    courses = coursebot.search("pods", related=["Helm"])["courses"]
    assert {course["uid"] for course in courses[:2]} == {"demo.pods", "demo.helm"}


def test_a_phrase_loosens_no_constraint(search):
    for limit in (["--max-minutes", 40], ["--exclude", "Helm"], ["--kind", "path"]):
        assert "helm" not in search("kubernetes", "--related", "Helm", *limit)["slugs"]


@pytest.mark.parametrize(
    ("given", "read"),
    [
        ("Helm", ["Helm"]),
        ("Helm, DAX", ["Helm", "DAX"]),
        (["a", " ", None, "b", "c", "d"], ["a", "b", "c"]),
        ([], None),
        ("", None),
    ],
)
def test_a_small_models_phrases_are_accepted(given, read):
    assert SearchCourses.model_validate_json(json.dumps({"related": given})).related == read


def test_the_model_gets_fifteen_results_in_one_round(azure, api, run):
    azure.replies(call("search_courses", product="Azure", related=["cloud"]), cite_first)
    assert run("azure").code == 0 and len(azure.requests) == 2
    (result,) = results_in(azure.bodies[1])
    assert len({course["uid"] for course in result["courses"] + result["more"]}) == 15
    assert all("summary" not in course for course in result["more"])


def test_the_tool_definitions_are_small():
    assert len(json.dumps([tool.definition() for tool in TOOLS])) < 7200


def test_the_catalog_is_requested_before_the_model_has_answered(server, learn, run):
    requested = threading.Event()
    learn.faults.append(lambda _: requested.set() or json_response(learn.catalogs["en-us"]))
    server.replies(lambda _: call("search_courses", query="helm" if requested.wait(20) else "late"))
    assert "demo.helm" in run("anything").out and len(learn.requests) == 1


def test_a_failed_early_download_is_reported_once_and_the_starter_list_answers(server, learn, run):
    learn.retired = True
    outcome = run("--json", "azure")
    assert outcome.json["calls"][0]["result"]["source"] == "starter"
    assert outcome.err.count("Could not update the catalog") == 1


@pytest.mark.parametrize(("reply", "code"), [(answer("Hello."), 0), (failure(401), 3)])
def test_a_turn_with_no_call_does_not_wait_for_the_download(server, learn, run, reply, code):
    learn.faults.append(lambda _: learn.stall() or json_response({}))
    server.replies(reply)
    outcome = run("hello")
    assert outcome.code == code and "catalog" not in outcome.err
