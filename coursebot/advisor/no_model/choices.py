"""The command for each action of data/examples.txt."""

from collections.abc import Callable
from datetime import date

from coursebot.advisor.no_model import searches
from coursebot.advisor.no_model.line import FOLLOW_UPS, Choice, Line
from coursebot.catalog import examples, words
from coursebot.common.dates import days_as_text
from coursebot.common.errors import CoursebotError
from coursebot.learner.exams.details import CourseDetails
from coursebot.learner.planning.plan import Plan
from coursebot.learner.planning.request import PlanRequest
from coursebot.learner.tracking.progress import Progress
from coursebot.search.results import SearchResult

_RESULTS_PLANNED = 3  # of a search for a problem or a topic, and not for a name


def choose(line: Line) -> Choice:
    if line.action in _ACTIONS:
        return _ACTIONS[line.action](line)
    typed = line.session.commands.how_to_type
    reply = examples.actions()[line.action].reply
    return Choice(reply=reply.format(ready=typed("ready"), setup="coursebot setup"))


def _run(*words: str) -> Choice:
    return Choice(command=list(words))


def _propose(*words: str) -> Choice:
    return Choice(command=list(words), writes=True)


def _ask_for(line: Line, what: str, command: str) -> Choice:
    return Choice(reply=f"{what} Type: {line.session.commands.how_to_type(command)}")


def _more(line: Line) -> Choice:
    """Before any search, "what is next?" is about the saved plan."""
    if line.new_subjects(only_names=True):
        return searches.search(line)
    has_search = line.session.memory.latest(SearchResult)
    return _run("status" if line.session.tracker.plan_if_readable() and not has_search else "more")


def _item(line: Line) -> Choice:
    page = line.session.memory.looked_at
    if line.exam:
        return _run("info", line.exam)
    if len(set(line.items)) > 1 and line.session.last_list.items:
        return Choice(reply="Name one item at a time. To compare them, you need a model.")
    if line.items and line.session.last_list.items:
        return _run("info", line.items[0])
    if line.subjects(only_names=False):
        return searches.search(line)
    return _run("info", page.uid if page else next(iter(line.items), "1"))


def _open(line: Line) -> Choice:
    """A browser is started only by the learner's own command."""
    page = line.session.memory.looked_at
    ref = next(iter(line.items), page.uid if page else "1")
    if not (line.session.last_list.items or page):
        return _item(line)
    return Choice(reply=f"To open it, type /open {ref} (in a shell: coursebot info {ref} --open).")


def _exam(line: Line) -> Choice:
    if code := line.exam or line.session.exam_in_view():
        return _run("info", code)
    if line.job or line.subjects(only_names=True):
        return searches.career(line) if line.job else searches.search(line)
    return Choice(reply='Which exam? Name it, as in "what is on AZ-104?".')


def _plan(line: Line) -> Choice:
    if not (goal := _goal_named(line) or _goal_in_view(line)):
        return Choice(reply='A plan for what? Name it, as in "make me a plan for AZ-104".')
    skip = line.split_off_unwanted(only_names=True)[1]
    return _run("plan", goal, *_times(line), *(word for each in skip for word in ("--skip", each)))


def _goal_named(line: Line) -> str:
    if line.job:
        return line.job + " for a beginner" * (line.slots.level == "beginner")
    if line.exam:
        return line.exam
    if line.action == "plan_all":
        return " ".join(
            map(str, sorted(line.session.last_list.seen)[: max(line.slots.numbers, default=None)])
        )
    subjects = line.subjects(only_names=False)
    has_items = line.session.last_list.items and not subjects and not line.slots.pace
    return " ".join(dict.fromkeys(line.items) if has_items else subjects)


def _goal_in_view(line: Line) -> str:
    """What the conversation has last been about."""
    match line.session.memory.latest(Plan, SearchResult, CourseDetails):
        case Plan(saved=saved):
            return ", ".join(saved.request.goals)
        case CourseDetails(career=career, exam=exam, uid=uid):
            return career.name if career else exam.code if exam else uid
        case SearchResult(found=found, courses=courses) if found:
            reading = found.reading
            if reading.career or reading.exams:
                return reading.career.name if reading.career else reading.exams[0]
            subjects = reading.query.subjects
            if subjects and all(topic.is_name for topic in subjects):
                return " ".join(topic.label for topic in subjects)
            planned = [course.uid for course in courses if course.kind in ("module", "path")]
            return ", ".join(planned[:_RESULTS_PLANNED])
    return ""


def _times(line: Line) -> list[str]:
    """From the form. With nobody to ask, only a pace is taken from the line."""
    pace = line.slots.pace
    from_form = line.session.commands.ask_for_times(pace)
    return from_form if from_form is not None else ["--hours-per-week", pace] if pace else []


def _change_plan(line: Line) -> Choice:
    """The plan that was just made, if it is not the saved one. Else the saved one."""
    session, pace = line.session, line.slots.pace
    made, saved = session.memory.latest(Plan), session.tracker.plan_if_readable()
    if line.exam or line.job or not (made or saved):
        has_goal = line.exam or line.job or session.memory.results
        return _plan(line) if has_goal or pace else searches.search(line)
    skip = [word for each in _to_skip(line) for word in ("--skip", each)]
    changes = [*(["--hours-per-week", pace] if pace else []), *skip]
    is_saved = saved and not (made and made.saved.syllabus != saved.syllabus)
    from_form = None if changes else session.commands.ask_for_times(None, is_a_change=True)
    if not (changes := changes or from_form or []) and from_form is None:
        command = "status --replan" if is_saved else "plan GOAL"
        what = "Dates and days are set by options."
        return _ask_for(line, what, f'{command} --deadline "3 May" --days weekdays --off DAY')
    if made and not is_saved:
        return _run(
            "plan", ", ".join(made.saved.request.goals), *_options_of(made.saved.request), *changes
        )
    return _propose("status", "--replan", *changes)


def _to_skip(line: Line) -> list[str]:
    unwanted = line.split_off_unwanted(only_names=False)[1]
    return line.items if unwanted and line.items else unwanted


def _options_of(request: PlanRequest) -> list[str]:
    """Of two options with one name, the later counts."""
    hours = (
        f"{days_as_text([day])}={each:g}"
        for day, each in zip(request.days, request.day_hours, strict=False)
    )
    options = [
        ("--days", ",".join(hours) or days_as_text(request.days)),
        ("--hours-per-week", None if request.day_hours else request.hours),
        ("--deadline", request.deadline),
        ("--start", request.start != date.today() and request.start),
        *(("--off", span) for span in request.off),
        *(("--skip", topic) for topic in request.skip),
    ]
    return [word for name, value in options if value for word in (name, str(value))] + [
        "--fit"
    ] * request.fit


def _refine(line: Line) -> Choice:
    """ "Without storage" changes the plan, if that was the last thing shown."""
    is_after_a_plan = isinstance(
        line.session.memory.latest(Plan, Progress, SearchResult), Plan | Progress
    )
    return _change_plan(line) if is_after_a_plan and _to_skip(line) else searches.follow_up(line)


def _finished(line: Line) -> Choice:
    memory = line.session.memory
    if line.exam:
        return _ask_for(
            line, "If you have passed that exam, you can record it.", f"done {line.exam}"
        )
    if line.items:
        return _propose("done", *line.items)
    if memory.looked_at and not isinstance(next(iter(memory.results)), Progress):
        return _propose("done", memory.looked_at.uid)
    if line.session.tracker.plan_if_readable():
        return _propose("done", "next")
    return _ask_for(line, "Which one?", "done N")


def _passed(line: Line) -> Choice:
    code = line.exam or line.session.exam_in_view()
    return _propose("done", code) if code else _ask_for(line, "Which exam?", "done EXAM")


def _score(line: Line) -> Choice:
    """A score is for the area that the line names. A subject that is no area gets a question."""
    code, numbers = line.exam or line.session.exam_in_view(), line.slots.numbers
    unsure = _ask_for(
        line, "Which exam, and which area?", f"ready {code or 'EXAM'} --score [AREA=]PERCENT"
    )
    try:
        areas = line.session.readiness(code).areas if code and len(numbers) == 1 else None
    except CoursebotError:
        areas = None
    if not code or areas is None:
        return unsure
    said = set(words.stems(" ".join(line.slots.tokens))) - words.PLAIN
    named = [area.name for area in areas if said.intersection(words.stems(area.name))]
    if len(named) > 1 or (
        not named and (line.action == "area_score" or line.subjects(only_names=False))
    ):
        return unsure
    return _propose("ready", code, "--score", "=".join([*named, str(numbers[0])]))


_ACTIONS: dict[str, Callable[[Line], Choice]] = {
    "search": searches.search,
    **dict.fromkeys(FOLLOW_UPS, searches.follow_up),
    "refine": _refine,
    "weak": searches.weak_area,
    "career": searches.career,
    "more": _more,
    "item": _item,
    "open": _open,
    "exam": _exam,
    "careers": lambda line: searches.career(line) if line.job else _run("careers"),
    "liking": searches.careers_like,
    "plan": _plan,
    "plan_all": _plan,
    "change_plan": _change_plan,
    "status": lambda line: _run("status"),
    "finished": _finished,
    "passed": _passed,
    "score": _score,
    "area_score": _score,
    "save": lambda line: _propose("save"),
    "calendar": lambda line: _propose("export", "plan.ics"),
    "undo": lambda line: _propose("undo"),
}
