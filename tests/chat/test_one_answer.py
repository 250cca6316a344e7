"""A turn with a model has one answer: coursebot adds to it only what it lacks."""

import json
from itertools import pairwise

import pytest

from coursebot import Conversation
from coursebot.chat.events import LinksAdded, ResultShown
from tests import madeup
from tests.standins.model import answer, call, results_in

HELM = "Package Kubernetes apps with Helm"
HELM_URL = "https://learn.microsoft.com/en-us/training/modules/helm/"
SURE = call("search_courses", query=HELM)
UNSURE = call("search_courses", query="helm zeppelin mooring permits for pilots")


@pytest.fixture
def events_of(server):
    def play(kind, *replies):
        server.replies(*replies)
        events = Conversation(max_rounds=2).stream("help me")
        return [event for event in events if isinstance(event, kind)]

    return play


def test_only_the_last_plan_is_drawn_and_the_model_is_told(server, events_of):
    plans = [call("make_study_plan", goals=[goal]) for goal in ("AZ-700", "demo.helm")]
    (drawn,) = events_of(ResultShown, *plans, answer("The second is shorter."))
    assert [item.title for item in drawn.result.numbered()] == [HELM]
    last = server.bodies[-1]
    assert results_in(last)[-1]["drawn"] and '"drawn"' in last["instructions"]


@pytest.mark.parametrize(("hours", "times_drawn"), [(2, 0), (5, 1)])
def test_saving_draws_a_plan_again_only_if_it_differs(server, run, hours, times_drawn):
    for options in ({"hours_per_week": 2}, {"hours_per_week": hours, "save": True}):
        server.replies(call("make_study_plan", goals=["AZ-700"], **options), answer("Here."))
    shown = run("chat", "--yes", "--quiet", stdin="plan AZ-700 for me\nkeep that").out
    assert [part.count("AZ-700 takes") for part in shown.split("Here.")] == [1, times_drawn, 0]
    assert run("status", "--json").json["hours_per_week"] == hours


@pytest.mark.parametrize(("text", "are_named"), [("Try Helm.", False), (f"Try {HELM}.", True)])
def test_an_answer_with_no_link_gets_those_of_a_sure_search(events_of, text, are_named):
    (added,) = events_of(LinksAdded, SURE, answer(text))
    assert added.items[1].title == HELM and added.are_named == are_named


def test_nothing_is_added_to_an_answer_that_has_a_link(events_of):
    text = f"{HELM_URL}\nLater, Run pods on Kubernetes."
    assert events_of(LinksAdded, call("search_courses", query="kubernetes"), answer(text)) == []


def test_nothing_is_added_from_an_unsure_search(server, events_of):
    assert events_of(LinksAdded, UNSURE, answer("None of them fits.")) == []
    (result,) = results_in(server.bodies[-1])
    assert result["courses"] and result["confidence"] == "low"


@pytest.mark.parametrize("last_round", [UNSURE, call("get_course", ref="demo.dax")])
def test_nothing_is_added_from_an_earlier_round(events_of, last_round):
    assert events_of(LinksAdded, SURE, last_round, answer(f"{HELM} does not fit.")) == []


def test_nothing_is_added_from_an_earlier_turn(server):
    server.replies(SURE, answer(HELM_URL), answer(f"Practise what {HELM} taught you."))
    conversation = Conversation()
    conversation.ask("helm")
    assert not any(isinstance(event, LinksAdded) for event in conversation.stream("any advice?"))


@pytest.mark.parametrize(
    "question", ["What is the shortcut to mute myself in Teams?", "What shall I cook for dinner?"]
)
def test_an_answer_stands_if_the_question_asks_for_no_training(server, run, question):
    server.replies(answer("That is easy."))
    outcome = run("--json", question)
    assert (outcome.json["answer"], outcome.json["calls"]) == ("That is easy.", [])
    assert "Warning" not in outcome.err


@pytest.mark.parametrize(
    ("question", "from_memory"),
    [("Find me a course on Helm", "Any will do."), ("How do I use Helm?", "https://helm.test/a")],
)
def test_a_request_for_training_or_an_invented_link_forces_a_search(
    server, run, question, from_memory
):
    server.replies(answer(from_memory))
    outcome = run("--json", question)
    assert [each["name"] for each in outcome.json["calls"]] == ["search_courses"]
    assert HELM in outcome.json["answer"] and "without a search" in outcome.err


def test_each_request_begins_with_the_one_before_while_the_records_change(server, api, run, learn):
    learn.guides["AZ-700"] = madeup.guide()
    for first_reply in (
        SURE + call("note_learner", role="nurse"),
        call("make_study_plan", goals=["AZ-700"], save=True),
        call("record_progress", finished=["next"]),
        call("undo_change"),
    ):
        server.replies(first_reply, answer("Fine."))
    run("chat", "--yes", stdin="helm\nplan it\nI did the first\ntake that back")
    assert len(server.bodies) == 8
    for earlier, later in pairwise(server.bodies):
        key = "input" if api == "responses" else "messages"
        assert later[key][: len(earlier[key])] == earlier[key]
        assert all(later.get(part) == earlier.get(part) for part in ("tools", "instructions"))
    assert "propose_command" not in json.dumps(server.bodies)
