"""Entra ID sign-in, through the optional azure-identity package."""

import os
import re
import time
from collections.abc import Callable
from typing import Any, Protocol

from coursebot.common.errors import ConfigError
from coursebot.common.secrets import Secrets
from coursebot.common.text import one_line, shorten

AZURE_OPENAI_SCOPE = "https://ai.azure.com/.default"
LEARN_SCOPE = "https://learn.microsoft.com/.default"
_RENEW_SECONDS_EARLY = 300


class Credential(Protocol):
    """What every azure-identity credential offers."""

    def get_token(self, *scopes: str) -> Any: ...


def model_scope(host: str) -> str:
    """Return the token scope for a model's host. Azure's national clouds have their own."""
    cloud = re.search(r"\.azure(?:-api)?\.(us|cn)$", host)
    return f"https://cognitiveservices.azure.{cloud[1]}/.default" if cloud else AZURE_OPENAI_SCOPE


def app_is_configured() -> bool:
    """Tell whether the environment names an app registration or a managed identity."""
    return bool(os.environ.get("AZURE_CLIENT_ID", "").strip())


def token_provider(
    scope: str, credential: Credential | None, key_name: str, secrets: Secrets, why_no_key: str
) -> Callable[[], str]:
    """Return a function that gives a valid token, and renews it before it expires.

    `key_name` is the setting with which the user can avoid the sign-in.
    """
    access: Any = None

    def token() -> str:
        nonlocal access, credential
        if access is None or access.expires_on - time.time() < _RENEW_SECONDS_EARLY:
            secrets.add(os.environ.get("AZURE_CLIENT_SECRET", ""))
            try:
                credential = credential or _default_credential()
                access = credential.get_token(scope)
            except ImportError:
                raise ConfigError(
                    f"{why_no_key} Entra ID sign-in needs azure-identity.",
                    hint=f'Set {key_name}, or run pip install ".[entra]" in the coursebot folder '
                    "(with pipx: pipx inject coursebot azure-identity).",
                ) from None
            except Exception as error:  # Each kind of credential raises its own kind of error.
                reason = secrets.hide(one_line(str(error)))
                raise ConfigError(
                    f"Entra ID sign-in failed: {shorten(reason, 300)}",
                    hint="Run az login, or set AZURE_TENANT_ID, AZURE_CLIENT_ID and "
                    f"AZURE_CLIENT_SECRET in the environment, or set {key_name}. {why_no_key}",
                ) from None
            secrets.add(access.token)
        return str(access.token)

    return token


def _default_credential() -> Credential:
    import logging

    from azure.identity import DefaultAzureCredential

    # Otherwise it prints a page of its own above our error.
    logging.getLogger("azure.identity").addHandler(logging.NullHandler())
    credential: Credential = DefaultAzureCredential()
    return credential
