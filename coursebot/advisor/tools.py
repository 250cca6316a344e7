"""Coursebot's tools. Each class is the schema that the model sees, and the validator."""

import re
from datetime import date
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import Field, ValidationError, WithJsonSchema, field_validator

from coursebot.advisor import short_forms
from coursebot.advisor.session import Session
from coursebot.calling.tool import Tool
from coursebot.catalog.careers import Careers, all_careers
from coursebot.catalog.items import Item, Listing, as_item
from coursebot.catalog.records import Course
from coursebot.common.dates import read_date, read_span
from coursebot.common.errors import MAX_ARGUMENT_CHARS, UsageError
from coursebot.common.json_values import Json
from coursebot.common.results import Result, problems
from coursebot.common.text import one_line
from coursebot.learner.exams.details import CourseDetails
from coursebot.learner.planning.plan import Plan
from coursebot.learner.planning.request import PlanRequest
from coursebot.learner.profile.profile import Fact, Level
from coursebot.learner.times.reader import read_pace, read_study_days
from coursebot.learner.tracking.progress import Progress
from coursebot.ranking.lookup import NoSuchItem
from coursebot.ranking.query import SHOWN_BY_DEFAULT, Search
from coursebot.ranking.search import SearchResult

MAX_RELATED = 3
_MOST_REPEATS = 100  # of one option

Words = Annotated[str, Field(max_length=MAX_ARGUMENT_CHARS)]


class NoMatch(Listing):
    error: str
    nearest: list[Course]

    @property
    def is_empty(self) -> bool:
        return True

    def numbered(self) -> list[Item]:
        return list(map(as_item, self.nearest))


class LearnTool(Tool):
    result_type: ClassVar[type[Result]] = Result  # MCP publishes its schema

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

    result_type = SearchResult

    query: Words | None = Field(None, description="English keywords, an exam code or a job")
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

    result_type = CourseDetails

    ref: Words = Field(description="A uid, URL, exact title, exam or job")

    def run(self, context: Session) -> CourseDetails | NoMatch:
        try:
            return context.details(self.ref)
        except NoSuchItem as error:
            return NoMatch(error=error.message, nearest=[r.as_course(80) for r in error.nearest])

    def for_model(self, result: CourseDetails | NoMatch) -> Json | NoMatch:
        return short_forms.of_details(result) if isinstance(result, CourseDetails) else result


class MakeStudyPlan(LearnTool):
    """Make a study plan by the day. It saves nothing. To change one, repeat every argument."""

    result_type = Plan

    goal: Words = Field(
        description="An exam code, job, title or English topic. Several: use commas"
    )
    # People may write "45 minutes a day". A model is asked for a number.
    hours_per_week: Annotated[float | Words, WithJsonSchema({"type": "number"})] | None = None
    start: Words | None = None
    deadline: Words | None = Field(None, description="YYYY-MM-DD, or as said: in ten weeks")
    days: Words | None = Field(None, description="weekdays, weekends or mon,wed")
    off: list[Words] | None = Field(
        None, max_length=_MOST_REPEATS, description="Days off: DATE or FIRST..LAST"
    )
    skip: list[Words] | None = Field(
        None, max_length=_MOST_REPEATS, description="Topics or exact titles to leave out"
    )
    fit: bool | None = Field(None, description="Cut or fill it to the deadline")

    @field_validator("skip", "off", mode="before")
    @classmethod
    def _as_list(cls, value: Any) -> Any:
        return _phrases_in(value)

    def run(self, context: Session) -> Plan:
        try:
            return context.plan(self.as_request())
        except NoSuchItem as error:  # as a UsageError it goes back to the model
            raise UsageError(error.message, hint=error.hint) from None

    def as_request(self, earlier: PlanRequest | None = None) -> PlanRequest:
        """The one place that reads a plan's arguments. What is not given stays as in `earlier`."""
        old = earlier or PlanRequest(goals=(self.goal,), start=date.today())
        start = read_date(self.start, is_start=True) if self.start else old.start
        deadline = read_date(self.deadline) if self.deadline else old.deadline
        fit = old.fit if self.fit is None else self.fit
        hours, days = old.hours, read_study_days(self.days) if self.days else old.days
        if self.hours_per_week is not None:
            hours, days = read_pace(self.hours_per_week, days)
        if deadline and deadline < start and (self.deadline or fit):
            message = f"The deadline ({deadline}) is before the start ({start})."
            raise UsageError(message, hint="Choose a later deadline or an earlier start.")
        if fit and not deadline:
            raise UsageError(
                "There is no deadline to fit the plan to.", hint="Give a deadline too."
            )
        off = () if self.off == ["none"] else {*old.off, *map(read_span, self.off or [])}
        return PlanRequest(
            goals=old.goals,
            start=start,
            deadline=deadline,
            hours=hours,
            days=days,
            off=tuple(sorted(off)),
            skip=tuple(dict.fromkeys([*old.skip, *(self.skip or [])])),
            fit=fit,
        )

    def for_model(self, result: Plan) -> Json:
        return short_forms.of_plan(result)


class GetProgress(LearnTool):
    """The learner's saved study plan: what is done, whether it is on time, and what comes next."""

    result_type = Progress

    def run(self, context: Session) -> Progress:
        return context.progress()


class ListCareers(LearnTool):
    """The jobs that Learn trains for."""

    def run(self, context: Session) -> Careers:
        return all_careers()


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
TOOLS: tuple[type[LearnTool], ...] = (
    SearchCourses,
    GetCourse,
    MakeStudyPlan,
    NoteLearner,
    ListCareers,
)
