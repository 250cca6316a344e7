"""Coursebot's four tools. Each class is the schema that the model sees, and the validator."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import Field, ValidationError, ValidationInfo, field_validator

from coursebot.calling.events import Notify, Ranked
from coursebot.calling.schema import problems
from coursebot.calling.tool import Tool
from coursebot.catalog.library import Library
from coursebot.common.errors import UsageError
from coursebot.common.text import Json, one_line
from coursebot.config.settings import Settings
from coursebot.learner import schedule, syllabus
from coursebot.learner.profile import Fact, Level, Profile, ProfileFile
from coursebot.ranking.lookup import NoSuchItem, resolve
from coursebot.ranking.results import Search, find

MAX_ARGUMENT_CHARS = 2_000
MAX_RESULTS = 50
_SHORT_ENOUGH = 2_000
_MODULES_FOR_MODEL = 20

Words = Annotated[str, Field(max_length=MAX_ARGUMENT_CHARS)]


@dataclass
class Context:
    """What the tools work with."""

    library: Library
    notify: Notify
    file: ProfileFile
    saved: Profile
    noted: dict[str, str] = field(default_factory=dict)  # stated in this conversation

    @classmethod
    def open(
        cls, settings: Settings, notify: Notify, *, refresh: bool = False, offline: bool = False
    ) -> Self:
        library = Library(settings, notify, refresh=refresh, offline=offline)
        file = ProfileFile(settings.data_folder)
        return cls(library, notify, file, file.load())

    def save(self, change: Callable[[Profile], Profile]) -> None:
        self.saved = self.file.update(change)

    @property
    def profile(self) -> Profile:
        return self.saved.model_copy(update=self.noted)


class LearnTool(Tool):
    @field_validator("*", mode="before")
    @classmethod
    def _blank_is_null(cls, value: Any, info: ValidationInfo) -> Any:
        if not isinstance(value, str):
            return value
        return one_line(value.lower() if info.field_name == "kind" else value) or None

    @classmethod
    def from_user(cls, **arguments: Any) -> Self:
        """The same validation as a model's call gets, for a command or a program."""
        try:
            return cls(**arguments)
        except ValidationError as error:
            raise UsageError(f"{problems(error)}.", hint="Correct it and try again.") from None


class SearchCourses(LearnTool):
    """Search Microsoft Learn training, best first. Use null for what the learner did not say."""

    query: Words | None = Field(None, description="A few English topic keywords, or an exam code")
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

    def run(self, context: Context, limit: int = 5) -> Json:
        if not 1 <= limit <= MAX_RESULTS:
            raise UsageError(f"The limit cannot be {limit}.", hint=f"Use 1 to {MAX_RESULTS}.")
        profile = context.profile
        # The profile only fills what the call leaves open.
        usual = {"role": profile.role, "usual_level": profile.level}
        usual["query"] = None if self.product or self.role else profile.goal
        given: Json = {name: value for name, value in usual.items() if value}
        given |= self.model_dump(exclude_none=True)
        search = Search(**given, limit=limit, finished=set(profile.finished))
        results = find(search, context.library.index())
        signals = [{"title": pick.record.title, "signals": pick.signals} for pick in results.picks]
        context.notify(Ranked(results.query.to_json(), signals))
        return results.to_json(context.library.locale)


class GetCourse(LearnTool):
    """Look inside one item: its summary, its modules in order, and the paths that contain it."""

    ref: Words = Field(description="Its uid, URL or exact title, or an exam code")

    def run(self, context: Context) -> Json:
        try:
            return self.details(context)
        except NoSuchItem as error:
            return {"error": error.message, "nearest": [r.to_json(80) for r in error.nearest]}

    def details(self, context: Context) -> Json:
        index = context.library.index()
        record = resolve(self.ref, index)
        contents = syllabus.for_record(record, index)
        if index.source == "starter":
            contents.notes.append("The starter list does not know which modules a path holds.")
        return record.to_json() | {
            "modules": [part.to_json(200) for part in contents.items if part is not record],
            "paths": [path.to_json(200) for path in index.get_all(record.paths)],
            "notes": contents.notes,
        }

    def for_model(self, result: Json) -> Json:
        short = dict(result)
        for name in result.keys() & {"modules", "paths"}:
            shown = result[name][:_MODULES_FOR_MODEL]
            short[name] = [
                {key: part[key] for key in ("title", "url", "minutes")} for part in shown
            ]
            if more := len(result[name]) - len(shown):
                short["notes"] = [*short["notes"], f"{more} more {name} are not listed."]
        return short


class MakeStudyPlan(LearnTool):
    """Make a week-by-week study plan. It does the arithmetic, and shows the learner all of it."""

    goal: Words = Field(description="An exam code, a path's uid or title, or a topic in English")
    hours_per_week: float | None = Field(None, gt=0, le=schedule.HOURS_IN_A_WEEK)
    start: Words | None = Field(None, description="YYYY-MM-DD; null for today")
    deadline: Words | None = Field(None, description="YYYY-MM-DD")

    def run(self, context: Context) -> Json:
        start, deadline = schedule.read_period(self.start, self.deadline)
        profile = context.profile
        index = context.library.index()
        contents = syllabus.for_goal(self.goal, index, profile.role or "", profile.level or "")
        hours = self.hours_per_week or schedule.DEFAULT_HOURS
        return schedule.schedule(contents, set(profile.finished), hours, start, deadline)

    def for_model(self, result: Json) -> Json:
        weeks = result["weeks"]
        if len(json.dumps(weeks)) <= _SHORT_ENOUGH:
            return result
        return {name: value for name, value in result.items() if name != "weeks"} | {
            "week_count": len(weeks),
            "item_count": sum(len(week["items"]) for week in weeks),
            "first_week": weeks[0] | {"items": weeks[0]["items"][:4]},
            "last_week_starts": weeks[-1]["start"],
        }


class NoteLearner(LearnTool):
    """Record what the learner has said about themselves. Never guess: use null for the rest."""

    bookkeeping: ClassVar[bool] = True

    role: Fact = None
    level: Level = None
    language: Fact = Field(None, description="Their first or preferred language, such as Spanish")
    goal: Fact = Field(None, description="Their long-term aim")

    def run(self, context: Context) -> Json:
        facts = self.model_dump(exclude_none=True)
        context.noted |= facts
        return {"noted": facts, "saved": False}


TOOLS = (SearchCourses, GetCourse, MakeStudyPlan, NoteLearner)
