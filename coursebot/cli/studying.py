"""The commands for the saved plan."""

import sys
from dataclasses import replace
from typing import Annotated

from typer import Argument, Context, Option

from coursebot.advisor.session import Session
from coursebot.cli import options
from coursebot.cli.terminal import Terminal
from coursebot.common.dates import read_past_date
from coursebot.common.errors import UsageError
from coursebot.common.notes import Note
from coursebot.learner.exams.readiness import read_score, scores_in_words, with_scores
from coursebot.learner.planning.plan import Plan
from coursebot.learner.planning.request import PlanOptions
from coursebot.learner.tracking import plan_changes
from coursebot.ui import actions
from coursebot.ui.exporting import export_kind, write_export
from coursebot.ui.rating import rate_skills

_RETAKE = "in four weeks"


def status(
    ctx: Context,
    replan: Annotated[bool, Option("--replan", help="Spread what is left from today.")] = False,
    hours_per_week: options.Hours = None,
    days: options.Days = None,
    off: options.Off = None,
    skip: options.Skip = None,
    fit: options.Fit = None,
    deadline: Annotated[str | None, Option(metavar="DATE", help="Move the deadline.")] = None,
    whole: Annotated[bool, Option("--all", help="Show every item, ticked or not.")] = False,
    export: options.Export = None,
    clear: Annotated[
        bool, Option("--clear", help="Forget the plan, but not what you finished.")
    ] = False,
    yes: options.Yes = False,
    locale: options.Locale = None,
    refresh: options.Refresh = False,
    offline: options.Offline = False,
    as_json: options.AsJson = False,
) -> None:
    """Show today's work, and your progress on the saved plan.

    \b
    coursebot status --replan --hours-per-week 6
    coursebot status --replan --off 2027-02-08..2027-02-14 --fit
    coursebot status --export plan.ics
    """
    terminal = Terminal(ctx, as_json, locale=locale)
    changes = PlanOptions(hours_per_week, days=days, off=off, skip=skip, fit=fit)
    if not replan and changes != PlanOptions():
        raise UsageError("That change needs a new schedule.", hint="Add --replan.")
    if clear and (replan or export or deadline):
        hint = "Run them one by one."
        raise UsageError("--clear cannot go with a change or an export.", hint=hint)
    if export:
        export_kind(export, terminal.settings, of_plan=True)
    with terminal.session(refresh, offline) as session:
        tracker = session.tracker
        before = tracker.plan_if_readable() if export else None
        moved = []
        if replan:
            changes = session.with_titles(replace(changes, deadline=deadline))
            moved = plan_changes.replan(tracker, changes)
        elif deadline:
            moved = plan_changes.move_deadline(tracker, deadline)
        outcome = _clear(terminal, session, yes) if clear else ""
        if export:
            saved = tracker.saved_plan()
            changed = "The saved plan has been changed." if saved != before else ""
            with terminal.reporting_on_failure(changed):
                plan = Plan.of(saved, saved.warnings)
                outcome = write_export(terminal.screen, session, plan, export)
        _show_progress(terminal, session, moved, whole)
        terminal.report(outcome)


def _show_progress(terminal: Terminal, session: Session, notes: list[Note], whole: bool) -> None:
    progress = session.remember(session.tracker.progress(whole=whole))
    terminal.show(session, progress.model_copy(update={"notes": progress.notes + notes}))


def _clear(terminal: Terminal, session: Session, yes: bool) -> str:
    store = session.tracker.store
    if not store.plan_file.path.exists():
        return "Nothing changed: no plan is saved."
    saved = None if yes else store.plan()  # only with --yes is a damaged plan set aside
    if saved and not terminal.agrees(
        yes, f"Forget the plan for {saved.goal}?", "Clearing the plan"
    ):
        return "Nothing changed."
    if copy := store.forget_plan():
        return f"The plan could not be read, so it was set aside as {copy}."
    return "Forgot the plan. What you finished is still in your profile."


def ready(
    ctx: Context,
    exam: Annotated[list[str] | None, Argument(help="By default, the saved plan's.")] = None,
    rate: Annotated[bool, Option("--rate", help="Rate each group of skills first.")] = False,
    score: Annotated[
        list[str] | None,
        Option(metavar="[AREA=]PERCENT", help="Record a test's result. May be repeated."),
    ] = None,
    day: options.Date = None,
    failed: Annotated[
        bool, Option("--failed", help="The scores are a failed exam's: plan its weak areas.")
    ] = False,
    deadline: Annotated[
        str | None, Option(metavar="DATE", help=f"The day of the retake: {_RETAKE}, by default.")
    ] = None,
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
    coursebot ready --failed --score storage=40 --score compute=80 --deadline "3 May"
    """
    terminal = Terminal(ctx, as_json, locale=locale)
    if (deadline and not failed) or (day and not score):
        hint = "--deadline goes with --failed, and --date with --score."
        raise UsageError("An option is missing.", hint=hint)
    if rate and not sys.stdin.isatty():
        terminal.require_stdin()
    with terminal.session(refresh, offline) as session:
        result, tracker = session.readiness(" ".join(exam or [])), session.tracker
        scores = [read_score(text, result, read_past_date(day or "today")) for text in score or []]
        if failed:
            may_replace = terminal.may_replace(yes)
            moved = plan_changes.plan_a_retake(
                tracker, result, scores, deadline or _RETAKE, may_replace
            )
        elif scores:
            what = scores_in_words(result, scores)
            tracker.change_profile(what, lambda profile: with_scores(profile, result, scores))
        terminal.report(
            *(f"Saved {s.percent:g}% for {s.area or 'the whole test'}." for s in scores)
        )
        if failed:
            _show_progress(terminal, session, moved, whole=False)
            return
        result = session.readiness(result.code) if scores else result
        terminal.show(session, rate_skills(terminal.screen, session, result) if rate else result)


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
    terminal = Terminal(ctx, as_json, locale=locale)
    when = None if day is None else read_past_date(day)
    with terminal.session(refresh, offline) as session:
        marks = session.mark_done(items, when, undo=undo)
        terminal.show_json(
            session.tracker.profile.to_json(),
            lambda out, _: actions.after_marking(out, session, marks, undo=undo),
        )
        terminal.report(*marks.remarks)


def undo(
    ctx: Context,
    items: Annotated[list[str] | None, Argument(hidden=True, metavar="")] = None,
    as_json: options.AsJson = False,
) -> None:
    """Take back the last change to the profile or the saved plan. It can be repeated."""
    terminal = Terminal(ctx, as_json)
    if items:
        hint = f"To take back one mark: {terminal.screen.err.command('done --undo N')}"
        raise UsageError("undo takes back the last change, and takes no item.", hint=hint)
    with terminal.session() as session:
        what = session.tracker.store.undo()
        session.tracker.read_again()
    terminal.show_json({"undone": what}, lambda out, _: out.say(f"Taken back: {what}."))
