"""Which records have anything to do with a search."""

from collections.abc import Mapping

import numpy as np

from coursebot.search.arrays import Column, Mask
from coursebot.search.context import Context
from coursebot.search.matching import records_with
from coursebot.search.signals import SUBJECT_SIGNALS
from coursebot.search.text_scores import share_of_topics

SHORTLIST = 40  # so many records are encoded at a time
_BY_NEEDS = {"need words", "need focus"}
_TEACHERS_SUBJECT = 0.7  # the share of a subject's titles that are material for teachers


def candidates_for(context: Context, signals: Mapping[str, Column]) -> Mask:
    """Mark the records that match the search, and that are not meant for another audience."""
    return _matches(context, signals) & ~_for_others(context)


def _matches(context: Context, signals: Mapping[str, Column]) -> Mask:
    reading = context.reading
    everything = np.ones(context.arrays.index.size, bool)
    if not (reading.exams or any(query.subjects for query in reading.all_queries)):
        return everything
    # Names, or the words of one title, are the catalog's own words. A result then has some.
    in_titles = share_of_topics(reading.query.subjects, "title", context.arrays)
    has_only_names = all(topic.is_name for topic in reading.query.subjects)
    is_in_own_words = reading.exams or has_only_names or np.isclose(in_titles.max(initial=0), 1)
    names = set(SUBJECT_SIGNALS)
    if is_in_own_words:
        names -= _BY_NEEDS
    matches = np.asarray(np.any([signals[name] > 0 for name in names], axis=0))
    # A line in everyday words may share none with its answer, so the encoder gets a full shortlist.
    if context.encoded and not is_in_own_words and matches.sum() < SHORTLIST:
        return everything
    return matches


def _for_others(context: Context) -> Mask:
    """Mark the material for teachers, unless a teacher is asking or the subject is theirs."""
    index = context.arrays.index
    query = context.reading.query
    nothing = context.arrays.mask(())
    if query.is_for_teaching:
        return nothing
    for_teachers = index.tagged("audience", ["teachers"])
    topics = [] if context.reading.exams else query.subjects
    for topic in topics:
        titled = records_with(topic, "title", index)
        if titled and len(titled & for_teachers) >= _TEACHERS_SUBJECT * len(titled):
            return nothing
    return context.arrays.mask(for_teachers)
