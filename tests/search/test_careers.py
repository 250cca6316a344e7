"""Finding training from a job or a problem, without its product's name."""

import json
import re

import pytest

from coursebot.catalog import names, needs
from tests.measure import first_turns
from tests.standins.model import answer, call, results_in
from tests.support import SAMPLE_2026


def turn(run, line, *flags):
    return run("--json", *flags, line).json["calls"][0]


def test_careers_are_numbered_for_info_and_plan(run):
    careers = run("careers", "--json").json["careers"]
    assert {career["coding"] for career in careers} == {"none", "some", "much"}
    number = [career["name"] for career in careers].index("Data analyst") + 1
    run("careers")
    assert run("plan", "--json", number).json["exams"] == ["PL-300"]
    details = run("info", "--json", number).json
    assert (details["career"], details["exam"]["code"]) == (careers[number - 1], "PL-300")


@pytest.mark.slow
def test_every_career_has_a_plan_on_the_starter_list_and_no_retired_exam(run):
    for career in run("careers", "--json").json["careers"]:
        assert run("plan", "--json", "--offline", career["name"]).json["weeks"], career["name"]
        retirements = (names.retirement(exam["code"]) for exam in career["exams"])
        assert not any(each and each.has_happened for each in retirements), career["name"]


def test_a_careers_plan_is_its_next_exam_with_fundamentals_for_a_beginner(run):
    def planned():
        return run("plan", "--json", "--offline", "cloud administrator").json["exams"]

    assert planned() == ["AZ-104"]
    run("profile", "set", "--level", "beginner")
    assert planned() == ["AZ-900", "AZ-104"]
    run("done", "AZ-900")
    assert planned() == ["AZ-104"]


def test_after_a_look_at_a_career_a_plan_is_for_that_career(run):
    lines = "what jobs are there?\n1\nmake me a plan, 45 minutes a day"
    *_, last = run("chat", "--json", "--offline", stdin=lines).lines
    plan = last["calls"][0]["result"]
    assert plan["goal"].startswith("Cloud administrator") and plan["hours_per_week"] == 5.25


def test_coding_is_the_most_that_is_wanted(run):
    def amounts(most):
        careers = run("careers", "--json", "--coding", most).json["careers"]
        return {career["coding"] for career in careers}

    assert amounts("none") == {"none"} and amounts("some") == {"none", "some"}
    assert run("careers", "--coding", "lots").code == 2


@pytest.mark.parametrize(
    ("liking", "job"),
    [
        ("finding patterns in numbers and making charts", "Data analyst"),
        ("catching hackers", "Security"),
    ],
)
def test_careers_are_ordered_by_what_the_learner_enjoys(meaning, run, liking, job):
    careers = run("careers", "--json", "--like", liking).json["careers"]
    assert any(job in career["name"] for career in careers[:2])


def test_a_model_gets_the_same_careers(server, run):
    server.replies(call("list_careers", coding="none", like="numbers"), answer("See."))
    run("which job suits me?")
    careers = run("careers", "--json", "--coding", "none", "--like", "numbers").json["careers"]
    (result,) = results_in(server.bodies[1])
    assert [each["name"] for each in result["careers"]] == [each["name"] for each in careers]


def test_a_model_gets_the_career_with_a_search(server, run):
    server.replies(call("search_courses", role="data analyst"), answer("See."))
    run("a job in data")
    (result,) = results_in(server.bodies[1])
    assert result["career"]["exams"][-1]["code"] == "PL-300"
    assert result["courses"][0]["uid"] == "demo.analytics"


def test_the_job_that_someone_has_is_not_the_one_they_want(run):
    offers = run("--json", "I am a network engineer and want to become a data analyst").json[
        "offers"
    ]
    assert offers[0]["command"] == '/search "Data analyst"'
    assert "career" not in turn(run, "I am a data analyst and need DAX")["result"]
    assert run("--json", "what job could I do?").json["offers"][0]["command"] == "/careers"


@pytest.mark.parametrize(
    "line",
    [
        "I want to become a data analyst",
        "Best course for a junior developer",
        "our cloud bill doubled",
        "Should I study Java first, or .NET?",
    ],
)
def test_a_sentence_is_read_alike_on_every_catalog(run, line):
    on_the_starter_list = turn(run, line, "--offline")
    assert on_the_starter_list["result"]["courses"]
    assert turn(run, line)["arguments"] == on_the_starter_list["arguments"]


@pytest.mark.parametrize("has_encoder", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_a_told_problem_finds_its_subject_and_the_trace_names_the_entry(run, request, has_encoder):
    if has_encoder:
        request.getfixturevalue("meaning")
    outcome = run("--json", "--trace", "--offline", "our cloud bill doubled")
    courses = outcome.json["calls"][0]["result"]["courses"]
    # The path that holds this module may come first.
    assert "Describe cost management in Azure" in [course["title"] for course in courses[:2]]
    assert re.search(r'"need": "[^"]*bill[^"]*\([^"]*[Cc]ost', outcome.err)


def test_a_weak_match_adds_nothing(run):
    calls = run("--json", "how do I bake sourdough bread").json["calls"]
    assert not any(made["result"]["courses"] for made in calls)


def test_every_entry_of_the_needs_file_is_whole():
    entries = needs.all_needs()
    assert len(entries) >= 500 and all(e.subjects and e.said and e.words for e in entries)


@pytest.mark.slow
@pytest.mark.parametrize("file", first_turns.JUDGES, ids=lambda file: file.name)
def test_lines_about_jobs_are_mostly_right_and_few_get_a_wrong_time(file, encoder_folder):
    if not (file.exists() and SAMPLE_2026.exists()):
        pytest.skip("the real catalogs and their questions are not in ../shared")
    shares, is_about_jobs = first_turns.shares(file), "careers" in file.name
    assert shares["right"] + shares["offered"] >= 0.75 * is_about_jobs, json.dumps(shares)
    assert shares["wrong"] <= (0.12 if is_about_jobs else 0.15), json.dumps(shares)


def test_careers_in_a_field_is_a_question(run):
    offers = run("--json", "careers", "in", "AI").json["offers"]
    assert offers[0]["command"] == "/careers"
    assert "AI engineer" in run("careers", "--json").out
