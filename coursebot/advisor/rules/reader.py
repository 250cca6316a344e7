"""Reading an ordinary sentence as a search call."""

import re

from coursebot.advisor.rules.constraints import take_constraints
from coursebot.advisor.rules.stop_list import is_seldom_a_subject, other_language, topics_of
from coursebot.catalog import words
from coursebot.catalog.index import Index
from coursebot.catalog.taxonomy import contains
from coursebot.common.text import Json
from coursebot.ranking import spelling
from coursebot.ranking.query import Topic, take_exams

_MAX_KEYWORDS = 10
_AIM = re.compile(
    r"\b(?:become|becoming|(?:job|career|role) (?:as|in)|to work as|to be"
    r"|(?:mov|switch|transition|gett?|break)(?:e|ing)? (?:in)?to)\b(.*)"
)
_SELF = re.compile(r"\b(?:i'm|i am|im|as|for)(?: an?)? ((?:[\w-]+ ?){1,3})")


def read_search(question: str, index: Index) -> Json:
    """The arguments that the question gives. Empty if it cannot be read."""
    # "Go" with a capital letter is the programming language.
    question = re.sub(r"(?<=[a-z] )Go\b", "Golang", question)
    text = " ".join(question.lower().replace("’", "'").replace("\n", ". ").split())
    foreign = other_language(words.split(text), index)
    constraints, text = take_constraints(text, is_english=not foreign)
    role, text = _take_role(" ".join(text.split()), index)
    codes, request = take_exams(text, index)

    said = words.split(request)
    capitals = "" if question.isupper() else " ".join(re.findall(r"\b[A-Z]+\b(?!['’])", question))
    topics = topics_of(said, index, words.split(capitals))
    topics = [topic for topic in topics if topic.is_name or topic.label not in foreign]
    topics = _worth_searching(topics, index, bool(foreign) or not "".join(said).isascii())
    if codes:  # the rest of such a sentence is mostly about when, and why
        topics = [
            topic
            for topic in topics
            if topic.is_name or (len(topics) == 1 and _is_known(topic, index))
        ]
    products = [topic for topic in reversed(topics) if topic.products]
    product = max(products, key=lambda topic: len(topic.names[0]), default=None)
    # Beside a known name, a doubtful word may reorder the results, but must not narrow them.
    has_name = any(topic.is_known_term for topic in topics)
    doubtful = [t for t in topics if (has_name or role or codes) and is_seldom_a_subject(t, index)]
    if 2 * sum(not _is_known(topic, index) for topic in topics) > len(topics):
        doubtful = []  # the question is mostly about something that the catalog does not have
    keywords = [t.label for t in topics if t is not product and t not in doubtful][:_MAX_KEYWORDS]
    all_words = _as_typed([topic.label for topic in topics[:_MAX_KEYWORDS]], question)

    asks_for_credential = not (codes or words.CREDENTIAL.isdisjoint(map(words.stem, said)))
    if asks_for_credential and (keywords or product) and "kind" not in constraints:
        keywords.append("certification")

    search = {
        "query": _as_typed([*codes, *keywords], question),
        "related": [all_words] if doubtful and not codes else None,
        "role": role,
        "product": product and _as_typed([product.label], question),
        **constraints,
    }
    if excluded := constraints.get("exclude"):
        known = [part for part in excluded.split(", ") if _is_subject(part, index)]
        search["exclude"] = ", ".join(_as_typed([part], question) for part in known)
    return {name: value for name, value in search.items() if value}


def _take_role(text: str, index: Index) -> tuple[str | None, str]:
    """The role that the learner aims at, which is a topic too; else the one that they have."""
    if (aim := _AIM.search(text)) and (role := index.taxonomy.role(aim[1])[0]):
        return role, f"{text[: aim.start(1)]} {role} {_without_role(aim[1], role, index)}"
    for said in _SELF.finditer(text):
        phrase = said[1]
        if role := index.taxonomy.role(phrase)[0]:
            return role, text.replace(phrase, f"{_without_role(phrase, role, index)} ", 1)
    return None, text


def _without_role(text: str, role: str, index: Index) -> str:
    names = [name for name, its_role in index.taxonomy.role_names.items() if its_role == role]
    said = {word for name in names if contains(words.stems(text), name) for word in name}
    return " ".join(word for word in text.split() if said.isdisjoint(words.stems(word)))


def _worth_searching(topics: list[Topic], index: Index, is_foreign: bool) -> list[Topic]:
    """Drop unknown words if a known subject remains; otherwise search for them."""
    known = [topic for topic in topics if _is_known(topic, index)]
    if is_foreign:
        # Compare spellings, not stems: a foreign word can have the stem of an English one.
        spelled = [t for t in known if t.label in index.spellings or not t.label.isascii()]
        known = [t for t in known if t.is_known_term or t in spelled]
        # In a catalog of another language, most of the words would be known.
        readable = 2 * len(known) > len(topics) or any(topic.is_name for topic in known)
        return known if readable else []
    if len(topics) > 4 and (any(t.is_name for t in known) or 3 * len(known) >= 2 * len(topics)):
        return [t for t in topics[:40] if t in known or spelling.repair(t.label, index)]
    return topics


def _is_known(topic: Topic, index: Index) -> bool:
    return topic.is_name or any(name[0] in index.frequencies for name in topic.names)


def _is_subject(text: str, index: Index) -> bool:
    topics = topics_of(words.split(text), index)
    return any(topic.is_name for topic in topics) or 0 < len(topics) == len(text.split())


def _as_typed(labels: list[str], question: str) -> str:
    """Search words as the learner wrote them: "C#" and "Power BI", not "csharp" and "power bi"."""
    typed = {
        " ".join(words.split(word)): word.rstrip(".")
        for word in re.findall(r"[A-Za-z0-9#+.]+", question)
    }
    return " ".join(
        typed.get(" ".join(words.split(word)), word) for label in labels for word in label.split()
    )
