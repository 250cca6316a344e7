"""What a learner asks of the planner. Flags, sentences, a model, Python and MCP all make one."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from coursebot.common.dates import EVERY_DAY, Day, Span

HOURS_IN_A_WEEK = 168
DEFAULT_HOURS = 5.0
HoursPerWeek = Annotated[float, Field(gt=0, le=HOURS_IN_A_WEEK)]
_Weekday = Annotated[int, Field(ge=0, le=6)]  # from Monday


class PlanRequest(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    goals: tuple[str, ...]
    start: Day
    deadline: Day | None = None
    hours: HoursPerWeek | None = None  # None: the usual pace, or what the deadline needs
    days: Annotated[tuple[_Weekday, ...], Field(min_length=1)] = EVERY_DAY
    off: tuple[Span, ...] = ()
    skip: tuple[str, ...] = ()
    fit: bool = False
