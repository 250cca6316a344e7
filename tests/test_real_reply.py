"""Over the real Catalog API reply. Skipped where ../shared is absent."""

import json
import os
import re
import subprocess

import pytest

from tests.measure import eval as evaluation
from tests.measure import turns
from tests.support import COMMAND, LESSON_QUESTION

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
    "call and phrases": (0.82, 0.75, 0.82),
    "call": (0.76, 0.67, 0.75),
    "question": (0.58, 0.42, 0.49),
}


@pytest.mark.parametrize("given", FLOORS)
def test_ndcg_has_not_fallen(given):
    for (name, catalog), floor in zip(evaluation.CATALOG_OF.items(), FLOORS[given], strict=True):
        system = evaluation.coursebot(catalog, given)
        assert evaluation.figures(system, evaluation.questions_in(name))[0] > floor, name


@pytest.mark.parametrize("file", [turns.TURNS, turns.OWN_TURNS], ids=["shared", "own"])
def test_chat_lines_with_no_model_are_mostly_right_and_seldom_wrong(file):
    shares = turns.shares(file)
    assert shares["right"] >= 0.8 and shares["wrong"] <= 0.2


def test_az_900_is_planned_from_its_paths_since_its_guide_dangles(run):
    plan = run("plan", "--json", "AZ-900").json
    assert "None of Microsoft's study guide" in plan["notes"][0] and plan["total_minutes"] > 300
