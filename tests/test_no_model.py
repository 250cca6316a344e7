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
    assert "No model was used" in turn["answer"] and "OPENAI_API_KEY" in turn["answer"]


def test_provider_none_forces_it(server, run):
    assert run("--provider", "none", "helm").code == 0 and not server.requests


@pytest.mark.parametrize(
    ("question", "arguments"),
    [
        ("Kubernetes in under an hour", {"query": "Kubernetes", "max_minutes": 60}),
        ("I only have 20 mins for DAX", {"query": "DAX", "max_minutes": 20}),
        ("helm, an hour and a half max", {"query": "helm", "max_minutes": 90}),
        ("machine learning, not Azure", {"query": "machine learning", "exclude": "Azure"}),
        ("loops without C#", {"query": "loops", "exclude": "C#"}),
        ("Helm, not sure where to begin", {"query": "Helm"}),
        ("I'm taking az 700 next month", {"query": "AZ-700"}),
        (
            "an advanced learning path on Power BI",
            {"product": "Power BI", "kind": "path", "level": "advanced"},
        ),
        ("an instructor-led class on Azure", {"product": "Azure", "kind": "course"}),
        ("I'm a developer and want to learn C++", {"query": "C++", "role": "developer"}),
        ("C# classes", {"query": "C#", "related": ["C# classes"]}),
        ("I am a student interested in Helm", {"query": "Helm", "role": "student"}),
        ("DAX, no more than 2 hours", {"query": "DAX", "max_minutes": 120}),
        ("DAX, more than 2 hours", {"query": "DAX"}),
        ("at least an hour of DAX", {"query": "DAX"}),
        ("Teach me Go", {"query": "Golang"}),
        ("renew a certificate", {"query": "renew certificate"}),
        ("我想学 Power BI", {"product": "Power BI"}),
    ],
)
def test_the_reader_makes_the_call(run, question, arguments):
    assert calls(run, question)[0]["arguments"] == arguments


@pytest.mark.parametrize("question", ["hello there!", "???", "Помогите мне учиться", "shorter"])
def test_a_question_that_cannot_be_read_says_so(run, question):
    turn = run("--json", question).json
    assert turn["calls"] == [] and "could not read" in turn["answer"]


def test_nothing_fits_gives_the_browse_link(run):
    assert "/training/browse/?terms=sourdough" in run("--quiet", "sourdough").out


def test_a_plan_of_unknown_length_claims_no_total(run):
    answer = run("--json", "--offline", "study plan for AZ-104").json["answer"]
    assert answer.startswith("AZ-104 takes 6 weeks at 5 hours a week.")


def test_follow_ups_change_the_last_call(run):
    made = calls(
        run, "kubernetes", "more advanced", "only short ones", "shorter", "not Helm", "DAX"
    )
    so_far = {"query": "kubernetes"}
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
