"""The learner's profile: one small JSON file, which is never left half written."""

import json
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from coursebot.calling.schema import problems
from coursebot.catalog.records import Record, read_level
from coursebot.common.errors import ConfigError, UsageError
from coursebot.common.files import NO_ROOM, read_text, replace_file
from coursebot.common.text import Json, one_line

VERSION = 1
FACTS = ("role", "level", "language", "goal")
_MAX_BYTES = 5_000_000
_LOCK_SECONDS = 10


def _tidy(value: Any) -> Any:
    return (one_line(value) or None) if isinstance(value, str) else value


def _level(value: Any) -> Any:
    return (read_level(value) or _tidy(value)) if isinstance(value, str) else value


Fact = Annotated[Annotated[str, Field(max_length=300)] | None, BeforeValidator(_tidy)]
Level = Annotated[Literal["beginner", "intermediate", "advanced"] | None, BeforeValidator(_level)]
Uid = Annotated[str, BeforeValidator(_tidy)]


class Profile(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    version: Literal[1] = 1
    role: Fact = None
    level: Level = None
    language: Fact = None
    goal: Fact = None
    completed: list[Uid] = []  # what the learner marked
    parts: dict[Uid, list[Uid]] = {}  # the modules that each marked path had at the time

    @property
    def facts(self) -> dict[str, str]:
        return {name: value for name in FACTS if (value := getattr(self, name))}

    @property
    def finished(self) -> list[str]:
        """Everything marked, and the modules of the marked paths."""
        everything = (each for uid in self.completed for each in (uid, *self.parts.get(uid, [])))
        return list(dict.fromkeys(everything))

    def to_json(self) -> Json:
        return {name: getattr(self, name) for name in FACTS} | {"completed": self.finished}

    def changed(self, fields: Json) -> "Profile":
        try:
            return Profile(**self.model_dump() | fields)
        except ValidationError as error:
            raise UsageError(f"{problems(error)}.", hint="The profile is unchanged.") from None

    def with_done(self, record: Record) -> "Profile":
        parts = self.parts | ({record.uid: list(record.parts)} if record.parts else {})
        return self._marked([*self.completed, record.uid], parts)

    def without_done(self, record: Record) -> "Profile":
        """Take a mark back. A path that loses a module keeps its other modules as finished."""
        is_marked_path = record.uid in self.parts and record.uid in self.completed
        undone = {record.uid, *([] if is_marked_path else record.parts)}
        marks: list[str] = []
        for uid in self.completed:
            modules = self.parts.get(uid, [])
            marks += [uid] if undone.isdisjoint(modules) else modules
        return self._marked((uid for uid in marks if uid not in undone), self.parts)

    def _marked(self, uids: Iterable[str], parts: dict[str, list[str]]) -> "Profile":
        completed = list(dict.fromkeys(uids))
        kept = {uid: modules for uid, modules in parts.items() if uid in completed}
        return self.changed({"completed": completed, "parts": kept})


class ProfileFile:
    def __init__(self, folder: Path) -> None:
        self.path = folder / "profile.json"

    def load(self) -> Profile:
        try:
            if self.path.stat().st_size > _MAX_BYTES:
                raise self._damaged("it is over 5 MB")
            stored = json.loads(read_text(self.path))
        except (FileNotFoundError, NotADirectoryError):
            return Profile.model_construct()  # the defaults, without building a validator
        except OSError as error:
            raise self._damaged(str(error.strerror)) from None
        except (ValueError, RecursionError) as error:
            raise self._damaged(f"it is not valid JSON ({error})") from None
        if not isinstance(stored, dict):
            raise self._damaged("it is not a JSON object")
        stored = {key.strip().lower(): value for key, value in stored.items()}
        version = stored.setdefault("version", None)
        if isinstance(version, int) and version > VERSION:
            message = f"{self.path} has format version {version}, from a newer coursebot."
            raise ConfigError(message, hint="Upgrade coursebot. The file has not been touched.")
        try:
            return Profile.model_validate(stored)
        except ValidationError as error:
            raise self._damaged(problems(error)) from None

    def update(self, change: Callable[[Profile], Profile]) -> Profile:
        """Read, change and write under a lock, so that concurrent updates are not lost."""
        from filelock import FileLock, Timeout

        try:
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with FileLock(self.path.with_suffix(".lock"), timeout=_LOCK_SECONDS):
                profile = change(self.load())
                # ASCII with \u escapes stays correct in an editor that uses another encoding.
                replace_file(self.path, json.dumps(profile.model_dump(), indent=2).encode() + b"\n")
        except Timeout:
            message = "Another coursebot has been writing the profile for a long time."
            raise ConfigError(message, hint="Close it, and try again.") from None
        except OSError as error:
            raise ConfigError(f"Cannot save {self.path}: {error.strerror}.", hint=NO_ROOM) from None
        return profile

    def _damaged(self, cause: str) -> ConfigError:
        hint = "Correct it, or move it away to start afresh. It has not been touched."
        return ConfigError(f"Cannot read the profile {self.path}: {cause}.", hint=hint)
