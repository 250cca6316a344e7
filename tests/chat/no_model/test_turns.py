"""With no model a line is an example sentence, gets offers, or is a search.

How often a line is read rightly is judged on whole sets, in test_real_catalog_scores.py.
"""

import re

import pytest

from coursebot.catalog import examples
from coursebot.chat.no_model.slots import slots_of
from tests import madeup, madeup_lessons
from tests.support import LESSON_QUESTION


@pytest.fixture(
    autouse=True, params=["by words", pytest.param("by meaning", marks=pytest.mark.slow)]
)
def with_and_without_the_encoder(request):
    if request.param == "by meaning":
        request.getfixturevalue("meaning")


def calls(run, *questions):
    turns = run("chat", "--json", stdin="\n".join(questions)).lines
    return [turn["calls"][0] if turn["calls"] else None for turn in turns]


def last_turn(run, *lines):
    return run("chat", "--json", stdin="\n".join(lines)).lines[-1]


def offered(turn):
    return [offer["command"] for offer in turn["offers"]]


def after_kubernetes(run, *lines):
    return run("chat", "--json", stdin="\n".join(["kubernetes", *lines])).lines


def test_the_lessons_question_is_answered_and_says_that_no_model_was_used(run):
    turn = run("--json", LESSON_QUESTION).json
    assert (turn["provider"], turn["model"]) == ("none", None)
    assert turn["calls"][0]["arguments"] == {"query": LESSON_QUESTION, "level": "beginner"}
    assert "1. Introduction to Cloud Infrastructure: Describe cloud concepts" in turn["answer"]
    assert "No model was used" in turn["answer"] and "coursebot setup" in turn["answer"]


def test_provider_none_forces_it(server, run):
    assert run("--provider", "none", "helm").code == 0 and not server.requests


@pytest.mark.parametrize(
    ("line", "limits"),
    [
        ("Kubernetes in under an hour", {"max_minutes": 60}),
        ("I only have 20 mins for DAX", {"max_minutes": 20}),
        ("helm, an hour and a half max", {"max_minutes": 90}),
        ("DAX, no more than 2 hours", {"max_minutes": 120}),
        ("DAX, more than 2 hours", {}),
        ("at least an hour of DAX", {}),
        ("loops without C#", {"exclude": "C#"}),
        ("no code apps", {}),
        ("functional programming in Haskell", {}),
        ("machine learning, not Azure", {"exclude": "Azure"}),
        ("I don't have Power BI, only Excel", {"exclude": "Power BI"}),
        ("I must sort our support tickets, but I don't want AI for that", {"exclude": "AI"}),
        ("an advanced learning path on Power BI", {"level": "advanced"}),
        ("Every Monday I spend three hours copying numbers from emails into a spreadsheet", {}),
    ],
)
def test_a_line_is_a_search_with_its_slots_as_limits(run, line, limits):
    (made,) = calls(run, line)
    query = made["arguments"].pop("query")
    assert (made["name"], made["arguments"]) == ("search_courses", limits)
    assert limits.get("exclude", "\0") not in query


def test_nothing_fits_gives_the_browse_link(run):
    assert "/training/browse/?terms=sourdough" in run("--quiet", "sourdough").out


def test_follow_ups_keep_the_subject_and_the_earlier_limits(run):
    lines = "kubernetes", "something harder", "under an hour", "shorter", "not Helm", "DAX"
    *made, new = (call["arguments"] for call in calls(run, *lines))
    assert {arguments["query"] for arguments in made} == {"kubernetes"}
    assert made[-1] == {
        "query": "kubernetes",
        "level": "intermediate",
        "max_minutes": 34,
        "exclude": "Helm",
    }
    assert new == {"query": "DAX"}


def test_a_follow_up_with_nothing_before_it_gets_offers(run):
    turn = run("--json", "shorter").json
    assert turn["calls"] == [] and "cannot be done yet" in turn["answer"] and turn["offers"]


def test_a_follow_up_keeps_the_exam(run):
    lines = "What is on AZ-700?\nI'm weak on networking\nmake me a plan"
    _, weak, plan = run("chat", "--json", stdin=lines).lines
    assert offered(weak)[0].startswith("/ready AZ-700")
    assert plan["calls"][0]["result"]["exams"] == ["AZ-700"]


@pytest.mark.parametrize("line", ["tell me more about 2", "and the second one?", "the last one"])
def test_an_item_by_number_or_ordinal(run, line):
    found, details = (turn["calls"][0]["result"] for turn in after_kubernetes(run, line))
    assert details["uid"] == found["courses"][-1 if "last" in line else 1]["uid"]


@pytest.mark.parametrize("line", ["more", "others?", "what else"])
def test_more_gives_results_that_were_not_seen(run, line):
    pages = [call["result"]["courses"] for call in calls(run, "azure", line, line)]
    uids = [course["uid"] for page in pages for course in page]
    assert len(pages[1]) == 5 and pages[2] and len(set(uids)) == len(uids)


@pytest.mark.parametrize(
    ("line", "reply"),
    [
        ("I finished the first one", "/done 1"),
        ("do I get a certificate?", "badge"),
        ("open 1", "/info 1 --open"),
        ("thanks a lot", "welcome"),
        ("help", "menu"),
        ("is it free?", "are free"),
        ("which is better, 1 or 2?", "model"),
    ],
)
def test_a_reply_keeps_the_topic(run, line, reply):
    first, replied, plan = after_kubernetes(run, line, "make me a plan")
    assert reply in replied["answer"]
    assert plan["calls"][0]["arguments"]["goals"] == ["kubernetes"]
    assert ["No model" in turn["answer"] for turn in (first, replied, plan)] == [True, False, False]


@pytest.mark.parametrize("line", ["I finished the first one", "I haven't finished 1", "save it"])
def test_no_line_writes_without_a_yes(run, home, line):
    assert len(run("chat", "--json", stdin=f"plan AZ-700\n{line}\n\n").lines) == 2
    assert not (home / "profile.json").exists() and not (home / "plan.json").exists()


@pytest.mark.parametrize("line", ["I haven't finished 1", "don't save it", "I did not pass AZ-700"])
def test_what_is_denied_is_not_even_proposed(run, home, line):
    run("chat", "--yes", stdin=f"plan AZ-700\n{line}")
    assert not (home / "profile.json").exists() and not (home / "plan.json").exists()


@pytest.mark.parametrize(
    "line",
    ["bye", "exit", "Thanks, goodbye!", "That's all", "ok that's it", "see you later", "bye then"],
)
def test_goodbye_leaves(run, line):
    assert len(after_kubernetes(run, line, "dax")) == 1


@pytest.mark.parametrize(
    "line", ["exit codes", "is that all?", "that can't be all of them", "I want to see it"]
)
def test_a_line_that_only_has_words_of_a_goodbye_does_not_leave(run, line):
    assert len(after_kubernetes(run, line, "dax")) == 3


def test_a_plan_on_the_starter_list(run):
    plan = run("--json", "--offline", "study plan for AZ-104").json["calls"][0]["result"]
    assert (plan["exams"], plan["hours_per_week"], len(plan["weeks"])) == (["AZ-104"], 5, 4)


@pytest.mark.parametrize(
    ("pace", "hours"),
    [("30 minutes a day", 3.5), ("2,5 hours a week", 2.5), ("1 1/2 hours a week", 1.5)],
)
def test_a_pace_is_taken_from_the_line(run, pace, hours):
    assert calls(run, f"plan AZ-700 at {pace}")[0]["result"]["hours_per_week"] == hours


def test_no_date_is_read_from_a_line(run):
    turn = run("--json", "make me a plan for AZ-700, my exam is on 3 May 2199").json
    assert turn["calls"] == [] and offered(turn)[0] == "/plan AZ-700"


def test_a_change_keeps_the_rest_of_the_last_plan(run):
    lines = '/plan AZ-700 --skip DNS --deadline "in ten weeks"\nmake it 3 hours a week'
    first, last = run("chat", "--json", stdin=lines).lines
    plan = last["calls"][0]["result"]
    assert (plan["deadline"], plan["hours_per_week"]) == (first["deadline"], 3)
    assert "demo.dns" not in str(plan["weeks"]) and "demo.vpn" in str(plan["weeks"])


def test_a_plan_for_all_of_them_takes_each_item(run):
    made = calls(run, "azure", "plan all of them")[1]
    assert made["arguments"]["goals"] == ["1, 2, 3, 4, 5"]


def test_every_action_has_examples_and_no_sentence_has_two_actions():
    sentences = [s.lower() for action in examples.actions().values() for s in action.sentences]
    assert len(set(sentences)) == len(sentences)
    assert all(len(action.sentences) >= 3 for action in examples.actions().values())


@pytest.mark.parametrize(
    "line", ["I want to learn Helm", "Helm", "governance", "easy networks", "advanced DAX", "blobs"]
)
def test_a_first_line_that_names_a_subject_is_searched(run, line):
    assert calls(run, line)[0]["name"] == "search_courses"


@pytest.mark.parametrize("line", ["I want to learn Docker", "Docker", "easy networking"])
def test_a_subject_is_searched_also_after_a_plan(run, line):
    assert calls(run, "plan AZ-700", line)[1]["name"] == "search_courses"


@pytest.mark.parametrize(
    ("line", "start"),
    [
        ("did 2 and 3 last night as well", "/done 2 3"),
        ("i finished 2 and 3 yesterday", "/done 2 3"),
        ("make me a plan, i work 4 on 4 off", "/plan AZ-700"),
        (
            "i need az-305 by end of april and sc-500 by june, about 4 hrs a week",
            '/plan "AZ-305, SC-500"',
        ),
        ("drop 3", "/plan AZ-700 --skip 3"),
        ("take out the advanced one", "/plan AZ-700 --skip"),
        ("add that to my plan", '/plan "AZ-700, '),
        (
            "failed it today. got 610. networking and storage were the worst",
            "/ready AZ-700 --failed",
        ),
        ("when do i need to renew az-104", "/status"),
        ("i have my old progress in notes.md", "/profile import"),
        ("i want a cloud job", "/careers"),
        ("give me a practice test", "/info AZ-700"),
    ],
)
def test_a_line_that_seems_to_ask_for_an_action_runs_nothing_and_offers_it(run, line, start):
    turn = last_turn(run, "plan AZ-700", line)
    assert turn["calls"] == []
    assert any(command.startswith(start) for command in offered(turn)[:3]), offered(turn)
    assert any(command.startswith("/search") for command in offered(turn))


@pytest.mark.parametrize("line", ["guardalo", "que tengo que estudiar hoy?"])
def test_another_language_gets_offers_and_the_reason(run, line):
    turn = last_turn(run, "plan AZ-700", line)
    assert turn["offers"] and "only English" in turn["answer"]


def test_with_no_terminal_the_offers_are_printed_as_commands(run):
    assert "coursebot careers" in run("i want a cloud job").out
    assert "/careers" in run("chat", stdin="i want a cloud job").out


@pytest.mark.parametrize(
    "line",
    [
        "I did 1 yesterday",
        "I finished 2 and 40",
        "I finished those two",
        "I passed AZ-900 and DP-900 last year",
        "I cleared AZ-700 yesterday",
        "I passed AZ-900, now plan AZ-700",
        "plan 40",
    ],
)
def test_no_line_runs_with_a_part_of_its_meaning_dropped(run, home, line):
    turn = run("chat", "--json", "--yes", stdin=f"plan AZ-700\n{line}").lines[-1]
    assert turn["calls"] == [] and turn["offers"] and not (home / "profile.json").exists()


def test_no_sentence_that_records_at_once_has_a_second_exam():
    for name in ("passed", "failed", "booked", "score"):
        for sentence in examples.actions()[name].sure_sentences:
            assert len(slots_of(sentence).exams) <= 1, sentence


def test_the_last_search_can_be_shown_again_or_asked_for_its_certifications(run):
    lines = "azure", "tell me about 2", "back to the list", "only certifications"
    first, _, again, credentials = calls(run, *lines)
    assert again["result"]["courses"] == first["result"]["courses"]
    assert credentials["arguments"] == {"query": "azure", "kind": "credential"}


@pytest.mark.slow
@pytest.mark.parametrize("before", [[], ["kubernetes"], ["plan AZ-700"]], ids=str)
def test_each_offer_with_no_placeholder_runs_as_a_command(learn, run, before):
    for module in madeup.catalog()["modules"]:
        madeup_lessons.serve(learn, module["uid"].removeprefix("demo."))
    lines = [f"{action.sentences[-1]} ok?" for action in examples.actions().values()]
    commands = {command for line in lines for command in offered(last_turn(run, *before, line))}
    whole = [c for c in commands if not re.search(r'[ "][A-Z]+(?:[ "]|$)', c)]
    assert len(whole) > 10
    for command in sorted(whole):
        if "--open" in command or "--rate" in command:  # these need a browser, or a person
            continue
        run("status", "--clear", "--yes")  # an earlier command may have saved a plan
        outcome = run("chat", stdin="\n".join([*before, command]))
        is_about_the_catalog = re.search(r"[A-Z]{2}-\d{3}", command.replace("AZ-700", ""))
        is_fine = "Error" not in outcome.err or is_about_the_catalog or command == "/undo"
        assert is_fine, (command, outcome.err)


def test_no_mix_of_sentences_writes_without_a_yes(run, home, tmp_path, chance):
    def files():
        found = [home / "plan.json", home / "profile.json", *tmp_path.glob("*.*")]
        return {file: file.read_bytes() for file in found if file.exists()}

    run("plan", "AZ-700", "--save")
    run("done", "demo.helm")
    before = files()
    writing = ("finished", "not_finished", "passed", "failed", "save", "skip", "change_plan")
    lines = []
    for name in chance.choices([*writing, "undo", "calendar", "plan", "status"], k=30):
        sentence = chance.choice(examples.actions()[name].sentences)
        lines.append(chance.choice([sentence, sentence.upper(), f"{sentence} yes"]))
    turns = run("chat", "--json", stdin="\n".join(["plan AZ-700", *lines])).lines
    assert len(turns) == len(lines) + 1 and files() == before


@pytest.mark.parametrize("line", ["store my schedule", "today's work", "what state is my plan in"])
def test_an_example_runs_although_one_of_its_words_is_a_subject_too(run, line):
    turn = run("chat", "--json", "--yes", stdin=f"/plan demo.vpn\n{line}\n").lines[-1]
    assert turn["calls"] and turn["calls"][0]["name"] != "search_courses"
    assert not turn["offers"]


def test_a_mark_by_its_number_waits_for_a_yes(run):
    assert offered(last_turn(run, "azure", "mark 2 as done")) == ["/done 2"]
    assert not run("profile", "show", "--json").json["completed"]
