"""The tools that the rules call. They need some that a model can do without."""

from pydantic import Field

from coursebot.advisor import tools
from coursebot.advisor.session import Session
from coursebot.ranking.query import SHOWN_BY_DEFAULT
from coursebot.ranking.results import SearchResult


class SearchCourses(tools.SearchCourses):
    """Search Microsoft Learn training, best first."""

    limit: int | None = Field(None, description="How many results, if the learner said so")

    def run(self, context: Session) -> SearchResult:
        return context.search(self.as_search(self.limit or SHOWN_BY_DEFAULT))


class MoreCourses(tools.LearnTool):
    """The next results of the last search."""

    def run(self, context: Session) -> SearchResult:
        return context.more()


RULE_TOOLS = (SearchCourses, MoreCourses, tools.GetCourse, tools.MakeStudyPlan, tools.GetProgress)
