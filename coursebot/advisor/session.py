"""One learner's state. The commands, the REPL, the tools and the Python API all call it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Self, TypeVar

from coursebot.advisor.last_list import LastList, Numbered
from coursebot.catalog.library import Library
from coursebot.catalog.records import Record, page_key
from coursebot.common.errors import ConfigError, ServiceError, UsageError
from coursebot.common.limits import MAX_ARGUMENT_CHARS, checked_text
from coursebot.common.results import Result
from coursebot.common.text import count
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
R = TypeVar("R", bound=Result)


@dataclass(frozen=True)
class Memory:
    """What a conversation remembers. Only Session changes it."""

    noted: dict[str, str] = field(default_factory=dict)  # facts that the learner has stated
    results: tuple[Result, ...] = ()  # the newest of each kind, newest first

    def latest(self, *kinds: type[R]) -> R | None:
        return next((result for result in self.results if isinstance(result, kinds)), None)

    @property
    def looked_at(self) -> CourseDetails | Item | None:
        """The last item that was looked at, since the last search."""
        result = self.latest(CourseDetails, Item, SearchResult)
        return result if isinstance(result, CourseDetails | Item) else None

    @property
    def topic(self) -> str:
        search = found.asked if (found := self.latest(SearchResult)) else Search()
        return f"{search.product} {search.query}".strip() or search.role


class Session:
    """Use it in a `with` block: an old catalog answers first, and is refreshed at the end."""

    def __init__(
        self, settings: Settings, library: Library, last_list: LastList | None = None
    ) -> None:
        self.settings, self.library = settings, library
        self.last_list = last_list or LastList()
        self.plan_file = plan_file(settings.data_folder)
        self._profile_file = ProfileFile(settings.data_folder)
        self._saved_profile: Profile | None = None
        self._memory = Memory()

    def __enter__(self) -> Self:
        self._saved_profile = None  # another process may have changed it
        return self

    def __exit__(self, error_type: object, *_: object) -> None:
        if error_type is None:
            self.library.refresh_if_stale()

    @property
    def memory(self) -> Memory:
        return self._memory

    def remember(self, result: R) -> R:
        others = (other for other in self.memory.results if type(other) is not type(result))
        self._memory = replace(self.memory, results=(result, *others))
        return result

    def note(self, facts: dict[str, str]) -> None:
        self._memory = replace(self.memory, noted=self.memory.noted | facts)

    def go_back_to(self, memory: Memory) -> None:
        self._memory = memory

    def number(self, items: Numbered) -> None:
        """Make this the last numbered list, unless it is empty."""
        if items:
            self.last_list.replace(items)

    @property
    def saved_profile(self) -> Profile:
        self._saved_profile = self._saved_profile or self._profile_file.load()
        return self._saved_profile

    @property
    def profile(self) -> Profile:
        return self.saved_profile.model_copy(update=self.memory.noted)

    def change_profile(self, change: Callable[[Profile], Profile]) -> None:
        self._saved_profile = self._profile_file.update(change)

    def search(self, search: Search) -> SearchResult:
        if not 1 <= search.limit <= MAX_RESULTS:
            message = f"The limit cannot be {search.limit}."
            raise UsageError(message, hint=f"Use 1 to {MAX_RESULTS}.")
        found = find(self._with_profile(search), self.library.index())
        result = found.as_result(self.library.locale).model_copy(update={"asked": search})
        return self.remember(result) if found.fits else result  # else the topic stays

    def more(self) -> SearchResult:
        """The next page of the last search."""
        if not (last := self.memory.latest(SearchResult)):
            raise UsageError("There is no search to continue.", hint="Name a subject first.")
        seen = {page.uid for page in (*last.courses, *self.last_list.items) if page}
        return self.search(
            replace(last.asked, seen={*last.asked.seen, *seen}, limit=SHOWN_BY_DEFAULT)
        )

    def details(self, ref: str) -> CourseDetails:
        ref = self._without_number(checked_text(ref, "reference", MAX_ARGUMENT_CHARS))
        index = self.library.index()
        return self.remember(details_of(resolve(ref, index), index))

    def item(self, ref: str) -> Item:
        """A number needs no catalog."""
        ref = checked_text(ref, "reference", MAX_ARGUMENT_CHARS)
        item = self.last_list.item_at(ref) or as_item(resolve(ref, self.library.index()))
        return self.remember(item)

    def plan(self, goal: str, hours: float | None, start: str | None, deadline: str | None) -> Plan:
        period, goal = read_period(start, deadline), self._without_number(goal)
        profile, index = self.profile, self.library.index()
        contents = syllabus.for_goal(goal, index, profile.role or "", profile.level or "")
        plan = schedule.schedule(contents, set(profile.finished), hours, *period)
        asked = {"goal": goal, "hours_per_week": hours, "start": start, "deadline": deadline}
        plan = plan.model_copy(update={"asked": asked})
        return self.remember(plan) if plan.weeks else plan

    def save_plan(self, plan: Plan, may_replace: Callable[[str], bool]) -> None:
        """`may_replace` is given the reason, if the saved plan is not finished."""
        old = self.plan_file.read()
        if old and (left := old.unfinished(set(self.saved_profile.finished))):
            problem = f"The saved plan, {old.goal}, still has {count(len(left), 'item')} to do."
            if not may_replace(problem):
                raise UsageError(f"{problem} It was kept.", hint="To replace it, add --yes.")

        def replace_old(saved: SavedPlan | None) -> SavedPlan:
            if saved != old and not may_replace("Another coursebot has just saved a plan."):
                raise UsageError("Another coursebot has just saved a plan.", hint="Try again.")
            return SavedPlan.of(plan)

        self.plan_file.change(replace_old)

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
        if item := self.last_list.item_at(ref):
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
        if not (item := self.last_list.item_at(ref)):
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
