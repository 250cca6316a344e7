"""Acting on an item by its number, in the REPL and in the next command."""

import json
import sys
from pathlib import Path

import pytest

from tests.standins.model import answer, call, cite_first, results_in


@pytest.fixture
def browser(monkeypatch):
    opened = []
    monkeypatch.setattr("webbrowser.open", lambda url: opened.append(url) or True)
    return opened


def uid_of(run, number):
    return run("info", "--json", number).json["uid"]


def test_the_next_command_uses_the_last_list_and_json_does_not_replace_it(run, search, browser):
    expected = search("azure")["courses"][1]
    run("search", "azure")
    search("helm")
    assert run("info", "--json", "2", "--open").json["uid"] == expected["uid"]
    assert browser == [expected["url"]]
    assert run("plan", "--json", "2").json["goal"] == expected["title"]


def test_details_number_the_modules_and_a_module_keeps_the_list(run):
    run("info", "demo.analytics")
    run("info", "2")
    assert [uid_of(run, n) for n in (1, 2)] == ["demo.dax", "demo.reports"]


@pytest.mark.parametrize("command", ["info", "plan", "done"])
def test_a_number_out_of_range_names_the_range(run, command):
    assert "no numbered list yet" in run(command, "1").err
    run("search", "kubernetes")
    outcome = run(command, "3")
    assert outcome.code == 1 and "from 1 to 2" in outcome.err


def test_done_marks_several_or_none(run):
    run("info", "AZ-700")
    assert run("done", "1", "9").code == 1
    assert len(run("done", "--json", "1,2", "3-4").json["completed"]) == 4
    url = "https://learn.microsoft.com/training/modules/vpn/"
    assert run("done", "--json", "--undo", "1", "2", url).json["completed"] == ["demo.dns"]


def test_an_answers_list_is_its_links_in_order_then_the_other_results(server, run):
    def choose(body):
        result = results_in(body)[0]
        return answer(f"[A]({result['more'][0]['url']}), then {result['courses'][2]['url']}.")

    server.replies(call("search_courses", product="Azure"), choose)
    shown, result = run("azure").out, results_in(server.bodies[1])[0]
    listed = [result["more"][0], *(result["courses"][at] for at in (2, 0, 1, 3, 4))]
    assert f"({listed[0]['url']}) [1], then {listed[1]['url']} [2]." in shown
    assert [uid_of(run, n) for n in range(1, 7)] == [course["uid"] for course in listed]


def test_numbers_need_no_request_and_the_model_learns_what_was_looked_at(server, run, browser):
    link = "https://learn.microsoft.com/en-us/training/modules/dax/?WT.mc_id=api_Demo"
    lines = ["azure", "/more", "/open 1", "/plan PL-300", "/done 1", "2", "/list", "is it hard?"]
    server.replies(call("search_courses", product="Azure"), answer("Here."), answer(f"No. {link}"))
    outcome = run("chat", stdin="\n".join(lines))
    assert len(server.requests) == 3 and len(browser) == 1 and "Error" not in outcome.err
    assert 'Last looked at: {"uid": "demo.dax"' in server.bodies[2]["input"][-1]["content"]
    assert f"No. {link} [2]" in outcome.out


def test_a_damaged_list_is_no_list(run, home):
    run("search", "helm")
    item = {"uid": "x", "title": "x", "url": "file:///etc", "minutes": 1}
    for content in ("{", json.dumps([item])):
        (home / "last-list.json").write_text(content)
        assert "no numbered list" in run("info", "1", "--open").err


@pytest.mark.posix("a BROWSER command line with %s")
def test_the_browser_setting_is_honoured(run, monkeypatch):
    Path("browse.py").write_text("import sys; open('opened', 'w').write(sys.argv[1])")
    monkeypatch.setenv("BROWSER", f"{sys.executable} browse.py %s")
    monkeypatch.setattr("webbrowser._tryorder", None)
    assert run("info", "demo.helm", "--open").code == 0
    assert "/modules/helm/" in Path("opened").read_text()


def after_answer(server, run, write):
    """Ask for Kubernetes, whose results are pods and helm, and give this answer."""
    server.replies(
        call("search_courses", query="kubernetes"),
        lambda body: answer(write(*results_in(body)[-1]["courses"])),
    )
    return run("kubernetes").out


def test_a_models_own_numbers_mean_the_items_beside_them(server, run):
    after_answer(server, run, lambda pods, helm: f"1. **{helm['title']}**\n2. {pods['title']}")
    assert [uid_of(run, n) for n in (1, 2)] == ["demo.helm", "demo.pods"]


def test_an_invented_course_gets_no_number(server, run):
    shown = after_answer(
        server, run, lambda pods, _: f"1. [Fake](https://x.example/)\n2. This:\n{pods['url']}"
    )
    assert "\n- Fake [link removed]\n" in shown
    assert "api_Demo [1]" in shown and uid_of(run, 1) == "demo.pods"


def test_a_number_that_is_taken_becomes_a_bullet(server, run):
    shown = after_answer(server, run, lambda pods, helm: f"See {helm['url']}\n1. {pods['url']}")
    assert "\n- https://" in shown and uid_of(run, 1) == "demo.helm"


def test_the_list_changes_only_when_a_new_one_is_shown_with_its_numbers(server, run):
    def link_the_third(body):
        return answer(f"Take {results_in(server.bodies[1])[0]['courses'][2]['url']}")

    server.replies(call("search_courses", product="Azure"), cite_first)
    server.replies(call("get_course", ref="demo.networks"), answer("It has four modules."))
    server.replies(link_the_third)
    shown = run("chat", stdin="azure\nwhat is in it?\nwhich one?\n").out
    courses = results_in(server.bodies[1])[0]["courses"]
    assert f"{courses[2]['url']} [3]" in shown and uid_of(run, 1) == courses[0]["uid"]


def test_done_next_is_the_saved_plans_first_unfinished_item(run):
    assert run("done", "next").code == 2
    run("plan", "PL-300", "--save")
    run("search", "kubernetes")
    run("done", "next")
    assert run("done", "next", "--json").json["completed"] == ["demo.reports", "demo.dax"]
