"""The labelled questions as searches, and the measures of their results."""

import json
import math
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from coursebot.actions.finding import SearchCourses
from coursebot.actions.session import Session
from coursebot.catalog import parse
from coursebot.catalog.build import build_index
from coursebot.catalog.store import CatalogStore
from coursebot.chat.no_model.line import Line
from coursebot.config.settings import Settings
from coursebot.search.encoder.model import model_in
from coursebot.search.encoder.vectors import Encoder
from coursebot.search.query import Search
from tests.measure import turns
from tests.support import QUESTIONS, REAL_REPLY, ROOT, SAMPLE_2026, encoder_folder, read_lines

SHARED = QUESTIONS.parent
HERE = Path(__file__).parent
SETS = {
    "Non-developers": [SHARED / "people-2021.jsonl", SHARED / "people-2026.jsonl"],
    "Developers": [SHARED / "real-2021.jsonl", SHARED / "real-2026.jsonl"],
    "Model-written": [QUESTIONS, SHARED / "more-questions.jsonl", SHARED / "questions-2026.jsonl"],
    "Short": [SHARED / "short-2021.jsonl", SHARED / "short-2026.jsonl"],
    "Our own": sorted(HERE.glob("own_labelled-*.jsonl")),
}
CALL = "a model's call"
BARE_CALL = "that call with no related phrases"
LINE = "the learner's line"
GOOD = 2  # the lowest grade of a good result


@dataclass(eq=False)
class Case:
    """One question, in one of its three forms."""

    set_name: str
    question_number: int
    form: str
    catalog: Path
    search: Search
    relevant: dict[str, int]  # grades by uid. It is empty if the catalog has no answer.

    @property
    def index(self):
        return index_of(self.catalog)

    def grades(self, picks):
        return [self.relevant.get(pick.record.uid, 0) for pick in picks]


def catalog_of(file_name):
    return SAMPLE_2026 if "2026" in file_name else REAL_REPLY


@cache
def index_of(catalog):
    return build_index(parse.from_catalog_api(json.loads(catalog.read_bytes())))


@cache
def encoder():
    """Its vectors are kept between runs."""
    return Encoder(model_in(encoder_folder()), ROOT / ".cache")


def all_cases():
    cases = []
    question_number = 0
    for set_name, files in SETS.items():
        for file in files:
            catalog = catalog_of(file.name)
            with turns.learner(catalog):
                session = Session(Settings(), CatalogStore(Settings(), lambda _: None))
                for question in read_lines(file):
                    question_number += 1
                    for form, arguments in _forms(question, session).items():
                        search = SearchCourses(**arguments).as_search()
                        relevant = question["relevant"]
                        cases.append(
                            Case(set_name, question_number, form, catalog, search, relevant)
                        )
    return cases


def _forms(question, session):
    forms = {CALL: question["call"] | {"related": question.get("related")}}
    if question.get("related"):
        forms[BARE_CALL] = question["call"]
    forms[LINE] = Line(question["question"], session).as_search().model_dump()
    return forms


def ndcg(grades, relevant):
    """nDCG@5, with a gain of 2^grade - 1."""

    def gain(ordered):
        return sum((2**grade - 1) / math.log2(rank + 2) for rank, grade in enumerate(ordered[:5]))

    return gain(grades) / gain(sorted(relevant.values(), reverse=True))
