"""Which copy of the catalog answers: the cache, a new download or the starter list."""

import math
import time
from collections.abc import Callable

from coursebot.catalog import names, parse
from coursebot.catalog.build import build_index
from coursebot.catalog.cache import DAY, HOUR, Cache
from coursebot.catalog.download import TRY_LATER, too_large
from coursebot.catalog.index import Index
from coursebot.catalog.records import Record, Snapshot
from coursebot.catalog.site import Site
from coursebot.catalog.sources import SavedReply, Source, choose_sources
from coursebot.common.errors import CoursebotError, ServiceError, UsageError
from coursebot.common.files import NO_ROOM
from coursebot.common.notices import Background, CatalogRequested, Notify, Warned, Working
from coursebot.common.text import count
from coursebot.config.settings import Settings
from coursebot.config.trust import require_agreement

WARN_AT_DAYS = 30
SMALLEST_SHARE_OF_OLD_COPY = 0.5


class CatalogStore:
    """Opens the catalog's index when it is first needed, and keeps the copy on disk fresh."""

    def __init__(
        self, settings: Settings, notify: Notify, *, refresh: bool = False, offline: bool = False
    ) -> None:
        if refresh and offline:
            raise UsageError("--refresh and --offline contradict each other.", hint="Drop one.")
        self.locale = settings.locale
        self.sources = choose_sources(settings)
        for source in self.sources:
            if source.url_name and not offline:
                require_agreement(settings, source.url_name)
        self._settings = settings
        self._given_settings = settings
        self._edition: str | None = None  # the one that the learner's language has selected
        self._timeout = settings.timeout
        self.notify = notify
        self.site = Site(settings, notify, refresh=refresh, offline=offline)
        self._refresh = refresh
        self.is_offline = offline
        self._is_saved_reply = isinstance(self.sources[0], SavedReply)
        self._may_fetch = not offline or self._is_saved_reply  # a file can be read offline
        self._index: Index | None = None
        self._background_download: Background[Index] | None = None
        self._opened_at = time.time()
        self._failure = ""  # why the last download failed
        self._last_attempt = 0.0  # the mark on disk may be impossible to write

    @property
    def caches(self) -> list[Cache]:
        """Return the cache of each source, in the current locale."""
        return [self._cache(source, self.locale) for source in self.sources]

    def follow_language(self, language: str | None) -> None:
        """Use the edition in the learner's language, unless a flag or a setting names one."""
        edition = names.edition_in(language or "")
        if edition != self._edition and not self._given_settings.origin("COURSEBOT_LOCALE"):
            self._edition = edition
            self._use_locale(edition or self._given_settings.locale)

    def _use_locale(self, locale: str) -> None:
        self.locale = locale
        self._settings = self._given_settings.with_flags(locale=locale)
        self.site = Site(
            self._settings, self.notify, refresh=self._refresh, offline=self.is_offline
        )
        self._index = None
        self._background_download = None

    def start_download_if_needed(self) -> None:
        """Download in the background if there is no cache. `index` then waits for that download."""
        has_copy = not self._refresh and any(cache.path.exists() for cache in self.caches)
        if has_copy or not self._may_fetch or self._index or self._background_download:
            return
        if self._edition:
            return  # a language's edition may need the fallback of `_open_with_fallback`
        settings = self._settings
        refresh = self._refresh

        def download(notify: Notify) -> Index:
            return CatalogStore(settings, notify, refresh=refresh).index()

        self._background_download = Background(download)
        self._last_attempt = time.time()

    def index(self) -> Index:
        """Return the index: from the cache, from a download, or else of the starter list."""
        if self._index is None and self._background_download:
            try:
                self._index = self._background_download.result(self.notify)
                self._opened_at = time.time()
            except Exception:
                self._background_download = None  # the next call tries again
                raise
        elif self._index is None:
            self._index = self._open_with_fallback(may_download=True) or self._starter_list()
        elif self._index.source == "starter":
            self.notify(CatalogRequested("built in", "starter list"))
        else:
            self.notify(CatalogRequested("our copy of the catalog", "cache hit"))
        return self._index

    def real_index(self, *, may_download: bool) -> Index | None:
        """Return the index, or None in place of the starter list.

        This is for work that can do without a catalog.
        """
        if self._index is None and not self._background_download:
            if may_download and not self._refresh:
                may_download = self.caches[0].since_failure > HOUR
            self._index = self._open_with_fallback(may_download=may_download)
        if self._index is None or self._index.source == "starter":
            return None
        return self._index

    def sync(self, *, force: bool = False) -> Index:
        """Download the catalog now. Raise an error if it cannot be fetched or kept."""
        with self.caches[0].lock(self._timeout):
            self._index = self._download(must_save=True, may_shrink=force)
        return self._index

    def refresh_if_stale(self) -> None:
        """Download an old catalog again. Call it after the answer is out, so that nobody waits."""
        if self._index is None or self._is_saved_reply:
            return
        if self._age() < time.time() - self._opened_at:  # another process has saved a newer copy
            self._index = self._open_cache() or self._index
        if not self._may_fetch or self._age() < DAY:
            return
        since_attempt = time.time() - self._last_attempt
        if self.caches[0].since_failure < HOUR or since_attempt < HOUR:
            return
        with self.caches[0].lock(0) as has_lock:
            if not has_lock:
                return
            self.notify(Working("Refreshing the catalog (Ctrl-C skips this)"))
            downloaded = self._try_download()
        self._index = downloaded or self._index

    def _open_with_fallback(self, *, may_download: bool) -> Index | None:
        """Open or download the catalog. If a language's edition cannot be had, use another one."""
        if self.locale != self._edition:
            return self._open(may_download=may_download)

        other_editions = self._other_cached_editions()
        if other_editions and self.caches[0].since_failure < HOUR and not self._refresh:
            may_download = False  # a download has just failed, and another copy can answer
        if index := self._open(may_download=may_download):
            return index

        if other_editions:
            self._use_locale(other_editions[0])
        elif may_download:
            self._use_locale(self._given_settings.locale)
        else:
            return None
        if may_download:
            lack = f"The {self._edition} edition of the catalog cannot be had now"
            self.notify(Warned(f"{lack}, so the {self.locale} one answers."))
        return self._open(may_download=may_download)

    def _open(self, *, may_download: bool) -> Index | None:
        return self._cached_or_downloaded() if may_download else self._open_cache()

    def _other_cached_editions(self) -> list[str]:
        """Return the locales of the other editions that are on disk, the newest copy first."""
        locales = {self._given_settings.locale, *names.editions()} - {self.locale}
        ages = {}
        for locale in locales:
            age = min(self._cache(source, locale).age for source in self.sources)
            if age < math.inf:
                ages[locale] = age
        return sorted(ages, key=lambda locale: ages[locale])

    def _cached_or_downloaded(self) -> Index | None:
        """Open the cache, or else download. With --refresh, the download is tried first."""
        index = None if self._refresh else self._open_cache()
        if index or not self._may_fetch:
            return index
        self.notify(Working("Fetching the catalog"))
        with self.caches[0].lock(self._timeout):
            if not self._refresh:
                index = self._open_cache()  # another process may have filled it while we waited
            if index is None:
                index = self._try_download()
        self.notify(Working(None))
        if index is None and self._refresh:
            index = self._open_cache()
        return index

    def _open_cache(self) -> Index | None:
        """Open the newest cache that can be read, and warn if it is old."""
        self._opened_at = time.time()
        for cache in sorted(self.caches, key=lambda cache: cache.age):
            if index := cache.open():
                self.notify(CatalogRequested("our copy of the catalog", "cache hit"))
                days = int(cache.age // DAY)
                if days >= WARN_AT_DAYS and not self._is_saved_reply:
                    old = f"The catalog copy is {days} days old, so some links may be dead."
                    self.notify(Warned(f"{old} Run coursebot sync to renew it."))
                return index
        return None

    def _starter_list(self) -> Index:
        snapshot = parse.from_starter_list(self.locale)
        self.notify(CatalogRequested("built in", "starter list"))
        using = f"Using a built-in starter list of {len(snapshot.records)} pages."
        cause = self._failure
        if not cause and any(cache.path.exists() for cache in self.caches):
            cause = "The copy of the catalog is from another version of coursebot, or is damaged."
        self.notify(Warned(f"{cause} {using} For all of Learn, run coursebot sync online.".strip()))
        return build_index(snapshot)

    def _try_download(self) -> Index | None:
        """Download the catalog. If that fails, return None and see that the user is told why."""
        try:
            return self._download(must_save=False)
        except CoursebotError as error:
            failure = f"Could not update the catalog. {error.message}"
            has_old_copy = self._index or (
                self._refresh and any(cache.open() for cache in self.caches)
            )
            if has_old_copy:
                self.notify(Warned(f"{failure} {error.hint}"))
            else:  # the starter list will answer, and one warning says both things
                self._failure = failure if error.hint == TRY_LATER else f"{failure} {error.hint}"
            return None

    def _download(self, *, must_save: bool, may_shrink: bool = False) -> Index:
        """Fetch, index and save the catalog of the first source that works."""
        self._last_attempt = time.time()
        errors: list[CoursebotError] = []
        for source, cache in zip(self.sources, self.caches, strict=True):
            try:
                snapshot = self._fetch(source, self.locale)
                if not may_shrink:
                    _refuse_if_much_smaller(snapshot, cache)
                if not self.locale.startswith("en-") and not self._is_saved_reply:
                    self._add_english(snapshot, source)
                return self._index_and_save(snapshot, cache, must_save=must_save)
            except CoursebotError as error:
                errors.append(error)
            except MemoryError:
                errors.append(too_large("does not fit in this machine's memory"))
            finally:
                self.notify(Working(None))
        self.caches[0].mark_failure()
        raise ServiceError(" ".join(error.message for error in errors), hint=errors[-1].hint)

    def _fetch(self, source: Source, locale: str) -> Snapshot:
        snapshot = source.fetch(locale, self.notify)
        if not snapshot.records:
            hint = "Check the locale and the catalog's URL, or try again later."
            raise ServiceError("The catalog that arrived is empty.", hint=hint)
        return snapshot

    def _add_english(self, snapshot: Snapshot, source: Source) -> None:
        """Add the English title and summary to each translation, as models search in English."""
        find_original: Callable[[str], Record | None]
        if english_index := self._cache(source, "en-us").open():
            find_original = english_index.get
        else:
            try:
                english = self._fetch(source, "en-us")
            except CoursebotError as error:
                self.notify(Warned(f"English keywords will find less than usual. {error.message}"))
                return
            originals = {record.uid: record for record in english.records}
            find_original = originals.get
        for record in snapshot.records:
            original = find_original(record.uid)
            if original is None:
                continue
            record.retires = record.retires or original.retires  # notices are read in English
            if original.title != record.title:
                record.english_title = original.title
                record.english_summary = original.summary

    def _index_and_save(self, snapshot: Snapshot, cache: Cache, *, must_save: bool) -> Index:
        if snapshot.skipped:
            self.notify(Warned(f"Skipped {count(snapshot.skipped, 'unusable catalog record')}."))
        self.notify(Working("Indexing the catalog"))
        index = build_index(snapshot)
        try:
            cache.save(index)
        except OSError as error:
            cache.mark_failure()
            problem = f"Cannot save the catalog in {cache.path.parent}: {error.strerror}."
            if must_save:
                raise ServiceError(problem, hint=NO_ROOM) from None
            self.notify(Warned(f"{problem} {NO_ROOM}"))
        self._opened_at = time.time()
        return index

    def _age(self) -> float:
        return min(cache.age for cache in self.caches)

    def _cache(self, source: Source, locale: str) -> Cache:
        return Cache(self._settings.cache_folder, source.identity, locale)


def _refuse_if_much_smaller(snapshot: Snapshot, cache: Cache) -> None:
    """Raise an error if the download has far fewer records than our copy.

    A service that is partly down can send a valid catalog with few records in it.
    """
    index = cache.open()
    old = index.size if index else 0
    new = len(snapshot.records)
    if new < SMALLEST_SHARE_OF_OLD_COPY * old:
        message = f"The catalog that arrived has {count(new, 'record')}, and our copy has {old:,}."
        raise ServiceError(
            f"{message} The copy stays.", hint="To replace it, run coursebot sync --force."
        )
