"""Reading a column of dates that a spreadsheet has written in its own format."""

import contextlib
import re
from collections.abc import Iterable
from datetime import date, datetime
from typing import Literal

from coursebot.common.dates import FIRST_YEAR, MONTH

_Order = Literal["day first", "month first", "year first"]
_LONGEST_DATE = 60  # characters
_NUMBERS = re.compile(r"(\d{4}|\d\d?)[-/. ]+(\d\d?)[-/. ]+(\d{4}|\d\d?)\.?(?:[ ,T]+\d\d?:\d\d.*)?")


def read_date_column(cells: Iterable[str]) -> dict[str, list[date]]:
    """Return the days that each cell can mean: none, one, or several if its order is unknown.

    One cell such as 25/03/2026 settles the order for the others, unless a cell contradicts it.
    """
    texts = {cell: " ".join(cell.split()).lstrip("'")[:_LONGEST_DATE] for cell in cells}
    days = {cell: _with_clear_order(text) for cell, text in texts.items()}
    by_order = {cell: _in_each_order(text) for cell, text in texts.items() if not days[cell]}
    possible = [set(readings) for readings in by_order.values() if readings]
    common_orders = set.intersection(*possible) if possible else set()
    for cell, readings in by_order.items():
        orders = common_orders or set(readings)
        days[cell] = sorted({day for order, day in readings.items() if order in orders})
    return days


def _with_clear_order(text: str) -> list[date]:
    """Read a date that starts with its full year or names its month. Return one day or none."""
    from dateutil.parser import parse

    starts_with_year = re.match(r"\d{4}(?:\D|\d{4}$)", text)
    if not (starts_with_year or re.search(MONTH, text.lower())):
        return []
    # A part that the text lacks is taken from the default, so two defaults reveal it.
    defaults = [datetime(FIRST_YEAR, 1, 1), datetime(FIRST_YEAR + 4, 3, 2)]
    try:
        days = {parse(text, default=default, ignoretz=True).date() for default in defaults}
    except (ValueError, ArithmeticError):
        return []
    return list(days) if len(days) == 1 else []


def _in_each_order(text: str) -> dict[_Order, date]:
    """Read three numbers in each order that gives a day of the calendar."""
    numbers = _NUMBERS.fullmatch(text)
    if not numbers:
        return {}
    first, second, third = map(int, numbers.groups())
    has_short_year = len(numbers[3]) <= 2
    year = FIRST_YEAR + third if has_short_year else third
    parts: dict[_Order, tuple[int, int, int]] = {
        "day first": (year, second, first),
        "month first": (year, first, second),
    }
    may_start_with_year = len(numbers[1]) == 2 and FIRST_YEAR + first <= date.today().year
    if has_short_year and may_start_with_year:
        parts["year first"] = (FIRST_YEAR + first, second, third)
    days = {}
    for order, year_month_day in parts.items():
        with contextlib.suppress(ValueError):
            days[order] = date(*year_month_day)
    return days
