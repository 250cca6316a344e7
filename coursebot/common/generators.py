"""Looping over a generator that also returns a value."""

from collections.abc import Generator, Iterator
from typing import Generic, TypeVar

Part = TypeVar("Part")
Value = TypeVar("Value")


class Returning(Generic[Part, Value]):
    """A `for` loop loses what a generator returns. Loop over this, and then read `value`."""

    value: Value

    def __init__(self, parts: Generator[Part, None, Value]) -> None:
        self._parts = parts

    def __iter__(self) -> Iterator[Part]:
        self.value = yield from self._parts


def value_of(parts: Generator[Part, None, Value]) -> Value:
    for _ in (returning := Returning(parts)):
        pass
    return returning.value
