"""Saving a plan, and changing the saved one. Its progress stays, and it never becomes empty."""

from collections.abc import Callable, Sequence
from datetime import date

from coursebot.common.errors import UsageError
from coursebot.common.notes import Note
from coursebot.common.text import count
from coursebot.learner.exams.exam import WEAK_BELOW, Exam
from coursebot.learner.exams.readiness import scores_in_words, with_scores
from coursebot.learner.planning import planner
from coursebot.learner.planning.plan import Plan, times_of
from coursebot.learner.planning.request import PlanOptions, changed_request, new_request
from coursebot.learner.planning.saved_plan import SavedPlan
from coursebot.learner.profile.profile import Profile, StoredScore
from coursebot.learner.tracking.tracker import NOTHING_CHANGED, Tracker

MayReplace = Callable[[str], bool]  # is asked, with the reason, before an unfinished plan goes


def save_plan(tracker: Tracker, plan: Plan | None, may_replace: MayReplace) -> bool:
    """Make this the saved plan. Returns False if it is that already."""
    if not (plan and plan.weeks):
        hint = "Make a plan that has something in it first."
        raise UsageError("There is no plan to save.", hint=hint)
    old = tracker.store.plan()
    if plan.saved == old:
        return False
    replaced = _make_room(tracker, old, may_replace)
    with tracker.changing() as store:
        problem = "Another coursebot has just saved a plan."
        if (now := store.plan()) != old and not may_replace(problem):
            raise UsageError(problem, hint="Try again.")
        new = plan.saved
        if now:
            new = planner.with_progress_of(now, new, tracker.finished_uids(now.items))
        return store.save(f"Save the plan for {new.goal} ({times_of(new)}){replaced}", plan=new)


def move_deadline(tracker: Tracker, text: str) -> list[Note]:
    with tracker.changing() as store:
        old = tracker.saved_plan()
        deadline = new_request([], PlanOptions(deadline=text)).deadline
        request = old.request.model_copy(update={"deadline": deadline})
        request, notes = planner.before_retirement(request, planner.last_days_of(old))
        new = old.model_copy(update={"request": request})
        new = new.model_copy(update={"tasks_done": planner.tasks_still_done(old, new)})
        if not store.save(f"Move the deadline for {old.goal} to {new.deadline}", plan=new):
            notes.append(Note("changed", NOTHING_CHANGED))
    return [note._replace(kind="changed") for note in notes]


def replan(tracker: Tracker, options: PlanOptions) -> list[Note]:
    """Lay out what is left from today, with the changed options. Returns what has moved."""
    old = tracker.saved_plan()
    if old.is_passed(tracker.profile.passed):
        hint = "Make a new one with: coursebot plan GOAL --save"
        raise UsageError(f"You have passed {old.goal}, so its plan has ended.", hint=hint)
    new, notes = _replanned(tracker, old, options, tracker.profile)
    if new.is_same_as(old):
        return [Note("changed", NOTHING_CHANGED), *notes[1:]]
    what = f"Change the plan for {old.goal} to {count(new.hours_per_week, 'hour')} a week"
    _save_if_unchanged(tracker, old, f"{what}: {times_of(new)}. {notes[0].text.rstrip('.')}", new)
    return notes


def plan_a_retake(
    tracker: Tracker, exam: Exam, scores: Sequence[StoredScore], deadline: str, may: MayReplace
) -> list[Note]:
    """Record a failed exam's report, and plan the areas that it shows to be weak."""
    weak = [score.area for score in scores if score.area and score.percent < 100 * WEAK_BELOW]
    strong = [score.area for score in scores if score.area and score.area not in weak]
    if not weak:
        hint = "Give each area of the report, as in --score storage=40. Nothing was saved."
        raise UsageError(f"No area has a score under {WEAK_BELOW:.0%} to plan for.", hint=hint)
    before, old = tracker.profile, tracker.store.plan()
    profile, options = (
        with_scores(before, exam, scores),
        PlanOptions(deadline=deadline, skip=strong),
    )
    replaced, notes = "", list[Note]()
    if old and exam.code in old.exams:
        skip = tuple(topic for topic in old.request.skip if topic not in weak)
        start = old.model_copy(update={"request": old.request.model_copy(update={"skip": skip})})
        new, notes = _replanned(tracker, start, options, profile)
    else:
        replaced, catalog = _make_room(tracker, old, may), tracker.catalog
        request = new_request([exam.code], options)
        new = planner.make_plan(request, catalog.index(), catalog.site, tracker.find, profile).saved
    if not new.weeks:
        hint = f"Record the scores alone, without --failed, and see: coursebot info {exam.code}"
        raise UsageError("We found no module for those areas, so nothing was saved.", hint=hint)
    what = f"{scores_in_words(exam, scores)}, and plan a retake ({times_of(new)}){replaced}"
    new = new.model_copy(update={"tasks_done": []})
    _save_if_unchanged(tracker, old, what, new, lambda now: with_scores(now, exam, scores))
    return notes


def _replanned(
    tracker: Tracker, old: SavedPlan, options: PlanOptions, profile: Profile
) -> tuple[SavedPlan, list[Note]]:
    now = {"start": old.first_day(date.today()), "hours": old.hours_per_week}
    request = changed_request(old.request.model_copy(update=now), options)
    request, moved = planner.before_retirement(request, planner.last_days_of(old))
    index, finished = (
        tracker.catalog.real_index(may_download=True),
        tracker.finished_uids(old.items),
    )
    plan = planner.replan(
        old, request, index, tracker.catalog.site, tracker.find, profile, finished
    )
    if tracker.left_to_do(old) and not plan.weeks:
        hint = "Give a later deadline, more days, or less to skip. To drop it, use --clear."
        raise UsageError("That would leave nothing to study, so the plan is unchanged.", hint=hint)
    reasons = [note._replace(kind="method") for note in plan.notes if note.kind == "left_out"]
    others = [note for note in plan.notes if note.kind in ("nothing_skipped", "changed")]
    moved = [note._replace(kind="changed") for note in moved]
    return plan.saved, [planner.what_changed(old, plan.saved), *moved, *others, *reasons]


def _make_room(tracker: Tracker, old: SavedPlan | None, may_replace: MayReplace) -> str:
    """Returns words on the unfinished plan that will be replaced, if there is one."""
    if not (old and (left := tracker.left_to_do(old))):
        return ""
    to_do = f"{count(len(left), 'item')} to do"
    if not may_replace(problem := f"The saved plan, {old.goal}, still has {to_do}."):
        raise UsageError(f"{problem} It was kept.", hint="To replace it, add --yes.")
    return f", in place of the plan for {old.goal}, which has {to_do}"


def _save_if_unchanged(
    tracker: Tracker,
    old: SavedPlan | None,
    what: str,
    new: SavedPlan,
    change_profile: Callable[[Profile], Profile] | None = None,
) -> None:
    """Planning may need the network, so it is done before the lock is taken."""
    with tracker.changing() as store:
        if store.plan() != old:
            raise UsageError("Another coursebot has just changed the plan.", hint="Try again.")
        store.save(what, change_profile(tracker.profile) if change_profile else None, new)
