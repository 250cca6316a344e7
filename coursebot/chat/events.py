"""What a turn reports, beside the events of the general loop."""

from dataclasses import dataclass

from coursebot.calling.events import Answered, Event
from coursebot.catalog.items import Item
from coursebot.chat.no_model.offer import Offer
from coursebot.common.json_values import Json
from coursebot.common.results import Result


@dataclass(frozen=True)
class ResultShown:
    """A result that coursebot draws itself, such as a plan."""

    result: Result


@dataclass(frozen=True)
class LinksAdded:
    """Links that coursebot shows after an answer that has none of its own."""

    items: dict[int, Item]  # by number
    are_named: bool  # the answer has their titles. If not, they are the search's best.


@dataclass(frozen=True)
class Offered:
    """What the learner may have meant, the likeliest first."""

    offers: tuple[Offer, ...]
    was_declined: bool = False  # it is the one action that the learner has just said no to


@dataclass(frozen=True)
class AnsweredWithOffers(Answered):
    """The last event of a turn with no model."""

    offers: tuple[Offer, ...] = ()

    def to_json(self) -> Json:
        return super().to_json() | {"offers": [offer.to_json() for offer in self.offers]}


TurnEvent = Event | ResultShown | LinksAdded | Offered
