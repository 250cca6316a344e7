"""The commands that take a question."""

import sys
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option, Typer
from typer.core import TyperCommand

from coursebot.advisor.conversation import Advisor
from coursebot.cli.terminal import CATALOG, MODEL, Terminal, read_stdin, shared_options
from coursebot.common.notices import Notice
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
@shared_options(*MODEL, *CATALOG)
def ask(
    terminal: Terminal,
    question: Annotated[list[str] | None, Argument(help="Or give it on a pipe.")] = None,
    max_rounds: Annotated[int, Option(min=1, help="Rounds of tool calls in a turn.")] = 1,
    quiet: Annotated[bool, Option("--quiet", "-q", help="Print the answer only.")] = False,
    trace: Annotated[bool, Option("--trace", help="Show each step on stderr.")] = False,
    trace_file: Annotated[Path | None, Option(help="Write the steps as JSON Lines.")] = None,
) -> None:
    """Ask one question. The word "ask" may be left out."""
    screen = terminal.screen
    screen.quiet = quiet
    tracer = Trace(screen.err, shown=trace, path=trace_file)

    def notify(notice: Notice) -> None:
        tracer.notice(notice)
        screen.notice(notice)

    chat = Chat(Advisor(terminal.session(notify), max_rounds), screen, tracer)
    if question:
        chat.ask(" ".join(question))
    elif terminal.command == "chat" or sys.stdin.isatty():
        chat.repl()
    else:
        chat.ask(read_stdin())
