"""An offer: one thing that the learner can do now."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import Enum, auto

from coursebot.actions.action import Action
from coursebot.common.json_values import Json


class Form(Enum):
    """The questions that complete an offer. `ui/forms.py` asks them."""

    SEARCH = auto()
    NARROW = auto()
    DETAILS = auto()
    OPEN = auto()
    READ = auto()
    CAREERS = auto()
    PLAN = auto()
    PLAN_TIMES = auto()
    PLAN_ITEMS = auto()
    ADD = auto()
    SKIP = auto()
    FIRST = auto()
    FINISHED = auto()
    NOT_FINISHED = auto()
    EXAM_RESULT = auto()
    BOOKED = auto()
    SCORE = auto()
    PASSED = auto()
    FAILED = auto()
    READINESS = auto()
    RATE = auto()
    IMPORT = auto()
    PROFILE = auto()
    EXPORT = auto()


@dataclass(frozen=True)
class Offer:
    """One entry of a menu, with the command and the action that carry it out."""

    title: str
    command: str  # as it is typed after a slash. A word in capitals is for the learner to fill in.
    action: Action | None = None  # None if it cannot run without its form
    form: Form | None = None
    refs: tuple[str, ...] = ()  # the exams, numbers or goals that the form starts with

    def to_json(self) -> Json:
        return {"title": self.title, "command": f"/{self.command}"}


Offers = Iterator[Offer]
FillIn = Callable[[Offer], Action | None]


def as_it_is(offer: Offer) -> Action | None:
    """Return the offer's action without showing its form, for when there is nobody to ask."""
    return offer.action
