"""The commands for the saved plan."""

from typing import Annotated

from typer import Argument, Context, Option

from coursebot.advisor.session import Session
from coursebot.advisor.tools import MakeStudyPlan
from coursebot.cli import options
from coursebot.cli.terminal import Terminal
from coursebot.common.errors import UsageError
from coursebot.learner.planning.plan import Plan
from coursebot.ui import actions
from coursebot.ui.exporting import export_kind, write_export
from coursebot.ui.rating import rate_skills, record_scores
from coursebot.ui.screen import Screen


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
    changes = {"hours_per_week": hours_per_week, "days": days, "off": off, "skip": skip, "fit": fit}
    if not replan and any(value is not None for value in changes.values()):
        raise UsageError("That change needs a new schedule.", hint="Add --replan.")
    if clear and (replan or export or deadline):
        raise UsageError(
            "--clear cannot go with a change or an export.", hint="Run them one by one."
        )
    if export:
        export_kind(export, terminal.settings, of_plan=True)
    change = MakeStudyPlan.from_user(goal="the saved plan", deadline=deadline, **changes)
    with terminal.session(refresh, offline) as session:
        tracker, moved = session.tracker, []
        if replan:
            moved = tracker.replan(lambda old: session.with_titles(change.as_request(old)))
        elif deadline:
            tracker.move_deadline(change.as_request().deadline)
        outcomes = _clear(terminal.screen, session, yes) if clear else []
        if export:
            saved = tracker.saved_plan()
            outcomes.append(
                write_export(terminal.screen, session, Plan.of(saved, saved.warnings), export)
            )
        progress = tracker.progress(whole=whole)
        terminal.show(session, progress.model_copy(update={"notes": progress.notes + moved}))
        actions.say_lines(terminal.screen.err, outcomes)


def _clear(screen: Screen, session: Session, yes: bool) -> list[str]:
    if not session.tracker.plan_file.path.exists():
        return []
    if not yes:  # only with --yes is a damaged plan set aside
        saved = session.tracker.plan_file.read()
        if saved and screen.can_ask and not screen.confirm(f"Forget the plan for {saved.goal}?"):
            return []
    if copy := session.tracker.plan_file.delete():
        return [f"The plan could not be read, so it was set aside as {copy}."]
    return ["Forgot the plan. What you finished is still in your profile."]


def ready(
    ctx: Context,
    exam: Annotated[list[str] | None, Argument(help="By default, the saved plan's.")] = None,
    rate: Annotated[bool, Option("--rate", help="Rate each group of skills first.")] = False,
    score: Annotated[
        list[str] | None,
        Option(metavar="[AREA=]PERCENT", help="Record a practice result. May be repeated."),
    ] = None,
    locale: options.Locale = None,
    refresh: options.Refresh = False,
    offline: options.Offline = False,
    as_json: options.AsJson = False,
) -> None:
    """Show how far you are with each area of an exam.

    \b
    coursebot ready AZ-104 --rate
    coursebot ready --score 62 --score storage=40
    """
    terminal = Terminal(ctx, as_json, locale=locale)
    with terminal.session(refresh, offline) as session:
        result = session.readiness(" ".join(exam or []))
        if score:
            result = record_scores(terminal.screen, session, result, score)
        if rate:
            result = rate_skills(terminal.screen, session, result)
        terminal.show(session, result)


def done(
    ctx: Context,
    items: Annotated[
        list[str],
        Argument(metavar="N...", help='Numbers of the last list, URLs, titles, or "next".'),
    ],
    undo: options.Undo = False,
    locale: options.Locale = None,
    refresh: options.Refresh = False,
    offline: options.Offline = False,
    as_json: options.AsJson = False,
) -> None:
    """Mark items as finished.

    \b
    coursebot done next          the saved plan's next item
    coursebot done 1 2
    coursebot done 3-5 --undo
    coursebot done --undo AZ-104  an exam that you have not passed
    """
    terminal = Terminal(ctx, as_json, locale=locale)
    with terminal.session(refresh, offline) as session:
        lines = actions.mark_done(session, items, "coursebot done", undo=undo)
        terminal.show_json(
            session.tracker.profile.to_json(), lambda out, _: actions.say_lines(out, lines)
        )
