"""The example sentences and the replies in data/examples.txt."""

from collections import Counter
from functools import cache
from typing import NamedTuple

from coursebot.catalog import words
from coursebot.catalog.names import DATA_FOLDER
from coursebot.catalog.needs import all_needs

_ASKING = ("training", "refine", "more", "plan", "career")  # these actions ask for training
FILE = DATA_FOLDER / "examples.txt"


class Action(NamedTuple):
    reply: str  # empty for an action that runs a command
    sentences: list[str]


@cache
def actions() -> dict[str, Action]:
    found = {}
    for section in FILE.read_text("utf-8").split("\n## ")[1:]:
        name, *lines = filter(None, map(str.strip, section.splitlines()))
        reply = " ".join(line[2:] for line in lines if line.startswith("> "))
        found[name] = Action(reply, [line for line in lines if line[0] not in ">#"])
    return found


def is_an_example_of(line: str, *names: str) -> bool:
    """Word for word. For what must be sure, such as ending a conversation."""
    said = words.split(line.replace("'", "").replace("’", ""))
    sentences = (sentence for name in names for sentence in actions()[name].sentences)
    return any(said == words.split(sentence.replace("'", "")) for sentence in sentences)


@cache
def words_of_requests() -> set[str]:
    """Return the stems that several requests share, and that seldom name a subject: "find", "please"."""
    requests = (sentence for name in _ASKING for sentence in actions()[name].sentences)
    times = Counter(stem for sentence in requests for stem in set(words.stems(sentence)))
    as_subject = Counter(words.stems(" ".join(need.subjects_text for need in all_needs())))
    return {stem for stem in times if times[stem] > max(1, as_subject[stem])}
