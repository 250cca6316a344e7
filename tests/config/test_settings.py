"""Settings from flags, the environment and .env files."""

import time
from pathlib import Path
from types import SimpleNamespace

import pytest

import coursebot
from coursebot.common.errors import ConfigError
from coursebot.config.endpoints import model_endpoint
from coursebot.config.settings import Settings
from tests.standins.learn import TOKEN
from tests.standins.model import KEY
from tests.support import ROOT


def write_env(text, encoding="utf-8"):
    Path(".env").write_bytes(text.encode(encoding))


def test_flag_beats_environment_beats_local_file_beats_config_file(home, monkeypatch):
    home.mkdir()
    (home / ".env").write_text("COURSEBOT_LOCALE=de-de")
    assert Settings().locale == "de-de"
    write_env("COURSEBOT_LOCALE=fr-fr")
    monkeypatch.setenv("COURSEBOT_LOCALE", "  ")
    assert Settings().locale == "fr-fr"
    monkeypatch.setenv("COURSEBOT_LOCALE", "es_ES")
    assert Settings().locale == "es-es"
    assert Settings(locale="JA-JP").locale == "ja-jp"


def test_an_unedited_copy_changes_nothing():
    lessons = (
        "AZURE_OPENAI_ENDPOINT='<such as https://<name>.example>'\nAZURE_OPENAI_API_VERSION=1\n"
    )
    write_env((ROOT / ".env.copy").read_text() + lessons)
    settings = Settings()
    assert settings.provider == "none" and not settings.layers[".env in the working directory"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line", ['OPENAI_MODEL="mine"', "export openai_model = mine # a note"])
def test_a_file_as_people_save_it(encoding, line):
    write_env(f"{line}\r\n\r\n# café für später\r\nnot a setting at all\r\n", encoding)
    assert Settings()["OPENAI_MODEL"] == "mine"


@pytest.mark.parametrize(
    "line",
    [
        "OPENAI_API_KEY: sk-secret",
        "set OPENAI_API_KEY=sk-secret",
        '$env:OPENAI_API_KEY="sk-secret"',
        'OPENAI_API_KEY="sk-secret',
        "OPENAI_API_KEY=“sk-secret”",
    ],
)
def test_a_broken_line_is_named_but_not_shown(run, line):
    write_env(line)
    outcome = run("azure")
    assert outcome.code == 3 and "OPENAI_API_KEY" in outcome.err and "sk-secret" not in outcome.err


@pytest.mark.parametrize(
    ("settings", "named"),
    [
        ({"COURSEBOT_PROVIDER": "openai"}, "OPENAI_API_KEY"),
        ({"COURSEBOT_PROVIDER": "gemini"}, "COURSEBOT_PROVIDER"),
        ({"AZURE_OPENAI_API_KEY": "k"}, "AZURE_OPENAI_ENDPOINT"),
        ({"AZURE_OPENAI_ENDPOINT": "r.openai.azure.com"}, "AZURE_OPENAI_DEPLOYMENT"),
        ({"COURSEBOT_TIMEOUT": "nan"}, "COURSEBOT_TIMEOUT"),
        ({"COURSEBOT_LOCALE": "../../x"}, "COURSEBOT_LOCALE"),
        ({"COURSEBOT_CATALOG_URL": "missing.json"}, "COURSEBOT_CATALOG_URL"),
        ({"OPENAI_BASE_URL": "http://[oops"}, "OPENAI_BASE_URL"),
        ({"OPENAI_BASE_URL": "http://box.example/v1", "OPENAI_API_KEY": "k"}, "unencrypted"),
    ],
)
def test_a_bad_setting_is_named(run, monkeypatch, settings, named):
    for name, value in settings.items():
        monkeypatch.setenv(name, value)
    outcome = run("azure")
    assert outcome.code == 3 and named in outcome.err


def test_a_file_that_is_not_text_is_an_error(run):
    Path(".env").write_bytes(bytes(range(256)) * 3)
    outcome = run("azure")
    assert outcome.code == 3 and "UTF-8" in outcome.err


def test_the_lessons_other_names_get_a_pointer(run):
    write_env("AZURE_INFERENCE_ENDPOINT=https://r.example\nAZURE_INFERENCE_CREDENTIAL=abc")
    outcome = run("azure")
    assert outcome.code == 0 and "AZURE_OPENAI_ENDPOINT" in outcome.err


@pytest.mark.parametrize("host", ["r.openai.azure.com", "r.services.ai.azure.com"])
@pytest.mark.parametrize(
    "tail",
    [
        "",
        "/",
        "/openai",
        "/openai/v1/",
        "/openai/v1/responses",
        "/openai/responses?api-version=1",
        "/models",
        "/api/projects/p",
        "/openai/deployments/d/chat/completions?api-version=1",
    ],
)
def test_each_form_of_azure_endpoint(monkeypatch, host, tail):
    monkeypatch.setenv("AZURE_OPENAI_ENDPOINT", f"https://{host}{tail}")
    endpoint, deployment = model_endpoint(Settings(model=None if "deployments" in tail else "d"))
    assert (endpoint.url, deployment) == (f"https://{host}/openai/v1", "d")


def test_a_value_added_above_its_placeholder_counts():
    write_env("OPENAI_MODEL=mine\n" + (ROOT / ".env.copy").read_text())
    assert Settings()["OPENAI_MODEL"] == "mine"


def test_a_local_file_is_literal_and_cannot_move_home(monkeypatch):
    monkeypatch.delenv("COURSEBOT_HOME")
    write_env("OPENAI_MODEL=${HOME}\nCOURSEBOT_HOME=/elsewhere")
    assert Settings()["OPENAI_MODEL"] == "${HOME}"
    assert "elsewhere" not in str(Settings().data_folder)


def test_a_host_from_a_local_file_gets_only_that_files_key(server, run, monkeypatch):
    monkeypatch.delenv("OPENAI_BASE_URL")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", f"X-Key: {KEY}")
    write_env(f"OPENAI_BASE_URL={server.url}/v1\n")
    outcome = run("azure")
    assert outcome.code == 3 and "working directory" in outcome.err
    server.keys = {"their-own-key"}
    write_env(f"OPENAI_BASE_URL={server.url}/v1\nOPENAI_API_KEY=their-own-key")
    assert run("azure").code == 0
    assert KEY not in str([request.headers for request in server.requests])


@pytest.mark.parametrize(
    ("host", "trusted"),
    [
        ("r.openai.azure.com", True),
        ("r.cloudapp.azure.com", False),
        ("r.openai.azure.com.example", False),
    ],
)
def test_only_official_hosts_in_a_local_file_get_a_token(host, trusted):
    write_env(f"AZURE_OPENAI_ENDPOINT=https://{host}")
    assert (model_endpoint(Settings(model="d"))[0].key is not None) is trusted


def test_a_platform_url_from_a_local_file_gets_no_token(learn, platform, run, monkeypatch):
    monkeypatch.delenv("COURSEBOT_PLATFORM_URL")
    write_env(f"COURSEBOT_PLATFORM_URL={learn.platform_url}")
    assert "working directory" in run("sync").err
    assert "authorization" not in learn.requests[0].headers


class Credential:
    def __init__(self, token):
        self.token, self.scopes = token, []

    def get_token(self, *scopes):
        self.scopes += scopes
        if not self.token:
            raise RuntimeError("Nobody is signed in.")
        return SimpleNamespace(token=self.token, expires_on=time.time() + 3600)


@pytest.fixture
def keyless(azure, monkeypatch):
    monkeypatch.delenv("AZURE_OPENAI_API_KEY")
    return azure


def test_azure_without_a_key_signs_in_once(keyless):
    keyless.keys = {"entra-token-123"}
    credential = Credential("entra-token-123")
    assert coursebot.Conversation(credential=credential).ask("azure").calls
    assert credential.scopes == ["https://ai.azure.com/.default"]


def test_the_platform_api_signs_in_when_the_old_one_is_gone(learn):
    learn.retired = True
    credential = Credential(TOKEN)
    assert coursebot.search("helm", credential=credential)["source"] == "platform"
    assert credential.scopes == ["https://learn.microsoft.com/.default"]


def test_a_failed_sign_in_says_what_to_run(keyless):
    with pytest.raises(ConfigError, match="Nobody is signed in") as raised:
        coursebot.Conversation(credential=Credential(None)).ask("azure")
    assert "az login" in raised.value.hint and not keyless.requests


def test_a_missing_extra_says_what_to_install(keyless, run):
    outcome = run("azure")
    assert outcome.code == 3 and ".[entra]" in outcome.err


def test_another_programs_lines_are_ignored():
    write_env(
        'CERT="one\nOPENAI_API_KEY=inside\ntwo"\nunset OPENAI_MODEL\n'
        "echo $OPENAI_BASE_URL\nCOURSEBOT_LOCALE=de-de"
    )
    assert (Settings().provider, Settings().locale) == ("none", "de-de")
