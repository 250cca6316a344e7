"""The goals one after another. An exam's reading, practice and day stay together."""

from collections.abc import Sequence
from datetime import date
from itertools import islice
from typing import NamedTuple

from coursebot.catalog.items import Item
from coursebot.learner.planning.saved_goal import SavedGoal
from coursebot.learner.planning.schedule import ONE_DAY, DatedItem, Pace, with_dates

_DAYS_BEFORE_AN_UNDATED_EXAM = 3  # study days, to practise and revise


class Stretch(NamedTuple):
    """Goals that are read without a break. Only the last of them may have an exam or a deadline."""

    goals: list[SavedGoal]
    deadline: date | None
    is_last: bool

    @property
    def names(self) -> set[str]:
        return {goal.name for goal in self.goals}

    @property
    def has_exam(self) -> bool:
        return bool(self.goals[-1].exams)

    def exam_day(self, end_of_reading: date, pace: Pace) -> date | None:
        """Return the deadline, or else the day that we suggest if another goal follows."""
        if self.deadline or self.is_last or not self.has_exam:
            return self.deadline
        days = pace.study_days(end_of_reading + ONE_DAY)
        return next(islice(days, _DAYS_BEFORE_AN_UNDATED_EXAM, None))

    def next_start(self, end_of_reading: date, pace: Pace) -> date:
        """Return the day after this stretch's reading and its exam, when the next one starts."""
        exam_day = self.exam_day(end_of_reading, pace) if self.has_exam else None
        last_day = max(end_of_reading, exam_day) if exam_day else end_of_reading
        return last_day + ONE_DAY


def stretches_of(goals: Sequence[SavedGoal], deadline: date | None) -> list[Stretch]:
    """Split the goals after each exam and each deadline. `deadline` is the whole plan's."""
    stretches = []
    together = []
    for goal in goals:
        together.append(goal)
        if goal is goals[-1]:
            stretches.append(Stretch(together, goal.deadline or deadline, is_last=True))
        elif goal.exams or goal.deadline:
            stretches.append(Stretch(together, goal.deadline, is_last=False))
            together = []
    return stretches


def by_stretch(items: Sequence[Item], stretches: Sequence[Stretch]) -> list[list[Item]]:
    """Return each stretch's items. One that was put first is read with the goal that follows it."""
    position_of = {}  # of the stretch, by the goal's name
    for position, stretch in enumerate(stretches):
        for name in stretch.names:
            position_of[name] = position
    lists: list[list[Item]] = [[] for _ in stretches]
    position = len(stretches) - 1
    for item in reversed(items):
        position = min(position, position_of.get(item.goal or "", position))
        lists[position].insert(0, item)
    return lists


def lay_out(
    items: Sequence[Item], stretches: Sequence[Stretch], pace: Pace, start: date
) -> list[DatedItem]:
    """Give each item the day on which it is finished."""
    dated: list[DatedItem] = []
    for stretch, its_items in zip(stretches, by_stretch(items, stretches), strict=True):
        dated += with_dates(its_items, pace, start, stretch.deadline)
        end_of_reading = dated[-1].date if its_items else start - ONE_DAY
        start = stretch.next_start(end_of_reading, pace)
    return dated
