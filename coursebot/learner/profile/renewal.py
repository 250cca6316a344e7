"""When a certification expires, from the days on which its exam was passed and renewed.

A renewal is possible in the six months before the expiry, and adds to the expiry day.
"""

from collections.abc import Collection
from datetime import date

from coursebot.catalog import names

_DAYS_IN_A_YEAR = 365
_MONTHS_TO_RENEW = 6


def expiry(code: str, days: Collection[date]) -> date | None:
    """Return the certification's last day. It is None if it has none, or if no day is known."""
    valid_days = names.renewal_days(code)
    if not valid_days:
        return None
    last_day = None
    for day in sorted(days):
        if last_day is None or day > last_day:  # a first pass, or a new one after the expiry
            last_day = _after(day, valid_days)
        elif day >= _first_day_to_renew(last_day):
            last_day = _after(last_day, valid_days)
    return last_day


def can_all_be_true(code: str, days: Collection[date]) -> bool:
    """Tell whether each day after the first can be a renewal, or a pass after the expiry."""
    in_order = sorted(set(days))
    for position in range(1, len(in_order)):
        without_the_day = expiry(code, in_order[:position])
        with_the_day = expiry(code, in_order[: position + 1])
        if with_the_day == without_the_day:
            return False
    return True


def with_day(code: str, days: Collection[date], new_day: date) -> list[date]:
    """Add a day. It corrects the nearest other day, if both cannot be true."""
    others = sorted(set(days) - {new_day}, key=lambda day: abs(day - new_day))
    while not can_all_be_true(code, [*others, new_day]):
        del others[0]
    return sorted([*others, new_day])


def _after(start: date, days: int) -> date:
    """Return the date so many days later. Whole years go by the calendar, for leap days."""
    from dateutil.relativedelta import relativedelta

    years, other_days = divmod(days, _DAYS_IN_A_YEAR)
    end: date = start + relativedelta(years=years, days=other_days)
    return end


def _first_day_to_renew(last_day: date) -> date:
    from dateutil.relativedelta import relativedelta

    first_day: date = last_day - relativedelta(months=_MONTHS_TO_RENEW)
    return first_day
