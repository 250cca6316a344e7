"""The learner's own records: the profile, the saved plan, and the progress on it."""

import contextlib
from collections.abc import Callable, Sequence
from datetime import date
from pathlib import Path

from coursebot.catalog.index import Index
from coursebot.catalog.items import Item
from coursebot.catalog.records import Record, page_key
from coursebot.catalog.store import CatalogStore
from coursebot.common.errors import ConfigError, NotFound, ServiceError, UsageError
from coursebot.common.notes import Note
from coursebot.common.text import count
from coursebot.learner.planning import planner
from coursebot.learner.planning.plan import Plan
from coursebot.learner.planning.request import PlanRequest
from coursebot.learner.planning.saved_plan import NoSavedPlan, SavedPlan, plan_file
from coursebot.learner.profile.profile import Profile, ProfileFile
from coursebot.learner.tracking.progress import Progress, no_plan, progress_on
from coursebot.ranking.lookup import plain_title, resolve


class Tracker:
    def __init__(self, folder: Path, catalog: CatalogStore) -> None:
        self.plan_file, self._profile_file = plan_file(folder), ProfileFile(folder)
        self._catalog = catalog
        self._profile: Profile | None = None

    @property
    def profile(self) -> Profile:
        self._profile = self._profile or self._profile_file.load()
        return self._profile

    def read_again(self) -> None:
        self._profile = None

    def change_profile(self, change: Callable[[Profile], Profile]) -> None:
        self._profile = self._profile_file.update(change)

    def saved_plan(self) -> SavedPlan:
        if not (saved := self.plan_file.read()):
            raise NoSavedPlan
        return saved

    def plan_if_readable(self) -> SavedPlan | None:
        """For work that can do without it. The commands that show the plan report its damage."""
        with contextlib.suppress(ConfigError):
            return self.plan_file.read()
        return None

    def next_exam(self, saved: SavedPlan | None) -> str | None:
        exams = saved.exams if saved else []
        return min(exams, key=lambda code: code in self.profile.passed, default=None)

    def progress(self, *, check_catalog: bool = True, whole: bool = False) -> Progress:
        if not (saved := self.plan_file.read()):
            return no_plan()
        index = self._catalog.real_index(may_download=True) if check_catalog else None
        finished = self.finished_uids(saved.items)
        result = progress_on(saved, finished, self.profile.finished_on, index)
        items = [item.ticked(finished) for item in saved.items] if whole else None
        return result.model_copy(update={"items": items})

    def finished_uids(self, planned: Sequence[Item]) -> set[str]:
        """The finished uids, including planned items that Learn has since given a new uid."""
        finished = set(self.profile.finished)
        left = [item for item in planned if item.uid not in finished]
        if not (left and finished and (index := self._catalog.real_index(may_download=False))):
            return finished
        records = {item.uid: index.current(item.uid, item.url) for item in left}
        return finished | {uid for uid, r in records.items() if r and r.uid in finished}

    def save_plan(self, plan: Plan, may_replace: Callable[[str], bool]) -> None:
        """`may_replace` is asked, with the reason, if the saved plan is not finished."""
        old = self.plan_file.read()
        if old and (left := old.unfinished(self.finished_uids(old.items))):
            problem = f"The saved plan, {old.goal}, still has {count(len(left), 'item')} to do."
            if not may_replace(problem):
                raise UsageError(f"{problem} It was kept.", hint="To replace it, add --yes.")

        def replace_old(saved: SavedPlan | None) -> SavedPlan:
            problem = "Another coursebot has just saved a plan."
            if saved != old and not may_replace(problem):
                raise UsageError(problem, hint="Try again.")
            return plan.saved

        self.plan_file.change(replace_old)

    def move_deadline(self, deadline: date | None) -> None:
        def moved(saved: SavedPlan | None) -> SavedPlan:
            saved = saved or self.saved_plan()
            request = saved.request.model_copy(update={"deadline": deadline})
            return saved.model_copy(update={"request": request})

        self.plan_file.change(moved)

    def replan(self, change: Callable[[PlanRequest], PlanRequest]) -> list[Note]:
        """Lay out what is left from today, by the changed request. Returns what has moved."""
        old = self.saved_plan()
        now = {"start": old.first_day(date.today()), "hours": old.hours_per_week}
        request = change(old.request.model_copy(update=now))
        index, finished = self._catalog.real_index(may_download=True), self.finished_uids(old.items)
        plan = planner.replan(old, request, index, self._catalog.site, self.profile, finished)

        def replace_old(saved: SavedPlan | None) -> SavedPlan:
            if saved != old:
                raise UsageError("Another coursebot has just changed the plan.", hint="Try again.")
            return plan.saved

        self.plan_file.change(replace_old)
        reasons = [note._replace(kind="method") for note in plan.notes if note.kind == "left_out"]
        unmatched = [note for note in plan.notes if note.kind == "nothing_skipped"]
        return [planner.what_changed(old, plan.saved), *unmatched, *reasons]

    def mark_done(self, refs: Sequence[Item | str], *, undo: bool) -> list[str]:
        """Mark all the items as finished, or remove that mark. Returns what was changed."""
        passed = {"".join(filter(str.isalnum, code)).lower(): code for code in self.profile.passed}
        codes, records = [], []
        for ref in refs:
            code = isinstance(ref, str) and passed.get("".join(filter(str.isalnum, ref)).lower())
            if undo and code:
                codes.append(code)
            else:
                records += self._to_mark(ref, undo)

        def mark(profile: Profile) -> Profile:
            if not undo:
                new = {record.uid for record in records}.difference(profile.finished)
                return profile.with_done(records, dict.fromkeys(new, date.today()))
            for record in records:
                profile = profile.without_done(record)
            for code in codes:
                profile = profile.without_passed(code)
            return profile

        self.change_profile(mark)
        titles = [*(record.title for record in records), *(f"Exam {code}" for code in codes)]
        return list(dict.fromkeys(titles))

    def next_item(self, *, undo: bool) -> Item:
        """What `done next` means: the saved plan's first unfinished item."""
        if undo:
            hint = "Use its number in coursebot status --all, or its title."
            raise UsageError("The next item is not finished, so it cannot be undone.", hint=hint)
        saved = self.saved_plan()
        if not (left := saved.unfinished(self.finished_uids(saved.items))):
            hint = "Make a new one with: coursebot plan GOAL --save"
            raise NotFound("The plan is finished, so it has no next item.", hint=hint)
        return left[0]

    def full_catalog(self) -> Index:
        index = self._catalog.index()
        if index.source == "starter":
            message = "Marking progress needs the real catalog, and only the starter list is here."
            raise ServiceError(message, hint="Run coursebot sync when you are online.")
        return index

    def _to_mark(self, given: Item | str, undo: bool) -> list[Record]:
        ref, saved = given if isinstance(given, str) else given.uid, self.plan_if_readable()
        for planned in saved.items if saved else []:  # these can be marked without a catalog
            is_its_title = plain_title(ref) == plain_title(planned.title)
            if is_its_title or ref == planned.uid or page_key(ref) == page_key(planned.url):
                index = self._catalog.real_index(may_download=False)
                current = index and index.current(planned.uid, planned.url)
                moved = [current] if current and current.uid != planned.uid else []
                return [Record(planned.uid, "module", planned.title, planned.url), *moved]
        if undo and ref in self.profile.finished:  # it may have left the catalog
            index = self._catalog.real_index(may_download=False)
            return [(index and index.get(ref)) or Record(ref, "module", ref, "")]
        index = self.full_catalog()
        if isinstance(given, Item) and not index.get(ref):
            ref = given.url
        return [resolve(ref, index, ("module", "path"))]
