"""The facts that search needs of every record at once. The index stores each as one array."""

import math
from array import array
from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import date

from coursebot.catalog import words
from coursebot.catalog.index import rarity
from coursebot.catalog.records import Record

UNKNOWN = math.nan


def _day_number(day: str | None) -> float:
    return date.fromisoformat(day).toordinal() if day else UNKNOWN


COLUMNS: dict[str, Callable[[Record], float]] = {
    "minutes": lambda record: record.minutes or UNKNOWN,
    "popularity": lambda record: UNKNOWN if record.popularity is None else record.popularity,
    "introductory": lambda record: record.is_introductory,
    "roles": lambda record: len(record.roles),
    "exams": lambda record: len(record.exams),
    "last day": lambda record: _day_number(record.retires),
    "updated": lambda record: _day_number(record.updated),
}


def columns_of(
    records: Sequence[Record], frequencies: Mapping[str, int]
) -> Iterator[tuple[str, bytes]]:
    """Yield each column's name and content. `frequencies` counts the records that hold a stem."""

    def rarity_of_title(record: Record) -> float:
        stems = set(words.stems(record.original_title)) - words.PLAIN
        return math.fsum(rarity(frequencies.get(stem, 0), len(records)) for stem in stems)

    columns = COLUMNS | {"title rarity": rarity_of_title}
    for name, value_of in columns.items():
        values = [value_of(record) for record in records]
        yield name, array("f", values).tobytes()
