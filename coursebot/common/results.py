"""Pydantic models as results: their base class, their JSON, and their errors in words."""

import dataclasses
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, ConfigDict, Field, GetPydanticSchema, ValidationError
from pydantic_core import core_schema

from coursebot.common.json_values import Json
from coursebot.common.text import shorten

T = TypeVar("T")
# A field of a result that is for our own code. It is not validated, and is not in the JSON.
Internal = Annotated[T, GetPydanticSchema(lambda *_: core_schema.any_schema()), Field(exclude=True)]


class Result(BaseModel):
    """A field that has a default value is in the JSON only when it has another value."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    @property
    def is_empty(self) -> bool:
        """Tell whether nothing was found. A model may then try once more."""
        return False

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


def problems(error: ValidationError) -> str:
    """Describe what was wrong, in words short enough for a model or a terminal."""

    def describe(problem: Any) -> str:
        where = shorten(".".join(map(str, problem["loc"])), 60)
        what: str = problem["msg"].removeprefix("Value error, ")
        if problem["type"] == "string_too_long":
            what = f"It is too long: the limit is {problem['ctx']['max_length']:,} characters"
        return f"{where}: {what}" if where else what

    return "; ".join(describe(problem) for problem in error.errors()[:5])
