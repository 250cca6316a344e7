"""The offers to make, change, save, show and export a study plan."""

from collections.abc import Mapping, Sequence

from coursebot.actions.exporting import ExportPlan
from coursebot.actions.planning import (
    ChangeDraft,
    ChangePlan,
    GetProgress,
    GetWholePlan,
    MakeStudyPlan,
    SavePlan,
)
from coursebot.chat.no_model.commands import command
from coursebot.chat.no_model.offer import Form, Offer, Offers
from coursebot.chat.no_model.situation import Situation
from coursebot.common.text import shorten
from coursebot.learner.planning.goals import MOST_GOALS

_LONGEST_GOALS = 90  # characters


def _plan_for(goals: Mapping[str, str], now: Situation) -> Offer:
    """Return the offer of a plan for these goals, each of which comes with its title.

    Only an example sentence is sure enough to give the pace.
    """
    pace = now.line.slots.pace if now.line.example_of else None
    refs = tuple(goals)[:MOST_GOALS]
    title = f"Make a study plan for {shorten('; '.join(goals.values()), _LONGEST_GOALS)}"
    action = MakeStudyPlan(goals=[", ".join(refs)], hours_per_week=pace)
    options = ["--hours-per-week", pace] if pace else []
    return Offer(title, command("plan", ", ".join(refs), *options), action, Form.PLAN, refs)


def offer_plan(now: Situation) -> Offers:
    line = now.line
    for_any_goal = Offer(
        "Make a study plan for a subject, an exam or a job", "plan GOAL", form=Form.PLAN
    )
    if line.slots.exams:
        yield _plan_for({code: code for code in line.slots.exams}, now)
    if len(line.slots.exams) > 1:
        yield _plan_for({line.slots.exams[-1]: line.slots.exams[-1]}, now)
    for job in reversed(line.slots.jobs):
        yield _plan_for({job: job}, now)
    if any(topic.is_name for topic in line.subjects):  # an offer takes no subject from the line
        yield for_any_goal
    if line.numbers:
        yield _plan_for({ref: item.title for ref, item in now.items.items()}, now)
    if now.goals_in_view:
        yield _plan_for(now.goals_in_view, now)
    yield for_any_goal


def offer_plan_all(now: Situation) -> Offers:
    last_list = now.session.last_list
    goals = {}
    for number in sorted(last_list.seen):
        if item := last_list.items[number - 1]:
            goals[str(number)] = item.title
    if goals:
        yield _plan_for(goals, now)
    yield from offer_plan(now)


def offer_change_plan(now: Situation) -> Offers:
    if not (now.draft or now.saved_plan):
        yield from offer_plan(now)
        return
    edit = ChangeDraft if now.draft else ChangePlan
    pace = now.line.slots.pace
    if now.line.example_of and pace:
        typed = command(*_replan_words(now), "--hours-per-week", pace)
        yield Offer(f"Change the plan's pace to {pace}", typed, edit(hours_per_week=pace))
    title = "Change the plan's deadline, pace, days or days off"
    yield Offer(
        title, f"{command(*_replan_words(now))} --hours-per-week HOURS", form=Form.PLAN_TIMES
    )


def offer_add(now: Situation) -> Offers:
    if not (now.draft or now.saved_plan):
        yield from offer_plan(now)
        return
    exams = now.line.slots.exams
    refs = exams or list(now.items)
    if refs:
        title = f"Add to the plan: {', '.join(exams) or now.titles}"
        yield Offer(title, _edit_command(now, "add", refs), _edit(now, add=refs))
    yield Offer("Add something to the plan", _edit_command(now, "add", ["WHAT"]), form=Form.ADD)


def offer_skip(now: Situation) -> Offers:
    general_title = "Take something out of the plan"
    return _edit_of_items(now, "skip", "Take out of the plan", general_title, Form.SKIP)


def offer_first(now: Situation) -> Offers:
    general_title = "Put something first in the plan"
    return _edit_of_items(now, "first", "Put first in the plan", general_title, Form.FIRST)


def _edit_of_items(
    now: Situation, option: str, title: str, general_title: str, form: Form
) -> Offers:
    """Offer an edit for the items that the line names, and then for any item, with a form."""
    if not (now.draft or now.saved_plan):
        return
    refs = now.line.numbers
    if refs:
        action = _edit(now, **{option: refs})
        yield Offer(f"{title}: {now.titles}", _edit_command(now, option, refs), action)
    yield Offer(general_title, _edit_command(now, option, ["WHAT"]), form=form)


def _edit(now: Situation, **edits: object) -> ChangeDraft | ChangePlan:
    """Return the action that edits the plan in view: the draft, or else the saved plan."""
    return ChangeDraft.from_user(**edits) if now.draft else ChangePlan.from_user(**edits)


def _edit_command(now: Situation, option: str, refs: Sequence[str]) -> str:
    if now.draft and option == "add":  # a draft is made again, with more goals
        return command("plan", ", ".join([*now.draft.saved.request.goals, *refs]))
    options = [word for ref in refs for word in (f"--{option}", ref)]
    return command(*_replan_words(now), *options)


def offer_plan_items(now: Situation) -> Offers:
    if now.draft or now.saved_plan:
        typed = command(*_replan_words(now), "--skip", "WHAT")
        yield Offer("Add to the plan, take out, or put first", typed, form=Form.PLAN_ITEMS)


def _replan_words(now: Situation) -> list[str]:
    if now.draft:
        return ["plan", ", ".join(now.draft.saved.request.goals)]
    return ["status", "--replan"]


def offer_save(now: Situation) -> Offers:
    if now.draft:
        yield Offer(f"Save the plan for {now.draft.goal}", "save", SavePlan())


def offer_status(now: Situation) -> Offers:
    yield Offer("Show today's work, your progress and your renewals", "status", GetProgress())


def offer_whole_plan(now: Situation) -> Offers:
    if now.saved_plan:
        yield Offer("Show the whole saved plan", "status --all", GetWholePlan())


def offer_export(now: Situation) -> Offers:
    if now.draft or now.saved_plan:
        typed = "export plan.ics" if now.draft else "status --export plan.ics"
        action = ExportPlan(file="plan.ics")
        yield Offer("Write the plan to a calendar or another file", typed, action, Form.EXPORT)
