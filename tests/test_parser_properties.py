"""Seeded property tests for the code that parses."""

import contextlib
import copy
import gzip
import json
import random
from datetime import date, timedelta

import pytest

from coursebot import Conversation
from coursebot.calling.model import Reply, message
from coursebot.catalog import names, parse
from coursebot.catalog.build import build_index
from coursebot.catalog.records import LEVELS
from coursebot.common.dates import read_date
from coursebot.common.errors import UsageError
from coursebot.common.generators import value_of
from coursebot.common.reply_size import unpacked
from coursebot.learner.planning.request import PlanOptions, new_request
from coursebot.models import answer_text, chat_completions
from coursebot.search.find import find
from coursebot.search.query import Search
from coursebot.ui.json_lines import whole
from tests import madeup
from tests.measure.labelled import index_of
from tests.standins.model import chunk
from tests.support import REAL_REPLY, SAMPLE_2026

pytestmark = pytest.mark.slow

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


@pytest.fixture(scope="module")
def index():
    return build_index(parse.from_catalog_api(madeup.catalog()))


def sentence(chance, pieces=WORDS, glue=" "):
    return glue.join(chance.choices(pieces, k=chance.randint(0, 9)))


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
        for pick in find(search, index, None).picks:
            assert pick.record.kind == search.kind and pick.record.minutes <= search.max_minutes
            checked += 1
    assert checked > 100


def test_a_line_with_no_model_makes_only_calls_that_fit_a_schema(chance):
    conversation = Conversation()
    turns = [conversation.ask(f"{sentence(chance)} .") for _ in range(200)]
    calls = [done for turn in turns for done in turn.calls]
    invalid = [done.output for done in calls if "Invalid arguments" in done.output]
    assert len(calls) > 100 and invalid == []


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
        assert total - build_index(parse.from_catalog_api(catalog)).size <= 1


def test_chat_fragments_join_however_they_are_cut(chance):
    for _ in range(50):
        wanted = [json.dumps({"query": sentence(chance)}) for _ in range(3)]
        left = dict(enumerate(wanted))
        fragments = [{"index": n, "id": f"c{n}", "function": {"name": "t"}} for n in left]
        while any(left.values()):
            n, size = chance.randrange(3), chance.randint(1, 9)
            fragments.append({"index": n, "function": {"arguments": left[n][:size]}})
            left[n] = left[n][size:]
        chunks = [*(chunk(tool_calls=[f]) for f in fragments), chunk("stop")]
        reply = value_of(chat_completions.read(chunks))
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


def test_json_laid_out_for_a_terminal_is_the_same_json(chance):
    def value(depth):
        parts = [value(depth - 1) for _ in range(chance.randrange(4) if depth else 0)]
        return chance.choice(
            [sentence(chance), 1, None, parts, {sentence(chance): p for p in parts}]
        )

    for _ in range(200):
        original = value(4)
        assert json.loads("".join(line for _, line in whole(original, 40))) == original


def test_a_date_or_a_pace_is_read_or_refused_and_never_fails(chance):
    pieces = [
        "2027",
        "4th",
        "of",
        "Sept",
        "31",
        "0",
        "2",
        "13",
        "/",
        "99999",
        "½",
        "1/0",
        ",",
        "٣",
        "by",
    ]
    pieces += ["in", "weeks", "hours a day", "the end of", "next", "month", "feb", "mon=", "sat"]
    read = 0
    for _ in range(2000):
        text = sentence(chance, pieces)
        with contextlib.suppress(UsageError):
            read += 2000 <= read_date(text).year <= 2200
        for name in ("hours_per_week", "days"):
            with contextlib.suppress(UsageError):
                assert 0 < (new_request([], PlanOptions(**{name: text})).hours or 1) <= 168
    assert read > 3


def test_a_think_block_is_left_out_however_it_is_cut(chance):
    for _ in range(200):
        answer = chance.choice(["Hi", "<b> is a tag", "a <think> tag", "<", "One\nTwo\n3"])
        text = (
            chance.choice(["", "<think>\nhm </b>\n</think>\n\n", " <thinking></thinking>"]) + answer
        )
        cuts = sorted(chance.choices(range(len(text)), k=5))
        pieces = [text[a:b] for a, b in zip([0, *cuts], [*cuts, None], strict=True)]
        shown = answer_text.ShownText()
        streamed = "".join(map(shown.add, pieces))
        reply = Reply(answer_text.without_thinking([message("assistant", text)]))
        assert reply.text == answer and answer.startswith(streamed)
        assert not shown.has_started or streamed + shown.rest == answer


def test_a_compressed_reply_is_unpacked_in_small_pieces(chance):
    for _ in range(20):
        original = chance.randbytes(chance.randrange(50)) * chance.randrange(20_000)
        packed, size = gzip.compress(original), chance.randint(1, 500)
        pieces = list(
            unpacked((packed[at : at + size] for at in range(0, len(packed), size)), "gzip")
        )
        assert b"".join(pieces) == original and max(map(len, pieces)) <= 1 << 16


@pytest.mark.parametrize(
    "catalog", [None, REAL_REPLY, SAMPLE_2026], ids=["starter", "2021", "2026"]
)
def test_no_exam_code_with_any_other_argument_fails(catalog):
    if catalog and not catalog.exists():
        pytest.skip("the real catalogs are not in ../shared")
    index = index_of(catalog) if catalog else build_index(parse.from_starter_list())
    chance, found = random.Random(0), 0
    others = ["", "certification", "exam prep", "power bi", "security basics", "zzyzx", "AZ-900"]
    for code in sorted(names.exams() | index.exams):
        for other in chance.sample(others, 3):
            search = Search(
                query=f"{code} {other}",
                related=chance.choice([(), (), ("identity", "AZ-104")]),
                product=chance.choice(["", "Azure", "Power BI", "Dynamics 365", "AWS"]),
                level=chance.choice(["", *LEVELS]),
                kind=chance.choice(["", "module", "path", "course", "credential"]),
            )
            result = find(search, index, None).as_result("en-us").to_json()
            assert result["courses"] or result["notes"], search
            found += bool(result["courses"])
    assert found > 50
