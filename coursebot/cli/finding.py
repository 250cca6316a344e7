"""The commands that use the catalog with no model."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from coursebot.advisor.tools import MakeStudyPlan, SearchCourses
from coursebot.cli.terminal import (
    CATALOG,
    Export,
    Hours,
    Level,
    Role,
    Terminal,
    Yes,
    shared_options,
)
from coursebot.common.errors import CoursebotError
from coursebot.common.notices import Warned
from coursebot.ui import actions
from coursebot.ui.exporting import write_export

app = Typer(rich_markup_mode=None, add_completion=False)


@app.command()
@shared_options(*CATALOG)
def search(
    terminal: Terminal,
    query: Annotated[list[str] | None, Argument(help="Keywords or an exam code.")] = None,
    related: Annotated[
        list[str] | None, Option(metavar="PHRASE", help="Another name for it. Up to three times.")
    ] = None,
    role: Role = None,
    product: Annotated[str | None, Option(help="Such as Azure or Power BI.")] = None,
    level: Level = None,
    kind: Annotated[str | None, Option(help="module, path, course or credential.")] = None,
    max_minutes: Annotated[int | None, Option(min=1, help="The longest study time.")] = None,
    exclude: Annotated[str | None, Option(help="A topic or product to leave out.")] = None,
    limit: Annotated[int, Option(min=1, help="How many results.")] = 5,
    export: Export = None,
) -> None:
    """Search the catalog, with no model.

    \b
    coursebot search kubernetes --max-minutes 60
    coursebot search --role "data analyst" --product "Power BI" --export team.csv
    """
    wanted = {"query": " ".join(query or []), "role": role, "product": product, "level": level}
    limits = {"kind": kind, "max_minutes": max_minutes, "exclude": exclude}
    tool = SearchCourses.from_user(**wanted, **limits, related=related)
    with terminal.session() as session:
        result = session.search(tool.as_search(limit))
        outcome = write_export(terminal.screen, session, result, export) if export else None
        terminal.show(session, result)
        if outcome:
            terminal.screen.err.say(outcome)


@app.command()
@shared_options(*CATALOG)
def info(
    terminal: Terminal,
    ref: Annotated[str, Argument(help="A number, uid, URL, title (in quotes) or exam code.")],
    open_it: Annotated[bool, Option("--open", help="Open the page in your browser too.")] = False,
) -> None:
    """Look inside a module, path, course or exam.

    \b
    coursebot info AZ-104
    coursebot info 2 --open     item 2 of the last list
    """
    with terminal.session() as session:
        details = session.details(ref)
        try:
            if open_it:
                actions.open_page(details.url)
        except CoursebotError as error:  # the details are still of use
            terminal.screen.notice(Warned(f"{error.message} {error.hint}"))
        terminal.show(session, details)


@app.command()
@shared_options(*CATALOG)
def plan(
    terminal: Terminal,
    goal: Annotated[list[str], Argument(help="An exam code, a path, a topic or a number.")],
    hours_per_week: Hours = None,
    start: Annotated[str | None, Option(metavar="DATE", help="Today by default.")] = None,
    deadline: Annotated[str | None, Option(metavar="DATE", help="Such as 2027-03-31.")] = None,
    ics: Annotated[Path | None, Option(metavar="FILE", help="Write a calendar too.")] = None,
    export: Export = None,
    save: Annotated[bool, Option("--save", help="Keep it, for coursebot status.")] = False,
    yes: Yes = False,
) -> None:
    """Make a week-by-week study plan: 5 hours a week, or what the deadline needs.

    \b
    coursebot plan AZ-104 --deadline 2027-03-31 --save
    coursebot plan kubernetes --hours-per-week 3 --export plan.ics
    """
    tool = MakeStudyPlan.from_user(
        goal=" ".join(goal), hours_per_week=hours_per_week, start=start, deadline=deadline
    )
    with terminal.session() as session:
        result, screen, outcomes = tool.run(session), terminal.screen, []
        if save:
            outcomes.append(actions.save_plan(screen, session, result, yes=yes))
        if ics:
            outcomes.append(write_export(screen, session, result, ics, as_calendar=True))
        if export:
            outcomes.append(write_export(screen, session, result, export))
        terminal.show(session, result)
        actions.say_lines(screen.err, outcomes)
