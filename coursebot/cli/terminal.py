"""What the commands share: the screen, a session, and printing a result."""

import sys
from collections.abc import Callable
from functools import wraps
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import Annotated

from typer import Context, Option

from coursebot.advisor.last_list import LastList
from coursebot.advisor.session import Session
from coursebot.catalog.library import Library
from coursebot.common.limits import MAX_QUESTION_CHARS
from coursebot.common.notices import Notify
from coursebot.common.results import Result
from coursebot.common.text import Json
from coursebot.config.settings import Settings
from coursebot.ui import actions
from coursebot.ui.screen import Screen, Stream

MODEL = ("provider", "model", "api")
CATALOG = ("locale", "refresh", "offline")


def _declare_shared(
    provider: Annotated[str | None, Option(help="openai, azure or none.")] = None,
    model: Annotated[str | None, Option(help="The model, or Azure deployment.")] = None,
    api: Annotated[str | None, Option(help="responses (the default) or chat.")] = None,
    locale: Annotated[str | None, Option(help="The catalog's language, such as de-de.")] = None,
    refresh: Annotated[bool, Option("--refresh", help="Ask the catalog service first.")] = False,
    offline: Annotated[bool, Option("--offline", help="Make no catalog request.")] = False,
    json: Annotated[bool, Option("--json", help="Print JSON alone on stdout.")] = False,
) -> None:
    """The options that several commands have. Terminal reads their values."""


_SHARED = signature(_declare_shared).parameters
Role = Annotated[str | None, Option(help="Such as student or data analyst.")]
Export = Annotated[
    Path | None, Option(metavar="FILE", help="Write it as .md or .csv too; a plan also as .ics.")
]
Hours = Annotated[str | None, Option(metavar="HOURS", help="The pace, such as 4 or 2.5.")]
Undo = Annotated[bool, Option("--undo", help="Take the mark back.")]
Yes = Annotated[bool, Option("--yes", "-y", help="Do not ask first.")]
Level = Annotated[str | None, Option(help="beginner, intermediate or advanced.")]


class Terminal:
    def __init__(self, ctx: Context) -> None:
        self.screen: Screen = ctx.obj
        self.command, self.options = ctx.info_name, ctx.params

    def settings(self) -> Settings:
        """The settings, with those of --provider, --model, --api and --locale that were given."""
        names = ("provider", "model", "api", "locale")
        return Settings(**{name: self.options.get(name) for name in names})

    def session(self, notify: Notify | None = None) -> Session:
        """A session that follows the command's --refresh and --offline."""
        flags = {name: self.options.get(name, False) for name in ("refresh", "offline")}
        settings, notify = self.settings(), notify or self.screen.notice
        last_list = LastList(settings.cache_folder, replaces=not self.screen.as_json)
        return Session(settings, Library(settings, notify, **flags), notify, last_list)

    def show(self, session: Session, result: Result) -> None:
        self.show_json(result.to_json(), lambda out, _: actions.show(out, session, result))

    def mark_done(self, words: list[str], *, undo: bool) -> None:
        with self.session() as session:
            lines = actions.mark_done(session, words, undo=undo)
            self.show_json(
                session.saved_profile.to_json(), lambda out, _: actions.say_lines(out, lines)
            )

    def show_json(self, fields: Json, for_people: Callable[[Stream, Json], None]) -> None:
        if self.screen.as_json:
            self.screen.emit(fields)
        else:
            for_people(self.screen.out, fields)


def shared_options(*names: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Add --json and the named options to a command. Its first argument becomes a Terminal."""

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        _, *own = signature(command).parameters.values()

        @wraps(command, assigned=("__name__", "__doc__"))
        def run(ctx: Context, **values: object) -> None:
            command(Terminal(ctx), **{option.name: values[option.name] for option in own})

        first = Parameter("ctx", Parameter.POSITIONAL_OR_KEYWORD, annotation=Context)
        shared = [_SHARED[name] for name in (*names, "json")]
        run.__signature__ = Signature([first, *own, *shared])  # type: ignore[attr-defined]
        return run

    return decorate


def read_stdin() -> str:
    """Reads only enough to tell whether the text is too long."""
    text = sys.stdin.read(MAX_QUESTION_CHARS + 2)
    return text if len(text) > MAX_QUESTION_CHARS + 1 else text.removesuffix("\n")
