"""All that the rules know of the conversation when they read a line."""

from collections.abc import Callable
from dataclasses import dataclass

from coursebot.advisor.last_list import Numbered
from coursebot.advisor.rules.vocabulary import vocabulary
from coursebot.advisor.session import Session
from coursebot.catalog.index import Index
from coursebot.learner.exams.details import CourseDetails
from coursebot.learner.planning.plan import Plan
from coursebot.learner.tracking.progress import Progress
from coursebot.ranking.lookup import exact_matches
from coursebot.ranking.search import SearchResult


@dataclass(frozen=True)
class Context:
    vocabulary: Index
    last: Plan | SearchResult | None = None
    last_search: SearchResult | None = None
    looked_at: str | None = None  # a uid
    career: str | None = None  # its name, if that was what they looked at
    numbered: Numbered = ()
    has_saved_plan: bool = False
    is_about_saved_plan: bool = False  # its progress was the last thing shown
    planned_exam: str | None = None
    is_title: Callable[[str], bool] = lambda text: False

    @property
    def topic(self) -> str:
        if not self.last_search:
            return ""
        search = self.last_search.asked
        return f"{search.product} {search.query}".strip() or search.role


def context_of(session: Session) -> Context:
    memory, saved = session.memory, session.tracker.plan_if_readable()
    page, made = memory.looked_at, memory.latest(Plan)
    planned = made.saved if made and made.exams else saved
    # Our own words are English. Those of another language can only come from its catalog.
    is_english = session.settings.locale.startswith("en-")
    return Context(
        vocabulary=vocabulary(session.settings.cache_folder)
        if is_english
        else session.catalog.index(),
        last=next((r for r in memory.results if isinstance(r, Plan | SearchResult)), None),
        last_search=memory.latest(SearchResult),
        looked_at=page.uid if page else None,
        career=page.career.name if isinstance(page, CourseDetails) and page.career else None,
        numbered=session.last_list.items,
        has_saved_plan=bool(saved),
        is_about_saved_plan=bool(saved) and isinstance(next(iter(memory.results), None), Progress),
        planned_exam=session.tracker.next_exam(planned) if planned else None,
        is_title=lambda text: bool(exact_matches(text, session.catalog.index())),
    )
