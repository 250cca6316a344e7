"""The signals on whom a record is for: its role, its level, and whether it is a first step."""

import numpy as np

from coursebot.catalog.records import LEVELS
from coursebot.search.arrays import Column, Mask
from coursebot.search.context import Context
from coursebot.search.text_scores import share_of_title, share_of_topics

_STEPS_TO_AN_UNKNOWN_LEVEL = 0.5


def role(context: Context) -> Column:
    """Score the records for the learner's role. One that is for fewer roles scores higher."""
    is_for_role = context.arrays.tagged("role", context.reading.query.role_ids)
    return is_for_role / np.sqrt(np.maximum(context.arrays.column("roles"), 1))


def professional_role(context: Context) -> Column:
    """Score the role only for a professional, whose role says more than "student" does."""
    return role(context) if _is_professional(context) else context.arrays.zeros()


def level(context: Context) -> Column:
    """Score each record by minus the steps between its level and the one that is asked for."""
    asked = context.reading.query.level
    if not asked:
        return context.arrays.zeros()
    steps = {name: abs(at - LEVELS.index(asked)) for at, name in enumerate(LEVELS)}
    column = context.arrays.zeros() - _STEPS_TO_AN_UNKNOWN_LEVEL
    for name in sorted(steps, key=steps.__getitem__, reverse=True):  # its nearest level counts
        column[context.arrays.tagged("level", [name])] = -steps[name]
    return column


def for_beginners(context: Context) -> Column | Mask:
    """Mark the beginners' records, if the learner names a product but no level and no job."""
    query = context.reading.query
    if not query.product or query.level or _is_professional(context):
        return context.arrays.zeros()
    return context.arrays.tagged("level", ["beginner"])


def introduction(context: Context) -> Column:
    """Score the introductions that have every topic in their title, if the learner may be new."""
    if _is_past_the_basics(context) or _is_professional(context):
        return context.arrays.zeros()
    in_title = share_of_topics(context.reading.query.subjects, "title", context.arrays)
    return np.where(np.isclose(in_title, 1), context.arrays.column("introductory"), 0)


def needless_introduction(context: Context) -> Column:
    """Give -1 to every introduction, if a level above the beginner's is asked for."""
    if not _is_past_the_basics(context):
        return context.arrays.zeros()
    return -context.arrays.column("introductory")


def needless_overview(context: Context) -> Column:
    """Lower the titles that say little more than the subject, if a higher level is asked for."""
    if not _is_past_the_basics(context):
        return context.arrays.zeros()
    return -share_of_title(context.reading.all_subjects, context.arrays)


def _is_past_the_basics(context: Context) -> bool:
    return context.reading.query.level not in (None, "beginner")


def _is_professional(context: Context) -> bool:
    """Tell whether the learner names a job, and does not ask for the beginner's level."""
    reading = context.reading
    has_a_job = bool(reading.query.career_of_role or reading.career_exams)
    return has_a_job and reading.query.level != "beginner"
