"""From a PlanRequest to a plan, and from a saved plan to its next form. No model does any of it."""

from collections.abc import Collection, Sequence
from datetime import date
from typing import NamedTuple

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
from coursebot.learner.planning.saved_plan import SavedPlan
from coursebot.learner.planning.schedule import Pace, against_deadline, lay_out
from coursebot.learner.planning.selection import Selection
from coursebot.learner.profile.profile import Profile

_KEPT_WITH_THE_PLAN: tuple[Kind, ...] = ("too_thin", "retirement", "passed", "mismatch", "gap")


class _Material(NamedTuple):
    """All that a plan could have, before the request and the profile choose from it."""

    goal: str
    items: list[Item]
    reserve: list[Item]
    exams: list[ExamFacts]
    notes: list[Note]


def make_plan(request: PlanRequest, index: Index, site: Site, profile: Profile) -> Plan:
    goals = Goals(index, site, profile)
    syllabus = goals.read(request.goals)
    items = [as_item(record, syllabus.chosen_for.get(record.uid)) for record in syllabus.items]
    reserve = list(map(as_item, syllabus.reserve))
    material = _Material(syllabus.goal, items, reserve, goals.exams, syllabus.notes)
    return _plan(material, request, index, profile, set(profile.finished))


def replan(
    old: SavedPlan,
    request: PlanRequest,
    index: Index | None,
    site: Site,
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
        reserve = list(map(as_item, Goals(index, site, profile).read(request.goals).reserve))
    material = _Material(old.goal, items, reserve, exams if has_guides else [], old.warnings)
    plan = _plan(material, request, index, profile, finished)

    today = date.today()
    done = [item for item in old.items if item.uid in finished]
    changes: dict[str, object] = {
        "earlier": [item.model_copy(update={"date": min(item.date, today)}) for item in done]
    }
    if not has_guides:
        kept = ("exams", "tasks", "practice_url", "syllabus", "knew_the_skills")
        changes |= {name: getattr(old, name) for name in kept}
    return Plan.of(plan.saved.model_copy(update=changes), plan.notes)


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
    pace = Pace(request.hours or DEFAULT_HOURS, request.days, request.off)
    exams = [(facts, describe(facts, profile)) for facts in material.exams]

    chosen = Selection(material.items, exams, index)
    for topic in request.skip:
        chosen.skip(topic)
    chosen.leave_out_finished(finished)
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
    saved = SavedPlan(
        goal=material.goal,
        request=request,
        exams=[exam.code for _, exam in exams],
        hours_per_week=pace.hours,
        planned_finish=weeks[-1].items[-1].date if weeks else start,
        warnings=[note for note in material.notes if note.kind in _KEPT_WITH_THE_PLAN],
        tasks=[task for exam in offered for task in exam.tasks_before_it(chosen.skipped_areas)],
        practice_url=exams[-1][1].practice_url if exams else None,
        syllabus=material.items,
        knew_the_skills=any(exam.areas for _, exam in exams),
        weeks=weeks,
    )
    notes = [*material.notes, *chosen.notes, *_on_items(chosen.items, saved)]
    first = [note for note in notes if note.kind == "too_thin"]
    return Plan.of(saved, first + _on_deadline(saved, is_thin=bool(thin)) + notes)


def _on_deadline(plan: SavedPlan, *, is_thin: bool) -> list[Note]:
    request, items, finish = plan.request, plan.items, plan.planned_finish
    if not (request.deadline and items):
        return []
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


def _on_items(items: Sequence[Item], plan: SavedPlan) -> list[Note]:
    notes = []
    if unknown := sum(not item.minutes for item in items):
        text = f"The length of {count(unknown, 'item')} is unknown, so the dates are rough."
        notes.append(Note("unknown_length", text))
    if ours := sum(bool(item.our_choice_for) for item in items):
        guide = f"the study guide of {' and '.join(plan.exams)}"
        notes.append(Note("our_choice", f"We chose {count(ours, 'module')} for skills in {guide}."))
    return notes


def _uids(items: Sequence[Item]) -> set[str]:
    return {item.uid for item in items}
