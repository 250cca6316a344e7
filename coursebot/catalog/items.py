"""The things that get a number in a list, and the results that have such a list."""

from collections.abc import Collection, Sequence
from typing import Annotated

from pydantic import Field

from coursebot.catalog.records import Course, Record
from coursebot.common.results import Result

# Items are read back from files too, so these values have limits.
Minutes = Annotated[int, Field(ge=0, le=10**7)]
Url = Annotated[str, Field(pattern=r"^https://[^\s\x00-\x1f\x7f-\x9f]+$")]


class Link(Result):
    title: str
    url: Url


# One entry of a numbered list or of a plan.
class Item(Result):
    uid: str
    title: str
    url: Url
    minutes: Minutes | None
    our_choice_for: str | None = None  # the skill group, if Microsoft does not list it for the exam
    goal: str | None = None  # the name of the plan's goal that it serves

    def ticked(self, finished: Collection[str]) -> "Ticked":
        """Return this item with `done`, which is true if its uid is among the finished ones."""
        return Ticked(**dict(self), done=self.uid in finished)


# An item, and whether the learner has finished it.
class Ticked(Item):
    done: bool


class Listing(Result):
    """A result that can be shown."""

    def numbered(self) -> Sequence[Item]:
        """Return the items that get a number when the result is shown, in order."""
        raise NotImplementedError

    def linked(self) -> Sequence[Item]:
        """Return the items that an answer may link to, with or without a number."""
        return self.numbered()


def as_item(page: Course | Record | Item, our_choice_for: str | None = None) -> Item:
    return Item(
        uid=page.uid,
        title=page.title,
        url=page.url,
        minutes=page.minutes,
        our_choice_for=our_choice_for,
    )


def total_minutes(items: Sequence[Item]) -> int:
    return sum(item.minutes or 0 for item in items)
