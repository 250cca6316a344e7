"""Rules in place of a model: the reader makes the call, and the result is the answer."""

from itertools import zip_longest

from pydantic import Field

from coursebot.advisor.markdown import Markdown, Shown
from coursebot.advisor.rules import phrases
from coursebot.advisor.rules.context import context_of
from coursebot.advisor.rules.intent import Choice, choose
from coursebot.advisor.session import Session
from coursebot.advisor.tools import (
    GetCourse,
    GetProgress,
    LearnTool,
    ListCareers,
    MakeStudyPlan,
    SearchCourses,
)
from coursebot.calling.events import ModelRequested, ModelResponded
from coursebot.calling.model import Reply, Request, Responding, message, new_call_id
from coursebot.common.json_values import Json
from coursebot.learner.exams.details import CourseDetails
from coursebot.learner.planning.plan import Plan
from coursebot.learner.tracking.progress import Progress
from coursebot.models import responses
from coursebot.ranking.query import SHOWN_BY_DEFAULT
from coursebot.ranking.search import SearchResult

_OF_EACH_SEARCH = 2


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
    ListCareers,
)


class RuleModel:
    provider = "none"
    name: str | None = None

    def __init__(self, session: Session) -> None:
        self._session = session
        self._choice = Choice()
        self.result: Shown | None = None  # what this turn's answer shows
        self._error = ""
        self._notice = ""  # it follows the first answer
        if session.settings.provider == "none":
            self._notice = phrases.text("no_model")

    def receive(self, value: Shown | Json) -> None:
        """The rules answer from the typed result. A call that was rejected has only an error."""
        if isinstance(value, dict):
            self._error = value["error"]
        elif isinstance(value, CourseDetails) and _has_skills_to_learn(value):
            self.result = self._session.readiness_of(value)
        elif isinstance(value, SearchResult) and isinstance(self.result, SearchResult):
            self.result = _best_of_both(self.result, value)
        else:
            self.result = value

    def respond(self, request: Request) -> Responding:
        choice_of_tool = {"tool_choice": request.tool_choice}
        yield ModelRequested(None, responses.body(request, strict=False) | choice_of_tool)
        last, reason = request.items[-1], None
        if last["type"] == "function_call_output":
            items = [self._say(self._answer())]
        else:
            self.result, self._choice = None, choose(last["content"], context_of(self._session))
            items = [
                call._replace(
                    arguments={k + "s" * (k == "goal"): v for k, v in call.arguments.items()}
                ).as_item(new_call_id())
                for call in self._choice.calls
            ]
            items, reason = items or [self._say(self._choice.reply)], self._choice.reason
        yield ModelResponded(items, 0, 0, reason=reason)
        return Reply(items)

    def _answer(self) -> str:
        result, unread = self.result, self._choice.unread
        if result is None:
            return self._error
        lines = [Markdown().of(result)]
        if isinstance(result, SearchResult) and result.found and not result.found.fits:
            lines += ["", phrases.text("nothing_fits"), phrases.text("what_works")]
        if unread:
            lines += [f"I did not understand, and left out: {', '.join(unread)}."]
        if isinstance(result, Plan) and result.weeks:
            lines += [phrases.text("how_to_save")]
        if isinstance(result, Progress) and result.next:
            lines += [phrases.text("how_to_finish")]
        return "\n".join(lines)

    def _say(self, text: str) -> Json:
        notice, self._notice = self._notice, ""
        return message("assistant", f"{text}\n\n{notice}".strip())


def _best_of_both(first: SearchResult, second: SearchResult) -> SearchResult:
    pairs = zip_longest(first.courses[:_OF_EACH_SEARCH], second.courses[:_OF_EACH_SEARCH])
    courses = {course.uid: course for pair in pairs for course in pair if course}
    both = {"courses": list(courses.values()), "notes": first.notes + second.notes}
    return (first if first.courses else second).model_copy(update=both)


def _has_skills_to_learn(details: CourseDetails) -> bool:
    exam = details.exam
    return bool(exam and exam.areas and not (exam.is_retired or details.career))
