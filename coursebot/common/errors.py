"""Errors that say what happened and what to do. Each class carries its exit code."""

from coursebot.common.text import clean


class CoursebotError(Exception):
    """The base of every error that coursebot raises on purpose."""

    exit_code = 1

    def __init__(self, message: str, *, hint: str) -> None:
        super().__init__(clean(message))
        self.hint = clean(hint)

    @property
    def message(self) -> str:
        return str(self)


class ServiceError(CoursebotError):
    """A model or catalog service failed."""


class UsageError(CoursebotError):
    """The input is wrong. Raised in a tool, it goes back to the model as that call's result."""

    exit_code = 2


class ConfigError(CoursebotError):
    """A setting, key, model name or stored file is wrong."""

    exit_code = 3


class NeedsModel(ConfigError):
    def __init__(self) -> None:
        hint = "Run coursebot setup, or set OPENAI_API_KEY."
        super().__init__("Your own tools need a model.", hint=hint)


class ContextFull(ServiceError):
    """The conversation no longer fits in the model."""


class NotFound(CoursebotError):
    """A reference names no catalog item, or several."""
