"""Fetching and caching pages of the Learn site. They are no documented API, so any may fail."""

import contextlib
import hashlib
import re
from collections.abc import Callable
from contextlib import closing
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import quote

from pydantic import TypeAdapter

from coursebot.catalog.cache import DAY, HOUR, age_of
from coursebot.catalog.download import Download, ReplyKind
from coursebot.catalog.page_text import (
    Guide,
    ModulePage,
    UnexpectedPage,
    Unit,
    read_guide,
    read_module_page,
    training_path,
)
from coursebot.catalog.records import LEARN, Record, guide_path, page_key
from coursebot.catalog.unit_text import UnitPage, read_unit_page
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
_adapter_for: Callable[[type], TypeAdapter[Any]] = cache(TypeAdapter)  # it is slow to make one


class PageUnavailable(ServiceError):
    """A page cannot be fetched, and the cache has no copy of it."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason, hint="Try again later.")


class Site:
    """Gives study guides, module pages and units. A page is fetched only when it is asked for."""

    def __init__(self, settings: Settings, notify: Notify, *, refresh: bool, offline: bool) -> None:
        self._settings = settings
        self._notify = notify
        self._refresh = refresh
        self._offline = offline
        if settings["COURSEBOT_SITE_URL"] and not offline:  # else it is the catalog's own host
            require_agreement(settings, "COURSEBOT_SITE_URL")

    @cached_property
    def url(self) -> str | None:
        """Return the site's address, or None if there is no site to ask."""
        return site_url(self._settings)

    @property
    def may_fetch(self) -> bool:
        return bool(self.url) and not self._offline

    def guide(self, code: str) -> Guide | None:
        """Return an exam's study guide, or None if it cannot be had."""
        try:
            read = partial(read_guide, code=code)
            return self._page(guide_path(code), Guide, read, insist=False)
        except PageUnavailable:
            return None

    def module_page(self, module: Record, *, insist: bool) -> ModulePage:
        """Return a module's page. With `insist`, try again even if it has just failed."""
        key = page_key(module.url)
        if not re.fullmatch(r"modules/[\w-]+", key):
            raise PageUnavailable("It is not a module of the Learn site.")
        path = f"/en-us/training/{quote(key)}/"
        read = partial(read_module_page, address=LEARN + path)
        return self._page(path, ModulePage, read, insist=insist)

    def unit_page(self, unit: Unit) -> UnitPage:
        path = f"/en-us/training/{quote(training_path(unit.url) or '')}"
        read = partial(read_unit_page, address=LEARN + path)
        return self._page(path, UnitPage, read, insist=True)

    def fetch(self, path: str, read: Callable[[str], T]) -> T:
        """Fetch and read a page in one try, with no cache. The time limit is for all of that."""

        def work(notify: Notify) -> T:
            url = f"{self.url}{path}"
            with closing(Download(url, SECONDS, notify, PAGE)) as download:
                body = download.get_once(f"{url}?accept={PAGE.media_type}")
            return read(body.decode("utf-8-sig"))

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
        raise PageUnavailable(f"Its page {problem}.")

    def _page(self, path: str, shape: type[T], read: Callable[[str], T], *, insist: bool) -> T:
        """Return a fresh copy from the cache, or else the site's page, or else an old copy."""
        name = hashlib.sha256(f"{self.url or LEARN}{path}".encode()).hexdigest()[:24]
        copy = self._settings.cache_folder / "pages" / f"{name}.json"
        adapter: TypeAdapter[T] = _adapter_for(shape)
        cached = None
        with contextlib.suppress(OSError, ValueError):
            cached = adapter.validate_json(copy.read_bytes())
        if cached and age_of(copy) < _KEPT_FOR and not self._refresh:
            return cached
        try:
            page = self._fetch_if_allowed(path, read, copy.with_suffix(".failed"), insist=insist)
        except PageUnavailable:
            if cached:
                return cached
            raise
        with contextlib.suppress(OSError):
            replace_file(copy, adapter.dump_json(page))
        return page

    def _fetch_if_allowed(
        self, path: str, read: Callable[[str], T], failure_mark: Path, *, insist: bool
    ) -> T:
        """Fetch a page. A failure is remembered for an hour, so that later commands do not wait."""
        if self._offline:
            raise PageUnavailable("It is not in the cache, and --offline downloads nothing.")
        if not self.url:
            raise PageUnavailable("The catalog is a file, and COURSEBOT_SITE_URL is not set.")
        if age_of(failure_mark) < HOUR and not (insist or self._refresh):
            raise PageUnavailable("Its page could not be fetched a moment ago.")
        with contextlib.suppress(OSError):
            failure_mark.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        try:
            return self.fetch(path, read)
        except CoursebotError as error:
            self._notify(CatalogRequested(path, error.message))
            with contextlib.suppress(OSError):
                replace_file(failure_mark, b"")
            raise PageUnavailable(error.message) from None
