"""The example sentences and the replies in data/examples.txt."""

from collections import Counter
from collections.abc import Iterable
from functools import cache
from typing import Literal, NamedTuple, cast

from coursebot.catalog import words
from coursebot.catalog.names import DATA_FOLDER
from coursebot.catalog.needs import all_needs

# The names of the file's sections, in its order.
ActionName = Literal[
    "training",
    "problem",
    "refine",
    "more",
    "shorter",
    "longer",
    "modules",
    "credentials",
    "again",
    "newest",
    "easier",
    "harder",
    "item",
    "open",
    "exam",
    "weak",
    "career",
    "careers",
    "liking",
    "plan",
    "plan_all",
    "change_plan",
    "skip",
    "add",
    "first",
    "whole_plan",
    "renewal",
    "booked",
    "ready",
    "rate",
    "practice",
    "import",
    "profile",
    "read",
    "read_on",
    "read_next",
    "paths",
    "not_finished",
    "status",
    "finished",
    "passed",
    "failed",
    "score",
    "area_score",
    "save",
    "calendar",
    "undo",
    "nothing_to_record",
    "talk",
    "cannot",
    "cost",
    "help",
    "greeting",
    "thanks",
    "goodbye",
]

# These actions ask for training.
_ASKING: tuple[ActionName, ...] = ("training", "refine", "more", "plan", "career")
SEARCHES: frozenset[ActionName] = frozenset({"training", "problem"})
_TIMES_AS_MANY_ACTIONS = 5  # there are about so many examples of actions for each of a search
_FEWEST_NEEDS = 3
FILE = DATA_FOLDER / "examples.txt"


class Examples(NamedTuple):
    """The example sentences of one action, and its reply."""

    reply: str  # empty for an action that runs a command
    sentences: list[str]
    sure_sentences: list[str]  # those that run at once. The others only order the menu.


@cache
def actions() -> dict[ActionName, Examples]:
    """Read the file, and return each action's examples. The file's head explains its marks."""
    found = {}
    for section in FILE.read_text("utf-8").split("\n## ")[1:]:
        name, *lines = filter(None, map(str.strip, section.splitlines()))
        reply = " ".join(line[2:] for line in lines if line.startswith("> "))
        sentences = [line.removeprefix("~ ") for line in lines if line[0] not in ">#"]
        sure_sentences = [line for line in lines if line[0] not in ">#~"]
        found[cast(ActionName, name)] = Examples(reply, sentences, sure_sentences)
    return found


def is_an_example_of(line: str, *names: ActionName) -> bool:
    """Tell whether the line is, word for word, a sure example of one of these actions.

    Use it for what must be sure, such as ending a conversation.
    """
    said = words.split(line.replace("'", "").replace("’", ""))
    sentences = (sentence for name in names for sentence in actions()[name].sure_sentences)
    return any(said == words.split(sentence.replace("'", "")) for sentence in sentences)


@cache
def words_of_requests() -> set[str]:
    """Return the stems that several requests share, and that seldom name a subject: "please"."""
    times = _sentences_with_each_stem(_ASKING)
    as_subject = _subjects_with_each_stem()
    return {stem for stem in times if times[stem] > max(1, as_subject[stem])}


@cache
def words_of_actions() -> set[str]:
    """Return the stems that are typical of an action, and not of a search: "plan", "passed"."""
    in_actions = _sentences_with_each_stem(actions().keys() - SEARCHES)
    in_searches = _sentences_with_each_stem(SEARCHES)
    as_subject = _subjects_with_each_stem()
    typical = set()
    for stem, times in in_actions.items():
        times_elsewhere = max(_TIMES_AS_MANY_ACTIONS * in_searches[stem], as_subject[stem] / 2)
        if times > times_elsewhere:
            typical.add(stem)
    return typical


@cache
def words_of_subjects() -> set[str]:
    """Return the stems that several needs have among their subjects: "network", "governance"."""
    times = _subjects_with_each_stem()
    return {stem for stem in times if times[stem] >= _FEWEST_NEEDS} - words_of_actions()


def _sentences_with_each_stem(names: Iterable[ActionName]) -> Counter[str]:
    sentences = (sentence for name in names for sentence in actions()[name].sentences)
    return Counter(stem for sentence in sentences for stem in set(words.stems(sentence)))


def _subjects_with_each_stem() -> Counter[str]:
    return Counter(words.stems(" ".join(need.subjects_text for need in all_needs())))
