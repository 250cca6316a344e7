"""Over the real Catalog API reply. Skipped where ../shared is absent."""

import json
import os
import re
import subprocess
from functools import cache
from urllib.parse import urljoin

import pytest

from coursebot.catalog.page_text import read_guide, read_module_page
from coursebot.search.find import find
from tests.measure import fit, labelled, skills, turns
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


@cache
def cases():
    return labelled.all_cases()


# Each is the measured figure less about 0.02, with the weights that are shipped.
@pytest.mark.parametrize(
    ("set_name", "form", "has_encoder", "ndcg", "best_five"),
    [
        ("Non-developers", labelled.CALL, True, 0.71, 0.93),
        ("Non-developers", labelled.LINE, True, 0.40, 0.62),
        ("Developers", labelled.CALL, True, 0.81, 0.92),
        ("Developers", labelled.CALL, False, 0.78, 0.90),
        ("Developers", labelled.LINE, True, 0.50, 0.70),
        ("Developers", labelled.LINE, False, 0.26, 0.45),
        ("Model-written", labelled.CALL, True, 0.79, 0.94),
        ("Model-written", labelled.CALL, False, 0.77, 0.94),
        ("Model-written", labelled.LINE, True, 0.61, 0.78),
        ("Short", labelled.CALL, True, 0.74, 0.92),
        ("Short", labelled.LINE, True, 0.74, 0.92),
    ],
)
def test_search_has_not_got_worse(set_name, form, has_encoder, ndcg, best_five, encoder_folder):
    own = [case for case in cases() if (case.set_name, case.form) == (set_name, form)]
    encoder = labelled.encoder() if has_encoder else None
    figures = fit.figures(own, {case: find(case.search, case.index, encoder) for case in own})
    assert figures["nDCG@5"] >= ndcg and figures["best five"] >= best_five, figures
    assert figures["answered"] >= 0.9 and figures["none: high"] <= 0.2, figures


@pytest.mark.parametrize(
    ("file", "most_wrong"), [(turns.TURNS, 0.03), (turns.OWN_TURNS, 0.08)], ids=["shared", "own"]
)
def test_chat_lines_with_no_model_are_right_or_offered(file, most_wrong, encoder_folder):
    shares = turns.shares(file)
    assert shares["right"] + shares["offered"] >= 0.9 and shares["wrong"] <= most_wrong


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
    pages = []
    for saved in read_lines(SHARED / "data/module-pages.jsonl"):
        last_link = re.findall(r"\]\((\S+)\)", saved["markdown"])[-1]
        pages.append(read_module_page(saved["markdown"], urljoin(last_link, ".")))
        stated = re.search(r"(\d+) Units", saved["markdown"])
        assert len(pages[-1].units) == int(stated[1])
    assert all(page.objectives for page in pages)
    assert sum(bool(page.prerequisites) for page in pages) == 17


def test_az_900_is_planned_from_its_paths_since_its_guide_dangles(run):
    plan = run("plan", "--json", "AZ-900").json
    assert "does not have Microsoft's list" in plan["notes"][0] and plan["total_minutes"] > 300


@pytest.mark.parametrize("provider", ["openai", "azure"])
@pytest.mark.parametrize("name", ["real-2021.jsonl", "real-2026.jsonl"])
def test_the_calls_for_real_questions_run_in_every_way(azure, learn, run, name, provider):
    learn.catalogs["en-us"] = json.loads(labelled.catalog_of(name).read_bytes())
    asked = read_lines(SHARED / "eval" / name)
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
