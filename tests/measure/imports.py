"""Lists of finished training, as people keep them. docs/evaluation.md has the method."""

from pathlib import Path
from typing import NamedTuple

from coursebot.learner.importing.any_list import read_any_list
from coursebot.learner.importing.recognition import Recogniser
from coursebot.learner.importing.rows import rows_of
from tests.support import QUESTIONS, read_lines

IMPORTS = QUESTIONS.with_name("imports.jsonl")
# Its lists have {A}, {B} and {C} in place of titles, so they work with any catalog.
OWN_IMPORTS = Path(__file__).with_name("own_imports.jsonl")
REAL_TITLES = {
    "A": "Describe cloud computing",
    "B": "Describe Azure storage services",
    "C": "Configure network security groups",
}


class Outcome(NamedTuple):
    text: str
    found: set
    true: set


def outcomes(file, index, titles=REAL_TITLES, change=str):
    recogniser = Recogniser(index)
    for case in read_lines(file):
        text = change(case["text"].format(**titles))
        candidates = read_any_list(list(rows_of(text)), recogniser, lambda _: None).candidates
        true = {name.format(**titles) for name in case["finished"] + case["passed"]}
        yield Outcome(text, {each.code or each.title for each in candidates}, true)


def share_found(results):
    return sum(len(r.found & r.true) for r in results) / sum(len(r.true) for r in results)


def print_figures(index):
    print(f"\n{'Imported lists':40}      Files      Found")
    for file in (IMPORTS, OWN_IMPORTS):
        results = list(outcomes(file, index))
        print(f"{file.name:40} {len(results):10} {share_found(results):10.2f}")
