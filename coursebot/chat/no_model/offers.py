"""The offers for each action of data/examples.txt. An action that cannot be done now has none."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial

from coursebot.actions.exams import GetReadiness, RecordExam
from coursebot.actions.exporting import ExportPlan
from coursebot.actions.finding import GetCourse, ListCareers, MoreResults, SearchCourses
from coursebot.actions.planning import (
    ChangeDraft,
    ChangePlan,
    GetProgress,
    GetWholePlan,
    MakeStudyPlan,
    SavePlan,
)
from coursebot.actions.reading import NEXT, OpenLesson, open_bookmark
from coursebot.actions.recording import RecordProgress, UndoChange
from coursebot.chat.no_model import follow_ups
from coursebot.chat.no_model.commands import command, search_command
from coursebot.chat.no_model.offer import Form, Offer
from coursebot.chat.no_model.situation import Situation
from coursebot.common.text import shorten
from coursebot.learner.planning.goals import MOST_GOALS

Offers = Iterator[Offer]
_LONGEST_GOALS = 90  # characters


def search_offer(title: str, search: SearchCourses) -> Offer:
    return Offer(title, search_command(search), search)


def _new_search(now: Situation) -> Offers:
    yield Offer("Search for a subject or a problem", "search WORDS", form=Form.SEARCH)


def _more(now: Situation) -> Offers:
    if now.last_search and now.last_search.courses:
        yield Offer("Show more results", "more", MoreResults())
    elif now.saved_plan:  # before any search, "what is next?" is about the plan
        yield from _status(now)


def _follow_up(name: str, now: Situation) -> Offers:
    if last := now.last_search:
        search = follow_ups.with_changes(last, follow_ups.changes_for(name, last))
        yield search_offer(follow_ups.TITLES[name], search)


def _again(now: Situation) -> Offers:
    if now.last_search and now.last_search.courses:
        search = follow_ups.with_changes(now.last_search, {})
        yield search_offer("Show the results of the last search again", search)


def _refine(now: Situation) -> Offers:
    if not now.last_search:
        return
    limits = now.line.limits
    if now.line.slots.minutes:
        limits = limits | {"max_minutes": now.line.slots.minutes}
    if limits:
        listed = ", ".join(f"{name.replace('_', ' ')} {value}" for name, value in limits.items())
        yield search_offer(
            f"Search again, with {listed}", follow_ups.with_changes(now.last_search, limits)
        )
    title = "Narrow the results by level, length, kind or topic"
    search = command("search", now.last_search.asked.query)
    yield Offer(title, f"{search} --level LEVEL", form=Form.NARROW)


def _details(now: Situation) -> Offers:
    for code in now.line.slots.exams:
        yield _about_exam(code)
    for ref, item in now.items.items():
        yield Offer(f"Look inside: {item.title}", command("info", ref), GetCourse(ref=ref))
    if not (now.items or now.line.slots.exams):
        yield Offer("Look inside an item, an exam or a job", "info N", form=Form.DETAILS)


def _open(now: Situation) -> Offers:
    """It has no action without its form, so that only a person at a terminal starts a browser."""
    for ref, item in now.items.items():
        title = f"Open in the browser: {item.title}"
        yield Offer(title, command("info", ref, "--open"), form=Form.OPEN, refs=(ref,))
    if now.has_list and not now.items:
        yield Offer("Open an item in the browser", "info N --open", form=Form.OPEN)


def _read(now: Situation) -> Offers:
    for ref, item in now.items.items():
        action = OpenLesson(ref=ref)
        yield Offer(f"Read here: {item.title}", command("read", ref), action, Form.READ)
    if now.items or now.is_general:
        yield Offer("Read a module's lessons here", "read N", form=Form.READ)
    elif open_bookmark(now.session):
        yield Offer("Go on reading where you stopped", "read", OpenLesson(), Form.READ)
    elif now.saved_plan:
        yield Offer("Read the plan's next module", "read next", OpenLesson(ref=NEXT), Form.READ)
    else:
        yield Offer("Read a module's lessons here", "read N", form=Form.READ)


def _go_on_reading(now: Situation) -> Offers:
    """Offer the unfinished module before the item that is in view."""
    if open_bookmark(now.session):
        yield Offer("Go on reading where you stopped", "read", OpenLesson(), Form.READ)
    yield from _read(now)


def _read_next(now: Situation) -> Offers:
    if now.saved_plan:
        yield Offer("Read the plan's next module", "read next", OpenLesson(ref=NEXT), Form.READ)
    yield from _read(now)


def _about_exam(code: str) -> Offer:
    title = f"Show exam {code}: its skills, rules and practice test"
    return Offer(title, command("info", code), GetCourse(ref=code))


def _exam(now: Situation) -> Offers:
    yield from map(_about_exam, now.exams)
    if not now.exams:
        yield Offer(
            "Show an exam: its skills, rules and practice test", "info EXAM", form=Form.DETAILS
        )


def _career(now: Situation) -> Offers:
    """In "I am a teacher, and want to be a developer", the job that is wanted comes last."""
    for job in reversed(now.line.slots.jobs):
        yield search_offer(
            f"Show the exams and training for this job: {job}", SearchCourses(query=job)
        )
    yield from _careers(now)


def _careers(now: Situation) -> Offers:
    yield Offer("List the jobs that you can train for", "careers", ListCareers())


def _liking(now: Situation) -> Offers:
    yield Offer("Find a job by what you enjoy", "careers", ListCareers(), Form.CAREERS)


def _plan_for(goals: Mapping[str, str], now: Situation) -> Offer:
    """`goals` has each goal's title. Only an example sentence is sure enough to give the pace."""
    pace = now.line.slots.pace if now.line.example_of else None
    refs = tuple(goals)[:MOST_GOALS]
    title = f"Make a study plan for {shorten('; '.join(goals.values()), _LONGEST_GOALS)}"
    action = MakeStudyPlan(goals=[", ".join(refs)], hours_per_week=pace)
    options = ["--hours-per-week", pace] if pace else []
    return Offer(title, command("plan", ", ".join(refs), *options), action, Form.PLAN, refs)


def _plan(now: Situation) -> Offers:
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


def _plan_all(now: Situation) -> Offers:
    last_list = now.session.last_list
    shown = {str(number): last_list.items[number - 1] for number in sorted(last_list.seen)}
    if goals := {number: item.title for number, item in shown.items() if item}:
        yield _plan_for(goals, now)
    yield from _plan(now)


def _change_plan(now: Situation) -> Offers:
    if not (now.draft or now.saved_plan):
        yield from _plan(now)
        return
    edit = ChangeDraft if now.draft else ChangePlan
    if now.line.example_of and (pace := now.line.slots.pace):
        typed = command(*_replan_words(now), "--hours-per-week", pace)
        yield Offer(f"Change the plan's pace to {pace}", typed, edit(hours_per_week=pace))
    title = "Change the plan's deadline, pace, days or days off"
    yield Offer(
        title, f"{command(*_replan_words(now))} --hours-per-week HOURS", form=Form.PLAN_TIMES
    )


def _add(now: Situation) -> Offers:
    if not (now.draft or now.saved_plan):
        yield from _plan(now)
        return
    exams = now.line.slots.exams
    if refs := exams or list(now.items):
        title = f"Add to the plan: {', '.join(exams) or now.titles}"
        yield Offer(title, _edit_command(now, "add", refs), _edit(now, add=refs))
    yield Offer("Add something to the plan", _edit_command(now, "add", ["WHAT"]), form=Form.ADD)


def _skip(now: Situation) -> Offers:
    if not (now.draft or now.saved_plan):
        return
    if refs := now.line.numbers:
        title = f"Take out of the plan: {now.titles}"
        yield Offer(title, _edit_command(now, "skip", refs), _edit(now, skip=refs))
    title = "Take something out of the plan"
    yield Offer(title, _edit_command(now, "skip", ["WHAT"]), form=Form.SKIP)


def _first(now: Situation) -> Offers:
    if not (now.draft or now.saved_plan):
        return
    if refs := now.line.numbers:
        title = f"Put first in the plan: {now.titles}"
        yield Offer(title, _edit_command(now, "first", refs), _edit(now, first=refs))
    title = "Put something first in the plan"
    yield Offer(title, _edit_command(now, "first", ["WHAT"]), form=Form.FIRST)


def _edit(now: Situation, **edits: object) -> ChangeDraft | ChangePlan:
    """Return the action that edits the plan in view: the draft, or else the saved plan."""
    return ChangeDraft.from_user(**edits) if now.draft else ChangePlan.from_user(**edits)


def _edit_command(now: Situation, option: str, refs: Sequence[str]) -> str:
    if now.draft and option == "add":  # a draft is made again, with more goals
        return command("plan", ", ".join([*now.draft.saved.request.goals, *refs]))
    options = [word for ref in refs for word in (f"--{option}", ref)]
    return command(*_replan_words(now), *options)


def _plan_items(now: Situation) -> Offers:
    if now.draft or now.saved_plan:
        typed = command(*_replan_words(now), "--skip", "WHAT")
        yield Offer("Add to the plan, take out, or put first", typed, form=Form.PLAN_ITEMS)


def _replan_words(now: Situation) -> list[str]:
    if now.draft:
        return ["plan", ", ".join(now.draft.saved.request.goals)]
    return ["status", "--replan"]


def _save(now: Situation) -> Offers:
    if now.draft:
        yield Offer(f"Save the plan for {now.draft.goal}", "save", SavePlan())


def _status(now: Situation) -> Offers:
    yield Offer("Show today's work, your progress and your renewals", "status", GetProgress())


def _whole_plan(now: Situation) -> Offers:
    if now.saved_plan:
        yield Offer("Show the whole saved plan", "status --all", GetWholePlan())


def _finished(now: Situation) -> Offers:
    refs = tuple(now.items)
    if refs:
        typed = command("done", *refs)
        action = RecordProgress(finished=list(refs))
        yield Offer(
            f"Mark as finished: {now.titles}",
            typed,
            action,
            _form_unless_sure(Form.FINISHED, now),
            refs,
        )
    elif now.saved_plan and (left := now.session.tracker.left_to_do(now.saved_plan)):
        action = RecordProgress(finished=["next"])
        form = _form_unless_sure(Form.FINISHED, now)
        title = f"Mark as finished: {left[0].title}, or something else"
        yield Offer(title, "done next", action, form, ("next",))
    else:
        yield Offer("Mark something as finished", "done N", form=Form.FINISHED)


def _not_finished(now: Situation) -> Offers:
    if now.session.tracker.profile.finished:
        refs = tuple(now.items)
        title = f"Mark as not finished: {now.titles}" if refs else "Mark something as not finished"
        yield Offer(
            title, command("done", "--undo", *(refs or ["N"])), form=Form.NOT_FINISHED, refs=refs
        )


def _passed(now: Situation) -> Offers:
    for code in now.exams:
        action = RecordExam(exam=code, result="passed", date="today")
        form = _form_unless_sure(Form.PASSED, now)
        yield Offer(f"Record that you passed {code}", command("done", code), action, form, (code,))
    if not now.exams:
        yield Offer("Record that you passed an exam", "done EXAM", form=Form.PASSED)


def _for_exam(title: str, options: str, form: Form, now: Situation) -> Offers:
    """`title` has {} in the place of the exam."""
    for code in now.exams:
        yield Offer(title.format(code), f"ready {code} {options}", form=form, refs=(code,))
    if not now.exams:
        yield Offer(title.format("an exam"), f"ready EXAM {options}", form=form)


def _ready(now: Situation) -> Offers:
    for code in now.exams:
        yield Offer(f"Show how ready you are for {code}", f"ready {code}", GetReadiness(exam=code))
    if not now.exams:
        yield Offer("Show how ready you are for an exam", "ready EXAM", form=Form.READINESS)


def _export(now: Situation) -> Offers:
    if now.draft or now.saved_plan:
        typed = "export plan.ics" if now.draft else "status --export plan.ics"
        action = ExportPlan(file="plan.ics")
        yield Offer("Write the plan to a calendar or another file", typed, action, Form.EXPORT)


def _import(now: Situation) -> Offers:
    title = "Import what you have finished, from a file or your Learn transcript"
    yield Offer(title, "profile import FILE", form=Form.IMPORT)


def _profile(now: Situation) -> Offers:
    yield Offer(
        "Show or change your role, level, language and goal", "profile show", form=Form.PROFILE
    )


def _undo(now: Situation) -> Offers:
    yield Offer("Take back the last change", "undo", UndoChange())


def _form_unless_sure(form: Form, now: Situation) -> Form | None:
    """An example sentence needs no form, because it names no day."""
    return None if now.line.example_of else form


_score = partial(
    _for_exam, "Record a practice score or a weak area for {}", "--score PERCENT", Form.SCORE
)
OFFERS: dict[str, Callable[[Situation], Offers]] = {
    "new_search": _new_search,
    "more": _more,
    **{name: partial(_follow_up, name) for name in follow_ups.TITLES},
    "again": _again,
    "refine": _refine,
    "item": _details,
    "open": _open,
    "exam": _exam,
    "practice": _exam,
    "career": _career,
    "careers": _careers,
    "liking": _liking,
    "plan": _plan,
    "plan_all": _plan_all,
    "change_plan": _change_plan,
    "plan_items": _plan_items,
    "add": _add,
    "skip": _skip,
    "first": _first,
    "read": _read,
    "read_on": _go_on_reading,
    "read_next": _read_next,
    "save": _save,
    "status": _status,
    "renewal": _status,
    "whole_plan": _whole_plan,
    "finished": _finished,
    "not_finished": _not_finished,
    "ready": _ready,
    "rate": partial(_for_exam, "Rate your skills for {}", "--rate", Form.RATE),
    "score": _score,
    "area_score": _score,
    "weak": _score,
    "booked": partial(
        _for_exam, "Record the day that {} is booked for", "--booked DATE", Form.BOOKED
    ),
    "passed": _passed,
    "failed": partial(
        _for_exam, "Record that you failed {}, and plan a retake", "--failed", Form.FAILED
    ),
    "exam_result": partial(
        _for_exam,
        "Record a booking, a score, a pass or a failure for {}",
        "--score PERCENT",
        Form.EXAM_RESULT,
    ),
    "calendar": _export,
    "import": _import,
    "profile": _profile,
    "undo": _undo,
}
