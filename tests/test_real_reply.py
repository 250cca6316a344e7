"""Over the real Catalog API reply. Skipped where ../shared is absent."""

import json
import os
import re
import subprocess

import pytest

from coursebot.catalog.page_text import read_guide, read_module_page
from tests.measure import eval as evaluation
from tests.measure import skills, turns
from tests.standins.model import answer, call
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


# Each is the measured figure less about 0.02: nDCG@5, good in five, best five of ten, declined.
@pytest.mark.parametrize(
    ("is_real", "given", "by_meaning", "floors"),
    [
        (True, "question", True, (0.44, 0.67, 0.60, 0.7)),
        (True, "question", False, (0.20, 0.28, 0.30, 0.5)),
        (True, "call and phrases", True, (0.79, 0.97, 0.92, 0.85)),
        (True, "call and phrases", False, (0.69, 0.92, 0.86, 0.5)),
        (False, "question", True, (0.55, 0.78, 0.71, 0.85)),
        (False, "call and phrases", True, (0.81, 0.97, 0.93, 0.85)),
        (False, "call and phrases", False, (0.81, 0.97, 0.92, 0.85)),
    ],
)
def test_search_has_not_got_worse(is_real, given, by_meaning, floors, encoder_folder):
    figures = evaluation.figures_of_set(is_real, given, by_meaning)
    assert all(figure >= floor for figure, floor in zip(figures, floors, strict=True)), figures


@pytest.mark.parametrize(
    ("file", "most_wrong"), [(turns.TURNS, 0.08), (turns.OWN_TURNS, 0.12)], ids=["shared", "own"]
)
def test_chat_lines_with_no_model_are_mostly_right(file, most_wrong, encoder_folder):
    shares = turns.shares(file)
    assert shares["right"] >= 0.8 and shares["wrong"] <= most_wrong


def test_a_word_of_a_further_title_in_the_result_can_be_left_out(encoder_folder):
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


@pytest.mark.parametrize("provider", ["openai", "azure"])
@pytest.mark.parametrize("name", ["real-2021.jsonl", "real-2026.jsonl"])
def test_the_calls_for_real_questions_run_in_every_way(azure, learn, run, name, provider):
    learn.catalogs["en-us"] = json.loads(evaluation.CATALOG_OF[name].read_bytes())
    asked = evaluation.questions_in(name)
    for flags, questions in (([], asked[0::3]), (["--trace"], asked[1::3]), (None, asked[2::3])):
        lines = [" ".join(question["question"].split()) for question in questions]
        for question in questions:
            made = call("search_courses", **question["call"], related=question["related"])
            azure.replies(made, answer("Here."))
        common = ["--json", "--provider", provider]
        if flags is None:
            turns_made = run("chat", *common, stdin="\n".join(lines)).lines
        else:
            turns_made = [run("ask", *common, *flags, line).json for line in lines]
        assert ["courses" in turn["calls"][0]["result"] for turn in turns_made] == [True] * len(
            lines
        )
    assert azure.refusals == []
