"""The learner's language selects an edition of the catalog."""

import pytest

from tests import madeup
from tests.standins.model import answer, call, results_in

ENGLISH = "Package Kubernetes apps with Helm"
SPANISH = "Empaquetar aplicaciones con Helm"
SEARCH = call("search_courses", query="helm")


@pytest.fixture(autouse=True)
def spanish_edition(learn):
    learn.catalogs["es-es"] = madeup.catalog()
    helm = next(m for m in learn.catalogs["es-es"]["modules"] if m["title"] == ENGLISH)
    helm["title"] = SPANISH


def first_title(result):
    return result["courses"][0]["title"]


def test_a_saved_language_selects_its_edition(run, search):
    run("profile", "set", "--language", "Spanish")
    assert first_title(search("helm")) == SPANISH


def test_a_command_selects_it_in_the_same_conversation(run):
    lines = "/search helm\n/profile set --language Spanish\n/search helm"
    before, *_, after = run("chat", "--json", stdin=lines).lines
    assert (first_title(before), first_title(after)) == (ENGLISH, SPANISH)


@pytest.mark.parametrize(("flags", "later"), [(["--yes"], SPANISH), ([], ENGLISH)])
def test_a_noted_language_selects_it_at_once_and_stays_after_a_yes(server, run, flags, later):
    noted = call("note_learner", language="Spanish")
    server.replies(SEARCH + noted, answer("Vale."), SEARCH, answer("Vale."))
    run("chat", *flags, stdin="No hablo inglés. Busco Helm\notra vez")
    first, _, second = results_in(server.bodies[-1])
    assert (first_title(first), first_title(second)) == (SPANISH, later)


def test_the_cached_edition_answers_if_that_one_cannot_be_had(run, learn):
    run("sync")
    run("profile", "set", "--language", "Spanish")
    learn.catalogs["es-es"] = {"modules": []}
    for flags in (["--offline"], []):
        outcome = run("search", "helm", "--json", *flags)
        assert first_title(outcome.json) == ENGLISH
        assert "es-es edition" in outcome.err and "starter" not in outcome.err


def test_a_flag_or_a_setting_wins_over_the_language(run, search, monkeypatch):
    run("profile", "set", "--language", "Spanish")
    assert first_title(search("helm", "--locale", "en-us")) == ENGLISH
    monkeypatch.setenv("COURSEBOT_LOCALE", "en-us")
    assert first_title(search("helm")) == ENGLISH
