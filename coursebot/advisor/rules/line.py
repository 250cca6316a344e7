"""Reading a line: take out its slots, find its subjects, and match the rest to an action."""

import re
from dataclasses import dataclass, field

from coursebot.advisor.rules import jobs, phrases, subjects
from coursebot.advisor.rules.context import Context
from coursebot.advisor.rules.limits import find_exclusions, take_limits
from coursebot.advisor.rules.phrases import Word
from coursebot.catalog import words
from coursebot.catalog.careers import Career
from coursebot.catalog.index import Index
from coursebot.common.dates import EVERY_DAY
from coursebot.common.json_values import Json
from coursebot.common.numbers import COUNTING
from coursebot.learner.planning.plan import Plan
from coursebot.learner.times.reader import read_timing
from coursebot.learner.times.timing import Timing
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
_ALL_ITEMS = (
    rf"\ball (?:of )?(?:the )?(\d\d?|{'|'.join(COUNTING)})\b"
    r"|\ball of (?:them|these|those)\b|\bthem all\b"
)
_CLAUSE_END = r"[,;!?:]|\. | - |\b(?=(?:but|so|if|because|then|when|while|without)\b)"
_QUESTION = r"(?:^|[,.!] |\b(?:so|also|and) )(?:wh|how|is |are |do |does |has |will )"
_THIS_CHAT = r"\b(?:you|u|your|youre|this|these|those|them|0item)\b|^(?:please )?\w+ (?:me|my)\b"
_NEGATION = r"not|never|(?:is|was|are|do|does|did|ai)nt"
_LIGHT_WORD, _SLOT = 0.2, 0.9
FEW_WORDS, _MOST_WORDS = 3, 150


@dataclass
class Line:
    timing: Timing
    without_jobs: str = ""  # its text
    action: str | None = None  # of data/phrases.toml
    limits: Json = field(default_factory=dict)
    exams: list[str] = field(default_factory=list)  # without those that the learner has passed
    items: list[int] = field(default_factory=list)
    career: Career | None = None  # the one that the learner wants
    is_an_aim: bool = False  # words such as "become" say so
    topics: list[Topic] = field(default_factory=list)
    keywords: list[Topic] = field(default_factory=list)  # those, with the rest of their phrases
    unread: list[str] = field(default_factory=list)  # words that nothing above explains
    refers_back: bool = False
    is_question: bool = False
    is_about_this_chat: bool = False  # it speaks of coursebot, or of what is on the screen
    asks_for_a_plan: bool = False  # by a word such as "schedule"
    asks_for_jobs: bool = False
    is_only_keywords: bool = False

    @property
    def has_times(self) -> bool:
        """A pace, study days or a date that may be for a plan."""
        return bool(re.search("0pace|0days|0date", self.timing.rest))


def read_line(question: str, context: Context) -> Line:
    index, line = context.vocabulary, Line(Timing(""))
    # "Go" with a capital letter is the programming language.
    text = re.sub(r"(?<=[a-z] )Go\b", "Golang", question).lower().replace("\n", ". ")
    text = " ".join(re.sub(r"(?<=\w)['’](?=\w)", "", text).split()[:_MOST_WORDS])
    if subjects.is_foreign(text, index):
        return _read_foreign(text, index)
    text = re.sub("[a-z]+", lambda word: subjects.without_typo(word[0], index), text)
    line.asks_for_a_plan = phrases.has_word_of("plan_words", text)
    line.asks_for_jobs = jobs.asks_for_a_list(text)
    last, found = context.last, jobs.take_jobs(text, index, is_choosing_a_job=line.asks_for_jobs)
    line.without_jobs = " ".join(found.rest.split())
    usual_days = last.saved.request.days if isinstance(last, Plan) else EVERY_DAY
    line.timing = read_timing(_take_exams(line.without_jobs, index, line), usual_days)
    line.limits, text = take_limits(line.timing.rest, "0limit")
    text = _take_items(" ".join(text.split()), len(context.numbered), line)
    text = _take_exclusions(text, line, context)
    _read_words(text, index, line, last.goal if isinstance(last, Plan) else context.topic)

    has_other_subject = line.exams or any(
        subjects.is_technical(t, index) or subjects.is_rare(t.names[0][0], index)
        for t in line.topics
    )
    if found.wanted and found.is_only_named and has_other_subject:
        line.limits["role"] = found.role or found.wanted.name.lower()
    elif found.wanted:
        line.career, line.is_an_aim = found.wanted, not found.is_only_named
    elif found.role:
        line.limits["role"] = found.role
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
    for span in _given_up(kept, said, earlier):
        del kept[span]
        used |= set(span)
    whole = subjects.with_their_phrases(kept, said, used, index)
    line.topics, line.keywords = (
        list({t.names: t for t in each.values()}.values()) for each in (kept, whole)
    )
    explained = used.union(*kept)
    line.unread = [
        said[at][0] for at, w in enumerate(weighed) if w.weight == 1 and at not in explained
    ]
    line.is_only_keywords = (
        all(at in explained or word.weight in (0, 1) for at, word in enumerate(weighed))
        or 0 in topic_at
    )
    line.is_question = bool(re.search(_QUESTION, text))
    line.is_about_this_chat = bool(re.search(_THIS_CHAT, text))
    line.refers_back = bool(re.search(r"\b(?:it|this|that)\b", text))


def _given_up(
    found: dict[range, Topic], said: list[tuple[str, int]], earlier: set[str]
) -> list[range]:
    """The earlier subject, in a line such as "Java is not for me, what about SQL?"."""
    negated_clauses = {clause for word, clause in said if re.fullmatch(_NEGATION, word)}
    negated = [span for span in found if said[span.start][1] in negated_clauses]
    if len(negated) == len(found):
        return []
    return [span for span in negated if earlier.issuperset(words.stems(found[span].label))]


def _weighed(word: str, clause: int, topic: Topic | None, earlier: set[str], index: Index) -> Word:
    stem = words.stem(word)
    if word in phrases.SLOTS:
        weight, is_exam = 0 if word == "0time" else _SLOT, word == "0exam"
        return Word(stem, clause, weight, is_exam or word == "0item", is_exam, is_slot=True)
    if stem in phrases.filler() or stem in earlier:
        return Word(stem, clause, 0, is_subject=False)
    if topic and subjects.is_in_titles(topic, index, subjects.CLEAR_SCORE):
        is_technical = subjects.is_technical(topic, index)
        return Word(stem, clause, 1, True, is_technical, is_name=topic.is_known_term)
    is_light = subjects.is_very_common(stem, index) or stem in words.FILLER
    return Word(stem, clause, _LIGHT_WORD if is_light else 1, is_subject=False)


def _read_foreign(text: str, index: Index) -> Line:
    """In another language, only exams and names can be recognised."""
    exams, text = take_exams(text, index)
    topics = subjects.subjects_in(words.split(text), index).values()
    names = [topic for topic in topics if topic.is_known_term]
    action = "search" if exams or names else "other_language"
    return Line(Timing(text), action=action, exams=exams, topics=names, keywords=names)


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

    def take_all(match: re.Match[str]) -> str:
        line.items += range(1, int(_NUMBERS.get(match[1], match[1] or list_size)) + 1)
        return " 0item "

    return re.sub(_ITEM, take, re.sub(_ALL_ITEMS, take_all, text) if line.asks_for_a_plan else text)


def _take_exclusions(text: str, line: Line, context: Context) -> str:
    """What is left out must be a subject, or a word in the titles on the screen."""
    index = context.vocabulary
    shown = [*context.numbered, *(context.last_search.linked() if context.last_search else [])]
    on_screen = set(words.stems(" ".join(item.title for item in shown if item))) - words.FILLER
    for match in find_exclusions(text, index):
        rest, said = text.replace(match[0], " , 0limit "), words.split(match["what"])
        what = subjects.subjects_in(said, index).values()
        labels = [topic.label for topic in what if subjects.is_known(topic, index)] or [
            word
            for word in said
            if words.stem(word) in on_screen
            and not subjects.is_very_common(words.stem(word), index)
        ]
        has_subject = context.last or line.exams or subjects.subjects_in(words.split(rest), index)
        is_also_asked_for = set(words.stems(" ".join(labels))) <= set(words.stems(rest))
        if labels and has_subject and not is_also_asked_for:
            line.limits.setdefault("exclude", []).append(" ".join(labels))
            text = rest
    return text
