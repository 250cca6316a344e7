"""One learner's state. The commands, the REPL, the tools and the Python API all call it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Self

from coursebot.advisor.last_list import LastList, is_number, item_at
from coursebot.catalog.library import Library
from coursebot.catalog.records import Record, page_key
from coursebot.common.errors import ConfigError, ServiceError, UsageError
from coursebot.common.limits import MAX_ARGUMENT_CHARS, checked_text
from coursebot.common.notices import Notify, Ranked
from coursebot.common.results import Result
from coursebot.config.settings import Settings
from coursebot.learner import schedule, syllabus
from coursebot.learner.dates import read_period
from coursebot.learner.plan import Item, Plan, as_item
from coursebot.learner.profile import Profile, ProfileFile
from coursebot.learner.progress import Progress, no_plan, progress_on
from coursebot.learner.saved_plan import NoSavedPlan, SavedPlan, plan_file
from coursebot.learner.syllabus import CourseDetails, details_of
from coursebot.ranking.lookup import resolve
from coursebot.ranking.query import SHOWN_BY_DEFAULT, Search
from coursebot.ranking.results import SearchResult, find

MAX_RESULTS = 50


@dataclass(frozen=True)
class Memory:
    """What a conversation remembers. A failed turn puts the earlier value back."""

    noted: dict[str, str] = field(default_factory=dict)  # facts that the learner has stated
    search: Search | None = None  # the topic: the last search that matched anything
    results: SearchResult | None = None  # of that search
    looked_at: CourseDetails | Item | None = None  # the last such item since that search
    plan: Plan | None = None
    plan_arguments: dict[str, object] = field(default_factory=dict)  # empty after a newer search
    last: Result | None = None  # the newest result of any kind
    exportable: Plan | SearchResult | None = None
    numbered: Sequence[Item] | None = None  # None until this conversation has printed a list

    @property
    def topic(self) -> str:
        search = self.search or Search()
        return f"{search.product} {search.query}".strip() or search.role


class Session:
    """Use it in a `with` block: an old catalog answers first, and is refreshed at the end."""

    def __init__(
        self,
        settings: Settings,
        library: Library,
        notify: Notify,
        last_list: LastList | None = None,
    ) -> None:
        self.settings, self.library, self.notify = settings, library, notify
        self._last_list = last_list
        self._profile_file = ProfileFile(settings.data_folder)
        self.plan_file = plan_file(settings.data_folder)
        self.saved_profile = self._profile_file.load()
        self.memory = Memory()

    def __enter__(self) -> Self:
        self.saved_profile = self._profile_file.load()  # another process may have changed it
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

    @property
    def numbered(self) -> Sequence[Item]:
        """The last numbered list: this conversation's, or else the previous command's."""
        if self.memory.numbered is None and self._last_list:
            return self._last_list.read()
        return self.memory.numbered or ()

    def number(self, items: Sequence[Item]) -> None:
        """Make this the last numbered list, unless it is empty."""
        if items:
            self.memory = replace(self.memory, numbered=items)
            if self._last_list:
                self._last_list.write(items)

    def search(self, search: Search) -> SearchResult:
        if not 1 <= search.limit <= MAX_RESULTS:
            message = f"The limit cannot be {search.limit}."
            raise UsageError(message, hint=f"Use 1 to {MAX_RESULTS}.")
        found = find(self._with_profile(search), self.library.index())
        self.notify(Ranked(found.query.to_json(), [pick.to_json() for pick in found.picks]))
        result = found.as_result(self.library.locale)
        self.memory = replace(self.memory, last=result)
        if found.fits:
            topic = replace(
                self.memory, search=search, results=result, looked_at=None, plan_arguments={}
            )
            self.memory = replace(topic, exportable=result) if result.courses else topic
        return result

    def more(self) -> SearchResult:
        """The next page of the last search."""
        search, results = self.memory.search, self.memory.results
        if not (search and results):
            raise UsageError("There is no search to continue.", hint="Name a subject first.")
        seen = {*search.seen, *(c.uid for c in results.courses), *(i.uid for i in self.numbered)}
        return self.search(replace(search, seen=seen, limit=SHOWN_BY_DEFAULT))

    def details(self, ref: str) -> CourseDetails:
        ref = self._without_number(checked_text(ref, "reference", MAX_ARGUMENT_CHARS))
        index = self.library.index()
        details = details_of(resolve(ref, index), index)
        self.memory = replace(self.memory, looked_at=details, last=details)
        return details

    def item(self, ref: str) -> Item:
        """A number needs no catalog."""
        ref = checked_text(ref, "reference", MAX_ARGUMENT_CHARS)
        return item_at(ref, self.numbered) or as_item(resolve(ref, self.library.index()))

    def plan(self, goal: str, hours: float | None, start: str | None, deadline: str | None) -> Plan:
        period, goal = read_period(start, deadline), self._without_number(goal)
        profile, index = self.profile, self.library.index()
        contents = syllabus.for_goal(goal, index, profile.role or "", profile.level or "")
        plan = schedule.schedule(contents, set(profile.finished), hours, *period)
        self.memory = replace(self.memory, last=plan)
        if plan.weeks:
            given: dict[str, object] = {
                "goal": goal,
                "hours_per_week": hours,
                "start": start,
                "deadline": deadline,
            }
            self.memory = replace(self.memory, plan=plan, plan_arguments=given, exportable=plan)
        return plan

    def progress(self, *, check_catalog: bool = True) -> Progress:
        saved = self.plan_file.read()
        index = self.library.real_index(may_download=True) if saved and check_catalog else None
        finished = set(self.saved_profile.finished)
        return progress_on(saved, finished, date.today(), index) if saved else no_plan()

    def replan(self, hours: float | None) -> None:
        def from_today(saved: SavedPlan | None) -> SavedPlan:
            if saved is None:
                raise NoSavedPlan
            return saved.replanned(set(self.saved_profile.finished), hours, date.today())

        self.plan_file.change(from_today)

    def mark_done(self, refs: Sequence[str], *, undo: bool) -> list[str]:
        """Mark all the items as finished, or remove that mark. Returns their titles."""
        planned = self._planned_items()
        records = [
            self._to_mark(checked_text(ref, "reference", MAX_ARGUMENT_CHARS), planned, undo)
            for ref in refs
        ]

        def mark(profile: Profile) -> Profile:
            for record in records:
                profile = profile.without_done(record) if undo else profile.with_done(record)
            return profile

        self.change_profile(mark)
        return list(dict.fromkeys(record.title for record in records))

    def _to_mark(self, ref: str, planned_items: list[Item], undo: bool) -> Record:
        if item := item_at(ref, self.numbered):
            ref = item.uid
        for planned in planned_items:  # these can be marked without a catalog
            if ref == planned.uid or page_key(ref) == page_key(planned.url):
                return Record(planned.uid, "module", planned.title, planned.url)
        index = self.library.index()
        if index.source == "starter":
            message = "Marking progress needs the real catalog, and only the starter list is here."
            raise ServiceError(message, hint="Run coursebot sync when you are online.")
        if undo and ref in self.saved_profile.finished and not index.get(ref):
            return Record(ref, "module", ref, "")  # it is no longer in the catalog
        return resolve(item.url if item and not index.get(ref) else ref, index, ("module", "path"))

    def _planned_items(self) -> list[Item]:
        try:
            saved = self.plan_file.read()
        except ConfigError:  # the commands that show the plan report its damage
            return []
        return saved.items if saved else []

    def _without_number(self, ref: str) -> str:
        if not (item := item_at(ref, self.numbered) if is_number(ref) else None):
            return ref
        return item.uid if self.library.index().get(item.uid) else item.url

    def _with_profile(self, search: Search) -> Search:
        """The profile fills only what the search leaves open."""
        profile = self.profile
        goal = "" if search.product or search.role or search.related else profile.goal
        return replace(
            search,
            query=search.query or goal or "",
            role=search.role or profile.role or "",
            usual_level=profile.level or "",
            finished=set(profile.finished),
        )
