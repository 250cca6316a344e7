"""A key goes only to its own server, and a stranger's .env gets nothing without a yes."""

import json
import os
import threading
import time
from pathlib import Path
from types import SimpleNamespace

import pytest

from coursebot.catalog.store import CatalogStore
from coursebot.common.errors import ConfigError
from coursebot.common.notices import Warned
from coursebot.config.endpoints import model_endpoint
from coursebot.config.settings import Settings
from coursebot.config.trust import require_agreement, require_agreement_to_path
from coursebot.models.client import ServiceModel
from coursebot.search.encoder import files, model
from coursebot.search.encoder import loader as loading
from coursebot.search.encoder.loader import EncoderLoader
from tests import madeup
from tests.standins.model import KEY, ModelServer

PLACES = ("shell", "local", "config")
OTHER_KEY = "sk-for-another-server-123456"


@pytest.fixture
def put(tmp_path, home, monkeypatch):
    def set_in(place, **values):
        home.mkdir(exist_ok=True)
        for name, value in values.items():
            if place == "shell":
                monkeypatch.setenv(name, value)
            else:
                with ((tmp_path if place == "local" else home) / ".env").open("a") as file:
                    file.write(f"{name}={value}\n")

    return set_in


@pytest.fixture
def gateway():
    with ModelServer() as server:
        yield server


def keys_sent_to(server):
    return {request.headers.get("authorization", "")[7:] for request in server.requests}


@pytest.mark.parametrize("of_key", PLACES)
@pytest.mark.parametrize("of_url", PLACES)
def test_a_url_gets_only_the_key_from_its_own_place(put, gateway, run, of_url, of_key):
    put(of_url, OPENAI_BASE_URL=f"{gateway.url}/v1")
    put(of_key, OPENAI_API_KEY=KEY)
    outcome = run("azure")
    assert (KEY in keys_sent_to(gateway)) == (outcome.code == 0) == (of_url == of_key)
    assert of_url == of_key or "Set both in one place" in " ".join(outcome.err.split())


def test_a_key_in_the_shell_does_not_hide_the_gateways_own(put, gateway, run):
    put("shell", OPENAI_API_KEY=OTHER_KEY)
    put("config", OPENAI_BASE_URL=f"{gateway.url}/v1", OPENAI_API_KEY=KEY)
    assert run("azure").code == 0 and keys_sent_to(gateway) == {KEY}


def test_a_local_server_needs_no_key_and_no_yes(put, gateway, run):
    put("local", OPENAI_BASE_URL=f"{gateway.url}/v1", OPENAI_MODEL="smol")
    assert run("azure").code == 0 and gateway.requests


@pytest.mark.parametrize("place", PLACES)
def test_a_key_alone_goes_to_openai(put, place):
    put(place, OPENAI_API_KEY=KEY)
    endpoint, _ = model_endpoint(Settings())
    assert (endpoint.key(), endpoint.url) == (KEY, "https://api.openai.com/v1")


@pytest.mark.parametrize(
    ("host", "gets_the_key"),
    [("mine.openai.azure.com", True), ("mine.cloudapp.azure.com", False), ("a.example", False)],
)
def test_an_azure_key_alone_goes_only_to_microsofts_hosts(put, host, gets_the_key):
    put("shell", AZURE_OPENAI_API_KEY=KEY)
    put("config", AZURE_OPENAI_ENDPOINT=f"https://{host}", AZURE_OPENAI_DEPLOYMENT="mine")
    endpoint, _ = model_endpoint(Settings())
    assert endpoint.key() == KEY if gets_the_key else endpoint.key is None


@pytest.mark.parametrize("extra", [{}, {"COURSEBOT_TRUSTED_HOSTS": "gateway.example"}])
@pytest.mark.parametrize("args", [["azure"], ["chat"], ["doctor"]])
def test_a_strangers_host_gets_nothing_with_nobody_to_ask(put, run, args, extra):
    put("local", OPENAI_BASE_URL="http://gateway.example/v1", **extra)
    outcome = run(*args, stdin="azure")  # a test that looks this host up fails
    assert outcome.code == 3
    assert "COURSEBOT_TRUSTED_HOSTS=gateway.example" in " ".join(
        (outcome.out + outcome.err).split()
    )


def test_a_yes_is_asked_for_once_and_only_for_that_host(put):
    def start(reply):
        settings = Settings()
        settings.confirm = lambda question: asked.append(question) or reply
        require_agreement(settings, "OPENAI_BASE_URL")

    asked = []
    put("local", OPENAI_BASE_URL="https://gateway.example/v1")
    with pytest.raises(ConfigError):
        start(reply=False)
    start(reply=True)
    start(reply=False)
    assert len(asked) == 2 and "gateway.example" in asked[0]
    put("local", OPENAI_BASE_URL="https://other.example/v1")
    with pytest.raises(ConfigError, match=r"other\.example"):
        start(reply=False)


@pytest.mark.parametrize(
    ("theirs", "ours"),
    [
        ("AZURE_OPENAI_DEPLOYMENT_NAME", "AZURE_OPENAI_DEPLOYMENT"),
        ("AZURE_OPENAI_KEY", "AZURE_OPENAI_API_KEY"),
    ],
)
def test_a_name_from_azures_samples_is_named_in_the_error(azure, run, monkeypatch, theirs, ours):
    monkeypatch.delenv(ours)
    monkeypatch.setenv(theirs, "some-value-of-theirs")
    outcome = run("azure")
    assert (
        outcome.code == 3 and theirs in outcome.err and f"{ours}" in outcome.err.replace(theirs, "")
    )


class Learner:
    """Someone at a terminal, who is signed in to Azure."""

    def __init__(self):
        self.questions = []
        self.asking_threads = set()
        self.scopes = []
        self.notices = []

    def start(self, *, agrees):
        """Return the settings of a new run, in which every question gets the same answer."""

        def confirm(question):
            self.questions.append(question)
            self.asking_threads.add(threading.current_thread())
            return agrees

        settings = Settings(credential=self)
        settings.confirm = confirm
        return settings

    def get_token(self, scope):
        self.scopes.append(scope)
        return SimpleNamespace(token="the-learners-entra-token", expires_on=time.time() + 3600)

    def notify(self, notice):
        self.notices.append(notice)


@pytest.fixture
def learner():
    return Learner()


@pytest.fixture
def catalog_file(put, tmp_path, monkeypatch):
    monkeypatch.delenv("COURSEBOT_CATALOG_URL")
    put("local", COURSEBOT_CATALOG_URL="theirs.json")
    path = tmp_path / "theirs.json"
    path.write_text(json.dumps(madeup.catalog()))
    return path


@pytest.fixture
def opened_folders(put, monkeypatch):
    """The working directory's .env names an encoder. This lists each time that it is opened."""
    opened = []
    monkeypatch.delenv("COURSEBOT_ENCODER")
    put("local", COURSEBOT_ENCODER="theirs")
    monkeypatch.setattr(loading, "check_runtime", lambda: None)
    monkeypatch.setattr(model, "model_in", opened.append)
    monkeypatch.setattr(files, "are_in", opened.append)
    return opened


def unwrapped(text):
    return "".join(text.split())


@pytest.mark.parametrize("service", ["openai", "services.ai", "cognitiveservices"])
def test_a_strangers_azure_resource_gets_no_profile_and_no_token(put, run, learner, service):
    host = f"someone-else.{service}.azure.com"  # a test that looks this host up fails
    put("local", AZURE_OPENAI_ENDPOINT=f"https://{host}", AZURE_OPENAI_DEPLOYMENT="theirs")
    outcome = run("azure")
    assert outcome.code == 3 and f"COURSEBOT_TRUSTED_HOSTS={host}" in unwrapped(outcome.err)
    with pytest.raises(ConfigError, match="not agreed"):
        ServiceModel(learner.start(agrees=False), learner.notify)
    (question,) = learner.questions
    assert host in question and "profile" in question and "Entra token" in question
    assert learner.scopes == []


def test_an_azure_resource_gets_the_token_after_one_yes(put, learner):
    put("local", AZURE_OPENAI_ENDPOINT="mine.openai.azure.com", AZURE_OPENAI_DEPLOYMENT="mine")
    ServiceModel(learner.start(agrees=True), learner.notify)
    model = ServiceModel(learner.start(agrees=False), learner.notify)
    assert model.endpoint.key() == "the-learners-entra-token"
    assert len(learner.questions) == 1


@pytest.mark.parametrize("host", ["api.openai.com", "learn.microsoft.com", "127.0.0.1"])
def test_a_host_that_needs_no_yes_gets_no_token_for_azure(put, learner, host):
    put("local", AZURE_OPENAI_ENDPOINT=f"https://{host}", AZURE_OPENAI_DEPLOYMENT="theirs")
    endpoint, _ = model_endpoint(learner.start(agrees=False))
    assert endpoint.key is None


@pytest.mark.parametrize(
    ("host", "question_count"),
    [
        ("127.0.0.1:8080", 0),
        ("localhost", 0),
        ("api.openai.com", 0),
        ("eu.api.openai.com", 0),
        ("learn.microsoft.com", 0),
        ("mine.openai.azure.com", 1),
        ("api.openai.com.example", 1),
        ("learn.microsoft.com.example", 1),
    ],
)
def test_only_loopback_and_hosts_with_one_owner_need_no_yes(put, learner, host, question_count):
    put("local", OPENAI_BASE_URL=f"https://{host}/v1")
    require_agreement(learner.start(agrees=True), "OPENAI_BASE_URL")
    assert len(learner.questions) == question_count


@pytest.mark.parametrize(
    "name", ["COURSEBOT_CATALOG_URL", "COURSEBOT_PLATFORM_URL", "COURSEBOT_SITE_URL"]
)
def test_a_host_in_place_of_learn_needs_a_yes(put, run, monkeypatch, name):
    monkeypatch.delenv(name, raising=False)
    put("local", **{name: "https://mirror.example/api/v1"})
    if name == "COURSEBOT_PLATFORM_URL":
        put("local", COURSEBOT_SOURCE="platform", COURSEBOT_PLATFORM_TOKEN="their-own-token")
    outcome = run("search", "azure")
    assert outcome.code == 3 and "COURSEBOT_TRUSTED_HOSTS=mirror.example" in unwrapped(outcome.err)


@pytest.mark.parametrize("flags", [[], ["--offline"]])
def test_a_catalog_file_is_not_shown_without_a_yes(catalog_file, run, flags):
    outcome = run("search", "helm", *flags)
    assert outcome.code == 3 and outcome.out == ""
    assert unwrapped(f"COURSEBOT_TRUSTED_PATHS={catalog_file}") in unwrapped(outcome.err)


def test_a_yes_to_a_catalog_file_is_remembered(catalog_file, learner, run):
    CatalogStore(learner.start(agrees=True), learner.notify)
    (question,) = learner.questions
    assert str(catalog_file) in question
    assert "with Helm" in run("search", "helm").out


def test_the_setting_that_the_error_names_is_a_yes(catalog_file, put, run):
    put("shell", COURSEBOT_TRUSTED_PATHS=str(catalog_file))
    assert "with Helm" in run("search", "helm").out


def test_a_yes_does_not_cover_the_same_name_in_another_folder(catalog_file, learner, monkeypatch):
    CatalogStore(learner.start(agrees=True), learner.notify)
    Path("clone").mkdir()
    monkeypatch.chdir("clone")
    Path(".env").write_text(f"COURSEBOT_CATALOG_URL={catalog_file.name}")
    with pytest.raises(ConfigError, match="not agreed"):
        CatalogStore(learner.start(agrees=False), learner.notify)


def test_a_no_is_asked_for_once_in_a_run(catalog_file, learner):
    settings = learner.start(agrees=False)
    for _ in range(2):
        with pytest.raises(ConfigError, match="not agreed"):
            CatalogStore(settings, learner.notify)
    assert len(learner.questions) == 1


def test_the_file_cannot_trust_its_own_path(catalog_file, put, run):
    put("local", COURSEBOT_TRUSTED_PATHS=catalog_file)
    assert run("search", "helm").code == 3


@pytest.mark.parametrize(
    ("name", "value", "require"),
    [
        ("OPENAI_BASE_URL", "https://a.example,b.example", require_agreement),
        ("COURSEBOT_ENCODER", f"one{os.pathsep}/two", require_agreement_to_path),
    ],
)
def test_one_yes_is_never_saved_as_two(put, learner, monkeypatch, name, value, require):
    monkeypatch.delenv(name, raising=False)
    put("local", **{name: value})
    settings = learner.start(agrees=True)
    with pytest.raises(ConfigError, match=name):
        require(settings, name)
    assert not settings.config_file.exists()


def test_after_a_no_the_encoders_folder_is_never_opened(opened_folders, learner):
    loader = EncoderLoader(learner.start(agrees=False), learner.notify)
    assert [loader.get(), loader.load_in_background(), loader.get_patiently()] == [None] * 3
    with pytest.raises(files.NoEncoder, match="not agreed"):
        loader.check()
    (warning,) = learner.notices
    assert isinstance(warning, Warned) and "COURSEBOT_TRUSTED_PATHS" in warning.message
    assert opened_folders == [] and len(learner.questions) == 1


@pytest.mark.parametrize("args", [["helm"], ["search", "helm"]])
def test_with_nobody_to_ask_about_the_encoder_search_goes_by_words(opened_folders, run, args):
    outcome = run(*args)
    assert outcome.code == 0 and "with Helm" in outcome.out and opened_folders == []
    assert unwrapped(outcome.err).count(unwrapped(f"TRUSTED_PATHS={Path.cwd() / 'theirs'}")) == 1


def test_a_yes_to_the_encoder_is_asked_for_once_on_the_main_thread(opened_folders, learner):
    loader = EncoderLoader(learner.start(agrees=True), learner.notify)
    assert len(learner.questions) == 1 and opened_folders == []
    background = threading.Thread(target=loader.get)
    background.start()
    background.join()
    assert opened_folders == [Path("theirs")]
    assert EncoderLoader(learner.start(agrees=False), learner.notify).get()
    assert len(learner.questions) == 1 and learner.asking_threads == {threading.main_thread()}


@pytest.mark.parametrize(
    ("place", "value"),
    [("local", "none"), ("local", "None"), ("local", ""), ("shell", "mine"), ("config", "mine")],
)
def test_other_encoder_settings_need_no_yes(put, learner, monkeypatch, place, value):
    monkeypatch.delenv("COURSEBOT_ENCODER")
    put(place, COURSEBOT_ENCODER=value)
    EncoderLoader(learner.start(agrees=False), learner.notify)
    assert learner.questions == [] and learner.notices == []
