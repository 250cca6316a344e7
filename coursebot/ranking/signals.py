"""The signals that score a record. Each is one function, and none reads another's value."""

import math
from collections.abc import Callable, Collection
from typing import NamedTuple

from coursebot.catalog import words
from coursebot.catalog.index import Index
from coursebot.catalog.records import GUIDE_KINDS, LEVELS, Record
from coursebot.ranking.scoring import Scoring

Rule = Callable[[Scoring, int], float]  # takes a record's row number; most give 0 to 1


class Signal(NamedTuple):
    weight: float
    rule: Rule
    # A quick signal runs before the shortlist is made. It is 0 for all records but these.
    quick_for: Callable[[Scoring], Collection[int]] | None
    reads_words: bool  # its value changes when the phrases' words are added to the call's


SIGNALS: dict[str, Signal] = {}

NEUTRAL = 0.5  # for a record that has no popularity, or no related records
PATH_SHARE_FOR_ITS_MODULE = 0.8
PRODUCT_MEMBERSHIP_ALONE = 0.5
PRODUCT_EVIDENCE_ALONE = 1.5
GUIDE_POSITION = 0.88  # puts an exam's course and credential after its first few paths
EXAM_STEP_PENALTY = 0.02
START_STEP_PENALTY = 0.5
LAST_STEP_COUNTED = 12
SUBJECT_START_BESIDE_A_ROLE = 0.4
ROLE_START_BESIDE_A_TOPIC = 0.25
RARITY_OF_A_RARE_ROLE = 3
# With few topics to go by, these count more.
ROLE_FACTOR_IF_BROAD = 2
LEVEL_FACTOR_IF_BROAD = 3
INTRODUCTION_TO_THE_PRODUCT = 2
INTRODUCTION_IF_NARROW = 0.3
INTRODUCTION_BY_TITLE = 0.7  # the rest is by the level's tag


def signal(
    weight: float,
    *,
    quick_for: Callable[[Scoring], Collection[int]] | None = None,
    reads_words: bool = False,
) -> Callable[[Rule], Rule]:
    def register(rule: Rule) -> Rule:
        SIGNALS[rule.__name__.replace("_", " ")] = Signal(weight, rule, quick_for, reads_words)
        return rule

    return register


@signal(4.5, quick_for=lambda scoring: scoring.text, reads_words=True)
def text(scoring: Scoring, number: int) -> float:
    """It contains the topics. Rare topics, and those in the title, count most."""
    return scoring.text.get(number, 0)


@signal(1.0, reads_words=True)
def focus(scoring: Scoring, number: int) -> float:
    """Its title is about little else. That marks an overview, which is not advanced."""
    if scoring.query.exams or (scoring.is_broad and scoring.query.level == "advanced"):
        return 0
    return share_of_title(scoring.index.record(number), scoring.stems, scoring.index)


def share_of_title(record: Record, stems: set[str], index: Index) -> float:
    """How much of the title these words are. Rare words count more."""
    weight, share = index.rarity_of_word, 0.0
    for title in filter(None, (record.title, record.english_title)):
        subject = set(words.stems(title)) - words.PLAIN
        if asked := subject & stems:
            share = max(share, math.fsum(map(weight, asked)) / math.fsum(map(weight, subject)))
    return share


@signal(2.0, quick_for=lambda scoring: scoring.named_after_a_pair)
def word_pair(scoring: Scoring, number: int) -> float:
    """Its title is two of the query's words, side by side as in the query."""
    return number in scoring.named_after_a_pair


@signal(2.0, reads_words=True)
def neighbours(scoring: Scoring, number: int) -> float:
    """Its modules, or the paths that contain it, match too."""
    record, numbers = scoring.index.record(number), scoring.index.numbers
    texts = scoring.text
    others = [texts.get(numbers[u], 0) for u in record.parts or record.paths if u in numbers]
    if not others:
        return NEUTRAL * texts.get(number, 0)
    if record.parts:
        return (max(others) + sum(others) / len(others)) / 2
    return PATH_SHARE_FOR_ITS_MODULE * max(others)


@signal(6.0)
def exam(scoring: Scoring, number: int) -> float:
    """It prepares for the exam, early steps first."""
    if number not in scoring.in_exam:
        return 0
    return _preparation(scoring.index.record(number), scoring.query.exams, EXAM_STEP_PENALTY)


@signal(1.5, quick_for=lambda scoring: scoring.in_product)
def product(scoring: Scoring, number: int) -> float:
    """It belongs to the product. With no topic, it matters more that it is about the product."""
    if scoring.query.topics:
        return number in scoring.in_product
    evidence = PRODUCT_EVIDENCE_ALONE * scoring.about_product.get(number, 0)
    return evidence + PRODUCT_MEMBERSHIP_ALONE * (number in scoring.in_product)


@signal(3.0, quick_for=lambda scoring: scoring.in_start)
def start(scoring: Scoring, number: int) -> float:
    """It comes early in the usual first training for this role or subject."""
    if number not in scoring.in_start:
        return 0
    record, asked = scoring.index.record(number), scoring.query.level
    is_too_hard = asked == "beginner" and record.levels and asked not in record.levels
    if is_too_hard or (record.kind == "credential" and not scoring.query.asks_for_credential):
        return 0
    for_role = _preparation(record, scoring.start_of_role, START_STEP_PENALTY)
    for_subject = _preparation(record, scoring.start_of_subject, START_STEP_PENALTY)
    if scoring.is_broad and scoring.role_has_own_training and not scoring.query.topics:
        return max(for_role, SUBJECT_START_BESIDE_A_ROLE * for_subject * (asked == "beginner"))
    return max(for_subject, ROLE_START_BESIDE_A_TOPIC * for_role)


@signal(0.7)
def first_step(scoring: Scoring, number: int) -> float:
    """It is an introduction."""
    query, record = scoring.query, scoring.index.record(number)
    if query.exams:
        return 0
    if query.level not in (None, "beginner"):
        return -record.is_introductory
    value = INTRODUCTION_BY_TITLE * record.is_introductory
    value += (1 - INTRODUCTION_BY_TITLE) * ("beginner" in record.levels)
    if query.product and not query.topics:
        return value * INTRODUCTION_TO_THE_PRODUCT
    return value if scoring.is_broad or query.introductory else value * INTRODUCTION_IF_NARROW


@signal(0.5)
def level(scoring: Scoring, number: int) -> float:
    """It is at the level asked for. The level two steps away counts against it."""
    asked, levels = scoring.query.level, scoring.index.record(number).levels
    if asked is None or not levels:
        return 0
    distance = sum(abs(LEVELS.index(asked) - LEVELS.index(own)) for own in levels) / len(levels)
    return (1 - distance) * (LEVEL_FACTOR_IF_BROAD if scoring.is_broad else 1)


@signal(0.8, quick_for=lambda scoring: scoring.in_role)
def role(scoring: Scoring, number: int) -> float:
    """It is for the role. That says more when few records are."""
    if number not in scoring.in_role:
        return 0
    rarity = min(1, scoring.index.rarity(len(scoring.in_role)) / RARITY_OF_A_RARE_ROLE)
    return ROLE_FACTOR_IF_BROAD * rarity**2 if scoring.is_broad else rarity


@signal(1.5)
def only_role(scoring: Scoring, number: int) -> float:
    """The query is broad, and the record is for the role and for few other roles."""
    if not (scoring.is_broad and scoring.role_has_own_training and number in scoring.in_role):
        return 0
    return 1 / len(scoring.index.record(number).roles)


@signal(0.3)
def path(scoring: Scoring, number: int) -> float:
    """It is a learning path, which answers more than one module does."""
    return scoring.index.briefs[number].kind == "path"


@signal(1.0)
def popular(scoring: Scoring, number: int) -> float:
    popularity = scoring.index.record(number).popularity
    return NEUTRAL if popularity is None or scoring.query.exams else popularity


@signal(-0.8)
def classroom(scoring: Scoring, number: int) -> float:
    """It is for teachers, and no teacher is asking."""
    return number in scoring.for_others


@signal(3.0, quick_for=lambda scoring: scoring.credentials)
def credential(scoring: Scoring, number: int) -> float:
    """It is a credential, and the query asks for one."""
    return number in scoring.credentials


def _preparation(record: Record, exams: list[str], step_penalty: float) -> float:
    links = [record.exams[code] for code in exams if code in record.exams]
    if record.kind in GUIDE_KINDS:
        return GUIDE_POSITION if links else 0
    steps = ((certainty, min(step, LAST_STEP_COUNTED)) for certainty, step in links)
    return max((certainty / (1 + step_penalty * step) for certainty, step in steps), default=0)
