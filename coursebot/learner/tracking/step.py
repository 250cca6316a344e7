"""A step of the plan, such as booking the exam, as an entry of a numbered list."""

from coursebot.catalog.items import Item, Link

_UID_PREFIX = "step:"


# It has a number like any item, but it is not in the catalog.
class Step(Item):
    @classmethod
    def of(cls, task: Link) -> "Step":
        return cls(uid=_UID_PREFIX + task.title, title=task.title, url=task.url, minutes=None)


def restore_step(item: Item) -> Item:
    """Return the item as a Step if it was made from one, and otherwise as it is.

    A stored list keeps only each item's fields, so only the uid tells which were steps.
    """
    if item.uid.startswith(_UID_PREFIX):
        return Step(**dict(item))
    return item
