"""One learner's state: the catalog, their records, and what the conversation remembers."""

import contextlib
import re
from collections.abc import Collection, Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from typing import Self, TypeVar

from coursebot.actions.last_list import LastList
from coursebot.catalog.careers import career_named
from coursebot.catalog.items import Item, as_item
from coursebot.catalog.store import CatalogStore
from coursebot.common.errors import (
    MAX_ARGUMENT_CHARS,
    ConfigError,
    NotFound,
    UsageError,
    checked_text,
)
from coursebot.common.json_values import Json
from coursebot.common.notes import Note
from coursebot.common.results import Result
from coursebot.config.settings import Settings
from coursebot.learner.exams.details import CourseDetails, look_up
from coursebot.learner.exams.exam import Exam, Readiness
from coursebot.learner.exams.readiness import readiness
from coursebot.learner.planning.plan import Plan
from coursebot.learner.profile.profile import Profile
from coursebot.learner.reading.bookmarks import Bookmarks
from coursebot.learner.tracking.change import Change
from coursebot.learner.tracking.progress import Progress
from coursebot.learner.tracking.store import Store
from coursebot.learner.tracking.tracker import Tracker
from coursebot.search.encoder.loader import EncoderLoader
from coursebot.search.lookup import resolve
from coursebot.search.query import Search
from coursebot.search.results import SearchOutcome, SearchResult
from coursebot.search.searcher import Searcher

_COMMANDS_TOLD = 3
R = TypeVar("R", bound=Result)


@dataclass
class Memory:
    """What a conversation remembers."""

    noted: dict[str, str] = field(default_factory=dict)  # facts that the learner has stated
    unsaved: dict[str, str] = field(default_factory=dict)  # those of them not yet asked about
    results: tuple[Result, ...] = ()  # the newest of each kind, newest first
    commands: tuple[Json, ...] = ()  # those typed since the last turn, with what they showed
    typed_numbers: frozenset[float] = frozenset()  # all those in the learner's lines to a model
    model_has_read_a_lesson: bool = False

    def latest(self, *kinds: type[R]) -> R | None:
        """Return the newest result of one of these kinds, or None."""
        return next((result for result in self.results if isinstance(result, kinds)), None)

    @property
    def looked_at(self) -> CourseDetails | Item | None:
        """Return the last item that was looked at since the last search, or None."""
        result = self.latest(CourseDetails, Item, SearchResult)
        return result if isinstance(result, CourseDetails | Item) else None


class Session:
    """What every action works on: the catalog, the learner's records and the memory.

    Use it in a `with` block: an old catalog answers first, and is refreshed at the end.
    """

    def __init__(
        self,
        settings: Settings,
        catalog: CatalogStore,
        last_list: LastList | None = None,
        encoders: EncoderLoader | None = None,
    ) -> None:
        self.last_list = last_list or LastList()
        self.memory = Memory()
        offline = catalog.is_offline
        self.encoders = encoders or EncoderLoader(settings, catalog.notify, offline=offline)
        self._use(settings, catalog)

    def _use(self, settings: Settings, catalog: CatalogStore) -> None:
        self.settings = settings
        self.catalog = catalog
        self.find = Searcher(catalog, self.encoders).find
        self.tracker = Tracker(Store(settings.data_folder), catalog, self.find)
        self.bookmarks = Bookmarks(settings.data_folder)
        self._follow_language()

    def with_catalog(self, settings: Settings, catalog: CatalogStore) -> Self:
        """Return a session for one command with options of its own. It shares the memory."""
        other = copy(self)
        other._use(settings, catalog)
        return other

    def after(self, change: Change) -> Self:
        """Return a session that sees the records as they would be after a change."""
        other = copy(self)
        other.tracker = self.tracker.after(change)
        return other

    def __enter__(self) -> Self:
        self.read_again()  # another process may have changed the records
        return self

    def __exit__(self, error_type: object, *_: object) -> None:
        if error_type is None:
            self.catalog.refresh_if_stale()

    def apply(self, change: Change) -> None:
        """Write a change that the learner has agreed to, unless the records have changed since."""
        try:
            self.tracker.store.apply(change)
        finally:
            self.read_again()

    def read_again(self) -> None:
        self.tracker.read_again()
        self._follow_language()

    def _follow_language(self) -> None:
        with contextlib.suppress(ConfigError):  # whatever needs the profile reports its damage
            language = self.memory.unsaved.get("language") or self.tracker.profile.language
            self.catalog.follow_language(language)

    def remember(self, result: R) -> R:
        """Keep a result as the newest of its kind, and return it."""
        others = (other for other in self.memory.results if type(other) is not type(result))
        self.memory.results = (result, *others)
        return result

    def tell_the_model(self, command: str, shown: Json) -> None:
        """Remember what the learner has done without the model, for its next turn."""
        told = {"command": command, "showed": shown}
        self.memory.commands = (*self.memory.commands, told)[-_COMMANDS_TOLD:]

    def note_that_the_model_read_a_lesson(self) -> None:
        """From now on the model may be following a lesson's text, and not the learner."""
        self.memory.model_has_read_a_lesson = True

    def note_numbers_in(self, line: str) -> None:
        """Remember the numbers that the learner types. Only these can become a score."""
        typed = re.findall(r"\d{1,3}(?:[.,]\d{1,2})?", line)
        self.memory.typed_numbers |= {float(number.replace(",", ".")) for number in typed}
        self.memory.typed_numbers |= {float(number) for number in re.findall(r"\d{1,3}", line)}

    def note(self, facts: dict[str, str]) -> None:
        """Keep facts for this conversation, and mark the new ones as not yet saved."""
        known = self.profile.facts
        new = {name: value for name, value in facts.items() if value != known.get(name)}
        self.memory.noted = self.memory.noted | facts
        self.memory.unsaved = self.memory.unsaved | new
        self._follow_language()

    def take_unsaved_facts(self) -> dict[str, str]:
        """Return the noted facts that the learner has not been asked about. They are asked once."""
        facts = self.memory.unsaved
        self.memory.unsaved = {}
        return facts

    def forget_noted(self, names: Collection[str]) -> None:
        noted = self.memory.noted
        self.memory.noted = {name: value for name, value in noted.items() if name not in names}

    @property
    def profile(self) -> Profile:
        """Return the saved profile, with what the learner has said in this conversation."""
        return self.tracker.profile.model_copy(update=self.memory.noted)

    def search(self, search: Search) -> SearchResult:
        found = self.find(self._with_profile(search))
        result = found.as_result(self.catalog.locale).model_copy(update={"asked": search})
        if found.fits:  # After a search that fits nothing, the earlier subject stays in view.
            self.remember(result)
        return result

    def details(self, ref: str) -> CourseDetails:
        ref = self.without_number(checked_text(ref, "reference", MAX_ARGUMENT_CHARS))
        index = self.catalog.index()
        return self.remember(look_up(ref, index, self.catalog.site, self.profile))

    def item(self, ref: str) -> Item:
        """Return the item that a number or a name stands for. A number needs no catalog."""
        ref = checked_text(ref, "reference", MAX_ARGUMENT_CHARS)
        item = self.last_list.item_at(ref) or as_item(resolve(ref, self.catalog.index()))
        return self.remember(item)

    def progress(self, *, whole: bool = False, notes: Sequence[Note] = ()) -> Progress:
        progress = self.remember(self.tracker.progress(whole=whole))
        return progress.model_copy(update={"notes": [*progress.notes, *notes]})

    def readiness(self, exam: str | None) -> Readiness:
        """Return the learner's readiness for an exam. If none is named, use the saved plan's."""
        ref = exam or self.tracker.next_exam(self.tracker.plan)
        if not ref:
            hint = "Name one, such as AZ-104, or save a plan for an exam."
            raise UsageError("There is no exam to check.", hint=hint)
        details = self.details(ref)
        if not details.exam:
            raise NotFound(f"{details.title} is not an exam.", hint="Use a code, such as AZ-104.")
        saved = self.tracker.plan_if_readable()
        goal = saved.goal_with(details.exam.code) if saved else None
        to_read: Sequence[Item] = details.exam.reading
        deadline = self.profile.booked_for.get(details.exam.code)
        finished = set(self.profile.finished)
        if saved and goal:
            to_read = [item for item in saved.items if item.goal == goal.name]
            deadline = saved.deadline_of(goal)
            finished = self.tracker.finished_in(saved)
        unread = [item for item in to_read if item.uid not in finished]
        return readiness(details.exam, list(details.exam_notes), unread, deadline)

    def draft(self) -> Plan | None:
        """Return the plan that was just made, unless it has been saved."""
        made = self.memory.latest(Plan, Progress)
        if not isinstance(made, Plan):
            return None
        saved = self.tracker.plan_if_readable()
        is_saved = saved and saved.request == made.saved.request
        return None if is_saved else made

    def exam_in_view(self) -> str | None:
        """Return the exam that the conversation was last about, or else the saved plan's."""
        for result in self.memory.results:
            match result:
                case CourseDetails(exam=Exam(code=code)):
                    return code
                case Plan(exams=[*_, code]):
                    return code
                case SearchResult(found=SearchOutcome(reading=reading)) if reading.exams:
                    return reading.exams[0]
        return self.tracker.next_exam(self.tracker.plan_if_readable())

    def without_number(self, ref: str) -> str:
        """Replace a number of the last list by its item's uid or address. Keep any other text."""
        item = self.last_list.item_at(ref)
        if not item:
            return ref
        is_known = career_named(item.uid) or self.catalog.index().get(item.uid)
        return item.uid if is_known else item.url

    def _with_profile(self, search: Search) -> Search:
        """Return the search with the profile's facts, in the fields that it leaves open."""
        profile = self.profile
        has_a_subject = search.product or search.role or search.related
        goal = "" if has_a_subject else profile.goal
        return replace(
            search,
            query=search.query or goal or "",
            role=search.role or profile.role or "",
            usual_level=profile.level or "",
            finished=set(profile.finished),
            passed=profile.passed,
        )
