"""Marking what is done: modules and paths, passed exams, and the steps before an exam."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date

from coursebot.catalog import names, words
from coursebot.catalog.exam_code import ExamCode, code_of_argument
from coursebot.catalog.items import Item
from coursebot.catalog.records import Record
from coursebot.common.errors import NotFound, UsageError
from coursebot.learner.planning.saved_plan import SavedPlan
from coursebot.learner.profile.profile import Profile
from coursebot.learner.tracking.change import Change
from coursebot.learner.tracking.step import Step
from coursebot.learner.tracking.tracker import Tracker
from coursebot.search.lookup import exact_matches, matches_among, resolve


@dataclass
class Marks:
    """The training, exams and steps to mark as done, or as not done."""

    records: list[Record] = field(default_factory=list)
    exams: list[str] = field(default_factory=list)
    steps: list[str] = field(default_factory=list)  # titles
    remarks: list[str] = field(default_factory=list)  # on what did not change, or was corrected

    @property
    def titles(self) -> list[str]:
        """Return the titles of the training and of the steps, each once."""
        return list(dict.fromkeys([*(record.title for record in self.records), *self.steps]))

    def steps_in_words(self, day: date | None, *, undo: bool) -> list[str]:
        """Return the sentences that describe these marks as a change."""
        negation = "not " if undo else ""
        when = f" on {day}" if day and not undo else ""
        sentences = []
        if titles := "; ".join(self.titles):
            sentences.append(f"Mark as {negation}finished{when}: {titles}")
        if codes := ", ".join(self.exams):
            sentences.append(f"Mark as {negation}passed{when}: {codes}")
        return sentences


def named_by(tracker: Tracker, refs: Sequence[Item | str], *, undo: bool) -> Marks:
    """Return the items, steps and exams that the references name. One unknown name is an error."""
    marks = Marks()
    saved = tracker.plan_if_readable()
    for ref in refs:
        if isinstance(ref, Step):
            if ref.title not in _step_titles(saved):
                raise NotFound("That step is no longer in the plan.", hint="See coursebot status.")
            marks.steps.append(ref.title)
        elif isinstance(ref, Item):
            marks.records += _records_named(ref, tracker, saved, undo=undo)
        elif ref.lower() == "next":
            item = _next_item(tracker, undo=undo)
            marks.records += _records_named(item, tracker, saved, undo=undo)
        elif title := _step_named(ref, saved):
            marks.steps.append(title)
        elif code := exam_named(ref, tracker):
            marks.exams.append(code)
        else:
            marks.records += _records_named(ref, tracker, saved, undo=undo)
    return marks


def _next_item(tracker: Tracker, *, undo: bool) -> Item:
    if undo:
        hint = "Run coursebot undo, or use its number in coursebot status --all."
        raise UsageError("The next item is not finished, so it cannot be undone.", hint=hint)
    return tracker.next_item()


def mark(tracker: Tracker, wanted: Marks, day: date | None, *, undo: bool) -> tuple[Change, Marks]:
    """Return the change, and the marks that change something.

    Without a `day`, what is new gets today, and the rest keeps its day.
    """
    before = tracker.profile
    plan = tracker.saved_plan() if wanted.steps else None
    steps_done = plan.tasks_done if plan else []

    def after(marks: Marks) -> Profile:
        return _without(before, marks) if undo else _with(before, marks, day)

    marks = Marks(
        records=[record for record in wanted.records if after(Marks(records=[record])) != before],
        exams=[code for code in wanted.exams if after(Marks(exams=[code])) != before],
    )
    if undo:
        marks.steps = [title for title in wanted.steps if title in steps_done]
        steps_done = [title for title in steps_done if title not in marks.steps]
    else:
        marks.steps = [title for title in wanted.steps if title not in steps_done]
        steps_done = steps_done + marks.steps
    if plan:
        plan = plan.model_copy(update={"tasks_done": steps_done})
    profile = after(marks)
    marks.remarks = _on_what_stays(wanted, marks, undo=undo)
    if day and not undo:
        marks.remarks += _on_exam_days(marks.exams, day, before, profile)
    steps = marks.steps_in_words(day, undo=undo)
    return tracker.change(*steps, profile=profile, plan=plan), marks


def _on_what_stays(wanted: Marks, made: Marks, *, undo: bool) -> list[str]:
    """Return a remark for each wanted mark that changes nothing."""
    state = "was not marked" if undo else "is marked already"
    remarks = [
        f"Nothing changed for {title}: it {state}."
        for title in wanted.titles
        if title not in made.titles
    ]
    for code in wanted.exams:
        if code not in made.exams:
            remarks.append(f"Nothing changed for exam {code}: it {state}.")
            if names.renewal_days(code) and not undo:
                remarks.append("To record a renewal, give its day with --date.")
    return remarks


def _on_exam_days(codes: list[str], day: date, before: Profile, after: Profile) -> list[str]:
    """Say how the day of an exam that was passed already has been understood."""
    remarks = []
    for code in codes:
        days = after.days_of_exam(code)
        replaced = [str(old) for old in before.days_of_exam(code) if old not in days]
        if replaced:
            remarks.append(f"For {code}, {day} corrects the day {' and '.join(replaced)}.")
        elif len(days) > 1:
            later = ", ".join(map(str, days[1:]))
            remarks.append(f"{code} now counts as passed on {days[0]}, and renewed on {later}.")
    return remarks


def _with(profile: Profile, marks: Marks, day: date | None) -> Profile:
    """Return the profile with these marks. Without a `day`, only new marks get a day: today."""
    uids = {record.uid for record in marks.records}
    parts = {uid for record in marks.records for uid in record.parts}
    read_again = (uids | parts).intersection(profile.to_read_again)
    new_marks = uids.union(marks.exams).difference(profile.finished, profile.passed)
    to_date = uids if day else new_marks
    days = dict.fromkeys(to_date | read_again, day or date.today())
    profile = profile.with_done(marks.records, days)
    profile = profile.with_passed(marks.exams, days={})
    profile = profile.with_days(days)
    profile = profile.with_to_read_again(read_again, wanted=False)
    if day:
        for code in marks.exams:
            profile = profile.with_exam_day(code, day)
    return profile


def _without(profile: Profile, marks: Marks) -> Profile:
    for record in marks.records:
        profile = profile.without_done(record)
    for code in marks.exams:
        profile = profile.without_passed(code)
    return profile


def _step_titles(saved: SavedPlan | None) -> list[str]:
    if not saved:
        return []
    tasks = [*saved.tasks, *saved.steps(read_on={})]
    return list(dict.fromkeys(task.title for task in tasks))


def _step_named(text: str, saved: SavedPlan | None) -> str | None:
    """Return the title of the one step that the text names, or None.

    The text is the whole title, or at least its first two words, as in "book the exam".
    """
    titles = _step_titles(saved)
    said = _words_without_the(text)
    found = [title for title in titles if _words_without_the(title) == said]
    if not found and len(said) > 1:
        found = [title for title in titles if _words_without_the(title)[: len(said)] == said]
    return found[0] if len(found) == 1 else None


def _words_without_the(text: str) -> list[str]:
    return [word for word in words.split(text) if word != "the"]


def exam_named(ref: str, tracker: Tracker) -> ExamCode | None:
    """Return the exam's code, or None if `ref` is no code. An unknown code is an error."""
    saved = tracker.plan_if_readable()
    code = code_of_argument(ref.strip())
    if not code:
        return None
    planned = saved.exams if saved else []
    if code in {*names.exams(), *tracker.profile.passed, *planned}:
        return code
    if code in tracker.catalog.index().exams:
        return code
    raise NotFound(f"We know of no exam {code}.", hint="Check the code. Nothing was recorded.")


def _records_named(
    given: Item | str, tracker: Tracker, saved: SavedPlan | None, *, undo: bool
) -> list[Record]:
    """Return the module or path that is named. One that has a new uid comes under both uids."""
    ref = given if isinstance(given, str) else given.uid
    planned_items = saved.items if saved else []
    for planned in matches_among(ref, planned_items):  # These need no catalog.
        stored = Record(planned.uid, "module", planned.title, planned.url)
        index = tracker.catalog.real_index(may_download=False)
        current = index.current(planned.uid, planned.url) if index else None
        in_catalog = exact_matches(ref, index) if index else []
        if in_catalog and current not in in_catalog:  # The name fits another item better.
            continue
        if current and current.uid != planned.uid:
            return [stored, current]
        return [stored]
    if undo and ref in tracker.profile.finished:  # It may have left the catalog.
        index = tracker.catalog.real_index(may_download=False)
        record = index.get(ref) if index else None
        return [record or Record(ref, "module", ref, "")]
    index = tracker.full_catalog()
    if isinstance(given, Item) and not index.get(ref):
        ref = given.url
    return [resolve(ref, index, ("module", "path"))]
