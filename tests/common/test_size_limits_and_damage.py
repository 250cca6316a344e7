"""Replies that are too large, in a process with 1 GB of memory, and damage to stored data."""

import gzip
import itertools
import json
import os
import random
import re
import sqlite3
import subprocess
import threading
import zlib
from pathlib import Path

import pytest

from coursebot import Conversation
from tests import madeup
from tests.standins.http import Response
from tests.support import COMMAND

pytestmark = pytest.mark.slow


def with_1_gb(*args):
    command = ["sh", "-c", 'ulimit -v 1000000; exec "$@"', "sh", *COMMAND, *args]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert done.returncode == 1 and "Memory" not in done.stderr and "bug" not in done.stderr
    return done.stderr


def bomb():
    """2 GB of spaces: the same compressed megabyte, again and again."""
    packer = zlib.compressobj(wbits=31)
    first, again = (
        packer.compress(b" " * 10**6) + packer.flush(zlib.Z_FULL_FLUSH) for _ in range(2)
    )
    return first + again * 2000


REPLIES = {
    "endless error": lambda: Response(itertools.repeat(b"x" * 65536), 400),
    "gzip": lambda: Response(bomb(), headers={"Content-Encoding": "gzip"}),
    "gzip twice": lambda: Response(
        gzip.compress(bomb()), headers={"Content-Encoding": "gzip, gzip"}
    ),
    "gzip error": lambda: Response(bomb(), 400, {"Content-Encoding": "gzip"}),
    "empty records": lambda: Response(itertools.chain([b'{"modules":['], [b"{}," * 10**5] * 300)),
}


@pytest.mark.parametrize("name", REPLIES)
@pytest.mark.posix("ulimit")
def test_a_huge_reply_is_refused(server, learn, name):
    server.replies(REPLIES[name](), REPLIES[name]())
    learn.faults.append(REPLIES[name]())
    for said in (with_1_gb("--offline", "azure"), with_1_gb("sync")):
        assert re.search("limit|twice|HTTP 400|refused the request", said)


def test_a_compressed_catalog_is_read(learn, run):
    packed = gzip.compress(json.dumps(madeup.catalog()).encode())
    learn.faults.append(Response(packed, headers={"Content-Encoding": "gzip"}))
    assert run("sync").code == 0 and len(learn.requests) == 1


def test_damage_to_any_byte_of_the_cache_is_found_and_repaired(run, search, home, learn):
    run("sync")
    (cache,) = home.glob("*.sqlite")
    places = [*range(0, 100, 4), *random.Random(0).sample(range(cache.stat().st_size), 5)]
    for at in places:
        content = bytearray(cache.read_bytes())
        content[at] ^= 0xFF
        cache.write_bytes(content)
        assert "damaged" in run("doctor", "--offline").out
        assert search("helm")["slugs"] == ["helm"]
    assert len(learn.requests) == 1 + len(places)


def test_a_far_smaller_catalog_replaces_the_copy_only_by_force(run, search, learn):
    run("sync")
    learn.catalogs["en-us"] = {"modules": [madeup.module("only", "Zymurgy")]}
    assert run("sync").code == 1 and "sync --force" in run("search", "--refresh", "helm").err
    assert search("helm")["slugs"] == ["helm"]
    assert run("sync", "--force", "--json").json["records"] == 1


@pytest.mark.parametrize(
    ("given", "read"), [(15.0, 15), ("15", 15), (14.2, 15), (True, None), ("nan", None), (-1, None)]
)
def test_a_duration_in_another_type(learn, search, given, read):
    learn.catalogs["en-us"]["modules"][10]["duration_in_minutes"] = given
    assert search("helm")["courses"][0]["minutes"] == read


def test_the_cache_works_where_windows_would_refuse(run, search, monkeypatch):
    """No SQLite URI (a UNC path is none), no serialize, and no file open when it is replaced."""
    connect, open_files = sqlite3.connect, set()

    class Strict(sqlite3.Connection):
        serialize = deserialize = None

        def close(self):
            open_files.discard(id(self))
            super().close()

    def strict_connect(path, *, check_same_thread=True):
        db = connect(path, check_same_thread=check_same_thread, factory=Strict)
        open_files.update([id(db)] if path != ":memory:" else [])
        return db

    monkeypatch.setattr(sqlite3, "connect", strict_connect)
    run("sync")
    session = Conversation()
    assert "Helm" in session.ask("helm").answer and not open_files
    assert run("sync").code == 0


@pytest.mark.posix("named pipes")
def test_a_named_pipe_as_env_is_read_once_or_times_out(run, monkeypatch):
    monkeypatch.setenv("COURSEBOT_TIMEOUT", "0.3")
    os.mkfifo(".env")
    writer = threading.Thread(target=Path(".env").write_text, args=["COURSEBOT_LOCALE=de-de\n"])
    writer.start()
    assert [run("sync", "--json").json["locale"] for _ in range(2)] == ["de-de"] * 2
    writer.join()
    Path("other").mkdir()
    monkeypatch.chdir("other")
    os.mkfifo(".env")
    outcome = run("sync")
    assert outcome.code == 3 and "named pipe" in outcome.err
    Path(".env").write_text("")  # ends the thread that is still waiting


def test_a_slash_command_may_have_any_number_of_quoted_words(run):
    outcome = run("chat", stdin="/search " + " ".join(["'a'"] * 1900))
    assert "RecursionError" not in outcome.err and outcome.out + outcome.err
