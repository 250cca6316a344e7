"""Where the learner stopped reading in each module. The file has links, and no lesson's text."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict

from coursebot.catalog.page_text import Unit
from coursebot.common.files import cannot_write, replace_file
from coursebot.common.json_file import JsonFile, as_file_content
from coursebot.learner.reading.lessons import ModuleUnits


class Bookmark(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True)

    module_uid: str
    module_url: str
    unit_url: str  # a unit keeps its address when Learn adds another before it
    unit_number: int


class _Stored(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True)

    version: Literal[1] = 1
    bookmarks: list[Bookmark] = []  # the newest first


class Bookmarks:
    def __init__(self, data_folder: Path) -> None:
        path = data_folder / "reading.json"
        self._file = JsonFile(path, _Stored, "bookmarks", upgrade=lambda stored: stored)

    def newest_first(self) -> list[Bookmark]:
        stored = self._file.read()
        return stored.bookmarks if stored else []

    def stopped_at(self, module: ModuleUnits) -> Unit | None:
        """Return the unit of this module that the learner saw last."""
        urls = {bookmark.unit_url for bookmark in self.newest_first()}
        return next((unit for unit in module.units if unit.url in urls), None)

    def put(self, module: ModuleUnits, number: int) -> None:
        bookmark = Bookmark(
            module_uid=module.uid,
            module_url=module.url,
            unit_url=module.unit(number).url,
            unit_number=number,
        )
        before = self.newest_first()
        bookmarks = [bookmark, *(other for other in before if other.module_uid != module.uid)]
        if bookmarks == before:
            return
        try:
            self._file.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            replace_file(self._file.path, as_file_content(_Stored(bookmarks=bookmarks)))
        except OSError as error:
            raise cannot_write(self._file.path, error) from None

    def forget(self) -> bool:
        """Remove every bookmark. Return whether there was one."""
        had_some = self._file.path.exists()
        self._file.path.unlink(missing_ok=True)
        return had_some
