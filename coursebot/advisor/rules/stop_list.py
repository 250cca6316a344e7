"""Which words of a sentence are not its subject. The stop lists are the stop-words library's."""

from collections.abc import Collection
from functools import cache

from stop_words import get_stop_words

from coursebot.catalog import words
from coursebot.catalog.index import Index
from coursebot.ranking.query import Topic, spans_in
from coursebot.ranking.spelling import is_english

_OTHER_LANGUAGES = ("spanish", "portuguese", "french", "italian", "german", "dutch")
# Of the records that contain a word, the share that must have it in the title.
_TITLE_SHARE_IF_FEW = 0.12
_TITLE_SHARE_IF_MANY = 0.25
_FEW_KEYWORDS = 4
_BEFORE_A_NOUN = ("a", "an", "the", "your")


@cache
def stop_words(language: str) -> frozenset[str]:
    return frozenset(words.split(" ".join(get_stop_words(language))))


def other_language(said: list[str], index: Index) -> frozenset[str]:
    """The stop list of the sentence's language. It is empty if that language is English."""
    english = stop_words("english")
    unknown = {word for word in said if word not in english and word not in index.spellings}
    lists = [stop_words(language) for language in _OTHER_LANGUAGES] if unknown else []
    best = max(lists, key=lambda each: len(each.intersection(said)), default=frozenset())
    is_better = len(best.intersection(said)) > len(english.intersection(said))
    if not is_better and 2 * len(unknown) >= len(said) > _FEW_KEYWORDS:
        is_better = 2 * sum(not is_english(word) for word in unknown) >= len(said)
    return best if is_better else frozenset()


def topics_of(said: list[str], index: Index, in_capitals: Collection[str] = ()) -> list[Topic]:
    """The topics, without stop words. A stop word stays if the catalog uses it for a subject."""
    spans = list(spans_in(said, index))
    stop_list = stop_words("english").difference(in_capitals)
    is_stop = [topic.label in stop_list and not topic.is_name for *_, topic in spans]
    # In a few keywords, every word was chosen. In a long sentence, most words are not the subject.
    title_share = _TITLE_SHARE_IF_FEW if len(spans) <= _FEW_KEYWORDS else _TITLE_SHARE_IF_MANY
    kept = {}
    for at, (start, end, topic) in enumerate(spans):
        beside = [spans[n] for n in (at - 1, at + 1) if 0 <= n < len(spans) and not is_stop[n]]
        pairs = [said[min(start, first) : max(end, last)] for first, last, _ in beside]
        if "non" in said[max(start - 1, 0) : end]:  # "non-technical" is not about either word
            at_non = start if topic.label == "non" else start - 1
            keep = _is_in_a_title(said[at_non : at_non + 2], index)
        elif is_stop[at]:
            keep = _is_subject(topic, index, title_share)
            keep = keep or any(_is_in_a_title(pair, index) for pair in pairs)
        else:
            keep = not topic.label.isdigit()
        if keep:
            kept[topic.names] = topic
    return list(kept.values())


def is_seldom_a_subject(topic: Topic, index: Index) -> bool:
    """An everyday word that no stop list has, but that hardly any title uses, such as "total"."""
    if topic.is_known_term:
        return False
    titles, anywhere = (len(index.matching(f, topic.names)) for f in ("title", "title summary"))
    return titles <= _TITLE_SHARE_IF_FEW * anywhere and is_english(topic.label)


def _is_in_a_title(phrase: list[str], index: Index) -> bool:
    return bool(index.matching("title", [tuple(map(words.stem, phrase))]))


def _is_subject(topic: Topic, index: Index, title_share: float) -> bool:
    """Whether the catalog uses the word as a noun, and often in titles, as it does "test"."""
    word, titles = topic.label, len(index.matching("title", topic.names))
    if titles and len(word) > 3 and set(word).isdisjoint("aeiouy"):
        return True  # an abbreviation, such as "html"
    if titles < title_share * len(index.matching("title summary", topic.names)):
        return False
    as_noun = [(before, *name) for before in _BEFORE_A_NOUN for name in topic.names]
    return len(word) > 1 and bool(titles and index.matching("title summary", as_noun))
