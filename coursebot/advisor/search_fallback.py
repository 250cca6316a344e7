"""The call that the rules make for a model that answers a first question from memory."""

from coursebot.advisor.rules import phrases
from coursebot.advisor.rules.intent import Choice, choose
from coursebot.advisor.session import Session
from coursebot.advisor.tools import TOOLS
from coursebot.calling.fallback import Call
from coursebot.calling.links import REMOVED
from coursebot.catalog.records import exam_codes
from coursebot.common.addresses import addresses_in


class SearchFallback:
    """With `trusts`, the model is taken to be capable: it may answer what is not about training."""

    reason = "The model answered without a search, so coursebot made the call and asked it again."

    def __init__(self, session: Session, *, trusts: bool) -> None:
        self._session, self._trusts = session, trusts

    def call_for(self, question: str) -> Call | None:
        """A search, or a look at an exam or its plan. A model needs no help with an item."""
        tools = {tool.tool_name(): tool for tool in TOOLS}
        call = None if phrases.action_alone(question) else self._read(question).call
        if not (call and call.tool in tools):
            return None
        if call.tool != "search_courses" and not exam_codes(str(call.arguments)):
            return None
        fields = tools[call.tool].model_fields
        arguments = {name: value for name, value in call.arguments.items() if name in fields}
        if arguments.get("kind") == "course":
            arguments["kind"] = "instructor_led"
        return Call(call.tool, arguments)

    def accepts(self, question: str, answer: str) -> bool:
        """Only if no training was asked for, and none is named."""
        has_links = REMOVED in answer or addresses_in(answer)
        names_training = has_links or exam_codes(answer) or phrases.speaks_of_training(answer)
        return self._trusts and not (names_training or self._read(question).asks_for_training)

    def _read(self, question: str) -> Choice:
        return choose(question, self._session, self._session.catalog.index())
