"""A floor under every model: if it skips the first search, the no-model reader makes the call."""

from collections.abc import Iterator
from dataclasses import replace

from coursebot.advisor.rules.intent import Call, choose
from coursebot.advisor.rules.phrases import action_alone
from coursebot.advisor.session import Session
from coursebot.advisor.tools import TOOLS
from coursebot.calling.events import ModelResponded
from coursebot.calling.model import OUR_CALL, Model, Reply, ReplyPart, Request, new_call_id
from coursebot.catalog.records import exam_codes
from coursebot.common.json_values import Json
from coursebot.common.notices import Warned

_SKIPPED = "The model answered without a search, so coursebot made the call and asked it again."


class WithFloor:
    """A model's answer from memory often has invented courses, so it is not shown."""

    def __init__(self, model: Model, session: Session) -> None:
        self._model, self._session = model, session
        self.provider, self.name = model.provider, model.name

    def respond(self, request: Request) -> Iterator[ReplyPart]:
        parts, question = self._model.respond(request), request.items[-1].get("content", "")
        if any("output" in item for item in request.items) or action_alone(question):
            yield from parts
            return
        call: Json | None = None
        held: list[ModelResponded] = []
        has_read = False
        for part in parts:
            text = part.text if isinstance(part, Reply) and not part.calls else part
            if isinstance(text, str) and text.strip() and not has_read:
                yield from self._session.catalog.wait_for_download()
                call, has_read = self._call_for(question), True
            if isinstance(part, ModelResponded) and not part.error:
                held.append(part)  # until its Reply shows whether it has a call
            elif isinstance(part, Reply) and call and not part.calls:
                yield from (replace(responded, error=_SKIPPED) for responded in held)
                yield from (Warned(_SKIPPED), Reply([call]))
            elif isinstance(part, Reply):
                yield from held
                yield part
            elif not (call and isinstance(part, str)):
                yield part

    def _call_for(self, question: str) -> Json | None:
        """A search, or a look at an exam or its plan. A model needs no help with an item."""
        choice = choose(question, self._session, self._session.catalog.index())
        tools = {tool.tool_name(): tool for tool in TOOLS}
        if not (isinstance(choice, Call) and choice.tool in tools):
            return None
        if choice.tool != "search_courses" and not exam_codes(str(choice.arguments)):
            return None
        fields = tools[choice.tool].model_fields
        arguments = {name: value for name, value in choice.arguments.items() if name in fields}
        if arguments.get("kind") == "course":
            arguments["kind"] = "instructor_led"
        return Call(choice.tool, arguments).as_item(new_call_id(OUR_CALL))
