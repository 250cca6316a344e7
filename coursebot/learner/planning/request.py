"""What a learner asks of the planner. Flags, the form, a model, Python and MCP all make one."""

from collections.abc import Sequence
from datetime import date
from typing import Annotated, Self

from pydantic import BaseModel, ConfigDict, Field, WithJsonSchema, model_validator

from coursebot.common.arguments import Arguments, Phrases, Words
from coursebot.common.dates import EVERY_DAY, Day, Span, read_date, read_span
from coursebot.common.errors import MAX_ARGUMENT_CHARS, UsageError, checked_text
from coursebot.learner.planning.week import HOURS_IN_A_DAY, HOURS_IN_A_WEEK, StudyWeek, read_week

DEFAULT_HOURS = 5.0
HoursPerWeek = Annotated[float, Field(gt=0, le=HOURS_IN_A_WEEK)]
_Weekday = Annotated[int, Field(ge=0, le=6)]  # from Monday


# A plan's options after they have been read and checked. A saved plan keeps them.
class PlanRequest(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    goals: tuple[str, ...]
    start: Day
    deadline: Day | None = None
    hours: HoursPerWeek | None = None  # None: the usual pace, or what the deadline needs
    days: Annotated[tuple[_Weekday, ...], Field(min_length=1)] = EVERY_DAY
    # For each of `days`. If there are none, the days share the week's hours equally.
    day_hours: tuple[Annotated[float, Field(gt=0, le=HOURS_IN_A_DAY)], ...] = ()
    off: tuple[Span, ...] = ()
    skip: tuple[str, ...] = ()
    first: tuple[str, ...] = ()  # the first of them comes first
    fit: bool = False

    @model_validator(mode="after")
    def _has_hours_for_each_day(self) -> Self:
        has_one_for_each = len(self.day_hours) == len(self.days)
        are_different = len(set(self.days)) == len(self.days)
        if self.day_hours and not (has_one_for_each and are_different):
            raise ValueError("day_hours needs one number for each of the days")
        return self


class PlanOptions(Arguments):
    """A plan's options as they were typed, and as a model sees them. None leaves one as it is."""

    # People may write "45 minutes a day". A model is asked for a number.
    hours_per_week: Annotated[float | Words, WithJsonSchema({"type": "number"})] | None = None
    start: Words | None = None
    deadline: Words | None = Field(default=None, description="YYYY-MM-DD, or as said: in ten weeks")
    deadlines: Phrases | None = Field(default=None, description="AZ-900=2027-03-01")
    days: Words | None = Field(
        default=None, description="weekdays, mon,wed or with hours: mon=1,sat=4"
    )
    off: Phrases | None = Field(default=None, description="Days off: DATE or FIRST..LAST")
    skip: Phrases | None = Field(default=None, description="Goals, topics, titles or numbers")
    first: Phrases | None = Field(default=None, description="Goals, items or skill areas")
    fit: bool | None = Field(default=None, description="Cut or fill it to the deadline")

    @model_validator(mode="after")
    def _goals_deadline_apart(self) -> Self:
        """Move a `deadline` such as AZ-900=2027-03-01 to `deadlines`, since it is one goal's."""
        if self.deadline and "=" in self.deadline:
            self.deadlines = [*(self.deadlines or []), self.deadline]
            self.deadline = None
        return self


def new_request(goals: Sequence[str], options: PlanOptions) -> PlanRequest:
    """Return the request for a new plan. It starts today, unless the options say otherwise."""
    checked = tuple(checked_text(goal, "goal", MAX_ARGUMENT_CHARS) for goal in goals)
    return changed_request(PlanRequest(goals=checked, start=date.today()), options)


def changed_request(old: PlanRequest, options: PlanOptions) -> PlanRequest:
    """Return the request with these options applied. What is not given stays as it was."""
    start = read_date(options.start, is_start=True) if options.start else old.start
    deadline = read_date(options.deadline) if options.deadline else old.deadline
    fit = old.fit if options.fit is None else options.fit
    if deadline and deadline < start and (options.deadline or fit):
        message = f"The deadline ({deadline}) is before the start ({start})."
        raise UsageError(message, hint="Choose a later deadline or an earlier start.")
    usual = StudyWeek(old.hours, old.days, old.day_hours)
    week = read_week(options.hours_per_week, options.days, usual)
    has_no_day_off = [text.lower() for text in options.off or []] == ["none"]
    off: set[Span] = set()
    if not has_no_day_off:
        off.update(old.off)
        off.update(read_span(text) for text in options.off or [])
    return PlanRequest(
        goals=old.goals,
        start=start,
        deadline=deadline,
        off=tuple(sorted(off)),
        skip=tuple(dict.fromkeys([*old.skip, *(options.skip or [])])),
        first=tuple(dict.fromkeys([*(options.first or []), *old.first])),
        fit=fit,
        hours=week.hours,
        days=week.days,
        day_hours=week.day_hours,
    )
