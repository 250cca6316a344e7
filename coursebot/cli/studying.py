"""The commands for the saved plan."""

from typing import Annotated

from typer import Argument, Context, Option

from coursebot.advisor import tracking
from coursebot.advisor.session import Session
from coursebot.cli import options
from coursebot.cli.terminal import Terminal
from coursebot.common.errors import UsageError
from coursebot.learner.plan import read_hours
from coursebot.learner.saved_plan import NoSavedPlan
from coursebot.ui import actions
from coursebot.ui.exporting import export_kind, write_export
from coursebot.ui.rating import rate_skills
from coursebot.ui.screen import Screen


def status(
    ctx: Context,
    replan: Annotated[bool, Option("--replan", help="Spread what is left from today.")] = False,
    hours_per_week: options.Hours = None,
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
    """Show your progress on the saved plan.

    \b
    coursebot status --replan --hours-per-week 6
    coursebot status --export plan.ics
    """
    terminal = Terminal(ctx, as_json, locale=locale)
    if hours_per_week and not replan:
        raise UsageError("A new pace needs a new schedule.", hint="Add --replan.")
    if clear and (replan or export or deadline):
        raise UsageError(
            "--clear cannot go with a change or an export.", hint="Run them one by one."
        )
    if export:
        export_kind(export, terminal.settings, of_plan=True)
    hours = read_hours(hours_per_week) if hours_per_week else None
    with terminal.session(refresh, offline) as session:
        if replan or deadline:
            tracking.change_plan(session, deadline, replan, hours)
        outcomes = _clear(terminal.screen, session, yes) if clear else []
        if export:
            if not (saved := session.plan_file.read()):
                raise NoSavedPlan
            outcomes.append(write_export(terminal.screen, session, saved.as_plan(), export))
        terminal.show(session, tracking.progress(session, whole=whole))
        actions.say_lines(terminal.screen.err, outcomes)


def _clear(screen: Screen, session: Session, yes: bool) -> list[str]:
    if not session.plan_file.path.exists():
        return []
    if not yes:  # only with --yes is a damaged plan set aside
        saved = session.plan_file.read()
        if saved and screen.can_ask and not screen.confirm(f"Forget the plan for {saved.goal}?"):
            return []
    if copy := session.plan_file.delete():
        return [f"The plan could not be read, so it was set aside as {copy}."]
    return ["Forgot the plan. What you finished is still in your profile."]


def ready(
    ctx: Context,
    exam: Annotated[list[str] | None, Argument(help="By default, the saved plan's.")] = None,
    rate: Annotated[bool, Option("--rate", help="Rate each group of skills first.")] = False,
    locale: options.Locale = None,
    refresh: options.Refresh = False,
    offline: options.Offline = False,
    as_json: options.AsJson = False,
) -> None:
    """Show how far you are with each area of an exam.

    \b
    coursebot ready AZ-104 --rate
    """
    terminal = Terminal(ctx, as_json, locale=locale)
    with terminal.session(refresh, offline) as session:
        result = session.readiness(" ".join(exam or []))
        if rate:
            result = rate_skills(terminal.screen, session, result)
        terminal.show(session, result)


def done(
    ctx: Context,
    items: Annotated[
        list[str], Argument(metavar="N...", help="Numbers of the last list, URLs or titles.")
    ],
    undo: options.Undo = False,
    locale: options.Locale = None,
    refresh: options.Refresh = False,
    offline: options.Offline = False,
    as_json: options.AsJson = False,
) -> None:
    """Mark items as finished.

    \b
    coursebot done 1 2
    coursebot done 3-5 --undo
    """
    terminal = Terminal(ctx, as_json, locale=locale)
    with terminal.session(refresh, offline) as session:
        lines = actions.mark_done(session, items, undo=undo)
        terminal.show_json(
            session.saved_profile.to_json(), lambda out, _: actions.say_lines(out, lines)
        )
