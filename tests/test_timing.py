"""Reading a plan's times. Today is Wednesday 6 January 2027 here."""

from datetime import date, timedelta

import pytest
import time_machine

from coursebot.common.dates import WEEKDAYS, Span, read_date, read_days
from coursebot.learner.times.reader import read_timing
from tests.measure import first_turns

WORKDAYS = (0, 1, 2, 3, 4)


@pytest.fixture(autouse=True)
def today():
    with time_machine.travel(first_turns.TODAY):
        yield


def found_in(text):
    timing = read_timing(text)
    names = ("hours", "days", "start", "deadline", "off")
    return {n: getattr(timing, n) for n in names if getattr(timing, n)}, timing.questions


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("plan it but not on weekends", {"days": WORKDAYS}),
        ("1 hour a day except sundays", {"hours": 6, "days": (*WORKDAYS, 5)}),
        ("study on monday, wednesday and friday", {"days": (0, 2, 4)}),
        ("starting monday 11 january", {"start": date(2027, 1, 11)}),
        ("i passed it on 3 december", {}),
        ("45 minutes on weekdays", {"hours": 3.75, "days": WORKDAYS}),
        (
            "i am on vacation from 25 january to 31 january",
            {"off": [Span(date(2027, 1, 25), date(2027, 1, 31))]},
        ),
    ],
)
def test_a_time_gets_its_role_from_its_own_clause(text, expected):
    assert found_in(text) == (expected, [])


@pytest.mark.parametrize(
    "text", ["by 1 march, exam on 9 april", "my birthday is 2 february", "i work weekends"]
)
def test_a_time_with_no_role_or_a_taken_one_is_a_question(text):
    assert found_in(text)[1]


def test_the_order_of_the_clauses_does_not_matter(chance):
    for _ in range(60):
        start, away, exam = (
            date(2027, 1, 7) + timedelta(n) for n in sorted(chance.sample(range(200), 3))
        )
        free, hours = chance.randrange(7), chance.randint(1, 20)
        form = chance.choice(["%d %B", "%b %d", "%Y-%m-%d", "%A %d %B %Y"])
        clauses = [
            f"start on {start:{form}}",
            f"my exam is on {exam:{form}}",
            f"away on {away:{form}}",
            f"never on {WEEKDAYS[free]}s",
            f"{hours} hours a week",
        ]
        chance.shuffle(clauses)
        days = tuple(day for day in range(7) if day != free)
        expected = {"hours": hours, "days": days, "start": start, "deadline": exam}
        assert found_in("; ".join(clauses).lower()) == (expected | {"off": [(away, away)]}, [])


def test_the_flags_read_lists_of_days_and_next_year():
    assert read_days("mon-wed-fri") == (0, 2, 4) and read_days("mon-fri") == WORKDAYS
    assert read_date("next January") == date(2028, 1, 1)
