"""The two menus: a short one for a line that seems to ask for an action, and the whole one."""

from collections.abc import Iterable
from itertools import islice

from coursebot.actions.session import Session
from coursebot.chat.no_model.finding_offers import search_offer
from coursebot.chat.no_model.line import Line
from coursebot.chat.no_model.offer import Offer
from coursebot.chat.no_model.offers import OFFERS, OfferName
from coursebot.chat.no_model.situation import Situation

_SHORT = 4  # offers, beside the search
_FOR_ONE_ACTION = 2
_PLACE_OF_A_SUBJECTS_SEARCH = 2  # from 0
_UNLIKELY = 0.05  # an action with a lower score gets no offer
_WHOLE_MENU: tuple[OfferName, ...] = (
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
    if line.example_of:
        likely.insert(0, line.example_of)
    offers = _offers_for([name for name in likely if name in OFFERS], now, _FOR_ONE_ACTION)
    usual: list[OfferName] = ["save", "status"] if now.saved_plan or now.draft else ["careers"]
    if not offers:
        offers = _offers_for(usual, now)
    offers = offers[:_SHORT]
    if was_searched:
        search = next(OFFERS["new_search"](now))
    else:
        search = search_offer("Search for these words", line.as_search())
    position = _PLACE_OF_A_SUBJECTS_SEARCH if line.subjects else len(offers)
    offers.insert(position, search)
    return tuple(offers)


def whole_menu(session: Session) -> tuple[Offer, ...]:
    """Return one offer for each thing that can be done now."""
    now = Situation(Line("", session), is_general=True)
    return tuple(_offers_for(_WHOLE_MENU, now))


def _offers_for(names: Iterable[OfferName], now: Situation, most: int | None = None) -> list[Offer]:
    """Return the offers for these actions, at most `most` for each, and each title once."""
    by_title = {}
    for name in names:
        for offer in islice(OFFERS[name](now), most):
            by_title[offer.title] = offer
    return list(by_title.values())
