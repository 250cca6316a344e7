"""A tool's field must say what type its values have."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal

import pytest
from pydantic import Field, JsonValue, create_model

from coursebot import Tool, UsageError

UNTYPED = [
    *(Any, object, JsonValue, Any | None, int | Any, Annotated[Any, Field(description="A value")]),
    *(list, set, tuple, Sequence, list | None, list[Any], list[list], tuple[Any, ...], dict),
    create_model("Inner", value=(Any, ...)),
]


@pytest.mark.parametrize("strict", [True, False])
@pytest.mark.parametrize("annotation", UNTYPED, ids=str)
def test_an_untyped_field_is_refused_by_name(annotation, strict):
    tool = create_model("Note", __base__=Tool, payload=(annotation, ...))
    with pytest.raises(UsageError, match=r"The field Note\.payload"):
        tool.definition(strict=strict)


@pytest.mark.parametrize("annotation", [list[str], set[int], Literal["a", 1], int | str | None])
def test_a_typed_field_is_described(annotation):
    tool = create_model("Note", __base__=Tool, payload=(annotation, ...))
    assert tool.definition()["parameters"]["properties"]["payload"]
