"""Over the real Catalog API reply. Skipped where ../shared is absent."""

import json
import os
import re
import subprocess

import pytest

from tests.measure import eval as evaluation
from tests.support import COMMAND, LESSON_QUESTION, ROOT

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


@pytest.mark.parametrize("name", evaluation.CATALOG_OF)
@pytest.mark.parametrize(
    ("given", "row"),
    [
        ("call and phrases", "Coursebot: call and phrases"),
        ("call", "Coursebot: call alone"),
        ("question", "Coursebot with no model: the question"),
    ],
)
def test_ndcg_has_not_fallen_below_the_figure_in_the_docs(name, given, row):
    page = (ROOT / "docs/search.md").read_text("utf-8")
    headings, cells = (
        re.search(rf"\| {label} \| (.*) \|", page)[1].split(" | ")
        for label in ("System and input", row)
    )
    documented = float(re.search(r"[\d.]+", cells[headings.index(f"`{name}`")])[0])
    system = evaluation.coursebot(evaluation.CATALOG_OF[name], given)
    assert evaluation.figures(system, evaluation.questions_in(name))[0] > documented - 0.02


def test_az_900_is_planned_from_its_paths_since_its_guide_dangles(run):
    plan = run("plan", "--json", "AZ-900").json
    assert "None of Microsoft's study guide" in plan["notes"][0] and plan["total_minutes"] > 300
