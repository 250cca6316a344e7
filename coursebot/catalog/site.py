"""Pages of the Learn site. They are no documented API, so every failure here is a soft one."""

import contextlib
import hashlib
import re
from collections.abc import Callable
from contextlib import closing
from functools import cached_property
from typing import TypeVar
from urllib.parse import quote

from pydantic import TypeAdapter

from coursebot.catalog.cache import DAY, HOUR, age_of
from coursebot.catalog.download import Download, ReplyKind
from coursebot.catalog.page_text import (
    Guide,
    ModulePage,
    UnexpectedPage,
    read_guide,
    read_module_page,
)
from coursebot.catalog.records import LEARN, Record, guide_path, page_key
from coursebot.common.errors import CoursebotError, ServiceError
from coursebot.common.files import replace_file
from coursebot.common.notices import Background, CatalogRequested, Notify, Working
from coursebot.config.endpoints import site_url
from coursebot.config.settings import Settings
from coursebot.config.trust import require_agreement

T = TypeVar("T")
SECONDS = 5
PAGE = ReplyKind("page", "text/markdown", max_bytes=1_000_000)
_KEPT_FOR = 7 * DAY


class Site:
    def __init__(self, settings: Settings, notify: Notify, *, refresh: bool, offline: bool) -> None:
        self._settings, self._notify = settings, notify
        self._refresh, self._offline = refresh, offline
        if settings["COURSEBOT_SITE_URL"] and not offline:  # else it is the catalog's own host
            require_agreement(settings, "COURSEBOT_SITE_URL")

    @cached_property
    def url(self) -> str | None:
        """None if there is no site to ask."""
        return site_url(self._settings)

    @property
    def may_fetch(self) -> bool:
        return bool(self.url) and not self._offline

    def guide(self, code: str) -> Guide | None:
        return self._page(guide_path(code), Guide, lambda text: read_guide(text, code))

    def module_page(self, module: Record) -> ModulePage | None:
        path = f"/en-us/training/{quote(page_key(module.url))}/"
        is_on_learn = re.fullmatch(r"modules/[\w-]+", page_key(module.url))
        return self._page(path, ModulePage, read_module_page) if is_on_learn else None

    def fetch(self, path: str, read: Callable[[str], T]) -> T:
        """One try, with no cache. The time limit is for the whole reply."""

        def work(notify: Notify) -> T:
            url = f"{self.url}{path}"
            with closing(Download(url, SECONDS, notify, PAGE)) as download:
                return read(
                    download.get_once(f"{url}?accept={PAGE.media_type}").decode("utf-8-sig")
                )

        try:
            return Background(work).result(self._notify, SECONDS)
        except TimeoutError:
            problem = f"took more than {SECONDS} s"
        except UnexpectedPage as error:
            problem = str(error)
        except UnicodeError:
            problem = "is not text"
        finally:
            self._notify(Working(None))
        raise ServiceError(f"Its page {problem}.", hint="Try again later.")

    def _page(self, path: str, shape: type[T], read: Callable[[str], T]) -> T | None:
        """If the page cannot be had: our old copy, or None. The trace has the reason."""
        name = hashlib.sha256(f"{self.url or LEARN}{path}".encode()).hexdigest()[:24]
        copy = self._settings.cache_folder / "pages" / f"{name}.json"
        failure_mark, adapter, old = copy.with_suffix(".failed"), TypeAdapter(shape), None
        with contextlib.suppress(OSError, ValueError):
            old = adapter.validate_json(copy.read_bytes())
        is_fresh = old and age_of(copy) < _KEPT_FOR and not self._refresh
        has_just_failed = age_of(failure_mark) < HOUR and not self._refresh
        if is_fresh or has_just_failed or not self.may_fetch:
            return old
        with contextlib.suppress(OSError):
            copy.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        try:
            page = self.fetch(path, read)
        except CoursebotError as error:
            self._notify(CatalogRequested(path, error.message))
            with contextlib.suppress(OSError):
                replace_file(failure_mark, b"")
            return old
        with contextlib.suppress(OSError):
            replace_file(copy, adapter.dump_json(page))
        return page
