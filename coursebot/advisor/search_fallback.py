"""The calls that the rules make for a model that answers a first question from memory."""

from coursebot.advisor.rules import phrases
from coursebot.advisor.rules.context import context_of
from coursebot.advisor.rules.intent import choose
from coursebot.advisor.session import Session
from coursebot.advisor.tools import TOOLS
from coursebot.calling.fallback import Call, Replacement
from coursebot.calling.links import REMOVED
from coursebot.catalog.careers import career_named
from coursebot.catalog.records import exam_codes

_REASON = "The model answered without a search, so coursebot made the call and asked it again."


def replacement_for(question: str, session: Session, *, trusts: bool) -> Replacement | None:
    """With `trusts`, the model is taken to be capable: it may answer what is not about training."""
    if phrases.action_alone(question):  # small talk
        return None
    choice = choose(question, context_of(session))
    if not (calls := [usable for call in choice.calls if (usable := _for_a_model(call))]):
        return None

    def accepts(answer: str) -> bool:
        names_training = (
            REMOVED in answer or exam_codes(answer) or phrases.has_word_of("training", answer)
        )
        return trusts and not (choice.asks_for_training or names_training)

    return Replacement(calls, accepts, _REASON, choice.reason)


def _for_a_model(call: Call) -> Call | None:
    """A search, the careers, or an exam or its plan. A model needs no help with an item."""
    tool = next((tool for tool in TOOLS if tool.tool_name() == call.tool), None)
    subject = call.arguments.get("ref") or call.arguments.get("goal")
    if not tool or (subject and not (exam_codes(subject) or career_named(subject))):
        return None
    arguments = {
        name: value
        for name, value in {k + "s" * (k == "goal"): v for k, v in call.arguments.items()}.items()
        if name in tool.model_fields
    }
    if arguments.get("kind") == "course":
        arguments["kind"] = "instructor_led"
    return Call(call.tool, arguments)
