"""The profile and the saved plan on disk. Every change to them passes through `Store.save`."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from coursebot.common.errors import ConfigError, NotFound, UsageError
from coursebot.common.files import NO_ROOM, keep_copy
from coursebot.common.json_file import as_file_content
from coursebot.learner.planning.saved_plan import SavedPlan, plan_file
from coursebot.learner.profile.profile import Profile, profile_file
from coursebot.learner.tracking.undo import UndoLog

_LOCK_SECONDS = 30


class Store:
    """Read, decide and save inside one `with store.locked()`, so that no other change is lost.

    Each change is told in words. `undo` repeats them, and a proposal shows them beforehand.
    """

    def __init__(self, folder: Path) -> None:
        self.profile_file, self.plan_file = profile_file(folder), plan_file(folder)
        self._folder = folder
        self._log = UndoLog(folder, (self.profile_file.path.name, self.plan_file.path.name))
        self._rehearsed: list[str] | None = None
        self._agreed: Sequence[str] | None = None

    def profile(self) -> Profile:
        return self.profile_file.read() or Profile()

    def plan(self) -> SavedPlan | None:
        return self.plan_file.read()

    @contextmanager
    def locked(self) -> Iterator[None]:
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

    def save(
        self, what: str, profile: Profile | None = None, plan: SavedPlan | None = None
    ) -> bool:
        """Write what differs from the files. Returns False if nothing does."""
        contents = {}
        if profile and profile != self.profile():
            contents[self.profile_file.path.name] = as_file_content(profile)
        if plan and plan != self.plan():
            contents[self.plan_file.path.name] = as_file_content(plan)
        if contents and self.may_do(what):
            self._log.write(what, contents)
        return bool(contents)

    def forget_plan(self) -> Path | None:
        """A file that cannot be read is only set aside. Its new path is then returned."""
        path = self.plan_file.path
        with self.locked():
            try:
                plan = self.plan()
            except ConfigError:
                copy = keep_copy(path)
                path.unlink()
                return copy
            if plan and self.may_do(what := f"Forget the plan for {plan.goal}"):
                self._log.write(what, {path.name: None})
        return None

    def forget_profile(self) -> bool:
        """Remove every copy of the profile, so this cannot be undone. False if there was none."""
        with self.locked():
            profile = self.profile()  # a file from a newer coursebot is not touched
            contents = {self.profile_file.path.name: as_file_content(Profile())}
            had_a_copy = profile != Profile()
            with suppress(ConfigError):  # a plan that cannot be read is not touched either
                if plan := self.plan():
                    cleared = plan.without_progress(profile.finished)
                    contents[self.plan_file.path.name] = as_file_content(cleared)
                    had_a_copy = had_a_copy or cleared != plan
            had_undo_copies = self._log.forget()
            self._log.write_without_a_copy(contents)
        return had_a_copy or had_undo_copies

    def undo(self) -> str:
        with self.locked():
            if not (what := self._log.last_change()):
                hint = "Only the last changes to the profile and the saved plan can be undone."
                raise NotFound("There is nothing to undo.", hint=hint)
            if self.may_do(f"Take back the last change: {what}"):
                self._log.take_back()
        return what

    def may_do(self, what: str) -> bool:
        """False in a rehearsal. An export asks this too."""
        if self._rehearsed is not None:
            self._rehearsed.append(what)
            return False
        if self._agreed is not None and what not in self._agreed:
            message = "Your records have changed since you were asked, so this was not done."
            raise UsageError(message, hint="Ask for it again.")
        return True

    @contextmanager
    def rehearsal(self) -> Iterator[list[str]]:
        """Nothing is written in this block. The list gets what would have been done."""
        self._rehearsed = rehearsed = list[str]()
        try:
            yield rehearsed
        finally:
            self._rehearsed = None

    @contextmanager
    def only(self, agreed: Sequence[str]) -> Iterator[None]:
        """In this block, any other change is refused."""
        self._agreed = agreed
        try:
            yield
        finally:
            self._agreed = None
