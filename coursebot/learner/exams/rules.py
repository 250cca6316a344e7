"""The rules of data/exam_rules.toml: retakes, scoring, renewal and open books."""

import tomllib
from collections.abc import Sequence
from datetime import date, timedelta
from functools import cache

from coursebot.catalog import names
from coursebot.catalog.records import LEARN
from coursebot.common.json_values import Json
from coursebot.common.results import Result

_YEAR = timedelta(days=365)


class Rule(Result):
    text: str
    url: str


def rules_for(code: str, certification: str, page: str) -> list[Rule]:
    """Return the rules that hold for an exam. The last one links its price, on its `page`."""
    keys = {code.partition("-")[0], *certification.split()}
    rules = []
    for rule in _rules_file()["rules"]:
        is_included = "only" not in rule or keys.intersection(rule["only"])
        is_excepted = keys.intersection(rule.get("except", []))
        if is_included and not is_excepted:
            rules.append(Rule(text=rule["text"], url=f"{LEARN}/en-us/credentials/{rule['path']}"))
    return [*rules, Rule(text="The price differs by country: see the exam's page.", url=page)]


def earliest_retake(failures: Sequence[date]) -> date | None:
    """Return the first day on which the exam may be taken again, after these failures."""
    if not failures:
        return None
    retakes = _rules_file()["retakes"]
    attempts: list[date] = []  # those of the year that the last one belongs to
    for day in sorted(failures):
        if attempts and day < attempts[0] + _YEAR:
            attempts.append(day)
        else:
            attempts = [day]
    if len(attempts) >= retakes["most_attempts_in_a_year"]:
        return attempts[0] + _YEAR
    which = "days_after_a_later_failure" if len(attempts) > 1 else "days_after_the_first_failure"
    return attempts[-1] + timedelta(days=retakes[which])


@cache
def _rules_file() -> Json:
    return tomllib.loads((names.DATA_FOLDER / "exam_rules.toml").read_text("utf-8"))
