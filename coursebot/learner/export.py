"""A plan as an iCalendar file."""

import uuid
from datetime import UTC, datetime, timedelta
from pathlib import Path

from coursebot.common.errors import UsageError
from coursebot.common.files import replace_file
from coursebot.common.text import duration
from coursebot.learner.plan import Plan


def write_calendar(plan: Plan, path: Path) -> int:
    """One all-week event for each item. Returns how many."""
    from icalendar import Calendar, Event

    calendar = Calendar()
    calendar.add("prodid", "-//coursebot//study plan//EN")
    calendar.add("version", "2.0")
    for week in plan.weeks:
        start = week.start
        for item in week.items:
            event = Event()
            # No date goes into the id, so importing a changed plan moves its events.
            identity = uuid.uuid5(uuid.NAMESPACE_URL, f"{plan.goal.casefold()} {item.uid}")
            event.add("uid", f"{identity}@coursebot")
            event.add("dtstamp", datetime.now(UTC))
            event.add("dtstart", start)
            event.add("dtend", start + timedelta(weeks=1))
            event.add("summary", item.title)
            event.add("description", f"{plan.goal}\nTime: {duration(item.minutes)}\n{item.url}")
            event.add("url", item.url)
            event.add("transp", "TRANSPARENT")
            calendar.add_component(event)
    if not calendar.subcomponents:
        return 0

    hint = "Name a file in a folder that exists and has room, such as plan.ics."
    try:
        path = path.expanduser()
        if path.exists() and not path.is_file():
            raise UsageError(f"{path} is not a plain file.", hint=hint)
        replace_file(path, calendar.to_ical())
    except OSError as error:
        raise UsageError(f"Cannot write {path}: {error.strerror}.", hint=hint) from None
    return len(calendar.subcomponents)
