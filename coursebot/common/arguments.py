"""Arguments that a person, a program or a model gives. All three are validated in one way."""

import re
from typing import Annotated, Any, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, field_validator

from coursebot.common.errors import MAX_ARGUMENT_CHARS, UsageError
from coursebot.common.results import problems
from coursebot.common.text import one_line

MOST_REPEATS = 100  # of one option


def as_phrases(value: Any) -> Any:
    """Tidy a list of texts. Small models send one string in place of a list."""
    if isinstance(value, str):
        value = re.split("[,;\n]", value.strip("[]"))
    if not isinstance(value, list | tuple):
        return value
    phrases = []
    for entry in value:
        if type(entry) is int:  # isinstance would accept True and False too.
            entry = str(entry)
        if isinstance(entry, str):
            entry = one_line(entry).strip('"')
        if entry and entry != "null":
            phrases.append(entry)
    return phrases


Words = Annotated[str, Field(max_length=MAX_ARGUMENT_CHARS)]
Phrases = Annotated[list[Words], Field(max_length=MOST_REPEATS), BeforeValidator(as_phrases)]


# This is the base class for a set of arguments. A docstring here could reach a model's schema.
class Arguments(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True)

    @field_validator("*", mode="before")
    @classmethod
    def _blank_is_null(cls, value: Any) -> Any:
        """Read a blank text or "null" as None. Some assistants send these for an unset argument."""
        if not isinstance(value, str):
            return value
        text = one_line(value)
        return None if text in ("", "null") else text

    @classmethod
    def from_user(cls, **arguments: Any) -> Self:
        """Validate the arguments of a command or a program, as those of a model's call are."""
        try:
            return cls(**arguments)
        except ValidationError as error:
            raise UsageError(f"{problems(error)}.", hint="Correct it and try again.") from None
