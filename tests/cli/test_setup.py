"""The setup command, which chooses a model and saves its settings."""

import io

import pytest
from dotenv import dotenv_values

from coursebot.chat.doctor import Finding
from coursebot.cli import setup
from coursebot.config.env_file import with_settings
from tests.standins.model import DEPLOYMENT, KEY, ModelServer, answer, call


@pytest.fixture
def service():
    with ModelServer() as server:
        yield server


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_piped_key_is_saved_beside_the_other_lines(run, service, home, encoding):
    home.mkdir()
    before = f"# mine\nOTHER=1\nOPENAI_API_KEY=old\nOPENAI_BASE_URL={service.url}/v1"
    (home / ".env").write_text(before, encoding)
    outcome = run("setup", "--provider", "openai", stdin=f"{KEY}\r\n")
    assert outcome.code == 0 and "called a tool" in outcome.out
    saved = (home / ".env").read_text(encoding)
    assert saved.startswith(before.replace("old", f"'{KEY}'") + "\n")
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


def set_up(run, service, *args, key=KEY):
    return run("setup", "--provider", "openai", "--url", f"{service.url}/v1", *args, stdin=key)


def test_a_mistyped_key_leaves_the_working_one(run, service, home):
    set_up(run, service)
    before = (home / ".env").read_bytes()
    assert set_up(run, service, key="sk-mistyped-123").code == 3
    assert (home / ".env").read_bytes() == before


def test_every_other_byte_stays(run, service, home):
    others = "# Příliš\r\n".encode("cp1250")
    others += b'CERT="a\r\nOPENAI_API_KEY=inside\r\n"\r\nunset OPENAI_MODEL\r\n'
    home.mkdir()
    (home / ".env").write_bytes(
        others + b"export OPENAI_API_KEY=old # work\r\nopenai_api_key=older\r\nX=1"
    )
    assert set_up(run, service).code == 0
    ours = f"export OPENAI_API_KEY='{KEY}' # work\r\nX=1\r\nOPENAI_BASE_URL='{service.url}/v1'\r\n"
    assert (home / ".env").read_bytes().startswith(others + ours.encode())
    assert run("--json", "azure").json["provider"] == "openai"


def test_nothing_of_the_old_server_stays(run, service, home):
    set_up(run, service, "--model", "gpt-4o", "--api", "chat")
    with ModelServer() as new:
        new.keys = {"new-key-12345"}
        options = ["--provider", "azure", "--url", new.url, "--model", DEPLOYMENT]
        assert run("setup", *options, stdin="new-key-12345").code == 0
    names = [line.partition("=")[0] for line in (home / ".env").read_text().splitlines()]
    assert [name for name in names if not name.startswith("AZURE_")] == ["COURSEBOT_PROVIDER"]


def test_an_empty_url_means_openai_and_the_old_server_gets_no_new_key(
    run, service, home, monkeypatch
):
    set_up(run, service)
    service.requests.clear()
    checked = []
    monkeypatch.setattr(
        setup,
        "examine_model",
        lambda s, _: checked.append(s["OPENAI_BASE_URL"]) or Finding("model", ""),
    )
    assert run("setup", "--provider", "openai", "--url", "", stdin="sk-new-12345").code == 0
    assert (
        checked == ["https://api.openai.com/v1"] and service.url not in (home / ".env").read_text()
    )


def test_the_old_key_does_not_go_to_a_new_server(run, service):
    set_up(run, service)
    with ModelServer() as new:
        assert set_up(run, new, "--model", "smol", key="").code == 0
        assert run("azure").code == 0 and KEY not in str([r.headers for r in new.requests])


def test_any_value_is_read_back_and_other_settings_keep_theirs(chance):
    lines = [
        "A=1",
        "b = 'x # y'",
        'C="one\ntwo"',
        "# K=note",
        "",
        "k=old # why",
        "export K='a\nb'",
        "D=a#b",
    ]
    for _ in range(200):
        text = chance.choice(["\n", "\r\n"]).join(chance.sample(lines, 5))
        value = "".join(chance.choices("a'\"\\ #$=", k=5)) + "z"
        before, after = (
            dotenv_values(stream=io.StringIO(t), interpolate=False)
            for t in (text, with_settings(text, {"K": value}))
        )
        assert after == {name: v for name, v in before.items() if name != "k"} | {"K": value}


@pytest.mark.posix("file modes")
def test_only_the_user_can_read_their_files(server, run, home):
    server.replies(call("search_courses", query="helm"), answer("Fine."))
    run("setup", "--provider", "openai", stdin=KEY)
    run("profile", "set", "--role", "student")
    run("plan", "AZ-700", "--save")
    run("--provider", "none", "--trace-file", home / "trace.jsonl", "helm")
    names = (".env", "profile.json", "plan.json", "trace.jsonl")
    assert [(home / name).stat().st_mode & 0o777 for name in names] == [0o600] * 4
