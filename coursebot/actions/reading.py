"""The actions that read a module's lessons: one for the learner, and one for a model."""

from pydantic import Field

from coursebot.actions import short_forms
from coursebot.actions.action import Action
from coursebot.actions.session import Session
from coursebot.catalog.page_text import training_path
from coursebot.common.arguments import Words
from coursebot.common.errors import ConfigError, UsageError
from coursebot.common.json_values import Json
from coursebot.common.notices import Warned
from coursebot.common.results import Result
from coursebot.learner.exams.details import CourseDetails
from coursebot.learner.reading.bookmarks import Bookmark
from coursebot.learner.reading.lessons import (
    Lesson,
    ModuleUnits,
    NotReadable,
    lesson_of,
    units_of,
)
from coursebot.search.lookup import exact_matches

NEXT = "next"


class Unread(Result):
    """Tells a model why it cannot read a page, and where the learner can."""

    error: str
    url: str


class ReadLesson(Action):
    """A module's units. With unit, that lesson's text."""

    ref: Words = Field(description='A list number, title, URL or "next"')
    unit: int | None = None

    def run(self, context: Session) -> Lesson | ModuleUnits | CourseDetails | Unread:
        try:
            module = _opened(self.ref, context)
            # Small models write 0 for "none".
            number = self.unit or _unit_linked_by(self.ref, module)
            if not (number and isinstance(module, ModuleUnits)):
                return module
            lesson = lesson_of(module, number, context.catalog.site)
        except NotReadable as error:
            return Unread(error=error.message, url=error.url)
        context.note_that_the_model_read_a_lesson()
        return lesson

    def for_model(self, result: Result) -> Json:
        if isinstance(result, Lesson):
            return short_forms.of_lesson(result)
        return short_forms.of_shown(result)


class OpenLesson(Action):
    """Show a module's units, or one of them. With no ref, go on where the learner stopped."""

    ref: Words | None = None
    unit: int | None = None

    def run(self, context: Session) -> Lesson | ModuleUnits | CourseDetails:
        module, number = self.place(context)
        if number is not None and isinstance(module, ModuleUnits):
            return open_unit(module, number, context)
        return module

    def place(self, session: Session) -> tuple[ModuleUnits | CourseDetails, int | None]:
        """Return the module, and the number of the unit to show. No unit is fetched yet."""
        bookmark = None if self.ref else open_bookmark(session)
        if self.ref:
            ref = self.ref
        elif bookmark:
            ref = bookmark.module_url
        elif session.tracker.plan:
            ref = NEXT
        else:
            hint = "Name a module: its number in the last list, its title or its URL."
            raise UsageError("You are not in the middle of a module.", hint=hint)
        module = _opened(ref, session)
        if isinstance(module, CourseDetails):
            if self.unit is not None:
                hint = "Leave out --unit to list its modules, and read one of those."
                raise UsageError(f"{module.title} is not a module, so it has no units.", hint=hint)
            return module, None
        if self.unit is not None:
            return module, module.unit(self.unit).number
        stopped_at = session.bookmarks.stopped_at(module) if bookmark else None
        if stopped_at:
            return module, stopped_at.number
        return module, _unit_linked_by(ref, module)


def open_unit(module: ModuleUnits, number: int, session: Session) -> Lesson:
    """Return a unit's lesson, and remember that the learner is there."""
    lesson = lesson_of(module, number, session.catalog.site)
    try:
        session.bookmarks.put(module, number)
    except (UsageError, ConfigError) as error:  # the lesson can be read all the same
        session.catalog.notify(Warned(f"Your place was not saved. {error.message}"))
    return lesson


def open_bookmark(session: Session) -> Bookmark | None:
    """Return the newest bookmark in a module that is not finished."""
    finished = session.tracker.profile.finished
    bookmarks = session.bookmarks.newest_first()
    return next((bookmark for bookmark in bookmarks if bookmark.module_uid not in finished), None)


def _opened(ref: str, session: Session) -> ModuleUnits | CourseDetails:
    """Return a module's units. For anything else, return its details, which list its modules."""
    ref = _next_in_the_plan(session) if ref.lower() == NEXT else session.without_number(ref)
    index = session.catalog.index()
    match exact_matches(ref, index):
        case [record] if record.kind == "module":
            module = units_of(record, session.catalog.site)
            session.remember(module.as_item())
            return module
    return session.details(ref)


def _next_in_the_plan(session: Session) -> str:
    item = session.tracker.next_item()
    return item.uid if session.catalog.index().get(item.uid) else item.url


def _unit_linked_by(ref: str, module: ModuleUnits | CourseDetails) -> int | None:
    """Return the number of the unit whose own address `ref` is."""
    path = training_path(ref)
    units = module.units or []
    return next((unit.number for unit in units if training_path(unit.url) == path), None)
