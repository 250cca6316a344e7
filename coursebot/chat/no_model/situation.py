"""What an offer can be about: the line's exams and numbers, or else what is on the screen."""

from functools import cached_property

from coursebot.catalog.items import Item, as_item
from coursebot.chat.no_model.line import Line
from coursebot.common.text import shorten
from coursebot.learner.exams.details import CourseDetails
from coursebot.learner.planning.plan import Plan
from coursebot.learner.planning.saved_plan import SavedPlan
from coursebot.learner.tracking.progress import Progress
from coursebot.search.reading import Reading
from coursebot.search.results import SearchResult

_RESULTS_PLANNED = 3  # of a search for a problem, and not for a name
_LONGEST_TITLE = 60


class Situation:
    """The line, and the search, items, exams and plan that are in view."""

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
        """Return the exams that the line names, or else the one that is in view."""
        in_view = None if self.is_general else self.session.exam_in_view()
        if self.line.slots.exams:
            return self.line.slots.exams
        return [in_view] if in_view else []

    @cached_property
    def items(self) -> dict[str, Item]:
        """Return the items that the line's numbers name, or else the last one looked at."""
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
        """Return what the conversation was last about, as goals of a plan, each with its title."""
        match self.memory.latest(Plan, SearchResult, CourseDetails):
            case Plan(saved=saved):
                return {", ".join(saved.request.goals): saved.name}
            case CourseDetails(career=career) if career:
                return {career.name: career.name}
            case CourseDetails(exam=exam) if exam:
                return {exam.code: exam.code}
            case CourseDetails(uid=uid, title=title):
                return {uid: title}
            case SearchResult(found=found, courses=courses) if found:
                if name := _name_searched_for(found.reading):
                    return {name: name}
                planned = [course for course in courses if course.kind in ("module", "path")]
                return {course.uid: course.title for course in planned[:_RESULTS_PLANNED]}
        return {}


def _name_searched_for(reading: Reading) -> str:
    """Return the job, the exams or the products that were searched for, or "" for a problem."""
    if reading.career:
        return reading.career.name
    if reading.exams:
        return ", ".join(reading.exams)
    subjects = reading.query.subjects
    if all(topic.is_name for topic in subjects):
        return " ".join(topic.label for topic in subjects)
    return ""
