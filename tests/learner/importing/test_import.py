"""Starting from what the learner has already done."""

import json
import re
from datetime import date, timedelta
from pathlib import Path
from urllib.parse import quote

import pexpect
import pytest

from coursebot.catalog import parse
from coursebot.catalog.build import build_index
from coursebot.learner.importing.date_column import read_date_column
from coursebot.learner.tracking.change import NOTHING_CHANGED
from tests import madeup
from tests.measure import imports
from tests.standins.model import answer
from tests.support import SAMPLE_2026, read_lines
from tests.terminal import reply_to, spawn

SHARE_ID = "s3cr3tshareid"
LINK = f"https://learn.microsoft.com/en-us/users/sam-1234/transcript/{SHARE_ID}"
PRIVATE = ("Sam Example", "sam@example.invalid", "9876543", "sam-1234", SHARE_ID)
TRANSCRIPT = {
    "userName": "sam-1234",
    "contactEmail": "sam@example.invalid",
    "modulesCompleted": [
        {
            "uid": "demo.helm",
            "title": "An older title",
            "completedOn": "2026-03-01T10:00:00.1234567+00:00",
        },
        {"uid": "old.dns", "title": "Older", "url": "/training/modules/dns/"},
        {"uid": "old.gone", "title": "A withdrawn module"},
        None,
    ],
    "learningPathsCompleted": [{"uid": "demo.analytics"}],
    "certificationData": {
        "mcid": "9876543",
        "legalName": "Sam Example",
        "passedExams": [{"examNumber": "AZ-700"}, {"examNumber": "483", "examTitle": "C#"}],
    },
}
REPORT = {
    "added": 3,
    "already": 0,
    "unmatched": ["A withdrawn module", "Exam 483: C#"],
    "unfinished": [],
    "other_lines": [],
    "passed": ["AZ-700"],
}


@pytest.mark.parametrize(
    "source", [LINK, f"https://learn.microsoft.com/transcript/share/{SHARE_ID}?x=1", "saved.json"]
)
def test_a_transcript_can_be_imported_again_and_nothing_private_is_kept(learn, run, home, source):
    learn.transcripts[SHARE_ID] = TRANSCRIPT
    Path("saved.json").write_text(json.dumps(TRANSCRIPT), "utf-16")
    first, again = (run("profile", "import", source, *flag) for flag in (["--json"], []))
    assert (
        first.json == REPORT and "Added 0 finished items. Already in your profile: 3" in again.out
    )
    stored = "".join(file.read_text("latin-1") for file in home.rglob("*") if file.is_file())
    assert [word for word in PRIVATE if word in stored + first.err + again.out + again.err] == []
    assert len(run("profile", "show", "--json").json["completed"]) == 5


@pytest.mark.parametrize(
    ("link", "code"),
    [(LINK, 1), ("https://learn.microsoft.com/en-us/users/sam-1234/transcript", 2)],
)
def test_a_link_that_fails_points_to_the_list_and_is_not_shown(run, link, code):
    outcome = run("profile", "import", link)
    assert outcome.code == code and "text file" in outcome.err
    assert [word for word in PRIVATE if word in outcome.err] == []


def test_a_share_link_in_a_question_reaches_no_model_and_no_trace(server, run):
    server.replies(answer("Hm."), answer("Hm."))
    outcome = run("--trace", f"see {LINK}")
    assert SHARE_ID not in outcome.out + outcome.err + json.dumps(server.bodies)


def test_a_site_from_a_local_env_file_gets_no_share_link(learn, run):
    Path(".env").write_text(f"COURSEBOT_SITE_URL={learn.url}")
    assert run("profile", "import", LINK).code == 3 and not learn.requests


def test_a_list_as_people_paste_it(run, chance):
    frames = [
        "{}",
        "- {}",
        "3. {}",
        '"{}"',
        "{}\t2026-03-01\t30 min",
        '2026-03-01,"{}"',
        " {} ",
    ]
    entries = [
        "write dax MEASURES",
        "https://learn.microsoft.com/de-de/training/modules/vpn/2-unit",
        "demo.helm",
    ]
    lines = [chance.choice(frames).format(entry) for entry in entries]
    lines += [
        "",
        "[Pods](https://learn.microsoft.com/training/modules/pods/)",
        "az 900",
        "Exam PL-300: Data Analyst",
    ]
    lines += ["AZ-104: Manage something", "Legal name", "Sam Example", "sam@example.invalid"]
    outcome = run("profile", "import", "-", "--take", "all", "--json", stdin="\r\n".join(lines))
    report = outcome.json
    assert (report["added"], report["passed"]) == (4, ["AZ-900", "PL-300"])
    assert report["unfinished"] == ["AZ-104"]
    assert report["other_lines"] == [9, 10, 11] and not any(w in outcome.out for w in PRIVATE)


def test_any_line_is_matched_or_reported(run, chance):
    pieces = [
        '"',
        ",",
        "\t",
        "\0",
        "AZ-900",
        "exam",
        "https://",
        "[",
        "](",
        "|",
        "é",
        "helm",
        " ",
        "1.",
    ]
    lines = ["x" + "".join(chance.choices(pieces, k=6)) for _ in range(300)]
    report = run("profile", "import", "-", "--take", "none", "--json", stdin="\n".join(lines)).json
    numbers = {each["line_number"] for each in report["candidates"]}
    assert len(numbers) + len(report["unmatched"]) + len(report["other_lines"]) == len(lines)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"x" * 20_000_001, "20 MB"),
        (json.dumps(TRANSCRIPT).encode()[:90], "damaged"),
        (b'{"modulesCompleted": [' + b"{}," * 200_000 + b"{}]}", "100,000 entries"),
    ],
    ids=["large", "cut", "many"],
)
def test_a_file_that_cannot_be_used_changes_nothing(run, home, content, words):
    Path("file").write_bytes(content)
    outcome = run("profile", "import", "file")
    assert outcome.code == 2 and words in outcome.err and "sam" not in outcome.err
    assert not (home / "profile.json").exists()


def test_a_passed_exam_is_not_recommended_again_and_the_model_knows_of_it(server, run, search):
    assert "az-700" in search("network engineer")["slugs"]
    run("profile", "import", "-", "--take", "all", stdin="AZ-700")
    assert (
        "az-700" not in search("network engineer")["slugs"]
        and "az-700" in search("AZ-700")["slugs"]
    )
    run("azure")
    assert '["AZ-700"]' in server.bodies[0]["input"][0]["content"]


@pytest.mark.parametrize("words", ["Siso 👩‍💻 ✅ x", "Foë Fädü-Geçtämä"])
def test_utf_8_is_never_read_as_another_encoding(run, words):
    Path("list.txt").write_text(line := f"AZ-900 {words}", "utf-8")
    report = run("profile", "import", "--json", "--take", "none", "list.txt").json
    assert report["candidates"][0]["line"] == line


@pytest.mark.parametrize("around", ["```json\n{}\n```", "// saved today\n{}"])
def test_a_pasted_reply_is_a_transcript_and_its_name_is_not_shown(run, around):
    reply = {"userName": "Ada Lovelace", "modulesCompleted": [{"uid": "demo.helm"}]}
    Path("reply.txt").write_text(around.format(json.dumps(reply, indent=1)))
    outcome = run("profile", "import", "--json", "reply.txt")
    assert outcome.json["added"] == 1 and "Ada" not in outcome.out + outcome.err


def test_an_empty_list_gets_a_warning(run):
    Path("list.txt").write_text("\n")
    assert "The list is empty" in run("profile", "import", "list.txt").err


TITLES = {"A": "Write DAX measures", "B": "Plan virtual networks", "C": "Loops in C#"}


@pytest.mark.parametrize(
    "change",
    [str, str.upper, lambda text: text.replace("\n", " \r\n")],
    ids=["as it is", "upper case", "CRLF"],
)
def test_the_entries_of_lists_as_people_keep_them_are_found(change):
    index = build_index(parse.from_catalog_api(madeup.catalog()))
    results = list(imports.outcomes(imports.OWN_IMPORTS, index, TITLES, change))
    assert [result.text for result in results if not result.true <= result.found] == []


@pytest.mark.slow
def test_no_file_records_anything_without_take(run, home, monkeypatch):
    if not imports.IMPORTS.exists():
        pytest.skip("the lists are not in ../shared")
    monkeypatch.setenv("COURSEBOT_CATALOG_URL", str(SAMPLE_2026))
    found = true = 0
    for case in read_lines(imports.IMPORTS):
        outcome = run("profile", "import", "-", stdin=case["text"])
        assert outcome.code == 2 and "--take" in outcome.err
        names = {each["code"] or each["title"] for each in candidates(run, case["text"])}
        found += len(names.intersection(case["finished"] + case["passed"]))
        true += len(case["finished"] + case["passed"])
    assert found / true >= 0.95 and not (home / "profile.json").exists()


def candidates(run, text):
    return run("profile", "import", "-", "--take", "none", "--json", stdin=text).json["candidates"]


DAX, VNETS = "Write DAX measures", "Plan virtual networks"
DAX_LINK = "https://learn.microsoft.com/en-us/training/modules/dax/"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("AZ-104,2026-11-02,650", {"AZ-104": False}),
        ("Exam,Cost\nAZ-104,750", {"AZ-104": False}),
        ("I passed the AZ-900 and AWS CCP exams", {"AZ-900": False}),
        ("Note: AZ-104 passed", {"AZ-104": False}),
        (f"- [x] {DAX}<br>", {DAX: True}),
        (f"- [x] [{DAX}](./notes/az-104.md)", {DAX: True}),
        (f"- [x] _{DAX}_<br>- [ ] **{VNETS}**", {DAX: True, VNETS: False}),
        (f"[x] {DAX} [ ] {VNETS}", {DAX: True, VNETS: False}),
        (f"| {DAX}<br>(55 min) | ✅ |\n| {VNETS} | |", {DAX: True, VNETS: False}),
        (f"- [x] AZ-104: {DAX}", {DAX: True, "AZ-104": False}),
        (f'<li><input type="checkbox" checked> <a href="{DAX_LINK}">one</a></li>', {DAX: True}),
        (f"see {DAX_LINK}?WT.mc_id=x&ns-enrollment-type=Collection#top.", {DAX: False}),
        (f"https://mail.example/?url={quote(DAX_LINK, safe='')}&data=1", {DAX: False}),
        (f"{'many words ' * 3000}and then {DAX}, for AZ-900.", {DAX: False, "AZ-900": False}),
        (f'Title,State\n"Write DAX\nmeasures",✔\n"{VNETS}",', {DAX: True, VNETS: False}),
        (f'Title,State\n5" disks,x\n{DAX},\n3" disks ✔,x', {DAX: False}),
        ("Course AZ-104T00", {}),
    ],
    ids=lambda value: str(value)[:40],
)
def test_entries_are_found_wherever_they_stand(run, home, text, expected):
    assert {c["code"] or c["title"]: c["ticked"] for c in candidates(run, text)} == expected
    assert run("profile", "import", "-", stdin=text).code == (2 if expected else 0)
    assert not (home / "profile.json").exists()


@pytest.mark.parametrize(
    ("text", "take"),
    [
        (f"Title,Status\n{DAX},Complete\n{VNETS},Incomplete", "complete"),
        (f"Title;Status\r\n{DAX};Completed\r\n{VNETS};Not completed", "Completed"),
        (f"| {DAX} | **done** |\n| {VNETS} | not done |", "done"),
        (f'Title,Note,Percent\n{DAX},"one\ntwo",100\n{VNETS},,10', "100"),
        (f"- {DAX} - done\n- {VNETS} - abandoned", "done"),
        (f"🟢 {DAX}\n🟡 {VNETS}", "🟢"),
        (f"- [X] {DAX}\n- [ ] {VNETS} ✅", "ticked"),
    ],
)
def test_take_records_only_the_marked_entries(run, text, take):
    assert run("profile", "import", "-", "--take", take, stdin=text).code == 0
    assert run("profile", "show", "--json").json["completed"] == ["demo.dax"]


def test_the_people_in_a_table_can_be_chosen_but_are_never_shown(run):
    text = (
        f"Name,Email,Module\nAda Byron,ada@example.invalid,{DAX}\nBo Li,bo@example.invalid,{VNETS}"
    )
    outcome = run("profile", "import", "-", "--take", "Ada Byron", "--json", stdin=text)
    assert outcome.json["added"] == 1 and not re.search("Ada|Bo Li|@", outcome.out + outcome.err)


def test_the_screen_names_what_was_added_and_what_was_not(run):
    text = "My list\n- [x] Write DAX measures\n- [ ] Run meetings\nAZ-700 failed\nRun a lost thing"
    refusal = run("profile", "import", "-", stdin=text)
    assert refusal.code == 2 and "3 entries (1 ticked)" in refusal.err
    out = run("profile", "import", "-", "--take", "ticked", stdin=text).out
    for words in ("- Write DAX measures", "not recorded: 2", "- Run a lost thing", "1 line: 1"):
        assert words in out
    report = run("profile", "import", "-", "--take", "ticked", "--json", stdin=text).json
    assert (report["unfinished"], report["passed"]) == (["Run meetings", "AZ-700"], [])


@pytest.mark.parametrize("suffix", ["md", "csv"])
def test_our_own_exports_come_back_exactly(learn, run, home, suffix):
    learn.guides["AZ-700"] = madeup.guide()
    run("done", "demo.vnets", "--date", "2026-03-01")
    run("done", "AZ-900", "--date", "2026-02-01")
    run("plan", "AZ-700", "--deadline", "in ten weeks", "--save")
    run("done", "demo.dns")
    run("status", "--export", f"plan.{suffix}")
    run("profile", "show", "--export", f"record.{suffix}")
    run("search", "AZ-700", "--export", f"found.{suffix}")
    original, imported = json.loads((home / "profile.json").read_bytes()), {}
    for name in ("found", "plan", "record"):
        run("profile", "clear", "--yes")
        run("profile", "import", f"{name}.{suffix}", *["--take", "ticked"] * (suffix == "md"))
        profile = run("profile", "show", "--json").json
        imported[name] = profile["completed"] + profile["passed"]
    record = ["demo.vnets", "demo.dns", "AZ-900"]
    assert imported == {"found": [], "plan": ["demo.dns"], "record": record}
    assert suffix == "md" or json.loads((home / "profile.json").read_bytes()) == original


def test_a_transcripts_day_is_stored_and_an_exam_can_be_taken_back(run):
    Path("saved.json").write_text(json.dumps(TRANSCRIPT))
    run("profile", "import", "saved.json")
    assert run("done", "--undo", "az-700").code == 0
    run("profile", "show", "--export", "record.csv")
    rows = Path("record.csv").read_text("utf-8-sig").splitlines()
    assert rows[1].endswith(",70,2026-03-01") and not any("AZ-700" in row for row in rows)


@pytest.mark.parametrize("number", ["H123-4567", "4F2A9C-77B1E0", "990123456", "f8a3b2c1d9e07645"])
def test_a_credential_number_is_never_printed(run, number):
    names = ("AZ-900", "Microsoft Certified: Pipeline Design Associate")
    text = "\n".join(f"{name}\t{number}\t2025-01-13" for name in names)
    outcome = run("profile", "import", "-", "--take", "none", stdin=text)
    assert number not in outcome.out + outcome.err and "AZ-900" in outcome.out


def test_import_without_the_word_profile_gets_a_hint(run):
    assert "profile import" in run("import", "done.txt").err
    assert run("--json", "import", "data").json["question"] == "import data"


@pytest.mark.parametrize("mark", ["Completed.", " COMPLETED ", "\uff23ompleted"])
def test_a_mark_counts_however_it_is_typed(run, mark):
    text = f"Title,Status\nWrite DAX measures,{mark}\nRun meetings,Not completed\n"
    assert (
        run("profile", "import", "-", "--take", "Completed", "--json", stdin=text).json["added"]
        == 1
    )


def test_our_own_export_may_have_its_columns_in_another_order(run):
    text = "date,title,minutes,url\n2026-01-05,Write DAX measures,65,\n"
    assert run("profile", "import", "-", "--json", stdin=text).json["added"] == 1


def imported(run, text, take=None):
    return run("profile", "import", "-", *(["--take", take] if take else []), stdin=text)


def shown(run, field):
    return run("profile", "show", "--json").json[field]


def stored(home):
    return json.loads((home / "profile.json").read_bytes())


EXAM_LINK = "https://learn.microsoft.com/en-us/credentials/certifications/exams/az-104/"
NO_PASSES = [
    "- [x] Book exam AZ-104",
    "- [x] Failed AZ-104",
    "- [x] AZ-104 - Completed",
    "- [x] not AZ-104",
    "- [x] AZ-104 test",
    "- [x] AZ-104 不合格",
    "- [x] AZ-104?",
    "- [ ] AZ-104",
    "❌ AZ-104",
    "- [x] ~~AZ-104~~",
    "- [x] AZ-104<br>failed",
    f"- [x] [Book it]({EXAM_LINK})",
    f"- [x] {EXAM_LINK}practice/assessment",
    "Exam,Status,Score\nAZ-104,Completed,610",
    "AZ-104,2026-11-02,650",
    f"# Booked\n- [x] [Exam AZ-104]({EXAM_LINK}) (finished 2026-03-01)",
    f"# Passed\n- [x] [Exam AZ-104]({EXAM_LINK}) (finished 2199-03-01)",
    "title,url,minutes,date\nExam AZ-104,,,2199-03-01",
    "title,url,minutes,date\nExam AZ-104,,,failed",
    "week,date,title,url,minutes,done\n1,2026-03-01,Exam AZ-104,,,yes",
]


@pytest.mark.parametrize("text", NO_PASSES)
def test_a_line_that_says_more_than_an_exams_name_is_no_pass(run, home, text):
    for take in ("ticked", "Completed", "all"):
        assert "coursebot done AZ-104" in imported(run, text, take).out
    assert not (home / "profile.json").exists()


@pytest.mark.parametrize(
    "line",
    [
        "- [x] AZ-104",
        "3. **az 104** ✔️",
        '"Exam AZ-104: Microsoft Azure Administrator",,',
        "Microsoft Certified: Azure Administrator Associate (AZ-104)",
        f"- [x] [AZ-104]({EXAM_LINK})",
        EXAM_LINK,
    ],
)
def test_an_exam_alone_on_its_line_is_passed_by_all_but_by_no_mark(run, line):
    for take in ("ticked", "[x]", "Exam AZ-104"):
        imported(run, line, take)
    assert shown(run, "passed") == []
    assert "done AZ-104" not in imported(run, line, "all").out
    assert shown(run, "passed") == ["AZ-104"]


@pytest.mark.parametrize("take", ["ticked", "all", "yes"])
@pytest.mark.parametrize("suffix", ["md", "csv"])
def test_the_ticked_steps_of_our_own_plan_pass_no_exam(learn, run, suffix, take):
    learn.guides["AZ-700"] = madeup.guide()
    run("plan", "AZ-700", "--deadline", "in ten weeks", "--save", "--export", f"plan.{suffix}")
    text = Path(f"plan.{suffix}").read_text("utf-8").replace("[ ]", "[x]").replace(",no", ",yes")
    assert "Book exam AZ-700" in text
    assert "coursebot done AZ-700" in imported(run, text, take).out
    assert shown(run, "passed") == []


@pytest.mark.parametrize(
    ("reply", "passed"), [("ticked", []), ("done", []), ("all", []), ("1", ["AZ-700"])]
)
def test_on_a_terminal_only_its_number_and_a_yes_pass_such_an_exam(run, reply, passed):
    Path("list.md").write_text("- [x] Sit AZ-700 - done\n")
    child = spawn("profile", "import", "list.md")
    reply_to(child, "Enter for none", reply)
    if passed:
        reply_to(child, "Have you passed AZ-700", "y")
    else:
        child.expect("done AZ-700")
    child.expect(pexpect.EOF)
    assert child.wait() == 0 and shown(run, "passed") == passed


@pytest.mark.parametrize(
    ("line", "added"),
    [
        ("{} - Not completed", 0),
        ("{} - not-completed", 0),
        ("{} (to be completed)", 0),
        ("{} - completed half", 0),
        ("{} - Completed: no", 0),
        ("{} - Completed?", 0),
        ("{} - **Not** completed", 0),
        ("<li>{}<br><b>Not</b> completed</li>", 0),
        ("Not completed: {}", 0),
        (f"- {{}} - Completed; {VNETS} - Not completed", 0),
        ("{} - Completed", 1),
        ("1. {} completed.", 1),
        ("- [x] {} (**Completed**, 30 min)", 1),
        ("{} — Status: Completed ✅", 1),
        ("<li>{}<br>Completed</li>", 1),
        ("Completed: {}", 1),
        (f"- Completed: {{}}, {VNETS}", 2),
    ],
)
def test_a_mark_is_a_whole_part_of_its_line(run, line, added):
    imported(run, line.format(DAX), "Completed")
    assert len(shown(run, "completed")) == added


@pytest.mark.parametrize(
    "form",
    [
        *["%Y-%m-%d", "%Y/%m/%d", "%Y-%m-%d 00:00:00", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y"],
        *["%d-%m-%Y", "%m/%d/%y", "%d.%m.%y", "%y/%m/%d", "%m/%d/%Y 12:00 AM", "%d-%b-%y"],
        *["%d %B %Y", "%A, %B %d, %Y"],
    ],
)
def test_a_column_of_dates_never_loses_the_true_day(chance, form):
    for _ in range(30):
        days = [date(2020, 1, 1) + timedelta(chance.randrange(2000)) for _ in range(3)]
        read = read_date_column(day.strftime(form) for day in days)
        assert all(day in read[day.strftime(form)] for day in days)
        if "%Y" in form and any(day.day > 12 for day in days):
            assert all(read[day.strftime(form)] == [day] for day in days)


def with_dates(*dates):
    rows = (f"{title},,,{day}" for title, day in zip((DAX, VNETS), dates, strict=True))
    return "\n".join(["title,url,minutes,date", *rows])


@pytest.mark.parametrize(
    "dates",
    [
        ("25/03/2026", "04/03/2026"),
        ("3/25/2026", "3/4/2026"),
        ("25.03.2026", "4.3.2026"),
        ("3/25/26", "3/4/26"),
    ],
)
def test_one_date_settles_the_order_of_its_column(run, home, dates):
    assert "Dates that" not in imported(run, with_dates(*dates)).out
    assert stored(home)["finished_on"] == {"demo.dax": "2026-03-25", "demo.vnets": "2026-03-04"}


@pytest.mark.parametrize(
    ("written", "words"),
    [
        ("04/03/2026", "could be 2026-03-04 or 2026-04-03"),
        ("March 2026", "cannot be read"),
        ("31/02/2026", "cannot be read"),
        ("#####", "cannot be read"),
        ("2199-03-04", "is in the future"),
    ],
)
def test_a_date_that_is_not_used_is_reported_and_can_be_added_later(run, home, written, words):
    assert f'line 3: "{written}" {words}' in imported(run, with_dates("2026-03-25", written)).out
    assert stored(home)["finished_on"] == {"demo.dax": "2026-03-25"}
    assert "undo" in imported(run, with_dates("2026-03-25", "2026-03-04")).out
    assert stored(home)["finished_on"]["demo.vnets"] == "2026-03-04"


def test_a_column_with_both_orders_settles_nothing():
    read = read_date_column(["25/03/2026", "3/26/2026", "04/03/2026"])
    assert [len(days) for days in read.values()] == [1, 1, 2]


@pytest.mark.parametrize("suffix", ["md", "csv"])
def test_export_and_import_keep_every_renewal(run, home, suffix):
    for day in ("2024-03-01", "2024-12-05", "2025-11-20"):
        run("done", "AZ-700", "--date", day)
    run("done", "PL-300")
    renewals = run("status", "--json").json["renewals"]
    assert {"code": "AZ-700", "due": "2027-03-01"} in renewals
    run("profile", "show", "--export", f"record.{suffix}")
    run("profile", "clear", "--yes")
    heading, *lines = Path(f"record.{suffix}").read_text("utf-8").splitlines()
    imported(run, "\n".join([heading, *reversed(lines)]), "ticked")
    after = run("status", "--json").json["renewals"]
    assert sorted(after, key=str) == sorted(renewals, key=str)


def test_an_exams_day_that_contradicts_the_profile_is_reported(run, home):
    run("done", "AZ-700", "--date", "2026-03-01")
    outcome = imported(run, "title,url,minutes,date\nExam AZ-700,,,2026-03-05")
    assert "done AZ-700 --date 2026-03-05" in outcome.out
    assert stored(home)["exam_days"] == {"AZ-700": ["2026-03-01"]}


@pytest.mark.parametrize("suffix", ["md", "csv"])
def test_an_import_that_changes_nothing_says_so_and_adds_no_undo_step(run, suffix):
    run("done", "demo.analytics")
    run("done", "AZ-700")
    run("profile", "show", "--export", f"record.{suffix}")
    outcome = run("profile", "import", f"record.{suffix}", "--take", "ticked")
    assert NOTHING_CHANGED in outcome.err and "undo" not in outcome.out
    assert "Nothing changed" in imported(run, VNETS, "none").err
    run("undo")
    assert shown(run, "passed") == [] and "demo.dax" in shown(run, "completed")


@pytest.mark.parametrize(
    "frame", ["{}", "{} - Training | Microsoft Learn", "- [x] {} - Training | Microsoft Learn"]
)
@pytest.mark.parametrize("prefix", ["", "AZ-104: "])
def test_a_browsers_title_and_a_title_without_its_code_import(run, monkeypatch, frame, prefix):
    catalog = madeup.catalog()
    catalog["learningPaths"].append(madeup.path("tidy", "AZ-104: Keep a tenant tidy", ["entra"]))
    Path("catalog.json").write_text(json.dumps(catalog))
    monkeypatch.setenv("COURSEBOT_CATALOG_URL", str(Path("catalog.json").absolute()))
    lines = [frame.format(f"{prefix}Keep a tenant tidy"), frame.format(DAX)]
    imported(run, "\n".join(lines), "all")
    assert shown(run, "completed") == ["demo.tidy", "demo.entra", "demo.dax"]
    assert shown(run, "passed") == []


@pytest.mark.parametrize("above", ["sep=,", "My training\n", "Training,,,\nSaved in March,,,"])
def test_our_own_csv_may_have_lines_above_its_header(run, home, above):
    imported(run, f"{above}\ntitle,url,minutes,date\n{DAX},,,25/03/2026\nExam AZ-700,,,1/3/2026")
    assert stored(home)["finished_on"] == {"demo.dax": "2026-03-25", "AZ-700": "2026-03-01"}


def test_our_own_csv_with_an_added_column_needs_a_choice_and_keeps_its_dates(run, home):
    rows = [f"{DAX},,,25/03/2026,ok", f"{VNETS},,,,Ada Byron", "Exam AZ-700,,,1/3/2026,ok"]
    text = "\n".join(["title,url,minutes,date,note", *rows])
    assert imported(run, text).code == 2
    assert "Ada" not in imported(run, text, "none").out
    assert "done AZ-700" in imported(run, text, "ok").out
    assert (stored(home)["finished_on"], shown(run, "passed")) == ({"demo.dax": "2026-03-25"}, [])
