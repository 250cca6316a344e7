"""The files as they were before each of the last changes, so that a change can be taken back.

A copy is written before the change, and is removed after it has been restored. So a process that
is killed at any point leaves at worst a copy that equals the files, and such a copy is skipped.
"""

import hashlib
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import NamedTuple

from pydantic import BaseModel, ConfigDict, ValidationError

from coursebot.common.errors import ConfigError
from coursebot.common.files import remove_drafts, replace_file

MOST_KEPT = 50
Contents = Mapping[str, bytes | None]  # by file name. None: there is no such file.


class _Copy(BaseModel):
    model_config = ConfigDict(defer_build=True, ser_json_bytes="base64", val_json_bytes="base64")

    what: str
    before: dict[str, bytes | None]
    after: dict[str, str]  # hashes


class _StoredCopy(NamedTuple):
    path: Path
    copy: _Copy


class UndoLog:
    """Keeps a copy of the files before each change. Use it only while the folder is locked."""

    def __init__(self, folder: Path, file_names: Collection[str]) -> None:
        self._folder = folder
        self._copies = folder / "undo"
        self._file_names = file_names

    def write(self, what: str, contents: Contents) -> None:
        """Change the files, and keep what they held."""
        after = {name: _hash(content) for name, content in contents.items()}
        copy = _Copy(what=what, before=self._read(contents), after=after)
        earlier = self._paths()
        number = int(earlier[-1].stem) + 1 if earlier else 1
        self._copies.mkdir(mode=0o700, exist_ok=True)
        replace_file(self._copies / f"{number:09}.json", copy.model_dump_json().encode())
        self.write_without_a_copy(contents)
        for path in earlier[: -(MOST_KEPT - 1)]:
            path.unlink()

    def write_without_a_copy(self, contents: Contents) -> None:
        for name, content in contents.items():
            path = self._folder / name
            remove_drafts(path)
            if content is None:
                path.unlink(missing_ok=True)
            else:
                replace_file(path, content)

    def last_change(self) -> str | None:
        """Return the description of the last change, or None if there is none to take back."""
        last = self._last()
        return last.copy.what if last else None

    def take_back(self) -> None:
        """Restore the files as they were before the last change."""
        if last := self._last():
            self.write_without_a_copy(last.copy.before)
            last.path.unlink()

    def forget(self) -> bool:
        """Delete all copies, and return whether there were any."""
        paths = list(self._copies.glob("*"))  # drafts too
        for path in paths:
            path.unlink()
        return bool(paths)

    def _last(self) -> _StoredCopy | None:
        """Return the newest copy that differs from the files. Delete newer ones that do not."""
        for path in reversed(self._paths()):
            copy = self._open(path)
            now = self._read(copy.before)
            if now == copy.before:
                path.unlink()
                continue
            for name, content in now.items():
                is_as_before = content == copy.before[name]
                is_as_written = _hash(content) == copy.after.get(name)
                if not (is_as_before or is_as_written):
                    message = f"{self._folder / name} has been edited since the last change."
                    raise ConfigError(
                        message, hint="An undo would lose that edit, so none is made."
                    )
            return _StoredCopy(path, copy)
        return None

    def _open(self, path: Path) -> _Copy:
        try:
            copy = _Copy.model_validate_json(path.read_bytes())
            if all(name in self._file_names for name in copy.before):
                return copy
        except ValidationError:
            pass
        hint = "Nothing was changed. Delete that file to go on without this copy."
        raise ConfigError(f"The copy {path} is damaged, so it cannot be restored.", hint=hint)

    def _paths(self) -> list[Path]:
        nine_digits = "[0-9]" * 9
        return sorted(self._copies.glob(f"{nine_digits}.json"))

    def _read(self, names: Collection[str]) -> dict[str, bytes | None]:
        paths = (self._folder / name for name in names)
        return {path.name: path.read_bytes() if path.exists() else None for path in paths}


def _hash(content: bytes | None) -> str:
    return "" if content is None else hashlib.sha256(content).hexdigest()
