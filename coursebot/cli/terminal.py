"""What the commands do before and after their own work."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from coursebot.advisor.tools import Context
from coursebot.common.text import Json
from coursebot.config.settings import Settings
from coursebot.ui.screen import Screen, Stream


@contextmanager
def catalog(screen: Screen, settings: Settings, refresh: bool, offline: bool) -> Iterator[Context]:
    """A stale catalog answers first, and is refreshed once the block has printed."""
    context = Context.open(settings, screen.notice, refresh=refresh, offline=offline)
    yield context
    context.library.refresh_if_stale()


def present(screen: Screen, result: Json, show: Callable[[Stream, Json], None]) -> None:
    if screen.as_json:
        screen.emit(result)
    else:
        show(screen.out, result)


def read_stdin() -> str:
    """Just enough of it to tell that it is too long."""
    from coursebot.calling.loop import MAX_QUESTION_CHARS

    text = sys.stdin.read(MAX_QUESTION_CHARS + 2)
    return text if len(text) > MAX_QUESTION_CHARS + 1 else text.removesuffix("\n")
