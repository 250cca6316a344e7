"""Settings from flags, the environment and two .env files, and where each value came from."""

import os
import re
from collections.abc import Callable, Mapping
from copy import copy
from pathlib import Path
from typing import Literal, TypeVar

import platformdirs

from coursebot.common.errors import ConfigError, CoursebotError, UsageError
from coursebot.common.files import expand_home
from coursebot.common.secrets import Secrets
from coursebot.config.entra import Credential
from coursebot.config.env_file import read_env

Provider = Literal["openai", "azure", "none"]
ModelApi = Literal["responses", "chat"]
Choice = TypeVar("Choice", bound=str)

SECRETS = ("OPENAI_API_KEY", "AZURE_OPENAI_API_KEY", "COURSEBOT_PLATFORM_TOKEN")
AZURE_NAMES = ("AZURE_OPENAI_ENDPOINT", "AZURE_OPENAI_API_KEY", "AZURE_OPENAI_DEPLOYMENT")
DEFAULTS = {
    "COURSEBOT_PROVIDER": "",
    "COURSEBOT_MODEL_API": "responses",
    "OPENAI_API_KEY": "",
    "OPENAI_MODEL": "gpt-6-luna",
    "OPENAI_BASE_URL": "https://api.openai.com/v1",
    "OPENAI_API_BASE": "",  # the old name of OPENAI_BASE_URL
    **dict.fromkeys(AZURE_NAMES, ""),
    "COURSEBOT_TEMPERATURE": "",
    "COURSEBOT_TIMEOUT": "60",
    "COURSEBOT_LOCALE": "en-us",
    "COURSEBOT_HOME": "",
    "COURSEBOT_TRUSTED_HOSTS": "",
    "COURSEBOT_TRUSTED_PATHS": "",
    "COURSEBOT_ENCODER": "",
    "COURSEBOT_SOURCE": "auto",
    "COURSEBOT_CATALOG_URL": "https://learn.microsoft.com/api/catalog/",
    "COURSEBOT_SITE_URL": "",
    "COURSEBOT_PLATFORM_URL": "https://learn.microsoft.com/api/v1",
    "COURSEBOT_PLATFORM_TOKEN": "",
    "COURSEBOT_PLATFORM_VERSION": "2023-11-01-preview",
}
# Microsoft's samples use these. They are read only to tell the user our name for each.
_OTHER_NAMES = {
    "AZURE_INFERENCE_ENDPOINT": "AZURE_OPENAI_ENDPOINT",
    "AZURE_INFERENCE_CREDENTIAL": "AZURE_OPENAI_API_KEY",
    "AZURE_OPENAI_KEY": "AZURE_OPENAI_API_KEY",
    "AZURE_OPENAI_DEPLOYMENT_NAME": "AZURE_OPENAI_DEPLOYMENT",
    "AZURE_OPENAI_CHAT_DEPLOYMENT_NAME": "AZURE_OPENAI_DEPLOYMENT",
    "AZURE_OPENAI_CHAT_DEPLOYMENT": "AZURE_OPENAI_DEPLOYMENT",
}
_NAMES = (*DEFAULTS, *_OTHER_NAMES)
# The working directory's .env may have come with someone else's repository.
_NEVER_FROM_LOCAL_FILE = ("COURSEBOT_HOME", "COURSEBOT_TRUSTED_HOSTS", "COURSEBOT_TRUSTED_PATHS")

# These are the layers that a setting can come from. The first has the highest priority.
FLAG = "command line"
ENVIRONMENT = "environment"
LOCAL_FILE = ".env in the working directory"
CONFIG_FILE = ".env in the config folder"


class Settings:
    """All the settings of one run. `settings[name]` gives the value that is in effect."""

    def __init__(
        self,
        *,
        provider: str | None = None,
        model: str | None = None,
        api: str | None = None,
        locale: str | None = None,
        credential: Credential | None = None,
    ) -> None:
        self.credential = credential
        self.secrets = Secrets()
        self.confirm: Callable[[str], bool] | None = None  # set where there is someone to ask
        self.declined_questions: set[str] = set()  # none is asked twice in one run
        self.layers = {FLAG: {}, ENVIRONMENT: _filled(os.environ)}
        self.config_file = self._folder(platformdirs.user_config_path) / ".env"
        if Path(".env").resolve() != self.config_file.resolve():
            self.layers[LOCAL_FILE] = self._read(Path(".env"))
            for name in _NEVER_FROM_LOCAL_FILE:
                self.layers[LOCAL_FILE].pop(name, None)
        self.layers[CONFIG_FILE] = self._read(self.config_file)
        for layer in self.layers.values():
            for name in SECRETS:
                self.secrets.add(layer.get(name, ""))
        self._add_flags(provider, model, api, locale)

    def with_flags(self, **flags: str | None) -> "Settings":
        """Return a copy of the settings with more command-line flags."""
        other = copy(self)
        other.layers = self.layers | {FLAG: dict(self.layers[FLAG])}
        other._add_flags(**flags)
        return other

    def _add_flags(
        self,
        provider: str | None = None,
        model: str | None = None,
        api: str | None = None,
        locale: str | None = None,
    ) -> None:
        flags = {
            "COURSEBOT_PROVIDER": provider,
            "COURSEBOT_MODEL_API": api,
            "COURSEBOT_LOCALE": locale,
        }
        self.layers[FLAG] |= _filled(flags)
        if model:  # The model comes last, because its setting depends on the provider.
            name = "AZURE_OPENAI_DEPLOYMENT" if self.provider == "azure" else "OPENAI_MODEL"
            self.layers[FLAG] |= _filled({name: model})

    def _read(self, path: Path) -> dict[str, str]:
        timeout = self.timeout if path.is_fifo() else 0
        return _filled(read_env(path, _NAMES, timeout))

    def __getitem__(self, name: str) -> str:
        """Return the value with the highest priority, or else the default."""
        origin = self.origin(name)
        return self.layers[origin][name] if origin else DEFAULTS[name]

    def origin(self, name: str) -> str | None:
        """Return the layer that a setting's value comes from, or None if it is not set."""
        for origin, layer in self.layers.items():
            if name in layer:
                return origin
        return None

    def invalid(self, name: str, wanted: str) -> CoursebotError:
        """Return the error for a wrong value. `wanted` describes a right one."""
        value = self.secrets.hide(self[name])
        if self.origin(name) == FLAG:
            return UsageError(f"{value!r} is not valid here.", hint=f"Use {wanted}.")
        message = f"{name} ({self.origin(name)}) cannot be {value!r}."
        return ConfigError(message, hint=f"Set it to {wanted}.")

    def choice(self, name: str, *allowed: Choice) -> Choice:
        """Return a setting's value in lower case. Raise an error if it is not one of `allowed`."""
        value = self[name].lower()
        for option in allowed:
            if option == value:
                return option
        raise self.invalid(name, f"{', '.join(allowed[:-1])} or {allowed[-1]}")

    def number(self, name: str, low: float, high: float) -> float:
        """Return a setting as a number. Raise an error if it is not from `low` to `high`."""
        try:
            value = float(self[name])
            if low <= value <= high:
                return value
        except ValueError:
            pass
        raise self.invalid(name, f"a number from {low:g} to {high:g}")

    @property
    def provider(self) -> Provider:
        """Return the provider that the user chose, or else the one that has settings."""
        if self.origin("COURSEBOT_PROVIDER"):
            return self.choice("COURSEBOT_PROVIDER", "openai", "azure", "none")
        if self.origin("OPENAI_API_KEY") or self.origin("OPENAI_BASE_URL"):
            return "openai"
        if any(self.origin(name) for name in AZURE_NAMES):
            return "azure"
        return "openai" if self.origin("OPENAI_API_BASE") else "none"

    @property
    def misnamed_warning(self) -> str | None:
        """Return a warning if the only model settings have names that we do not read."""
        advice = self.renaming_advice(*AZURE_NAMES)
        if self.provider != "none" or self.origin("COURSEBOT_PROVIDER") or not advice:
            return None
        return f"{advice} Azure needs {', '.join(AZURE_NAMES)}."

    def renaming_advice(self, *wanted: str) -> str:
        """Say which wanted settings are set only under another name. Return "" if none is."""
        sentences = []
        for other, ours in _OTHER_NAMES.items():
            if ours in wanted and self.origin(other) and not self.origin(ours):
                sentences.append(f"{other} is set, but is not used: our name for it is {ours}.")
        return " ".join(sentences)

    @property
    def timeout(self) -> float:
        return self.number("COURSEBOT_TIMEOUT", 0.1, 86400)

    @property
    def locale(self) -> str:
        locale = self["COURSEBOT_LOCALE"].lower().replace("_", "-")
        if not re.fullmatch(r"[a-z]{2,3}(-[a-z0-9]{2,4}){1,2}", locale):
            raise self.invalid("COURSEBOT_LOCALE", "a language and region, such as de-de or ja-jp")
        return locale

    @property
    def cache_folder(self) -> Path:
        return self._folder(platformdirs.user_cache_path)

    @property
    def data_folder(self) -> Path:
        return self._folder(platformdirs.user_data_path)

    def _folder(self, platform_folder: Callable[..., Path]) -> Path:
        home = self["COURSEBOT_HOME"]
        return expand_home(home) if home else platform_folder("coursebot", appauthor=False)


def _filled(values: Mapping[str, str | None]) -> dict[str, str]:
    """Return the settings that have our names, without blank values and <placeholders>."""
    filled = {}
    for name in _NAMES:
        value = (values.get(name) or "").strip()
        is_placeholder = value.startswith("<") and value.endswith(">")
        if value and not is_placeholder:
            filled[name] = value
    return filled
