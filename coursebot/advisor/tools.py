"""Coursebot's tools. Each class is the schema that the model sees, and the validator."""

import json
import re
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import Field, ValidationError, ValidationInfo, field_validator

from coursebot.advisor.session import Session
from coursebot.calling.tool import Tool
from coursebot.catalog.records import Course
from coursebot.common.errors import UsageError
from coursebot.common.json_values import Json
from coursebot.common.limits import MAX_ARGUMENT_CHARS
from coursebot.common.results import Result, problems
from coursebot.common.text import one_line
from coursebot.learner.plan import HOURS_IN_A_WEEK, Plan, read_hours
from coursebot.learner.profile import Fact, Level
from coursebot.learner.progress import Progress
from coursebot.learner.syllabus import CourseDetails
from coursebot.ranking.lookup import NoSuchItem
from coursebot.ranking.query import SHOWN_BY_DEFAULT, Search
from coursebot.ranking.results import SearchResult

MAX_RELATED = 3
_LONGEST_PLAN_FOR_MODEL = 2_000  # characters
_MODULES_FOR_MODEL = 20

Words = Annotated[str, Field(max_length=MAX_ARGUMENT_CHARS)]


class NoMatch(Result):
    error: str
    nearest: list[Course]


class LearnTool(Tool):
    @field_validator("*", mode="before")
    @classmethod
    def _blank_is_null(cls, value: Any, info: ValidationInfo) -> Any:
        if not isinstance(value, str):
            return value
        return one_line(value.lower() if info.field_name == "kind" else value) or None

    @classmethod
    def from_user(cls, **arguments: Any) -> Self:
        """Validate the arguments of a command or a program, as those of a model's call are."""
        try:
            return cls(**arguments)
        except ValidationError as error:
            raise UsageError(f"{problems(error)}.", hint="Correct it and try again.") from None


class SearchCourses(LearnTool):
    """Search Microsoft Learn training. It matches words, so always fill in related. For the other
    arguments, use null for what the learner did not say."""

    query: Words | None = Field(None, description="A few English topic keywords, or an exam code")
    related: list[Words] | None = Field(
        None,
        description="Up to three other short English phrases, from what you know: the Microsoft "
        "products, features or course titles that probably teach this. Each should add names that "
        "are not in query. For a problem, name what solves it: for lost files, Azure Backup",
    )
    role: Words | None = Field(None, description="Job role, such as student or data analyst")
    product: Words | None = Field(None, description="Microsoft product, such as Azure or Power BI")
    level: Words | None = Field(None, description="beginner, intermediate or advanced")
    kind: Literal["module", "path", "course", "credential"] | None = Field(
        None,
        description="Only if asked for. A path is a series of modules; a course is instructor-led",
    )
    # Small local models write 0 for "no limit", so that is what it means.
    max_minutes: int | None = Field(None, ge=0, description="Longest acceptable study time")
    exclude: Words | None = Field(None, description="A topic or product to leave out")

    @field_validator("related", mode="before")
    @classmethod
    def _first_phrases(cls, value: Any) -> Any:
        """Small models send one string, or too many phrases."""
        phrases = re.split("[,;\n]", value) if isinstance(value, str) else value
        if not isinstance(phrases, list | tuple):
            return value
        tidy = (one_line(each) if isinstance(each, str) else each for each in phrases)
        return [phrase for phrase in tidy if phrase][:MAX_RELATED] or None

    def run(self, context: Session) -> SearchResult:
        return context.search(self.as_search())

    def as_search(self, limit: int = SHOWN_BY_DEFAULT) -> Search:
        return Search(**self.model_dump(exclude_none=True, exclude={"limit"}), limit=limit)


class GetCourse(LearnTool):
    """Look inside one item: its summary, its modules in order, and the paths that contain it."""

    ref: Words = Field(description="Its uid, URL or exact title, or an exam code")

    def run(self, context: Session) -> CourseDetails | NoMatch:
        try:
            return context.details(self.ref)
        except NoSuchItem as error:
            return NoMatch(error=error.message, nearest=[r.as_course(80) for r in error.nearest])

    def for_model(self, result: CourseDetails | NoMatch) -> Json:
        short = result.to_json()
        for name in ("modules", "paths") if isinstance(result, CourseDetails) else ():
            shown, rest = short[name][:_MODULES_FOR_MODEL], short[name][_MODULES_FOR_MODEL:]
            short[name] = [{key: c[key] for key in ("title", "url", "minutes")} for c in shown]
            if rest:
                short["notes"].append(f"{len(rest)} more {name} are not listed.")
        return short


class MakeStudyPlan(LearnTool):
    """Make a week-by-week study plan. It does the arithmetic, and shows the learner all of it."""

    goal: Words = Field(description="An exam code, a path's uid or title, or a topic in English")
    hours_per_week: float | None = Field(None, gt=0, le=HOURS_IN_A_WEEK)
    start: Words | None = Field(None, description="YYYY-MM-DD; null for today")
    deadline: Words | None = Field(None, description="YYYY-MM-DD")

    @field_validator("hours_per_week", mode="before")
    @classmethod
    def _hours_as_typed(cls, value: Any) -> Any:
        try:
            return read_hours(value) if isinstance(value, str) and value.strip() else value
        except UsageError:
            return value  # Pydantic then says what is wrong with it

    def run(self, context: Session) -> Plan:
        try:
            return self.make(context)
        except NoSuchItem as error:  # as a UsageError it goes back to the model
            raise UsageError(error.message, hint=error.hint) from None

    def make(self, session: Session) -> Plan:
        return session.plan(self.goal, self.hours_per_week, self.start, self.deadline)

    def for_model(self, result: Plan) -> Json:
        short: Json = result.to_json() | {"week_count": result.week_count}
        if len(json.dumps(short["weeks"])) <= _LONGEST_PLAN_FOR_MODEL:
            return short
        weeks = short.pop("weeks")
        return short | {
            "item_count": len(result.items),
            "first_week": weeks[0] | {"items": weeks[0]["items"][:4]},
            "last_week_starts": weeks[-1]["start"],
        }


class GetProgress(LearnTool):
    """The learner's saved study plan: what is done, whether it is on time, and what comes next."""

    def run(self, context: Session) -> Progress:
        return context.remember(context.progress())


class NoteLearner(LearnTool):
    """Record what the learner has said about themselves. Never guess: use null for the rest."""

    bookkeeping: ClassVar[bool] = True

    role: Fact = None
    level: Level = None
    language: Fact = Field(None, description="Their first or preferred language, such as Spanish")
    goal: Fact = Field(None, description="Their long-term aim")

    def run(self, context: Session) -> Json:
        facts = self.model_dump(exclude_none=True)
        context.note(facts)
        return {"noted": facts, "saved": False}


# A model needs no GetProgress: it gets the progress in its instructions, without a round of calls.
TOOLS = (SearchCourses, GetCourse, MakeStudyPlan, NoteLearner)
