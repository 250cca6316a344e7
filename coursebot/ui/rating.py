"""What the learner says that they know: a rating for each group of skills."""

import sys

from coursebot.actions.exams import RateSkills
from coursebot.actions.session import Session
from coursebot.common.errors import ServiceError, UsageError
from coursebot.common.text import count, shorten
from coursebot.learner.exams.exam import Group, Readiness
from coursebot.learner.tracking.change import NOTHING_CHANGED
from coursebot.ui.questions import is_a_way_out
from coursebot.ui.screen import Screen

_SCALE = "0 new to me, 1 partly, 2 I can do it. An empty line skips a group."
_ANSWERS = ("0", "1", "2", "")


def rate_skills(screen: Screen, session: Session, exam: Readiness) -> Readiness:
    """Ask for a rating of each group of skills, save them, and return the new readiness."""
    groups = [group for area in exam.areas for group in area.groups]
    if not groups:
        message = f"There are no skills to rate: the study guide of {exam.code} is not available."
        raise ServiceError(message, hint="Try again online, with --refresh.")
    ratings: dict[str, int] = {}
    try:
        if sys.stdin.isatty():
            _ask(screen, groups, ratings)
        else:
            ratings = _from_pipe(groups)
    finally:  # Ctrl-C keeps the answers so far
        if ratings:
            before = session.tracker.profile
            RateSkills.from_user(exam=exam.code, ratings=ratings).perform(session)
            saved = f"Saved {count(len(ratings), 'rating')} to your profile."
            screen.err.say(NOTHING_CHANGED if session.tracker.profile == before else saved)
        else:
            screen.err.say("Nothing changed: no group was rated.")
    return session.readiness(exam.code)


def _ask(screen: Screen, groups: list[Group], ratings: dict[str, int]) -> None:
    screen.err.say(f"Rate each group: {_SCALE} Type q to stop.")
    for number, group in enumerate(groups, 1):
        screen.err.say(f"\n{group.name} ({number} of {len(groups)})", "bold")
        for skill in group.skills:
            screen.err.say(skill, lead="  - ")
        now = "" if group.rating is None else f" (now {group.rating})"
        while True:
            answer = screen.ask(f"0, 1 or 2{now}:")
            if answer in _ANSWERS:
                break
            if answer is None or is_a_way_out(answer):
                return
            screen.err.say(_SCALE, "yellow")
        if answer:
            ratings[group.key] = int(answer)


def _from_pipe(groups: list[Group]) -> dict[str, int]:
    """Read one rating for each group from stdin.

    After a wrong line the others may be in the wrong places too, so none is kept.
    """
    lines = sys.stdin.read(10_000).rstrip().splitlines()
    answers = [line.strip().strip("\"'") for line in lines]
    hint = f"Give one line for each of the {len(groups)} groups: {_SCALE} Nothing was saved."
    for number, answer in enumerate(answers, 1):
        if answer not in _ANSWERS:
            raise UsageError(
                f"Line {number} is {shorten(answer, 40)!r}, which is no rating.", hint=hint
            )
    if len(answers) > len(groups):
        raise UsageError(f"There are {len(answers)} lines.", hint=hint)
    return {
        group.key: int(answer) for group, answer in zip(groups, answers, strict=False) if answer
    }
