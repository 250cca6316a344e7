"""The commands that find training with no model."""

from typing import Annotated

from typer import Argument, Context, Option

from coursebot.actions.exporting import export as write_export
from coursebot.actions.finding import ListCareers, SearchCourses, open_in_browser
from coursebot.cli import options
from coursebot.cli.terminal import Terminal
from coursebot.common.errors import CoursebotError
from coursebot.common.notices import Warned


def search(
    ctx: Context,
    query: Annotated[list[str] | None, Argument(help="Keywords or an exam code.")] = None,
    related: Annotated[
        list[str] | None, Option(metavar="PHRASE", help="Another name for it. Up to three times.")
    ] = None,
    role: options.Role = None,
    product: Annotated[str | None, Option(help="Such as Azure or Power BI.")] = None,
    level: options.LevelName = None,
    kind: Annotated[
        str | None, Option(help="module, path, course (instructor-led) or credential.")
    ] = None,
    max_minutes: Annotated[int | None, Option(min=1, help="The longest study time.")] = None,
    exclude: Annotated[str | None, Option(help="A topic or product to leave out.")] = None,
    newest: Annotated[bool, Option("--newest", help="The most recently updated first.")] = False,
    limit: Annotated[int, Option(min=1, help="How many results.")] = 5,
    page: Annotated[int, Option(min=1, help="Which page of that many results.")] = 1,
    export: options.Export = None,
    locale: options.Locale = None,
    refresh: options.Refresh = False,
    offline: options.Offline = False,
    as_json: options.AsJson = False,
) -> None:
    """Search the catalog, with no model.

    \b
    coursebot search kubernetes --max-minutes 60
    coursebot search --role "data analyst" --product "Power BI" --export team.csv
    """
    terminal = Terminal(ctx, as_json=as_json, locale=locale)
    action = SearchCourses.from_user(
        query=" ".join(query or []),
        role=role,
        product=product,
        level=level,
        kind=kind,
        max_minutes=max_minutes,
        exclude=exclude,
        related=related,
        newest=newest,
    )
    with terminal.session(refresh=refresh, offline=offline) as session:
        result = action.page(session, limit, page)
        written = write_export(session, result, export).message if export else ""
        terminal.show(session, result)
        terminal.report(written)


def info(
    ctx: Context,
    ref: Annotated[str, Argument(help="A number, uid, URL, title (in quotes), exam or job.")],
    open_it: Annotated[bool, Option("--open", help="Open the page in your browser too.")] = False,
    locale: options.Locale = None,
    refresh: options.Refresh = False,
    offline: options.Offline = False,
    as_json: options.AsJson = False,
) -> None:
    """Look inside a module, path, course or exam.

    \b
    coursebot info AZ-104
    coursebot info 2 --open     item 2 of the last list
    """
    terminal = Terminal(ctx, as_json=as_json, locale=locale)
    with terminal.session(refresh=refresh, offline=offline) as session:
        details = session.details(ref)
        try:
            if open_it:
                open_in_browser(details.url)
        except CoursebotError as error:  # the details are still of use
            terminal.screen.notice(Warned(f"{error.message} {error.hint}"))
        terminal.show(session, details)


def careers(
    ctx: Context,
    coding: Annotated[str | None, Option(help="The most you want: none, some or much.")] = None,
    like: Annotated[str | None, Option(metavar="TEXT", help="Order by what you enjoy.")] = None,
    locale: options.Locale = None,
    refresh: options.Refresh = False,
    offline: options.Offline = False,
    as_json: options.AsJson = False,
) -> None:
    """List the jobs that you can train for, and their exams.

    \b
    coursebot careers --coding some --like "finding patterns in numbers"
    coursebot plan 1      a study plan for the first
    """
    terminal = Terminal(ctx, as_json=as_json, locale=locale)
    action = ListCareers.from_user(coding=coding, like=like)
    with terminal.session(refresh=refresh, offline=offline) as session:
        terminal.show(session, action.run(session))
