"""Rules in place of a model: the reader makes the call, and a template writes the answer."""

import json
from collections.abc import Sequence

from pydantic import Field

from coursebot.advisor.rules import phrases, template
from coursebot.advisor.rules.intent import Choice, choose
from coursebot.advisor.session import Session
from coursebot.advisor.tools import GetCourse, GetProgress, LearnTool, MakeStudyPlan, SearchCourses
from coursebot.calling.events import ModelRequested, ModelResponded
from coursebot.calling.model import Reply, Request, Responding, message, new_call_id
from coursebot.common.json_values import Json
from coursebot.models import responses
from coursebot.ranking.query import SHOWN_BY_DEFAULT
from coursebot.ranking.search import SearchResult


class SearchWithLimit(SearchCourses):
    """Search Microsoft Learn training, best first."""

    limit: int | None = Field(None, description="How many results, if the learner said so")

    @classmethod
    def tool_name(cls) -> str:
        return SearchCourses.tool_name()

    def run(self, context: Session) -> SearchResult:
        return context.search(self.as_search(self.limit or SHOWN_BY_DEFAULT))

    def for_model(self, result: SearchResult) -> Json:
        return result.to_json()  # the learner chose every word, so every note matters


class MoreCourses(LearnTool):
    """The next results of the last search."""

    def run(self, context: Session) -> SearchResult:
        return context.more()


# A model does without these additions: it chooses from ten results, and is told the progress.
RULE_TOOLS: tuple[type[LearnTool], ...] = (
    SearchWithLimit,
    MoreCourses,
    GetCourse,
    MakeStudyPlan,
    GetProgress,
)


class RuleModel:
    provider = "none"
    name: str | None = None

    def __init__(self, session: Session) -> None:
        self._session = session
        self._unread: Sequence[str] = ()
        self._notice = ""  # it follows the first answer
        if session.settings.provider == "none":
            self._notice = f"\n\n{phrases.known()['texts']['no_model']}"

    def respond(self, request: Request) -> Responding:
        choice_of_tool = {"tool_choice": request.tool_choice}
        yield ModelRequested(None, responses.body(request, strict=False) | choice_of_tool)
        last = request.items[-1]
        if last["type"] == "function_call_output":
            choice = Choice(reply=template.answer(json.loads(last["output"]), self._unread))
        else:
            choice = choose(last["content"], self._session, self._session.catalog.index())
        if choice.call:
            self._unread = choice.unread
            item = choice.call.as_item(new_call_id())
        else:
            item = message("assistant", choice.reply + self._notice)
            self._notice = ""
        yield ModelResponded([item], 0, 0)
        return Reply([item])
