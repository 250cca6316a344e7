"""Writing exports and traces to the file that the user names."""

import contextlib
import os
import time
from datetime import UTC, datetime
from pathlib import Path

from coursebot.advisor.markdown import as_file
from coursebot.advisor.session import Session
from coursebot.common.errors import UsageError
from coursebot.common.files import OwnOutput, cannot_write, expand_home, keep_copy, replace_file
from coursebot.common.notices import Warned
from coursebot.common.text import count
from coursebot.config.settings import Settings
from coursebot.learner.planning.plan import Plan
from coursebot.learner.tracking import export
from coursebot.learner.tracking.export import Exported
from coursebot.ui.screen import Screen

TABLES = (".md", ".csv")
_SEQUENCE_STARTS = datetime(2026, 1, 1, tzinfo=UTC).timestamp()


def export_kind(name: str, settings: Settings, *, of_plan: bool) -> str:
    """The file's suffix. Call this early, to refuse a wrong name before any work."""
    path = expand_home(name)
    if name.endswith(("/", os.sep)) or (path.exists() and not path.is_file()):
        raise UsageError(f"{name} is not a plain file.", hint="Name a file, such as plan.md.")
    if not path.parent.is_dir():
        hint = "Name a file in a folder that exists. Nothing changed."
        raise UsageError(f"Cannot write {path}: there is no folder {path.parent}.", hint=hint)
    refuse_our_own_files(path, settings)
    if (suffix := path.suffix.lower()) in TABLES or (suffix == ".ics" and of_plan):
        return suffix
    hint = "End its name with .md or .csv (spreadsheets open it). A plan's calendar ends in .ics."
    what = f"{suffix} files" if suffix not in ("", ".ics") else f"this to {name}"
    raise UsageError(f"Coursebot cannot write {what}.", hint=hint)


def refuse_our_own_files(path: Path, settings: Settings) -> None:
    ours = [settings.data_folder / name for name in ("profile.json", "plan.json", "history")]
    for file in (*ours, settings.config_file):
        is_same = path.exists() and file.exists() and path.samefile(file)
        if is_same or path.resolve() == file.resolve():
            message = f"{path} is where coursebot keeps your own data."
            raise UsageError(message, hint="Name another file.")


def write_export(screen: Screen, session: Session, result: Exported, name: str) -> str:
    """Returns a line for the user."""
    plan = result if isinstance(result, Plan) else None
    kind = export_kind(name, session.settings, of_plan=bool(plan))
    finished = session.tracker.finished_in(plan.saved) if plan else set()
    rows = export.rows_of(result, finished)
    if not (size := len(rows) - 1):
        return f"There is nothing to export, so {name} was not written."
    own, path = OwnOutput(session.settings.cache_folder, kind[1:]), expand_home(name)
    what = f"the plan for {plan.goal}" if plan else "the list"
    in_place = ", in place of the file that is there" * path.exists()
    if not session.tracker.store.may_do(f"Write {what} to {path.absolute()}{in_place}"):
        return ""
    if plan and kind == ".ics":
        size = len(export.calendar_entries(plan))
        content = export.to_calendar(plan, finished, _next_sequence(session), datetime.now(UTC))
    elif kind == ".csv":
        content = export.to_csv(rows)
    else:
        content = as_file(result, finished).encode()
    replaced = ", in place of the earlier export" if make_room(screen, path, own) else ""
    try:
        own.remember(content)  # first, so that a run beside this one never takes it for the user's
        replace_file(path, content, mode=None)
    except OSError as error:
        raise cannot_write(path, error) from None
    return f"Wrote {count(size, 'event' if kind == '.ics' else 'item')} to {name}{replaced}."


def make_room(screen: Screen, path: Path, own: OwnOutput) -> bool:
    """Returns once the file may be replaced. True if it holds our own earlier output."""
    try:
        if not (path.is_file() and path.stat().st_size):
            return False
        if own.is_in(path):
            return True
        if not screen.can_ask:
            screen.notice(Warned(f"{path} already existed. It was kept as {keep_copy(path)}."))
        elif not screen.confirm(f"{path} is not coursebot's own, or has been edited. Replace it?"):
            raise UsageError(f"{path} was not replaced.", hint="Name another file.")
    except OSError as error:
        raise cannot_write(path, error) from None
    return False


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
