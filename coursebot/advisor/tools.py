"""Coursebot's tools. Each class is the schema that the model sees, and the validator."""

import re
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import Field, ValidationError, field_validator

from coursebot.advisor import short_forms, tracking
from coursebot.advisor.session import Session
from coursebot.calling.tool import Tool
from coursebot.catalog.records import Course
from coursebot.common.errors import MAX_ARGUMENT_CHARS, UsageError
from coursebot.common.json_values import Json
from coursebot.common.results import Result, problems
from coursebot.common.text import one_line
from coursebot.learner.details import CourseDetails
from coursebot.learner.plan import HOURS_IN_A_WEEK, Plan, read_hours
from coursebot.learner.profile import Fact, Level
from coursebot.learner.progress import Progress
from coursebot.ranking.lookup import NoSuchItem
from coursebot.ranking.query import SHOWN_BY_DEFAULT, Search
from coursebot.ranking.search import SearchResult

MAX_RELATED = 3

Words = Annotated[str, Field(max_length=MAX_ARGUMENT_CHARS)]


class NoMatch(Result):
    error: str
    nearest: list[Course]

    @property
    def is_empty(self) -> bool:
        return True


class LearnTool(Tool):
    @field_validator("*", mode="before")
    @classmethod
    def _blank_is_null(cls, value: Any) -> Any:
        """Some assistants send the word "null" for an argument that is not set."""
        text = one_line(value) if isinstance(value, str) else value
        return None if text in ("", "null") else text

    @classmethod
    def from_user(cls, **arguments: Any) -> Self:
        """Validate the arguments of a command or a program, as those of a model's call are."""
        try:
            return cls(**arguments)
        except ValidationError as error:
            raise UsageError(f"{problems(error)}.", hint="Correct it and try again.") from None


class SearchCourses(LearnTool):
    """Search Microsoft Learn training. Give query and related. Set another argument only if the
    learner stated it."""

    query: Words | None = Field(None, description="A few English keywords, or an exam code")
    related: list[Words] | None = Field(
        None,
        max_length=MAX_RELATED,
        description="Up to three other short English phrases: the Microsoft products, features "
        "or course titles that probably teach this. For lost files: Azure Backup",
    )
    role: Words | None = Field(None, description="Job role")
    product: Words | None = Field(None, description="Microsoft product")
    level: Words | None = Field(None, description="beginner, intermediate or advanced")
    # A weak model reads "course" as the everyday word, so that kind has another name here.
    kind: Literal["module", "path", "instructor_led", "credential"] | None = None
    # Small local models write 0 for "no limit", so that is what it means.
    max_minutes: int | None = Field(None, ge=0)
    exclude: Words | None = Field(None, description="A topic to leave out")
    newest: bool | None = Field(None, description="For what is new: order by date")

    @field_validator("kind", mode="before")
    @classmethod
    def _either_name(cls, value: Any) -> Any:
        name = re.sub("[ -]", "_", value.strip().lower()) if isinstance(value, str) else value
        return "instructor_led" if name == "course" else name

    @field_validator("related", mode="before")
    @classmethod
    def _first_phrases(cls, value: Any) -> Any:
        phrases = _phrases_in(value)
        return phrases[:MAX_RELATED] if isinstance(phrases, list) else phrases

    def run(self, context: Session) -> SearchResult:
        return context.search(self.as_search())

    def as_search(self, limit: int = SHOWN_BY_DEFAULT) -> Search:
        given: Json = self.model_dump(exclude_none=True) | {"limit": limit}
        if self.kind == "instructor_led":
            given["kind"] = "course"
        return Search(**given)

    def for_model(self, result: SearchResult) -> Json:
        return short_forms.of_search(result)


class GetCourse(LearnTool):
    """Look inside one item: its modules, objectives and prerequisites. For an exam: what is on it,
    its retirement, and how ready the learner is."""

    ref: Words = Field(description="Its uid, URL or exact title, or an exam's code or name")

    def run(self, context: Session) -> CourseDetails | NoMatch:
        try:
            return context.details(self.ref)
        except NoSuchItem as error:
            return NoMatch(error=error.message, nearest=[r.as_course(80) for r in error.nearest])

    def for_model(self, result: CourseDetails | NoMatch) -> Json | NoMatch:
        return short_forms.of_details(result) if isinstance(result, CourseDetails) else result


class MakeStudyPlan(LearnTool):
    """Make a week-by-week study plan. It does the arithmetic, and saves nothing."""

    goal: Words = Field(
        description="An exam code, a title or an English topic. Several: use commas"
    )
    hours_per_week: float | None = Field(None, gt=0, le=HOURS_IN_A_WEEK)
    start: Words | None = None
    deadline: Words | None = Field(None, description="YYYY-MM-DD, or as said: in ten weeks")
    days: Words | None = Field(None, description="weekdays, weekends or mon,wed")
    skip: list[Words] | None = Field(None, description="Topics that the learner already knows")

    @field_validator("skip", mode="before")
    @classmethod
    def _as_list(cls, value: Any) -> Any:
        return _phrases_in(value)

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
        return session.plan(self.model_dump(exclude_none=True))

    def for_model(self, result: Plan) -> Json:
        return short_forms.of_plan(result)


class GetProgress(LearnTool):
    """The learner's saved study plan: what is done, whether it is on time, and what comes next."""

    def run(self, context: Session) -> Progress:
        return context.remember(tracking.progress(context))


class NoteLearner(LearnTool):
    """Record what the learner has said about themselves. Never guess."""

    bookkeeping: ClassVar[bool] = True

    role: Fact = None
    level: Level = None
    language: Fact = Field(None, description="Their first or preferred language, such as Spanish")
    goal: Fact = Field(None, description="Their long-term aim")

    def run(self, context: Session) -> Json:
        facts = self.model_dump(exclude_none=True)
        context.note(facts)
        return {"noted": facts, "saved": False}


def _phrases_in(value: Any) -> Any:
    """Small models send one string in place of a list."""
    phrases = re.split("[,;\n]", value.strip("[]")) if isinstance(value, str) else value
    if not isinstance(phrases, list | tuple):
        return value
    tidy = (one_line(each).strip('"') if isinstance(each, str) else each for each in phrases)
    return [phrase for phrase in tidy if phrase and phrase != "null"] or None


# A model needs no GetProgress: it is told the progress, without a round of calls.
TOOLS: tuple[type[LearnTool], ...] = (SearchCourses, GetCourse, MakeStudyPlan, NoteLearner)
