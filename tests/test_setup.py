import pytest

from tests.standins.model import DEPLOYMENT, KEY, ModelServer


@pytest.fixture
def service():
    with ModelServer() as server:
        yield server


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_piped_key_is_saved_privately_beside_the_other_lines(run, service, home, encoding):
    home.mkdir()
    before = f"# mine\nOTHER=1\nOPENAI_API_KEY=old\nOPENAI_BASE_URL={service.url}/v1"
    (home / ".env").write_text(before, encoding)
    outcome = run("setup", "--provider", "openai", stdin=f"{KEY}\r\n")
    assert outcome.code == 0 and "called a tool" in outcome.out
    saved = (home / ".env").read_text()
    assert saved.startswith(before.replace("old", f"'{KEY}'") + "\n")
    assert (home / ".env").stat().st_mode & 0o777 == 0o600
    assert run("--json", "azure").json["provider"] == "openai"


def test_azure_takes_its_other_settings_as_options(run, service):
    options = ["--provider", "azure", "--url", service.url, "--model", DEPLOYMENT]
    assert run("setup", *options, stdin=KEY).code == 0
    assert run("--json", "azure").json["model"] == DEPLOYMENT


def test_a_rejected_key_exits_3(run, service):
    outcome = run(
        "setup", "--provider", "openai", "--url", f"{service.url}/v1", stdin="sk-wrong-key"
    )
    assert outcome.code == 3 and "rejected" in outcome.out and "sk-wrong" not in outcome.out


@pytest.mark.parametrize(
    ("args", "stdin"),
    [
        ([], KEY),
        (["--provider", "gemini"], KEY),
        (["--provider", "openai"], ""),
        (["--provider", "openai"], "a b"),
    ],
)
def test_bad_input_saves_nothing(run, home, args, stdin):
    assert run("setup", *args, stdin=stdin).code in (2, 3) and not (home / ".env").exists()


def test_a_setting_that_overrides_the_saved_one_is_named(run, monkeypatch):
    monkeypatch.setenv("COURSEBOT_PROVIDER", "azure")
    assert "also set in the environment" in run("setup", "--provider", "none").err
