"""Writing exports and traces to the file that the user names."""

import contextlib
import time
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path

from coursebot.advisor.session import Session
from coursebot.common.errors import UsageError
from coursebot.common.files import expand_home, replace_file
from coursebot.common.notices import Warned
from coursebot.common.text import count
from coursebot.common.user_files import cannot_write, is_someone_elses, keep_copy
from coursebot.learner import export
from coursebot.learner.plan import Plan
from coursebot.ranking.results import SearchResult
from coursebot.ui.screen import Screen

TABLE_SUFFIXES = {
    ".md": (export.to_markdown, export.is_our_markdown),
    ".csv": (export.to_csv, export.is_our_csv),
}
_SEQUENCE_STARTS = datetime(2026, 1, 1, tzinfo=UTC).timestamp()


def write_export(
    screen: Screen,
    session: Session,
    result: Plan | SearchResult,
    path: Path,
    *,
    as_calendar: bool = False,
) -> str:
    """Choose the format by the file's suffix. Returns a line for the user."""
    size = len(result.items if isinstance(result, Plan) else result.courses)
    table = None if as_calendar else TABLE_SUFFIXES.get(path.suffix.lower())
    if not (table or isinstance(result, Plan)):
        hint = "End the file's name with .md or .csv. Only a plan can be a calendar."
        raise UsageError(f"Search results cannot be written to {path}.", hint=hint)
    if not size:
        return f"There is nothing to export, so {path} was not written."
    if table:
        content = table[0](result, set(session.saved_profile.finished))
    else:
        assert isinstance(result, Plan)
        content = export.to_calendar(result, _next_sequence(session), datetime.now(UTC))
    target = make_room(screen, path, table[1] if table else export.is_our_calendar)
    try:
        if target.exists() and not target.is_file():
            raise UsageError(f"{path} is not a plain file.", hint="Name a file, such as plan.ics.")
        replace_file(target, content)
    except OSError as error:
        raise cannot_write(path, error) from None
    return f"Wrote {count(size, 'item' if table else 'event')} to {path}."


def make_room(screen: Screen, path: Path, is_ours: Callable[[bytes], bool]) -> Path:
    """Returns the path once it may be replaced: the user has agreed, or a copy has been kept."""
    try:
        path = expand_home(path)
        if not is_someone_elses(path, is_ours):
            return path
        if not screen.can_ask:
            screen.notice(Warned(f"{path} already existed. It was kept as {keep_copy(path)}."))
        elif not screen.confirm(f"{path} exists, and is not coursebot's own output. Replace it?"):
            raise UsageError(f"{path} was not replaced.", hint="Name another file.")
    except OSError as error:
        raise cannot_write(path, error) from None
    return path


def _next_sequence(session: Session) -> int:
    """It follows the clock, so it rises on any machine. A counter covers exports in one second."""
    counter = session.settings.cache_folder / "calendar-sequence"
    sequence = max(int(time.time() - _SEQUENCE_STARTS), 1)
    with contextlib.suppress(OSError, ValueError):
        sequence = max(sequence, int(counter.read_bytes()[:10]) % 2**31 + 1)
    with contextlib.suppress(OSError):
        counter.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        replace_file(counter, str(sequence).encode())
    return sequence
