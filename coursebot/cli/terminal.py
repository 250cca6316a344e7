"""What the commands share: the screen, a session, and printing a result."""

import contextlib
import os
import sys
from collections.abc import Callable
from typing import Any

from typer import Context

from coursebot.advisor.last_list import LastList
from coursebot.advisor.session import Session
from coursebot.catalog.store import CatalogStore
from coursebot.common.errors import MAX_QUESTION_CHARS
from coursebot.common.json_values import Json
from coursebot.common.notices import Notify
from coursebot.config.settings import Settings
from coursebot.ui import actions
from coursebot.ui.screen import Screen, Stream
from coursebot.ui.views import Viewed


class Terminal:
    def __init__(self, ctx: Context, as_json: bool, **flags: Any) -> None:
        """`flags` are the values of --provider, --model, --api and --locale."""
        self.screen: Screen = ctx.obj
        self.screen.as_json = as_json
        self.settings = Settings(**flags)
        self.screen.hide(self.settings.secrets)

    def session(
        self, refresh: bool = False, offline: bool = False, notify: Notify | None = None
    ) -> Session:
        path = self.settings.cache_folder / "last-list.json"
        last_list, notify = (
            LastList(path, saves=not self.screen.as_json),
            notify or self.screen.notice,
        )
        catalog = CatalogStore(self.settings, notify, refresh=refresh, offline=offline)
        return Session(self.settings, catalog, last_list)

    def show(self, session: Session, result: Viewed) -> None:
        self.show_json(result.to_json(), lambda out, _: actions.show(out, session, result))

    def show_json(self, fields: Json, for_people: Callable[[Stream, Json], None]) -> None:
        if self.screen.as_json:
            self.screen.emit(fields)
        else:
            for_people(self.screen.out, fields)


def has_piped_text() -> bool:
    """Whether text is waiting on stdin. None is read: it may be meant for another program."""
    with contextlib.suppress(OSError, ValueError):
        if sys.stdin.isatty():
            return False
        if sys.platform == "win32":
            return os.fstat(sys.stdin.fileno()).st_size > 0
        import fcntl
        import termios

        return any(fcntl.ioctl(sys.stdin.fileno(), termios.FIONREAD, bytes(4)))
    return False


def read_stdin() -> str:
    """Reads only enough to tell whether the text is too long."""
    text = sys.stdin.read(MAX_QUESTION_CHARS + 2)
    return text if len(text) > MAX_QUESTION_CHARS + 1 else text.removesuffix("\n")
