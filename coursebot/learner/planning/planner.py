"""From a PlanRequest to a plan, and from a saved plan to its next form. No model does any of it."""

from collections.abc import Collection, Mapping, Sequence
from datetime import date
from typing import NamedTuple

from coursebot.catalog import names
from coursebot.catalog.index import Index
from coursebot.catalog.items import Item, as_item, total_minutes
from coursebot.catalog.site import Site
from coursebot.common.notes import Kind, Note
from coursebot.common.text import count
from coursebot.learner.exams.exam_facts import ExamFacts
from coursebot.learner.exams.readiness import describe
from coursebot.learner.planning.goals import Goals
from coursebot.learner.planning.plan import Plan
from coursebot.learner.planning.request import DEFAULT_HOURS, PlanRequest
from coursebot.learner.planning.saved_plan import SavedPlan, pace_of
from coursebot.learner.planning.schedule import against_deadline, lay_out
from coursebot.learner.planning.selection import Selection
from coursebot.learner.profile.profile import Profile
from coursebot.search.searcher import Find

_KEPT_WITH_THE_PLAN: tuple[Kind, ...] = ("too_thin", "retirement", "passed", "mismatch", "gap")


class _Material(NamedTuple):
    """All that a plan could have, before the request and the profile choose from it."""

    goal: str
    items: list[Item]
    reserve: list[Item]
    exams: list[ExamFacts]
    notes: list[Note]


def make_plan(request: PlanRequest, index: Index, site: Site, find: Find, profile: Profile) -> Plan:
    goals = Goals(index, site, find, profile, request.deadline)
    syllabus = goals.read(request.goals)
    items = [as_item(record, syllabus.chosen_for.get(record.uid)) for record in syllabus.items]
    reserve = list(map(as_item, syllabus.reserve))
    material = _Material(syllabus.goal, items, reserve, goals.exams, syllabus.notes)
    last_days = {facts.code: facts.last_day for facts in goals.exams}
    request, notes = before_retirement(request, last_days)
    material.notes[:0] = notes
    return _plan(material, request, index, profile, set(profile.finished))


def before_retirement(
    request: PlanRequest, last_days: Mapping[str, date | None]
) -> tuple[PlanRequest, list[Note]]:
    """An exam cannot be taken after its last day, so a later deadline moves to that day."""
    first = max(request.start, date.today())
    coming = {code: day for code, day in last_days.items() if day and day >= first}
    code = min(coming, key=coming.__getitem__, default=None)
    if not (code and request.deadline and coming[code] < request.deadline):
        return request, []
    text = f"The deadline is {coming[code]}, not {request.deadline}: the last day to take {code}."
    if successor := names.current_exam(code, request.deadline).removeprefix(code):
        text += f" For a later day, plan its successor, {successor}."
    return request.model_copy(update={"deadline": coming[code]}), [Note("deadline", text)]


def last_days_of(plan: SavedPlan) -> dict[str, date | None]:
    listed = {code: known.on for code in plan.exams if (known := names.retirement(code))}
    return listed | plan.last_days


def with_progress_of(old: SavedPlan, new: SavedPlan, finished: Collection[str]) -> SavedPlan:
    """A plan leaves out what is finished. What was done for the plan before still counts."""
    today, planned = date.today(), _uids(new.items)
    counts = _uids(new.syllabus) | (_uids(old.items) if old.goal == new.goal else set())
    done = [i for i in old.items if i.uid in finished and i.uid in counts and i.uid not in planned]
    earlier = [item.model_copy(update={"date": min(item.date, today)}) for item in done]
    return new.model_copy(update={"earlier": earlier, "tasks_done": tasks_still_done(old, new)})


def tasks_still_done(old: SavedPlan, new: SavedPlan) -> list[str]:
    """A new day for an exam whose day has come is a new attempt, which must be booked again."""
    is_new_attempt = old.deadline and old.deadline <= date.today() and new.deadline != old.deadline
    return [] if is_new_attempt or set(old.exams).isdisjoint(new.exams) else old.tasks_done


def replan(
    old: SavedPlan,
    request: PlanRequest,
    index: Index | None,
    site: Site,
    find: Find,
    profile: Profile,
    finished: Collection[str],
) -> Plan:
    """It chooses again from the saved syllabus, so it needs no catalog and loses no item."""
    exams = [ExamFacts.fetch(code, index, site) for code in old.exams] if index else []
    # Without its guide we cannot tell why an item was left out, or what to revise. Both stay.
    has_guides = len(exams) == len(old.exams) and all(facts.guide for facts in exams)
    items = [item for item in old.syllabus if has_guides or not old.knew_the_skills]
    items += [as_item(i, i.our_choice_for) for i in old.items if i.uid not in _uids(items)]
    reserve = []
    if index and request.fit and not old.exams:
        reserve = list(map(as_item, Goals(index, site, find, profile).read(request.goals).reserve))
    warnings = [note for note in old.warnings if note.kind != "untaught"]
    material = _Material(old.goal, items, reserve, exams if has_guides else [], warnings)
    plan = _plan(material, request, index, profile, finished)
    kept = (
        "exams",
        "last_days",
        "tasks",
        "practice_url",
        "syllabus",
        "knew_the_skills",
        "warnings",
    )
    saved = plan.saved.model_copy(update={} if has_guides else {k: getattr(old, k) for k in kept})
    return Plan.of(with_progress_of(old, saved, finished), plan.notes)


def what_changed(old: SavedPlan, new: SavedPlan) -> Note:
    gone = [item.title for item in old.items if item.uid not in _uids(new.items)]
    added = [item.title for item in new.items if item.uid not in _uids(old.items)]
    if days := (new.planned_finish - old.planned_finish).days:
        moved = f"{count(abs(days), 'day')} {'later' if days > 0 else 'earlier'}"
        parts = [f"The reading now ends on {new.planned_finish}, {moved}."]
    else:
        parts = [f"The reading still ends on {new.planned_finish}."]
    parts += [f"Removed: {'; '.join(gone)}."] if gone else []
    parts += [f"Added: {'; '.join(added)}."] if added else []
    return Note("changed", " ".join(parts))


def _plan(
    material: _Material,
    request: PlanRequest,
    index: Index | None,
    profile: Profile,
    finished: Collection[str],
) -> Plan:
    start, deadline = request.start, request.deadline
    pace = pace_of(request, request.hours or DEFAULT_HOURS)
    exams = [(facts, describe(facts, profile)) for facts in material.exams]

    chosen = Selection(material.items, exams, index)
    for topic in request.skip:
        chosen.skip(topic)
    chosen.leave_out_finished(set(finished).difference(profile.to_read_again))
    chosen.leave_out_mastered()
    if request.fit and deadline:
        spare = Selection(material.reserve, [], index)
        spare.leave_out_finished(finished)
        for topic in request.skip:
            spare.skip(topic)
        chosen.fill_to(pace.minutes_between(start, deadline), spare.items)
        chosen.cut_to(pace.minutes_between(start, deadline))
    elif deadline and request.hours is None and all(item.minutes for item in chosen.items):
        pace = pace.raised_for(total_minutes(chosen.items), start, deadline) or pace

    weeks = lay_out(chosen.items, pace, start, deadline)
    thin = {note.about for note in material.notes if note.kind == "too_thin"}
    offered = [exam for _, exam in exams if exam.code not in thin]
    untaught = [note for facts, _ in exams for note in _untaught(facts, chosen, finished)]
    saved = SavedPlan(
        goal=material.goal,
        request=request,
        exams=[exam.code for _, exam in exams],
        hours_per_week=pace.hours,
        planned_finish=weeks[-1].items[-1].date if weeks else start,
        warnings=[note for note in material.notes if note.kind in _KEPT_WITH_THE_PLAN] + untaught,
        tasks=[task for exam in offered for task in exam.tasks_before_it(chosen.skipped_areas)],
        practice_url=exams[-1][1].practice_url if exams else None,
        last_days={facts.code: facts.last_day for facts, _ in exams if facts.last_day},
        again=[item.uid for item in chosen.items if item.uid in profile.to_read_again],
        syllabus=material.items,
        knew_the_skills=any(exam.areas for _, exam in exams),
        weeks=weeks,
    )
    notes = [*material.notes, *chosen.notes, *untaught, *_on_items(chosen.items, saved)]
    first = [note for note in notes if note.kind == "too_thin"]
    return Plan.of(saved, first + _on_deadline(saved, is_thin=bool(thin)) + notes)


def _on_deadline(plan: SavedPlan, *, is_thin: bool) -> list[Note]:
    request, items, finish = plan.request, plan.items, plan.planned_finish
    if not (request.deadline and items):
        return []
    if request.deadline < date.today():
        return [Note("deadline", f"The deadline ({request.deadline}) has passed.")]
    if finish <= request.deadline and not all(item.minutes for item in items):
        text = f"The items are spread evenly up to the deadline ({request.deadline})."
        return [Note("deadline", text)]
    if finish <= request.deadline and is_thin:  # to say that it meets the deadline would mislead
        return [Note("deadline", f"The reading ends on {finish}.")]
    if not all(item.minutes for item in items):
        text = f"The deadline ({request.deadline}) cannot be met at this pace: give more hours."
        return [Note("deadline", text)]
    note = against_deadline(total_minutes(items), plan.pace, request.start, request.deadline)
    if finish > request.deadline:
        return [note._replace(text=f"{note.text} Or cut the plan with --fit.")]
    if request.hours is None and plan.hours_per_week > DEFAULT_HOURS:
        raised = f"The pace was raised to {plan.hours_per_week:g} hours a week for that."
        return [note._replace(text=f"{note.text} {raised}")]
    return [note]


def _untaught(facts: ExamFacts, chosen: Selection, finished: Collection[str]) -> list[Note]:
    if not facts.skills:
        text = f"Without its study guide, we cannot tell what of {facts.code} is left untaught."
        return [Note("untaught", text, facts.code)]
    studied = _uids(chosen.items).union(finished)
    lacking = [s.group.name for s in facts.skills if not chosen.teaches(facts.code, s, studied)]
    share = f"{len(lacking)} of the {len(facts.skills)} skill groups of {facts.code}"
    text = f"This plan has no module for {share}: {'; '.join(lacking)}."
    return [Note("untaught", text, facts.code)] if lacking else []


def _on_items(items: Sequence[Item], plan: SavedPlan) -> list[Note]:
    notes = []
    if unknown := sum(not item.minutes for item in items):
        text = f"The length of {count(unknown, 'item')} is unknown, so the dates are rough."
        notes.append(Note("unknown_length", text))
    if plan.again:
        text = f"{count(len(plan.again), 'module')} that you have read came back, for a low score."
        notes.append(Note("changed", text))
    for code, last_day in plan.last_days.items():
        if plan.request.start <= last_day < plan.planned_finish and not plan.deadline:
            text = f"The reading ends after {last_day}, which is the last day to take {code}."
            notes.append(Note("deadline", text))
    if ours := sum(bool(item.our_choice_for) for item in items):
        guide = f"the study guide of {' and '.join(plan.exams)}"
        notes.append(Note("our_choice", f"We chose {count(ours, 'module')} for skills in {guide}."))
    return notes


def _uids(items: Sequence[Item]) -> set[str]:
    return {item.uid for item in items}
