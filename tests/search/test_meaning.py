"""Search by meaning: getting the encoder, keeping the vectors, and going on without them."""

import contextlib
import json
import os
import shutil
import sqlite3
import subprocess
import sys

import pytest

from coursebot.catalog.needs import all_needs
from coursebot.search import meaning as meaning_module
from coursebot.search.candidates import SHORTLIST
from coursebot.search.encoder import files
from coursebot.search.encoder.model import OnnxModel
from coursebot.search.encoder.vectors import CACHE_FILE, Encoder
from tests import madeup
from tests.standins.model import answer, call
from tests.support import in_a_process, read_lines

NO_SHARED_WORD = (
    "our people at the branch must reach the servers at headquarters through an encrypted tunnel"
)


@pytest.fixture
def encoded(monkeypatch):
    """The texts that the encoder is given."""
    texts, encode = [], Encoder.encode
    monkeypatch.setattr(
        Encoder, "encode", lambda self, some: texts.extend(some) or encode(self, some)
    )
    return texts


def test_it_finds_what_words_do_not(meaning, search, monkeypatch):
    assert search(NO_SHARED_WORD)["slugs"][0] in ("vpn", "networks")
    monkeypatch.setenv("COURSEBOT_ENCODER", "none")
    assert search("spreadsheet formulas for totals")["slugs"] == []


def test_a_model_gains_too(meaning, server, run):
    server.replies(call("search_courses", query=NO_SHARED_WORD), answer("See."))
    assert "demo.vpn" in json.dumps(run("--json", "how?").json["calls"][0]["result"])


def test_hard_limits_stay_hard(meaning, search, chance):
    checked = 0
    for query in (NO_SHARED_WORD, "make charts from our sales figures", "run containers at scale"):
        kind, minutes = chance.choice(["module", "path"]), chance.choice([130, 300])
        options = ["--kind", kind, "--max-minutes", minutes, "--exclude", "DAX"]
        for course in search(query, *options)["courses"]:
            assert course["kind"] == kind and course["minutes"] <= minutes
            assert "DAX" not in course["title"]
            checked += 1
    assert checked


@pytest.mark.parametrize("query", ["how do I bake sourdough bread", "guitar chords", "Photoshop"])
def test_what_the_catalog_does_not_teach_is_declined(meaning, search, query):
    assert search(query)["courses"] == []


@pytest.fixture
def few_needs(monkeypatch):
    """`sync` encodes all needs, which takes seconds."""
    monkeypatch.setattr(meaning_module, "all_needs", lambda: all_needs()[:5])


def test_a_refresh_encodes_only_what_has_changed(meaning, few_needs, learn, run, encoded):
    run("sync")
    encoded.clear()
    learn.catalogs["en-us"]["modules"].append(madeup.module("new", "Tame zeppelins"))
    assert run("sync").code == 0
    assert encoded and all("zeppelins" in text for text in encoded)


def test_an_interrupted_sync_goes_on(meaning, few_needs, learn, run, encoded, monkeypatch):
    learn.catalogs["en-us"]["modules"] += [madeup.module(f"m{n}", f"Part {n}") for n in range(200)]
    encode = Encoder.encode

    def once(self, texts):
        if encoded:
            raise KeyboardInterrupt
        return encode(self, texts)

    with monkeypatch.context() as patched:
        patched.setattr(Encoder, "encode", once)
        assert run("sync").code == 130
    assert run("sync").code == 0 and len(encoded) == len(set(encoded)) > 400


def test_a_search_encodes_only_its_shortlist_and_only_once(meaning, learn, run, encoded):
    learn.catalogs["en-us"]["modules"] += [madeup.module(f"m{n}", f"Part {n}") for n in range(300)]
    run("search", "part", "--related", "parts")
    assert 0 < sum(text.startswith("Part") for text in encoded) <= 2 * SHORTLIST
    encoded.clear()
    run("search", "part", "--related", "parts")
    assert encoded == ["part", "parts"]


def test_results_do_not_depend_on_what_is_cached(meaning, few_needs, server, run, home):
    def traced_scores():
        server.replies(call("search_courses", query=NO_SHARED_WORD), answer("See."))
        run("--trace-file", home / "trace.jsonl", "how?")
        return [step["ranking"] for step in read_lines(home / "trace.jsonl") if "ranking" in step][
            -1
        ]

    with_no_vectors = traced_scores()
    run("sync")
    assert traced_scores() == with_no_vectors and "meaning" in with_no_vectors[0]["signals"]


def test_a_learners_words_are_not_kept(meaning, run, home):
    run("search", NO_SHARED_WORD)
    with contextlib.closing(sqlite3.connect(home / CACHE_FILE)) as db:
        before = db.execute("SELECT count(*) FROM vectors").fetchone()
        run("search", NO_SHARED_WORD.upper())
        assert db.execute("SELECT count(*) FROM vectors").fetchone() == before


@pytest.mark.parametrize("name", [CACHE_FILE, "examples-by-meaning.npz"])
def test_a_damaged_cache_is_made_again(meaning, run, home, name):
    (home / name).write_bytes(b"damaged" * 1000)
    assert "demo.vpn" in run("--json", NO_SHARED_WORD).out


@pytest.mark.parametrize("fault", ["missing", "damaged", "no build"])
def test_with_no_encoder_one_line_says_why(encoder_folder, tmp_path, monkeypatch, run, fault):
    monkeypatch.setenv("COURSEBOT_ENCODER", str(folder := tmp_path / "encoder"))
    if fault != "missing":
        shutil.copytree(encoder_folder, folder)
    if fault == "damaged":
        (folder / files.MODEL).write_bytes(b"half")
    if fault == "no build":
        monkeypatch.setitem(sys.modules, "onnxruntime", None)
    outcome = run("chat", "--json", stdin="kubernetes\nshorter\nmake me a plan")
    assert all(turn["calls"] for turn in outcome.lines) and outcome.err.count("words alone") == 1
    checks = {check["name"]: check for check in run("doctor", "--json").json["checks"]}
    assert "words alone" in checks["encoder"]["message"]


@pytest.mark.parametrize("args", [["--help"], ["status"]])
def test_help_and_status_load_none_of_it(meaning, run, args):
    run("plan", "AZ-700", "--save")
    command = [sys.executable, "-X", "importtime", "-m", "coursebot", *args]
    imported = subprocess.run(command, env=os.environ, capture_output=True, text=True).stderr
    assert "typer" in imported
    assert not any(name in imported for name in ("numpy", "onnxruntime", "huggingface_hub"))


def test_the_runtime_starts_no_telemetry(meaning, tmp_path, monkeypatch):
    """Its uploader would first store a device's identifier in the user's folder."""
    for name in ("ORT_DISABLE_TELEMETRY", "CI"):
        monkeypatch.delenv(name, raising=False)
    (user := tmp_path / "user").mkdir()
    assert "VPN" in in_a_process(NO_SHARED_WORD).stdout and list(user.rglob("*")) == []


def test_a_texts_vector_does_not_depend_on_the_others(encoder_folder):
    encoder = OnnxModel(encoder_folder)
    assert (encoder.encode(["helm"])[0] == encoder.encode(["helm", NO_SHARED_WORD])[0]).all()
