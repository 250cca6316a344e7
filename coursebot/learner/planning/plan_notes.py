"""Notes on a plan: how it stands against its deadlines, what it lacks, and what has changed."""

from collections.abc import Collection, Sequence
from datetime import date

from coursebot.catalog.items import Item, total_minutes
from coursebot.common.notes import Note
from coursebot.common.text import count
from coursebot.learner.exams.exam_facts import ExamFacts
from coursebot.learner.planning.request import DEFAULT_HOURS
from coursebot.learner.planning.saved_plan import SavedPlan
from coursebot.learner.planning.schedule import against_deadline
from coursebot.learner.planning.selection import Selection
from coursebot.learner.planning.timeline import Stretch, by_stretch


def what_changed(old: SavedPlan, new: SavedPlan) -> Note:
    """Return a note on how the new plan differs: its end, its items, and what comes first."""
    days_later = (new.planned_finish - old.planned_finish).days
    if days_later:
        direction = "later" if days_later > 0 else "earlier"
        moved = f"{count(abs(days_later), 'day')} {direction}"
        parts = [f"The reading now ends on {new.planned_finish}, {moved}."]
    else:
        parts = [f"The reading still ends on {new.planned_finish}."]
    parts += _only_in(old, new, "Removed")
    parts += _only_in(new, old, "Added")
    if old.weeks and new.weeks:
        first_before = old.weeks[0].items[0]
        first_now = new.weeks[0].items[0]
        is_still_planned = any(first_before.uid in _uids(week.items) for week in new.weeks)
        if is_still_planned and first_now.uid != first_before.uid:
            parts.append(f"First comes: {first_now.title}.")
    return Note("changed", " ".join(parts))


def _only_in(plan: SavedPlan, other: SavedPlan, verb: str) -> list[str]:
    """Name the goals, and the other items, that one plan has and the other lacks."""
    other_goals = {goal.name for goal in other.goals}
    other_uids = _uids(other.items)
    items = [item for item in plan.items if item.uid not in other_uids]
    parts = []
    for goal in plan.goals:
        if goal.name not in other_goals:
            its_items = [item for item in items if item.goal == goal.name]
            parts.append(f"{goal.name} ({count(len(its_items), 'item')})")
    parts += [item.title for item in items if item.goal in other_goals]
    return [f"{verb}: {'; '.join(parts)}."] if parts else []


def on_deadlines(plan: SavedPlan, passed: Collection[str]) -> list[Note]:
    """Return a note for each deadline, which says whether the plan meets it."""
    stretches = plan.stretches(passed)
    texts = []
    start = plan.request.start
    for stretch, items in zip(stretches, by_stretch(plan.items, stretches), strict=True):
        uids = _uids(items)
        end = max((item.date for item in plan.items if item.uid in uids), default=start)
        if stretch.deadline and items:
            prefix = f"{stretch.goals[-1].name}: " if len(stretches) > 1 else ""
            texts.append(prefix + _on_deadline(plan, stretch, items, start, end))
        start = stretch.next_start(end, plan.pace)
    is_raised = plan.request.hours is None and plan.hours_per_week > DEFAULT_HOURS
    if texts and is_raised:
        texts[-1] += f" The pace was raised to {plan.hours_per_week:g} hours a week for that."
    return [Note("deadline", text) for text in texts]


def _on_deadline(
    plan: SavedPlan, stretch: Stretch, items: Sequence[Item], start: date, end: date
) -> str:
    """Say how the reading of one stretch, from `start` to `end`, stands against its deadline."""
    deadline = stretch.deadline
    assert deadline
    is_timed = all(item.minutes for item in items)
    is_thin = any(note.kind == "too_thin" for note in stretch.goals[-1].warnings)
    if deadline < date.today():
        text = f"The deadline ({deadline}) has passed."
    elif deadline < start:
        text = on_late_start(deadline)
    elif not is_timed and end <= deadline:
        text = f"The items are spread evenly up to the deadline ({deadline})."
    elif not is_timed:
        text = f"The deadline ({deadline}) cannot be met at this pace: give more hours."
    elif is_thin and end <= deadline:  # To say that it meets the deadline would mislead.
        text = f"The reading ends on {end}."
    else:
        minutes = total_minutes(items)
        is_whole = len(plan.stretches()) == 1
        text = against_deadline(minutes, plan.pace, start, deadline, is_whole_plan=is_whole).text
        if end > deadline:
            text += " Or cut the plan with --fit."
    return text


def on_late_start(deadline: date) -> str:
    """Say that a goal cannot even start before its deadline."""
    return f"The deadline ({deadline}) cannot be met: the goals before it end later. Put it first."


def on_untaught(facts: ExamFacts, chosen: Selection, finished: Collection[str]) -> list[Note]:
    """Return a note on the exam's skill groups that no chosen or finished module teaches."""
    if not facts.skills:
        text = f"Without its study guide, we cannot tell what of {facts.code} is left untaught."
        return [Note("untaught", text, facts.code)]
    studied = _uids(chosen.items).union(finished)
    lacking = [
        skill.group.name for skill in facts.skills if not chosen.teaches(facts.code, skill, studied)
    ]
    if not lacking:
        return []
    share = f"{len(lacking)} of the {len(facts.skills)} skill groups of {facts.code}"
    text = f"This plan has no module for {share}: {'; '.join(lacking)}."
    return [Note("untaught", text, facts.code)]


def on_items(plan: SavedPlan) -> list[Note]:
    """Return notes on items that have no length, came back, end too late, or are our choice."""
    items = plan.items
    notes = []
    untimed = [item for item in items if not item.minutes]
    if untimed:
        text = f"The length of {count(len(untimed), 'item')} is unknown, so the dates are rough."
        notes.append(Note("unknown_length", text))
    if plan.again:
        text = f"{count(len(plan.again), 'module')} that you have read came back, for a low score."
        notes.append(Note("changed", text))
    for goal in plan.goals:
        if plan.deadline_of(goal):
            continue
        end = max((item.date for item in items if item.goal == goal.name), default=date.min)
        for code, last_day in goal.last_days.items():
            if plan.request.start <= last_day < end:
                text = f"The reading ends after {last_day}, which is the last day to take {code}."
                notes.append(Note("deadline", text))
    our_choices = [item for item in items if item.our_choice_for]
    if our_choices:
        guide = f"the study guide of {' and '.join(plan.exams)}"
        text = f"We chose {count(len(our_choices), 'module')} for skills in {guide}."
        notes.append(Note("our_choice", text))
    return notes


def _uids(items: Sequence[Item]) -> set[str]:
    return {item.uid for item in items}
