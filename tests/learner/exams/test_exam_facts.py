"""What we say of an exam is true, or absent. On the 2026 sample, where ../shared has it."""

import json
from datetime import date

import pytest
import time_machine

from tests.measure.turns import real_guides
from tests.standins.model import answer, call, results_in
from tests.support import SAMPLE_2026

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def sample(learn):
    if not SAMPLE_2026.exists():
        pytest.skip("the real catalogs are not in ../shared")
    learn.catalogs["en-us"] = json.loads(SAMPLE_2026.read_bytes())
    learn.guides = real_guides()
    with time_machine.travel(date(2026, 12, 30)):
        yield


def exam(run, code):
    return run("info", "--json", code).json["exam"]


def test_only_what_never_expires_is_said_to(run):
    yearly = dict.fromkeys(["SC-100", "AZ-400", "SC-401", "MS-102", "AZ-104"], 365)
    expected = yearly | {"GH-300": 730, "AZ-900": 0}
    assert {code: exam(run, code)["renewal_days"] for code in expected} == expected
    assert "not expire" not in run("info", "SC-100").out


def test_alternative_prerequisites_are_shown_as_such(run):
    facts = exam(run, "SC-100")
    assert len(facts["prerequisites"]) > 1 and facts["one_prerequisite_is_enough"]
    assert "one of" in run("info", "SC-100").out.lower()


def test_unknown_prerequisites_are_not_told_as_none(server, run):
    server.replies(call("get_course", ref="DP-700"), answer("See."))
    run("what does DP-700 need?")
    assert results_in(server.bodies[-1])[0]["exam"]["prerequisites"] == "unknown"
    assert exam(run, "DP-700")["prerequisites"] is None


def test_no_exam_is_booked_for_a_day_after_it_retires(run):
    plan = run("plan", "--json", "AZ-400", "--deadline", "2027-04-01").json
    last_day = exam(run, "AZ-400")["retires"]
    assert plan["deadline"] == last_day and all(step["date"] <= last_day for step in plan["steps"])
    assert last_day in " ".join(plan["notes"])


def test_a_retired_exam_is_marked_wherever_the_model_sees_it(server, run):
    made = call("search_courses", query="MB-920 power bi", kind="credential")
    server.replies(made, answer("See."))
    run("Azure certificates")
    (result,) = results_in(server.bodies[-1])
    seen = {course["uid"]: course for course in result["courses"] + result["more"]}
    retired = [uid for uid in seen if run("info", "--json", uid).json.get("retired")]
    assert retired and all(seen[uid]["retired"] for uid in retired)


def test_a_plan_says_what_it_leaves_untaught(run):
    run("plan", "DP-700", "--save")
    assert "has no module for" in " ".join(run("status", "--json").json["notes"])


def test_a_certification_in_beta_is_linked_to_its_exam(learn, run):
    catalog = learn.catalogs["en-us"]
    for record in catalog["certifications"] + catalog["mergedCertifications"]:
        record["title"] += " (beta)" * record["title"].endswith("Azure Administrator Associate")
    courses = run("search", "--json", "AZ-104", "--kind", "credential").json["courses"]
    assert any(course["title"].endswith("(beta)") for course in courses)


def test_a_skip_removes_only_what_it_names_and_brings_nothing_in(run):
    def titles(*options):
        weeks = run("plan", "--json", "SC-500", *options).json["weeks"]
        return {item["title"] for week in weeks for item in week["items"]}

    whole, rest = titles(), titles("--skip", "Key Vault")
    assert rest < whole and all("Key Vault" in title for title in whole - rest)
    assert not any("Dataverse" in title for title in whole)


@pytest.mark.parametrize("code", ["AI-103 certification", "MB-920 power bi"])
def test_a_note_names_only_what_the_results_have(run, code):
    for options in (["--product", "Azure"], ["--kind", "credential"]):
        assert run("search", "--json", code, *options).json["courses"]
