"""Downloading the catalog from each source, and its cache."""

import errno
import gzip
import itertools
import json
import os
import subprocess
import threading
from pathlib import Path

import pytest

from coursebot.catalog import cache, sources
from tests import madeup
from tests.standins.http import Response, json_response
from tests.standins.learn import TOKEN
from tests.support import COMMAND

BAD_REPLIES = {
    "sign-in page": ([Response(b"\n<!DOCTYPE html>", content_type="text/html")], "web page"),
    "cut JSON": ([Response(b'{"modules": [{"uid')], "cut short"),
    "cut connection": ([Response(b"{", headers={"Content-Length": 99})], "broke off"),
    "deep JSON": ([Response(b"[" * 100_000)], "nested"),
    "a list": ([json_response([])], "not a JSON object"),
    "empty": ([json_response({"modules": []})], "empty"),
    "404": ([json_response({}, 404)], "COURSEBOT_PLATFORM_TOKEN"),
    "410": ([json_response({}, 410)], "COURSEBOT_PLATFORM_TOKEN"),
    "429": ([json_response({}, 429, {"Retry-After": "0"})] * 4, "429"),
    "503": ([json_response({}, 503, {"Retry-After": "0"})] * 4, "503"),
    "redirect away": (
        [Response(status=302, headers={"Location": "https://login.example/"})],
        "login.example",
    ),
    "redirect loop": ([Response(status=302, headers={"Location": "/api/catalog/"})] * 6, "circles"),
    "too large": ([Response(b"{}", headers={"Content-Length": 10**9})], "100 MB"),
}


def index_file(home):
    (file,) = home.glob("*.sqlite")
    return file


def test_the_first_search_downloads_all_but_units_and_the_next_uses_the_cache(learn, search):
    assert search("helm")["slugs"][0] == search("helm")["slugs"][0] == "helm"
    (request,) = learn.requests
    types = request.query["type"].split(",")
    assert len(types) == 11 and "units" not in types


@pytest.mark.parametrize("name", BAD_REPLIES)
def test_a_bad_reply_never_replaces_a_good_cache(learn, run, search, home, name):
    faults, words = BAD_REPLIES[name]
    assert run("sync").code == 0
    before = index_file(home).read_bytes()
    learn.faults = faults * 2
    outcome = run("sync")
    assert outcome.code == 1 and words in outcome.err
    assert search("helm", "--refresh")["source"] == "catalog"
    assert index_file(home).read_bytes() == before


def test_a_body_that_stalls_times_out(learn, run, monkeypatch):
    def stalling():
        yield b'{"modules": ['
        learn.stall()

    monkeypatch.setenv("COURSEBOT_TIMEOUT", "0.3")
    learn.faults = [Response(stalling())]
    assert "COURSEBOT_TIMEOUT" in run("sync").err


def test_the_size_limit_counts_bytes_after_decompression(learn, run):
    bomb = Response(gzip.compress(b" " * 101_000_000, 1), headers={"Content-Encoding": "gzip"})
    learn.faults = [bomb, Response(itertools.repeat(b" " * 100_000, 1100))]
    assert "limit of 100 MB" in run("sync").err
    assert "limit of 100 MB" in run("sync").err


def test_a_busy_service_is_retried_and_a_redirect_at_home_followed(learn, run, waits):
    moved = Response(status=301, headers={"Location": "/api/catalog"})
    learn.faults = [json_response({}, 429, {"Retry-After": "2"}), moved]
    outcome = run("sync")
    assert outcome.code == 0 and waits == [2] and "Retrying in 2 s" in outcome.err


def test_odd_records_are_skipped_and_odd_fields_ignored(learn, run):
    good = madeup.module("odd", "Zymurgy \x1b[31m[/red] <b>", minutes="long", summary=7)
    good |= {"levels": "beginner", "products": [None, 3], "popularity": "high", "roles": {}}
    links = ["http://learn.example/", "javascript:alert(1)", "https://a.example/\x1b[2J", None]
    odd = [
        None,
        7,
        [],
        good | {"title": None},
        good | {"uid": {}},
        *(good | {"url": u} for u in links),
    ]
    learn.catalogs["en-us"] |= {"modules": [*odd, good], "exams": "none", "roles": [None]}
    outcome = run("search", "zymurgy")
    assert "Skipped 9 " in outcome.err and "Zymurgy [/red] <b>  module  -  unknown" in outcome.out


def test_a_stale_copy_answers_first_and_is_refreshed_afterwards(learn, run, search, age):
    run("sync")
    learn.catalogs["en-us"]["modules"].append(madeup.module("new", "Zymurgy"))
    age(minutes=23 * 60)
    assert search("zymurgy")["slugs"] == [] and len(learn.requests) == 1
    age(minutes=2 * 60)
    assert search("zymurgy", "--offline")["slugs"] == [] and len(learn.requests) == 1
    outcome = run("search", "--json", "zymurgy")
    assert outcome.json["courses"] == [] and "Downloading" in outcome.err
    assert search("zymurgy")["slugs"] == ["new"]


def test_a_failed_refresh_rests_for_an_hour_and_an_old_copy_warns(learn, run, age):
    run("sync")
    learn.retired = True
    age(days=2)
    assert "COURSEBOT_PLATFORM_TOKEN" in run("search", "helm").err
    assert run("search", "helm").err == "" and len(learn.requests) == 2
    age(minutes=61)
    assert "days old" not in run("search", "helm").err and len(learn.requests) == 3
    age(days=28)
    outcome = run("search", "helm")
    assert "30 days old" in outcome.err and "Helm" in outcome.out


def test_with_no_network_the_starter_list_answers_and_is_not_cached(
    run, closed_port, home, monkeypatch
):
    monkeypatch.setenv("COURSEBOT_CATALOG_URL", closed_port)
    outcome = run("--quiet", "--json", "Azure for a beginner")
    result = outcome.json["calls"][0]["result"]
    assert result["source"] == "starter" and "built-in starter list" in outcome.err
    assert (
        result["courses"][0]["uid"]
        == "starter:microsoft-azure-fundamentals-describe-cloud-concepts"
    )
    assert not list(home.glob("*.sqlite")) and run("sync").code == 1


def test_offline_asks_nobody(learn, search):
    assert search("azure", "--offline")["source"] == "starter" and not learn.requests


def test_a_cache_belongs_to_its_source(run, search, monkeypatch):
    run("sync")
    saved = Path("saved.json")
    monkeypatch.setenv("COURSEBOT_CATALOG_URL", "saved.json")
    for slug in ("one", "another"):
        saved.write_text(json.dumps({"modules": [madeup.module(slug, "Helm")]}), "utf-16")
        assert search("helm", "--offline")["slugs"] == [slug]


@pytest.mark.parametrize("damage", ["empty", "cut", "one byte", "outdated"])
def test_a_damaged_or_outdated_cache_is_rebuilt(learn, run, search, home, monkeypatch, damage):
    run("sync")
    whole = index_file(home).read_bytes()
    spoilt = {"empty": b"", "cut": whole[:5000], "one byte": whole.replace(b"Helm", b"Helx", 1)}
    index_file(home).write_bytes(spoilt.get(damage, whole))
    monkeypatch.setattr(cache, "FORMAT", cache.FORMAT + (damage == "outdated"))
    assert "coursebot sync" in run("doctor", "--offline").out
    assert search("helm")["slugs"][0] == "helm" and len(learn.requests) == 2


def test_a_full_disk_keeps_the_old_copy_and_still_answers(run, home, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    run("sync")
    before = index_file(home).read_bytes()
    monkeypatch.setattr(os, "fsync", full)
    outcome = run("search", "helm", "--refresh")
    assert outcome.code == 0 and "Helm" in outcome.out and "No space left" in outcome.err
    assert run("sync").code == 1
    assert index_file(home).read_bytes() == before and not list(home.glob("*.draft"))


def test_a_home_that_cannot_be_written_still_answers(run, home):
    home.write_text("a file, since permissions do not stop root")
    outcome = run("helm")
    assert outcome.code == 0 and "Helm" in outcome.out and "COURSEBOT_HOME" in outcome.err
    assert run("profile", "set", "--role", "dev").code == 3


@pytest.mark.slow
def test_four_first_runs_at_once_download_once(learn):
    command = [*COMMAND, "search", "helm", "--json"]
    runs = [subprocess.Popen(command, stdout=subprocess.PIPE) for _ in range(4)]
    assert {json.loads(each.communicate()[0])["source"] for each in runs} == {"catalog"}
    assert len(learn.requests) == 1


@pytest.mark.parametrize(("signal", "code"), [(9, -9), (2, 130)])
@pytest.mark.slow
@pytest.mark.posix("signals")
def test_a_kill_during_the_refresh_loses_nothing(learn, run, age, home, signal, code):
    run("sync")
    age(days=2)
    before, refreshing = index_file(home).read_bytes(), threading.Event()
    learn.faults = [lambda _: refreshing.set() or learn.stall() or Response()]
    with subprocess.Popen([*COMMAND, "search", "helm"], stdout=-1, stderr=-1, text=True) as process:
        assert refreshing.wait(30)
        process.send_signal(signal)
        out, err = process.communicate()
    assert process.returncode == code and "Helm" in out and "Traceback" not in err
    assert index_file(home).read_bytes() == before
    (home / f".{index_file(home).name}.draft").write_text("as a kill while writing leaves it")
    assert run("sync").code == 0 and not list(home.glob("*.draft"))


def test_the_platform_api_is_paged_and_gives_families_from_tags(learn, platform, search):
    learn.page_size = 4
    learn.catalogs["en-us"]["courses"] = []
    result = search("lifecycle", "--product", "Azure")
    assert (result["source"], result["slugs"][0]) == ("platform", "blobs")
    assert sum(request.path.endswith("/modules") for request in learn.requests) == 7
    assert search("--product", "Azure", "--level", "beginner")["slugs"][0] == "first"


def test_info_and_plan_work_on_the_platform_api(platform, run):
    assert len(run("info", "--json", "Build networks").json["modules"]) == 3
    plan = run("plan", "--json", "AZ-900").json
    assert plan["weeks"][0]["items"][0]["uid"] == "demo.cloud"
    assert "list of training for AZ-900" in " ".join(plan["notes"])


def test_auto_turns_to_the_platform_api_only_with_credentials(learn, search, monkeypatch):
    learn.retired = True
    assert search("helm")["source"] == "starter"
    monkeypatch.setenv("COURSEBOT_PLATFORM_TOKEN", TOKEN)
    assert search("helm")["source"] == search("helm", "--offline")["source"] == "platform"
    anonymous = [request for request in learn.requests if "catalog" in request.path]
    assert not any("authorization" in request.headers for request in anonymous)


@pytest.mark.parametrize("link", ["https://elsewhere.example/", "http://127.0.0.1:1/api/v1/x", 7])
def test_a_next_link_to_another_origin_is_not_followed(learn, platform, run, link):
    learn.faults = [json_response({"value": [], "nextLink": link})]
    assert "another host" in run("sync").err and len(learn.requests) == 1


def test_paging_with_no_end_is_cut_off(learn, platform, run, monkeypatch):
    monkeypatch.setattr(sources, "MAX_PAGES", 5)
    learn.faults = [json_response({"value": [], "nextLink": f"{learn.platform_url}/modules"})] * 9
    assert "limit of 5 pages" in run("sync").err and len(learn.requests) == 5


def test_a_refused_platform_token_names_the_setting(platform, run, monkeypatch):
    monkeypatch.setenv("COURSEBOT_PLATFORM_TOKEN", "expired-token")
    outcome = run("sync")
    assert outcome.code == 1 and "COURSEBOT_PLATFORM_TOKEN" in outcome.err


def test_the_items_of_an_html_list_stay_apart(learn, run):
    summary = "<p>You know:</p><ul>\n<li>Virtual networks</li>\n<li>Storage</li>\n</ul><p>Go.</p>"
    learn.catalogs["en-us"]["modules"][0]["summary"] = summary
    uid = learn.catalogs["en-us"]["modules"][0]["uid"]
    shown = run("info", uid, "--json").json["summary"]
    assert shown == "You know: Virtual networks; Storage. Go."


def test_a_cache_of_another_format_is_named_as_the_cause(run, monkeypatch):
    run("sync")
    monkeypatch.setattr("coursebot.catalog.cache.FORMAT", 999)
    warning = run("search", "--offline", "azure").err
    assert "another version" in warning and "coursebot sync" in warning
