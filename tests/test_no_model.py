from datetime import date, timedelta

import pytest

from tests.support import LESSON_QUESTION


def calls(run, *questions):
    turns = run("chat", "--json", stdin="\n".join(questions)).lines
    return [turn["calls"][0] if turn["calls"] else None for turn in turns]


def test_the_lessons_question_is_answered_and_says_that_no_model_was_used(run):
    turn = run("--json", LESSON_QUESTION).json
    assert (turn["provider"], turn["model"]) == ("none", None)
    assert turn["calls"][0]["arguments"] == {
        "role": "student",
        "product": "Azure",
        "level": "beginner",
    }
    assert "1. Introduction to Cloud Infrastructure: Describe cloud concepts" in turn["answer"]
    assert "No model was used" in turn["answer"] and "coursebot setup" in turn["answer"]


def test_provider_none_forces_it(server, run):
    assert run("--provider", "none", "helm").code == 0 and not server.requests


@pytest.mark.parametrize(
    ("question", "arguments"),
    [
        ("Kubernetes in under an hour", {"product": "Kubernetes", "max_minutes": 60}),
        ("I only have 20 mins for DAX", {"query": "DAX", "max_minutes": 20}),
        ("helm, an hour and a half max", {"query": "helm", "max_minutes": 90}),
        ("machine learning, not Azure", {"query": "machine learning", "exclude": "Azure"}),
        ("loops without C#", {"query": "loops", "exclude": "C#"}),
        ("Helm, not sure where to begin", {"query": "Helm", "level": "beginner"}),
        ("I'm taking az 700 next month", {"query": "AZ-700"}),
        (
            "an advanced learning path on Power BI",
            {"product": "Power BI", "kind": "path", "level": "advanced"},
        ),
        ("an instructor-led class on Azure", {"product": "Azure", "kind": "course"}),
        ("I'm a developer and want to learn C++", {"query": "C++", "role": "developer"}),
        ("any decent Helm stuff", {"query": "Helm"}),
        ("Helm in a day", {"query": "Helm"}),
        ("I am a student interested in Helm", {"query": "Helm", "role": "student"}),
        ("DAX, no more than 2 hours", {"query": "DAX", "max_minutes": 120}),
        ("DAX, more than 2 hours", {"query": "DAX"}),
        ("at least an hour of DAX", {"query": "DAX"}),
        ("Teach me Go", {"query": "golang"}),
        ("renew a certificate", {"query": "renew certificate"}),
        ("我想学 Power BI", {"product": "Power BI"}),
    ],
)
def test_the_reader_makes_the_call(run, question, arguments):
    made = calls(run, question)[0]["arguments"]
    assert {name: made[name] for name in made.keys() - {"related"}} == arguments


@pytest.mark.parametrize("question", ["???", "Помогите мне учиться", "shorter"])
def test_a_question_that_cannot_be_read_says_so(run, question):
    turn = run("--json", question).json
    assert turn["calls"] == [] and "could not read" in turn["answer"]


def test_nothing_fits_gives_the_browse_link(run):
    assert "/training/browse/?terms=sourdough" in run("--quiet", "sourdough").out


def test_a_plan_on_the_starter_list(run):
    answer = run("--json", "--offline", "study plan for AZ-104").json["answer"]
    assert answer.startswith("AZ-104 takes 4 weeks at 5 hours a week: ")


def test_a_plan_of_unknown_length_claims_no_total(learn, run):
    for module in learn.catalogs["en-us"]["modules"]:
        del module["duration_in_minutes"]
    turn = run("--json", "study plan for AZ-700").json
    assert turn["answer"].startswith("AZ-700 takes 4 weeks at 5 hours a week")
    assert "length of 4 items is unknown" in " ".join(turn["calls"][0]["result"]["notes"])


def test_follow_ups_change_the_last_call(run):
    made = calls(
        run, "kubernetes", "more advanced", "only short ones", "shorter", "not Helm", "DAX"
    )
    so_far = {"product": "kubernetes"}
    changes = [
        {},
        {"level": "intermediate"},
        {"max_minutes": 60},
        {"max_minutes": 34},
        {"exclude": "Helm"},
    ]
    for call, change in zip(made, changes, strict=False):
        so_far |= change
        assert call["arguments"] == so_far
    assert made[-1]["arguments"] == {"query": "DAX"}


def test_details_and_plans_can_be_asked_for(run):
    _, details, plan, exam = calls(
        run,
        "az700",
        "what's in the first one?",
        "make a plan for it",
        "study plan for PL-300 at four hours a week by 2199-01-31",
    )
    assert (details["name"], details["arguments"]) == ("get_course", {"ref": "demo.networks"})
    assert (plan["name"], plan["arguments"]) == ("make_study_plan", {"goal": "demo.networks"})
    assert exam["arguments"] == {"goal": "PL-300", "hours_per_week": 4, "deadline": "2199-01-31"}


def after_kubernetes(run, *lines):
    return run("chat", "--json", stdin="\n".join(["kubernetes", *lines])).lines


@pytest.mark.parametrize(
    "line",
    [
        "2",
        "tell me more about 2",
        "and the second one?",
        "number two",
        "go with the 2nd",
        "the last one",
    ],
)
def test_an_item_by_number_or_ordinal(run, line):
    found, details = after_kubernetes(run, line)
    assert details["calls"][0]["result"]["uid"] == found["calls"][0]["result"]["courses"][1]["uid"]


@pytest.mark.parametrize("line", ["more", "any others?", "what else", "show me 5 more"])
def test_more_gives_results_that_were_not_seen(run, line):
    pages = [call["result"]["courses"] for call in calls(run, "azure", line, line)]
    uids = [course["uid"] for page in pages for course in page]
    assert len(pages[1]) == 5 and pages[2] and len(set(uids)) == len(uids)


@pytest.mark.parametrize(
    ("line", "reply"),
    [
        ("I finished the first one", "/done 1"),
        ("mark 2 as done", "/done 2"),
        ("open it", "/open 1"),
        ("thanks a lot", "welcome"),
        ("help", "/help"),
        ("is it free?", "are free"),
        ("do I get a certificate?", "badge"),
        ("sourdough", "I understand"),
        ("7th", "from 1 to 2"),
    ],
)
def test_a_reply_keeps_the_topic(run, line, reply):
    first, replied, plan = after_kubernetes(run, line, "make me a plan")
    assert reply in replied["answer"] and plan["calls"][0]["arguments"] == {"goal": "kubernetes"}
    assert ["No model" in turn["answer"] for turn in (first, replied, plan)] == [True, False, False]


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


@pytest.mark.parametrize(
    ("words", "hours", "days"),
    [
        ("plan AZ-700 at 30 minutes a day", 3.5, None),
        ("plan AZ-700 at 2,5 hours a week", 2.5, None),
        ("plan AZ-700 at 1 1/2 hours a week", 1.5, None),
        ("AZ-700, an hour every weekday", 5, None),
        ("plan AZ-700 in two weeks", None, 14),
        ("plan AZ-700 in twenty-five days", None, 25),
        ("plan AZ-700 in a month and a half", None, 45),
        ("a 6-week plan for AZ-700", None, 42),
        ("pass AZ-700 in six weeks", None, 42),
    ],
)
def test_pace_and_deadline(run, words, hours, days):
    arguments = calls(run, words)[0]["arguments"]
    assert arguments.get("hours_per_week") == hours
    assert arguments.get("deadline") == (days and str(date.today() + timedelta(days)))


def test_a_new_pace_keeps_the_plans_goal_and_deadline(run):
    first, second = calls(run, "plan AZ-700 in six weeks", "at 3 hours a week")
    assert second["arguments"] == first["arguments"] | {"hours_per_week": 3}


def test_the_answer_repeats_how_a_plan_stands_against_its_deadline(run):
    assert "This meets the deadline" in run("--json", "plan AZ-700 in six weeks").json["answer"]


def test_days_and_skipped_topics_change_the_last_plan(run):
    *_, last = calls(run, "plan AZ-700", "make that weekdays only", "skip DNS", "skip VPN")
    assert last["arguments"] == {"goal": "AZ-700", "days": "weekdays", "skip": ["DNS", "VPN"]}


def test_a_line_that_starts_with_plan_asks_for_one(run):
    assert calls(run, "plan kubernetes, DAX")[0]["arguments"] == {"goal": "kubernetes, DAX"}


def test_a_follow_ups_word_inside_an_unknown_subject_makes_no_plan(run):
    made = calls(run, "kubernetes", "garden floor plan sketching")[1]
    assert made is None or made["result"]["courses"] == []


def test_what_is_not_understood_is_said(run):
    turn = run("--json", "plan AZ-700 by Christmas").json
    assert turn["calls"] == [] and 'which days "christmas" means' in turn["answer"]


def test_a_number_of_results_can_be_asked_for(run):
    assert len(calls(run, "give me 10 modules on Azure")[0]["result"]["courses"]) == 10


@pytest.mark.parametrize(
    ("line", "reply"),
    [
        ("which is better 1 or 2", "That needs a model"),
        ("hola, quiero aprender bases de datos desde cero", "That needs a model"),
        ("move my exam to 20 April 2199", 'coursebot status --deadline "2199-04-20"'),
        ("push my exam back to 1 May 2199", 'coursebot status --deadline "2199-05-01"'),
        ("draft my resume for a data analyst role", "That needs a model"),
        ("I'm so tired today", "would rather not guess"),
        ("I have 2 kids", "would rather not guess"),
        ("do you store my data", "would rather not guess"),
    ],
)
def test_what_the_rules_cannot_do_is_said_and_shows_no_result(run, line, reply):
    turn = after_kubernetes(run, line)[1]
    assert turn["calls"] == [] and reply in turn["answer"]


@pytest.mark.parametrize(
    ("line", "tool"),
    [
        ("how is AZ-700 split up", "get_course"),
        ("which modules prepare for AZ-700", "search_courses"),
    ],
)
def test_a_question_on_an_exam_is_about_the_exam_unless_it_asks_for_training(run, line, tool):
    assert calls(run, line)[0]["name"] == tool


def test_an_ordinal_inside_a_subject_is_no_item(run):
    made = calls(run, "kubernetes", "CPR and first aid certification")[1]
    assert made["name"] == "search_courses" and made["result"]["courses"] == []


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("Plan AZ-700 at 1 hour every weekday", {"hours_per_week": 5, "days": "weekdays"}),
        (
            "plan AZ-700, an hour a day on mondays and fridays",
            {"hours_per_week": 2, "days": "Mon, Fri"},
        ),
        ("I passed AZ-900, make me a plan for AZ-700", {}),
        ("my exam is on 3 May 2199, plan AZ-700", {"deadline": "2199-05-03"}),
        ("my exam is 3 May 2199, plan AZ-700", {"deadline": "2199-05-03"}),
        ("I have passed AZ-900 and AI-900, plan AZ-700 for me", {}),
        ("I cleared AZ-900 in the spring, so now plan AZ-700", {}),
        ("how should I spread out AZ-700 if I can do 3h a week", {"hours_per_week": 3}),
        ("study plan for AZ-700, skip DNS", {"skip": ["DNS"]}),
        ("a study plan for the Azure Network Engineer exam", {}),
    ],
)
def test_a_plan_as_people_ask_for_it(run, line, expected):
    assert calls(run, line)[0]["arguments"] == {"goal": "AZ-700"} | expected


def test_a_plan_for_all_of_them_takes_each_item_and_no_word_as_a_deadline(run):
    made = calls(run, "azure", "a plan for all three, 8 hours a week, no deadline")[1]
    assert made["arguments"] == {"goal": "1 2 3", "hours_per_week": 8}


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("kubernetes isn't for me, what about DAX?", {"query": "DAX"}),
        (
            "not sure about python, is there python for beginners",
            {"product": "python", "level": "beginner"},
        ),
        ("thinking of a career change, interested in data science", {"query": "Data scientist"}),
    ],
)
def test_each_clause_says_what_is_wanted(run, line, expected):
    assert calls(run, "kubernetes", line)[1]["arguments"] == expected


def test_an_interest_beside_a_held_job_is_a_subject_and_no_career(run):
    (call,) = calls(run, "I am a data analyst interested in security")
    assert call["arguments"]["query"] == "security"
