"""The signals by words and by facts. Each gives one number for every record, mostly from 0 to 1.

No signal has a weight here: `make fit` finds those. A new signal needs a line in a table at the
end of this file, and a new fit.
"""

from collections.abc import Callable, Sequence
from datetime import date

import numpy as np

from coursebot.catalog import words
from coursebot.catalog.index import ALL_FIELDS
from coursebot.catalog.needs import Need
from coursebot.catalog.records import GUIDE_KINDS
from coursebot.search import audience
from coursebot.search.arrays import Arrays, Column, Mask, relative
from coursebot.search.context import Context
from coursebot.search.exam_names import as_in_the_catalog
from coursebot.search.matching import records_of
from coursebot.search.text_scores import bm25, share_of_title, share_of_topics
from coursebot.search.topics import Topic, topics_in

Signal = Callable[[Context], Column | Mask]
_MIDDLE = 0.5  # for a fact that is unknown


def own_words(context: Context) -> Column:
    """Return BM25 of the call's own words, as a share of the best record's."""
    return relative(bm25(context.reading.query.subjects, context.arrays))


def name_words(context: Context) -> Column:
    """Return BM25 of the names of products and technologies, or of a single other word."""
    subjects = context.reading.query.subjects
    named = [topic for topic in subjects if topic.is_name or len(subjects) == 1]
    return relative(bm25(named, context.arrays))


def topic_words(context: Context) -> Column:
    """Return BM25 of what is asked about a product, in the records that mention that product."""
    subjects = context.reading.query.subjects
    named = [topic for topic in subjects if topic.products]
    others = [topic for topic in subjects if not topic.products]
    has_product = share_of_topics(named, ALL_FIELDS, context.arrays)
    return relative(bm25(others, context.arrays) * has_product)


def coverage(context: Context) -> Column:
    """Return the share of the call's topics that each record has."""
    return share_of_topics(context.reading.query.subjects, ALL_FIELDS, context.arrays)


def focus(context: Context) -> Column:
    """Return the share of each title that was asked for. It is high for an overview."""
    return share_of_title(context.reading.all_subjects, context.arrays)


def phrase_words(context: Context) -> Column:
    """Return BM25 of the related phrases, which count equally."""
    total = context.arrays.zeros()
    for phrase in context.reading.phrases.values():
        total += relative(bm25(phrase.subjects, context.arrays))
    return relative(total)


def phrase_in_title(context: Context) -> Column:
    """Return the largest share of one related phrase that each title has."""
    best = context.arrays.zeros()
    for phrase in context.reading.phrases.values():
        best = np.maximum(best, share_of_topics(phrase.subjects, "title", context.arrays))
    return best


def need_words(context: Context) -> Column:
    """Return BM25 of the nearest needs' subjects, times how near the nearest need is."""
    total = context.arrays.zeros()
    for need, share in zip(context.needs.needs, context.needs.shares, strict=True):
        total += share * relative(bm25(_topics_of(need, context), context.arrays))
    return context.needs.nearness * relative(total)


def need_focus(context: Context) -> Column:
    """Return the share of each title that the nearest needs' subjects make up."""
    total = context.arrays.zeros()
    for need, share in zip(context.needs.needs, context.needs.shares, strict=True):
        total += share * share_of_title(_topics_of(need, context), context.arrays)
    return context.needs.nearness * total


def products(context: Context) -> Column:
    """Return the share of the named products that each record belongs to."""
    arrays = context.arrays
    named = [topic for topic in context.reading.query.subjects if topic.products]
    total = arrays.zeros()
    for product in named:
        total += arrays.mask(records_of(product, arrays.index)) / len(named)
    return total


def exam(context: Context) -> Column:
    """Return how surely each record prepares for an exam that is named by its code or its job."""
    in_phrases = [code for phrase in context.reading.phrases.values() for code in phrase.exams]
    certainties, _ = _preparation(context.reading.exams or in_phrases, context.arrays)
    return certainties


def exam_path(context: Context) -> Column:
    """Return the signal `exam` for the learning paths, and 0 for other records."""
    return exam(context) * path(context)


def start(context: Context) -> Column:
    """Score the early training for the first exam on a subject that is named alone."""
    return _early_training(context.reading.start_exams, context.arrays)


def job(context: Context) -> Column:
    """Score the early training for the learner's job. With more topics, it counts less."""
    reading = context.reading
    career = reading.query.career_of_role or reading.career
    if not career or reading.query.exams:
        return context.arrays.zeros()
    codes = reading.career_exams or [career.main_exam(reading.search.passed).code]
    other_topics = 0 if reading.career_exams else len(reading.query.topics)
    return _early_training(codes, context.arrays) / (1 + other_topics)


def job_exam(context: Context) -> Column:
    """Score the training for the exams of the learner's job, except those on fundamentals."""
    career = context.reading.query.career_of_role or context.reading.career
    if not career or context.reading.query.exams:
        return context.arrays.zeros()
    codes = [exam.code for exam in career.exams if not exam.is_fundamentals]
    certainties, _ = _preparation(as_in_the_catalog(codes, context.arrays.index), context.arrays)
    return certainties * ~context.arrays.tagged("kind", GUIDE_KINDS)


def popular(context: Context) -> Column:
    return np.nan_to_num(context.arrays.column("popularity"), nan=_MIDDLE)


def in_an_exam(context: Context) -> Mask:
    """Mark the records that are linked to any exam, as the training on core subjects is."""
    return context.arrays.column("exams") > 0


def retired(context: Context) -> Mask:
    return context.arrays.column("last day") < date.today().toordinal()


def path(context: Context) -> Mask:
    return context.arrays.tagged("kind", ["path"])


def modules_of_path(context: Context) -> Column:
    """Score each learning path by the share of the topics that its modules' titles have."""
    topics = context.reading.all_subjects
    return path(context) * relative(share_of_topics(topics, "context", context.arrays))


def course(context: Context) -> Mask:
    return context.arrays.tagged("kind", ["course"])


def credential(context: Context) -> Mask:
    return context.arrays.tagged("kind", ["credential"])


def wanted_credential(context: Context) -> Mask:
    return credential(context) & context.reading.wants_credential


def _topics_of(need: Need, context: Context) -> list[Topic]:
    return topics_in(words.split(need.subjects_text), context.arrays.index)


def _preparation(codes: Sequence[str], arrays: Arrays) -> tuple[Column, Column]:
    """Return how surely each record prepares for one of the exams, and at which step."""
    certainties = arrays.zeros()
    steps = arrays.zeros()
    for number in arrays.index.tagged("exam", codes):
        links = arrays.index.record(number).exams
        certainties[number], steps[number] = max(links[code] for code in codes if code in links)
    return certainties, steps


def _early_training(codes: Sequence[str], arrays: Arrays) -> Column:
    """Score the exams' paths and modules, the first step highest."""
    certainties, steps = _preparation(as_in_the_catalog(codes, arrays.index), arrays)
    is_training = ~(arrays.tagged("kind", GUIDE_KINDS) | arrays.tagged("audience", ["teachers"]))
    return is_training * certainties / (1 + steps)


# A record matches a search if one of these is above 0.
SUBJECT_SIGNALS: dict[str, Signal] = {
    "words": own_words,
    "name words": name_words,
    "topic words": topic_words,
    "coverage": coverage,
    "focus": focus,
    "phrase words": phrase_words,
    "phrase in title": phrase_in_title,
    "need words": need_words,
    "need focus": need_focus,
    "products": products,
    "exam": exam,
    "exam path": exam_path,
    "start": start,
}
# These only order the records that match.
OTHER_SIGNALS: dict[str, Signal] = {
    "job": job,
    "job exam": job_exam,
    "role": audience.role,
    "professional role": audience.professional_role,
    "level": audience.level,
    "for beginners": audience.for_beginners,
    "introduction": audience.introduction,
    "needless introduction": audience.needless_introduction,
    "needless overview": audience.needless_overview,
    "popular": popular,
    "in an exam": in_an_exam,
    "retired": retired,
    "path": path,
    "path's modules": modules_of_path,
    "course": course,
    "credential": credential,
    "wanted credential": wanted_credential,
}
# A record with none of these is off the subject. "any match" keeps its popularity from winning.
_DIRECT_MATCHES = ("words", "phrase words", "need words", "exam", "start")


def word_signals(context: Context) -> dict[str, Column]:
    """Return every signal that needs no encoder, by its name."""
    signals = SUBJECT_SIGNALS | OTHER_SIGNALS
    columns = {name: signal(context) for name, signal in signals.items()}
    matches = np.any([columns[name] > 0 for name in _DIRECT_MATCHES], axis=0)
    if context.reading.query.product:  # a record about another product is off the subject too
        matches &= (columns["products"] > 0) | (columns["name words"] > 0)
    columns["any match"] = np.asarray(matches)
    return {name: np.asarray(column, np.float32) for name, column in columns.items()}
