"""It takes a model's place in the same loop: it makes one call, and the result is its answer."""

from coursebot.advisor.commands import Ran, as_command, shown_by
from coursebot.advisor.markdown import search_as_answer
from coursebot.advisor.no_model.choices import choose
from coursebot.advisor.no_model.line import Choice, Line
from coursebot.advisor.session import Session
from coursebot.advisor.tools import LearnTool, ProposeCommand, SearchCourses
from coursebot.calling.events import ModelRequested, ModelResponded, ToolReturned
from coursebot.calling.fallback import Call
from coursebot.calling.model import Reply, Request, Responding, message, new_call_id
from coursebot.common.json_values import Json
from coursebot.learner.exams.details import CourseDetails
from coursebot.learner.planning.plan import Plan
from coursebot.models import responses
from coursebot.search.results import SearchResult

_NO_MODEL = "No model was used. To add one, run coursebot setup or set OPENAI_API_KEY."


class RunCommand(LearnTool):
    """Run a command that only shows something."""

    command: str

    def run(self, context: Session) -> Ran:
        ran = context.commands.run(self.command)
        match ran.shown:  # of all that `info` has on an exam, a question is about its areas
            case CourseDetails(exam=exam, career=None) if (
                exam and exam.areas and not exam.is_retired
            ):
                areas = context.commands.run(as_command("ready", exam.code))
                return ran.model_copy(update={"text": areas.text, "shown": areas.shown})
        return ran


STAND_IN_TOOLS = (SearchCourses, RunCommand, ProposeCommand)


class StandIn:
    provider = "none"
    name: str | None = None

    def __init__(self, session: Session) -> None:
        self._session, self._notice = session, _NO_MODEL  # it follows the first answer
        self.returned: ToolReturned | None = None  # the advisor gives it this turn's typed result

    def respond(self, request: Request) -> Responding:
        body = responses.body(request, strict=False) | {"tool_choice": request.tool_choice}
        yield ModelRequested(None, body)
        last, reason = request.items[-1], None
        if last["type"] == "function_call_output":
            item = self._say(self._answer())
        else:
            self.returned, line = None, Line(last["content"], self._session)
            item, reason = self._item_for(choose(line)), f"The line was read as: {line.action}."
        yield ModelResponded([item], 0, 0, reason=reason)
        return Reply([item])

    def _item_for(self, choice: Choice) -> Json:
        if choice.search:
            return Call(SearchCourses.tool_name(), choice.search).as_item(new_call_id())
        if choice.command:
            tool = ProposeCommand if choice.writes else RunCommand
            call = Call(tool.tool_name(), {"command": as_command(*choice.command)})
            return call.as_item(new_call_id())
        return self._say(choice.reply)

    def _answer(self) -> str:
        assert self.returned
        value, commands = self.returned.value, self._session.commands
        shown = shown_by(value)
        if self.returned.declined:
            typed = commands.how_to_type(self.returned.call.arguments["command"])
            return f"Nothing was changed. To do it later: {typed}"
        if isinstance(shown, SearchResult):
            return search_as_answer(shown, commands.is_new)
        if not isinstance(value, Ran):
            return str(value["error"])
        lines = [value.text]
        if isinstance(shown, Plan) and shown.weeks and not value.done:
            if not shown.deadline:
                options = '--deadline "in ten weeks" --hours-per-week 4 --days weekdays'
                lines.append(f"To set its dates: {commands.how_to_type(f'plan GOAL {options}')}")
            lines.append(
                f'To keep it, say "save it", or add --save to {commands.how_to_type("plan")}.'
            )
        return "\n".join(lines)

    def _say(self, text: str) -> Json:
        notice, self._notice = self._notice, ""
        return message("assistant", f"{text}\n\n{notice}".strip())
