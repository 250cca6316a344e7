"""What was read, beside what is known."""

import pytest

from tests import madeup
from tests.standins.model import answer, call, results_in


@pytest.fixture(autouse=True)
def guide(learn):
    learn.guides["AZ-700"] = madeup.guide()


def ready(run, *args, **options):
    return run("ready", "AZ-700", "--json", *args, **options).json


def test_reading_alone_is_not_knowing(run):
    run("done", "demo.vnets", "demo.vpn", "demo.pods", "demo.dns")
    shown = run("ready", "AZ-700").out
    assert "100%" not in shown and "not rated" in shown and len(ready(run)["weakest"]) == 5


def test_scores_are_kept_oldest_first_and_the_newest_evidence_decides(run):
    ready(run, "--rate", stdin="2\n2\n2\n0\n0\n")
    assert ready(run)["weakest"][0] == "Run Kubernetes pods"
    now = ready(run, "--score", "62%", "--score", "connect=30", "--score", "workloads=90")
    assert [(score["percent"], score["area"]) for score in now["scores"]] == [
        (62, None),
        (30, "Connect networks"),
        (90, "Run workloads"),
    ]
    assert now["weakest"][0] == "Design virtual networks"
    assert ready(run, "--rate", stdin="2\n2\n2\n0\n0\n")["weakest"][0] == "Run Kubernetes pods"


def test_a_plan_revises_the_weakest_area_first(run):
    ready(run, "--score", "connect=90", "--score", "workloads=30")
    steps = run("plan", "AZ-700", "--json", "--deadline", "in ten weeks").json["steps"]
    assert next(s["title"] for s in steps if "Revise" in s["title"]) == "Revise: Run workloads"


@pytest.mark.parametrize("score", ["640", "-1", "sixty", "zeppelin=40", "connect="])
def test_a_score_that_cannot_be_read_saves_nothing(run, home, score):
    assert run("ready", "AZ-700", "--score", 50, "--score", score).code == 2
    assert not (home / "profile.json").exists()


def test_an_area_that_was_studied_since_its_rating_asks_for_a_new_one(run):
    ready(run, "--rate", stdin="0\n0\n0\n0\n0\n")
    assert "since" not in run("ready", "AZ-700").out
    run("done", "demo.pods", "demo.dns")
    assert "since" in run("ready", "AZ-700").out


def test_two_groups_of_one_name_have_two_ratings(learn, run):
    learn.guides["AZ-700"] = madeup.guide().replace("Host DNS zones", "Connect offices")
    areas = ready(run, "--rate", stdin="\n2\n\n\n0\n")["areas"]
    assert [g["rating"] for area in areas for g in area["groups"]] == [None, 2, None, None, 0]


def test_a_score_in_a_chat_is_offered_and_kept_only_by_the_offers_command(run):
    turn = run("--json", "--yes", "I scored 62% on the AZ-700 practice test").json
    command = turn["offers"][0]["command"]
    assert command == "/ready AZ-700 --score PERCENT" and ready(run)["scores"] == []
    run("chat", stdin=command.replace("PERCENT", "62"))
    assert [score["percent"] for score in ready(run)["scores"]] == [62]


def test_a_score_for_a_part_is_never_taken_for_the_whole_tests(run):
    lines = "what is on AZ-700?\nI got 40 on workloads\nI got 30 on zebras"
    _, on_a_part, _ = run("chat", "--yes", "--json", stdin=lines).lines
    assert on_a_part["offers"] and ready(run)["scores"] == []


def test_a_search_shows_a_path_that_is_partly_done(run):
    run("done", "demo.dax")
    assert "1 of 2" in run("search", "Power BI").out


def test_an_exams_facts_reach_the_learner_and_the_model(learn, server, run):
    facts = {"exam_duration_in_minutes": 100, "renewal_frequency_in_days": 365}
    facts |= {"locales": ["en", "ja"], "exams": ["exam.az-700"]}
    merged = madeup.certification(
        "net", "Microsoft Certified: Azure Network Engineer Associate", ".", **facts
    )
    learn.catalogs["en-us"]["mergedCertifications"] = [merged]
    server.replies(call("get_course", ref="AZ-700"), answer("So."))
    exam = run("--json", "how long is it?").json["calls"][0]["result"]["exam"]
    assert (exam["minutes"], exam["renewal_days"], len(exam["languages"])) == (100, 365, 2)
    assert {"Retakes", "Renewal", "Scoring"} <= {link["title"] for link in exam["links"]}
    assert "100" in str(results_in(server.bodies[1]))
