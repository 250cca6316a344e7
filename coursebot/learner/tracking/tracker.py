"""The learner's own records: the profile, the saved plan, and the progress on it."""

import contextlib
from collections.abc import Sequence
from copy import copy

from coursebot.catalog.index import Index
from coursebot.catalog.items import Item
from coursebot.catalog.store import CatalogStore
from coursebot.common.errors import ConfigError, NotFound, ServiceError
from coursebot.common.notes import Note
from coursebot.learner.planning.planner import Planner
from coursebot.learner.planning.saved_plan import NoSavedPlan, SavedPlan
from coursebot.learner.planning.schedule import DatedItem
from coursebot.learner.profile.profile import Profile
from coursebot.learner.tracking.after_exam import next_exams, renewals
from coursebot.learner.tracking.change import Change
from coursebot.learner.tracking.progress import Progress, no_plan, progress_on
from coursebot.learner.tracking.store import Store
from coursebot.search.searcher import Find


class Tracker:
    """Reads the learner's records, and works out changes to them.

    It reads each file once, until `read_again`. It writes nothing: the Store writes a Change.
    """

    def __init__(self, store: Store, catalog: CatalogStore, find: Find) -> None:
        self.store = store
        self.catalog = catalog
        self.find = find
        self.read_again()

    def read_again(self) -> None:
        # The fingerprint is taken first, so it can never be newer than what is read.
        self._fingerprint = self.store.fingerprint()
        self._profile: Profile | None = None
        self._plan: SavedPlan | None = None

    @property
    def profile(self) -> Profile:
        self._profile = self._profile or self.store.profile()
        return self._profile

    @property
    def plan(self) -> SavedPlan | None:
        self._plan = self._plan or self.store.plan()
        return self._plan

    def change(
        self,
        *steps: str,
        profile: Profile | None = None,
        plan: SavedPlan | None = None,
        loss: str = "",
        notes: Sequence[Note] = (),
    ) -> Change:
        """Return the change to this profile and plan. It is empty if they are those of today."""
        profile = profile if profile and profile != self.profile else None
        plan = plan if plan and plan != self.plan else None
        if not (profile or plan):
            return Change(self._fingerprint, notes=tuple(notes))
        return Change(self._fingerprint, steps, profile, plan, loss, tuple(notes))

    def after(self, change: Change) -> "Tracker":
        """Return the records as they would be after a change."""
        later = copy(self)
        later._profile = change.profile or self._profile
        later._plan = change.plan or self._plan
        return later

    def saved_plan(self) -> SavedPlan:
        if not self.plan:
            raise NoSavedPlan
        return self.plan

    def plan_if_readable(self) -> SavedPlan | None:
        """Return the saved plan, or None if there is none or it is damaged.

        This is for work that can do without it. The commands that show the plan report its damage.
        """
        with contextlib.suppress(ConfigError):
            return self.plan
        return None

    def next_exam(self, saved: SavedPlan | None) -> str | None:
        """Return the plan's first exam that is not passed, or its first if all are passed."""
        exams = saved.exams if saved else []
        return min(exams, key=lambda code: code in self.profile.passed, default=None)

    def progress(self, *, check_catalog: bool = True, whole: bool = False) -> Progress:
        """Return the progress on the saved plan. With `whole`, it lists all of the plan's items."""
        saved = self.plan
        profile = self.profile
        update: dict[str, object] = {
            "next_exams": next_exams(profile),
            "renewals": renewals(profile),
        }
        if not saved:
            return no_plan().model_copy(update=update)
        index = self.catalog.real_index(may_download=True) if check_catalog else None
        finished = self.finished_in(saved)
        update["items"] = [item.ticked(finished) for item in saved.items] if whole else None
        return progress_on(saved, finished, profile, index).model_copy(update=update)

    def finished_uids(self, planned: Sequence[Item]) -> set[str]:
        """Return the finished uids, with those of planned items finished under a newer uid."""
        finished = set(self.profile.finished)
        left = [item for item in planned if item.uid not in finished]
        if not (left and finished):
            return finished
        index = self.catalog.real_index(may_download=False)
        if not index:
            return finished
        renamed = set()
        for item in left:
            record = index.current(item.uid, item.url)
            if record and record.uid in finished:
                renamed.add(item.uid)
        return finished | renamed

    def finished_in(self, plan: SavedPlan) -> set[str]:
        """Return the finished uids, without those that the plan still has for a second reading."""
        to_read_again = set(plan.again).intersection(self.profile.to_read_again)
        return self.finished_uids(plan.items) - to_read_again

    def left_to_do(self, plan: SavedPlan) -> list[DatedItem]:
        return plan.unfinished(self.finished_in(plan), self.profile.passed)

    def next_item(self) -> DatedItem:
        """Return the saved plan's first unfinished item, or raise NotFound."""
        left = self.left_to_do(self.saved_plan())
        if not left:
            hint = "See what follows with coursebot status."
            raise NotFound("The plan is finished, so it has no next item.", hint=hint)
        return left[0]

    def planner_for(self, plan: SavedPlan) -> Planner:
        """Return a planner to edit this plan. It can do without a catalog."""
        index = self.catalog.real_index(may_download=True)
        finished = self.finished_uids(plan.items)
        return Planner(index, self.catalog.site, self.find, self.profile, finished)

    def planner(self, profile: Profile) -> Planner:
        """Return a planner for a new plan."""
        finished = set(profile.finished)
        return Planner(self.catalog.index(), self.catalog.site, self.find, profile, finished)

    def full_catalog(self) -> Index:
        """Return the real catalog, or raise an error if there is only the starter list."""
        index = self.catalog.index()
        if index.source == "starter":
            message = "Marking progress needs the real catalog, and only the starter list is here."
            raise ServiceError(message, hint="Run coursebot sync when you are online.")
        return index
