import io
import json
import os
import random
import shutil
import signal
import socket
import sys
import time
from contextlib import ExitStack
from dataclasses import dataclass

import pytest

from coursebot.chat.no_model.classifier import Classifier
from coursebot.cli.dispatch import run as dispatch
from coursebot.search.encoder.model import model_in
from coursebot.search.encoder.vectors import Encoder
from tests import madeup, support
from tests.standins.learn import TOKEN, LearnServer
from tests.standins.model import DEPLOYMENT, KEY, ModelServer

# A background job starts with Ctrl-C ignored, and its children would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_collection_modifyitems(items):
    for item in items:
        if {"real_catalog", "encoder_folder"} & set(item.fixturenames):
            item.add_marker("slow")
        if os.name != "posix" and (needs := item.get_closest_marker("posix")):
            item.add_marker(pytest.mark.skip(reason=f"needs POSIX: {needs.args[0]}"))


@pytest.fixture(autouse=True)
def isolated(tmp_path, monkeypatch, learn):
    """No test sees the user's settings or folders, signs in, or leaves loopback."""
    for name in support.users_own_settings():
        monkeypatch.delenv(name)
    monkeypatch.chdir(tmp_path)
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path / "user"))
    monkeypatch.setenv("COURSEBOT_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("COURSEBOT_ENCODER", "none")
    monkeypatch.setenv("COURSEBOT_CATALOG_URL", learn.catalog_url)
    monkeypatch.setenv("COURSEBOT_PLATFORM_URL", learn.platform_url)
    monkeypatch.setitem(sys.modules, "azure.identity", None)
    look_up = socket.getaddrinfo

    def loopback_only(host, *args, **options):
        if host != "127.0.0.1":
            pytest.fail(f"a test tried to reach {host}")
        return look_up(host, *args, **options)

    monkeypatch.setattr(socket, "getaddrinfo", loopback_only)


@pytest.fixture(params=range(3))
def chance(request):
    return random.Random(request.param)


@pytest.fixture(scope="session")
def encoder_folder():
    """It is made before `isolated`, so its one download may leave loopback."""
    return support.encoder_folder() or pytest.skip("the sentence encoder cannot be downloaded")


@pytest.fixture(scope="session")
def _encoded_once(encoder_folder, tmp_path_factory):
    """The classifier of chat lines, which takes seconds to fit."""
    folder = tmp_path_factory.mktemp("encoded")
    Classifier(folder, Encoder(model_in(encoder_folder), folder))
    return folder


@pytest.fixture
def meaning(encoder_folder, _encoded_once, home, monkeypatch):
    """Search has the encoder, as a user's has."""
    monkeypatch.setenv("COURSEBOT_ENCODER", str(encoder_folder))
    shutil.copytree(_encoded_once, home, dirs_exist_ok=True)


@pytest.fixture
def home(tmp_path):
    return tmp_path / "home"


@pytest.fixture
def learn():
    with LearnServer(madeup.catalog()) as server:
        yield server


@pytest.fixture
def real_catalog(learn):
    if not support.REAL_REPLY.exists():
        pytest.skip("the real Catalog API reply is not in ../shared")
    learn.catalogs["en-us"] = json.loads(support.REAL_REPLY.read_bytes())


@pytest.fixture
def platform(monkeypatch):
    monkeypatch.setenv("COURSEBOT_SOURCE", "platform")
    monkeypatch.setenv("COURSEBOT_PLATFORM_TOKEN", TOKEN)


@pytest.fixture
def server(monkeypatch):
    """A model service, set up as the OpenAI provider."""
    with ModelServer() as server:
        monkeypatch.setenv("OPENAI_BASE_URL", f"{server.url}/v1")
        monkeypatch.setenv("OPENAI_API_KEY", KEY)
        yield server


@pytest.fixture
def azure(server, monkeypatch):
    monkeypatch.setenv("COURSEBOT_PROVIDER", "azure")
    monkeypatch.setenv("AZURE_OPENAI_ENDPOINT", server.url)
    monkeypatch.setenv("AZURE_OPENAI_API_KEY", KEY)
    monkeypatch.setenv("AZURE_OPENAI_DEPLOYMENT", DEPLOYMENT)
    return server


@pytest.fixture(params=["responses", "chat"])
def api(request, monkeypatch):
    monkeypatch.setenv("COURSEBOT_MODEL_API", request.param)
    return request.param


@pytest.fixture
def closed_port():
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{unheard.getsockname()[1]}"


@pytest.fixture
def waits(monkeypatch):
    """The waits before retries, which pass at once."""
    slept = []
    monkeypatch.setattr(time, "sleep", slept.append)
    return slept


@pytest.fixture
def age(home):
    """Move the cache's files into the past."""

    def make_older(**span):
        seconds = span.get("days", 0) * 86400 + span.get("minutes", 0) * 60
        for file in home.glob("catalog-*"):
            then = file.stat().st_mtime - seconds
            os.utime(file, (then, then))

    return make_older


@dataclass
class Outcome:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def lines(self):
        return [json.loads(line) for line in self.out.splitlines()]


@pytest.fixture
def run(capsys, monkeypatch):
    def run_command(*args, stdin=""):
        monkeypatch.setattr(sys, "stdin", io.StringIO(stdin))
        code = dispatch([str(arg) for arg in args])
        outcome = Outcome(code, *capsys.readouterr())
        everything = outcome.out + outcome.err
        assert "report this as a bug" not in everything, everything
        assert KEY not in everything and TOKEN not in everything and "\x1b" not in everything
        return outcome

    return run_command


@pytest.fixture
def search(run):
    """The result of `search --json`, with `slugs` for its courses' made-up uids."""

    def find(*args):
        outcome = run("search", "--json", *args)
        assert outcome.code == 0, outcome.err
        result = outcome.json
        return result | {"slugs": [c["uid"].removeprefix("demo.") for c in result["courses"]]}

    return find


@pytest.fixture
def serve(monkeypatch):
    with ExitStack() as stack:

        def start(server_class):
            server = stack.enter_context(server_class())
            monkeypatch.setenv("OPENAI_BASE_URL", f"{server.url}/v1")
            monkeypatch.setenv("OPENAI_API_KEY", KEY)
            return server

        yield start
