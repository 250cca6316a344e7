"""The profile and the saved plan on disk. Every change to them is made here, under a lock."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from coursebot.common.errors import ConfigError, NotFound
from coursebot.common.files import NO_ROOM, keep_copy
from coursebot.common.json_file import MAX_BYTES, as_file_content
from coursebot.learner.planning.saved_plan import SavedPlan, plan_file
from coursebot.learner.profile.profile import Profile, profile_file
from coursebot.learner.tracking.change import Change, Fingerprint, RecordsChanged
from coursebot.learner.tracking.undo import UndoLog

_LOCK_SECONDS = 30


class Store:
    """Reads and writes the profile and the saved plan in one folder."""

    def __init__(self, folder: Path) -> None:
        self.profile_file = profile_file(folder)
        self.plan_file = plan_file(folder)
        self._folder = folder
        self._log = UndoLog(folder, (self.profile_file.path.name, self.plan_file.path.name))

    def profile(self) -> Profile:
        return self.profile_file.read() or Profile()

    def plan(self) -> SavedPlan | None:
        return self.plan_file.read()

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Hold the folder's lock, so that no other coursebot changes the files meanwhile."""
        from filelock import FileLock, Timeout

        try:
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            with FileLock(self._folder / "changes.lock", timeout=_LOCK_SECONDS):
                yield
        except Timeout:
            message = "Another coursebot has been changing your records for a long time."
            raise ConfigError(message, hint="Close it, and try again.") from None
        except OSError as error:
            message = f"Cannot save in {self._folder}: {error.strerror}."
            raise ConfigError(message, hint=NO_ROOM) from None

    def fingerprint(self) -> Fingerprint:
        """Return the hashes of both files, which show whether one has changed since."""
        return _hash_of(self.profile_file.path), _hash_of(self.plan_file.path)

    def apply(self, change: Change) -> None:
        """Write a change as one step of `undo`, unless the files have changed since it was made."""
        with self.locked():
            if self.fingerprint() != change.based_on:
                raise RecordsChanged
            self.write(change)

    def write(self, change: Change) -> None:
        """Write a change that was made while the lock was held."""
        contents = {}
        if change.profile:
            contents[self.profile_file.path.name] = as_file_content(change.profile)
        if change.plan:
            contents[self.plan_file.path.name] = as_file_content(change.plan)
        if contents:
            self._log.write(change.description, contents)

    def forget_plan(self) -> Path | None:
        """Delete the saved plan. A file that cannot be read is set aside: return its new path."""
        path = self.plan_file.path
        with self.locked():
            try:
                plan = self.plan()
            except ConfigError:
                copy = keep_copy(path)
                path.unlink()
                return copy
            if plan:
                self._log.write(f"Forget the plan for {plan.name}", {path.name: None})
        return None

    def forget_profile(self) -> bool:
        """Remove every copy of the profile, and return whether there was any.

        This cannot be undone.
        """
        with self.locked():
            profile = self.profile()  # A file from a newer coursebot is not touched.
            contents = {self.profile_file.path.name: as_file_content(Profile())}
            had_a_copy = profile != Profile()
            with suppress(ConfigError):  # A plan that cannot be read is not touched either.
                if plan := self.plan():
                    cleared = plan.without_progress(profile.finished)
                    contents[self.plan_file.path.name] = as_file_content(cleared)
                    had_a_copy = had_a_copy or cleared != plan
            had_undo_copies = self._log.forget()
            self._log.write_without_a_copy(contents)
        return had_a_copy or had_undo_copies

    def last_change(self) -> str:
        """Return the description of the change that `undo` would take back."""
        with self.locked():
            return self._last_change()

    def undo(self, based_on: Fingerprint | None = None) -> str:
        """Take back the last change, and return its description."""
        with self.locked():
            if based_on and self.fingerprint() != based_on:
                raise RecordsChanged
            description = self._last_change()
            self._log.take_back()
        return description

    def _last_change(self) -> str:
        description = self._log.last_change()
        if not description:
            hint = "Only the last changes to the profile and the saved plan can be undone."
            raise NotFound("There is nothing to undo.", hint=hint)
        return description


def _hash_of(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return hashlib.sha256(file.read(MAX_BYTES + 1)).hexdigest()
    except OSError:  # Reading it as a profile or a plan reports the cause.
        return ""
