"""The base of typed results, and the one place where results become JSON."""

import dataclasses
from typing import Any

from pydantic import BaseModel, ConfigDict

from coursebot.common.text import Json


class Result(BaseModel):
    """A field that has a default value is in the JSON only when it has another value."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    def to_json(self) -> Json:
        return self.model_dump(mode="json", exclude_defaults=True)


def models_as_json(value: Any) -> Any:
    """Copy `value`, replacing each Pydantic model and dataclass in it with a dict."""
    if isinstance(value, Result):
        return value.to_json()
    if isinstance(value, BaseModel):
        return value.model_dump(mode="json")
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        value = dataclasses.asdict(value)
    if isinstance(value, dict):
        return {key: models_as_json(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [models_as_json(item) for item in value]
    return value
