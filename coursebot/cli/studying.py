"""The commands for the saved plan."""

from typing import Annotated

from typer import Argument, Option, Typer

from coursebot.advisor.tools import MakeStudyPlan
from coursebot.cli.terminal import CATALOG, Export, Hours, Terminal, Undo, Yes, shared_options
from coursebot.common.errors import UsageError
from coursebot.learner.saved_plan import NoSavedPlan
from coursebot.ui import actions
from coursebot.ui.exporting import write_export

app = Typer(rich_markup_mode=None, add_completion=False)


@app.command()
@shared_options(*CATALOG)
def status(
    terminal: Terminal,
    replan: Annotated[bool, Option("--replan", help="Spread what is left from today.")] = False,
    hours_per_week: Hours = None,
    export: Export = None,
    clear: Annotated[
        bool, Option("--clear", help="Forget the plan, but not what you finished.")
    ] = False,
    yes: Yes = False,
) -> None:
    """Show your progress on the saved plan.

    \b
    coursebot status --replan --hours-per-week 6
    coursebot status --export plan.ics
    """
    if hours_per_week and not replan:
        raise UsageError("A new pace needs a new schedule.", hint="Add --replan.")
    if clear and (replan or export):
        raise UsageError(
            "--clear cannot go with --replan or --export.", hint="Run them one by one."
        )
    hours = MakeStudyPlan.from_user(goal="saved", hours_per_week=hours_per_week).hours_per_week
    screen, outcomes = terminal.screen, []
    with terminal.session() as session:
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


@app.command()
@shared_options(*CATALOG)
def done(
    terminal: Terminal,
    items: Annotated[
        list[str], Argument(metavar="N...", help="Numbers of the last list, or URLs.")
    ],
    undo: Undo = False,
) -> None:
    """Mark items as finished.

    \b
    coursebot done 1 2
    coursebot done 3-5 --undo
    """
    terminal.mark_done(items, undo=undo)
