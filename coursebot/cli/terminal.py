"""What the commands share: the screen, a session, and printing a result."""

import contextlib
import os
import sys
from collections.abc import Callable, Iterator
from typing import Any

from typer import Context

from coursebot.actions import short_forms
from coursebot.actions.action import WritingAction
from coursebot.actions.last_list import LastList
from coursebot.actions.session import Session
from coursebot.catalog.items import Listing
from coursebot.catalog.store import CatalogStore
from coursebot.cli.context import CommandContext
from coursebot.common.errors import MAX_QUESTION_CHARS, UsageError
from coursebot.common.json_values import Json
from coursebot.common.notices import Notify
from coursebot.common.results import Result
from coursebot.config.settings import Settings
from coursebot.ui import results
from coursebot.ui.screen import Stream


class Terminal:
    """Gives one command its screen, settings and session, in a shell or in a conversation."""

    def __init__(self, ctx: Context, *, as_json: bool = False, **flags: Any) -> None:
        """Read the settings. `flags` are the values of --provider, --model, --api and --locale."""
        self._context: CommandContext = ctx.obj
        self.screen = self._context.screen
        self.chat = self._context.chat
        self._chat_session: Session | None = self.chat.advisor.session if self.chat else None
        self._has_flags = any(flags.values())
        if self._chat_session:
            self.screen.as_json = self.screen.as_json or as_json
            self.settings = self._chat_session.settings.with_flags(**flags)
            return
        self.screen.as_json = as_json
        self.settings = Settings(**flags)
        self.settings.confirm = self.screen.confirm if self.screen.can_ask else None
        self.screen.hide(self.settings.secrets)

    def session(
        self, *, refresh: bool = False, offline: bool = False, notify: Notify | None = None
    ) -> Session:
        """Return the conversation's session, or a new one in a shell or if options differ."""
        shared = self._chat_session
        if shared and not (refresh or offline or self._has_flags):
            return shared
        if shared and shared.catalog.is_offline and not refresh:
            offline = True
        notify = notify or self.screen.notice
        catalog = CatalogStore(self.settings, notify, refresh=refresh, offline=offline)
        if shared:
            return shared.with_catalog(self.settings, catalog)
        path = self.settings.cache_folder / "last-list.json"
        return Session(self.settings, catalog, LastList(path, saves=not self.screen.as_json))

    def perform(self, action: WritingAction, session: Session, *, yes: bool = False) -> Result:
        """Make a change. Typing the command is the yes, unless something would be lost."""

        def may_lose(loss: str) -> bool:
            return yes or (self.screen.can_ask and self.screen.confirm(f"{loss} Replace it?"))

        return action.perform(session, may_lose)

    def show(self, session: Session, result: Result) -> None:
        """Print a result, for people or as JSON. In a conversation, tell the model of it too."""
        if self._chat_session:
            self.tell_the_model(short_forms.of_shown(result))
        if not self.screen.as_json:
            is_short = bool(self._chat_session) and not self.screen.full
            results.show(self.screen.out, session, result, is_short=is_short)
            return
        if self._chat_session and isinstance(result, Listing):
            session.last_list.show(result.numbered())
        self.screen.emit(result.to_json())

    def show_json(self, fields: Json, for_people: Callable[[Stream, Json], None]) -> None:
        """Print the fields as JSON with --json, and otherwise draw them with `for_people`."""
        self.tell_the_model(short_forms.with_short_lists(fields))
        if self.screen.as_json:
            self.screen.emit(fields)
        else:
            for_people(self.screen.out, fields)

    def tell_the_model(self, shown: Json) -> None:
        """Tell the model what this command has shown, if it runs in a conversation."""
        if self._chat_session:
            self._chat_session.tell_the_model(self._context.typed, shown)

    def report(self, *outcomes: str) -> None:
        """Say what was written, after the result."""
        for outcome in filter(None, outcomes):
            self.screen.err.say(outcome)

    @contextlib.contextmanager
    def reporting_on_failure(self, outcome: str) -> Iterator[None]:
        """If the block fails, first say what the command has already done."""
        try:
            yield
        except BaseException:  # Ctrl-C too
            self.report(outcome)
            raise

    def agrees(self, question: str, what: str, *, yes: bool) -> bool:
        """Return whether the user agrees, by --yes or when asked. Fail if nobody can be asked."""
        if not (yes or sys.stdin.isatty()):
            raise UsageError(f"{what} needs your consent.", hint="Add --yes.")
        return yes or self.screen.confirm(question)

    def require_stdin(self) -> None:
        """Fail in a conversation, where a command cannot have stdin to itself."""
        if self._chat_session:
            hint = "Run this command in a shell."
            raise UsageError("In a conversation, the lines of the input are turns.", hint=hint)


def has_piped_text() -> bool:
    """Return whether text waits on stdin. None is read: it may be meant for another program."""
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
    """Read stdin. Of a text that is too long, read only enough to tell that it is."""
    text = sys.stdin.read(MAX_QUESTION_CHARS + 2)
    return text if len(text) > MAX_QUESTION_CHARS + 1 else text.removesuffix("\n")
