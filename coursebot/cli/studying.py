"""The commands for the saved plan."""

from typing import Annotated

from typer import Argument, Context, Option

from coursebot.cli import options
from coursebot.cli.terminal import Terminal
from coursebot.common.errors import UsageError
from coursebot.learner.plan import read_hours
from coursebot.learner.saved_plan import NoSavedPlan
from coursebot.ui import actions
from coursebot.ui.exporting import write_export


def status(
    ctx: Context,
    replan: Annotated[bool, Option("--replan", help="Spread what is left from today.")] = False,
    hours_per_week: options.Hours = None,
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
    if clear and (replan or export):
        raise UsageError(
            "--clear cannot go with --replan or --export.", hint="Run them one by one."
        )
    hours = read_hours(hours_per_week) if hours_per_week else None
    screen, outcomes = terminal.screen, []
    with terminal.session(refresh, offline) as session:
        if replan:
            session.replan(hours)
        saved = session.plan_file.read()
        if (
            clear
            and saved
            and (yes or not screen.can_ask or screen.confirm(f"Forget the plan for {saved.goal}?"))
        ):
            session.plan_file.delete()
            outcomes.append("Forgot the plan. What you finished is still in your profile.")
        if export and not saved:
            raise NoSavedPlan
        if export and saved:
            outcomes.append(write_export(screen, session, saved.as_plan(), export))
        terminal.show(session, session.progress())
        actions.say_lines(screen.err, outcomes)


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
