"""Loading a user's own tools from a Python file."""

from pathlib import Path

import pytest

from tests.standins.model import answer, call

MINE = """from coursebot import Tool


class Halve(Tool):
    "Divide by a number."

    by: int

    def run(self, context):
        print("running")
        return {"result": 8 // self.by}
"""


def test_a_files_tools_are_offered_only_when_it_is_named(server, run):
    Path("mine.py").write_text(MINE)
    server.replies(call("halve", by=2), answer("Four."), answer("Hello."))
    assert run("--json", "--tools", "mine.py", "8/2?").json["calls"][0]["result"] == {"result": 4}
    run("hello")
    assert [len(body["tools"]) for body in server.bodies] == [12, 12, 11]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (MINE.replace("by: int", "by int"), "mine.py, line 7: SyntaxError"),
        (MINE + "\nimport nowhere\n", "mine.py, line 13: ModuleNotFoundError"),
        (MINE + "raise SystemExit\n", "mine.py, line 12"),
        (MINE.replace("by: int", "by: tuple[int, int]"), "Halve.by"),
        ("x = 1", "has no tool"),
    ],
    ids=range(5),
)
def test_a_fault_in_the_file_gives_its_line_before_any_request(server, run, content, words):
    Path("mine.py").write_text(content)
    outcome = run("--tools", "mine.py", "hello")
    assert outcome.code == 2 and words in outcome.err and not server.requests


def test_a_fault_in_run_gives_its_line_and_the_conversation_goes_on(server, run):
    Path("mine.py").write_text(MINE)
    server.replies(call("halve", by=0), answer("Hello."))
    failed, answered = run("chat", "--json", "--tools", "mine.py", stdin="8/0?\nhello").lines
    assert "mine.py, line 11: ZeroDivisionError" in failed["error"]["message"]
    assert answered["answer"] == "Hello."
