"""Which server or file may be used at all, and which key belongs to a server."""

import os
import re
from typing import NamedTuple
from urllib.parse import urlsplit

from coursebot.common.addresses import is_loopback
from coursebot.common.errors import ConfigError
from coursebot.common.files import expand_home
from coursebot.config.env_file import save_settings
from coursebot.config.settings import CONFIG_FILE, LOCAL_FILE, Settings

_TRUSTED_HOSTS = "COURSEBOT_TRUSTED_HOSTS"
_TRUSTED_PATHS = "COURSEBOT_TRUSTED_PATHS"
# Anyone can create an Azure resource, so Azure's hosts are not among these.
_OWNED_BY_OPENAI_OR_MICROSOFT = r"([a-z0-9-]+\.)?api\.openai\.com|learn\.microsoft\.com"
_RISK_OF_A_MODEL = "It would get your questions, your profile and your plan."
_RISK_OF_AZURE = f"{_RISK_OF_A_MODEL} It may get your Azure key or your Entra token too."
_RISK_OF_A_CATALOG = "Its titles and links would be shown as those of Microsoft Learn."
_RISKS = {
    "OPENAI_BASE_URL": _RISK_OF_A_MODEL,
    "OPENAI_API_BASE": _RISK_OF_A_MODEL,
    "AZURE_OPENAI_ENDPOINT": _RISK_OF_AZURE,
    "COURSEBOT_CATALOG_URL": _RISK_OF_A_CATALOG,
    "COURSEBOT_PLATFORM_URL": _RISK_OF_A_CATALOG,
    "COURSEBOT_SITE_URL": _RISK_OF_A_CATALOG,
    "COURSEBOT_ENCODER": "Its files would be read as the sentence encoder.",
}


class _Server(NamedTuple):
    scheme: str
    host: str
    port: int | None
    path: str


class _KeyRule(NamedTuple):
    url_names: tuple[str, ...]  # the settings that can name a server in the key's own layer
    own_hosts: str  # a pattern for the hosts that get the key if its layer names no server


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
    """Tell whether OpenAI or Microsoft runs the host. An Azure resource may be a stranger's."""
    return any(takes_key(host, key_name) for key_name in _KEY_RULES)


def takes_key(host: str, key_name: str) -> bool:
    """Tell whether the host belongs to the service that issues this kind of key."""
    return bool(re.fullmatch(_KEY_RULES[key_name].own_hosts, host))


def _has_one_owner(host: str) -> bool:
    """Tell whether nobody but OpenAI or Microsoft can own the host."""
    return bool(re.fullmatch(_OWNED_BY_OPENAI_OR_MICROSOFT, host))


def key_for(settings: Settings, key_name: str, url_name: str) -> str:
    """Return the first key that belongs to the server in `url_name`, or "" if none does."""
    server = _server(settings[url_name])
    for layer in settings.layers.values():
        if key_name in layer and _key_belongs_to(server, key_name, layer):
            return layer[key_name]
    return ""


def _key_belongs_to(server: _Server, key_name: str, layer: dict[str, str]) -> bool:
    """Tell whether a layer's key is meant for the server.

    A key is meant for the server that its own layer names, or else for the service that issues it.
    """
    for url_name in _KEY_RULES[key_name].url_names:
        if layer.get(url_name):
            return _server(layer[url_name]) == server
    return takes_key(server.host, key_name)


def require_agreement(settings: Settings, url_name: str) -> None:
    """Make sure that the learner agrees to the host of a setting, before it is sent anything.

    Only the working directory's .env needs this, because someone else may have written it.
    """
    host = _server(settings[url_name]).host
    if settings.origin(url_name) != LOCAL_FILE or is_loopback(host) or _has_one_owner(host):
        return
    for layer in settings.layers.values():
        trusted_hosts = layer.get(_TRUSTED_HOSTS, "").lower().replace(",", " ").split()
        if host in trusted_hosts:
            return
    if "," in host:  # It would be remembered as two hosts.
        raise settings.invalid(url_name, "a URL with one host")
    _ask(settings, url_name, f"the host {host}", f"{_TRUSTED_HOSTS}={host}")
    _remember(settings, _TRUSTED_HOSTS, host, separator=",")


def require_agreement_to_path(settings: Settings, path_name: str) -> None:
    """Make sure that the learner agrees to the file or folder of a setting, before it is opened."""
    if settings.origin(path_name) != LOCAL_FILE:
        return
    # Path.resolve would open the path. On Windows, that can reach another machine.
    path = os.path.abspath(expand_home(settings[path_name]))  # noqa: PTH100
    for layer in settings.layers.values():
        if path in layer.get(_TRUSTED_PATHS, "").split(os.pathsep):
            return
    if os.pathsep in path:  # It would be remembered as two paths.
        message = f"The {LOCAL_FILE} sets {path_name} to {path}, which has {os.pathsep!r} in it."
        hint = f"Such a path cannot be listed as trusted. Set {path_name} in the environment."
        raise ConfigError(message, hint=hint)
    _ask(settings, path_name, f"the path {path}", f"{_TRUSTED_PATHS}={path}")
    _remember(settings, _TRUSTED_PATHS, path, separator=os.pathsep)


def _ask(settings: Settings, name: str, target: str, agreeing_setting: str) -> None:
    """Ask for the learner's yes, and raise ConfigError without it."""
    situation = f"The {LOCAL_FILE} sets {name} to {target}"
    question = f"{situation}. {_RISKS[name]} Trust it from now on?"
    was_declined = question in settings.declined_questions
    if was_declined or not (settings.confirm and settings.confirm(question)):
        settings.declined_questions.add(question)
        message = f"{situation}, and you have not agreed to it. It was not used."
        hint = (
            "To agree, start coursebot again on a terminal, "
            f"or set {agreeing_setting} in the environment."
        )
        raise ConfigError(message, hint=hint)


def _remember(settings: Settings, list_name: str, entry: str, *, separator: str) -> None:
    """Add an entry to a list of trusted hosts or paths in the config folder's .env."""
    saved = settings.layers[CONFIG_FILE]
    entries = f"{saved[list_name]}{separator}{entry}" if list_name in saved else entry
    save_settings(settings.config_file, {list_name: entries})
    saved[list_name] = entries


def _server(url: str) -> _Server:
    """Return the parts of a URL that identify its server."""
    try:
        parts = urlsplit(url if "://" in url else f"https://{url}")
        host = parts.hostname or ""
        # The path counts on other hosts, because one gateway may serve several providers.
        path = "" if is_official(host) else parts.path.rstrip("/")
        return _Server(parts.scheme, host, parts.port, path)
    except ValueError:
        return _Server(scheme="", host="", port=None, path=url)
