"""A module's list of units, and one unit's lesson. Any failure gives the link to Learn."""

from coursebot.catalog.items import Item, as_item
from coursebot.catalog.page_text import Unit
from coursebot.catalog.records import Record
from coursebot.catalog.site import PageUnavailable, Site
from coursebot.catalog.unit_text import UnitKind
from coursebot.common.errors import ServiceError, UsageError
from coursebot.common.results import Result
from coursebot.common.text import count

_ONLY_ON_LEARN = {
    "exercise": "This is an exercise. Do it on Learn, which alone can mark it.",
    "knowledge_check": "This is a knowledge check. Answer it on Learn, which alone can mark it.",
}


class NotReadable(ServiceError):
    """A page cannot be shown here. The learner can still open it in a browser."""

    def __init__(self, title: str, url: str, reason: str) -> None:
        super().__init__(f"{title} cannot be read here. {reason}", hint=f"Read it on Learn: {url}")
        self.url = url


class ModuleUnits(Result):
    uid: str
    title: str
    url: str
    minutes: int | None
    units: list[Unit]

    def unit(self, number: int) -> Unit:
        if not 1 <= number <= len(self.units):
            message = (
                f"There is no unit {number}: {self.title} has {count(len(self.units), 'unit')}."
            )
            raise UsageError(message, hint=f"Use a number from 1 to {len(self.units)}.")
        return self.units[number - 1]

    def as_item(self) -> Item:
        return Item(uid=self.uid, title=self.title, url=self.url, minutes=self.minutes)


class Lesson(Result):
    title: str
    url: str
    minutes: int | None
    number: int
    unit_count: int
    kind: UnitKind
    module: Item
    notes: list[str]
    text: str  # Markdown. It is Microsoft's, so it is never exported.

    @property
    def place_in_words(self) -> str:
        return f"Unit {self.number} of {self.unit_count}"


def units_of(module: Record, site: Site) -> ModuleUnits:
    """Return the units that a module's page lists. None of them is fetched."""
    try:
        page = site.module_page(module, insist=True)
    except PageUnavailable as error:
        raise NotReadable(module.title, module.url, error.message) from None
    if not page.units:
        raise NotReadable(module.title, module.url, "Its page lists no units.")
    item = as_item(module)
    return ModuleUnits(
        uid=item.uid, title=item.title, url=item.url, minutes=item.minutes, units=page.units
    )


def lesson_of(module: ModuleUnits, number: int, site: Site) -> Lesson:
    """Return the lesson of one unit, from the cache or from Learn."""
    unit = module.unit(number)
    try:
        page = site.unit_page(unit)
    except PageUnavailable as error:
        raise NotReadable(f"Unit {number} ({unit.title})", unit.url, error.message) from None
    note = _ONLY_ON_LEARN.get(page.kind)
    return Lesson(
        title=page.title,
        url=unit.url,
        minutes=page.minutes,
        number=number,
        unit_count=len(module.units),
        kind=page.kind,
        module=module.as_item(),
        notes=[note] if note else [],
        text=page.text,
    )
