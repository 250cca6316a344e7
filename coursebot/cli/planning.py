"""The commands that make a study plan, and show or change the saved one."""

from typing import Annotated

from typer import Argument, Context, Option

from coursebot.actions.exporting import export as write_export
from coursebot.actions.planning import ChangePlan, ClearPlan, MakeAndSavePlan, MoveDeadline
from coursebot.actions.session import Session
from coursebot.cli import options
from coursebot.cli.terminal import Terminal
from coursebot.common.errors import UsageError
from coursebot.export.files import export_suffix
from coursebot.learner.planning.plan import Plan
from coursebot.learner.tracking.change import NOTHING_CHANGED
from coursebot.learner.tracking.progress import Progress


def plan(
    ctx: Context,
    goal: Annotated[
        list[str], Argument(help="An exam, a job, a path, numbers, or topics with commas.")
    ],
    hours_per_week: options.Hours = None,
    start: Annotated[str | None, Option(metavar="DATE", help="Today by default.")] = None,
    deadline: options.Deadlines = None,
    days: options.Days = None,
    off: options.Off = None,
    skip: options.Skip = None,
    first: options.First = None,
    fit: options.Fit = None,
    export: options.Export = None,
    save: Annotated[bool, Option("--save", help="Keep it, for coursebot status.")] = False,
    yes: options.Yes = False,
    locale: options.Locale = None,
    refresh: options.Refresh = False,
    offline: options.Offline = False,
    as_json: options.AsJson = False,
) -> None:
    """Make a study plan by the day: 5 hours a week, or what the deadline needs.

    \b
    coursebot plan AZ-104 --deadline 2027-03-31 --save
    coursebot plan "data analyst" --hours-per-week "45 minutes a day"
    coursebot plan Fabric, Copilot, security --days weekdays --export team.md
    """
    terminal = Terminal(ctx, as_json=as_json, locale=locale)
    action = MakeAndSavePlan.from_user(
        goals=[" ".join(goal)],
        hours_per_week=hours_per_week,
        start=start,
        **_deadlines(deadline),
        days=days,
        off=off,
        skip=skip,
        first=first,
        fit=fit,
        save=save,
    )
    with terminal.session(refresh=refresh, offline=offline) as session:
        if export:  # a wrong name must fail before the plan is saved
            export_suffix(export, session.settings, of_plan=True)
        before = session.tracker.plan if save else None
        result = terminal.perform(action, session, yes=yes)
        assert isinstance(result, Plan)
        saved = ""
        if save:
            see = f"Saved the plan. See your progress with {terminal.screen.err.command('status')}."
            saved = NOTHING_CHANGED if session.tracker.plan == before else see
        with terminal.reporting_on_failure(saved):
            written = write_export(session, result, export).message if export else ""
        terminal.show(session, result)
        terminal.report(saved, written)


def status(
    ctx: Context,
    replan: Annotated[bool, Option("--replan", help="Spread what is left from today.")] = False,
    add: Annotated[
        list[str] | None, Option(metavar="WHAT", help="Add a goal or an item. May be repeated.")
    ] = None,
    hours_per_week: options.Hours = None,
    start: Annotated[
        str | None, Option(metavar="DATE", help="Replan from this day, and not from today.")
    ] = None,
    days: options.Days = None,
    off: options.Off = None,
    skip: options.Skip = None,
    first: options.First = None,
    fit: options.Fit = None,
    deadline: options.Deadlines = None,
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
    coursebot status --replan --add AZ-305 --first networking
    coursebot status --export plan.ics
    """
    terminal = Terminal(ctx, as_json=as_json, locale=locale)
    changes: dict[str, object] = {
        "add": add,
        "skip": skip,
        "first": first,
        "fit": fit,
        "hours_per_week": hours_per_week,
        "start": start,
        "days": days,
        "off": off,
    }
    if not replan and any(value not in (None, []) for value in changes.values()):
        raise UsageError("That change needs a new schedule.", hint="Add --replan.")
    if clear and (replan or export or deadline):
        hint = "Run them one by one."
        raise UsageError("--clear cannot go with a change or an export.", hint=hint)
    if export:
        export_suffix(export, terminal.settings, of_plan=True)
    with terminal.session(refresh=refresh, offline=offline) as session:
        outcome = _clear(terminal, session, yes=yes) if clear else ""
        before = session.tracker.plan
        if replan:
            result = terminal.perform(
                ChangePlan.from_user(**changes, **_deadlines(deadline)), session
            )
        elif deadline:
            result = terminal.perform(MoveDeadline.from_user(**_deadlines(deadline)), session)
        else:
            result = session.progress()
        assert isinstance(result, Progress)
        if whole:
            result = session.progress(whole=True).model_copy(update={"notes": result.notes})
        if export:
            saved = session.tracker.saved_plan()
            changed = "The saved plan has been changed." if saved != before else ""
            with terminal.reporting_on_failure(changed):
                outcome = write_export(session, Plan.of(saved, saved.warnings), export).message
        terminal.show(session, result)
        terminal.report(outcome)


def _deadlines(given: list[str] | None) -> dict[str, object]:
    """Separate the plan's deadline from those of single goals. Of several, the last counts."""
    of_the_plan = [text for text in given or [] if "=" not in text]
    of_goals = [text for text in given or [] if "=" in text]
    return {"deadline": of_the_plan[-1] if of_the_plan else None, "deadlines": of_goals}


def _clear(terminal: Terminal, session: Session, *, yes: bool) -> str:
    """Forget the saved plan if the learner agrees, and return a line on what happened."""
    store = session.tracker.store
    if not store.plan_file.path.exists():
        return "Nothing changed: no plan is saved."
    saved = None if yes else store.plan()  # only with --yes is a damaged plan set aside
    if saved and not terminal.agrees(
        f"Forget the plan for {saved.name}?", "Clearing the plan", yes=yes
    ):
        return "Nothing changed."
    return ClearPlan().run(session).message
