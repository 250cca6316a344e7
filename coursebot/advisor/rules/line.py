"""Reading a line: take out its slots, find its subjects, and match the rest to an action."""

import re
from dataclasses import dataclass, field

from coursebot.advisor.rules import phrases, subjects
from coursebot.advisor.rules.limits import find_exclusions, take_limits
from coursebot.advisor.rules.phrases import Word
from coursebot.catalog import words
from coursebot.catalog.index import Index
from coursebot.common.json_values import Json
from coursebot.common.numbers import COUNTING
from coursebot.learner.timing import take_timing
from coursebot.ranking.exam_names import ENTRY_GRADES, names_as_codes, take_exams
from coursebot.ranking.query import Topic

_ORDINALS = words.split("first second third fourth fifth sixth seventh eighth ninth tenth")
_NUMBERS = {word: n for names in (COUNTING, _ORDINALS) for n, word in enumerate(names, 1)}
_NUMBERS["top"] = 1
_ITEM = (
    r"(?<![\w.])(?:(?:no\.?|nr\.?|number|#) ?)?(?P<digits>\d\d?)(?:st|nd|rd|th)?\b(?![.:/]\d)"
    r"|(?:\bthe |^ ?|\b(?=\w+ one\b))"
    rf"(?P<ordinal>{'|'.join(_ORDINALS)}|last|top|bottom)\b(?: one\b)?"
    rf"|\b(?:number |item |option |about |^|(?!one))(?P<word>{'|'.join(COUNTING)})\b"
    r"(?=\W*$|[,?.!]| (?:or|and|vs|is|about|please|more)\b)"
)
_PASSED = (
    r"\b(?:passed|finished|completed|earned|hold|did|done|after|already(?: \w+)?|got my|have my)"
    r"(?: (?:the|my|with|exam))* +0exam(?:(?: *, *0exam)* +and +0exam)?"
    r"|0exam +(?:is |was )?(?:passed|done|behind me)"
    r"|\b(?:\w+[^e]ed|got|took|have)(?: (?:the|my))* +0exam(?=.{12,}0exam)"  # and then a new one
)
_PLAN_AS_AN_ORDER = r"^(?:please |can you )?plan (?!an? |and |the )"
_CLAUSE_END = r"[,;!?:]|\. | - |\b(?=(?:but|so|if|because|then|when|while|without)\b)"
_QUESTION = r"(?:^|[,.!] |\b(?:so|also|and) )(?:wh|how|is |are |do |does |has |will )"
_THIS_CHAT = r"\b(?:you|u|your|youre|this|these|those|them|0item)\b|^(?:please )?\w+ (?:me|my)\b"
_LIGHT_WORD, _SLOT = 0.2, 0.9
FEW_WORDS, _MOST_WORDS = 3, 150


@dataclass
class Line:
    action: str | None = None  # of data/phrases.toml
    timing: Json = field(default_factory=dict)
    limits: Json = field(default_factory=dict)
    exams: list[str] = field(default_factory=list)  # without those that the learner has passed
    items: list[int] = field(default_factory=list)
    topics: list[Topic] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)  # words that nothing above explains
    refers_back: bool = False
    is_question: bool = False
    is_about_this_chat: bool = False  # it speaks of coursebot, or of what is on the screen
    is_keywords: bool = False  # it starts with its subject, or has none of the words of small talk


def read_line(question: str, index: Index, list_size: int, earlier_topic: str) -> Line:
    line = Line()
    # "Go" with a capital letter is the programming language.
    text = re.sub(r"(?<=[a-z] )Go\b", "Golang", question).lower().replace("\n", ". ")
    text = " ".join(re.sub(r"(?<=\w)['’](?=\w)", "", text).split()[:_MOST_WORDS])
    if subjects.is_foreign(text, index):
        return _read_foreign(text, index)
    text = re.sub("[a-z]+", lambda word: subjects.without_typo(word[0], index), text)
    text = re.sub(_PLAN_AS_AN_ORDER, "study plan ", _take_exams(text, index, line))
    line.timing, text = take_timing(text)
    line.limits, text = take_limits(text, "0limit")
    text = _take_items(" ".join(text.split()), list_size, line)
    text = _take_exclusions(text, index, line, bool(earlier_topic))
    role, text = subjects.take_role(text, index)
    if role:
        line.limits["role"] = role
    _read_words(text, index, line, earlier_topic)
    return line


def _read_words(text: str, index: Index, line: Line, earlier_topic: str) -> None:
    """Fill in the action and the subjects, from a text that has marks in place of its slots."""
    clauses = [words.split(clause) for clause in re.split(_CLAUSE_END, text)]
    said = [(word, number) for number, clause in enumerate(clauses) for word in clause]
    found = subjects.subjects_in([word for word, _ in said], index)
    earlier = set(words.stems(earlier_topic))
    topic_at = {at: topic for span, topic in found.items() for at in span}
    weighed = [_weighed(*said[at], topic_at.get(at), earlier, index) for at in range(len(said))]
    line.action, used = phrases.best_match(weighed) or (None, set())

    kept = {span: topic for span, topic in found.items() if topic.is_name or used.isdisjoint(span)}
    new = {word.clause for word in weighed if word.is_name}  # a new name replaces the last topic
    kept = {s: t for s, t in kept.items() if weighed[s[0]].weight or new <= {said[s[0]][1]}}
    line.topics = list({topic.names: topic for topic in kept.values()}.values())
    explained = used.union(*kept)
    line.unread = [
        said[at][0] for at, w in enumerate(weighed) if w.weight == 1 and at not in explained
    ]
    meant = [at for at, word in enumerate(weighed) if word.weight]
    is_chatty = any(subjects.is_chatty(weighed[at].stem, index) for at in meant)
    line.is_keywords = (len(meant) <= FEW_WORDS and not is_chatty) or meant[0] in topic_at
    line.is_question = bool(re.search(_QUESTION, text))
    line.is_about_this_chat = bool(re.search(_THIS_CHAT, text))
    line.refers_back = bool(re.search(r"\b(?:it|this|that)\b", text))


def _weighed(word: str, clause: int, topic: Topic | None, earlier: set[str], index: Index) -> Word:
    stem = words.stem(word)
    if stem in phrases.filler() or stem in earlier:
        return Word(stem, clause, 0, is_subject=False)
    if topic and subjects.is_in_titles(topic, index, subjects.CLEAR_SCORE):
        is_technical = subjects.is_technical(topic, index)
        return Word(stem, clause, 1, True, is_technical, topic.is_known_term)
    is_light = subjects.is_very_common(stem, index) or stem in words.FILLER
    weight = _SLOT if word[0] == "0" else _LIGHT_WORD if is_light else 1
    return Word(stem, clause, weight, word in ("0exam", "0item"), is_technical=word == "0exam")


def _read_foreign(text: str, index: Index) -> Line:
    """In another language, only exams and names can be recognised."""
    exams, text = take_exams(text, index)
    topics = subjects.subjects_in(words.split(text), index).values()
    names = [topic for topic in topics if topic.is_known_term]
    return Line("search" if exams or names else "other_language", exams=exams, topics=names)


def _take_exams(text: str, index: Index, line: Line) -> str:
    is_about_exams = not {"exam", "pass", *words.CREDENTIAL}.isdisjoint(words.stems(text))
    text = names_as_codes(text, index, frozenset() if is_about_exams else ENTRY_GRADES)
    codes, text = take_exams(text, index, "0exam")
    text = re.sub(_PASSED, lambda passed: " 0passed " * passed[0].count("0exam"), text)
    marks = zip(codes, re.findall("0exam|0passed", text), strict=False)
    line.exams = list(dict.fromkeys(code for code, mark in marks if mark == "0exam"))
    return text


def _take_items(text: str, list_size: int, line: Line) -> str:
    def take(match: re.Match[str]) -> str:
        said = match["digits"] or match["ordinal"] or match["word"]
        number = int((_NUMBERS | dict.fromkeys(("last", "bottom"), list_size)).get(said, said))
        plural = re.match(r" (\w+s)\b", text[match.end() :])
        is_count = plural and plural[1] not in phrases.vocabulary()
        if is_count or number > max(list_size, len(_ORDINALS)):  # or an age, or a version
            return match[0]
        line.items.append(number)
        return " 0item "

    return re.sub(_ITEM, take, text)


def _take_exclusions(text: str, index: Index, line: Line, has_earlier_topic: bool) -> str:
    for match in find_exclusions(text, index):
        rest = text.replace(match[0], " , 0limit ")
        what = subjects.subjects_in(words.split(match["what"]), index).values()
        labels = [topic.label for topic in what if index.matching("title summary", topic.names)]
        if labels and (has_earlier_topic or subjects.subjects_in(words.split(rest), index)):
            line.limits.setdefault("exclude", []).append(" ".join(labels))
            text = rest
    return text
