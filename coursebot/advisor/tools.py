"""Coursebot's tools. Each class is the schema that the model sees, and the validator."""

import re
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import Field, PrivateAttr, ValidationError, WithJsonSchema, field_validator

from coursebot.advisor import short_forms
from coursebot.advisor.commands import Ran
from coursebot.advisor.session import Session
from coursebot.calling.tool import Tool
from coursebot.catalog.careers import Careers, Coding
from coursebot.catalog.items import Item, Listing, as_item
from coursebot.catalog.records import Course
from coursebot.common.errors import MAX_ARGUMENT_CHARS, UsageError
from coursebot.common.json_values import Json
from coursebot.common.results import Result, problems
from coursebot.common.text import one_line
from coursebot.learner.exams.details import CourseDetails
from coursebot.learner.planning.goals import MOST_GOALS
from coursebot.learner.planning.plan import Plan
from coursebot.learner.planning.request import PlanOptions
from coursebot.learner.profile.profile import Fact, Level
from coursebot.learner.tracking.progress import Progress
from coursebot.learner.tracking.tracker import facts_in_words
from coursebot.search.lookup import NoSuchItem
from coursebot.search.query import SHOWN_BY_DEFAULT, Search
from coursebot.search.results import SearchResult

MAX_RELATED = 3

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
    """Search Microsoft Learn. Give query and related; the others only if the learner said so."""

    result_type = SearchResult

    query: Words | None = Field(None, description="English keywords, an exam code or a job")
    related: list[Words] | None = Field(
        None,
        max_length=MAX_RELATED,
        description="Up to three Microsoft products, features or titles that probably teach this",
    )
    role: Words | None = None
    product: Words | None = None
    level: Words | None = Field(None, description="beginner, intermediate or advanced")
    # A weak model reads "course" as the everyday word, so that kind has another name here.
    kind: Literal["module", "path", "instructor_led", "credential"] | None = None
    # Small local models write 0 for "no limit", so that is what it means.
    max_minutes: int | None = Field(None, ge=0)
    exclude: Words | None = None
    newest: bool | None = None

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
    """An item's modules and objectives. An exam's skills, facts and the learner's readiness."""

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
    """Work out a new study plan. It is not saved. To change it, repeat every argument."""

    result_type = Plan

    goals: list[Words] = Field(
        max_length=MOST_GOALS, description="In order: exams, jobs, titles, URLs or English topics"
    )
    # People may write "45 minutes a day". A model is asked for a number.
    hours_per_week: Annotated[float | Words, WithJsonSchema({"type": "number"})] | None = None
    start: Words | None = None
    deadline: Words | None = Field(None, description="YYYY-MM-DD, or as said: in ten weeks")
    days: Words | None = Field(None, description="weekdays, mon,wed or with hours: mon=1,sat=4")
    off: list[Words] | None = Field(None, description="Days off: DATE or FIRST..LAST")
    skip: list[Words] | None = Field(None, description="Topics or titles to leave out")
    fit: bool | None = Field(None, description="Cut or fill it to the deadline")

    @field_validator("goals", mode="before")
    @classmethod
    def _one_goal_as_list(cls, value: Any) -> Any:
        return _phrases_in([value] if isinstance(value, str) else value)

    @field_validator("skip", "off", mode="before")
    @classmethod
    def _as_list(cls, value: Any) -> Any:
        return _phrases_in(value)

    def run(self, context: Session) -> Plan:
        try:
            return context.plan(self.goals, self.options)
        except NoSuchItem as error:  # as a UsageError it goes back to the model
            raise UsageError(error.message, hint=error.hint) from None

    @property
    def options(self) -> PlanOptions:
        return PlanOptions(**self.model_dump(exclude={"goals"}))

    def for_model(self, result: Plan) -> Json:
        return short_forms.of_plan(result)


class GetProgress(LearnTool):
    """The learner's saved study plan: what is done, whether it is on time, and what comes next."""

    result_type = Progress

    def run(self, context: Session) -> Progress:
        return context.progress()


class ListCareers(LearnTool):
    """The jobs that Learn trains for."""

    result_type = Careers

    coding: Coding | None = Field(None, description="At most")
    like: Words | None = Field(None, description="What they enjoy, in English")

    @field_validator("coding", mode="before")
    @classmethod
    def _any_case(cls, value: Any) -> Any:
        return value.lower() if isinstance(value, str) else value

    def run(self, context: Session) -> Careers:
        return context.careers(self.coding, self.like)


class ProposeCommand(LearnTool):
    """Record progress, or save, change or export a plan. The learner is asked first."""

    command: Words = Field(
        description="done N|next|EXAM|STEP [--date D] [--undo]; "
        "ready --score [AREA=]62 [--failed]; save; export FILE.ics; undo; "
        "status --replan --hours-per-week 8 (any plan option)"
    )
    _changes: list[str] = PrivateAttr(default_factory=list)

    def ask_first(self, context: Session) -> str:
        self._changes = context.commands.rehearse(self.command)
        return f"{'. '.join(self._changes)}?"

    def run(self, context: Session) -> Ran:
        return context.commands.run(self.command, self._changes)

    def for_model(self, result: Ran) -> Json:
        return result.to_json() | {"result": short_forms.of_shown(result.shown, result.fields)}


class NoteLearner(LearnTool):
    """Record what the learner has said about themselves. Never guess."""

    bookkeeping: ClassVar[bool] = True

    role: Fact = None
    level: Level = None
    language: Fact = Field(None, description="Such as Spanish")
    goal: Fact = None

    def ask_first(self, context: Session) -> str | None:
        new = self._new_facts(context)
        return f"Save this to your profile ({facts_in_words(new)})?" if new else None

    def run(self, context: Session) -> Json:
        if new := self._new_facts(context):
            context.tracker.save_facts(new)
        return self.if_declined(context) | {"saved": bool(new)}

    def if_declined(self, context: Session) -> Json:
        """The facts still hold for this conversation."""
        context.note(facts := self.model_dump(exclude_none=True))
        return {"noted": facts, "saved": False}

    def _new_facts(self, context: Session) -> dict[str, str]:
        stated, known = self.model_dump(exclude_none=True), context.profile.facts
        return {name: value for name, value in stated.items() if value != known.get(name)}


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
    ProposeCommand,
    NoteLearner,
    ListCareers,
)
