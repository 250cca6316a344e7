"""A file as rows: its lines, with their cells where they belong to a table."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from coursebot.common.errors import UsageError

MAX_LINES = 20_000
_LINES_JUDGED = 200  # the first ones decide whether the file is a table
_MOST_LINES_OF_A_ROW = 30
_LIST_ITEM = re.compile(r"\s*(?:[-*+•#]+ |\d+[.)] |\[.?\])")


class Row(NamedTuple):
    """One line of a file, or several lines if a cell in quotes has line breaks."""

    number: int  # of its first line, from 1
    text: str
    cells: list[str]  # empty outside a table


def rows_of(text: str) -> Iterator[Row]:
    """Yield the rows of a text, without the empty ones."""
    lines = re.split(r"\r\n|\r|\n", text, maxsplit=5 * MAX_LINES)
    filled = [line for line in lines if _has_content(line)]
    if len(lines) > 5 * MAX_LINES or len(filled) > MAX_LINES:
        raise UsageError(f"The list has more than {MAX_LINES:,} lines.", hint="Import it in parts.")
    delimiter, width = _delimiter_and_width(filled[:_LINES_JUDGED])
    start = 0
    while start < len(lines):
        length = _lines_in_first_row(lines[start : start + _MOST_LINES_OF_A_ROW], delimiter, width)
        row = "\n".join(lines[start : start + length])
        if _has_content(row):
            yield Row(start + 1, row, _cells_of_row(row, delimiter))
        start += length


def _has_content(text: str) -> bool:
    """Tell whether the text has more than spaces, delimiters and quotes."""
    return bool(text.strip(" \t,;\"'"))


def _delimiter_and_width(lines: list[str]) -> tuple[str, int]:
    """Return a table's delimiter and its number of columns, or ("", 0) if it is no table.

    A file is a table if half of its lines have cells, and most of those have equally many.
    """
    whole_lines = [line for line in lines if line.count('"') % 2 == 0]
    rows = [line for line in whole_lines if not (_LIST_ITEM.match(line) or line.startswith("|"))]
    for delimiter in ("\t", ";", ","):
        cell_counts = [len(_cells(row, delimiter)) for row in rows]
        widths = Counter(count for count in cell_counts if count > 1)
        if not widths:
            continue
        width, rows_of_that_width = widths.most_common(1)[0]
        half_have_cells = 2 * widths.total() >= len(whole_lines)
        most_are_equal = 2 * rows_of_that_width > widths.total()
        is_a_sentence = rows_of_that_width == 1 and all(f"{delimiter} " in row for row in rows)
        if half_have_cells and most_are_equal and not is_a_sentence:
            return delimiter, width
    return "", 0


def _lines_in_first_row(lines: list[str], delimiter: str, width: int) -> int:
    """Return how many lines the first row takes. It takes several if a quoted cell spans them.

    A quote that is not closed where a row would end is only a stray quote.
    """
    if not delimiter:
        return 1
    quotes = 0
    for length, line in enumerate(lines, 1):
        quotes += line.count('"')
        if quotes % 2 == 0:
            is_whole = length == 1 or len(_cells("\n".join(lines[:length]), delimiter)) == width
            return length if is_whole else 1
    return 1


def _cells_of_row(row: str, delimiter: str) -> list[str]:
    """Split a row at the file's delimiter, or else at Markdown's bars or at tabs."""
    if delimiter:
        cells = _cells(row, delimiter)
        if len(cells) > 1:
            return cells
    if _LIST_ITEM.match(row):
        return []
    row = row.strip()
    if "|" in row:
        return re.split(r"(?<!\\)\|", row.strip("|"))
    if "\t" in row:
        return row.split("\t")
    return []


def _cells(row: str, delimiter: str) -> list[str]:
    try:
        return next(csv.reader([row], delimiter=delimiter, skipinitialspace=True), [])
    except csv.Error:  # a cell that is too long for the library, or a stray quote
        return row.split(delimiter)
