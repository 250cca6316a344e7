"""The commands that use the catalog with no model."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option, Typer

from coursebot.advisor.tools import MakeStudyPlan, SearchCourses
from coursebot.cli.options import AsJson, Level, Locale, Offline, Refresh, Role
from coursebot.cli.terminal import Terminal
from coursebot.common.text import count
from coursebot.learner.export import write_calendar

app = Typer(rich_markup_mode=None)


@app.command()
def search(
    ctx: Context,
    query: Annotated[list[str] | None, Argument(help="Keywords or an exam code.")] = None,
    role: Role = None,
    product: Annotated[str | None, Option(help="Such as Azure or Power BI.")] = None,
    level: Level = None,
    kind: Annotated[str | None, Option(help="module, path, course or credential.")] = None,
    max_minutes: Annotated[int | None, Option(min=1, help="The longest study time.")] = None,
    exclude: Annotated[str | None, Option(help="A topic or product to leave out.")] = None,
    limit: Annotated[int, Option(min=1, help="How many results.")] = 5,
    as_json: AsJson = False,
    locale: Locale = None,
    refresh: Refresh = False,
    offline: Offline = False,
) -> None:
    """Search the catalog, with no model."""
    arguments = {name: ctx.params[name] for name in SearchCourses.model_fields}
    tool = SearchCourses.from_user(**arguments | {"query": " ".join(query or [])})
    terminal = Terminal(ctx)
    with terminal.session() as session:
        terminal.show(session.search(tool.as_search(limit)))


@app.command()
def info(
    ctx: Context,
    ref: Annotated[str, Argument(help="A uid, URL, title (in quotes) or exam code.")],
    as_json: AsJson = False,
    locale: Locale = None,
    refresh: Refresh = False,
    offline: Offline = False,
) -> None:
    """Look inside a module, path, course or exam."""
    terminal = Terminal(ctx)
    with terminal.session() as session:
        terminal.show(session.details(ref))


@app.command()
def plan(
    ctx: Context,
    goal: Annotated[list[str], Argument(help="An exam code, a path or a topic.")],
    hours_per_week: Annotated[float | None, Option(help="5 by default.")] = None,
    start: Annotated[str | None, Option(metavar="DATE", help="Today by default.")] = None,
    deadline: Annotated[str | None, Option(metavar="DATE", help="Such as 2027-03-31.")] = None,
    ics: Annotated[Path | None, Option(metavar="FILE", help="Write a calendar too.")] = None,
    as_json: AsJson = False,
    locale: Locale = None,
    refresh: Refresh = False,
    offline: Offline = False,
) -> None:
    """Make a week-by-week study plan."""
    terminal = Terminal(ctx)
    tool = MakeStudyPlan.from_user(
        goal=" ".join(goal), hours_per_week=hours_per_week, start=start, deadline=deadline
    )
    with terminal.session() as session:
        result = tool.run(session)
        events = write_calendar(result, ics) if ics else 0
        terminal.show(result)
        if ics:
            terminal.screen.err.say(
                f"Wrote {count(events, 'event')} to {ics}."
                if events
                else "No calendar was written."
            )
