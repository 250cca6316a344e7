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
    phrases = re.split("[,;\n]", value.strip("[]")) if isinstance(value, str) else value
    if not isinstance(phrases, list | tuple):
        return value
    texts = (str(each) if type(each) is int else each for each in phrases)
    tidy = (one_line(each).strip('"') if isinstance(each, str) else each for each in texts)
    return [phrase for phrase in tidy if phrase and phrase != "null"]


Words = Annotated[str, Field(max_length=MAX_ARGUMENT_CHARS)]
Phrases = Annotated[list[Words], Field(max_length=MOST_REPEATS), BeforeValidator(as_phrases)]


class Arguments(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True)

    @field_validator("*", mode="before")
    @classmethod
    def _blank_is_null(cls, value: Any) -> Any:
        """Some assistants send the word "null" for an argument that is not set."""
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
