"""Which words of a sentence are its subject, and the search call for them."""

import math
import re
from itertools import pairwise

from coursebot.advisor.rules import phrases
from coursebot.catalog import words
from coursebot.catalog.index import Index
from coursebot.catalog.taxonomy import contains
from coursebot.common.json_values import Json
from coursebot.common.speech import is_english
from coursebot.ranking import spelling
from coursebot.ranking.query import Topic, spans_in

# Shares are in words per million.
_RARE_IN_SPEECH, _VERY_COMMON_IN_SPEECH, _FUNCTION_WORD = 25, 400, 1000
_CHANCE_IN_TITLES = 100  # any spoken word may be in a title or two
_LONGEST_ABBREVIATION = 4  # letters
_LONGEST_TERM = 4  # words
_SUBJECT_SCORE, CLEAR_SCORE = 1.0, 2.0  # log(share in titles / share in speech)
_MOST_KEYWORDS = 10
_AIM = (
    r"\b(?:become|becoming|(?:job|career|role) (?:as|in)|to work as|to be"
    r"|(?:mov|switch|transition|gett?|break)(?:e|ing)? (?:in)?to)\b(.*)"
)
_SELF = r"\b(?:im|i am|as|for)(?: an?)? ((?:[\w-]+ ?){1,3})"


def is_very_common(stem: str, index: Index) -> bool:
    return index.speech_shares.get(stem, 0) > _VERY_COMMON_IN_SPEECH


def _titles_to_speech(stem: str, index: Index) -> float:
    return index.title_shares.get(stem, 0) / index.speech_shares.get(stem, 1)


def is_chatty(stem: str, index: Index) -> bool:
    """A word such as "me": speech has it all the time, and titles hardly ever."""
    return is_very_common(stem, index) and _titles_to_speech(stem, index) < math.exp(-CLEAR_SCORE)


def is_rare(stem: str, index: Index) -> bool:
    return index.speech_shares.get(stem, 0) < _RARE_IN_SPEECH


def is_in_titles(topic: Topic, index: Index, lowest_score: float = _SUBJECT_SCORE) -> bool:
    """A name, or a word that the catalog's titles use more than speech does."""
    ratio = _titles_to_speech(topic.names[0][0], index)
    return topic.is_known_term or ratio > math.exp(lowest_score)


def is_technical(topic: Topic, index: Index) -> bool:
    """A word that is hardly ever used in small talk, such as "encryption"."""
    stem = topic.names[0][0]
    if stem in index.speech_shares and index.title_shares.get(stem, 0) < _CHANCE_IN_TITLES:
        return topic.is_known_term
    return topic.is_known_term or (is_rare(stem, index) and is_in_titles(topic, index, CLEAR_SCORE))


def is_foreign(text: str, index: Index) -> bool:
    """It has several words that are neither English nor the catalog's, and few very common ones."""
    said = [word for word in words.split(text) if word.isalpha()]
    ours = (index.speech_shares, index.frequencies, phrases.filler())
    unknown = [w for w in said if not any(s in known for s in words.stems(w)[:2] for known in ours)]
    common = sum(is_very_common(words.stem(word), index) for word in said if len(word) > 2)
    has_other_letters = any(letter.isalpha() and not letter.isascii() for letter in text)
    fewest = max(common + 1, 1 if has_other_letters else 3)
    return len(unknown) >= fewest and sum(not is_english(word) for word in unknown) >= fewest


def without_typo(word: str, index: Index) -> str:
    """A mistyped word of our phrases. Search repairs the catalog's words itself, with a note."""
    stem = words.stem(word)
    if len(word) < 4 or stem in index.speech_shares or stem in index.frequencies:
        return word
    if word in phrases.vocabulary():
        return word
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    near = process.extractOne(word, phrases.vocabulary(), scorer=OSA.distance, score_cutoff=1)
    return near[0] if near and near[0][0] == word[0] and not is_english(word) else word


def subjects_in(said: list[str], index: Index) -> dict[range, Topic]:
    """The subjects, by their positions. A word that starts with 0 marks a slot."""
    spans = {range(start, end): topic for start, end, topic in spans_in(said, index)}
    stems = tuple(map(words.stem, said))
    if 1 < len(said) <= _LONGEST_TERM and index.matching("title", [stems]):
        return spans  # the whole line is part of a title, as "bill of materials" is
    if stems[:2] in index.taxonomy.role_names and len(said) == 2:
        return {range(2): Topic(" ".join(said), (stems,), is_name=True)}
    spans = {
        at: topic
        for at, topic in spans.items()
        if topic.is_name or not (topic.label[0] == "0" or topic.label.isdigit())
        if len(at) > 1 or stems[at.start] not in phrases.filler()
    }
    for at, topic in spans.items():  # "Forms" is a name only after its brand
        has_brand = at.start and said[at.start - 1] == "microsoft"
        if has_brand and topic.names[0] in index.taxonomy.short_names:
            spans[at] = topic._replace(is_name=True)
    # Beside a name, any other word narrows the search, so it needs a better score.
    has_name = any(topic.is_known_term for topic in spans.values())
    lowest = CLEAR_SCORE if has_name else _SUBJECT_SCORE
    sure = {at for at, topic in spans.items() if is_in_titles(topic, index, lowest)}
    is_vague = not any(is_technical(spans[at], index) for at in sure)
    for first, second in pairwise(spans):
        pair = stems[first.stop - 1 : second.start + 1]
        is_plain = max(index.speech_shares.get(stem, 0) for stem in pair) < _FUNCTION_WORD
        if is_plain and len(pair) == 2 and index.matching("title", [pair]):
            sure, is_vague = sure | {first, second}, False  # such as "open source"

    def is_subject_too(at: range, topic: Topic) -> bool:
        """A subject that the catalog lacks must stay, or the other words would match alone."""
        stem = stems[at.start]
        follows = any(other.stop == at.start for other in sure)
        precedes = any(other.start == at.stop for other in sure)
        if topic.label.endswith("ly"):  # an adverb
            return False
        is_unknown = not (has_name or stem in index.frequencies)
        if follows and (is_unknown or is_in_titles(topic, index, 0)):
            return not is_very_common(stem, index)
        is_unheard = stem not in index.speech_shares and stem not in index.frequencies
        is_tool = is_unheard and at.start and said[at.start - 1] in ("in", "with", "using")
        may_stand_alone = not sure or is_tool or (is_vague and len(stem) > _LONGEST_ABBREVIATION)
        fits = follows or precedes or may_stand_alone
        return is_rare(stem, index) and bool(fits or spelling.repair(topic.label, index))

    return {at: topic for at, topic in spans.items() if at in sure or is_subject_too(at, topic)}


def take_role(text: str, index: Index) -> tuple[str | None, str]:
    """The role that the learner aims at, which is a topic too; else the one that they have."""
    if (aim := re.search(_AIM, text)) and (role := index.taxonomy.role(aim[1])[0]):
        return role, f"{text[: aim.start(1)]} {role} {_without_role(aim[1], role, index)}"
    for said in re.finditer(_SELF, text):
        if role := index.taxonomy.role(said[1])[0]:
            return role, text.replace(said[1], f"{_without_role(said[1], role, index)} ", 1)
    return None, text


def search_for(topics: list[Topic], exams: list[str], question: str) -> Json:
    """The arguments `query` and `product`, in the learner's own spelling."""
    if exams:  # the rest of such a sentence is mostly about when, and why
        topics = [topic for topic in topics if topic.is_name]
    products = [topic for topic in reversed(topics) if topic.products]
    product = max(products, key=lambda topic: len(topic.names[0]), default=None)
    keywords = [topic.label for topic in topics if topic is not product][:_MOST_KEYWORDS]
    if topics and not exams and not words.CREDENTIAL.isdisjoint(words.stems(question)):
        keywords.append("certification")
    query = " ".join([*exams, as_typed(keywords, question)]).strip()
    return {"query": query, "product": product and as_typed([product.label], question)}


def as_typed(labels: list[str], question: str) -> str:
    """Search words as the learner wrote them: "C#" and "Power BI", not "csharp" and "power bi"."""
    typed = {words.stems(w): w.rstrip(".") for w in re.findall(r"[A-Za-z0-9#+.]+", question)}
    return " ".join(typed.get(words.stems(word), word) for word in " ".join(labels).split())


def _without_role(text: str, role: str, index: Index) -> str:
    names = [name for name, its_role in index.taxonomy.role_names.items() if its_role == role]
    said = {word for name in names if contains(words.stems(text), name) for word in name}
    return " ".join(word for word in text.split() if said.isdisjoint(words.stems(word)))
