"""A small JSON file of the user's. It has a version, and is never left half written."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Generic, TypeVar

from pydantic import BaseModel, ValidationError

from coursebot.common.errors import ConfigError
from coursebot.common.files import NO_ROOM, keep_copy, remove_drafts, replace_file
from coursebot.common.json_values import Json
from coursebot.common.results import problems

T = TypeVar("T", bound=BaseModel)
_MAX_BYTES = 5_000_000
_LOCK_SECONDS = 10


class JsonFile(Generic[T]):
    """A file that is damaged, or from a newer coursebot, is refused and never written."""

    def __init__(
        self, path: Path, shape: type[T], what: str, upgrade: Callable[[Json], Json]
    ) -> None:
        """`upgrade` turns the content of an older format into today's."""
        self.path, self._shape, self._what, self._upgrade = path, shape, what, upgrade

    def read(self) -> T | None:
        try:
            if self.path.stat().st_size > _MAX_BYTES:
                raise self._damaged("it is over 5 MB")
            stored = json.loads(self.path.read_bytes(), object_pairs_hook=self._without_repeats)
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError as error:
            raise self._damaged(str(error.strerror)) from None
        except UnicodeDecodeError:
            raise self._damaged("it is not in UTF-8; save it in that encoding") from None
        except (ValueError, RecursionError) as error:
            raise self._damaged(f"it is not valid JSON ({error})") from None
        if not isinstance(stored, dict):
            raise self._damaged("it is not a JSON object")
        stored = self._without_repeats([(key.strip().lower(), v) for key, v in stored.items()])
        version = stored.setdefault("version", None)
        newest = self._shape.model_fields["version"].default
        if isinstance(version, int) and version > newest:
            message = f"{self.path} has format version {version}, from a newer coursebot."
            raise ConfigError(message, hint="Upgrade coursebot. The file has not been touched.")
        try:
            is_older = version in range(1, newest)
            return self._shape.model_validate(self._upgrade(stored) if is_older else stored)
        except ValidationError as error:
            raise self._damaged(problems(error)) from None

    def change(self, make_new: Callable[[T | None], T]) -> T:
        """Read, change and write under a lock, so that concurrent changes are not lost."""
        with self._locked():
            new = make_new(self.read())
            # ASCII with \u escapes stays correct in an editor that uses another encoding.
            text = json.dumps(new.model_dump(mode="json"), indent=2)
            remove_drafts(self.path)
            replace_file(self.path, text.encode() + b"\n")
        return new

    def delete(self) -> Path | None:
        """A file that cannot be read is only set aside. Its new path is then returned."""
        with self._locked():
            copy = None
            try:
                self.read()
            except ConfigError:
                copy = keep_copy(self.path)
            self.path.unlink(missing_ok=True)
            return copy

    @contextmanager
    def _locked(self) -> Iterator[None]:
        from filelock import FileLock, Timeout

        try:
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with FileLock(self.path.with_suffix(".lock"), timeout=_LOCK_SECONDS):
                yield
        except Timeout:
            message = f"Another coursebot has been writing the {self._what} for a long time."
            raise ConfigError(message, hint="Close it, and try again.") from None
        except OSError as error:
            raise ConfigError(f"Cannot save {self.path}: {error.strerror}.", hint=NO_ROOM) from None

    def _without_repeats(self, pairs: list[tuple[str, Any]]) -> Json:
        """With a repeated key, one of its values would be lost at the next write."""
        found: Json = {}
        for key, value in pairs:
            if key in found:
                raise self._damaged(f"it has the key {key[:60]!r} twice")
            found[key] = value
        return found

    def _damaged(self, cause: str) -> ConfigError:
        hint = "Correct it, or move it away to start afresh. It has not been touched."
        return ConfigError(f"Cannot read the {self._what} {self.path}: {cause}.", hint=hint)
