"""What an offer can be about: the line's exams and numbers, or else what is on the screen."""

from functools import cached_property

from coursebot.catalog.items import Item, as_item
from coursebot.chat.no_model.line import Line
from coursebot.common.text import shorten
from coursebot.learner.exams.details import CourseDetails
from coursebot.learner.planning.plan import Plan
from coursebot.learner.planning.saved_plan import SavedPlan
from coursebot.learner.tracking.progress import Progress
from coursebot.search.results import SearchResult

_RESULTS_PLANNED = 3  # of a search for a problem, and not for a name
_LONGEST_TITLE = 60


class Situation:
    def __init__(self, line: Line, *, is_general: bool = False) -> None:
        """A general situation has no exam and no item, so that each offer's form asks for one."""
        self.is_general = is_general
        self.line = line
        self.session = line.session
        self.memory = line.session.memory
        self.last_search = self.memory.latest(SearchResult)
        self.draft = self.session.draft()
        self.has_list = any(self.session.last_list.items)

    @cached_property
    def saved_plan(self) -> SavedPlan | None:
        return self.session.tracker.plan_if_readable()

    @cached_property
    def exams(self) -> list[str]:
        in_view = None if self.is_general else self.session.exam_in_view()
        return self.line.slots.exams or ([in_view] if in_view else [])

    @cached_property
    def items(self) -> dict[str, Item]:
        """The items that the line's numbers name, or else the last one that was looked at."""
        items = {number: self.session.last_list.item_at(number) for number in self.line.numbers}
        page = None if self.is_general else self.memory.looked_at
        is_in_view = page and not isinstance(self.memory.results[0], Progress)
        if page and is_in_view and not self.line.slots.numbers:
            return {page.uid: as_item(page)}
        return {ref: item for ref, item in items.items() if item}

    @property
    def titles(self) -> str:
        return "; ".join(shorten(item.title, _LONGEST_TITLE) for item in self.items.values())

    @cached_property
    def goals_in_view(self) -> dict[str, str]:
        """What the conversation has last been about, as goals of a plan, each with its title."""
        match self.memory.latest(Plan, SearchResult, CourseDetails):
            case Plan(saved=saved):
                return {", ".join(saved.request.goals): saved.name}
            case CourseDetails(career=career, exam=exam, uid=uid, title=title):
                name = career.name if career else exam.code if exam else None
                return {name: name} if name else {uid: title}
            case SearchResult(found=found, courses=courses) if found:
                reading = found.reading
                if name := reading.career.name if reading.career else ", ".join(reading.exams):
                    return {name: name}
                subjects = reading.query.subjects
                if subjects and all(topic.is_name for topic in subjects):
                    name = " ".join(topic.label for topic in subjects)
                    return {name: name}
                planned = [course for course in courses if course.kind in ("module", "path")]
                return {course.uid: course.title for course in planned[:_RESULTS_PLANNED]}
        return {}
