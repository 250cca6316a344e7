"""An exam's scores and ratings, in the order of their days and not of their recording."""

from datetime import date
from typing import NamedTuple

from coursebot.learner.profile.profile import Profile, StoredScore


class Moment(NamedTuple):
    """When a score or a rating was given. A later moment compares as greater."""

    day: date
    scores_recorded: int  # by then. It orders the evidence of one day.
    is_rating: bool


class DatedScore(NamedTuple):
    moment: Moment
    score: StoredScore


def scores_in_order(profile: Profile, code: str) -> list[DatedScore]:
    """Return an exam's scores, oldest first."""
    scores = []
    for number, score in enumerate(profile.scores.get(code, []), 1):
        moment = Moment(score.date, number, is_rating=False)
        scores.append(DatedScore(moment, score))
    return sorted(scores)


def newest_score(profile: Profile, code: str, area: str | None) -> DatedScore | None:
    """Return the newest score of an area, or of the whole test if `area` is None."""
    scores = (dated for dated in scores_in_order(profile, code) if dated.score.area == area)
    return max(scores, default=None)


def moment_of_rating(profile: Profile, code: str, group: str) -> Moment:
    """Tell when a group was rated.

    An older format kept no day. Such a rating comes just after the scores that it followed.
    """
    rated_at = profile.rated_at.get(code, {}).get(group)
    scores_recorded = rated_at.scores if rated_at else 0
    earlier_scores = profile.scores.get(code, [])[:scores_recorded]
    earliest_day = max((score.date for score in earlier_scores), default=date.min)
    day = profile.rated_on.get(code, {}).get(group, earliest_day)
    return Moment(day, scores_recorded, is_rating=True)
