"""Where a catalog comes from: the anonymous API, a saved reply of it, or the Platform API."""

from contextlib import closing
from pathlib import Path
from typing import Any, Protocol

from coursebot.catalog import parse
from coursebot.catalog.download import (
    CATALOG,
    Download,
    Refused,
    parse_reply,
    same_origin,
    too_large,
)
from coursebot.catalog.records import Snapshot
from coursebot.common.errors import ConfigError, ServiceError
from coursebot.common.files import expand_home
from coursebot.common.json_values import Json
from coursebot.common.notices import CatalogRequested, Notify
from coursebot.common.reply_size import SizeLimit, Unreadable
from coursebot.config import entra
from coursebot.config.endpoints import checked_url, platform_endpoint
from coursebot.config.settings import Settings
from coursebot.config.trust import require_agreement_to_path

# Also keeps a download inside the Platform API's rate limit of 500 calls in five minutes.
MAX_PAGES = 400
_MAY_NOT_EXIST = ("courses", "applied-skills")


class Source(Protocol):
    """A place from which the catalog can be fetched."""

    name: str
    url_name: str | None  # the setting that names its server
    identity: str  # a cache belongs to the source that filled it

    def fetch(self, locale: str, notify: Notify) -> Snapshot: ...

    def probe(self, notify: Notify) -> None:
        """Make the smallest request that shows that the source works. Raise if it does not."""


def choose_sources(settings: Settings) -> list[Source]:
    """Return the sources to try, in order."""
    choice = settings.choice("COURSEBOT_SOURCE", "auto", "catalog", "platform")
    if choice == "platform":
        return [PlatformApi(settings)]
    location = settings["COURSEBOT_CATALOG_URL"]
    if "://" not in location:
        require_agreement_to_path(settings, "COURSEBOT_CATALOG_URL")
        return [SavedReply(expand_home(location))]
    platform_is_set_up = (
        settings["COURSEBOT_PLATFORM_TOKEN"] or settings.credential or entra.app_is_configured()
    )
    sources: list[Source] = [CatalogApi(settings)]
    if choice == "auto" and platform_is_set_up:
        sources.append(PlatformApi(settings))
    return sources


class CatalogApi:
    """Microsoft's anonymous API, which sends the whole catalog in one reply."""

    name = "The Catalog API"
    url_name: str | None = "COURSEBOT_CATALOG_URL"

    def __init__(self, settings: Settings) -> None:
        self.identity = checked_url(settings, "COURSEBOT_CATALOG_URL").geturl()
        self._timeout = settings.timeout

    def fetch(self, locale: str, notify: Notify) -> Snapshot:
        types = ",".join([*parse.CATALOG_LISTS, *parse.CATALOG_TAXONOMIES])
        return parse.from_catalog_api(self._get({"locale": locale, "type": types}, notify))

    def probe(self, notify: Notify) -> None:
        if not self._get({"type": "levels"}, notify).get("levels"):
            raise ServiceError("The reply is not a catalog.", hint="Check COURSEBOT_CATALOG_URL.")

    def _get(self, params: Json, notify: Notify) -> Json:
        try:
            with closing(Download(self.identity, self._timeout, notify)) as download:
                return download.get(self.identity, params)
        except Refused as refusal:
            if refusal.status == 400:
                refusal.hint = "Check that the locale is one that Learn has, such as de-de."
            elif refusal.status in (401, 403, 404, 410):
                refusal.hint = (
                    "Microsoft may have closed the anonymous Catalog API. To use its Platform API, "
                    "set COURSEBOT_PLATFORM_TOKEN, or install the entra extra, run az login and "
                    "set COURSEBOT_SOURCE=platform."
                )
            raise


class SavedReply:
    """A file that holds a reply of the Catalog API."""

    name = "The saved reply"
    url_name: str | None = None

    def __init__(self, path: Path) -> None:
        self._path = path
        if not path.is_file():
            message = f"COURSEBOT_CATALOG_URL names {path}, which is not a file."
            raise ConfigError(message, hint="Give a saved reply's path, or a URL with https://.")
        facts = path.stat()
        self.identity = f"{path.resolve()} {facts.st_size} {facts.st_mtime_ns}"

    def fetch(self, locale: str, notify: Notify) -> Snapshot:
        limit = SizeLimit(CATALOG.max_bytes)
        notify(CatalogRequested(str(self._path), "saved reply"))
        try:
            limit.check_length(self._path.stat().st_size)
            content = self._path.read_bytes()
            limit.add(content)
            return parse.from_catalog_api(parse_reply(content))
        except Unreadable as reason:
            raise too_large(reason) from None
        except OSError as error:
            message = f"Cannot read {self._path}: {error.strerror}."
            raise ServiceError(message, hint="Check its permissions.") from None

    def probe(self, notify: Notify) -> None:
        self.fetch("en-us", notify)


class PlatformApi:
    """Microsoft's API that needs a token, and sends the catalog in pages."""

    name = "The Platform API"
    url_name: str | None = "COURSEBOT_PLATFORM_URL"

    def __init__(self, settings: Settings) -> None:
        self._endpoint = platform_endpoint(settings)
        self.identity = f"platform {self._endpoint.url}"
        self._version = {"api-version": settings["COURSEBOT_PLATFORM_VERSION"]}
        self._timeout = settings.timeout

    def fetch(self, locale: str, notify: Notify) -> Snapshot:
        lists: dict[str, list[Any]] = {name: [] for name in parse.PLATFORM_LISTS}
        first_page = self._version | {"locale": locale, "maxpagesize": "100"}
        pages = 0
        with closing(Download(self._endpoint.url, self._timeout, notify)) as download:
            for name, items in lists.items():
                url: Any = f"{self._endpoint.url}/{name}"
                params: Json | None = first_page
                while url:
                    pages += 1
                    if pages > MAX_PAGES:
                        message = f"The Platform API sent more than the limit of {MAX_PAGES} pages."
                        raise ServiceError(message, hint="Check COURSEBOT_PLATFORM_URL.")
                    may_be_missing = params is first_page and name in _MAY_NOT_EXIST
                    page = self._page(download, url, params, may_be_missing=may_be_missing)
                    items += page["value"]
                    url = page.get("nextLink")
                    params = None  # the link must be requested unchanged
        return parse.from_platform_api(lists, locale)

    def probe(self, notify: Notify) -> None:
        with closing(Download(self._endpoint.url, self._timeout, notify)) as download:
            params = self._version | {"maxpagesize": "1"}
            self._page(download, f"{self._endpoint.url}/modules", params, may_be_missing=False)

    def _page(
        self, download: Download, url: Any, params: Json | None, *, may_be_missing: bool
    ) -> Json:
        """Fetch one page of records. If it may be missing, HTTP 404 gives an empty page."""
        if not isinstance(url, str) or not same_origin(self._endpoint.url, url):
            message = "The Platform API's nextLink leads to another host, so it was not followed."
            raise ServiceError(message, hint="Check COURSEBOT_PLATFORM_URL and any proxy.")
        try:
            token = self._endpoint.key() if self._endpoint.key else None
            page = download.get(url, params, token)
        except Refused as refusal:
            if refusal.status == 404 and may_be_missing:
                return {"value": []}
            if refusal.status in (401, 403):
                message = f"The Platform API refused our credentials (HTTP {refusal.status})."
                raise ServiceError(message, hint=self._endpoint.key_hint) from None
            refusal.hint = (
                "Check COURSEBOT_PLATFORM_URL, COURSEBOT_PLATFORM_VERSION and the locale."
            )
            raise
        if not isinstance(page.get("value"), list):
            message = "The Platform API sent a page with no list of records."
            raise ServiceError(message, hint="Check COURSEBOT_PLATFORM_URL.")
        return page
