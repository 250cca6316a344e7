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
    """A service's address, and the key or token that may be sent to it."""

    url: str
    url_name: str  # the name of the setting that holds the address, for error messages
    key_name: str  # the name of the setting that holds the key
    key: Callable[[], str] | None = field(repr=False)
    signs_in: bool = False  # whether `key` gives an Entra ID token
    why_no_key: str = ""  # if a key or a sign-in was held back, or a key has the wrong name
    is_from_shell: bool = False

    @property
    def is_official(self) -> bool:
        """Tell whether OpenAI or Microsoft runs the host."""
        return is_official(urlsplit(self.url).hostname or "")

    @property
    def key_hint(self) -> str:
        """Return what the user can do when the service refuses our key."""
        if self.signs_in:
            return (
                "Check that the identity you signed in with (az login) has access: the role "
                "Cognitive Services OpenAI User for a model, an onboarded app for Learn. "
                f"{self.why_no_key}"
            ).strip()
        return self.why_no_key or f"Check {self.key_name}, and that it belongs to {self.url_name}."


def model_endpoint(settings: Settings) -> tuple[Endpoint, str]:
    """Return the endpoint of the chosen provider, and the model or deployment to ask for."""
    if settings.provider == "openai":
        return _openai_endpoint(settings)
    return _azure_endpoint(settings)


def _openai_endpoint(settings: Settings) -> tuple[Endpoint, str]:
    url_name = "OPENAI_BASE_URL"
    if not settings.origin(url_name) and settings.origin("OPENAI_API_BASE"):
        url_name = "OPENAI_API_BASE"
    # A server that the user has named may need no key.
    if not settings["OPENAI_API_KEY"] and not settings.origin(url_name):
        raise _missing(settings, "OPENAI_API_KEY")
    url = checked_url(settings, url_name)
    return _endpoint(settings, url, url_name, "OPENAI_API_KEY"), settings["OPENAI_MODEL"]


def _azure_endpoint(settings: Settings) -> tuple[Endpoint, str]:
    url_name = "AZURE_OPENAI_ENDPOINT"
    if not settings[url_name]:
        raise _missing(settings, url_name)
    url = checked_url(settings, url_name)
    deployment = settings["AZURE_OPENAI_DEPLOYMENT"] or _deployment_in(url)
    if not deployment:
        raise _missing(settings, "AZURE_OPENAI_DEPLOYMENT")

    host = url.hostname or ""
    prefix = "" if is_official(host) else _AZURE_PATH_TAIL.sub("", url.path, count=1)
    url = url._replace(path=f"{prefix}/openai/v1")
    endpoint = _endpoint(settings, url, url_name, "AZURE_OPENAI_API_KEY", entra.model_scope(host))
    return endpoint, deployment


def _deployment_in(url: SplitResult) -> str:
    """Return the deployment that an Azure address names, or "" if it names none."""
    match = re.search(r"/openai/deployments/([^/]+)", url.path)
    return unquote(match[1]) if match else ""


def platform_endpoint(settings: Settings) -> Endpoint:
    """Return the endpoint of Learn's Platform API."""
    url_name = "COURSEBOT_PLATFORM_URL"
    url = checked_url(settings, url_name)
    return _endpoint(settings, url, url_name, "COURSEBOT_PLATFORM_TOKEN", entra.LEARN_SCOPE)


def catalog_setting(settings: Settings) -> str:
    """Return the name of the setting that has the address of the catalog in use."""
    is_platform = settings["COURSEBOT_SOURCE"].lower() == "platform"
    return "COURSEBOT_PLATFORM_URL" if is_platform else "COURSEBOT_CATALOG_URL"


def site_url(settings: Settings, *, for_secret: bool = False) -> str | None:
    """Return the address of Learn's pages, or None if there is no site to ask.

    There is none if the catalog is a saved reply and no site is named. With `for_secret`, an
    address that may not be sent a secret raises ConfigError.
    """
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
    """Return the parts of the URL in a setting. Raise an error if it is not a usable URL."""
    text = settings[name]
    try:
        url = urlsplit(text if "://" in text else f"https://{text}")
        if "@" in url.netloc:
            message = f"{name} holds a user name or password."
            raise ConfigError(message, hint="Remove the part before the @.")
        is_plain = re.fullmatch(r"[!#-;=?-\[\]-~]+", text)  # no spaces, quotes or backslashes
        if is_plain and url.scheme in ("http", "https") and url.hostname and url.port != 0:
            return url
    except ValueError:
        pass
    raise settings.invalid(name, "a URL that starts with https://")


def _endpoint(
    settings: Settings, url: SplitResult, url_name: str, key_name: str, scope: str | None = None
) -> Endpoint:
    """Return the endpoint with its key. If it has none, `scope` allows an Entra ID sign-in."""
    host = url.hostname or ""
    secret = key_for(settings, key_name, url_name)
    why_no_key = "" if secret else _why_no_key(settings, url_name, key_name, host)

    key: Callable[[], str] | None = None
    signs_in = False
    if secret:
        key = _fixed_key(secret, key_name)
    elif scope and _may_sign_in(settings, url_name, key_name, host):
        reason = why_no_key or f"{key_name} is not set."
        key = entra.token_provider(scope, settings.credential, key_name, settings.secrets, reason)
        signs_in = True

    if key and url.scheme == "http" and not is_loopback(host):
        message = f"{url_name} uses http://, which would send your key or token unencrypted."
        raise ConfigError(message, hint="Use https://, or a server on this machine.")
    return Endpoint(
        url=f"{url.scheme}://{url.netloc}{url.path.rstrip('/')}",
        url_name=url_name,
        key_name=key_name,
        key=key,
        signs_in=signs_in,
        why_no_key=why_no_key,
        is_from_shell=settings.origin(url_name) == ENVIRONMENT,
    )


def _fixed_key(secret: str, key_name: str) -> Callable[[], str]:
    """Check the key's characters, and return a function that gives the key."""
    if not re.fullmatch(r"[!-~]+", secret):
        message = f"{key_name} holds a space, a curly quote or another character no key has."
        raise ConfigError(message, hint="Paste it again, with straight quotes or none.")
    return lambda: secret


def _may_sign_in(settings: Settings, url_name: str, key_name: str, host: str) -> bool:
    """Tell whether the host may be sent an Entra ID token."""
    if takes_key(host, key_name):
        return True
    # Someone who has a key for another server did not mean to sign in to this one.
    if settings[key_name]:
        return False
    return not _is_distrusted(settings, url_name, host, key_name)


def _why_no_key(settings: Settings, url_name: str, key_name: str, host: str) -> str:
    """Explain why no key is sent, or return "" if the user has simply set none."""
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
    """Return the error for a setting that is needed and is not set."""
    hint = f"Run coursebot setup, or add {name} to .env. --provider none goes without a model."
    advice = settings.renaming_advice(*AZURE_NAMES) if name in AZURE_NAMES else ""
    return ConfigError(f"{name} is not set. {advice}".strip(), hint=hint)
