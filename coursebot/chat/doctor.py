"""Checking the set-up, part by part, with the fix for each failure."""

import contextlib
import os
import re
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from pathlib import Path

from coursebot.calling.history import History
from coursebot.calling.model import Request
from coursebot.catalog.cache import DAY, HOUR
from coursebot.catalog.page_text import read_guide
from coursebot.catalog.records import guide_path
from coursebot.catalog.store import WARN_AT_DAYS, CatalogStore
from coursebot.chat import prompt
from coursebot.chat.with_model import TOOLS
from coursebot.common.errors import ConfigError, CoursebotError, ServiceError
from coursebot.common.files import NO_ROOM
from coursebot.common.generators import value_of
from coursebot.common.json_values import Json
from coursebot.common.notices import Notify, Working
from coursebot.common.text import count
from coursebot.config import network
from coursebot.config.endpoints import catalog_setting, checked_url, model_endpoint
from coursebot.config.settings import DEFAULTS, SECRETS, Settings
from coursebot.learner.planning.saved_plan import plan_file
from coursebot.learner.profile.profile import profile_file
from coursebot.models.client import ServiceModel
from coursebot.search.encoder.files import NoEncoder
from coursebot.search.encoder.loader import EncoderLoader, describe_failure

_AN_EXAM = "AZ-104"
_OFFLINE = "Not checked (--offline)."


@dataclass(frozen=True)
class Finding:
    """The result of one check. A failed one has a fix, and an exit code that is not 0."""

    name: str
    message: str
    fix: str | None = None
    exit_code: int = 0

    def to_json(self) -> Json:
        return asdict(self) | {"ok": not self.exit_code}


def describe_settings(settings: Settings) -> list[Json]:
    """Return each setting's name, its value without any secret, and where it came from."""

    def shown(name: str) -> str | None:
        if name in SECRETS and settings[name]:
            return "********"
        # A URL can carry a password before its host, or a key in its query.
        return re.sub(r"[^/]*@|\?.*", "", settings[name]) or None

    return [
        {"name": name, "value": shown(name), "from": settings.origin(name) or "default"}
        for name in DEFAULTS
    ]


def examine(settings: Settings, notify: Notify, *, offline: bool) -> Iterator[Finding]:
    """Run the checks one by one, and yield each one's finding."""
    checks: dict[str, Callable[[], str]] = {
        "model": lambda: _check_model(settings, notify),
        "catalog": lambda: _OFFLINE if offline else _check_catalog(settings, notify),
        "guide": lambda: _OFFLINE if offline else _check_guide(settings, notify),
        "cache": lambda: _check_cache(settings, notify),
        "encoder": lambda: _check_encoder(settings, notify),
        "profile": lambda: _check_profile(settings),
        "plan": lambda: _check_plan(settings),
        "network": lambda: _check_network(settings),
    }
    return (_finding(name, check, notify) for name, check in checks.items())


def examine_model(settings: Settings, notify: Notify) -> Finding:
    return _finding("model", lambda: _check_model(settings, notify), notify)


def _finding(name: str, check: Callable[[], str], notify: Notify) -> Finding:
    notify(Working(f"Checking the {name}"))
    try:
        return Finding(name, check())
    except CoursebotError as error:
        return Finding(name, error.message, error.hint, error.exit_code)


def _check_model(settings: Settings, notify: Notify) -> str:
    if warning := settings.misnamed_warning:
        raise ConfigError("No model is set up.", hint=warning)
    if settings.provider == "none":
        return "None is set up, so each line is searched as it is. To add one, run coursebot setup."
    # It has the instructions, tools and context of a real turn, since a filter may refuse those.
    model = ServiceModel(settings, notify)
    context = {prompt.PROFILE: {"level": "beginner"}}
    turn = History().begin("Search for courses on Azure.", context)
    request = Request(prompt.instructions(), turn.items, TOOLS, "required")
    if not value_of(model.respond(request)).calls:
        problem = f"{model.name} answered, but called no tool."
        raise ServiceError(problem, hint="Use a model that can call tools, or try the other --api.")
    return f"{model.name} called a tool ({model.provider}, {model.api} API)."


def _check_catalog(settings: Settings, notify: Notify) -> str:
    *preferred, last = CatalogStore(settings, notify).sources
    for source in preferred:
        with contextlib.suppress(CoursebotError):
            source.probe(notify)
            return f"{source.name} answers."
    last.probe(notify)
    return f"{last.name} answers."


def _check_guide(settings: Settings, notify: Notify) -> str:
    """Fetch one study guide. Everything works without it, so a missing one is no failure."""
    site = CatalogStore(settings, notify).site
    if not site.url:
        return "Not checked: with a saved reply, pages need COURSEBOT_SITE_URL."
    try:
        guide = site.fetch(guide_path(_AN_EXAM), lambda text: read_guide(text, _AN_EXAM))
    except ServiceError as error:
        return f"Exams may lack their skills: there is no guide for {_AN_EXAM}. {error.message}"
    return f"The study guide of {_AN_EXAM} has {count(len(guide.skills.areas), 'skill area')}."


def _check_cache(settings: Settings, notify: Notify) -> str:
    cache = min(CatalogStore(settings, notify, offline=True).caches, key=lambda cache: cache.age)
    _check_writable(settings.cache_folder)
    if not cache.path.exists():
        return "Empty. The first search fills it."
    index = cache.open()
    if not index:
        raise ServiceError(f"{cache.path} is damaged or outdated.", hint="Run coursebot sync.")
    if cache.age >= WARN_AT_DAYS * DAY:
        raise ServiceError(
            f"The copy is {cache.age // DAY:.0f} days old.", hint="Run coursebot sync."
        )
    return f"{count(index.size, 'record')}, {cache.age / HOUR:.0f} h old, in {cache.path}"


def _check_encoder(settings: Settings, notify: Notify) -> str:
    """Load the encoder. Search works without it, so a problem is reported but is no failure."""
    loader = EncoderLoader(settings, notify)
    if not loader.is_wanted:
        return "Turned off, so search goes by words alone."
    try:
        is_downloaded = loader.check()
    except NoEncoder as error:
        return describe_failure(error)
    return f"In {loader.folder}." if is_downloaded else "It is downloaded at the first search."


def _check_profile(settings: Settings) -> str:
    file = profile_file(settings.data_folder)
    profile = file.read()
    _check_writable(settings.data_folder)
    if not profile:
        return "None yet. Start one with coursebot profile set."
    return (
        f"{count(len(profile.facts), 'fact')} and {len(profile.finished)} finished, in {file.path}"
    )


def _check_network(settings: Settings) -> str:
    urls: dict[str, str] = {}
    with contextlib.suppress(CoursebotError):  # the other checks report a bad address
        if settings.provider != "none":
            urls["model"] = model_endpoint(settings)[0].url
    with contextlib.suppress(CoursebotError):
        name = catalog_setting(settings)
        if "://" in settings[name]:
            urls["catalog"] = checked_url(settings, name).geturl()
    network.trust_store()
    proxies = {what: network.proxy_for(url) for what, url in urls.items()}
    routes = [f"Proxy for the {what}: {proxy or 'none'}." for what, proxy in proxies.items()]
    if not any(proxies.values()):
        usual = network.proxy_for(DEFAULTS["OPENAI_BASE_URL"])
        if usual:
            routes.append(f"Other hosts go through {usual}.")
    stores = [f"{os.environ[name]} ({name})" for name in network.certificate_variables()]
    trusted = ", and ".join(["the system's", *stores])
    return " ".join([*routes, f"Trust store: {trusted}."])


def _check_plan(settings: Settings) -> str:
    file = plan_file(settings.data_folder)
    saved = file.read()
    return f"{saved.name}, in {file.path}" if saved else "None is saved."


def _check_writable(folder: Path) -> None:
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.TemporaryFile(dir=folder, buffering=0) as file:
            file.write(b"room")
    except OSError as error:
        raise ConfigError(f"Cannot write in {folder}: {error.strerror}.", hint=NO_ROOM) from None
