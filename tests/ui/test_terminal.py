"""The command in a real pseudo-terminal."""

import io
import json
import re
import signal
import threading

import pexpect
import pytest
from rich.console import Console

from coursebot.ui.status import Status
from tests import madeup, madeup_lessons
from tests.measure.turns import real_guides
from tests.standins.model import KEY, LESSON_CALL, STALL, answer, call, cite_first, results_in
from tests.support import LESSON_QUESTION
from tests.terminal import enter, reply_to, rows_of, spawn, visible

pytestmark = [pytest.mark.slow, pytest.mark.posix("a pseudo-terminal")]

LINK = "https://learn.microsoft.com/en-us/training/paths/first/?WT.mc_id=api_Demo"


def three_picks(body):
    picks = results_in(body)[-1]["courses"][:3]
    reason = "suits a beginner, and explains the ideas that later training needs"
    return answer(
        "\n".join(f"{n}. **{c['title']}** {reason}.\n   {c['url']}" for n, c in enumerate(picks, 1))
    )


@pytest.mark.parametrize("settings", [{}, {"NO_COLOR": "1"}])
@pytest.mark.parametrize("columns", [60, 80, 160])
@pytest.mark.parametrize("args", [["azure"], ["search", "azure"]])
def test_links_are_whole_and_other_lines_fit(server, columns, args, settings):
    styled = answer(f"\n- *Try* [this `one`]({LINK}), [red]List<T>. " + "More words. " * 30)
    server.replies(call("search_courses", product="Azure"), lambda body: cite_first(body) + styled)
    lines = visible(spawn(*args, columns=columns, **settings))
    assert LINK.partition("?")[0] + " [1]" * (args == ["azure"]) in map(str.strip, lines)
    assert "WT.mc_id" not in "".join(lines)
    assert max(len(line) for line in lines if "https://" not in line) <= columns
    if args == ["azure"]:
        assert any(line.startswith("• Try this one, [red]List<T>.") for line in lines)


def test_no_color_means_no_colour():
    assert not re.search(r"\x1b\[(\d+;)*[39]\d", spawn("--trace", "azure", NO_COLOR="1").read())


@pytest.mark.parametrize("provider", ["openai", "none"])
def test_a_turn_fits_in_40_rows_with_its_top_pick_in_view(real_catalog, server, provider):
    server.replies(call("search_courses", **LESSON_CALL), three_picks)
    rows = rows_of(spawn("--provider", provider, LESSON_QUESTION, rows=24))
    assert len(rows) <= 40 and any("Azure Fundamentals part 1" in row for row in rows[-22:])
    assert sum(row.startswith('  {"title": ') for row in rows) == 5


def test_a_trace_fits_in_120_rows_and_full_shows_everything(server, api):
    server.replies(*[call("search_courses", **LESSON_CALL), three_picks] * 2)
    folded = rows_of(spawn("--trace", LESSON_QUESTION, rows=24))
    assert len(folded) <= 120 and sum("Tool: get_course(" in row for row in folded) == 1
    call_id = re.search(r"call_\d+", "".join(folded))[0]
    added = "".join(folded).partition("Added to")[2]
    assert added.count(f'"{call_id}"') == 2
    full = "".join(visible(spawn("--trace", "--full", LESSON_QUESTION)))
    assert full.count('"name": "get_course"') == 2 and '"uid": "demo.first"' in full


def test_code_blocks_and_tables_come_out_right(server):
    code = ["# sum", "- 1 + 2*3*4 + a_b_c", "", "  | a[0](b)"]
    table = f"| Course | Time |\n|---|--:|\n| [*Cloud*]({LINK}) | 2 h |"
    server.replies(
        call("search_courses", product="Azure"), answer("\n".join(["```py", *code, "```", table]))
    )
    lines = visible(spawn("--quiet", "azure"))
    assert lines[:4] == code and lines[4].split() == ["Course", "Time"]
    assert lines[6].split() == ["Cloud", "[1]", "2", "h"] and lines[7].endswith("/first/ [1]")


def test_titles_are_links():
    shown = spawn("kubernetes", rows=24).read()
    assert re.search(r"/helm/\?WT[^\x1b]*\x1b\\(\x1b\[\d+m)?Package Kubernetes", shown)


def test_a_long_plan_goes_through_the_pager_and_a_short_one_does_not():
    for rows, is_paged in ((10, True), (40, False)):
        lines = visible(spawn("plan", "AZ-700", rows=rows, PAGER="sed s/^/paged:/"))
        assert any(line.startswith("paged:Week 1") for line in lines) == is_paged
    assert "Week 1" in spawn("plan", "AZ-700", rows=10, PAGER="no-such-pager").read()


@pytest.mark.parametrize("columns", [60, 80, 160])
def test_status_fits_on_one_screen(real_catalog, run, columns):
    run("plan", "AZ-104", "--start", "2020-01-01", "--deadline", "2020-06-01", "--save")
    rows = rows_of(spawn("status", columns=columns, rows=24))
    assert len(rows) < 24 and "13.7 hours behind" in " ".join(rows)
    assert any(row.startswith("Today") for row in rows[:3])


@pytest.mark.parametrize(("reply", "is_replaced"), [("y", True), ("", False)])
def test_a_users_file_is_replaced_only_on_a_yes(tmp_path, reply, is_replaced):
    (tmp_path / "notes.md").write_text("mine")
    child = spawn("search", "helm", "--export", "notes.md")
    child.expect_exact("[y/N]")
    child.sendline(reply)
    child.expect(pexpect.EOF)
    assert ((tmp_path / "notes.md").read_text() != "mine") == is_replaced


def test_a_short_screen_keeps_an_address_that_no_title_links(server):
    def with_a_bare_link(body):
        *named, last = results_in(body)[-1]["courses"]
        lines = [f"- {course['title']}: {course['url']}" for course in named]
        return answer("\n".join([*lines, f"One more: {last['url']}"]))

    server.replies(call("search_courses", product="Azure"), with_a_bare_link)
    lines = visible(spawn("--quiet", "azure", columns=160, rows=24))
    assert lines[-2] == "One more:" and lines[-1].startswith("https://learn.microsoft.com/")
    assert sum("https://" in line for line in lines) == 4


def test_setup_hides_the_key(server, home, monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY")
    child = spawn("setup")
    child.logfile_read = shown = io.StringIO()
    for question, reply in [
        ("Provider", ""),
        ("not shown", KEY),
        ("URL", f"{server.url}/v1"),
        ("Model", ""),
    ]:
        child.expect(question)
        child.sendline(reply)
    child.expect(pexpect.EOF)
    assert child.wait() == 0 and KEY not in shown.getvalue() and KEY in (home / ".env").read_text()


def test_tab_completes_a_slash_command():
    child = spawn()
    enter(child, "/quie\t")
    assert child.expect(["Quiet is on", "Error"]) == 0
    child.close()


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
    enter(child, "hello")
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
    assert "Kept." in last and "cancelled question" not in last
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
    child = spawn("hello")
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


def test_a_conversation_never_opens_the_pager():
    child = spawn(rows=10, PAGER="sed s/^/paged:/")
    enter(child, "/plan AZ-700")
    child.expect("Week 2")
    assert "paged:" not in child.before
    child.close()


@pytest.mark.parametrize("columns", [60, 80])
def test_ready_fits_on_one_screen(real_catalog, learn, run, columns):
    learn.guides = real_guides()
    run("ready", "AI-102")
    rows = rows_of(spawn("ready", "AI-102", columns=columns, rows=24))
    assert len(rows) < 24 and sum("not rated" in row for row in rows) == 6


def test_rating_shows_the_skills_and_ctrl_c_keeps_the_answers(learn, run):
    learn.guides["AZ-700"] = madeup.guide()
    child = spawn("ready", "AZ-700", "--rate")
    for shown, typed in [("Choose address spaces", "7"), ("new to me", "2")]:
        child.expect(f"(?s){shown}.*0, 1 or 2: ")
        child.sendline(typed)
    child.expect("(?s)Set up a VPN.*0, 1 or 2: ")
    child.sendintr()
    child.expect(pexpect.EOF)
    assert run("ready", "AZ-700", "--json").json["areas"][0]["groups"][0]["rating"] == 2


def test_a_question_typed_at_the_offer_to_save_is_the_next_turn(server):
    server.replies(call("note_learner", language="Spanish"), answer("Hola."), answer("Second."))
    child = spawn("chat")
    enter(child, "my first language is Spanish")
    child.expect_exact("[y/N]")
    child.sendline("hello there")
    child.expect("Second.")
    child.close()
    assert "hello there" in json.dumps(server.bodies[-1])


def finish(child):
    enter(child, "/quit")
    child.expect(pexpect.EOF)
    assert child.wait() == 0


@pytest.mark.parametrize(("reply", "completed"), [("", []), ("n", []), ("y", ["demo.helm"])])
def test_a_proposal_names_the_title_and_enter_is_no(server, run, reply, completed):
    server.replies(call("record_progress", finished=["1"]), answer("Noted."))
    child = spawn()
    enter(child, "/search helm")
    enter(child, "I finished it")
    reply_to(child, r"Kubernetes apps with Helm.*\[y/N\]", reply)
    child.expect("Noted")
    finish(child)
    assert run("profile", "show", "--json").json["completed"] == completed


def test_with_no_model_a_plans_dates_come_from_a_form(run):
    child = spawn()
    enter(child, "make me a plan for AZ-700")
    reply_to(child, "Deadline", "someday")
    reply_to(child, "Deadline", "2199-05-03")
    reply_to(child, "Hours a week", "")
    reply_to(child, "Days", "weekends")
    enter(child, "save it")
    reply_to(child, r"\[y/N\]", "y")
    finish(child)
    status = run("status", "--json").json
    assert (status["deadline"], status["days"]) == ("2199-05-03", ["sat", "sun"])


@pytest.mark.parametrize(
    ("reply", "slugs"),
    [("", []), ("1-2", ["helm", "dax"]), ("ticked", ["dax"]), ("in June", ["vpn"])],
)
def test_the_learner_picks_what_an_import_records(run, tmp_path, reply, slugs):
    titles = "Package Kubernetes apps with Helm", "Write DAX measures", "Connect offices with a VPN"
    (tmp_path / "list.md").write_text("- [ ] {}\n- [x] {}\n- {}, in June\n".format(*titles))
    child = spawn("profile", "import", "list.md")
    reply_to(child, "Enter for none", reply)
    child.expect(pexpect.EOF)
    completed = run("profile", "show", "--json").json["completed"]
    assert child.wait() == 0 and completed == [f"demo.{slug}" for slug in slugs]


def test_a_strangers_host_is_asked_about_and_enter_is_no(tmp_path):
    (tmp_path / ".env").write_text("OPENAI_BASE_URL=http://127.0.0.1.invalid/v1\n")
    child = spawn("azure")
    reply_to(child, r"\[y/N\]", "")
    child.expect("COURSEBOT_TRUSTED_HOSTS")
    child.expect(pexpect.EOF)
    assert child.wait() == 3


def test_keys_typed_before_a_question_do_not_answer_it(server, home):
    has_typed = threading.Event()

    def propose_after_the_keys(body):
        child.send("y\r")
        child.expect_exact("y\r\n")  # the terminal has echoed them
        has_typed.set()
        return call("record_progress", finished=["demo.helm"])

    server.replies(propose_after_the_keys, answer("Then nothing is marked."))
    child = spawn("chat")
    enter(child, "I looked at Helm")
    assert has_typed.wait(30)
    child.expect_exact("[y/N]")
    child.send("n\r")
    child.expect_exact("nothing is marked")
    assert not (home / "profile.json").exists()


@pytest.mark.parametrize("way_out", ["/quit", "q", "Cancel"])
def test_a_form_can_be_left(home, way_out):
    child = spawn()
    enter(child, "make me a plan for AZ-700")
    reply_to(child, "(?s)Make a study plan for AZ-700.*Deadline", way_out)
    child.expect("Left the form")
    finish(child)
    assert not (home / "plan.json").exists()


def test_an_offer_to_mark_items_asks_for_the_items_and_the_day(run):
    child = spawn()
    enter(child, "/plan AZ-700")
    enter(child, "i finished 2 and 3 yesterday")
    enter(child, "a")
    reply_to(child, r"Which.*\[2 3\]", "")
    reply_to(child, "On which day", "2024-05-03")
    reply_to(child, r"\[y/N\]", "y")
    finish(child)
    assert run("profile", "show").out.count("2024-05-03") == 2


# The answer to each question of a form. Any other question gets an empty line.
ANSWERS = {
    r"\[y/N\]": "y",
    "A subject, a problem.*: ": "helm",
    "Which: numbers.*: ": "demo.vpn",
    "Which: $": "a",
    "How much: ": "a",
    "plan's next module.*: ": "demo.vpn",
    "q: leave": "q",
    "an exam or a subject: ": "Kubernetes",
    "Its number.*: ": "1",
    "with commas: ": "AZ-700",
    "Hours a week.*: ": "3",
    "exam's code.*: ": "AZ-700",
    "For which day: ": "in ten weeks",
    "share link: ": "list.md",
    "Enter for none.*: ": "1",
    "Your level.*: ": "beginner",
    "0, 1 or 2.*: ": "1",
    r"\]: $": "",
}


def test_every_offer_of_the_whole_menu_can_be_completed(run, learn, tmp_path):
    def open_the_menu():
        enter(child, "azure")
        enter(child, "")
        child.expect("(?s)Type a letter.*Take back the last change")
        return re.findall(r"(?m)^([a-z])  (.{20})", re.sub(r"\x1b\[[\d;]*m", "", child.after))

    learn.guides["AZ-700"] = madeup.guide()
    madeup_lessons.serve(learn)
    (tmp_path / "list.md").write_text("- [x] Write DAX measures\n")
    run("plan", "AZ-700", "--save")
    run("done", "demo.helm")
    child = spawn(BROWSER="true")
    child.delaybeforesend = None
    titles = [title for _, title in open_the_menu()]
    assert len(titles) >= 20
    for title in titles:
        enter(child, next(letter for letter, shown in open_the_menu() if shown == title))
        shown = ""
        while index := child.expect([r"(?=\x1b\[\?2004h)", *ANSWERS]):
            shown += child.before
            reply = list(ANSWERS.values())[index - 1]
            child.send(reply if reply == "q" else f"{reply}\n")  # the reader takes single keys
            assert len(shown) < 50_000, (title, "the form asks again and again")
        shown += child.before
        assert not re.search("Error|Left the form|Not done", shown), (title, shown)
    finish(child)
