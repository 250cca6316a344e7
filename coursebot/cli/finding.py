"""The commands that use the catalog with no model."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from coursebot.advisor.tools import MakeStudyPlan, SearchCourses
from coursebot.cli.terminal import CATALOG, Level, Role, Terminal, shared_options
from coursebot.common.text import count
from coursebot.learner.export import write_calendar

app = Typer(rich_markup_mode=None)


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
) -> None:
    """Search the catalog, with no model."""
    wanted = {"query": " ".join(query or []), "role": role, "product": product, "level": level}
    limits = {"kind": kind, "max_minutes": max_minutes, "exclude": exclude}
    tool = SearchCourses.from_user(**wanted, **limits, related=related)
    with terminal.session() as session:
        terminal.show(session.search(tool.as_search(limit)))


@app.command()
@shared_options(*CATALOG)
def info(
    terminal: Terminal,
    ref: Annotated[str, Argument(help="A uid, URL, title (in quotes) or exam code.")],
) -> None:
    """Look inside a module, path, course or exam."""
    with terminal.session() as session:
        terminal.show(session.details(ref))


@app.command()
@shared_options(*CATALOG)
def plan(
    terminal: Terminal,
    goal: Annotated[list[str], Argument(help="An exam code, a path or a topic.")],
    hours_per_week: Annotated[float | None, Option(help="5 by default.")] = None,
    start: Annotated[str | None, Option(metavar="DATE", help="Today by default.")] = None,
    deadline: Annotated[str | None, Option(metavar="DATE", help="Such as 2027-03-31.")] = None,
    ics: Annotated[Path | None, Option(metavar="FILE", help="Write a calendar too.")] = None,
) -> None:
    """Make a week-by-week study plan."""
    tool = MakeStudyPlan.from_user(
        goal=" ".join(goal), hours_per_week=hours_per_week, start=start, deadline=deadline
    )
    with terminal.session() as session:
        result = tool.run(session)
        events = write_calendar(result, ics) if ics else 0
        terminal.show(result)
        if ics:
            wrote = f"Wrote {count(events, 'event')} to {ics}."
            terminal.screen.err.say(wrote if events else "No calendar was written.")
