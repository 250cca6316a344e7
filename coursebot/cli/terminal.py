"""What the commands share: the screen, a session, and printing a result."""

import contextlib
import os
import sys
from collections.abc import Callable, Iterator
from typing import Any

from typer import Context

from coursebot.advisor.last_list import LastList
from coursebot.advisor.session import Session
from coursebot.catalog.store import CatalogStore
from coursebot.cli.place import Place
from coursebot.common.errors import MAX_QUESTION_CHARS, UsageError
from coursebot.common.json_values import Json
from coursebot.common.notices import Notify
from coursebot.config.settings import Settings
from coursebot.learner.planning.plan import Plan
from coursebot.learner.tracking.plan_changes import save_plan
from coursebot.learner.tracking.tracker import NOTHING_CHANGED
from coursebot.ui import actions
from coursebot.ui.screen import Screen, Stream
from coursebot.ui.views import Viewed


class Terminal:
    def __init__(self, ctx: Context, as_json: bool = False, **flags: Any) -> None:
        """`flags` are the values of --provider, --model, --api and --locale."""
        self.place: Place = ctx.obj
        self.screen: Screen = self.place.screen
        self._shared: Session | None = self.place.session
        self._has_flags = any(flags.values())
        if self._shared:
            self.screen.as_json |= as_json and not self.place.is_proposed
            self.settings = self._shared.settings.with_flags(**flags)
            return
        self.screen.as_json, self.settings = as_json, Settings(**flags)
        self.settings.confirm = self.screen.confirm if self.screen.can_ask else None
        self.screen.hide(self.settings.secrets)

    def session(
        self, refresh: bool = False, offline: bool = False, notify: Notify | None = None
    ) -> Session:
        shared, notify = self._shared, notify or self.screen.notice
        if shared and not (refresh or offline or self._has_flags):
            return shared
        offline = offline or bool(shared and shared.catalog.is_offline and not refresh)
        catalog = CatalogStore(self.settings, notify, refresh=refresh, offline=offline)
        if shared:
            return shared.with_catalog(self.settings, catalog)
        path = self.settings.cache_folder / "last-list.json"
        return Session(self.settings, catalog, LastList(path, saves=not self.screen.as_json))

    def show(self, session: Session, result: Viewed) -> None:
        self.place.shown = result
        is_short = bool(self._shared) and not self.screen.full
        if self.screen.as_json and self._shared:
            session.last_list.show(result.numbered())
        self.show_json(
            result.to_json(), lambda out, _: actions.show(out, session, result, is_short=is_short)
        )

    def show_json(self, fields: Json, for_people: Callable[[Stream, Json], None]) -> None:
        self.place.fields = fields
        if self.screen.as_json:
            self.screen.emit(fields)
        else:
            for_people(self.screen.out, fields)

    def report(self, *outcomes: str) -> None:
        """What was written, after the result."""
        for outcome in filter(None, outcomes):
            self.screen.err.say(outcome)

    def save(self, session: Session, plan: Plan | None, *, yes: bool) -> str:
        """Make this the saved plan, and return a line that says so."""
        if not save_plan(session.tracker, plan, self.may_replace(yes)):
            return NOTHING_CHANGED
        return f"Saved the plan. See your progress with {self.screen.err.command('status')}."

    @contextlib.contextmanager
    def reporting_on_failure(self, outcome: str) -> Iterator[None]:
        """If the block fails, first say what the command has already done."""
        try:
            yield
        except BaseException:  # Ctrl-C too
            self.report(outcome)
            raise

    def may_replace(self, yes: bool) -> Callable[[str], bool]:
        screen, is_agreed = self.screen, yes or self.place.is_proposed
        return lambda why: is_agreed or (screen.can_ask and screen.confirm(f"{why} Replace it?"))

    def agrees(self, yes: bool, question: str, what: str) -> bool:
        if not (yes or sys.stdin.isatty()):
            raise UsageError(f"{what} needs your consent.", hint="Add --yes.")
        return yes or self.screen.confirm(question)

    def require_stdin(self) -> None:
        if self._shared:
            hint = "Run this command in a shell."
            raise UsageError("In a conversation, the lines of the input are turns.", hint=hint)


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
