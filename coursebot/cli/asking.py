"""The commands that take a question."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Context

from coursebot.advisor.advisor import Advisor
from coursebot.advisor.session import Session
from coursebot.cli import options
from coursebot.cli.terminal import Terminal, has_piped_text, read_stdin
from coursebot.cli.tool_files import load_tools
from coursebot.common.files import OwnOutput, expand_home
from coursebot.common.notices import Warned
from coursebot.ui.repl import Chat
from coursebot.ui.screen import Screen
from coursebot.ui.trace import Trace


def ask(
    ctx: Context,
    question: Annotated[list[str] | None, Argument(help="A last - adds stdin to it.")] = None,
    max_rounds: options.MaxRounds = 1,
    quiet: options.Quiet = False,
    full: options.Full = False,
    trace: options.ShowTrace = False,
    trace_file: options.TraceFile = None,
    tools: options.ToolFiles = None,
    provider: options.Provider = None,
    model: options.ModelName = None,
    api: options.Api = None,
    locale: options.Locale = None,
    refresh: options.Refresh = False,
    offline: options.Offline = False,
    as_json: options.AsJson = False,
) -> None:
    """Ask one question. The word "ask" may be left out.

    \b
    coursebot How do I start with Azure
    coursebot "What should this person learn next?" - < cv.txt
    """
    terminal = Terminal(ctx, as_json, provider=provider, model=model, api=api, locale=locale)
    advisor = _advisor(terminal.session(refresh, offline), max_rounds, tools or [])
    conversation = _chat(advisor, terminal.screen, quiet, full, trace, trace_file)
    if question and question[-1] == "-":
        conversation.ask(f"{' '.join(question[:-1])}\n\n{read_stdin()}".lstrip())
    elif question:
        if has_piped_text():
            terminal.screen.notice(Warned("The piped text is not read. To add it, end with a -."))
        conversation.ask(" ".join(question))
    elif sys.stdin.isatty():
        conversation.repl()
    else:
        conversation.ask(read_stdin())


def chat(
    ctx: Context,
    max_rounds: options.MaxRounds = 1,
    quiet: options.Quiet = False,
    full: options.Full = False,
    trace: options.ShowTrace = False,
    trace_file: options.TraceFile = None,
    tools: options.ToolFiles = None,
    provider: options.Provider = None,
    model: options.ModelName = None,
    api: options.Api = None,
    locale: options.Locale = None,
    refresh: options.Refresh = False,
    offline: options.Offline = False,
    as_json: options.AsJson = False,
) -> None:
    """Hold a conversation. From a pipe, a line is a turn."""
    terminal = Terminal(ctx, as_json, provider=provider, model=model, api=api, locale=locale)
    advisor = _advisor(terminal.session(refresh, offline), max_rounds, tools or [])
    _chat(advisor, terminal.screen, quiet, full, trace, trace_file).repl()


def _advisor(session: Session, max_rounds: int, tool_files: list[Path]) -> Advisor:
    advisor = Advisor(session, max_rounds)
    for path in dict.fromkeys(tool_files):
        advisor.add_tools(load_tools(path))
    return advisor


def _chat(
    advisor: Advisor, screen: Screen, quiet: bool, full: bool, trace: bool, trace_file: Path | None
) -> Chat:
    screen.quiet, screen.full = quiet, full
    own = OwnOutput(advisor.session.settings.cache_folder, "trace")
    return Chat(advisor, screen, Trace(screen, trace, trace_file and expand_home(trace_file), own))
