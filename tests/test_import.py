"""Starting from what the learner has already done."""

import json
from pathlib import Path

import pytest

from coursebot.catalog import parse
from coursebot.catalog.build import build_index
from tests import madeup
from tests.measure import imports
from tests.standins.model import answer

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
    report = run("profile", "import", "-", "--json", stdin="\r\n".join(lines)).json
    assert (report["added"], report["passed"]) == (4, ["AZ-900", "PL-300"])
    assert report["unmatched"] == ["AZ-104: Manage something", *["(a personal detail)"] * 3]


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
    report = run("profile", "import", "-", "--json", stdin="\n".join(lines)).json
    assert report["added"] == 0 and len(report["unmatched"]) > 200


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
    run("profile", "import", "-", stdin="AZ-700")
    assert (
        "az-700" not in search("network engineer")["slugs"]
        and "az-700" in search("AZ-700")["slugs"]
    )
    run("azure")
    assert '["AZ-700"]' in server.bodies[0]["input"][0]["content"]


@pytest.mark.parametrize("title", ["Siso 👩‍💻 ✅ x", "Foë Fädü-Geçtämä"])
def test_utf_8_is_never_read_as_another_encoding(run, title):
    Path("list.txt").write_text(title, "utf-8")
    assert run("profile", "import", "--json", "list.txt").json["unmatched"] == [title]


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
def test_lists_as_people_keep_them_add_nothing_false(change):
    index = build_index(parse.from_catalog_api(madeup.catalog()))
    results = list(imports.outcomes(imports.OWN_IMPORTS, index, TITLES, change))
    assert [result.text for result in results if not result.added <= result.true] == []
    assert imports.share_found(results) > 0.88


def test_no_mix_of_lines_finishes_an_entry_that_is_marked_otherwise(run, chance):
    done = ["- [x] {}", "{} - done", "✅ {}", "Finished {}"]
    not_done = [
        "- [ ] {}",
        "{} - in progress",
        "❌ {}",
        "{} (40%)",
        "not finished: {}",
        "{}: to do",
    ]
    others = ["", "# Done", "Done:", "To do", "---", "Week 2", "Title,Status", "| a | b |"]
    for _ in range(30):
        lines = [
            chance.choice(done).format(TITLES["A"]),
            chance.choice(not_done).format(TITLES["B"]),
        ]
        lines += chance.choices(others, k=3)
        chance.shuffle(lines)
        run("profile", "import", "-", stdin="\n".join(lines))
    assert run("profile", "show", "--json").json["completed"] == ["demo.dax"]


def test_the_screen_names_what_was_added_and_what_is_unfinished(run):
    text = "- [x] Write DAX measures\n- [ ] Run meetings\nExam AZ-700 failed"
    added, others = run("profile", "import", "-", stdin=text).out.split("Not marked as finished")
    assert "Write DAX measures" in added and "Run meetings" in others and "AZ-700" in others
    report = run("profile", "import", "-", "--json", stdin=text).json
    assert (report["unfinished"], report["passed"]) == (["Run meetings", "AZ-700"], [])


@pytest.mark.parametrize("suffix", ["md", "csv"])
def test_our_own_exports_come_back_exactly(learn, run, home, suffix):
    learn.guides["AZ-700"] = madeup.guide()
    run("profile", "import", "-", stdin="Plan virtual networks - done 2026-03-01\nAZ-900 passed")
    run("plan", "AZ-700", "--deadline", "in ten weeks", "--save")
    run("profile", "done", "demo.dns")
    run("status", "--export", f"plan.{suffix}")
    run("profile", "show", "--export", f"record.{suffix}")
    run("search", "AZ-700", "--export", f"found.{suffix}")
    original, imported = json.loads((home / "profile.json").read_bytes()), {}
    for name in ("found", "plan", "record"):
        run("profile", "clear", "--yes")
        run("profile", "import", f"{name}.{suffix}")
        profile = run("profile", "show", "--json").json
        imported[name] = profile["completed"] + profile["passed"]
    record = ["demo.vnets", "demo.dns", "AZ-900"]
    assert imported == {"found": [], "plan": ["demo.dns"], "record": record}
    assert json.loads((home / "profile.json").read_bytes()) == original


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
    outcome = run("profile", "import", "-", stdin=text)
    assert number not in outcome.out + outcome.err and "Passed exams: AZ-900" in outcome.out


def test_import_without_the_word_profile_gets_a_hint(run):
    assert "profile import" in run("import", "done.txt").err
    assert run("--json", "import", "data").json["question"] == "import data"
