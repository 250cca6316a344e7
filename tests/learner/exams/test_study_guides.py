"""Study guides, module pages, and how ready the learner is."""

import json
import os
import time

import pytest

from coursebot.catalog import site
from coursebot.catalog.page_text import UnexpectedPage, read_guide
from tests import madeup
from tests.standins.http import Response
from tests.standins.learn import WITHDRAWN
from tests.standins.model import answer, call, results_in

GROUPS = [group for groups in madeup.AREAS.values() for group in groups]
OLDER = "\n## Skills measured prior to {}\n\n" + madeup.skills({"Old (100%)": {"Then": ["Was"]}})


@pytest.fixture(autouse=True)
def guide(learn):
    learn.guides["AZ-700"] = madeup.guide()


def groups_of(exam):
    return {group["name"]: group for area in exam["areas"] for group in area["groups"]}


def make_older(home, seconds):
    for file in home.glob("pages/*"):
        os.utime(file, (time.time() - seconds,) * 2)


@pytest.mark.parametrize(
    "ref", ["az700", "Azure Network Engineer", "the azure network engineer associate exam"]
)
def test_info_describes_the_exam(run, ref):
    exam = run("info", "--json", ref).json["exam"]
    assert (exam["code"], exam["certification"]) == ("AZ-700", "Azure Network Engineer Associate")
    assert (exam["audience"], exam["skills_as_of"]) == ("You run networks.", "2026-08-07")
    assert [(a["name"], a["weight"]) for a in exam["areas"]] == [
        ("Connect networks", [55, 60]),
        ("Run workloads", [40, 45]),
    ]
    firsts = [[m["uid"] for m in group["modules"][:1]] for group in groups_of(exam).values()]
    assert firsts == [["demo.vnets"], ["demo.vpn"], [], ["demo.pods"], ["demo.dns"]]
    assert all(link["url"].startswith("https://learn.microsoft.com/") for link in exam["links"])
    assert exam["links"][1]["url"].endswith("assessment?a=1&b=2")


def test_a_guide_is_never_fetched_for_a_search_and_is_kept_for_a_week(learn, run, home):
    run("search", "AZ-700")
    run("AZ-700")
    assert not learn.requests_for("study-guides")
    for days, requests in ((0, 1), (6, 1), (8, 2)):
        make_older(home, days * 86400)
        assert run("ready", "AZ-700", "--json").json["areas"]
        assert len(learn.requests_for("study-guides")) == requests
    learn.guides["AZ-700"] = Response(status=503)
    make_older(home, 8 * 86400)
    assert run("ready", "AZ-700", "--json").json["areas"]  # the old copy


@pytest.mark.parametrize(
    "page",
    [
        None,
        WITHDRAWN,
        Response(status=503),
        Response(b"<html>Sign in</html>"),
        Response(b"\xff\xfe\x00"),
        madeup.guide("AZ-104"),
        madeup.guide().replace("55–60", "15–20"),
        madeup.guide() + "x" * 1_000_000,
        "slow",
    ],
    ids=range(9),
)
def test_any_failure_gives_one_note_and_no_new_try_for_an_hour(learn, run, home, monkeypatch, page):
    monkeypatch.setattr(site, "SECONDS", 0.5 if page == "slow" else 5)
    learn.guides["AZ-700"] = (lambda _: learn.stall() or Response()) if page == "slow" else page
    details, plan = run("info", "--json", "AZ-700").json, run("plan", "--json", "AZ-700").json
    assert details["exam"]["areas"] == [] and details["exam"]["links"] and plan["weeks"]
    assert sum("without its study guide" in note for note in details["notes"]) == 1
    assert len(learn.requests_for("study-guides")) == 1
    learn.guides["AZ-700"] = madeup.guide()
    make_older(home, 3700)
    assert run("ready", "AZ-700", "--json").json["areas"]


def test_nothing_is_fetched_offline(learn, run):
    run("sync")
    assert run("ready", "AZ-700", "--json", "--offline").json["areas"] == []
    assert "objectives" not in run("info", "demo.vpn", "--json", "--offline").json
    assert len(learn.requests) == 1


def test_the_variants_of_a_guide_give_the_same_skills(chance):
    variants = [
        lambda text: text.partition("\n---\n")[2] or text,
        lambda text: text.replace("–", "-"),
        lambda text: text.replace("- Set up a VPN", "- Set\u200b up a\n  VPN"),
        lambda text: text.replace("#### Host", "## Host"),
        lambda text: text.replace("### Run work", "## A stray heading\n\n### Run work"),
        lambda text: text.replace("Skills measured as of August 7, 2026", "Domains"),
        lambda text: text.replace("August 7, 2026", "March 2199"),
        lambda text: text + OLDER.format("May 1, 2020"),
    ]
    expected = read_guide(madeup.guide(), "AZ-700").skills.areas
    for _ in range(30):
        text = madeup.guide()
        for variant in sorted(chance.sample(variants, 4), key=variants.index):
            text = variant(text)
        text = text.replace("\n", chance.choice(["\n", "\r\n"]))
        assert read_guide(text, "AZ-700").skills.areas == expected


def test_a_guide_with_its_lines_mixed_up_is_read_or_refused(chance):
    lines, outcomes = (madeup.guide() + OLDER.format("May 41, 0000")).splitlines(), set()
    for _ in range(100):
        mixed = [chance.choice(lines) if chance.random() < 0.08 else line for line in lines]
        try:
            weights = [area.weight for area in read_guide("\n".join(mixed), "AZ-700").skills.areas]
            lowest, highest = map(sum, zip(*weights, strict=True))
            outcomes.add(lowest <= 110 and highest >= 90)  # real guides have slips of this size
        except UnexpectedPage:
            outcomes.add("refused")
    assert outcomes == {True, "refused"}


def test_an_older_version_applies_until_its_date():
    text = madeup.guide() + OLDER.format("March 1, 2199")
    assert [area.name for area in read_guide(text, "AZ-700").skills.areas] == ["Old"]


def test_a_guides_notices_come_first_and_stay_with_the_saved_plan(learn, run):
    notice = (
        "This exam will retire on June 30, 2199, at 11:59 PM. AZ-700 is transitioning to AZ-701."
    )
    learn.guides["AZ-700"] = madeup.guide(notice=notice)
    warning = "Exam AZ-700 is retiring on 2199-06-30; its successor is AZ-701."
    shown = run("plan", "AZ-700", "--save").out
    assert shown.index(warning) < shown.index("Week 1") and warning in run("status").out


def test_a_guides_text_stays_text_and_its_other_links_are_not_used(learn, run):
    text = madeup.guide().replace("Tame zeppelins", "\x1b[2J[/red] zeppelins")
    learn.guides["AZ-700"] = text.replace(
        "(/en-us/credentials", "(https://evil.example/credentials"
    )
    shown = run("info", "AZ-700").out
    assert "[/red] zeppelins" in shown and "evil" not in shown


def test_a_retired_exam_that_the_catalog_lacks_names_its_successor(run):
    details = run("info", "--json", "DP-203").json
    assert details["retired"] and details["exam"]["successor"] == "DP-700"
    assert run("info", "AZ-999").code == 1


def test_a_plan_adds_our_choice_after_microsofts_list_and_names_what_is_untaught(run):
    plan = run("plan", "--json", "Azure Network Engineer Associate").json
    items = [(i["uid"], i.get("our_choice_for")) for week in plan["weeks"] for i in week["items"]]
    assert items[3:] == [("demo.dns", None), ("demo.pods", "Run Kubernetes pods")]
    assert (
        "This plan has no module for 1 of the 5 skill groups of AZ-700: Tame zeppelins."
        in plan["notes"]
    )


def test_ratings_are_saved_and_decide_the_weakest_and_the_plan(run):
    ready = run("ready", "AZ-700", "--rate", "--json", stdin="2\r\n1\n\n0\n2\n").json
    assert [group["rating"] for group in groups_of(ready).values()] == [2, 1, None, 0, 2]
    assert ready["weakest"] == ["Tame zeppelins", "Run Kubernetes pods", "Connect offices"]
    plan = run("plan", "--json", "AZ-700").json
    assert [i["uid"][5:] for w in plan["weeks"] for i in w["items"]] == ["pods", "firewall", "vpn"]
    assert "Left out 2 modules on skills that you rated 2" in " ".join(plan["notes"])


@pytest.mark.parametrize(("lines", "words"), [("1\nyes\n", "Line 2"), ("1\n" * 6, "6 lines")])
def test_a_wrong_rating_is_named_and_nothing_is_saved(run, home, lines, words):
    outcome = run("ready", "AZ-700", "--rate", stdin=lines)
    assert outcome.code == 2 and words in outcome.err and not (home / "profile.json").exists()


def test_ready_uses_the_saved_plan_numbers_its_modules_and_follows_progress(run):
    assert run("ready").code == 2
    run("plan", "AZ-700", "--save")
    assert "does not predict a pass" in run("ready").out
    assert "Finished: Plan virtual networks" in run("done", 1).out
    assert run("ready", "--json").json["weakest"][:2] == GROUPS[1:3]
    assert "Connect networks" in run("chat", stdin="/ready").out
    assert run("--json", "am I ready?").json["calls"][0]["result"] == run("ready", "--json").json
    assert run("--json", "ready", "for", "AI").json["question"] == "ready for AI"


def test_a_note_on_missing_modules_comes_with_the_list_of_modules(run):
    for shown in (run("info", "AZ-700").out, run("--quiet", "what is on AZ-700?").out):
        assert "the catalog lacks" in shown and "modules/vnets" in shown


def test_a_finished_plan_points_to_the_practice_assessment(run):
    run("plan", "AZ-700", "--save")
    assert "assessment?a=1" in run("done", "1-5").out and "assessment?a=1" in run("status").out


def test_a_model_gets_a_short_form_with_the_weakest_groups_and_may_link_its_pages(
    learn, server, run
):
    groups = {f"Group {n}": [f"Skill {n} " + "long " * 50] * 30 for n in range(70)}
    learn.guides["AZ-700"] = madeup.guide(areas={"All (100%)": groups})
    run("ready", "AZ-700", "--score", "All=30")
    server.replies(
        call("get_course", ref="AZ-700"),
        lambda body: answer(results_in(body)[0]["exam"]["links"][1]["url"]),
    )
    assert "practice/assessment" in run("--json", "quiz me").json["answer"]
    (sent,) = results_in(server.bodies[1])
    assert len(json.dumps(sent)) < 8000 and sent["weakest"][0]["skills"]


def test_a_modules_objectives_and_prerequisites_come_from_its_page(learn, run):
    learn.module_pages["vpn"] = madeup.MODULE_PAGE
    details = run("info", "--json", "demo.vpn").json
    assert details["objectives"] == ["Choose a gateway.", "Test the tunnel."]
    assert details["prerequisites"] == ["Some routing."]
    assert "not available" in run("info", "demo.dns").out


def test_doctor_checks_a_guide(learn, run):
    assert "there is no guide for AZ-104" in run("doctor").out
    learn.guides["AZ-104"] = madeup.guide("AZ-104")
    assert "AZ-104 has 2 skill areas" in run("doctor").out


def test_a_guides_huge_title_is_cut():
    text = madeup.guide().replace("Running Networks", "Networks " * 25_000)
    assert len(read_guide(text, "AZ-700").title) <= 300


def test_a_retired_exam_shows_its_skills_while_its_guide_is_served(learn, run):
    learn.guides["AI-102"] = madeup.guide("AI-102")
    shown = run("info", "AI-102").out
    assert "Skills of the retired exam" in shown and "Connect networks" in shown
