"""What the commands share: the screen, a session, and printing a result."""

import sys
from collections.abc import Callable
from functools import wraps
from inspect import Parameter, Signature, signature
from typing import Annotated

from typer import Context, Option

from coursebot.advisor.session import Session
from coursebot.common.limits import MAX_QUESTION_CHARS
from coursebot.common.notices import Notify
from coursebot.common.results import Result
from coursebot.common.text import Json
from coursebot.config.settings import Settings
from coursebot.ui import results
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
        return Session(self.settings(), notify or self.screen.notice, **flags)

    def show(self, result: Result) -> None:
        self.show_json(result.to_json(), lambda out, _: results.show(out, result))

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
