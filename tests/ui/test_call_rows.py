"""In a conversation on a terminal, a call and its raw result take three rows."""

import pytest
from rich.cells import cell_len

from coursebot.ui.json_lines import two_rows
from tests.standins.model import answer, call, results_in
from tests.terminal import enter, spawn


@pytest.mark.parametrize("width", [58, 78, 118])
@pytest.mark.parametrize(
    ("tool_call", "real"),
    [
        (call("search_courses", query="helm"), "Package Kubernetes"),
        (call("get_course", ref="demo.networks"), "Build networks"),
        (call("make_study_plan", goals=["AZ-700"]), "AZ-700"),
        (call("list_careers"), '"name": "'),
        (call("record_progress", finished=["demo.dax"]), '"saved": true'),
    ],
)
def test_a_result_takes_two_rows_and_shows_something_real(server, run, tool_call, real, width):
    server.replies(tool_call, answer("Here."))
    run("--yes", "please")
    rows = two_rows(results_in(server.bodies[-1])[-1], width)
    assert len(rows) <= 2 and max(map(cell_len, rows)) <= width and real in rows[0]


@pytest.mark.slow
@pytest.mark.posix("a pseudo-terminal")
def test_a_conversation_folds_each_search_and_a_no_is_one_line(server, run):
    run("sync")
    topics = ("helm", "DAX", "VPN", "Rust", "blobs")
    searches = sum((call("search_courses", query=topic) for topic in topics), answer(""))
    server.replies(searches, answer("Five."), call("record_progress", finished=["demo.dax"]))
    server.replies(answer("Left."))
    child = spawn("chat", rows=24)
    enter(child, "five things please")
    child.expect("Five")
    rows_of_searches = child.before
    enter(child, "I did that")
    child.expect_exact("[y/N]")
    child.sendline("no")
    child.expect("Answer")
    rows_after_the_question = child.before
    child.close()
    assert rows_of_searches.count("→") == rows_of_searches.count("←") == len(topics)
    assert rows_after_the_question.count("Not done.") == 1
    assert "←" not in rows_after_the_question and "declined" not in rows_after_the_question
