"""The command in a real pseudo-terminal."""

import io
import json
import os
import re
import signal
import threading

import pexpect
import pytest
from rich.console import Console

from coursebot.ui.status import Status
from tests.standins.model import STALL, answer, call, cite_first
from tests.support import COMMAND

LINK = "https://learn.microsoft.com/en-us/training/paths/first/?WT.mc_id=api_Demo"


def spawn(*args, columns=80):
    environment = os.environ | {"TERM": "xterm-256color", "PROMPT_TOOLKIT_NO_CPR": "1"}
    options = {"encoding": "utf-8", "timeout": 30, "dimensions": (40, columns), "env": environment}
    return pexpect.spawn(COMMAND[0], [*COMMAND[1:], *args], **options)


def enter(child, line):
    child.expect_exact("\x1b[?2004h")  # the prompt is ready
    child.send(line + "\r")


def visible(child):
    text = re.sub(r"\x1b\[[0-?]*[ -/]*[@-~]|\x1b\].*?\x1b\\", "", child.read())
    return [line.rpartition("\r")[2] for line in text.split("\r\n")]


@pytest.mark.parametrize("columns", [60, 160])
@pytest.mark.parametrize("args", [["azure"], ["search", "azure"]])
def test_links_are_whole_and_other_lines_fit(server, columns, args):
    styled = answer(f"\n- *Try* [this `one`]({LINK}), [red]List<T>. " + "More words. " * 30)
    server.replies(call("search_courses", product="Azure"), lambda body: cite_first(body) + styled)
    lines = visible(spawn(*args, columns=columns))
    assert LINK in [line.strip() for line in lines]
    assert all("api_Demo" in line for line in lines if "https://" in line)
    assert max(len(line) for line in lines if "https://" not in line) <= columns
    if args == ["azure"]:
        assert any(line.startswith("• Try this one, [red]List<T>.") for line in lines)


def test_a_link_is_clickable():
    assert f";{LINK}\x1b\\" in spawn("search", "azure").read()


def test_the_answer_streams_and_ctrl_c_cancels_only_the_turn(server, api, home):
    server.replies(
        answer("Kept."),
        call("search_courses"),
        answer(f"Early line\n{STALL}Late"),
        answer("Again."),
    )
    child = spawn()
    enter(child, "first question")
    enter(child, "cancelled question")
    child.expect("Early line")
    child.expect("Writing")
    child.sendintr()
    child.expect("Cancelled")
    enter(child, "only short ones")
    child.expect("Again")
    enter(child, "/quit")
    child.expect(pexpect.EOF)
    assert child.wait() == 0 and server.refusals == []
    last = json.dumps(server.bodies[-1])
    assert "first question" in last and "cancelled question" not in last
    assert (home / "history").stat().st_mode & 0o777 == 0o600


def test_history_and_commands():
    child = spawn("chat")
    for line, reply in [
        ("/help", "/export"),
        ("/nope", "Error"),
        ("/trace", "on"),
        ("helm", "Checks"),
    ]:
        enter(child, line)
        child.expect(reply)
    child.expect_exact("\x1b[?2004h")
    child.sendeof()
    child.expect(pexpect.EOF)
    assert child.wait() == 0
    child = spawn("chat")
    child.expect(">")
    child.send("\x1b[A")
    child.expect("helm")
    child.close()


@pytest.mark.parametrize(("reply", "saved"), [("y", "Spanish"), ("", None)])
def test_a_noted_fact_is_saved_only_on_a_yes(server, run, reply, saved):
    server.replies(call("note_learner", language="Spanish"), answer("Hola."))
    child = spawn("my first language is Spanish")
    child.expect_exact("[y/N]")
    child.sendline(reply)
    child.expect(pexpect.EOF)
    assert run("profile", "show", "--json").json["language"] == saved


def test_ctrl_c_in_a_single_question_exits_130(server):
    server.replies(answer(f"Early line\n{STALL}"))
    child = spawn("azure")
    child.expect("Early line")
    child.sendintr()
    assert "Traceback" not in child.read() and child.wait() == 130


def test_ctrl_c_while_the_spinner_starts_leaves_it_stoppable(monkeypatch):
    start = threading.Thread.start
    monkeypatch.setattr(threading.Thread, "start", lambda t: signal.raise_signal(2) or start(t))
    console, status = Console(file=io.StringIO(), force_terminal=True), Status()
    with pytest.raises(KeyboardInterrupt):
        status.update(console, "Waiting")
    status.stop()
    assert "\x1b[?25h" in console.file.getvalue()  # the cursor is back


def test_ctrl_c_during_the_early_download_exits_at_once(server, learn, home):
    learn.faults.append(lambda _: learn.stall())
    child = spawn("azure")
    child.expect("Downloading the catalog")
    child.sendintr()
    assert "Traceback" not in child.read() and child.wait() == 130
    assert not list(home.glob("*.sqlite"))
