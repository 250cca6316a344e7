"""The evaluation's questions, asked of the configured model: `make eval-model N=20`.

It costs tokens, and never runs in CI. docs/evaluation.md has the method.
"""

import json
import os
import random
import sys
import tempfile
from pathlib import Path
from statistics import mean

from coursebot import Conversation, CoursebotError, ToolReturned
from coursebot.calling.fallback import OUR_CALL
from coursebot.config.settings import Settings
from tests.measure import labelled, turns
from tests.support import QUESTIONS, read_lines


def sample(size):
    """Answerable questions of all the files, the same ones for the same size."""
    questions = [
        (labelled.catalog_of(file.name), question)
        for files in labelled.SETS.values()
        for file in files
        for question in read_lines(file)
        if question["relevant"]
    ]
    random.Random(0).shuffle(questions)
    return questions[:size]


def score(uids, question):
    relevant = question["relevant"]
    return labelled.ndcg([relevant.get(uid, 0) for uid in uids], relevant)


def ask(catalog, question):
    """A turn that fails scores 0."""
    os.environ["COURSEBOT_CATALOG_URL"] = str(catalog)
    results, answer, tokens = [], "", 0
    try:
        for event in Conversation().stream(question["question"]):
            results += [event] if isinstance(event, ToolReturned) else []
        answer, tokens = event.answer, event.input_tokens + event.output_tokens
    except CoursebotError as error:
        print(f"Failed: {error.message}", file=sys.stderr)
    searches = [done.result["courses"] for done in results if "courses" in done.result]
    first = [course["uid"] for course in searches[0]] if searches else []
    calls = [[done.call.name, done.call.arguments] for done in results]
    print(json.dumps([question["question"], calls, answer], ensure_ascii=False), file=sys.stderr)
    with turns.learner(catalog):
        no_model = [c["uid"] for c in turns.first_result(question["question"]).get("courses", [])]
    return {
        "Turns with the model's own call": any(OUR_CALL not in d.call.call_id for d in results[:1]),
        "Turns that ended with an answer": bool(answer),
        "nDCG@5 of the first search": score(first, question),
        "nDCG@5 with no model": score(no_model, question),
        "Answers with a returned link": "https://" in answer,  # other links have been removed
        "Tokens in a turn": tokens,
    }


def main():
    if os.environ.get("CI"):
        sys.exit("This evaluation uses a real model, so it never runs in CI.")
    if not QUESTIONS.exists():
        sys.exit("The evaluation needs the real catalogs and their questions in ../shared.")
    if not sys.argv[-1].isdigit() or not int(sys.argv[-1]):
        sys.exit("Give the number of questions: make eval-model N=20")
    settings = Settings()
    if settings.provider == "none":
        sys.exit("This evaluation needs a model. Run coursebot setup.")
    with tempfile.TemporaryDirectory() as home:  # your own profile would change the results
        if settings.config_file.exists():
            Path(home, ".env").symlink_to(settings.config_file.resolve())
        os.environ["COURSEBOT_HOME"] = home
        scores = [ask(*each) for each in sample(int(sys.argv[-1]))]
    print(f"{len(scores)} questions")
    for name in scores[0]:
        print(f"{name:36}{mean(turn[name] for turn in scores):10.2f}")


if __name__ == "__main__":
    main()
