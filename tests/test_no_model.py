"""With no model a line is a search, unless it is clearly something else.

How often a line is read rightly is judged on whole sets, in test_real_reply.py.
"""

import pytest

from coursebot.catalog import examples
from tests.support import LESSON_QUESTION


@pytest.fixture(
    autouse=True, params=["by words", pytest.param("by meaning", marks=pytest.mark.slow)]
)
def with_and_without_the_encoder(request):
    if request.param == "by meaning":
        request.getfixturevalue("meaning")


def calls(run, *questions):
    turns = run("chat", "--json", stdin="\n".join(questions)).lines
    return [turn["calls"][0] if turn["calls"] else None for turn in turns]


def after_kubernetes(run, *lines):
    return run("chat", "--json", stdin="\n".join(["kubernetes", *lines])).lines


def test_the_lessons_question_is_answered_and_says_that_no_model_was_used(run):
    turn = run("--json", LESSON_QUESTION).json
    assert (turn["provider"], turn["model"]) == ("none", None)
    assert turn["calls"][0]["arguments"] == {"query": LESSON_QUESTION, "level": "beginner"}
    assert "1. Introduction to Cloud Infrastructure: Describe cloud concepts" in turn["answer"]
    assert "No model was used" in turn["answer"] and "coursebot setup" in turn["answer"]


def test_provider_none_forces_it(server, run):
    assert run("--provider", "none", "helm").code == 0 and not server.requests


@pytest.mark.parametrize(
    ("line", "limits"),
    [
        ("Kubernetes in under an hour", {"max_minutes": 60}),
        ("I only have 20 mins for DAX", {"max_minutes": 20}),
        ("helm, an hour and a half max", {"max_minutes": 90}),
        ("DAX, no more than 2 hours", {"max_minutes": 120}),
        ("DAX, more than 2 hours", {}),
        ("at least an hour of DAX", {}),
        ("loops without C#", {"exclude": "C#"}),
        ("no code apps", {}),
        ("functional programming in Haskell", {}),
        ("machine learning, not Azure", {"exclude": "Azure"}),
        ("I don't have Power BI, only Excel", {"exclude": "Power BI"}),
        ("I must sort our support tickets, but I don't want AI for that", {"exclude": "AI"}),
        ("an advanced learning path on Power BI", {"level": "advanced"}),
        ("Every Monday I spend three hours copying numbers from emails into a spreadsheet", {}),
    ],
)
def test_a_line_is_a_search_with_its_slots_as_limits(run, line, limits):
    (made,) = calls(run, line)
    query = made["arguments"].pop("query")
    assert (made["name"], made["arguments"]) == ("search_courses", limits)
    assert limits.get("exclude", "\0") not in query


def test_nothing_fits_gives_the_browse_link(run):
    assert "/training/browse/?terms=sourdough" in run("--quiet", "sourdough").out


def test_follow_ups_keep_the_subject_and_the_earlier_limits(run):
    lines = "kubernetes", "something harder", "under an hour", "shorter", "not Helm", "DAX"
    *made, new = (call["arguments"] for call in calls(run, *lines))
    assert {arguments["query"] for arguments in made} == {"kubernetes"}
    assert made[-1] == {
        "query": "kubernetes",
        "level": "intermediate",
        "max_minutes": 34,
        "exclude": "Helm",
    }
    assert new == {"query": "DAX"}


def test_a_follow_up_with_nothing_before_it_asks_for_a_subject(run):
    turn = run("--json", "shorter").json
    assert turn["calls"] == [] and "Name a subject" in turn["answer"]


def test_a_follow_up_keeps_the_exam(run):
    _, weak, plan = calls(run, "What is on AZ-700?", "I'm weak on networking", "make me a plan")
    assert "AZ-700" in weak["arguments"]["query"] and plan["result"]["exams"] == ["AZ-700"]


@pytest.mark.parametrize("line", ["tell me more about 2", "and the second one?", "the last one"])
def test_an_item_by_number_or_ordinal(run, line):
    found, details = (turn["calls"][0]["result"] for turn in after_kubernetes(run, line))
    assert details["uid"] == found["courses"][-1 if "last" in line else 1]["uid"]


@pytest.mark.parametrize("line", ["more", "any others?", "what else"])
def test_more_gives_results_that_were_not_seen(run, line):
    pages = [call["result"]["courses"] for call in calls(run, "azure", line, line)]
    uids = [course["uid"] for page in pages for course in page]
    assert len(pages[1]) == 5 and pages[2] and len(set(uids)) == len(uids)


@pytest.mark.parametrize(
    ("line", "reply"),
    [
        ("I finished the first one", "/done 1"),
        ("mark 2 as done", "/done 2"),
        ("do I get a certificate?", "badge"),
        ("open it", "/open 1"),
        ("thanks a lot", "welcome"),
        ("help", "/help"),
        ("is it free?", "are free"),
        ("which is better, 1 or 2?", "model"),
    ],
)
def test_a_reply_keeps_the_topic(run, line, reply):
    first, replied, plan = after_kubernetes(run, line, "make me a plan")
    assert reply in replied["answer"]
    assert plan["calls"][0]["arguments"] == {"command": "plan kubernetes"}
    assert ["No model" in turn["answer"] for turn in (first, replied, plan)] == [True, False, False]


@pytest.mark.parametrize("line", ["I finished the first one", "I haven't finished 1", "save it"])
def test_no_line_writes_without_a_yes(run, home, line):
    assert len(run("chat", "--json", stdin=f"plan AZ-700\n{line}\n\n").lines) == 2
    assert not (home / "profile.json").exists() and not (home / "plan.json").exists()


@pytest.mark.parametrize("line", ["I haven't finished 1", "don't save it", "I did not pass AZ-700"])
def test_what_is_denied_is_not_even_proposed(run, home, line):
    run("chat", "--yes", stdin=f"plan AZ-700\n{line}")
    assert not (home / "profile.json").exists() and not (home / "plan.json").exists()


@pytest.mark.parametrize(
    "line",
    ["bye", "exit", "Thanks, goodbye!", "That's all", "ok that's it", "see you later", "bye then"],
)
def test_goodbye_leaves(run, line):
    assert len(after_kubernetes(run, line, "dax")) == 1


@pytest.mark.parametrize(
    "line", ["exit codes", "is that all?", "that can't be all of them", "I want to see it"]
)
def test_a_line_that_only_has_words_of_a_goodbye_does_not_leave(run, line):
    assert len(after_kubernetes(run, line, "dax")) == 3


def test_a_plan_on_the_starter_list(run):
    plan = run("--json", "--offline", "study plan for AZ-104").json["calls"][0]["result"]
    assert (plan["exams"], plan["hours_per_week"], len(plan["weeks"])) == (["AZ-104"], 5, 4)


@pytest.mark.parametrize(
    ("pace", "hours"),
    [("30 minutes a day", 3.5), ("2,5 hours a week", 2.5), ("1 1/2 hours a week", 1.5)],
)
def test_a_pace_is_taken_from_the_line(run, pace, hours):
    assert calls(run, f"plan AZ-700 at {pace}")[0]["result"]["hours_per_week"] == hours


def test_no_date_is_read_from_a_line_and_the_answer_names_the_options(run):
    turn = run("--json", "make me a plan for AZ-700, my exam is on 3 May 2199").json
    assert turn["calls"][0]["result"]["deadline"] is None and "--deadline" in turn["answer"]


def test_a_change_keeps_the_rest_of_the_last_plan(run):
    lines = '/plan AZ-700 --deadline "in ten weeks"\nmake it 3 hours a week\nskip DNS'
    first, _, last = run("chat", "--json", stdin=lines).lines
    plan = last["calls"][0]["result"]
    assert (plan["deadline"], plan["hours_per_week"]) == (first["deadline"], 3)
    assert "demo.dns" in str(first["weeks"]) and "demo.dns" not in str(plan["weeks"])


def test_a_plan_for_all_of_them_takes_each_item(run):
    made = calls(run, "azure", "a plan for all three")[1]
    assert made["arguments"] == {"command": 'plan "1 2 3"'}


def test_every_action_has_examples_and_no_sentence_has_two_actions():
    sentences = [s.lower() for action in examples.actions().values() for s in action.sentences]
    assert len(set(sentences)) == len(sentences)
    assert all(len(action.sentences) >= 3 for action in examples.actions().values())


@pytest.mark.parametrize(
    "line", ["I want to learn Helm", "Helm", "governance", "easy networks", "advanced DAX", "blobs"]
)
def test_a_first_line_that_names_a_subject_is_searched(run, line):
    assert calls(run, line)[0]["name"] == "search_courses"
