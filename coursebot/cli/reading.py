"""The command that reads a module's lessons."""

from typing import Annotated

from typer import Argument, Context, Option

from coursebot.actions.reading import OpenLesson
from coursebot.cli import options
from coursebot.cli.terminal import Terminal
from coursebot.ui.reader import read_on_the_terminal


def read(
    ctx: Context,
    ref: Annotated[
        str | None, Argument(help="A number, uid, URL, title (in quotes), or next.")
    ] = None,
    unit: Annotated[int | None, Option(metavar="N", min=1, help="Which of its units.")] = None,
    locale: options.Locale = None,
    refresh: options.Refresh = False,
    offline: options.Offline = False,
    as_json: options.AsJson = False,
) -> None:
    """Read a module's lessons here. A pipe gets Markdown.

    \b
    coursebot read 2            item 2 of the last list
    coursebot read next         the saved plan's next module
    coursebot read              go on where you stopped
    coursebot read 2 --unit 3
    """
    terminal = Terminal(ctx, as_json=as_json, locale=locale)
    action = OpenLesson.from_user(ref=ref, unit=unit)
    with terminal.session(refresh=refresh, offline=offline) as session:
        if terminal.screen.is_interactive:
            read_on_the_terminal(terminal.screen, session, action)
        else:
            terminal.show(session, action.run(session))
