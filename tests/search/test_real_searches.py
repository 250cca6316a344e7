"""Searches and plans that once went wrong on real records. Skipped where ../shared is absent."""

import re
from datetime import date
from functools import cache

import pytest

import coursebot
from coursebot.actions.finding import SearchCourses
from coursebot.catalog import names, parse
from coursebot.catalog.build import build_index
from coursebot.search.find import find
from coursebot.search.query import Search
from tests.measure import turns
from tests.measure.labelled import encoder, index_of
from tests.support import LESSON_QUESTION
from tests.support import REAL_REPLY as OLD
from tests.support import SAMPLE_2026 as NEW

pytestmark = pytest.mark.usefixtures("encoder_folder")

STARTER = None
PIM = "Azure AD Privileged Identity Management"
RAG_FAULTS = "evaluate RAG groundedness hallucination"
LESSONS_CALL = {"role": "student", "product": "Azure", "level": "beginner"}


@cache
def index(catalog):
    if catalog is STARTER:
        return build_index(parse.from_starter_list())
    if not catalog.exists():
        pytest.skip("the real catalogs are not in ../shared")
    return index_of(catalog)


def planned(catalog, goal):
    index(catalog)
    with turns.learner(catalog):
        return coursebot.plan(goal)


def search(catalog, **arguments):
    return find(SearchCourses(**arguments).as_search(), index(catalog), encoder()).as_result(
        "en-us"
    )


@pytest.mark.parametrize(
    ("catalog", "arguments", "first", "never"),
    [
        (
            OLD,
            {"role": "data scientist", "product": "Azure"},
            "data science|machine learn",
            "Azure Fundamentals",
        ),
        (STARTER, {"role": "data scientist", "product": "Azure"}, "machine learn", "Cloud Infra"),
        (
            OLD,
            {"role": "architect", "product": "Azure", "level": "advanced"},
            "Design|Architect",
            "Java",
        ),
        (OLD, {"query": "Cosmos DB", "level": "advanced"}, "", "Introduction|Explore"),
        (
            NEW,
            {"query": "AI-900", "related": ["Azure AI Fundamentals"]},
            "AI Fund|Introduction to AI",
            "teach",
        ),
        (NEW, {"query": "AI-900", "role": "teacher"}, "teach", "^$"),
        (NEW, {"query": "offboard staff", "related": ["Conditional Access"]}, "Conditional", "^$"),
        (NEW, {"query": "accounting", "product": "Business Central"}, "Business Central", "torage"),
        (NEW, {"product": "Fabric"}, "^(Introduction to|Get started with) .*Fabric", "^$"),
        (OLD, {"query": "power shell"}, "PowerShell", "^$"),
        (NEW, {"query": "Excel"}, "Excel", "Excellence"),
        (NEW, {"query": "prompt engineering"}, "prompt", "[Pp]latform eng"),
        (OLD, {"query": "infrastructure as code", "exclude": "Bicep"}, "ARM|resource", "Bicep"),
        (NEW, {"query": PIM}, "privileged access", "^$"),
        pytest.param(
            NEW,
            {"query": PIM, "product": "Microsoft Entra ID"},
            "privileged access",
            "^$",
            marks=pytest.mark.xfail(
                strict=False,
                reason="The product's name is in the encoded text twice, so a general path on "
                "identity wins by meaning. The module with every topic comes second.",
            ),
        ),
        (
            NEW,
            {"query": "data analyst"},
            "^(?!Prepare to teach).*(Power BI|data analysis)",
            "Security",
        ),
        (NEW, {"query": "AI apps", "related": ["AI-103"], "kind": "credential"}, "AI-103", "^$"),
        (NEW, {"query": "Azure administrator certification"}, "Azure Administrator Assoc", "^$"),
        (NEW, {"query": RAG_FAULTS, "related": ["GenAIOps"]}, "GenAIOps|[Ee]valuat", "^$"),
        (NEW, {"query": "Microsoft 365"}, "Microsoft 365", "Dynamics"),
        (STARTER, {"query": "our cloud bill doubled"}, "[Cc]ost [Mm]anagement", "^$"),
        *[
            (c, LESSONS_CALL, "cloud concepts|core Azure concepts", "^$")
            for c in (OLD, NEW, STARTER)
        ],
        *[(STARTER, {"query": name}, name, "^$") for name in ("SharePoint", "Minecraft")],
        (STARTER, {"query": "Intune"}, "Intune|MD-102", "^$"),
    ],
)
def test_the_first_title_and_what_is_never_shown(catalog, arguments, first, never):
    titles = [course.title for course in search(catalog, **arguments).courses]
    assert re.search(first, titles[0]) and not any(re.search(never, title) for title in titles)


def test_a_beginner_gets_beginners_training():
    courses = search(OLD, query="Power BI", level="beginner").courses
    assert len(courses) == 5 and all("beginner" in course.levels for course in courses)


@pytest.mark.parametrize(
    ("catalog", "query", "subject"),
    [
        (OLD, "MB-910", "Dynamics 365"),
        pytest.param(
            NEW,
            "DP-700 Fabric Data Engineer",
            "Fabric",
            marks=pytest.mark.xfail(
                strict=False,
                reason="Another instructor-led course on Fabric comes fifth. No signal says "
                "that a course is for a different exam than the one that is named.",
            ),
        ),
    ],
)
def test_an_exam_with_only_a_course_gets_training_by_its_title(catalog, query, subject):
    course, *others = search(catalog, query=query).courses
    assert course.kind == "course" and len(others) == 4
    assert all(other.kind in ("path", "module") and subject in other.title for other in others)
    assert planned(catalog, query)["weeks"]


def test_retired_credentials_are_found_and_marked():
    query = "AI-102 Azure AI Engineer certification"
    first = search(NEW, query=query, kind="credential").courses[0]
    assert first.retired and "Azure AI Engineer" in first.title
    with turns.learner(NEW):
        retired = [
            "retired" in coursebot.info(code) for code in ("AZ-201", "70-483", "exam.az-305")
        ]
    assert retired == [True, True, False]


def test_notes_name_a_partial_match_and_the_shortest_match():
    assert "'kernel'" in search(NEW, query="Semantic Kernel").notes[0].text
    too_short = search(OLD, query="Bicep", max_minutes=5)
    assert too_short.courses == [] and "The shortest match is" in too_short.notes[-1].text


def test_plans_are_for_learners_and_for_one_audience():
    assert "teach" not in str(planned(NEW, "AI-900")["weeks"])
    copilot = planned(NEW, "Copilot")
    assert "one audience" in " ".join(copilot["notes"])
    assert "Virtual Agents" not in str(copilot["weeks"])


def test_no_guess_is_shown_as_a_courses_contents():
    index(NEW)
    with turns.learner(NEW):
        details = coursebot.info("course.dp-080t00")
    assert details["modules"] == [] and "exam" not in details


def test_no_retired_exam_is_a_beginners_start():
    codes = {
        *names.starts().values(),
        *(c for r in parse.from_starter_list().records for c in r.codes),
    }
    known = filter(None, map(names.retirement, codes))
    assert [each.code for each in known if each.on and each.on < date(2026, 12, 26)] == []


@pytest.mark.parametrize(
    ("catalog", "question", "title"),
    [
        (OLD, "I'm non-technical, teach me Excel", "Excel"),
        (OLD, "non-relational data", "non-relational"),
        (OLD, "any decent docker stuff", "Docker"),
        (OLD, "ok teach me pyhton then", "Python"),
        (OLD, "help desk", "Endpoint"),
        (OLD, "contributing to open source", "Contribute to an open-source"),
        (OLD, "bill of materials", "bill of materials"),
        (OLD, "C# classes", "C#"),
        (OLD, "html and css", "HTML, CSS"),
        (OLD, "test my Python code", "Python"),
        (OLD, "quick measures in power bi", "measures"),
        (NEW, "Azure administrator certification", "Azure Administrator Associate"),
        (NEW, "our cloud bill doubled", "spending|[Cc]ost"),
        (NEW, "I want to become a data analyst", "^(?!Prepare to teach).*(Power BI|data analy)"),
        (NEW, LESSON_QUESTION, "Describe cloud concepts"),
        (NEW, "training to prepare for the C# exam 70-483", "C#"),
    ],
)
def test_the_first_title_with_no_model(catalog, question, title, encoder_folder):
    index(catalog)
    with turns.learner(catalog) as conversation:
        turn = conversation.ask(question)
    assert re.search(title, turn.calls[0].result["courses"][0]["title"])


def test_a_retired_exams_own_modules_follow_its_certification():
    found = search(NEW, query="AI-900", related=["Azure AI Fundamentals"])
    assert any("AI-900" in pick.record.exams for pick in found.found.picks[1:5])


@pytest.mark.xfail(
    strict=False,
    reason="Stems and the nearest needs read 'managed identity' as 'manage identities', and a "
    "signal for the exact phrase gets no weight from the labelled questions.",
)
def test_a_phrase_in_a_title_is_among_the_first_three():
    courses = search(NEW, query="managed identity service principal").courses
    assert "Implement managed identities" in [course.title for course in courses[:3]]


def test_a_group_of_skills_does_not_get_the_best_module_of_another_area():
    index(NEW)
    with turns.learner_with_guides():
        *_, governance = coursebot.info("AZ-104")["exam"]["areas"][0]["groups"]
    titles = " ".join(module["title"] for module in governance["modules"])
    assert "Design governance" in titles and "network" not in titles


@pytest.mark.parametrize("career", ["security engineer", "developer", "data analyst"])
def test_a_career_has_a_plan_even_without_its_study_guide(career):
    assert planned(NEW, career)["weeks"]


def test_a_plan_finds_what_a_search_finds():
    weeks = planned(NEW, "our cloud bill doubled")["weeks"]
    assert re.search("spending|[Cc]ost", str(weeks))


def test_free_training_leads():
    first = search(NEW, query="I want to learn how to build AI agents").courses[0]
    assert first.kind in ("path", "module") and "agent" in first.title.lower()


def test_by_words_alone_the_named_technology_leads():
    found = find(Search("how do I run containers with docker"), index(NEW), None)
    assert "Docker" in found.picks[0].record.title
