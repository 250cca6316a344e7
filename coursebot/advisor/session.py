"""One learner's state. The commands, the REPL, the tools and the Python API all call it."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Self, TypeVar

from coursebot.advisor.last_list import LastList, Numbered, several_refs
from coursebot.catalog.store import CatalogStore
from coursebot.common.errors import MAX_ARGUMENT_CHARS, NotFound, UsageError, checked_text
from coursebot.common.json_values import Json
from coursebot.common.results import Result
from coursebot.config.settings import Settings
from coursebot.learner.dates import read_days, read_period
from coursebot.learner.details import CourseDetails, look_up
from coursebot.learner.exam import Readiness
from coursebot.learner.goals import Goals
from coursebot.learner.plan import Item, Plan, as_item
from coursebot.learner.profile import Profile, ProfileFile
from coursebot.learner.saved_plan import plan_file
from coursebot.ranking.lookup import exact_matches, resolve
from coursebot.ranking.query import SHOWN_BY_DEFAULT, Search
from coursebot.ranking.search import SearchResult, find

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
        self, settings: Settings, catalog: CatalogStore, last_list: LastList | None = None
    ) -> None:
        self.settings, self.catalog = settings, catalog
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
            self.catalog.refresh_if_stale()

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
        found = find(self._with_profile(search), self.catalog.index())
        result = found.as_result(self.catalog.locale).model_copy(update={"asked": search})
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
        index = self.catalog.index()
        return self.remember(look_up(ref, index, self.catalog.site, self.profile))

    def item(self, ref: str) -> Item:
        """A number needs no catalog."""
        ref = checked_text(ref, "reference", MAX_ARGUMENT_CHARS)
        item = self.last_list.item_at(ref) or as_item(resolve(ref, self.catalog.index()))
        return self.remember(item)

    def planned_exam(self) -> str | None:
        saved = self.plan_file.read()
        return saved.exams[0] if saved and saved.exams else None

    def readiness(self, exam: str | None) -> Readiness:
        """Of the saved plan's exam, if none is named."""
        if not (ref := exam or self.planned_exam()):
            hint = "Name one, such as AZ-104, or save a plan for an exam."
            raise UsageError("There is no exam to check.", hint=hint)
        details = self.details(ref)
        if not details.exam:
            raise NotFound(f"{details.title} is not an exam.", hint="Use a code, such as AZ-104.")
        return Readiness(
            **dict(details.exam), weakest=details.weakest or [], notes=list(details.exam_notes)
        )

    def plan(self, asked: Json) -> Plan:
        """`asked` has the arguments of make_study_plan."""
        period = read_period(asked.get("start"), asked.get("deadline"))
        days, index = read_days(asked.get("days")), self.catalog.index()
        refs = several_refs(asked["goal"].split())
        if not refs or exact_matches(asked["goal"], index):  # a title may look like numbers
            refs = [asked["goal"]]
        refs = [self._without_number(ref) for ref in refs]
        goals = Goals(index, self.catalog.site, self.profile)
        for ref in refs:
            goals.add(ref)
        plan = goals.plan(asked.get("hours_per_week"), days, period, asked.get("skip", []))
        plan = plan.model_copy(update={"asked": asked | {"goal": ", ".join(refs)}})
        return self.remember(plan) if plan.weeks else plan

    def _without_number(self, ref: str) -> str:
        if not (item := self.last_list.item_at(ref)):
            return ref
        return item.uid if self.catalog.index().get(item.uid) else item.url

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
            passed=profile.passed,
        )
