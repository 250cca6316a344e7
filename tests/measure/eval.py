"""Search quality over the real Catalog API reply: `make eval`. docs/search.md has the method."""

import json
import math
import re
import sqlite3
import sys
from pathlib import Path
from statistics import mean

from coursebot.advisor.rules.intent import choose_call
from coursebot.catalog import parse
from coursebot.catalog.build import build_index
from coursebot.catalog.index import Index
from coursebot.ranking.results import Search, find
from tests.standins.learn import as_platform_record, filtered
from tests.support import QUESTIONS, REAL_REPLY

OWN_QUESTIONS = Path(__file__).with_name("own_questions.jsonl")


def read_lines(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def catalog_index(reply):
    return Index.in_memory(build_index(parse.from_catalog_api(reply)))


def platform_index(reply):
    """The same records as the Platform API would give them."""
    lists = {"modules": "modules", "learning-paths": "learningPaths", "courses": "courses"}
    pages = {new: [as_platform_record(r, reply) for r in reply[old]] for new, old in lists.items()}
    return Index.in_memory(build_index(parse.from_platform_api(pages, "en-us")))


def coursebot(index, given):
    def system(question):
        name, arguments = "search_courses", question["call"]
        if given == "question":
            name, arguments = choose_call(question["question"], index, None) or (None, None)
        if name != "search_courses":
            return []
        search = Search(**{key: value for key, value in arguments.items() if value})
        return [pick.record.uid for pick in find(search, index).picks]

    return system


def lessons_function(reply):
    def system(question):
        call = question["call"]
        slugs = {n: call[n].replace(" ", "-") for n in ("role", "product", "level") if call.get(n)}
        return [module["uid"] for module in filtered(reply["modules"], slugs)[:5]]

    return system


def plain_bm25(reply, given):
    db = sqlite3.connect(":memory:")
    db.execute("CREATE VIRTUAL TABLE t USING fts5(uid UNINDEXED, title, summary, tokenize=porter)")
    records = reply["modules"] + reply["learningPaths"] + reply["courses"]
    db.executemany("INSERT INTO t VALUES (:uid, :title, :summary)", records)

    def system(question):
        call = question["call"]
        text = f"{call.get('query') or ''} {call.get('product') or ''}"
        words = re.findall(r"\w+", question["question"] if given == "question" else text)
        any_word = " OR ".join(f'"{word}"' for word in words)
        rows = db.execute("SELECT uid FROM t WHERE t MATCH ? ORDER BY rank LIMIT 5", [any_word])
        return [uid for (uid,) in rows]

    return system


def ndcg(uids, relevant):
    def gain(grades):
        return sum((2**grade - 1) / math.log2(rank + 2) for rank, grade in enumerate(grades[:5]))

    return gain([relevant.get(uid, 0) for uid in uids]) / gain(sorted(relevant.values())[::-1])


def figures(system, questions):
    """nDCG@5, good first and declined. None where no question counts towards one."""
    answers = [(system(question), question["relevant"]) for question in questions]
    scores = (
        [ndcg(uids, relevant) for uids, relevant in answers if relevant],
        [bool(uids) and relevant.get(uids[0], 0) >= 2 for uids, relevant in answers if relevant],
        [not uids for uids, relevant in answers if not relevant],
    )
    return [mean(each) if each else None for each in scores]


def _print_row(label, values):
    print(label.ljust(40), *("-".rjust(10) if v is None else f"{v:10.2f}" for v in values))


def _print_heading(label):
    print(f"\n{label:40}     nDCG@5 Good first   Declined")


def _print_own(index, given):
    """Here the right answer is a pattern for the first title, or null for no answer."""
    right, declined = [], []
    for question in read_lines(OWN_QUESTIONS):
        first = index.get_all(coursebot(index, given)(question)[:1])
        if question["first"]:
            right.append(any(re.search(question["first"], r.title, re.I) for r in first))
        else:
            declined.append(not first)
    _print_row(f"coursebot, {given}", [None, mean(right), mean(declined)])


def main():
    if not QUESTIONS.exists():
        sys.exit("The evaluation needs the real reply and its questions in ../shared.")
    reply, questions = json.loads(REAL_REPLY.read_bytes()), read_lines(QUESTIONS)
    index, platform = catalog_index(reply), platform_index(reply)
    for given in ("call", "question"):
        systems = {
            "coursebot": coursebot(index, given),
            "coursebot, Platform API records": coursebot(platform, given),
            "plain BM25": plain_bm25(reply, given),
        } | ({"the lesson's function": lessons_function(reply)} if given == "call" else {})
        _print_heading(f"Given the {given}")
        for name, system in systems.items():
            _print_row(name, figures(system, questions))
        _print_heading("  by kind (then the baselines' nDCG@5)")
        for kind in dict.fromkeys(question["kind"] for question in questions):
            some = [question for question in questions if question["kind"] == kind]
            baselines = [figures(system, some)[0] for system in list(systems.values())[2:]]
            _print_row(f"  {kind}", figures(systems["coursebot"], some) + baselines)
        scored = [
            (ndcg(systems["coursebot"](q), q["relevant"]), q["id"])
            for q in questions
            if q["relevant"]
        ]
        print("  worst:", ", ".join(f"{name} {score:.2f}" for score, name in sorted(scored)[:5]))
    _print_heading("The repository's own questions")
    for given in ("call", "question"):
        _print_own(index, given)


if __name__ == "__main__":
    main()
