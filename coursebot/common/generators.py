"""Looping over a generator that also returns a value."""

from collections.abc import Generator, Iterator
from typing import Generic, TypeVar

Part = TypeVar("Part")
Value = TypeVar("Value")


class Returning(Generic[Part, Value]):
    """Keeps a generator's return value, which `for` loses. Loop over this, then read `value`."""

    value: Value

    def __init__(self, parts: Generator[Part, None, Value]) -> None:
        self._parts = parts

    def __iter__(self) -> Iterator[Part]:
        self.value = yield from self._parts


def value_of(parts: Generator[Part, None, Value]) -> Value:
    """Run a generator to its end, and return what it returns. What it yields is ignored."""
    returning = Returning(parts)
    for _ in returning:
        pass
    return returning.value
