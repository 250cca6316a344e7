"""Reading an ordinary sentence as a search call."""

import re
import tomllib
from functools import cache

from coursebot.advisor.rules.constraints import take_constraints
from coursebot.catalog import words
from coursebot.catalog.index import Index
from coursebot.catalog.names import DATA_FOLDER
from coursebot.catalog.taxonomy import contains
from coursebot.common.text import Json
from coursebot.ranking import spelling
from coursebot.ranking.match import evidence_for, match
from coursebot.ranking.query import Topic, product_topic, take_exams, topics_in

_MAX_KEYWORDS = 10
_CHATTY_WORDS = 9
_ASKING = re.compile(
    r"\b(?:learn|want|need|would like|'d like|'d love|looking for|how (?:do|to|can|does|should)"
    r"|recommend|teach me|something (?:on|about)|help (?:me|with)|is there|a way to|trying to)\b"
)
_BACKGROUND = re.compile(
    r"\b(?:(?:i|we)(?:'m|'re|'ve| am| are| have)? (?:already |only |just )?"
    r"(?:know|passed|comfortable|familiar|good (?:at|with)|used)"
    r"|(?:pretty|quite) good (?:at|with))\b(?! is)"
    r".*?(?=[,;]| but | and (?:i |we |now |want|need|would)| how | what |$)"
    r"|(?:\b(?:i'm|i am|im|i work as)|^as) an?\b"
    r".*?(?=[,;]| and | who | but | that | how | interested| want| \w+ing |$)"
)
_AIM = re.compile(
    r"\b(?:become|becoming|(?:job|career|role) (?:as|in)|to work as|to be"
    r"|(?:mov|switch|transition|gett?|break)(?:e|ing)? (?:in)?to)\b(.*)"
)
_SELF = re.compile(
    r"\b(?:i'm|i am|im|been|as|for)(?: an?)? ((?:[\w-]+ ?){1,3})|^((?:[\w-]+ ){1,3})here\b"
)


def read_search(question: str, index: Index) -> Json:
    """The arguments that the question gives. Empty if it cannot be read."""
    # Only its capital tells the language from the verb.
    question = re.sub(r"(?<=[a-z] )Go\b", "Golang", question)
    text = " ".join(question.lower().replace("’", "'").replace("\n", ". ").split())
    constraints, text = take_constraints(text)
    role, text = _take_role(" ".join(text.split()), index)
    sentences = [_BACKGROUND.sub(" ", each) for each in re.split(r"[.!?。！？]+(?: |$)", text)]
    codes, request = take_exams(_request(sentences, index), index)

    is_foreign = _is_foreign(words.split(request))
    topics = _worth_searching(_topics(request, index), index, is_foreign)
    if codes:  # the rest of such a sentence is mostly about when, and why
        topics = [topic for topic in topics if topic.is_name or len(topics) == 1]
    elif len(text.split()) > _CHATTY_WORDS:
        topics = _that_belong_together(topics, index)
    products = [topic for topic in reversed(topics) if topic.products]
    product = max(products, key=lambda topic: len(topic.names[0]), default=None)
    if product is None and not codes:
        product = _product_in_story(" ".join(sentences), topics, index)
    keywords = [topic.label for topic in topics if topic is not product][:_MAX_KEYWORDS]

    search = {
        "query": _as_typed([*codes, *keywords], question),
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
        phrase = said[1] or said[2]
        if role := index.taxonomy.role(phrase)[0]:
            return role, text.replace(phrase, f"{_without_role(phrase, role, index)} ", 1)
    return None, text


def _without_role(text: str, role: str, index: Index) -> str:
    names = [name for name, its_role in index.taxonomy.role_names.items() if its_role == role]
    said = {word for name in names if contains(words.stems(text), name) for word in name}
    return " ".join(word for word in text.split() if said.isdisjoint(words.stems(word)))


def _request(sentences: list[str], index: Index) -> str:
    """The part that asks for something. A story before it counts only if that part says little."""
    for at in reversed(range(len(sentences))):
        if asking := _ASKING.search(sentences[at]):
            aim = _AIM.search(sentences[at])
            is_story = len(sentences[at]) > 100 or len(sentences) > 2
            start = aim.start(1) if aim else asking.start() if is_story else 0
            request = " ".join([sentences[at][start:], *sentences[at + 1 :]])
            topics = _topics(request, index)
            for earlier in reversed([*sentences[:at], sentences[at][:start]]):
                known = [topic for topic in topics if _is_known(topic, index)]
                if len(known) >= 3 or any(topic.is_name for topic in topics) or (aim and topics):
                    break
                request = f"{earlier} {request}"
                topics = _topics(request, index)
            return request
    return " ".join(sentences)


@cache
def _small_talk(language: str) -> frozenset[str]:
    lists = tomllib.loads((DATA_FOLDER / "small-talk.toml").read_text("utf-8"))
    return frozenset(lists[language].split())


def _topics(text: str, index: Index) -> list[Topic]:
    topics = {topic.names: topic for topic in topics_in(words.split(text), index)}
    return [
        t
        for t in topics.values()
        if t.label not in _small_talk("english") and not t.label.isdigit()
    ]


def _is_foreign(said: list[str]) -> bool:
    return len(_small_talk("foreign").intersection(said)) >= 2 or not all(map(str.isascii, said))


def _worth_searching(topics: list[Topic], index: Index, is_foreign: bool) -> list[Topic]:
    """Beside a clear subject, words that the catalog lacks are noise. Alone, they are it."""
    known = [topic for topic in topics if _is_known(topic, index)]
    if is_foreign:
        # A stem proves little here: that of the Spanish "informe" is English too.
        spelled = [t for t in known if t.label in index.spellings or not t.label.isascii()]
        spelled = [t for t in spelled if t.label not in _small_talk("foreign")]
        known = [t for t in known if t.is_name or t in spelled]
        # In a catalog of another language, most of the words would be known.
        readable = 2 * len(known) > len(topics) or any(topic.is_name for topic in known)
        return known if readable else []
    if len(topics) > 4 and (any(t.is_name for t in known) or 3 * len(known) >= 2 * len(topics)):
        return [t for t in topics[:40] if t in known or spelling.repair(t.label, index)]
    return topics


def _that_belong_together(topics: list[Topic], index: Index) -> list[Topic]:
    """Chat is full of stray words. If no record has enough of them, keep those of the best one."""
    known = [topic for topic in topics if _is_known(topic, index)][:_MAX_KEYWORDS]
    if len(known) < 2 or 3 * len(known) < 2 * len(topics):
        return topics
    if match(topics[:_MAX_KEYWORDS], index, product_named=False).fits:
        return topics
    text = match(known, index, product_named=False).text
    best = max(text, key=text.__getitem__, default=None)
    together = [topic for topic in known if best in evidence_for(topic, index)]
    return together if len(together) >= 2 else topics


def _product_in_story(story: str, topics: list[Topic], index: Index) -> Topic | None:
    """A product mentioned in passing is the one meant, if the best matches are about it."""
    mentioned = [topic for topic in _topics(story, index) if topic.is_name and topic not in topics]
    if not (mentioned and topics):
        return None
    text = match(topics[:_MAX_KEYWORDS], index, product_named=False).text
    best = sorted(text, key=text.__getitem__)[-5:]
    for name in reversed(mentioned[-_MAX_KEYWORDS:]):
        product = product_topic(name.label, index)
        if product and len(evidence_for(product, index).keys() & best) >= 2:
            return product
    return None


def _is_known(topic: Topic, index: Index) -> bool:
    return topic.is_name or any(name[0] in index.frequencies for name in topic.names)


def _is_subject(text: str, index: Index) -> bool:
    topics = _topics(text, index)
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
