"""Searches and plans that once went wrong on real records. Skipped where ../shared is absent."""

import re
from datetime import date
from functools import cache

import pytest

import coursebot
from coursebot.advisor.tools import SearchCourses
from coursebot.catalog import names, parse
from coursebot.catalog.build import build_index
from coursebot.ranking.search import find
from tests.measure import turns
from tests.measure.eval import index_of
from tests.support import REAL_REPLY as OLD
from tests.support import SAMPLE_2026 as NEW

pytestmark = pytest.mark.slow

STARTER = None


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
    return find(SearchCourses(**arguments).as_search(), index(catalog)).as_result("en-us")


@pytest.mark.parametrize(
    ("catalog", "arguments", "first", "never"),
    [
        (OLD, {"role": "data scientist", "product": "Azure"}, "data science", "Azure Fundamentals"),
        (STARTER, {"role": "data scientist", "product": "Azure"}, "Machine Learn", "Cloud Infra"),
        (OLD, {"role": "architect", "product": "Azure", "level": "advanced"}, "Design", "Java"),
        (OLD, {"query": "Cosmos DB", "level": "advanced"}, "", "Introduction|Explore"),
        (NEW, {"query": "AI-900", "related": ["Azure AI Fundamentals"]}, "AI Fund", "teach"),
        (NEW, {"query": "AI-900", "role": "teacher"}, "teach", "^$"),
        (NEW, {"query": "offboard staff", "related": ["Conditional Access"]}, "Conditional", "^$"),
        (NEW, {"query": "accounting", "product": "Business Central"}, "Business Central", "torage"),
        (NEW, {"product": "Fabric"}, "^Introduction to", "^$"),
        (OLD, {"query": "power shell"}, "PowerShell", "^$"),
        (NEW, {"query": "Excel"}, "Excel", "Excellence"),
        (NEW, {"query": "prompt engineering"}, "prompt", "^$"),
        (NEW, {"query": "Azure administrator certification"}, "Azure Administrator Assoc", "^$"),
        *[(STARTER, {"query": name}, name, "^$") for name in ("Intune", "SharePoint", "Minecraft")],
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
    [(OLD, "MB-910", "Dynamics 365"), (NEW, "DP-700 Fabric Data Engineer", "Fabric")],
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
    assert "'kernel'" in search(NEW, query="Semantic Kernel").notes[0]
    too_short = search(OLD, query="Bicep", max_minutes=5)
    assert too_short.courses == [] and "The shortest match is" in too_short.notes[-1]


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
    ("question", "query"),
    [
        ("any decent docker stuff", "docker"),
        ("ok teach me pyhton then", "pyhton"),
        ("no code apps", "no code apps"),
        ("help desk", "help desk"),
        ("contributing to open source", "contributing open source"),
        ("functional programming in Haskell", "functional programming Haskell"),
        ("bill of materials", "bill materials"),
        ("C# classes", "C# classes"),
        ("html and css", "html css"),
        ("test my Python code", "test Python code"),
    ],
)
def test_the_subject_of_a_sentence(question, query):
    index(OLD)
    with turns.learner(OLD) as conversation:
        assert conversation.ask(question).calls[0].call.arguments == {"query": query}
