"""A key goes only to its own server, and a stranger's .env gets nothing without a yes."""

import pytest

from coursebot.common.errors import ConfigError
from coursebot.config.endpoints import model_endpoint
from coursebot.config.settings import Settings
from coursebot.config.trust import require_agreement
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
