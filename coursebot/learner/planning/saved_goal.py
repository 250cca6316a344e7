"""One goal of a plan, as it is stored."""

from collections.abc import Collection, Sequence

from pydantic import BaseModel, ConfigDict

from coursebot.catalog.items import Item, Link, Url
from coursebot.catalog.records import LEARN, exam_path
from coursebot.common.dates import Day
from coursebot.common.notes import Note
from coursebot.common.text import shorten
from coursebot.learner.exams.exam import book_step

_LONGEST_NAME = 60


class SavedGoal(BaseModel):
    """One exam, learning path or topic of a saved plan."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    name: str  # an exam's code, a title or a topic
    label: str  # its part of the plan's name. A job's last exam has the job, and the others none.
    asked: str  # the words from which it was made
    exams: list[str] = []  # only a plan of an older format has several in one goal
    deadline: Day | None = None  # its own. The last goal may have the plan's.
    is_booked: bool = False
    last_days: dict[str, Day] = {}  # of the exams that are retiring
    warnings: list[Note] = []
    tasks: list[Link] = []  # what to do between the reading and the exam
    practice_url: Url | None = None
    syllabus: list[Item] = []  # with what was left out, so that a replan can bring it back
    knew_the_skills: bool = False  # a study guide was used to choose from the syllabus

    def is_passed(self, passed: Collection[str]) -> bool:
        """Tell whether a pass has ended this goal. A pass from before it was planned does not."""
        passed_before = sum(note.kind == "passed" for note in self.warnings)
        return len(self.exams) > passed_before and all(code in passed for code in self.exams)

    def without_booking(self) -> "SavedGoal":
        """Return the goal with no booking. If it has steps, the step to book the exam returns."""
        tasks = self.tasks
        if self.is_booked and self.exams and tasks:
            code = self.exams[-1]
            booking = Link(title=book_step(code), url=LEARN + exam_path(code))
            tasks = [booking, *(task for task in tasks if task.title != booking.title)]
        return self.model_copy(update={"is_booked": False, "tasks": tasks})


def name_of(goals: Sequence[SavedGoal]) -> str:
    """Return a plan's short name."""
    labels = [goal.label for goal in goals if goal.label] or [goal.name for goal in goals]
    if len(labels) == 1:
        return shorten(labels[0], 2 * _LONGEST_NAME)
    name = ", ".join(labels)
    if len(name) > _LONGEST_NAME:
        return f"{shorten(labels[0], _LONGEST_NAME - 15)} and {len(labels) - 1} more"
    return name
