"""The actions about an exam: how ready the learner is, and what has happened."""

import datetime
import re
from typing import Literal

from pydantic import Field, PrivateAttr
from pydantic.json_schema import SkipJsonSchema

from coursebot.actions import short_forms
from coursebot.actions.action import Action, WritingAction
from coursebot.actions.recording import Marked
from coursebot.actions.session import Session
from coursebot.common.arguments import Phrases, Words
from coursebot.common.dates import read_past_date
from coursebot.common.errors import UsageError
from coursebot.common.json_values import Json
from coursebot.common.text import count
from coursebot.learner.exams.exam import WEAK_BELOW, Readiness
from coursebot.learner.exams.readiness import (
    area_named,
    read_score,
    scores_in_words,
    with_scores,
    with_weak_areas,
)
from coursebot.learner.tracking import marks, plan_changes
from coursebot.learner.tracking.change import Change
from coursebot.learner.tracking.marks import Marks
from coursebot.learner.tracking.progress import Progress


class GetReadiness(Action):
    """How far the learner is with each area of an exam: by default, the saved plan's."""

    exam: Words | None = None

    def run(self, context: Session) -> Readiness:
        return context.readiness(self.exam)


class RecordExam(WritingAction):
    """Record an exam or a practice assessment."""

    exam: Words | None = None
    result: Literal["booked", "practice", "passed", "failed"]
    date: Words | None = Field(default=None, description="YYYY-MM-DD, if the learner gave it")
    percent: float | None = Field(
        default=None, ge=0, le=100, description="Of a whole Microsoft test"
    )
    area_scores: Phrases | None = Field(default=None, description="Of a Microsoft test: storage=40")
    weak_areas: Phrases | None = None
    retake: SkipJsonSchema[Words | None] = None  # its day. A model moves the plan's deadline.
    _code: str = PrivateAttr()
    _marks: Marks = PrivateAttr()

    @property
    def percents(self) -> set[float]:
        """Return every score that would be recorded."""
        scores = " ".join(text.rpartition("=")[2] for text in self.area_scores or [])
        of_areas = {float(number) for number in re.findall(r"\d+(?:\.\d+)?", scores)}
        return of_areas if self.percent is None else {self.percent, *of_areas}

    def prepare(self, session: Session) -> Change:
        """Return the change that records the pass, the booking or the test."""
        tracker = session.tracker
        code = marks.exam_named(self.exam, tracker) if self.exam else None
        self._code = code or session.readiness(self.exam).code
        if self.result == "passed":
            return self._passed(session)
        if self.result == "booked":
            if not self.date:
                raise UsageError("The exam's day is missing.", hint="Give the day that is booked.")
            return plan_changes.book_exam(tracker, self._code, self.date)
        return self._tested(session, session.readiness(self._code))

    def outcome(self, session: Session, change: Change) -> Marked | Progress | Readiness:
        if self.result == "passed":
            return Marked(profile=session.tracker.profile, done=self._marks, undone=Marks())
        is_in_the_plan = session.tracker.plan and self._code in session.tracker.plan.exams
        if self.result == "practice" or not is_in_the_plan:
            return session.readiness(self._code)
        return session.progress(notes=change.notes)

    def for_model(self, result: Marked | Progress | Readiness) -> Json:
        if isinstance(result, Marked):
            return {"notes": result.remarks} if result.remarks else {}
        return short_forms.of_shown(result)

    def _passed(self, session: Session) -> Change:
        """Record a pass. A missing day is not guessed, because the renewal follows from it."""
        tracker = session.tracker
        wanted = Marks(exams=[self._code])
        if self.date or self._code in tracker.profile.passed:
            day = read_past_date(self.date) if self.date else None
            change, self._marks = marks.mark(tracker, wanted, day, undo=False)
            return change
        self._marks = wanted
        step = f"Mark as passed, on an unknown day: {self._code}"
        return tracker.change(step, profile=tracker.profile.with_passed([self._code], {}))

    def _tested(self, session: Session, exam: Readiness) -> Change:
        """Record scores and weak areas. After a failure, plan the retake too."""
        day = read_past_date(self.date or "today")
        whole = [] if self.percent is None else [f"{self.percent:g}"]
        scores = [read_score(text, exam, day) for text in [*whole, *(self.area_scores or [])]]
        weak_areas = [area_named(name, exam) for name in self.weak_areas or []]
        has_failed = self.result == "failed"
        if not (scores or weak_areas or has_failed):
            raise UsageError("There is nothing to record.", hint="Give a score or a weak area.")

        profile = with_scores(session.tracker.profile, exam, scores)
        profile = with_weak_areas(profile, exam, weak_areas, day)
        steps = [scores_in_words(exam, scores)] if scores else []
        weak = [area.name for area in weak_areas]
        if weak:
            steps.append(f"Record as weak in {exam.code} on {day}: {'; '.join(weak)}")
        if not has_failed:
            return session.tracker.change(*steps, profile=profile)

        steps.insert(0, f"Record that you failed {exam.code} on {day}")
        record = session.tracker.change(*steps, profile=profile.with_failure(exam.code, day))
        for score in scores:
            if score.area and score.percent < 100 * WEAK_BELOW:
                weak.append(score.area)
        strong = [score.area for score in scores if score.area and score.area not in weak]
        tracker = session.tracker.after(record)
        return record.then(
            plan_changes.plan_a_retake(tracker, exam.code, weak, strong, self.retake)
        )


class RateSkills(WritingAction):
    """Record the learner's own ratings of an exam's groups of skills."""

    exam: Words
    ratings: dict[str, Literal[0, 1, 2]]  # by each group's key

    def prepare(self, session: Session) -> Change:
        """Return the change that records the ratings. A rated area no longer counts as weak."""
        exam = session.readiness(self.exam)
        profile = session.tracker.profile
        today = datetime.date.today()
        for area in exam.areas:
            rated = [group.key for group in area.groups if group.key in self.ratings]
            for key in rated:
                profile = profile.with_rating(exam.code, key, self.ratings[key], area.modules_read)
                profile = profile.without_weak_area(exam.code, area.name, until=today)
        step = f"Record {count(len(self.ratings), 'rating')} for {exam.code}"
        return session.tracker.change(step, profile=profile)

    def outcome(self, session: Session, change: Change) -> Readiness:
        return session.readiness(self.exam)
