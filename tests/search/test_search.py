"""Searching the made-up catalog."""

import json
from datetime import date, timedelta

import pytest

from coursebot.catalog import names
from tests import madeup


@pytest.mark.parametrize(
    ("args", "first"),
    [
        (["azure"], "first"),
        (["--role", "student", "--product", "Azure", "--level", "Beginner"], "first"),
        (["Azure cloud basics", "--product", "Azure", "--role", "student"], "first"),
        (["blob lifecycle rules", "--product", "Azure"], "blobs"),
        (["--product", "Teams"], "meetings"),
        (["--product", "Microsoft Teams"], "meetings"),
        (["--product", "storage"], "blobs"),
        (["k8s pods"], "pods"),
        (["AKS"], "pods"),
        (["PBI reports"], "reports"),
        (["Azure AD"], "entra"),
        (["Copilot Studio"], "bots"),
        (["C#"], "csharp"),
        (["c++"], "cpp"),
        (["F#"], "fsharp"),
        ([".NET"], "dotnet"),
        (["kubernetes", "--level", "advanced"], "helm"),
        *[([code], "networks") for code in ("az700", "AZ 700", "Az–700", "exam AZ-700T00")],
    ],
)
def test_the_first_result(search, args, first):
    assert search(*args)["slugs"][0] == first


def test_a_series_keeps_its_order_and_languages_stay_apart(search):
    assert search("AZ-900")["slugs"][:3] == ["first", "second", "third"]
    assert search("C#")["slugs"] == ["csharp"]


def test_a_typo_is_repaired_with_a_note(search):
    result = search("kuberntes")
    assert "pods" in result["slugs"] and result["notes"] == ["Read 'kuberntes' as 'kubernetes'."]


@pytest.mark.parametrize("query", ["baking", "ZZZ", "AZ-999", "量子烹饪"])
def test_nothing_fits(search, query):
    result = search(query)
    assert result["courses"] == [] and result["notes"] and "browse_url" in result


def test_a_partial_match_is_shown_as_the_nearest_and_a_good_one_as_the_start(search, run):
    result = search("Apex triggers")
    assert result["confidence"] == "low" and "Nothing mentions 'apex'" in result["notes"][0]
    assert "The nearest that Learn has" in run("search", "Apex triggers").out
    answer = run("--quiet", "Apex triggers").out
    assert "The nearest that Learn has" in answer and "Start here" not in answer
    assert search("AZ-700")["confidence"] == "high" and "Start here" in run("Azure").out


def test_the_browse_link_is_encoded(search):
    assert search("Zig & Nim#", "--locale", "de-de")["browse_url"] == (
        "https://learn.microsoft.com/de-de/training/browse/?terms=Zig%20%26%20Nim%23"
    )


@pytest.mark.parametrize(
    "query", ['helm" OR "', "helm*", "helm:helm", "(helm)", "helm -(", "{helm}^"]
)
def test_fts_operators_are_text(search, query):
    assert search(query, "--exclude", 'a") NOT (b')["slugs"] == ["helm"]


@pytest.mark.parametrize(
    "query", ["pods NOT Kubernetes", "summary:pods Kubernetes", "NEAR(pods Kubernetes)"]
)
def test_fts_keywords_are_ordinary_words(search, query):
    assert search(query)["slugs"][0] == "pods"


def test_hard_constraints_hold_and_an_emptied_list_says_why(search):
    assert search("kubernetes", "--max-minutes", 40)["slugs"] == ["pods"]
    assert {c["kind"] for c in search("azure", "--kind", "Path")["courses"]} == {"path"}
    assert search("kubernetes", "--exclude", "Helm")["slugs"] == ["pods"]
    assert search("machine learning", "--exclude", "Azure")["slugs"] == ["regression"]
    assert search("pipeline", "--max-minutes", 500)["slugs"] == []  # lengths unknown
    assert search("helm", "--kind", "course")["notes"] == [
        "There are matches, but none of the kind course. Try without that limit."
    ]


def test_a_preference_that_gave_way_is_noted(search):
    notes = search("kubernetes", "--level", "intermediate", "--product", "Teams")["notes"]
    assert "intermediate level" in notes[-2] and "about Teams" in notes[-1]


def test_everyday_words_give_way_before_the_product(search):
    result = search("lifecycle", "--product", "Teams")
    assert result["slugs"][0] == "meetings" and result["confidence"] == "low"
    assert "lacks 'lifecycle'" in result["notes"][0]


def test_a_role_never_filters(search):
    assert search("helm", "--role", "astronaut")["slugs"] == ["helm"]


def test_results_are_different_choices(learn, search):
    slugs = [f"part{n}" for n in range(6)]
    catalog = learn.catalogs["en-us"]
    catalog["modules"] += [madeup.module(slug, f"Zymurgy {slug}") for slug in slugs]
    catalog["modules"] += [madeup.module(slug, "Zymurgy at home") for slug in ("copy1", "copy2")]
    catalog["learningPaths"].append(madeup.path("whole", "Zymurgy", slugs))
    found = search("zymurgy")["slugs"]
    assert found[0] == "whole"
    assert sorted(slug[:4] for slug in found[1:]) == ["copy", "part", "part", "part"]


def test_retired_credentials_are_marked_and_last(search):
    result = search("pipeline", "--kind", "credential")
    assert result["slugs"][-1] == "old"
    assert [course.get("retired") for course in result["courses"]] == [None, None, True]
    assert result["notes"] == ["Pipeline Expert is retiring on 2199-03-01."]


def test_a_retired_exam_names_and_leads_to_its_successor(search):
    result = search("da100")
    assert result["notes"][0] == (
        "Exam DA-100 was retired on 2022-03-31; "
        "its successor is PL-300 (Power BI Data Analyst Associate)."
    )
    assert result["slugs"][0] == "analytics"


def test_a_date_still_to_come_is_retiring():
    retirement = names.Retirement("ZZ-100", date.today() + timedelta(days=1))
    assert "is retiring" in retirement.as_note().text


def test_a_taught_day_is_480_minutes_and_the_dummy_exam_is_dropped(search):
    assert search("AZ-700", "--kind", "course")["courses"][0]["minutes"] == 960
    assert search("dummy")["slugs"] == []


@pytest.mark.parametrize(
    ("locale", "title", "queries"),
    [
        ("de-de", "Lebenszyklusregeln für Blobs", ["lebenszyklusregeln", "FUR blobs"]),
        ("zh-cn", "设置存储的生命周期规则", ["生命周期", "存储规则", "则"]),
        ("ja-jp", "BLOBのライフサイクル規則を設定する", ["ライフサイクル", "規則の設定"]),
    ],
)
def test_another_locale_has_its_own_cache_and_english_still_finds_it(
    learn, search, locale, title, queries
):
    url = f"https://learn.microsoft.com/{locale}/training/modules/x1/"
    translated = madeup.module("blobs", title, url=url, summary=title)
    learn.catalogs[locale] = madeup.catalog() | {"modules": [translated]}
    for query in [*queries, "lifecycle rules"]:
        first = search(query, "--locale", locale)["courses"][0]
        assert (first["title"], first["url"]) == (title, url)
    assert search("lifecycle")["courses"][0]["title"] == "Set lifecycle rules for blobs"


@pytest.mark.parametrize(
    "query", ["azure", "security", "finance and operations", "AZ-104", "dp203"]
)
def test_fifteen_real_results_fit_in_5300_characters(real_catalog, run, query):
    result = run("search", "--json", query).json
    assert len(result["courses"]) == 5 and 5 <= len(result["more"]) <= 10
    assert len(json.dumps(result)) < 5300


def test_newest_orders_the_good_matches_by_date(learn, run, search):
    modules = learn.catalogs["en-us"]["modules"]
    for at, day in ((9, "2025-03-01"), (10, "2026-05-04"), (11, "2026-11-01")):
        modules[at]["last_modified"] = f"{day}T17:10:00+00:00"
    found = search("kubernetes", "--newest")["courses"]
    assert [(c["uid"], c["updated"]) for c in found] == [
        ("demo.helm", "2026-05"),
        ("demo.pods", "2025-03"),
    ]
    turn = run("chat", "--json", stdin="Kubernetes\nshow the newest ones").lines[1]
    assert turn["calls"][0]["result"]["courses"] == found
