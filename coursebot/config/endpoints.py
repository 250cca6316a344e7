"""Where requests go, and which key or token may be sent with them."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from urllib.parse import SplitResult, unquote, urlsplit

from coursebot.common.addresses import is_loopback
from coursebot.common.errors import ConfigError
from coursebot.config import entra
from coursebot.config.settings import AZURE_NAMES, ENVIRONMENT, LOCAL_FILE, Settings
from coursebot.config.trust import is_official, key_for, takes_key

# A gateway's own prefix may contain /openai too, so only these endings are removed.
_AZURE_PATH_TAIL = re.compile(
    r"(/api/projects/[^/]+)?(/openai(/v1|/deployments(/[^/]+)?)?|/models)?"
    r"(/responses|/chat/completions)?/*$",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Endpoint:
    url: str
    url_name: str  # the settings behind it, for error messages
    key_name: str
    key: Callable[[], str] | None = field(repr=False)
    signs_in: bool = False
    why_no_key: str = ""  # if a key or a sign-in was held back, or a key has the wrong name
    is_from_shell: bool = False

    @property
    def is_official(self) -> bool:
        return is_official(urlsplit(self.url).hostname or "")

    @property
    def key_hint(self) -> str:
        """What to do when the service refuses our key."""
        if self.signs_in:
            return (
                "Check that the identity you signed in with (az login) has access: the role "
                "Cognitive Services OpenAI User for a model, an onboarded app for Learn. "
                f"{self.why_no_key}"
            ).strip()
        return self.why_no_key or f"Check {self.key_name}, and that it belongs to {self.url_name}."


def model_endpoint(settings: Settings) -> tuple[Endpoint, str]:
    """The endpoint of the chosen provider, and the model or deployment to ask for."""
    if settings.provider == "openai":
        name = next(filter(settings.origin, ("OPENAI_BASE_URL", "OPENAI_API_BASE")), None)
        if not (settings["OPENAI_API_KEY"] or name):
            raise _missing(settings, "OPENAI_API_KEY")
        name = name or "OPENAI_BASE_URL"
        endpoint = _endpoint(settings, checked_url(settings, name), name, "OPENAI_API_KEY")
        return endpoint, settings["OPENAI_MODEL"]

    if not settings["AZURE_OPENAI_ENDPOINT"]:
        raise _missing(settings, "AZURE_OPENAI_ENDPOINT")
    url = checked_url(settings, "AZURE_OPENAI_ENDPOINT")
    in_url = re.search(r"/openai/deployments/([^/]+)", url.path)
    deployment = settings["AZURE_OPENAI_DEPLOYMENT"] or (unquote(in_url[1]) if in_url else "")
    if not deployment:
        raise _missing(settings, "AZURE_OPENAI_DEPLOYMENT")
    host = url.hostname or ""
    prefix = "" if is_official(host) else _AZURE_PATH_TAIL.sub("", url.path, count=1)
    url = url._replace(path=f"{prefix}/openai/v1")
    names = ("AZURE_OPENAI_ENDPOINT", "AZURE_OPENAI_API_KEY")
    return _endpoint(settings, url, *names, entra.model_scope(host)), deployment


def platform_endpoint(settings: Settings) -> Endpoint:
    names = ("COURSEBOT_PLATFORM_URL", "COURSEBOT_PLATFORM_TOKEN")
    return _endpoint(settings, checked_url(settings, names[0]), *names, entra.LEARN_SCOPE)


def catalog_setting(settings: Settings) -> str:
    """The name of the setting that has the address of the catalog in use."""
    is_platform = settings["COURSEBOT_SOURCE"].lower() == "platform"
    return "COURSEBOT_PLATFORM_URL" if is_platform else "COURSEBOT_CATALOG_URL"


def site_url(settings: Settings, *, for_secret: bool = False) -> str | None:
    """Where Learn's pages are. None if the catalog is a saved reply, and no site is named."""
    name = "COURSEBOT_SITE_URL" if settings["COURSEBOT_SITE_URL"] else catalog_setting(settings)
    if name == "COURSEBOT_CATALOG_URL" and "://" not in settings[name]:
        return None
    url = checked_url(settings, name)
    host = url.hostname or ""
    is_unencrypted = url.scheme == "http" and not is_loopback(host)
    is_distrusted = _is_distrusted(settings, name, host, "COURSEBOT_PLATFORM_TOKEN")
    if for_secret and (is_unencrypted or is_distrusted):
        message = f"{name} uses http://, or is from the {LOCAL_FILE}, so it is sent no secret."
        raise ConfigError(message, hint="Set it in the environment, with https://.")
    path = url.path.rstrip("/") if name == "COURSEBOT_SITE_URL" else ""
    return f"{url.scheme}://{url.netloc}{path}"


def _is_distrusted(settings: Settings, url_name: str, host: str, key_name: str) -> bool:
    """Tell whether the working directory's .env names a host outside the key's own service."""
    return settings.origin(url_name) == LOCAL_FILE and not takes_key(host, key_name)


def checked_url(settings: Settings, name: str) -> SplitResult:
    text = settings[name]
    try:
        url = urlsplit(text if "://" in text else f"https://{text}")
        if "@" in url.netloc:
            message = f"{name} holds a user name or password."
            raise ConfigError(message, hint="Remove the part before the @.")
        plain = re.fullmatch(r"[!#-;=?-\[\]-~]+", text)  # no spaces, quotes or backslashes
        if plain and url.scheme in ("http", "https") and url.hostname and url.port != 0:
            return url
    except ValueError:
        pass
    raise settings.invalid(name, "a URL that starts with https://")


def _endpoint(
    settings: Settings, url: SplitResult, url_name: str, key_name: str, scope: str | None = None
) -> Endpoint:
    host, secret = url.hostname or "", key_for(settings, key_name, url_name)
    why_no_key = "" if secret else _why_no_key(settings, url_name, key_name, host)
    # Someone who has a key for another server did not mean to sign in to this one.
    may_sign_in = takes_key(host, key_name) or not (
        settings[key_name] or _is_distrusted(settings, url_name, host, key_name)
    )
    key: Callable[[], str] | None = None
    if secret:
        if not re.fullmatch(r"[!-~]+", secret):
            message = f"{key_name} holds a space, a curly quote or another character no key has."
            raise ConfigError(message, hint="Paste it again, with straight quotes or none.")
        key = lambda: secret  # noqa: E731
    elif scope and may_sign_in:
        no_key = why_no_key or f"{key_name} is not set."
        key = entra.token_provider(scope, settings.credential, key_name, settings.secrets, no_key)
    if key and url.scheme == "http" and not is_loopback(host):
        message = f"{url_name} uses http://, which would send your key or token unencrypted."
        raise ConfigError(message, hint="Use https://, or a server on this machine.")
    base = f"{url.scheme}://{url.netloc}{url.path.rstrip('/')}"
    is_from_shell = settings.origin(url_name) == ENVIRONMENT
    return Endpoint(
        base, url_name, key_name, key, bool(key and not secret), why_no_key, is_from_shell
    )


def _why_no_key(settings: Settings, url_name: str, key_name: str, host: str) -> str:
    place = settings.origin(url_name)
    if key_place := settings.origin(key_name):
        return (
            f"{key_name} of the {key_place} was held back: a key goes only to the server that is "
            f"named beside it, and {url_name} is from the {place}. Set both in one place."
        )
    if advice := settings.renaming_advice(key_name):
        return advice
    if _is_distrusted(settings, url_name, host, key_name):
        return (
            f"{url_name} comes from the {LOCAL_FILE}, so that host is sent no Entra token. "
            f"Put {key_name} in that file, or set {url_name} in the environment."
        )
    return ""


def _missing(settings: Settings, name: str) -> ConfigError:
    hint = f"Run coursebot setup, or add {name} to .env. --provider none goes without a model."
    advice = settings.renaming_advice(*AZURE_NAMES) if name in AZURE_NAMES else ""
    return ConfigError(f"{name} is not set. {advice}".strip(), hint=hint)
