"""Marking what is done: modules and paths, passed exams, and the steps before an exam."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date

from coursebot.catalog import names, words
from coursebot.catalog.items import Item
from coursebot.catalog.records import Record, page_key
from coursebot.common.errors import NotFound, UsageError
from coursebot.learner.planning.saved_plan import SavedPlan
from coursebot.learner.profile.profile import Profile
from coursebot.learner.tracking.progress import STEP
from coursebot.learner.tracking.tracker import Tracker
from coursebot.ranking.lookup import plain_title, resolve

EXAM_CODE = r"(?i)(?:exam\W*)?([a-z]{2}\d?|\d\d(?=-))\W?(\d{3,4})"


@dataclass
class Marks:
    records: list[Record] = field(default_factory=list)
    exams: list[str] = field(default_factory=list)
    steps: list[str] = field(default_factory=list)  # titles

    @property
    def titles(self) -> list[str]:
        """Of all but the exams."""
        return list(dict.fromkeys([*(record.title for record in self.records), *self.steps]))

    def in_words(self, day: date | None, undo: bool) -> str:
        when, negation = f" on {day}" if day else "", "not " if undo else ""
        lists = {"finished": "; ".join(self.titles), "passed": ", ".join(self.exams)}
        told = (f"Mark as {negation}{how}{when}: {text}" for how, text in lists.items() if text)
        return ". ".join(told)


def mark(tracker: Tracker, refs: Sequence[Item | str], day: date | None, *, undo: bool) -> Marks:
    """All of them, or none. Without a `day`, what is new gets today, and the rest keeps its day."""
    marks, saved = Marks(), tracker.plan_if_readable()
    for ref in refs:
        if step := _step_named(ref, saved):
            marks.steps.append(step)
        elif isinstance(ref, str) and (code := _exam_named(ref, tracker, saved)):
            marks.exams.append(code)
        else:
            marks.records += _records_named(ref, tracker, saved, undo)
    with tracker.changing():
        _save(tracker, marks, day, undo)
    return marks


def mark_next(tracker: Tracker, day: date | None, *, undo: bool) -> Marks:
    """The saved plan's first unfinished item. It is chosen under the lock, or two runs get one."""
    if undo:
        hint = "Run coursebot undo, or use its number in coursebot status --all."
        raise UsageError("The next item is not finished, so it cannot be undone.", hint=hint)
    tracker.catalog.real_index(may_download=False)  # other runs need not wait for this
    with tracker.changing():
        saved = tracker.saved_plan()
        if not (left := tracker.left_to_do(saved)):
            hint = "See what follows with coursebot status."
            raise NotFound("The plan is finished, so it has no next item.", hint=hint)
        marks = Marks(_records_named(left[0], tracker, saved, undo))
        _save(tracker, marks, day, undo)
    return marks


def _save(tracker: Tracker, marks: Marks, day: date | None, undo: bool) -> None:
    profile, plan = tracker.profile, tracker.saved_plan() if marks.steps else None
    if plan:
        others = [title for title in plan.tasks_done if title not in marks.steps]
        plan = plan.model_copy(update={"tasks_done": others + ([] if undo else marks.steps)})
    profile = _without(profile, marks) if undo else _with(profile, marks, day)
    tracker.store.save(marks.in_words(day, undo), profile, plan)


def _with(profile: Profile, marks: Marks, day: date | None) -> Profile:
    keys = {*(record.uid for record in marks.records), *marks.exams}
    again = keys.union(*(record.parts for record in marks.records)) & {*profile.to_read_again}
    new = keys if day else keys.difference(profile.finished, profile.passed)
    days = dict.fromkeys(new | again, day or date.today())
    profile = profile.with_done(marks.records, days).with_passed(marks.exams, days)
    return profile.with_days(days).with_to_read_again(again, wanted=False)


def _without(profile: Profile, marks: Marks) -> Profile:
    for record in marks.records:
        profile = profile.without_done(record)
    for code in marks.exams:
        profile = profile.without_passed(code)
    return profile


def _step_named(ref: Item | str, saved: SavedPlan | None) -> str | None:
    """By its number, its title, or the words that start just one title: "book the exam"."""
    titles = [task.title for task in saved.tasks] if saved else []
    if isinstance(ref, Item):
        if ref.uid.startswith(STEP) and ref.title not in titles:
            raise NotFound("That step is no longer in the plan.", hint="See coursebot status.")
        return ref.title if ref.uid.startswith(STEP) else None
    said = [word for word in words.split(ref) if word != "the"]
    spelled = {title: [w for w in words.split(title) if w != "the"] for title in titles}
    found = [title for title in titles if spelled[title] == said] or [
        title for title in titles if len(said) > 1 and spelled[title][: len(said)] == said
    ]
    return found[0] if len(found) == 1 else None


def _exam_named(ref: str, tracker: Tracker, saved: SavedPlan | None) -> str | None:
    if not (match := re.fullmatch(EXAM_CODE, ref.strip())):
        return None
    code = f"{match[1].upper()}-{match[2]}"
    if code in {*names.exams(), *tracker.profile.passed, *(saved.exams if saved else [])}:
        return code
    if code in tracker.catalog.index().exams:
        return code
    raise NotFound(f"We know of no exam {code}.", hint="Check the code. Nothing was recorded.")


def _records_named(
    given: Item | str, tracker: Tracker, saved: SavedPlan | None, undo: bool
) -> list[Record]:
    ref = given if isinstance(given, str) else given.uid
    for planned in saved.items if saved else []:  # these can be marked without a catalog
        is_its_title = plain_title(ref) == plain_title(planned.title)
        if is_its_title or ref == planned.uid or page_key(ref) == page_key(planned.url):
            index = tracker.catalog.real_index(may_download=False)
            current = index and index.current(planned.uid, planned.url)
            moved = [current] if current and current.uid != planned.uid else []
            return [Record(planned.uid, "module", planned.title, planned.url), *moved]
    if undo and ref in tracker.profile.finished:  # it may have left the catalog
        index = tracker.catalog.real_index(may_download=False)
        return [(index and index.get(ref)) or Record(ref, "module", ref, "")]
    index = tracker.full_catalog()
    if isinstance(given, Item) and not index.get(ref):
        ref = given.url
    return [resolve(ref, index, ("module", "path"))]
