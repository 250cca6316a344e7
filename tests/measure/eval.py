"""Search quality over real catalogs: `make eval`. docs/evaluation.md has the method."""

import itertools
import json
import math
import re
import sqlite3
import sys
from functools import cache
from pathlib import Path
from statistics import mean
from unittest.mock import patch

from coursebot.advisor.tools import SearchCourses
from coursebot.catalog import parse
from coursebot.catalog.build import build_index
from coursebot.common.notices import log_warnings
from coursebot.config.settings import Settings
from coursebot.meaning.store import MeaningStore
from coursebot.ranking.search import find
from coursebot.ranking.signals import SIGNALS
from tests.measure import first_turns, imports, skills, turns
from tests.support import QUESTIONS, REAL_REPLY, SAMPLE_2026, read_lines

OWN_QUESTIONS = Path(__file__).with_name("own_questions.jsonl")
CATALOG_OF = {
    "real-2021.jsonl": REAL_REPLY,
    "real-2026.jsonl": SAMPLE_2026,
    "questions.jsonl": REAL_REPLY,
    "questions-2026.jsonl": SAMPLE_2026,
    "more-questions.jsonl": REAL_REPLY,
}


def questions_in(name):
    return read_lines(QUESTIONS.with_name(name))


@cache
def index_of(catalog):
    return build_index(parse.from_catalog_api(json.loads(catalog.read_bytes())))


@cache
def space_of(catalog):
    with turns.learner(catalog):
        meaning = MeaningStore(Settings(), log_warnings)
        meaning.prepare(index_of(catalog))
        return meaning.if_ready(index_of(catalog))


def coursebot(catalog, given, *, by_meaning=True):
    """A function from a question to the uids of `courses` and `more`."""

    def system(question):
        index, arguments = index_of(catalog), question["call"]
        if given == "call and phrases":
            arguments = arguments | {"related": question.get("related")}
        elif given == "question":
            with turns.learner(catalog, by_meaning=by_meaning) as conversation:
                results = [done.result for done in conversation.ask(question["question"]).calls]
            return [c["uid"] for r in results for c in r.get("courses", []) + r.get("more", [])]
        space = space_of(catalog) if by_meaning else None
        picks = find(SearchCourses(**arguments).as_search(), index, space).picks
        return [pick.record.uid for pick in picks]

    return system


def plain_bm25(catalog):
    reply, db = json.loads(catalog.read_bytes()), sqlite3.connect(":memory:")
    db.execute("CREATE VIRTUAL TABLE t USING fts5(uid UNINDEXED, title, summary, tokenize=porter)")
    records = parse.from_catalog_api(reply).records
    db.executemany("INSERT INTO t VALUES (?, ?, ?)", [(r.uid, r.title, r.summary) for r in records])

    def system(question):
        call = question["call"]
        texts = [call.get("query"), call.get("product"), *question["related"]]
        any_word = " OR ".join(f'"{word}"' for t in texts for word in re.findall(r"\w+", t or ""))
        sql = "SELECT uid FROM t WHERE t MATCH ? ORDER BY bm25(t, 0, 3, 1) LIMIT 10"
        return [uid for (uid,) in db.execute(sql, [any_word])]

    return system


def ndcg(grades, relevant):
    def gain(ordered):
        return sum((2**grade - 1) / math.log2(rank + 2) for rank, grade in enumerate(ordered[:5]))

    return gain(grades) / gain(sorted(relevant.values(), reverse=True))


def figures(system, questions):
    """nDCG@5, good in five, best five of ten, declined. None where no question counts."""
    answers = [([q["relevant"].get(uid, 0) for uid in system(q)], q["relevant"]) for q in questions]
    answerable = [(grades, relevant) for grades, relevant in answers if relevant]
    scores = (
        [ndcg(grades, relevant) for grades, relevant in answerable],
        [max(grades[:5], default=0) >= 2 for grades, _ in answerable],
        [ndcg(sorted(grades, reverse=True), relevant) for grades, relevant in answerable],
        [not grades for grades, relevant in answers if not relevant],
    )
    return [mean(each) if each else None for each in scores]


def _print_row(label, values):
    print(label.ljust(40), *("-".rjust(10) if v is None else f"{v:10.2f}" for v in values))


def _print_heading(label):
    print(f"\n{label:40}     nDCG@5  Good in 5  Best of 10  Declined")


def questions_of_set(is_real):
    """Each set is over both catalogs."""
    names = [name for name in CATALOG_OF if name.startswith("real") == is_real]
    return [q | {"catalog": CATALOG_OF[name]} for name in names for q in questions_in(name)]


def figures_of_set(is_real, given, by_meaning):
    systems = {c: coursebot(c, given, by_meaning=by_meaning) for c in CATALOG_OF.values()}
    return figures(lambda q: systems[q["catalog"]](q), questions_of_set(is_real))


def print_sets():
    plain = {catalog: plain_bm25(catalog) for catalog in set(CATALOG_OF.values())}
    for label, is_real in (("Real questions", True), ("Model-written questions", False)):
        _print_heading(label)
        for given, by_meaning in itertools.product(("question", "call and phrases"), (True, False)):
            values = figures_of_set(is_real, given, by_meaning)
            _print_row(f"{given}, {'with' if by_meaning else 'no'} encoder", values)
        values = figures(lambda q: plain[q["catalog"]](q), questions_of_set(is_real))
        _print_row("call and phrases, plain BM25", values)


def print_value_of_signals(names):
    def scores():
        return [
            figures(coursebot(CATALOG_OF[name], given), questions_in(name))[0]
            for given in ("call and phrases", "call")
            for name in names
        ]

    print("\nChange in nDCG@5 without a signal: each file with phrases, then each without")
    with_all = scores()
    for name, signal in SIGNALS.items():
        with patch.dict(SIGNALS, {name: signal._replace(weight=0)}):
            changes = [new - old for new, old in zip(scores(), with_all, strict=True)]
        print(name.ljust(16), *(f"{change:+8.3f}" for change in changes))


def print_own_questions():
    """Here the right answer is a pattern for the first title, or null for no answer."""
    print("\nThe repository's own questions")
    for given in ("call", "question"):
        right, declined = [], []
        for question in read_lines(OWN_QUESTIONS):
            first = index_of(REAL_REPLY).get_all(coursebot(REAL_REPLY, given)(question)[:1])
            if question["first"]:
                right.append(any(re.search(question["first"], r.title, re.I) for r in first))
            else:
                declined.append(not first)
        print(f"{given}: a right first title {mean(right):.2f}, declined {mean(declined):.2f}")


def main():
    if not QUESTIONS.exists():
        sys.exit("The evaluation needs the real catalogs and their questions in ../shared.")
    print_sets()
    print_own_questions()
    turns.print_figures()
    first_turns.print_figures()
    imports.print_figures(index_of(SAMPLE_2026))
    skills.print_figures()
    if "--signals" in sys.argv:
        print_value_of_signals(list(CATALOG_OF))


if __name__ == "__main__":
    main()
