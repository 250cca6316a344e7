"""The learner's profile: a few facts, and what is finished."""

from collections.abc import Collection, Iterable, Mapping
from datetime import date
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from coursebot.catalog.records import Record, read_level
from coursebot.common.dates import Day
from coursebot.common.errors import UsageError
from coursebot.common.json_file import JsonFile
from coursebot.common.json_values import Json
from coursebot.common.results import Result, problems
from coursebot.common.text import one_line
from coursebot.learner.profile import renewal

FACTS = ("role", "level", "language", "goal")
CAN_DO_IT = 2  # the highest rating of a skill group


def _tidy(value: Any) -> Any:
    """Put a text on one line, and turn an empty one into None."""
    if not isinstance(value, str):
        return value
    return one_line(value) or None


def _level(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    return read_level(value) or _tidy(value)


Fact = Annotated[Annotated[str, Field(max_length=300)] | None, BeforeValidator(_tidy)]
Level = Annotated[Literal["beginner", "intermediate", "advanced"] | None, BeforeValidator(_level)]
Uid = Annotated[str, BeforeValidator(_tidy)]


class Score(Result):
    date: Day
    percent: Annotated[int | float, Field(ge=0, le=100)]
    area: str | None  # None for a whole test


class StoredScore(Score):
    modules_read: int = 0  # of that area, at the time


class RatedAt(Result):
    """How things stood when a rating was given. This orders a rating and a score of one day."""

    scores: int  # how many the exam had
    modules_read: int  # of the group's area


# All that is stored about the learner. It never changes: its methods return a changed copy.
class Profile(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    version: Literal[5] = 5
    role: Fact = None
    level: Level = None
    language: Fact = None
    goal: Fact = None
    completed: list[Uid] = []  # what the learner marked
    parts: dict[Uid, list[Uid]] = {}  # the modules that each marked path had at the time
    passed: list[Uid] = []  # exam codes
    ratings: dict[Uid, dict[str, Literal[0, 1, 2]]] = {}  # by exam code and skill group
    rated_at: dict[Uid, dict[str, RatedAt]] = {}  # the same keys. Format 2 did not record this.
    rated_on: dict[Uid, dict[str, Day]] = {}  # the same keys. Format 4 did not record this.
    scores: dict[Uid, list[StoredScore]] = {}  # by exam code, in the order of recording
    weak_areas: dict[Uid, dict[str, Day]] = {}  # by exam code and area: when it was called weak
    booked_for: dict[Uid, Day] = {}  # by exam code
    failed_on: dict[Uid, list[Day]] = {}  # by exam code
    finished_on: dict[Uid, Day] = {}  # by uid or exam code, where the day is known
    exam_days: dict[Uid, list[Day]] = {}  # of a pass and its renewals, where they were stated
    to_read_again: list[Uid] = []  # finished modules of an area that scored low afterwards

    @property
    def facts(self) -> dict[str, str]:
        """Return the role, level, language and goal, where they are set."""
        values = {name: getattr(self, name) for name in FACTS}
        return {name: value for name, value in values.items() if value}

    @property
    def finished(self) -> list[str]:
        """Return the uids of everything marked, and of the modules of the marked paths."""
        uids = []
        for uid in self.completed:
            uids += [uid, *self.parts.get(uid, [])]
        return list(dict.fromkeys(uids))

    def to_json(self) -> Json:
        facts = {name: getattr(self, name) for name in FACTS}
        return facts | {"completed": self.finished, "passed": self.passed}

    def changed(self, fields: Json) -> "Profile":
        """Return a copy with these fields. A value that is not allowed is a UsageError."""
        try:
            return Profile(**self.model_dump() | fields)
        except ValidationError as error:
            raise UsageError(f"{problems(error)}.", hint="The profile is unchanged.") from None

    def with_done(self, records: Iterable[Record], days: Mapping[str, date]) -> "Profile":
        """Mark modules and paths as finished.

        `days` has the day of each uid, where it is known. A path's day also counts for those of
        its modules that were not finished yet. A day that is stored already stays.
        """
        finished_before = set(self.finished)
        completed = list(self.completed)
        parts = dict(self.parts)
        days_of_modules = {}
        for record in records:
            completed.append(record.uid)
            if record.parts:
                parts[record.uid] = list(record.parts)
            for uid in record.parts:
                if record.uid in days and uid not in finished_before:
                    days_of_modules[uid] = days[record.uid]
        return self._marked(completed, parts, days_of_modules | dict(days) | self.finished_on)

    def days_of_exam(self, code: str) -> list[date]:
        """Return the day of the pass and those of its renewals, in order."""
        days = set(self.exam_days.get(code, []))
        if code in self.finished_on:
            days.add(self.finished_on[code])
        return sorted(days)

    def with_passed(self, codes: Iterable[str], days: Mapping[str, date]) -> "Profile":
        """Add passed exams. `days` has the stated days. One that contradicts ours is left out."""
        codes = list(codes)
        profile = self.changed({"passed": list(dict.fromkeys([*self.passed, *codes]))})
        for code in days.keys() & codes:
            if renewal.can_all_be_true(code, [*profile.days_of_exam(code), days[code]]):
                profile = profile.with_exam_day(code, days[code])
        return profile

    def with_exam_day(self, code: str, day: date) -> "Profile":
        """Add a stated day of a pass or a renewal. An earlier day corrects one that we assumed."""
        stated = self.exam_days.get(code, [])
        known = [other for other in self.days_of_exam(code) if other in stated or other <= day]
        days = renewal.with_day(code, known, day)
        if days == self.days_of_exam(code):
            return self
        return self.changed(
            {
                "exam_days": self.exam_days | {code: days},
                "finished_on": self.finished_on | {code: days[0]},
            }
        )

    def without_passed(self, code: str) -> "Profile":
        passed = [other for other in self.passed if other != code]
        exam_days = {other: days for other, days in self.exam_days.items() if other != code}
        profile = self.changed({"passed": passed, "exam_days": exam_days})
        return profile._marked(self.completed, self.parts, self.finished_on)

    def with_rating(self, code: str, group: str, rating: int, modules_read: int) -> "Profile":
        """Record a rating of a skill group, with today's date and how much had been read."""
        now = RatedAt(scores=len(self.scores.get(code, [])), modules_read=modules_read)
        ratings = self.ratings | {code: {**self.ratings.get(code, {}), group: rating}}
        rated_at = self.rated_at | {code: {**self.rated_at.get(code, {}), group: now}}
        rated_on = self.rated_on | {code: {**self.rated_on.get(code, {}), group: date.today()}}
        return self.changed({"ratings": ratings, "rated_at": rated_at, "rated_on": rated_on})

    def with_scores(self, code: str, scores: Iterable[StoredScore]) -> "Profile":
        return self.changed({"scores": self.scores | {code: [*self.scores.get(code, []), *scores]}})

    def with_weak_area(self, code: str, area: str, day: date) -> "Profile":
        areas = self.weak_areas.get(code, {})
        areas = areas | {area: max(day, areas.get(area, day))}
        return self.changed({"weak_areas": self.weak_areas | {code: areas}})

    def without_weak_area(self, code: str, area: str | None, *, until: date) -> "Profile":
        """Forget that an area was called weak, if that was not after this day."""
        areas = self.weak_areas.get(code, {})
        if area not in areas or areas[area] > until:
            return self
        others = {name: day for name, day in areas.items() if name != area}
        return self.changed({"weak_areas": self.weak_areas | {code: others}})

    def with_failure(self, code: str, day: date) -> "Profile":
        """Record a failed attempt at an exam, and forget its booking."""
        days = sorted({*self.failed_on.get(code, []), day})
        return self.changed({"failed_on": self.failed_on | {code: days}}).with_booking(code, None)

    def with_booking(self, code: str, day: date | None) -> "Profile":
        """Record the day that an exam is booked for. A `day` of None forgets the booking."""
        bookings = {other: booked for other, booked in self.booked_for.items() if other != code}
        if day:
            bookings[code] = day
        return self.changed({"booked_for": bookings})

    def with_to_read_again(self, uids: Collection[str], *, wanted: bool) -> "Profile":
        """Add these uids to the modules to read again, or remove them if `wanted` is False."""
        to_read_again = [uid for uid in self.to_read_again if uid not in uids]
        if wanted:
            to_read_again.extend(uids)
        return self.changed({"to_read_again": to_read_again})

    def with_days(self, days: Mapping[str, date]) -> "Profile":
        """Set the days on which these uids were finished, in place of any stored days."""
        return self._marked(self.completed, self.parts, self.finished_on | dict(days))

    def without_done(self, record: Record) -> "Profile":
        """Take a mark back. A path that loses a module keeps its other modules as finished."""
        is_marked_path = record.uid in self.parts and record.uid in self.completed
        undone = {record.uid}
        if not is_marked_path:
            undone.update(record.parts)
        marks: list[str] = []
        for uid in self.completed:
            modules = self.parts.get(uid, [])
            if undone.isdisjoint(modules):
                marks.append(uid)
            else:
                marks += modules
        remaining = [uid for uid in marks if uid not in undone]
        return self._marked(remaining, self.parts, self.finished_on)

    def _marked(
        self, uids: Iterable[str], parts: dict[str, list[str]], days: dict[str, date]
    ) -> "Profile":
        """Return a copy with just these marks, and only the parts and days that belong to them."""
        completed = dict.fromkeys(uids)
        parts = {uid: modules for uid, modules in parts.items() if uid in completed}
        kept = {*completed, *self.passed}
        for modules in parts.values():
            kept.update(modules)
        days = {uid: day for uid, day in days.items() if uid in kept}
        return self.changed({"completed": list(completed), "parts": parts, "finished_on": days})


def _upgrade(stored: Json) -> Json:
    """Convert a profile of an older format. Each format only added keys that have defaults."""
    return stored | {"version": 5}


def profile_file(folder: Path) -> JsonFile[Profile]:
    return JsonFile(folder / "profile.json", Profile, "profile", _upgrade)
