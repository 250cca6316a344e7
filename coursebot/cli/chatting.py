"""The commands that only a conversation has. Their help lines are in commands.py."""

from typing import Annotated

from typer import Argument, Context

from coursebot.cli import options
from coursebot.cli.commands import CHAT_COMMANDS, command_named
from coursebot.cli.terminal import Terminal
from coursebot.common.errors import UsageError
from coursebot.common.results import Result
from coursebot.learner.planning.plan import Plan
from coursebot.learner.tracking.progress import Progress
from coursebot.search.results import SearchResult
from coursebot.ui import actions
from coursebot.ui.exporting import write_export
from coursebot.ui.reports import show_fields
from coursebot.ui.views import show_list


def open_(ctx: Context, ref: Annotated[list[str], Argument(help="A number or title.")]) -> None:
    item = Terminal(ctx).session().item(" ".join(ref))
    actions.open_page(item.url)
    _say(ctx, f"Opened: {item.title}")


def more(ctx: Context) -> None:
    terminal = Terminal(ctx)
    with terminal.session() as session:
        terminal.show(session, session.more())


def list_(ctx: Context) -> None:
    session, out = Terminal(ctx).session(), ctx.obj.screen.aside
    last_list, plan = session.last_list, session.memory.latest(Plan)
    if plan and [item.uid for item in plan.numbered()] == [i and i.uid for i in last_list.items]:
        actions.show(out, session, plan)
    elif last_list.items:
        show_list(out, last_list.items)
        last_list.replace(last_list.items, range(1, len(last_list.items) + 1))
    else:
        out.say("There is no list yet.")


def save(ctx: Context, yes: options.Yes = False) -> None:
    terminal = Terminal(ctx)
    with terminal.session() as session:
        outcome = terminal.save(session, session.memory.latest(Plan), yes=yes)
    _say(ctx, outcome)


def export(
    ctx: Context, file: Annotated[list[str], Argument(help=".md, .csv, or .ics for a plan.")]
) -> None:
    terminal, name = Terminal(ctx), " ".join(file)
    with terminal.session() as session:
        result = session.memory.latest(Plan, Progress, SearchResult)
        if name.lower().endswith(".ics") or terminal.place.is_proposed:
            result = session.memory.latest(Plan, Progress)
        if not isinstance(result, Plan | SearchResult) and (saved := session.tracker.store.plan()):
            result = Plan.of(saved, saved.warnings)
        if not isinstance(result, Plan | SearchResult):
            hint = "Search, or ask for a study plan, first. Only a plan can be a calendar."
            raise UsageError("There is no result and no plan for that file.", hint=hint)
        _say(ctx, write_export(terminal.screen, session, result, name))


def quiet(ctx: Context) -> None:
    screen = ctx.obj.screen
    screen.quiet = not screen.quiet
    screen.aside.say(f"Quiet is {'on' if screen.quiet else 'off'}.")


def full(ctx: Context) -> None:
    screen, last = ctx.obj.screen, Terminal(ctx).session().memory.latest(Result)
    ctx.obj.chat.fold(screen.full)
    if screen.full and last and screen.aside.is_terminal:
        screen.aside.heading("The last result")
        screen.aside.json(last.to_json())
    screen.aside.say(f"Full is {'on' if screen.full else 'off'}.")


def trace(ctx: Context) -> None:
    steps = ctx.obj.chat.trace
    steps.shown = not steps.shown
    ctx.obj.screen.aside.say(f"Trace is {'on' if steps.shown else 'off'}.")


def new(ctx: Context) -> None:
    ctx.obj.chat.advisor.reset()
    ctx.obj.chat.fold(not ctx.obj.screen.full)
    ctx.obj.screen.aside.say("Started a new conversation.")


def help_(ctx: Context, command: Annotated[str, Argument()] = "") -> None:
    out = ctx.obj.screen.aside
    if (name := command.lower().removeprefix("/")) in CHAT_COMMANDS:
        its = command_named(name)
        out.plain(its.get_help(its.make_context(f"/{name}", [], resilient_parsing=True)))
        return
    show_fields(out, {f"/{name}": line for name, (_, line) in CHAT_COMMANDS.items()})
    out.say("A number alone looks inside that item. /help plan shows a command's options.", "dim")


def quit_(ctx: Context) -> None:
    ctx.obj.chat.has_ended = True


def _say(ctx: Context, text: str) -> None:
    Terminal(ctx).show_json({"message": text}, lambda out, _: out.say(text))
