"""One learner's state. The commands, the REPL, the tools and the Python API all call it."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Self

from coursebot.catalog.library import Library
from coursebot.catalog.records import Record
from coursebot.common.errors import ServiceError, UsageError
from coursebot.common.limits import MAX_ARGUMENT_CHARS, checked_text
from coursebot.common.notices import Notify, Ranked
from coursebot.config.settings import Settings
from coursebot.learner import schedule, syllabus
from coursebot.learner.plan import Plan
from coursebot.learner.profile import Profile, ProfileFile
from coursebot.learner.syllabus import CourseDetails, details_of
from coursebot.ranking.lookup import resolve
from coursebot.ranking.query import Search
from coursebot.ranking.results import SearchResult, find

MAX_RESULTS = 50


@dataclass(frozen=True)
class Memory:
    """What a conversation remembers. A failed turn puts the earlier value back."""

    noted: dict[str, str] = field(default_factory=dict)  # facts that the learner has stated
    search: Search | None = None
    results: SearchResult | None = None
    details: CourseDetails | None = None
    plan: Plan | None = None


class Session:
    """Use it in a `with` block: an old catalog answers first, and is refreshed at the end."""

    def __init__(
        self, settings: Settings, notify: Notify, *, refresh: bool = False, offline: bool = False
    ) -> None:
        self.settings, self.notify = settings, notify
        self.library = Library(settings, notify, refresh=refresh, offline=offline)
        self._profile_file = ProfileFile(settings.data_folder)
        self.saved_profile = self._profile_file.load()
        self.memory = Memory()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: object, *_: object) -> None:
        if error_type is None:
            self.library.refresh_if_stale()

    @property
    def profile(self) -> Profile:
        return self.saved_profile.model_copy(update=self.memory.noted)

    def note(self, facts: dict[str, str]) -> None:
        self.memory = replace(self.memory, noted=self.memory.noted | facts)

    def change_profile(self, change: Callable[[Profile], Profile]) -> None:
        self.saved_profile = self._profile_file.update(change)

    def search(self, search: Search) -> SearchResult:
        if not 1 <= search.limit <= MAX_RESULTS:
            message = f"The limit cannot be {search.limit}."
            raise UsageError(message, hint=f"Use 1 to {MAX_RESULTS}.")
        found = find(self._with_profile(search), self.library.index())
        self.notify(Ranked(found.query.to_json(), [pick.to_json() for pick in found.picks]))
        result = found.as_result(self.library.locale)
        self.memory = replace(self.memory, search=search, results=result)
        return result

    def details(self, ref: str) -> CourseDetails:
        ref = checked_text(ref, "reference", MAX_ARGUMENT_CHARS)
        index = self.library.index()
        details = details_of(resolve(ref, index), index)
        self.memory = replace(self.memory, details=details)
        return details

    def plan(self, goal: str, hours: float | None, start: str | None, deadline: str | None) -> Plan:
        period = schedule.read_period(start, deadline)
        profile, index = self.profile, self.library.index()
        contents = syllabus.for_goal(goal, index, profile.role or "", profile.level or "")
        hours = hours or schedule.DEFAULT_HOURS
        plan = schedule.schedule(contents, set(profile.finished), hours, *period)
        self.memory = replace(self.memory, plan=plan)
        return plan

    def mark_done(self, ref: str, *, undo: bool) -> str:
        """Mark an item as finished, or remove that mark. Returns a line for the learner."""
        ref = checked_text(ref, "reference", MAX_ARGUMENT_CHARS)
        index = self.library.index()
        if index.source == "starter":
            message = "Marking progress needs the real catalog, and only the starter list is here."
            raise ServiceError(message, hint="Run coursebot sync when you are online.")
        if undo and ref in self.saved_profile.finished and not index.get(ref):
            record = Record(ref, "module", ref, "")  # it is no longer in the catalog
        else:
            record = resolve(ref, index, kinds=("module", "path"))
        self.change_profile(lambda p: p.without_done(record) if undo else p.with_done(record))
        return f"{'Not finished' if undo else 'Finished'}: {record.title}"

    def _with_profile(self, search: Search) -> Search:
        """The profile fills only what the search leaves open."""
        profile = self.profile
        goal = "" if search.product or search.role else profile.goal
        return replace(
            search,
            query=search.query or goal or "",
            role=search.role or profile.role or "",
            usual_level=profile.level or "",
            finished=set(profile.finished),
        )
