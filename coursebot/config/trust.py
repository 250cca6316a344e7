"""Which server may be used at all, and which key belongs to it."""

import re
from typing import NamedTuple
from urllib.parse import urlsplit

from coursebot.common.addresses import is_loopback
from coursebot.common.errors import ConfigError
from coursebot.config.env_file import save_settings
from coursebot.config.settings import CONFIG_FILE, LOCAL_FILE, Settings

_TRUSTED = "COURSEBOT_TRUSTED_HOSTS"


class _KeyRule(NamedTuple):
    url_names: tuple[str, ...]  # the settings that can stand beside the key
    own_hosts: str  # where the key goes if none does


_KEY_RULES = {
    "OPENAI_API_KEY": _KeyRule(
        ("OPENAI_BASE_URL", "OPENAI_API_BASE"), r"([a-z0-9-]+\.)?api\.openai\.com"
    ),
    # Not all of azure.com: anyone can rent a name under cloudapp.azure.com.
    "AZURE_OPENAI_API_KEY": _KeyRule(
        ("AZURE_OPENAI_ENDPOINT",),
        r"[a-z0-9-]+\.(openai|services\.ai|cognitiveservices)\.azure\.(com|us|cn)",
    ),
    "COURSEBOT_PLATFORM_TOKEN": _KeyRule(("COURSEBOT_PLATFORM_URL",), r"learn\.microsoft\.com"),
}


def is_official(host: str) -> bool:
    return any(re.fullmatch(rule.own_hosts, host) for rule in _KEY_RULES.values())


def key_for(settings: Settings, key_name: str, url_name: str) -> str:
    """The first key that belongs to the server which `url_name` names. Empty if none does."""
    rule, server = _KEY_RULES[key_name], _server(settings[url_name])
    for layer in settings.layers.values():
        beside = next((layer[name] for name in rule.url_names if name in layer), None)
        belongs = _server(beside) == server if beside else re.fullmatch(rule.own_hosts, server[1])
        if key_name in layer and belongs:
            return layer[key_name]
    return ""


def require_agreement(settings: Settings, url_name: str) -> None:
    """Call this before any request. Someone else may have written the working directory's .env."""
    host = _server(settings[url_name])[1]
    if settings.origin(url_name) != LOCAL_FILE or is_loopback(host) or is_official(host):
        return
    if any(host in _hosts_in(layer) for layer in settings.layers.values()):
        return
    named = f"The {LOCAL_FILE} sets {url_name} to the host {host}"
    risk = "A model's host gets your questions, your profile and your plan."
    if not (settings.confirm and settings.confirm(f"{named}. {risk} Trust {host} from now on?")):
        hint = f"To agree, run this on a terminal, or set {_TRUSTED}={host} in the environment."
        raise ConfigError(
            f"{named}, and you have not agreed to it. It was sent nothing.", hint=hint
        )
    saved = settings.layers[CONFIG_FILE]
    hosts = ",".join([*_hosts_in(saved), host])
    save_settings(settings.config_file, {_TRUSTED: hosts})
    saved[_TRUSTED] = hosts


def _hosts_in(layer: dict[str, str]) -> list[str]:
    return layer.get(_TRUSTED, "").lower().replace(",", " ").split()


def _server(url: str) -> tuple[str, str, int | None, str]:
    """Scheme, host, port and path. One gateway may serve several providers under its paths."""
    try:
        parts = urlsplit(url if "://" in url else f"https://{url}")
        host = parts.hostname or ""
        return parts.scheme, host, parts.port, "" if is_official(host) else parts.path.rstrip("/")
    except ValueError:
        return "", "", None, url
