"""The commands that only a conversation has. Their help lines are in commands.py."""

from typing import Annotated

from typer import Argument, Context

from coursebot.actions.action import Action
from coursebot.actions.exporting import ExportLastResult
from coursebot.actions.finding import MoreResults, OpenPage
from coursebot.actions.planning import SavePlan
from coursebot.cli import options
from coursebot.cli.commands import CHAT_COMMANDS, command_named
from coursebot.cli.context import CommandContext
from coursebot.cli.terminal import Terminal
from coursebot.common.results import Result
from coursebot.learner.planning.plan import Plan
from coursebot.ui import results
from coursebot.ui.repl import Chat
from coursebot.ui.reports import show_fields
from coursebot.ui.screen import Screen
from coursebot.ui.views import show_list


def open_(ctx: Context, ref: Annotated[list[str], Argument(help="A number or title.")]) -> None:
    _run(ctx, OpenPage.from_user(ref=" ".join(ref)))


def more(ctx: Context) -> None:
    _run(ctx, MoreResults())


def list_(ctx: Context) -> None:
    session = Terminal(ctx).session()
    out = _screen(ctx).aside
    last_list = session.last_list
    plan = session.memory.latest(Plan)
    listed_uids = [item.uid if item else None for item in last_list.items]
    if plan and [item.uid for item in plan.numbered()] == listed_uids:
        results.show(out, session, plan)
    elif last_list.items:
        show_list(out, last_list.items)
        last_list.replace(last_list.items, range(1, len(last_list.items) + 1))
    else:
        out.say("There is no list yet.")


def save(ctx: Context, yes: options.Yes = False) -> None:
    terminal = Terminal(ctx)
    with terminal.session() as session:
        terminal.show(session, terminal.perform(SavePlan(), session, yes=yes))


def export(
    ctx: Context, file: Annotated[list[str], Argument(help=".md, .csv, or .ics for a plan.")]
) -> None:
    _run(ctx, ExportLastResult.from_user(file=" ".join(file)))


def quiet(ctx: Context) -> None:
    screen = _screen(ctx)
    screen.quiet = not screen.quiet
    screen.aside.say(f"Quiet is {'on' if screen.quiet else 'off'}.")


def full(ctx: Context) -> None:
    screen = _screen(ctx)
    last = Terminal(ctx).session().memory.latest(Result)
    _chat(ctx).fold(folds=screen.full)
    if screen.full and last and screen.aside.is_terminal:
        screen.aside.heading("The last result")
        screen.aside.json(last.to_json())
    screen.aside.say(f"Full is {'on' if screen.full else 'off'}.")


def trace(ctx: Context) -> None:
    steps = _chat(ctx).trace
    steps.shown = not steps.shown
    _screen(ctx).aside.say(f"Trace is {'on' if steps.shown else 'off'}.")


def new(ctx: Context) -> None:
    _chat(ctx).advisor.reset()
    _chat(ctx).fold(folds=not _screen(ctx).full)
    _screen(ctx).aside.say("Started a new conversation.")


def help_(ctx: Context, command: Annotated[str, Argument()] = "") -> None:
    out = _screen(ctx).aside
    name = command.lower().removeprefix("/")
    if name in CHAT_COMMANDS:
        wanted = command_named(name)
        help_context = wanted.make_context(f"/{name}", [], resilient_parsing=True)
        out.plain(wanted.get_help(help_context))
        return
    show_fields(out, {f"/{name}": line for name, (_, line) in CHAT_COMMANDS.items()})
    out.say("A number alone looks inside that item. /help plan shows a command's options.", "dim")


def quit_(ctx: Context) -> None:
    _chat(ctx).has_ended = True


def _run(ctx: Context, action: Action) -> None:
    terminal = Terminal(ctx)
    with terminal.session() as session:
        terminal.show(session, action.run(session))


def _screen(ctx: Context) -> Screen:
    context: CommandContext = ctx.obj
    return context.screen


def _chat(ctx: Context) -> Chat:
    context: CommandContext = ctx.obj
    assert context.chat  # these commands exist only in a conversation
    return context.chat
