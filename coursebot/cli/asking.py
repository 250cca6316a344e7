"""The commands that take a question."""

import sys
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Context, Option, Typer
from typer.core import TyperCommand

from coursebot.advisor.conversation import Advisor
from coursebot.advisor.session import Session
from coursebot.cli.options import (
    Api,
    AsJson,
    Locale,
    Model,
    Offline,
    Provider,
    Refresh,
)
from coursebot.cli.terminal import Terminal, read_stdin
from coursebot.common.notices import Notice
from coursebot.config.settings import Settings
from coursebot.ui.repl import Chat
from coursebot.ui.trace import Trace

app = Typer(rich_markup_mode=None)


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
    screen = Terminal(ctx).screen
    screen.quiet = quiet
    settings = Settings(provider=provider, model=model, api=api, locale=locale)
    tracer = Trace(screen.err, shown=trace, path=trace_file)

    def notify(notice: Notice) -> None:
        tracer.notice(notice)
        screen.notice(notice)

    session = Session(settings, notify, refresh=refresh, offline=offline)
    chat = Chat(Advisor(session, max_rounds), screen, tracer)
    if question:
        chat.ask(" ".join(question))
    elif ctx.info_name == "chat" or sys.stdin.isatty():
        chat.repl()
    else:
        chat.ask(read_stdin())
