"""The commands. Each imports what it needs when it runs, which keeps --help quick."""

import sys
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Context, Exit, Option, Typer
from typer.core import TyperCommand

from coursebot.cli import profile
from coursebot.cli.options import (
    Api,
    AsJson,
    Level,
    Locale,
    Model,
    Offline,
    Provider,
    Refresh,
    Role,
)

app = Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)


@app.callback(context_settings={"help_option_names": ["-h", "--help"]}, invoke_without_command=True)
def root(version: Annotated[bool, Option("--version", help="Show the version.")] = False) -> None:
    """Find what to learn next on Microsoft Learn.

    \b
    coursebot "How do I start with Azure?"    one question (see: ask --help)
    coursebot --trace "Python for beginners"  show each step of the round trip
    coursebot                                 a conversation
    """
    if version:
        from importlib.metadata import version as installed

        print(f"coursebot {installed('coursebot')}")
        raise Exit


class WithoutQuestion(TyperCommand):
    """`chat` is `ask` with no argument."""

    def __init__(self, *args: Any, params: list[Any], **options: Any) -> None:
        super().__init__(*args, params=[p for p in params if p.name != "question"], **options)


@app.command(
    "chat", cls=WithoutQuestion, help="Hold a conversation. From a pipe, a line is a turn."
)
@app.command()
def ask(
    ctx: Context,
    question: Annotated[list[str] | None, Argument(help="Or give it on a pipe.")] = None,
    provider: Provider = None,
    model: Model = None,
    api: Api = None,
    max_rounds: Annotated[int, Option(min=1, help="Rounds of tool calls in a turn.")] = 1,
    quiet: Annotated[bool, Option("--quiet", "-q", help="Print the answer only.")] = False,
    trace: Annotated[bool, Option("--trace", help="Show each step on stderr.")] = False,
    trace_file: Annotated[Path | None, Option(help="Write the steps as JSON Lines.")] = None,
    as_json: AsJson = False,
    locale: Locale = None,
    refresh: Refresh = False,
    offline: Offline = False,
) -> None:
    """Ask one question. The word "ask" may be left out."""
    from coursebot.advisor import tools
    from coursebot.advisor.conversation import Advisor
    from coursebot.calling.events import Notice
    from coursebot.cli.terminal import read_stdin
    from coursebot.config.settings import Settings
    from coursebot.ui.repl import Chat
    from coursebot.ui.trace import Trace

    screen = ctx.obj()
    screen.quiet = quiet
    settings = Settings(provider=provider, model=model, api=api, locale=locale)
    tracer = Trace(screen.err, shown=trace, path=trace_file)

    def notify(notice: Notice) -> None:
        tracer.notice(notice)
        screen.notice(notice)

    context = tools.Context.open(settings, notify, refresh=refresh, offline=offline)
    chat = Chat(Advisor(settings, context, max_rounds), screen, tracer)
    if question:
        chat.ask(" ".join(question))
    elif ctx.info_name == "chat" or sys.stdin.isatty():
        chat.repl()
    else:
        chat.ask(read_stdin())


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
    from coursebot.advisor.tools import SearchCourses
    from coursebot.cli.terminal import catalog, present
    from coursebot.config.settings import Settings
    from coursebot.ui.results import show_search

    arguments = {name: ctx.params[name] for name in SearchCourses.model_fields}
    tool = SearchCourses.from_user(**arguments | {"query": " ".join(query or [])})
    with catalog(ctx.obj(), Settings(locale=locale), refresh, offline) as context:
        present(ctx.obj(), tool.run(context, limit), show_search)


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
    from coursebot.advisor.tools import GetCourse
    from coursebot.cli.terminal import catalog, present
    from coursebot.config.settings import Settings
    from coursebot.ui.results import show_details

    tool = GetCourse.from_user(ref=ref)
    with catalog(ctx.obj(), Settings(locale=locale), refresh, offline) as context:
        present(ctx.obj(), tool.details(context), show_details)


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
    from coursebot.advisor.tools import MakeStudyPlan
    from coursebot.cli.terminal import catalog, present
    from coursebot.common.text import count
    from coursebot.config.settings import Settings
    from coursebot.learner.export import write_calendar
    from coursebot.ui.results import show_plan

    screen = ctx.obj()
    tool = MakeStudyPlan.from_user(
        goal=" ".join(goal), hours_per_week=hours_per_week, start=start, deadline=deadline
    )
    with catalog(screen, Settings(locale=locale), refresh, offline) as context:
        result = tool.run(context)
        events = write_calendar(result, ics) if ics else 0
        present(screen, result, show_plan)
        if ics:
            screen.err.say(
                f"Wrote {count(events, 'event')} to {ics}."
                if events
                else "No calendar was written."
            )


app.add_typer(profile.app, name="profile")


@app.command()
def sync(
    ctx: Context, as_json: AsJson = False, locale: Locale = None, refresh: Refresh = False
) -> None:
    """Download the catalog now."""
    from coursebot.catalog.library import Library
    from coursebot.cli.terminal import present
    from coursebot.config.settings import Settings

    library = Library(Settings(locale=locale), ctx.obj().notice)
    index = library.sync()
    result = {"records": len(index.briefs), "source": index.source, "locale": library.locale}
    summary = "Saved {records:,} records ({source}, {locale})."
    present(ctx.obj(), result, lambda out, fields: out.say(summary.format(**fields)))


@app.command()
def doctor(
    ctx: Context,
    provider: Provider = None,
    model: Model = None,
    api: Api = None,
    as_json: AsJson = False,
    locale: Locale = None,
    offline: Offline = False,
) -> None:
    """Check the settings, model, catalog, cache and profile."""
    from coursebot.advisor.doctor import describe_settings, examine
    from coursebot.cli.terminal import present
    from coursebot.config.settings import Settings
    from coursebot.ui.results import show_checkup

    settings = Settings(provider=provider, model=model, api=api, locale=locale)
    findings = list(examine(settings, ctx.obj().notice, offline=offline))
    report = {"settings": describe_settings(settings), "checks": [f.to_json() for f in findings]}
    present(ctx.obj(), report, show_checkup)
    raise Exit(max(finding.exit_code for finding in findings))
