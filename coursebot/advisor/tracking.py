"""The saved plan, and marking what is finished."""

import contextlib
from collections.abc import Callable, Sequence
from datetime import date

from coursebot.advisor.last_list import several_refs
from coursebot.advisor.session import Session
from coursebot.catalog.index import Index
from coursebot.catalog.records import Record, page_key
from coursebot.common.errors import (
    MAX_ARGUMENT_CHARS,
    ConfigError,
    ServiceError,
    UsageError,
    checked_text,
)
from coursebot.common.text import count
from coursebot.learner.dates import read_period
from coursebot.learner.plan import Item, Plan
from coursebot.learner.profile import Profile
from coursebot.learner.progress import Progress, no_plan, progress_on
from coursebot.learner.saved_plan import NoSavedPlan, SavedPlan
from coursebot.ranking.lookup import exact_matches, plain_title, resolve


def progress(session: Session, *, check_catalog: bool = True, whole: bool = False) -> Progress:
    if not (saved := session.plan_file.read()):
        return no_plan()
    index = session.catalog.real_index(may_download=True) if check_catalog else None
    finished = finished_uids(session, saved.items)
    result = progress_on(saved, finished, date.today(), index)
    items = [item.ticked(finished) for item in saved.items] if whole else None
    return result.model_copy(update={"items": items})


def finished_uids(session: Session, planned: Sequence[Item]) -> set[str]:
    """With the planned items whose page is finished under another uid. Learn changes uids."""
    finished = set(session.saved_profile.finished)
    left = [item for item in planned if item.uid not in finished]
    if not (left and finished and (index := session.catalog.real_index(may_download=False))):
        return finished
    records = {item.uid: index.current(item.uid, item.url) for item in left}
    return finished | {uid for uid, record in records.items() if record and record.uid in finished}


def save_plan(session: Session, plan: Plan, may_replace: Callable[[str], bool]) -> None:
    """`may_replace` is asked, with the reason, if the saved plan is not finished."""
    old = session.plan_file.read()
    if old and (left := old.unfinished(finished_uids(session, old.items))):
        problem = f"The saved plan, {old.goal}, still has {count(len(left), 'item')} to do."
        if not may_replace(problem):
            raise UsageError(f"{problem} It was kept.", hint="To replace it, add --yes.")

    def replace_old(saved: SavedPlan | None) -> SavedPlan:
        problem = "Another coursebot has just saved a plan."
        if saved != old and not may_replace(problem):
            raise UsageError(problem, hint="Try again.")
        return SavedPlan.of(plan)

    session.plan_file.change(replace_old)


def change_plan(session: Session, deadline: str | None, replan: bool, hours: float | None) -> None:
    new_deadline = read_period(None, deadline)[1]

    def changed(saved: SavedPlan | None) -> SavedPlan:
        if saved is None:
            raise NoSavedPlan
        saved = saved.model_copy(update={"deadline": new_deadline or saved.deadline})
        if not replan:
            return saved
        return saved.replanned(finished_uids(session, saved.items), hours, date.today())

    session.plan_file.change(changed)


def mark_done(session: Session, words: Sequence[str], *, undo: bool) -> list[str]:
    """Mark all the items as finished, or remove that mark. Returns their titles."""
    planned: list[Item] = []
    with contextlib.suppress(ConfigError):  # the commands that show the plan report its damage
        planned = saved.items if (saved := session.plan_file.read()) else []
    refs = [checked_text(ref, "reference", MAX_ARGUMENT_CHARS) for ref in _refs_in(words, session)]
    records = [record for ref in refs for record in _to_mark(session, ref, planned, undo)]

    def mark(profile: Profile) -> Profile:
        for record in records:
            profile = profile.without_done(record) if undo else profile.with_done(record)
        return profile

    session.change_profile(mark)
    return list(dict.fromkeys(record.title for record in records))


def full_catalog(session: Session) -> Index:
    index = session.catalog.index()
    if index.source == "starter":
        message = "Marking progress needs the real catalog, and only the starter list is here."
        raise ServiceError(message, hint="Run coursebot sync when you are online.")
    return index


def _refs_in(words: Sequence[str], session: Session) -> list[str]:
    """Numbers, addresses and titles in quotes; or one title with no quotes."""
    if refs := several_refs(words):
        return refs
    joined = " ".join(words)
    has_quotes = len(words) > 1 and any(" " in word for word in words)
    if not has_quotes or exact_matches(joined, session.catalog.index()):
        return [joined]
    return [ref for word in words for ref in several_refs([word]) or [word]]


def _to_mark(session: Session, ref: str, planned_items: list[Item], undo: bool) -> list[Record]:
    if item := session.last_list.item_at(ref):
        ref = item.uid
    for planned in planned_items:  # these can be marked without a catalog
        is_its_title = plain_title(ref) == plain_title(planned.title)
        if is_its_title or ref == planned.uid or page_key(ref) == page_key(planned.url):
            index = session.catalog.real_index(may_download=False)
            current = index and index.current(planned.uid, planned.url)
            moved = [current] if current and current.uid != planned.uid else []
            return [Record(planned.uid, "module", planned.title, planned.url), *moved]
    index = full_catalog(session)
    if undo and ref in session.saved_profile.finished and not index.get(ref):
        return [Record(ref, "module", ref, "")]  # it is no longer in the catalog
    return [resolve(item.url if item and not index.get(ref) else ref, index, ("module", "path"))]
