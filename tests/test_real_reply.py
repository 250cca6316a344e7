"""Over the real Catalog API reply. Skipped where ../shared is absent."""

import json
import os
import re
import subprocess

import pytest

from coursebot.catalog.page_text import read_guide, read_module_page
from tests.measure import eval as evaluation
from tests.measure import skills, turns
from tests.support import COMMAND, LESSON_QUESTION, SHARED, read_lines

pytestmark = pytest.mark.usefixtures("real_catalog")


def test_every_provider_and_api_starts_the_lessons_student_on_azure_fundamentals(azure):
    installed = os.environ.get("TEST_WHEEL_COMMAND")  # CI names the built wheel's script
    ways = [
        [provider, "--api", api]
        for provider in ("openai", "azure")
        for api in ("responses", "chat")
    ]
    for way in [*ways, ["none"]]:
        command = [*([installed] if installed else COMMAND), "--json", "--provider", *way]
        turn = json.loads(subprocess.check_output([*command, LESSON_QUESTION]))
        first = turn["calls"][0]["result"]["courses"][0]
        assert re.match("Azure Fundamentals.* 1", first["title"]) and first["url"] in turn["answer"]
    assert azure.refusals == []


# Each is the measured nDCG@5 less 0.02, for the files in the order of CATALOG_OF.
FLOORS = {
    "call and phrases": (0.83, 0.77, 0.82),
    "call": (0.78, 0.69, 0.76),
    "question": (0.70, 0.57, 0.68),
}


@pytest.mark.parametrize("given", FLOORS)
def test_ndcg_has_not_fallen(given):
    for (name, catalog), floor in zip(evaluation.CATALOG_OF.items(), FLOORS[given], strict=True):
        system = evaluation.coursebot(catalog, given)
        assert evaluation.figures(system, evaluation.questions_in(name))[0] > floor, name


@pytest.mark.parametrize("file", [turns.TURNS, turns.OWN_TURNS], ids=["shared", "own"])
def test_chat_lines_with_no_model_are_mostly_right_and_seldom_wrong(file):
    shares = turns.shares(file)
    assert shares["right"] >= 0.9 and shares["wrong"] <= 0.04


def test_a_word_of_a_further_title_in_the_result_can_be_left_out():
    case = {"setting": "after_search", "line": "without the space stuff", "expect": {"do": "say"}}
    assert turns.judge(case)[1].calls[0].call.arguments["exclude"] == "space"


def test_exam_plans_teach_the_exams_skills():
    covered, relevant, good_first = skills.figures()
    assert covered >= 0.88 and relevant >= 0.88 and good_first >= 0.78


def test_every_real_guide_and_module_page_is_read():
    guides = turns.real_guides()
    areas = {code: len(read_guide(text, code).skills.areas) for code, text in guides.items()}
    assert len(areas) == 10 and areas["GH-300"] == 6 and min(areas.values()) >= 2
    pages = [
        read_module_page(p["markdown"]) for p in read_lines(SHARED / "data/module-pages.jsonl")
    ]
    assert all(page.objectives for page in pages)
    assert sum(bool(page.prerequisites) for page in pages) == 17


def test_az_900_is_planned_from_its_paths_since_its_guide_dangles(run):
    plan = run("plan", "--json", "AZ-900").json
    assert "does not have Microsoft's list" in plan["notes"][0] and plan["total_minutes"] > 300
