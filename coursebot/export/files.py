"""Writing exports and traces to the file that the user names."""

import contextlib
import os
import time
from collections.abc import Callable, Collection
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from coursebot.common.errors import UsageError
from coursebot.common.files import OwnOutput, cannot_write, expand_home, keep_copy, replace_file
from coursebot.common.notices import Notify, Warned
from coursebot.common.text import count
from coursebot.config.settings import Settings
from coursebot.export import tables
from coursebot.export.markdown import as_file
from coursebot.export.tables import Exported
from coursebot.learner.planning.plan import Plan

TABLES = (".md", ".csv")
_SEQUENCE_STARTS = datetime(2026, 1, 1, tzinfo=UTC).timestamp()


def export_suffix(name: str, settings: Settings, *, of_plan: bool) -> str:
    """Return the file's suffix, or raise an error if an export cannot be written there.

    Call this early, to refuse a wrong name before any work is done.
    """
    path = expand_home(name)
    if name.endswith(("/", os.sep)) or (path.exists() and not path.is_file()):
        raise UsageError(f"{name} is not a plain file.", hint="Name a file, such as plan.md.")
    if not path.parent.is_dir():
        hint = "Name a file in a folder that exists. Nothing changed."
        raise UsageError(f"Cannot write {path}: there is no folder {path.parent}.", hint=hint)
    refuse_our_own_files(path, settings)
    suffix = path.suffix.lower()
    if suffix in TABLES or (suffix == ".ics" and of_plan):
        return suffix
    hint = "End its name with .md or .csv (spreadsheets open it). A plan's calendar ends in .ics."
    what = f"{suffix} files" if suffix not in ("", ".ics") else f"this to {name}"
    raise UsageError(f"Coursebot cannot write {what}.", hint=hint)


def refuse_our_own_files(path: Path, settings: Settings) -> None:
    """Raise an error if the path is the profile, the plan, the history or the settings file."""
    ours = [settings.data_folder / name for name in ("profile.json", "plan.json", "history")]
    for file in (*ours, settings.config_file):
        is_same = path.exists() and file.exists() and path.samefile(file)
        if is_same or path.resolve() == file.resolve():
            message = f"{path} is where coursebot keeps your own data."
            raise UsageError(message, hint="Name another file.")


def write_export(
    result: Exported,
    name: str,
    finished: Collection[str],
    settings: Settings,
    make_room: "MakeRoom",
) -> str:
    """Write the file, and return a line that says so."""
    plan = result if isinstance(result, Plan) else None
    kind = export_suffix(name, settings, of_plan=bool(plan))
    rows = tables.rows_of(result, finished)
    item_count = len(rows) - 1  # the first row is the header
    if not item_count:
        return f"There is nothing to export, so {name} was not written."
    size = count(item_count, "item")
    if plan and kind == ".ics":
        size = count(len(tables.calendar_entries(plan)), "event")
        content = tables.to_calendar(plan, finished, _next_sequence(settings), datetime.now(UTC))
    elif kind == ".csv":
        content = tables.to_csv(rows)
    else:
        content = as_file(result, finished).encode()
    own = OwnOutput(settings.cache_folder, kind.removeprefix("."))
    path = expand_home(name)
    replaces_an_export = make_room(path, own)
    try:
        # This comes first, so that a run beside this one never takes the file for the user's.
        own.remember(content)
        replace_file(path, content, mode=None)
    except OSError as error:
        raise cannot_write(path, error) from None
    if replaces_an_export:
        return f"Wrote {size} to {name}, in place of the earlier export."
    return f"Wrote {size} to {name}."


@dataclass(frozen=True)
class MakeRoom:
    """Decides what happens to a file that is in the way. With no `confirm`, a copy is kept."""

    notify: Notify
    confirm: Callable[[str], bool] | None

    def __call__(self, path: Path, own: OwnOutput) -> bool:
        """Make sure that the file may be replaced. Return True if it is our own earlier output."""
        try:
            if not (path.is_file() and path.stat().st_size):
                return False
            if own.is_in(path):
                return True
            question = f"{path} is not coursebot's own, or has been edited. Replace it?"
            if not self.confirm:
                self.notify(Warned(f"{path} already existed. It was kept as {keep_copy(path)}."))
            elif not self.confirm(question):
                raise UsageError(f"{path} was not replaced.", hint="Name another file.")
        except OSError as error:
            raise cannot_write(path, error) from None
        return False


def _next_sequence(settings: Settings) -> int:
    """Return a calendar sequence number that is higher than that of any earlier export.

    It follows the clock, so it rises on any machine. A counter covers exports in one second.
    """
    counter = settings.cache_folder / "calendar-sequence"
    sequence = max(int(time.time() - _SEQUENCE_STARTS), 1)
    with contextlib.suppress(OSError, ValueError):
        last_sequence = int(counter.read_bytes()[:10]) % 2**31
        sequence = max(sequence, last_sequence + 1)
    with contextlib.suppress(OSError):
        counter.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        replace_file(counter, str(sequence).encode())
    return sequence
