"""What the commands share: the screen, a session, and printing a result."""

import sys
from collections.abc import Callable

from typer import Context

from coursebot.advisor.session import Session
from coursebot.common.limits import MAX_QUESTION_CHARS
from coursebot.common.results import Result
from coursebot.common.text import Json
from coursebot.config.settings import Settings
from coursebot.ui import results
from coursebot.ui.screen import Screen, Stream


class Terminal:
    def __init__(self, ctx: Context) -> None:
        self.screen: Screen = ctx.obj
        self._options = ctx.params

    def session(self) -> Session:
        """A session with the command's --locale, --refresh and --offline."""
        locale, refresh, offline = (
            self._options[name] for name in ("locale", "refresh", "offline")
        )
        return Session(
            Settings(locale=locale), self.screen.notice, refresh=refresh, offline=offline
        )

    def show(self, result: Result) -> None:
        self.show_json(result.to_json(), lambda out, _: results.show(out, result))

    def show_json(self, fields: Json, for_people: Callable[[Stream, Json], None]) -> None:
        if self.screen.as_json:
            self.screen.emit(fields)
        else:
            for_people(self.screen.out, fields)


def read_stdin() -> str:
    """Reads only enough to tell whether the text is too long."""
    text = sys.stdin.read(MAX_QUESTION_CHARS + 2)
    return text if len(text) > MAX_QUESTION_CHARS + 1 else text.removesuffix("\n")
