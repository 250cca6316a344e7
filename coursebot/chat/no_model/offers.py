"""The offers for each action of data/examples.txt. An action that cannot be done now has none."""

from collections.abc import Callable
from functools import partial
from typing import Literal

from coursebot.catalog.examples import ActionName
from coursebot.chat.no_model import finding_offers, plan_offers, record_offers
from coursebot.chat.no_model.offer import Offers
from coursebot.chat.no_model.situation import Situation

# Three offers are only in the menus, so they have no example sentences.
OfferName = ActionName | Literal["new_search", "plan_items", "exam_result"]

OFFERS: dict[OfferName, Callable[[Situation], Offers]] = {
    "new_search": finding_offers.offer_new_search,
    "more": finding_offers.offer_more,
    "shorter": partial(finding_offers.offer_follow_up, "shorter"),
    "longer": partial(finding_offers.offer_follow_up, "longer"),
    "modules": partial(finding_offers.offer_follow_up, "modules"),
    "paths": partial(finding_offers.offer_follow_up, "paths"),
    "credentials": partial(finding_offers.offer_follow_up, "credentials"),
    "newest": partial(finding_offers.offer_follow_up, "newest"),
    "easier": partial(finding_offers.offer_follow_up, "easier"),
    "harder": partial(finding_offers.offer_follow_up, "harder"),
    "again": finding_offers.offer_again,
    "refine": finding_offers.offer_refine,
    "item": finding_offers.offer_details,
    "open": finding_offers.offer_open,
    "exam": finding_offers.offer_exam,
    "practice": finding_offers.offer_exam,
    "career": finding_offers.offer_career,
    "careers": finding_offers.offer_careers,
    "liking": finding_offers.offer_liking,
    "plan": plan_offers.offer_plan,
    "plan_all": plan_offers.offer_plan_all,
    "change_plan": plan_offers.offer_change_plan,
    "plan_items": plan_offers.offer_plan_items,
    "add": plan_offers.offer_add,
    "skip": plan_offers.offer_skip,
    "first": plan_offers.offer_first,
    "read": finding_offers.offer_read,
    "read_on": finding_offers.offer_go_on_reading,
    "read_next": finding_offers.offer_read_next,
    "save": plan_offers.offer_save,
    "status": plan_offers.offer_status,
    "renewal": plan_offers.offer_status,
    "whole_plan": plan_offers.offer_whole_plan,
    "finished": record_offers.offer_finished,
    "not_finished": record_offers.offer_not_finished,
    "ready": record_offers.offer_ready,
    "rate": record_offers.offer_rate,
    "score": record_offers.offer_score,
    "area_score": record_offers.offer_score,
    "weak": record_offers.offer_score,
    "booked": record_offers.offer_booked,
    "passed": record_offers.offer_passed,
    "failed": record_offers.offer_failed,
    "exam_result": record_offers.offer_exam_result,
    "calendar": plan_offers.offer_export,
    "import": record_offers.offer_import,
    "profile": record_offers.offer_profile,
    "undo": record_offers.offer_undo,
}
