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
    """A file that is damaged, or from a newer coursebot, is refused and never written."""

    def __init__(
        self, path: Path, shape: type[T], what: str, upgrade: Callable[[Json], Json]
    ) -> None:
        """`upgrade` turns the content of an older format into today's."""
        self.path, self._shape, self._what, self._upgrade = path, shape, what, upgrade

    def read(self) -> T | None:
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


def as_file_content(value: BaseModel) -> bytes:
    """ASCII with \\u escapes stays correct in an editor that uses another encoding."""
    return json.dumps(value.model_dump(mode="json"), indent=2).encode() + b"\n"
