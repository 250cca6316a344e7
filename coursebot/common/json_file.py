"""A small JSON file of the user's. It has a version, and is checked when it is read."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any, Generic, TypeVar

from pydantic import BaseModel, ValidationError

from coursebot.common.errors import ConfigError
from coursebot.common.json_values import Json
from coursebot.common.results import problems

T = TypeVar("T", bound=BaseModel)
MAX_BYTES = 5_000_000


class JsonFile(Generic[T]):
    """Reads a versioned JSON file. It refuses one that is damaged or from a newer coursebot."""

    def __init__(
        self, path: Path, shape: type[T], what: str, upgrade: Callable[[Json], Json]
    ) -> None:
        """`upgrade` turns the content of an older format into today's."""
        self.path = path
        self._shape = shape
        self._what = what
        self._upgrade = upgrade

    def read(self) -> T | None:
        """Return the validated content in today's format, or None if there is no file."""
        stored = self._read_object()
        if stored is None:
            return None
        version = stored.setdefault("version", None)
        newest = self._shape.model_fields["version"].default
        if isinstance(version, int) and version > newest:
            message = f"{self.path} has format version {version}, from a newer coursebot."
            raise ConfigError(message, hint="Upgrade coursebot. The file has not been touched.")
        try:
            if version in range(1, newest):
                stored = self._upgrade(stored)
            return self._shape.model_validate(stored)
        except ValidationError as error:
            raise self._damaged(problems(error)) from None

    def _read_object(self) -> Json | None:
        """Return the file's object with its keys in lower case, or None if there is no file."""
        try:
            if self.path.stat().st_size > MAX_BYTES:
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
        pairs = [(key.strip().lower(), value) for key, value in stored.items()]
        return self._without_repeats(pairs)

    def _without_repeats(self, pairs: list[tuple[str, Any]]) -> Json:
        """Return the pairs as a dict. Refuse a repeated key, as a write would lose one value."""
        found: Json = {}
        for key, value in pairs:
            if key in found:
                raise self._damaged(f"it has the key {key[:60]!r} twice")
            found[key] = value
        return found

    def _damaged(self, cause: str) -> ConfigError:
        hint = "Correct it, or move it away to start afresh. It has not been touched."
        return ConfigError(f"Cannot read the {self._what} {self.path}: {cause}.", hint=hint)


def as_file_content(value: BaseModel) -> bytes:
    """Return the value as JSON in ASCII, which stays correct in an editor with any encoding."""
    return json.dumps(value.model_dump(mode="json"), indent=2).encode() + b"\n"
