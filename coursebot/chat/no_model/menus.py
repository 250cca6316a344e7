"""The two menus: a short one for a line that seems to ask for an action, and the whole one."""

from collections.abc import Iterable
from itertools import islice

from coursebot.actions.session import Session
from coursebot.chat.no_model.line import Line
from coursebot.chat.no_model.offer import Offer
from coursebot.chat.no_model.offers import OFFERS, search_offer
from coursebot.chat.no_model.situation import Situation

_SHORT = 4  # offers, beside the search
_FOR_ONE_ACTION = 2
_PLACE_OF_A_SUBJECTS_SEARCH = 2  # from 0
_UNLIKELY = 0.05  # an action with a lower score gets no offer
_WHOLE_MENU = (
    "new_search",
    "more",
    "refine",
    "item",
    "read",
    "open",
    "careers",
    "liking",
    "plan",
    "save",
    "status",
    "whole_plan",
    "finished",
    "not_finished",
    "change_plan",
    "plan_items",
    "calendar",
    "exam",
    "ready",
    "rate",
    "exam_result",
    "import",
    "profile",
    "undo",
)


def short_menu(line: Line, *, was_searched: bool = False) -> tuple[Offer, ...]:
    """Return the likeliest offers, and a search. After a failed search, it is for other words."""
    now = Situation(line)
    likely = [name for name in line.likeliest_actions if line.scores[name] >= _UNLIKELY]
    names = [name for name in [line.example_of or "", *likely] if name in OFFERS]
    offers = _distinct(
        offer for name in names for offer in islice(OFFERS[name](now), _FOR_ONE_ACTION)
    )
    usual = ["save", "status"] if now.saved_plan or now.draft else ["careers"]
    offers = offers or _distinct(offer for name in usual for offer in OFFERS[name](now))
    offers = offers[:_SHORT]
    if was_searched:
        search = next(OFFERS["new_search"](now))
    else:
        search = search_offer("Search for these words", line.as_search())
    offers.insert(_PLACE_OF_A_SUBJECTS_SEARCH if line.subjects else len(offers), search)
    return tuple(offers)


def whole_menu(session: Session) -> tuple[Offer, ...]:
    """Return one offer for each thing that can be done now."""
    now = Situation(Line("", session), is_general=True)
    return tuple(_distinct(offer for name in _WHOLE_MENU for offer in OFFERS[name](now)))


def _distinct(offers: Iterable[Offer]) -> list[Offer]:
    return list({offer.title: offer for offer in offers}.values())
