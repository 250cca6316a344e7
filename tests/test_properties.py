"""Seeded property tests for the code that parses."""

import copy
import json
import random
import re
from datetime import date, timedelta

import pytest

from coursebot.advisor.rules.intent import Call, choose
from coursebot.advisor.rules.tools import RULE_TOOLS
from coursebot.advisor.session import Memory
from coursebot.calling import links
from coursebot.catalog import parse
from coursebot.catalog.build import build_index
from coursebot.catalog.index import Index
from coursebot.catalog.records import Record
from coursebot.common.errors import UsageError
from coursebot.learner.dates import read_date
from coursebot.learner.plan import as_item
from coursebot.learner.schedule import fill_weeks
from coursebot.models import chat_completions
from coursebot.ranking.query import Search
from coursebot.ranking.results import find
from coursebot.ui.json_lines import whole
from coursebot.ui.markdown import inline, split_links
from tests import madeup
from tests.standins.model import chunk

GOOD = "https://learn.microsoft.com/a_b/?x=1"
WORDS = (
    *["azure", "helm", "Power BI", "C#", ".NET", "az 700", "az-999", "kuberntes", "学习", "é", "İ"],
    *["not", "under", "0", "1.5", "hours", "a week", "plan", "shorter", "the fifth one", "I'm a"],
    *[
        "become",
        "student",
        "what is in",
        "for",
        "AND",
        "NEAR",
        '"',
        "*",
        "(",
        ":",
        ";",
        ",",
        ".",
        "\0",
    ],
)


@pytest.fixture(params=range(3))
def chance(request):
    return random.Random(request.param)


@pytest.fixture(scope="module")
def index():
    return Index.in_memory(build_index(parse.from_catalog_api(madeup.catalog())))


def sentence(chance, pieces=WORDS, glue=" "):
    return glue.join(chance.choices(pieces, k=chance.randint(0, 9)))


def test_no_disguise_gets_an_invented_link_through(chance):
    noise = ["**", "_", "`", "\\", "\x1b[0m", "\u200b", *[""] * 30]
    frames = [
        "{}",
        "[a]({})",
        "<{}>",
        "[" + GOOD + "]({})",
        "[1]: {}",
        GOOD + ",{}",
        "见{}。",
        '<a href="{}">',
        "[{}](" + GOOD + ")",
    ]
    for _ in range(500):
        link = chance.choice(
            [
                "https://evil.example",
                "HTTP://evil.example/a",
                "www.evil.example",
                "https&#58;//evil.example",
            ]
        )
        disguised = "".join(letter + chance.choice(noise) for letter in link)
        guarded = links.guard(chance.choice(frames).format(disguised), {GOOD})
        prose, found = split_links(guarded)
        assert set(found) <= {GOOD}
        assert not re.search(r"(//|www\.)evil", guarded + " " + inline(prose).plain)
        assert links.guard(guarded, {GOOD}) == guarded


@pytest.mark.parametrize(
    "frame",
    ["{}", "See {}.", "({})", "**{}**", "[a [b]]({})", "<{}>", "见{}。", "`{}`", "[{0}]({0})"],
)
def test_a_returned_link_and_plain_words_survive(frame):
    text = frame.format(GOOD) + " ASP.NET/C# and Node.js/React, CI/CD, e.g. 3.5/5"
    assert links.guard(text, {GOOD}) == text and split_links(text)[1] == [GOOD]


def test_a_link_that_lost_its_query_is_restored_but_a_longer_one_is_not():
    assert links.guard("https://learn.microsoft.com/a_b.", {GOOD}) == f"{GOOD}."
    assert links.guard(f"{GOOD}&next=evil", {GOOD}) == links.REMOVED


def test_any_search_keeps_its_constraints(chance, index):
    checked = 0
    for _ in range(150):
        text = {
            name: sentence(chance)
            for name in chance.sample(["query", "product", "role", "level", "exclude"], 2)
        }
        search = Search(
            **text, kind=chance.choice(["module", "path"]), max_minutes=chance.randint(1, 200)
        )
        for pick in find(search, index).picks:
            assert pick.record.kind == search.kind and pick.record.minutes <= search.max_minutes
            checked += 1
    assert checked > 100


def test_the_reader_makes_only_calls_that_fit_a_schema(chance, index):
    tools = {tool.tool_name(): tool for tool in RULE_TOOLS}
    results = find(Search("kubernetes"), index).as_result("en-us")
    earlier = (
        Memory(search=Search("kubernetes"), results=results),
        list(map(as_item, results.courses)),
    )
    choices = [
        choose(sentence(chance), index, *chance.choice([earlier, (Memory(), [])]))
        for _ in range(300)
    ]
    calls = [choice for choice in choices if isinstance(choice, Call)]
    for call in calls:
        if call.arguments.get("hours_per_week") != 0:  # the tool refuses that, and says why
            tools[call.tool].model_validate(call.arguments)
    assert len(calls) > 150


def test_one_odd_value_anywhere_costs_at_most_one_record(chance):
    total = len(parse.from_catalog_api(madeup.catalog()).records)
    for _ in range(40):
        catalog = copy.deepcopy(madeup.catalog())
        record = chance.choice(chance.choice(list(catalog.values())))
        odd = [
            None,
            7,
            -1.5,
            True,
            "",
            "\ud800",
            [],
            [None],
            [[]],
            {},
            [{"id": 1}],
            [record.get("uid")],
        ]
        record[chance.choice(list(record))] = chance.choice(odd)
        assert (
            total - len(Index.in_memory(build_index(parse.from_catalog_api(catalog))).briefs) <= 1
        )


def test_chat_fragments_join_however_they_are_cut(chance):
    for _ in range(50):
        wanted = [json.dumps({"query": sentence(chance)}) for _ in range(3)]
        left = dict(enumerate(wanted))
        fragments = [{"index": n, "id": f"c{n}", "function": {"name": "t"}} for n in left]
        while any(left.values()):
            n, size = chance.randrange(3), chance.randint(1, 9)
            fragments.append({"index": n, "function": {"arguments": left[n][:size]}})
            left[n] = left[n][size:]
        *_, reply = chat_completions.read(
            [*(chunk(tool_calls=[f]) for f in fragments), chunk("stop")]
        )
        assert [call.raw_arguments for call in reply.calls] == wanted


def test_a_date_is_read_rightly_or_refused(chance):
    for _ in range(100):
        day = date(2027, 1, 1) + timedelta(chance.randrange(900))
        for form in ("%Y-%m-%d", "%d %B %Y", "%b %d, %Y", "%d.%m.%Y", "%m/%d/%Y"):
            if form[:2] != "%Y" and "%m" in form and day.month != day.day <= 12:
                with pytest.raises(UsageError, match="ambiguous"):
                    read_date(day.strftime(form))
            else:
                assert read_date(day.strftime(form)) == day


def test_weeks_keep_the_order_and_the_budget(chance):
    for _ in range(100):
        items = [
            Record(str(n), "module", "", "", minutes=chance.randint(1, 300)) for n in range(20)
        ]
        hours = chance.randint(1, 16) / 2
        weeks = fill_weeks(items, hours)
        assert [item for week in weeks for item in week] == items
        assert all(len(week) == 1 or sum(i.minutes for i in week) <= hours * 60 for week in weeks)


def test_json_laid_out_for_a_terminal_is_the_same_json(chance):
    def value(depth):
        parts = [value(depth - 1) for _ in range(chance.randrange(4) if depth else 0)]
        return chance.choice(
            [sentence(chance), 1, None, parts, {sentence(chance): p for p in parts}]
        )

    for _ in range(200):
        original = value(4)
        assert json.loads("".join(line for _, line in whole(original, 40))) == original
