"""Which words of a sentence are its subject, and the search call for them."""

import math
import re
from itertools import pairwise

from coursebot.advisor.rules import phrases
from coursebot.catalog import careers, words
from coursebot.catalog.index import Index
from coursebot.common.json_values import Json
from coursebot.common.speech import is_english
from coursebot.ranking import spelling
from coursebot.ranking.query import Topic, spans_in

# Shares are in words per million.
_RARE_IN_SPEECH, _VERY_COMMON_IN_SPEECH, _FUNCTION_WORD = 25, 400, 1000
_CHANCE_IN_TITLES = 100  # any spoken word may be in a title or two
_SUBJECT_SCORE, CLEAR_SCORE = 1.0, 2.0  # log(share in titles / share in speech)
_MOST_KEYWORDS = 10
_SHORT_LINE = 8  # words
_PLAIN_IN_SPEECH = 100


def is_very_common(stem: str, index: Index) -> bool:
    return index.speech_shares.get(stem, 0) > _VERY_COMMON_IN_SPEECH


def is_function_word(stem: str, index: Index) -> bool:
    return index.speech_shares.get(stem, 0) >= _FUNCTION_WORD


def _titles_to_speech(stem: str, index: Index) -> float:
    return index.title_shares.get(stem, 0) / index.speech_shares.get(stem, 1)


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
    fewest = max(common + 1, 1 if has_other_letters else 2 if len(said) > 4 and not common else 3)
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

    jobs = sorted({part for name in careers.spellings("names") for part in name if len(part) > 6})
    near = process.extractOne(
        word, phrases.vocabulary() + jobs, scorer=OSA.distance, score_cutoff=1
    )
    return near[0] if near and near[0][0] == word[0] and not is_english(word) else word


def is_known(topic: Topic, index: Index) -> bool:
    return (
        topic.is_known_term
        or topic.names[0][0] in index.frequencies
        or is_rare(topic.names[0][0], index)
    )


def subjects_in(said: list[str], index: Index) -> dict[range, Topic]:
    """The subjects, by their positions."""
    stems = tuple(map(words.stem, said))
    spans = {
        range(start, end): topic
        for start, end, topic in spans_in(said, index)
        if topic.is_name or not (topic.label in phrases.SLOTS or topic.label.isdigit())
        if end - start > 1 or stems[start] not in phrases.filler()
    }
    # Beside a name, any other word narrows the search, so it needs a better score.
    has_name = any(topic.is_known_term for topic in spans.values())
    lowest = CLEAR_SCORE if has_name else _SUBJECT_SCORE
    sure = {at for at, topic in spans.items() if is_in_titles(topic, index, lowest)}
    for first, second in pairwise(spans):
        pair = stems[first.stop - 1 : second.start + 1]
        is_plain = not any(is_function_word(stem, index) for stem in pair)
        if is_plain and len(pair) == 2 and index.matching("title tags", [pair]):
            sure |= {first, second}  # such as "open source"

    def is_subject_too(at: range, topic: Topic) -> bool:
        """A subject that we do not know must stay, or the other words would match alone."""
        stem = stems[at.start]
        follows = any(other.stop == at.start for other in sure)
        precedes = any(other.start == at.stop for other in sure)
        is_unknown = not (has_name or stem in index.frequencies)
        if follows and (is_unknown or is_in_titles(topic, index, 0)):
            return not is_very_common(stem, index)
        fits = follows or precedes or not sure
        return is_rare(stem, index) and bool(fits or spelling.repair(topic.label, index))

    return {at: topic for at, topic in spans.items() if at in sure or is_subject_too(at, topic)}


def with_their_phrases(
    found: dict[range, Topic], said: list[tuple[str, int]], used: set[int], index: Index
) -> dict[range, Topic]:
    """Add the other words of each subject's phrase, so that ranking sees all of it.

    A rare word counts if it is in the subject's clause, and we know it or it follows the subject,
    as in "programming in Haskell". A plainer word must touch the subject.
    """
    if len(said) > _SHORT_LINE:
        return found
    covered, added = {at for span in found for at in span}, {}
    clauses = {said[at][1] for at in covered}
    for start, end, topic in spans_in([word for word, _ in said], index):
        (word, clause), stem = said[start], topic.names[0][0]
        is_free = start not in covered | used and word not in phrases.SLOTS and not word.isdigit()
        follows_of = start - 2 in covered and said[start - 1][0] == "of"  # "bill of materials"
        if not is_free or (stem in phrases.filler() and not follows_of) or clause not in clauses:
            continue
        touches = follows_of or any(
            at in covered and said[at][1] == clause for at in (start - 1, end)
        )
        share = index.speech_shares.get(stem, 0)
        may_belong = stem in index.frequencies or start > min(covered)
        if (share < _RARE_IN_SPEECH and may_belong) or (touches and share < _PLAIN_IN_SPEECH):
            added[range(start, end)] = topic
    return dict(sorted((found | added).items(), key=lambda pair: pair[0].start))


def search_for(topics: list[Topic], exams: list[str], question: str) -> Json:
    """The arguments `query` and `product`, in the learner's own spelling."""
    if exams:  # the rest of such a sentence is mostly about when, and why
        topics = [topic for topic in topics if topic.is_name]
    products = [topic for topic in reversed(topics) if topic.products]
    product = max(products, key=lambda topic: len(topic.names[0]), default=None)
    keywords = [topic.label for topic in topics if topic is not product][:_MOST_KEYWORDS]
    if (topics or exams) and asks_for_the_credential(question):
        keywords.append("certification")
    query = " ".join([*exams, as_typed(keywords, question)]).strip()
    return {"query": query, "product": product and as_typed([product.label], question)}


def asks_for_the_credential(question: str) -> bool:
    """ "Which certification ...?" does. "What do I study for the certification?" does not."""
    names_one = not words.CREDENTIAL.isdisjoint(words.stems(question))
    return names_one and not phrases.has_word_of("studying", question)


def as_typed(labels: list[str], question: str) -> str:
    """Search words as the learner wrote them: "C#" and "Power BI", not "csharp" and "power bi"."""
    typed = {words.stems(w): w.rstrip(".") for w in re.findall(r"[A-Za-z0-9#+.]+", question)}
    return " ".join(typed.get(words.stems(word), word) for word in " ".join(labels).split())
