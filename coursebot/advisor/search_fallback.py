"""The call that we make for a model that answers a first question from memory."""

import re

from coursebot.advisor.no_model import searches
from coursebot.advisor.no_model.line import Line
from coursebot.advisor.session import Session
from coursebot.calling.fallback import Call, Replacement
from coursebot.calling.links import REMOVED
from coursebot.catalog import examples
from coursebot.catalog.records import exam_codes

_TRAINING = r"(?i)\b(course|module|learning path|training|certification)s?\b"  # in its answer
_REASON = "The model answered without a search, so coursebot made the call and asked it again."


def replacement_for(question: str, session: Session, *, trusts: bool) -> Replacement | None:
    """With `trusts`, the model is taken to be capable: it may answer what is not about training."""
    if examples.is_an_example_of(question, "greeting", "thanks", "goodbye", "help"):
        return None
    line = Line(question, session)
    if not (call := _call_for(line)):
        return None

    def accepts(answer: str) -> bool:
        names_training = REMOVED in answer or exam_codes(answer) or re.search(_TRAINING, answer)
        is_about_training = line.asks_for_training or line.action != "search"
        return trusts and not (is_about_training or names_training)

    return Replacement([call], accepts, _REASON, f"The line was read as: {line.action}.")


def _call_for(line: Line) -> Call | None:
    """A search, the careers, or an exam or its plan. A model needs no help with the rest."""
    goal = line.exam or line.job
    match line.action:
        case "search" if arguments := searches.search(line).search:
            return Call("search_courses", arguments)
        case "career" if line.job:
            return Call("search_courses", {"query": line.job})
        case "careers" | "liking":
            return Call("list_careers", {})
        case "exam" if line.exam:
            return Call("get_course", {"ref": line.exam})
        case "plan" if goal:
            pace = {"hours_per_week": line.slots.pace} if line.slots.pace else {}
            return Call("make_study_plan", {"goals": [goal]} | pace)
    return None
