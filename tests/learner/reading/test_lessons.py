"""Reading lessons: the command, the reader on a terminal, and the model's tool."""

import json
import shutil
import subprocess
import sys
import time

import pytest

from coursebot.catalog import site
from coursebot.catalog.page_text import UnexpectedPage
from coursebot.catalog.unit_text import read_unit_page
from tests import madeup
from tests import madeup_lessons as lessons
from tests.standins.http import Response
from tests.standins.model import answer, call, results_in
from tests.support import FIXTURES
from tests.terminal import spawn

GATEWAYS = f"{lessons.MODULE}/5-gateways"


@pytest.fixture(autouse=True)
def _lessons(learn):
    lessons.serve(learn)


def units_fetched(learn):
    return [request.path.rpartition("/")[2] for request in learn.requests_for("/modules/vpn/")]


@pytest.mark.parametrize(
    "address", [lessons.MODULE + "/{}", "{}", "/en-us/training/modules/vpn/{}/"]
)
@pytest.mark.parametrize("command", ["read", "info"])
def test_the_units_are_listed_in_the_pages_order_and_none_is_fetched(learn, run, command, address):
    learn.module_pages["vpn"] = lessons.module_page(address)
    units = run(command, "demo.vpn", "--json").json["units"]
    assert [(unit["number"], unit["title"]) for unit in units] == [
        *enumerate(lessons.TITLES.values(), 1)
    ]
    assert units[1]["url"].startswith(lessons.SITE) and "/vpn/5-gateways" in units[1]["url"]
    assert units_fetched(learn) == [""]
    assert run("read", "demo.vpn", "--unit", 2, "--json").json["title"] == "Choose a gateway"


def test_a_link_into_another_module_is_a_prerequisite_and_no_unit(run):
    assert run("info", "demo.vpn", "--json").json["prerequisites"] == ["Routing"]


def test_a_unit_is_clean_markdown_with_whole_links(run):
    lesson = run("read", "demo.vpn", "--unit", 2, "--json").json
    assert (lesson["title"], lesson["url"], lesson["minutes"]) == ("Choose a gateway", GATEWAYS, 3)
    text = lesson["text"]
    media = f"{lessons.SITE}/en-us/training/modules/vpn/media"
    assert text.startswith("A **gateway**")
    assert f"[Image: Two offices joined by a tunnel.]({media}/offices-large.png)" in text
    assert f"({lessons.SITE}/en-us/training/shared/media/done.png)" in text
    assert f"[campus]({lessons.SITE}/en-us/demo/campus)" in text
    assert "**Note**" in text and "### Command line" in text and ":::" not in text
    assert 'echo "![not an image](x.png)"' in text and "`vec![1]`" in text


def test_a_pipe_gets_the_markdown_with_its_link(run):
    shown = run("read", "demo.vpn", "--unit", 2).out
    assert shown.startswith("# Choose a gateway\n") and GATEWAYS in shown
    assert "| Small | 10 |" in shown and "Completed" not in shown and "layout" not in shown


def test_exercises_and_knowledge_checks_lead_to_learn(run):
    exercise = run("read", "demo.vpn", "--unit", 3).out
    assert "[Launch the lab](https://lab.example/go?id=7)" in exercise
    check = run("read", "demo.vpn", "--unit", 4).out
    assert "**Question 2.** Which is larger?" in check and "- A zone" in check
    assert "alone can mark" in exercise and "alone can mark" in check


def test_only_the_unit_that_is_asked_for_is_fetched_and_only_once(learn, run):
    for _ in range(2):
        assert run("read", "demo.vpn", "--unit", 2).code == 0
    assert run("read", "demo.vpn", "--unit", 2, "--offline").code == 0
    assert units_fetched(learn) == ["", "5-gateways"]


def test_read_goes_on_where_the_learner_stopped(run):
    assert "not in the middle of a module" in run("read").err
    run("read", "demo.vpn", "--unit", 3)
    assert run("read", "--json").json["number"] == 3
    assert run("read", "--unit", 4, "--json").json["number"] == 4
    assert "Knowledge check](" in run("read", "demo.vpn").out.partition("(you stopped here)")[0]
    run("profile", "clear", "--yes")
    assert run("read").code == 2


def test_bookmarks_of_format_1_open(home, run):
    home.mkdir()
    shutil.copy(FIXTURES / "reading-v1.json", home / "reading.json")
    assert run("read", "--json").json["title"] == "Choose a gateway"


def test_damaged_bookmarks_are_named_and_kept(home, run):
    home.mkdir()
    (home / "reading.json").write_text("{")
    assert "reading.json" in run("read").err
    assert run("read", "demo.vpn", "--unit", 1).code == 0
    assert (home / "reading.json").read_text() == "{"


def test_next_a_number_and_a_units_own_address_name_what_to_read(run):
    run("plan", "demo.vpn", "--save")
    for ref in ("next", "1"):
        assert run("read", ref, "--json").json["uid"] == "demo.vpn"
    assert run("read", "--json").json["uid"] == "demo.vpn"
    assert run("read", GATEWAYS, "--json").json["number"] == 2


def test_a_path_lists_its_modules(run):
    path = madeup.catalog()["learningPaths"][0]["uid"]
    assert run("read", path, "--json").json["modules"]
    assert "has no units" in run("read", path, "--unit", 1).err


def test_a_unit_that_does_not_exist_is_an_error(run):
    outcome = run("read", "demo.vpn", "--unit", 9)
    assert outcome.code == 2 and "from 1 to 5" in outcome.err


def test_read_with_several_words_is_a_question(run):
    assert run("--json", "read", "excel", "files", "with", "python").json["question"]


def slow(request):
    time.sleep(0.5)
    return Response(b"", content_type="text/markdown")


@pytest.mark.parametrize(
    "page",
    [
        Response(status=302, headers={"Location": "/en-us/credentials/browse/"}),
        Response(
            status=302,
            headers={"Location": "/en-us/training/modules/vpn/4b-summary?accept=text/markdown"},
        ),
        Response(b"<!DOCTYPE html><html></html>", content_type="text/html"),
        Response(status=404),
        Response(status=503),
        Response(b"\xff\xfe\x00", content_type="text/markdown"),
        lessons.unit_page("5-gateways", layout="Landing"),
        lessons.unit_page("5-gateways", "Long. " * 200_000),
        slow,
    ],
    ids=["gone", "moved", "html", "404", "503", "binary", "layout", "large", "slow"],
)
def test_any_failure_gives_the_link(learn, run, monkeypatch, page):
    run("read", "demo.vpn")
    if page is slow:
        monkeypatch.setattr(site, "SECONDS", 0.1)
    learn.units["vpn/5-gateways"] = page
    outcome = run("read", "demo.vpn", "--unit", 2)
    assert outcome.code == 1 and not outcome.out and GATEWAYS in outcome.err
    monkeypatch.setattr(site, "SECONDS", 5)
    lessons.serve(learn)
    assert run("read", "demo.vpn", "--unit", 2).code == 0


def test_offline_gives_the_modules_link(run):
    run("search", "vpn")
    assert "/modules/vpn" in run("read", "demo.vpn", "--offline").err


def test_a_cached_unit_loads_neither_the_sdk_nor_the_encoder(run):
    run("read", "demo.vpn", "--unit", 2)
    code = (
        "import sys; from coursebot.cli.dispatch import run;"
        "assert run(['read', 'demo.vpn', '--unit', '2']) == 0;"
        "assert not {'openai', 'onnxruntime', 'numpy', 'httpx'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True, capture_output=True)


def test_any_text_is_read_or_refused_and_has_no_control_code(chance):
    pieces = [
        *"[]()!`#*-\n\n |",
        "```",
        "](",
        "![",
        "1.",
        "\x1b[2J",
        "::: zone",
        "Note",
        "http://[",
        "a",
    ]
    for _ in range(100):
        slug = chance.choice(list(lessons.TITLES))
        page = lessons.unit_page(slug, "".join(chance.choices(pieces, k=80)))
        assert "\x1b" not in read_unit_page(page, f"{lessons.MODULE}/{slug}").text
        with pytest.raises(UnexpectedPage):
            read_unit_page(page[chance.randrange(1, 60) :], f"{lessons.MODULE}/{slug}")


def test_with_no_model_an_example_sentence_reads(run):
    turns = run("chat", "--json", stdin="vpn\nread 1\n").lines
    assert len(turns[1]["calls"][0]["result"]["units"]) == 5


def test_one_question_goes_from_a_number_to_a_unit_and_an_answer(server, learn, run):
    def right_unit(body):
        units = results_in(body)[-1]["units"]
        number = next(unit["number"] for unit in units if "gateway" in unit["title"])
        return call("read_lesson", ref="1", unit=number)

    server.replies(
        call("read_lesson", ref="1"),
        right_unit,
        lambda body: answer(results_in(body)[-1]["text"].partition(" Use")[0]),
    )
    turn = run("chat", "--json", stdin="/search vpn\nwhat does 1 say on gateways?\n").lines[-1]
    assert turn["answer"].startswith("A **gateway** ends a tunnel.")
    assert turn["answer"].count(GATEWAYS) == 1
    assert units_fetched(learn) == ["", "5-gateways"]


@pytest.mark.parametrize(("body", "is_cut"), [('"Word"\n' * 9000, True), ("Short.", False)])
def test_a_result_is_at_most_30000_characters_and_says_if_it_was_cut(
    server, learn, run, body, is_cut
):
    learn.units["vpn/5-gateways"] = lessons.unit_page("5-gateways", body)
    server.replies(call("read_lesson", ref="demo.vpn", unit=2), answer(f"See {GATEWAYS}"))
    assert run("--json", "explain").json["answer"] == f"See {GATEWAYS}"
    output = server.bodies[1]["input"][-1]["output"]
    assert len(output) <= 30_000 and json.loads(output)["cut"] is is_cut
    assert not is_cut or len(output) > 29_000


def test_the_model_is_given_the_link_of_a_unit_that_fails(server, learn, run):
    del learn.units["vpn/5-gateways"]
    server.replies(call("read_lesson", ref="demo.vpn", unit=2), answer("I cannot read it."))
    assert GATEWAYS in run("--json", "explain").json["answer"]


def test_reading_tells_the_model_the_place_and_not_the_text(server, run):
    server.replies(answer("Ask me."))
    run("chat", stdin="/read demo.vpn --unit 2\nthanks a lot for that\n")
    sent = json.dumps(server.bodies[0]["input"])
    assert "demo.vpn" in sent and "ends a tunnel" not in sent


def test_a_lesson_cannot_change_a_record_even_with_yes(server, run):
    server.replies(
        call("read_lesson", ref="demo.vpn", unit=1),
        call("record_progress", finished=["demo.vpn"]),
        answer("Done."),
    )
    assert "Not done" in run("chat", "--yes", stdin="explain the vpn module\n").err
    assert not run("profile", "show", "--json").json["completed"]


def test_the_models_own_quiz_is_no_practice_score(server, learn, run):
    learn.guides["AZ-700"] = madeup.guide("AZ-700")
    server.replies(
        call("read_lesson", ref="demo.vpn", unit=2),
        answer("What ends a tunnel?"),
        call("record_exam", exam="AZ-700", result="practice", percent=50),
        call("record_exam", exam="AZ-700", result="practice", weak_areas=["Connect networks"]),
        answer("Half were right."),
        call("record_exam", exam="AZ-700", result="practice", percent=64),
        answer("Good."),
    )
    outcome = run("chat", stdin="quiz me\na zone\nI got 64% in the practice assessment\n")
    assert "has not typed this score" in outcome.out
    assert "50" not in outcome.err and "weak" in outcome.err.lower() and "64" in outcome.err


@pytest.mark.slow
@pytest.mark.posix("a pseudo-terminal")
def test_a_module_is_read_with_single_keys_and_then_marked(learn, run):
    attack = "Safe &#x202e;&#13;\x1b]0;title\x07 [red]text[/red] [x](javascript:alert(1))"
    learn.units["vpn/4b-summary"] = lessons.unit_page("4b-summary", attack)
    reader = spawn("read", "demo.vpn", rows=18)
    reader.expect_exact("Space: read unit 1")
    reader.send(" ")
    reader.expect_exact("Two offices need one network.")
    reader.expect_exact("q: leave")
    reader.send("n")
    reader.expect_exact("speed > 1 Gbps")
    reader.expect_exact("Space: more")
    reader.send(" ")
    reader.expect_exact(lessons.LONG_COMMAND)
    reader.expect_exact("q: leave")
    reader.send("q")
    reader.expect_exact("To go on later")
    reader.close()

    reader = spawn("read")
    for title, key in [
        ("Unit 2 of", "b"),
        ("Unit 1 of", "n"),
        *((f"Unit {n} of", "n") for n in (2, 3, 4)),
    ]:
        reader.expect_exact(title)
        reader.expect_exact("q: leave")
        reader.send(key)
    reader.expect_exact("[red]text[/red] x")
    assert "\u202e" not in reader.before and "\x1b]0;" not in reader.before
    reader.expect_exact("Space: finish")
    reader.send(" ")
    reader.expect_exact("Learn's own progress is not changed")
    reader.expect_exact("[y/N]")
    reader.sendline("y")
    reader.expect_exact("Finished:")
    reader.close()
    assert run("profile", "show", "--json").json["completed"] == ["demo.vpn"]
