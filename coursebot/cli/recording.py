"""The commands that record progress and exams, and take a change back."""

import sys
from typing import Annotated, Literal

from typer import Argument, Context, Option

from coursebot.actions.exams import RecordExam
from coursebot.actions.recording import Marked, RecordProgress, UndoChange, references_in
from coursebot.cli import options
from coursebot.cli.terminal import Terminal
from coursebot.common.dates import read_past_date
from coursebot.common.errors import MAX_ARGUMENT_CHARS, UsageError, checked_text
from coursebot.common.results import Result
from coursebot.learner.exams.exam import Exam
from coursebot.learner.exams.readiness import area_named, read_score
from coursebot.learner.tracking.change import NOTHING_CHANGED
from coursebot.ui.rating import rate_skills


def ready(
    ctx: Context,
    exam: Annotated[list[str] | None, Argument(help="By default, the saved plan's.")] = None,
    rate: Annotated[bool, Option("--rate", help="Rate each group of skills first.")] = False,
    score: Annotated[
        list[str] | None,
        Option(metavar="[AREA=]PERCENT", help="Record a test's result. May be repeated."),
    ] = None,
    weak: Annotated[
        list[str] | None, Option(metavar="AREA", help="Name a weak area. May be repeated.")
    ] = None,
    booked: Annotated[
        str | None, Option(metavar="DATE", help="The exam is booked for this day.")
    ] = None,
    day: options.Date = None,
    failed: Annotated[
        bool, Option("--failed", help="You have failed the exam: plan a retake.")
    ] = False,
    deadline: Annotated[str | None, Option(metavar="DATE", help="The day of the retake.")] = None,
    yes: options.Yes = False,
    locale: options.Locale = None,
    refresh: options.Refresh = False,
    offline: options.Offline = False,
    as_json: options.AsJson = False,
) -> None:
    """Show how far you are with each area of an exam.

    \b
    coursebot ready AZ-104 --rate
    coursebot ready --score 62 --score storage=40
    coursebot ready --booked "3 May"
    coursebot ready --failed --weak storage --score compute=80
    """
    terminal = Terminal(ctx, as_json=as_json, locale=locale)
    has_result = bool(score or weak or failed)
    if (deadline and not failed) or (day and not has_result):
        hint = "--deadline goes with --failed, and --date with --score, --weak or --failed."
        raise UsageError("An option is missing.", hint=hint)
    if (booked and has_result) or (rate and (booked or failed)):
        raise UsageError("These options cannot go together.", hint="Run them one by one.")
    if rate and not sys.stdin.isatty():
        terminal.require_stdin()
    with terminal.session(refresh=refresh, offline=offline) as session:
        readiness = session.readiness(" ".join(exam or []))
        result: Result = readiness
        if booked or has_result:
            action = RecordExam.from_user(
                exam=readiness.code,
                result=_result_of(is_booked=bool(booked), has_failed=failed),
                date=booked or day,
                area_scores=score,
                weak_areas=weak,
                retake=deadline,
            )
            before = session.tracker.store.fingerprint()
            result = terminal.perform(action, session, yes=yes)
            if session.tracker.store.fingerprint() == before:
                terminal.report(NOTHING_CHANGED)
            else:
                terminal.report(*_saved_in_words(action, readiness))
        if rate:
            result = rate_skills(terminal.screen, session, session.readiness(readiness.code))
        terminal.show(session, result)


def _result_of(*, is_booked: bool, has_failed: bool) -> Literal["booked", "failed", "practice"]:
    if is_booked:
        return "booked"
    return "failed" if has_failed else "practice"


def _saved_in_words(action: RecordExam, exam: Exam) -> list[str]:
    """Return one line for each score and each weak area that was saved."""
    lines = []
    for text in action.area_scores or []:
        score = read_score(text, exam)
        lines.append(f"Saved {score.percent:g}% for {score.area or 'the whole test'}.")
    for name in action.weak_areas or []:
        lines.append(f"Saved as weak: {area_named(name, exam).name}.")
    return lines


def done(
    ctx: Context,
    items: Annotated[
        list[str],
        Argument(metavar="N...", help='Numbers of the last list, URLs, titles, exams, or "next".'),
    ],
    day: options.Date = None,
    undo: options.Undo = False,
    locale: options.Locale = None,
    refresh: options.Refresh = False,
    offline: options.Offline = False,
    as_json: options.AsJson = False,
) -> None:
    """Mark items or steps as finished, or an exam as passed.

    \b
    coursebot done next          the saved plan's next item
    coursebot done 1 2 --date yesterday
    coursebot done 3-5 --undo
    coursebot done AZ-104        you have passed
    """
    terminal = Terminal(ctx, as_json=as_json, locale=locale)
    words = [checked_text(word, "reference", MAX_ARGUMENT_CHARS) for word in items]
    if day is not None:
        read_past_date(day)  # an empty or wrong day must fail before the catalog is needed
    with terminal.session(refresh=refresh, offline=offline) as session:
        refs = {"not_finished" if undo else "finished": references_in(words, session)}
        marked = terminal.perform(RecordProgress.from_user(**refs, date=day), session)
        assert isinstance(marked, Marked)
        terminal.show(session, marked)
        terminal.report(*marked.remarks)


def undo(
    ctx: Context,
    items: Annotated[list[str] | None, Argument(hidden=True, metavar="")] = None,
    as_json: options.AsJson = False,
) -> None:
    """Take back the last change to the profile or the saved plan. It can be repeated."""
    terminal = Terminal(ctx, as_json=as_json)
    if items:
        hint = f"To take back one mark: {terminal.screen.err.command('done --undo N')}"
        raise UsageError("undo takes back the last change, and takes no item.", hint=hint)
    with terminal.session() as session:
        terminal.show(session, UndoChange().run(session))
