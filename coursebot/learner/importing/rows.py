"""A file as rows: its lines, with their cells where they belong to a table."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from coursebot.common.errors import UsageError

MAX_LINES = 20_000
_LINES_JUDGED, _MOST_LINES_OF_A_ROW = 200, 30
_LIST_ITEM = re.compile(r"\s*(?:[-*+•#]+ |\d+[.)] |\[.?\])")


class Row(NamedTuple):
    number: int  # of its first line, from 1
    text: str
    cells: list[str]  # empty outside a table


def rows_of(text: str) -> Iterator[Row]:
    """Without empty lines. A cell in quotes may have line breaks."""
    lines = re.split(r"\r\n|\r|\n", text, maxsplit=5 * MAX_LINES)
    filled = [line for line in lines if line.strip(" \t,;\"'")]
    if len(lines) > 5 * MAX_LINES or len(filled) > MAX_LINES:
        raise UsageError(f"The list has more than {MAX_LINES:,} lines.", hint="Import it in parts.")
    delimiter, width = _delimiter_and_width(filled[:_LINES_JUDGED])
    at = 0
    while at < len(lines):
        length = _length_of_row(lines[at : at + _MOST_LINES_OF_A_ROW], delimiter, width)
        row = "\n".join(lines[at : at + length])
        if row.strip(" \t,;\"'"):
            yield Row(at + 1, row, _cells_of_row(row, delimiter))
        at += length


def _delimiter_and_width(lines: list[str]) -> tuple[str, int]:
    """A file is a table if half its lines have cells, mostly equally many. If not: ("", 0)."""
    whole = [line for line in lines if line.count('"') % 2 == 0]
    rows = [line for line in whole if not (_LIST_ITEM.match(line) or line.startswith("|"))]
    for delimiter in "\t;,":
        widths = Counter(w for line in rows if (w := len(_cells(line, delimiter))) > 1)
        for width, times in widths.most_common(1):
            is_a_sentence = times == 1 and all(f"{delimiter} " in row for row in rows)
            if (
                2 * widths.total() >= len(whole)
                and 2 * times > widths.total()
                and not is_a_sentence
            ):
                return delimiter, width
    return "", 0


def _length_of_row(lines: list[str], delimiter: str, width: int) -> int:
    """A quote that is not closed where a row would end is only a stray quote."""
    quotes = 0
    for length, line in enumerate(lines if delimiter else [], 1):
        if (quotes := quotes + line.count('"')) % 2 == 0:
            is_whole = length == 1 or len(_cells("\n".join(lines[:length]), delimiter)) == width
            return length if is_whole else 1
    return 1


def _cells_of_row(row: str, delimiter: str) -> list[str]:
    if delimiter and len(cells := _cells(row, delimiter)) > 1:
        return cells
    if "|" in row and not _LIST_ITEM.match(row):
        return re.split(r"(?<!\\)\|", row.strip().strip("|"))
    return row.strip().split("\t") if "\t" in row.strip() and not _LIST_ITEM.match(row) else []


def _cells(row: str, delimiter: str) -> list[str]:
    try:
        return next(csv.reader([row], delimiter=delimiter, skipinitialspace=True), [])
    except csv.Error:  # a cell that is too long for the library, or a stray quote
        return row.split(delimiter)
