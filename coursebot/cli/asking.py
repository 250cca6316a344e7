"""The commands that take a question."""

import sys
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option, Typer
from typer.core import TyperCommand

from coursebot.advisor.conversation import Advisor
from coursebot.advisor.steps import Steps, is_our_trace
from coursebot.cli.terminal import CATALOG, MODEL, Terminal, read_stdin, shared_options
from coursebot.common.notices import Notice
from coursebot.ui.exporting import make_room
from coursebot.ui.repl import Chat
from coursebot.ui.trace import Trace

app = Typer(rich_markup_mode=None, add_completion=False)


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
    question: Annotated[list[str] | None, Argument(help="A last - adds stdin to it.")] = None,
    max_rounds: Annotated[int, Option(min=1, help="Rounds of tool calls in a turn.")] = 1,
    quiet: Annotated[bool, Option("--quiet", "-q", help="Print the answer only.")] = False,
    full: Annotated[bool, Option("--full", help="Fold nothing on a terminal.")] = False,
    trace: Annotated[bool, Option("--trace", help="Show each step on stderr.")] = False,
    trace_file: Annotated[Path | None, Option(help="Write the steps as JSON Lines.")] = None,
) -> None:
    """Ask one question. The word "ask" may be left out.

    \b
    coursebot How do I start with Azure
    coursebot "What should this person learn next?" - < cv.txt
    """
    screen = terminal.screen
    screen.quiet, screen.full = quiet, full

    def notify(notice: Notice) -> None:
        steps.notice(notice)
        screen.notice(notice)

    steps = Steps(lambda step: tracer.step(step))
    advisor = Advisor(terminal.session(notify), max_rounds)  # the settings are read first
    path = make_room(screen, trace_file, is_our_trace) if trace_file else None
    tracer = Trace(screen, shown=trace, path=path)
    chat = Chat(advisor, screen, tracer, steps)
    if question and question[-1] == "-":
        chat.ask(f"{' '.join(question[:-1])}\n\n{read_stdin()}".lstrip())
    elif question:
        chat.ask(" ".join(question))
    elif terminal.command == "chat" or sys.stdin.isatty():
        chat.repl()
    else:
        chat.ask(read_stdin())
