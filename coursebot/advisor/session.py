"""One learner's state. The commands, the REPL, the tools and the Python API all call it."""

import re
from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Self, TypeVar

from coursebot.advisor.commands import Commands
from coursebot.advisor.last_list import LastList, several_refs
from coursebot.catalog.careers import Careers, Coding, career_named
from coursebot.catalog.items import Item, as_item
from coursebot.catalog.store import CatalogStore
from coursebot.common.errors import MAX_ARGUMENT_CHARS, NotFound, UsageError, checked_text
from coursebot.common.json_values import Json
from coursebot.common.results import Result
from coursebot.config.settings import Settings
from coursebot.learner.exams.details import CourseDetails, look_up
from coursebot.learner.exams.exam import Exam, Readiness
from coursebot.learner.exams.readiness import readiness
from coursebot.learner.planning.plan import Plan
from coursebot.learner.planning.planner import make_plan, what_changed
from coursebot.learner.planning.request import PlanOptions, new_request
from coursebot.learner.profile.profile import Profile
from coursebot.learner.tracking import marks
from coursebot.learner.tracking.progress import Progress
from coursebot.learner.tracking.store import Store
from coursebot.learner.tracking.tracker import Tracker
from coursebot.search.careers import choose_careers
from coursebot.search.encoder.loader import EncoderLoader
from coursebot.search.lookup import exact_matches, resolve
from coursebot.search.query import SHOWN_BY_DEFAULT, Search
from coursebot.search.results import Found, SearchResult
from coursebot.search.searcher import Searcher

MAX_RESULTS = 50
R = TypeVar("R", bound=Result)


@dataclass
class Memory:
    """What a conversation remembers."""

    noted: dict[str, str] = field(default_factory=dict)  # facts that the learner has stated
    results: tuple[Result, ...] = ()  # the newest of each kind, newest first
    commands: tuple[Json, ...] = ()  # those typed since the last turn, with what they showed

    def latest(self, *kinds: type[R]) -> R | None:
        return next((result for result in self.results if isinstance(result, kinds)), None)

    @property
    def looked_at(self) -> CourseDetails | Item | None:
        """The last item that was looked at, since the last search."""
        result = self.latest(CourseDetails, Item, SearchResult)
        return result if isinstance(result, CourseDetails | Item) else None

    def go_back_to(self, earlier: "Memory") -> None:
        vars(self).update(vars(earlier))


class Session:
    """Use it in a `with` block: an old catalog answers first, and is refreshed at the end."""

    commands: Commands  # the front end of a conversation sets this

    def __init__(
        self,
        settings: Settings,
        catalog: CatalogStore,
        last_list: LastList | None = None,
        encoders: EncoderLoader | None = None,
    ) -> None:
        self.settings, self.catalog = settings, catalog
        self.last_list, self.memory = last_list or LastList(), Memory()
        self.encoders = encoders or EncoderLoader(
            settings, catalog.notify, offline=catalog.is_offline
        )
        self.find = Searcher(catalog, self.encoders).find
        self.tracker = Tracker(Store(settings.data_folder), catalog, self.find)

    def with_catalog(self, settings: Settings, catalog: CatalogStore) -> Self:
        """For one command with options of its own. It shares the list and the memory."""
        other = copy(self)
        other.settings, other.catalog = settings, catalog
        other.find = Searcher(catalog, self.encoders).find
        other.tracker = Tracker(self.tracker.store, catalog, other.find)
        return other

    def __enter__(self) -> Self:
        self.tracker.read_again()  # another process may have changed the profile
        return self

    def __exit__(self, error_type: object, *_: object) -> None:
        if error_type is None:
            self.catalog.refresh_if_stale()

    def remember(self, result: R) -> R:
        others = (other for other in self.memory.results if type(other) is not type(result))
        self.memory.results = (result, *others)
        return result

    def note(self, facts: dict[str, str]) -> None:
        self.memory.noted = self.memory.noted | facts

    @property
    def profile(self) -> Profile:
        """The saved one, with what the learner has said in this conversation."""
        return self.tracker.profile.model_copy(update=self.memory.noted)

    def search(self, search: Search) -> SearchResult:
        if not 1 <= search.limit <= MAX_RESULTS:
            message = f"The limit cannot be {search.limit}."
            raise UsageError(message, hint=f"Use 1 to {MAX_RESULTS}.")
        found = self.find(self._with_profile(search))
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

    def page_of(self, search: Search, page: int) -> SearchResult:
        if page < 1:
            raise UsageError(f"There is no page {page}.", hint="The first one is 1.")
        if page > 1 and page * search.limit > MAX_RESULTS:
            message = f"That page is past the first {MAX_RESULTS} results."
            raise UsageError(message, hint="Ask for an earlier page, or narrow the search.")
        result = self.search(search)
        while (page := page - 1) and result.courses:
            seen = {*result.asked.seen, *(course.uid for course in result.courses)}
            result = self.search(replace(search, seen=seen))
        return result

    def details(self, ref: str) -> CourseDetails:
        ref = self._without_number(checked_text(ref, "reference", MAX_ARGUMENT_CHARS))
        index = self.catalog.index()
        return self.remember(look_up(ref, index, self.catalog.site, self.profile))

    def item(self, ref: str) -> Item:
        """A number needs no catalog."""
        ref = checked_text(ref, "reference", MAX_ARGUMENT_CHARS)
        item = self.last_list.item_at(ref) or as_item(resolve(ref, self.catalog.index()))
        return self.remember(item)

    def progress(self) -> Progress:
        return self.remember(self.tracker.progress())

    def careers(self, coding: Coding | None, like: str | None) -> Careers:
        encoder = self.encoders.get() if like else None
        return self.remember(choose_careers(coding, like, encoder))

    def readiness(self, exam: str | None) -> Readiness:
        """Of the saved plan's exam, if none is named."""
        if not (ref := exam or self.tracker.next_exam(self.tracker.store.plan())):
            hint = "Name one, such as AZ-104, or save a plan for an exam."
            raise UsageError("There is no exam to check.", hint=hint)
        details = self.details(ref)
        if not details.exam:
            raise NotFound(f"{details.title} is not an exam.", hint="Use a code, such as AZ-104.")
        saved, deadline = self.tracker.plan_if_readable(), None
        to_read: Sequence[Item] = details.exam.reading
        finished = set(self.profile.finished)
        if saved and details.exam.code in saved.exams:
            to_read, deadline, finished = (
                saved.items,
                saved.deadline,
                self.tracker.finished_in(saved),
            )
        unread = [item for item in to_read if item.uid not in finished]
        return readiness(details.exam, list(details.exam_notes), unread, deadline)

    def exam_in_view(self) -> str | None:
        """The exam that the conversation was last about, or else the saved plan's."""
        for result in self.memory.results:
            match result:
                case CourseDetails(exam=Exam(code=code)):
                    return code
                case Plan(exams=[*_, code]):
                    return code
                case SearchResult(found=Found(reading=reading)) if reading.exams:
                    return reading.exams[0]
        return self.tracker.next_exam(self.tracker.plan_if_readable())

    def plan(self, given: Sequence[str], options: PlanOptions) -> Plan:
        request = new_request(given, self.with_titles(options))
        index, goals = self.catalog.index(), list[str]()
        for goal in request.goals:
            refs = None if exact_matches(goal, index) else several_refs(goal.split())
            goals += map(self._without_number, refs or [goal])  # a title may look like numbers
        request = request.model_copy(update={"goals": tuple(goals)})
        plan = make_plan(request, index, self.catalog.site, self.find, self.profile)
        if (last := self.memory.latest(Plan)) and last.goal == plan.goal and plan.weeks:
            notes = [*plan.notes, what_changed(last.saved, plan.saved)]
            plan = plan.model_copy(update={"notes": notes})
        return self.remember(plan) if plan.weeks else plan

    def with_titles(self, options: PlanOptions) -> PlanOptions:
        """A number among the things to skip becomes that item's title."""
        items = ((self.last_list.item_at(text), text) for text in options.skip or [])
        return replace(options, skip=[item.title if item else text for item, text in items])

    def mark_done(self, words: Sequence[str], day: date | None, *, undo: bool) -> marks.Marks:
        """Numbers, addresses and titles in quotes; one title with no quotes; or "next"."""
        if [word.lower() for word in words] == ["next"]:
            return marks.mark_next(self.tracker, day, undo=undo)
        has_quotes = len(words) > 1 and any(" " in word for word in words)
        if not (refs := several_refs(words)):
            refs = [" ".join(words)]
            are_uids = len(words) > 1 and all(map(self._is_uid_or_exam, words))
            if are_uids or (has_quotes and not exact_matches(refs[0], self.catalog.index())):
                refs = [ref for word in words for ref in several_refs([word]) or [word]]
        refs = [checked_text(ref, "reference", MAX_ARGUMENT_CHARS) for ref in refs]
        return marks.mark(
            self.tracker, [self.last_list.item_at(r) or r for r in refs], day, undo=undo
        )

    def _is_uid_or_exam(self, word: str) -> bool:
        is_known = several_refs([word]) or re.fullmatch(marks.EXAM_CODE, word)
        return bool(
            is_known or word in self.tracker.profile.finished or self.catalog.index().get(word)
        )

    def _without_number(self, ref: str) -> str:
        if not (item := self.last_list.item_at(ref)):
            return ref
        is_known = career_named(item.uid) or self.catalog.index().get(item.uid)
        return item.uid if is_known else item.url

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
