"""The commands that take a question."""

import sys
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Context

from coursebot.chat.advisor import Advisor
from coursebot.cli import options
from coursebot.cli.slash import SlashCommands
from coursebot.cli.terminal import Terminal, has_piped_text, read_stdin
from coursebot.cli.tool_files import load_tools
from coursebot.common.files import expand_home
from coursebot.common.notices import Warned
from coursebot.ui.approval import Approval
from coursebot.ui.forms import fill_in
from coursebot.ui.repl import Chat
from coursebot.ui.trace import Trace

_ROUNDS_IN_A_CHAT = 2  # so that the model can search again, or plan what it has found


def ask(
    ctx: Context,
    question: Annotated[list[str] | None, Argument(help="A last - adds stdin to it.")] = None,
    max_rounds: options.MaxRounds = None,
    yes: options.YesToAll = False,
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
    terminal = Terminal(
        ctx, as_json=as_json, provider=provider, model=model, api=api, locale=locale
    )
    terminal.screen.quiet = quiet
    terminal.screen.full = full
    is_a_conversation = not question and sys.stdin.isatty()
    if not max_rounds:
        max_rounds = _ROUNDS_IN_A_CHAT if is_a_conversation else 1
    conversation = _new_chat(
        terminal,
        max_rounds,
        yes=yes,
        shows_trace=trace,
        trace_file=trace_file,
        tool_files=tools,
        refresh=refresh,
        offline=offline,
    )
    if question and question[-1] == "-":
        words = " ".join(question[:-1])
        conversation.ask_once(f"{words}\n\n{read_stdin()}".lstrip())
    elif question:
        if has_piped_text():
            terminal.screen.notice(Warned("The piped text is not read. To add it, end with a -."))
        conversation.ask_once(" ".join(question))
    elif is_a_conversation:
        conversation.repl()
    else:
        conversation.ask_once(read_stdin())


def chat(
    ctx: Context,
    max_rounds: options.MaxRounds = None,
    yes: options.YesToAll = False,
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
    terminal = Terminal(
        ctx, as_json=as_json, provider=provider, model=model, api=api, locale=locale
    )
    terminal.screen.quiet = quiet
    terminal.screen.full = full
    max_rounds = max_rounds or _ROUNDS_IN_A_CHAT
    conversation = _new_chat(
        terminal,
        max_rounds,
        yes=yes,
        shows_trace=trace,
        trace_file=trace_file,
        tool_files=tools,
        refresh=refresh,
        offline=offline,
    )
    conversation.repl()


def _new_chat(
    terminal: Terminal,
    max_rounds: int,
    *,
    yes: bool,
    shows_trace: bool,
    trace_file: Path | None,
    tool_files: list[Path] | None,
    refresh: bool,
    offline: bool,
) -> Chat:
    trace = Trace(terminal.screen, terminal.settings, shown=shows_trace)
    session = terminal.session(refresh=refresh, offline=offline, notify=trace.notice)
    approval = Approval(terminal.screen, session, always_yes=yes)
    forms = partial(fill_in, terminal.screen, session)
    advisor = Advisor(session, trace.notice, max_rounds, approval, forms)
    for path in dict.fromkeys(tool_files or []):
        advisor.add_tools(load_tools(path))
    if trace_file:
        trace.write_to(expand_home(trace_file))
    return Chat(advisor, terminal.screen, trace, approval, SlashCommands(terminal.screen))
