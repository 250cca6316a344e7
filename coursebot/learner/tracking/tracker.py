"""The learner's own records: the profile, the saved plan, and the progress on it."""

import contextlib
from collections.abc import Callable, Iterator, Mapping, Sequence

from coursebot.catalog.index import Index
from coursebot.catalog.items import Item
from coursebot.catalog.store import CatalogStore
from coursebot.common.errors import ConfigError, ServiceError
from coursebot.learner.planning.saved_plan import NoSavedPlan, SavedPlan
from coursebot.learner.planning.schedule import DatedItem
from coursebot.learner.profile.profile import Profile
from coursebot.learner.tracking.after_exam import next_exams, renewals
from coursebot.learner.tracking.progress import Progress, no_plan, progress_on
from coursebot.learner.tracking.store import Store
from coursebot.search.searcher import Find

NOTHING_CHANGED = "Nothing changed: your records were like that already."


class Tracker:
    def __init__(self, store: Store, catalog: CatalogStore, find: Find) -> None:
        self.store = store
        self.catalog = catalog
        self.find = find
        self._profile: Profile | None = None

    @property
    def profile(self) -> Profile:
        self._profile = self._profile or self.store.profile()
        return self._profile

    def read_again(self) -> None:
        self._profile = None

    @contextlib.contextmanager
    def changing(self) -> Iterator[Store]:
        """What is read in this block is the newest, and no other process can change it."""
        with self.store.locked():
            self.read_again()
            try:
                yield self.store
            finally:
                self.read_again()

    def change_profile(self, what: str, change: Callable[[Profile], Profile]) -> bool:
        """Change the profile under the lock. Returns False if it stays as it was."""
        with self.changing() as store:
            return store.save(what, change(self.profile))

    def save_facts(self, facts: Mapping[str, str]) -> bool:
        what = f"Save to your profile: {facts_in_words(facts)}"
        return self.change_profile(what, lambda profile: profile.changed(dict(facts)))

    def saved_plan(self) -> SavedPlan:
        if not (saved := self.store.plan()):
            raise NoSavedPlan
        return saved

    def plan_if_readable(self) -> SavedPlan | None:
        """For work that can do without it. The commands that show the plan report its damage."""
        with contextlib.suppress(ConfigError):
            return self.store.plan()
        return None

    def next_exam(self, saved: SavedPlan | None) -> str | None:
        exams = saved.exams if saved else []
        return min(exams, key=lambda code: code in self.profile.passed, default=None)

    def progress(self, *, check_catalog: bool = True, whole: bool = False) -> Progress:
        saved, profile = self.store.plan(), self.profile
        more: dict[str, object] = {"next_exams": next_exams(profile), "renewals": renewals(profile)}
        if not saved:
            return no_plan().model_copy(update=more)
        index = self.catalog.real_index(may_download=True) if check_catalog else None
        finished = self.finished_in(saved)
        more["items"] = [item.ticked(finished) for item in saved.items] if whole else None
        return progress_on(saved, finished, profile, index).model_copy(update=more)

    def finished_uids(self, planned: Sequence[Item]) -> set[str]:
        """The finished uids, including planned items that Learn has since given a new uid."""
        finished = set(self.profile.finished)
        left = [item for item in planned if item.uid not in finished]
        if not (left and finished and (index := self.catalog.real_index(may_download=False))):
            return finished
        records = {item.uid: index.current(item.uid, item.url) for item in left}
        return finished | {uid for uid, r in records.items() if r and r.uid in finished}

    def finished_in(self, plan: SavedPlan) -> set[str]:
        """Without what the plan has for a second reading that is still to come."""
        return self.finished_uids(plan.items) - set(plan.again).intersection(
            self.profile.to_read_again
        )

    def left_to_do(self, plan: SavedPlan) -> list[DatedItem]:
        return (
            [] if plan.is_passed(self.profile.passed) else plan.unfinished(self.finished_in(plan))
        )

    def full_catalog(self) -> Index:
        index = self.catalog.index()
        if index.source == "starter":
            message = "Marking progress needs the real catalog, and only the starter list is here."
            raise ServiceError(message, hint="Run coursebot sync when you are online.")
        return index


def facts_in_words(facts: Mapping[str, str]) -> str:
    return "; ".join(f"{name}: {value or 'none'}" for name, value in facts.items())
