"""The actions that find training, and look inside it."""

import re
from dataclasses import replace
from typing import Any, Literal

from pydantic import Field, field_validator

from coursebot.actions import short_forms
from coursebot.actions.action import Action, Message
from coursebot.actions.session import Session
from coursebot.catalog.careers import Careers, Coding
from coursebot.catalog.items import Item, Listing, as_item
from coursebot.catalog.records import Course
from coursebot.common.arguments import Words, as_phrases
from coursebot.common.errors import CoursebotError, UsageError
from coursebot.common.json_values import Json
from coursebot.learner.exams.details import CourseDetails
from coursebot.search.careers import choose_careers
from coursebot.search.lookup import NoSuchItem
from coursebot.search.query import SHOWN_BY_DEFAULT, Search
from coursebot.search.results import SearchResult

MAX_RELATED = 3
MAX_RESULTS = 50
_SUMMARY_OF_A_NEAR_MATCH = 80  # characters


class SearchCourses(Action):
    """Search Microsoft Learn. Give query and related; the others only if the learner said so."""

    result_type = SearchResult

    query: Words | None = Field(default=None, description="English keywords, an exam code or a job")
    related: list[Words] | None = Field(
        default=None,
        max_length=MAX_RELATED,
        description="Up to three Microsoft products, features or titles that probably teach this",
    )
    role: Words | None = None
    product: Words | None = None
    level: Words | None = Field(default=None, description="beginner, intermediate or advanced")
    # A weak model reads "course" as the everyday word, so that kind has another name here.
    kind: Literal["module", "path", "instructor_led", "credential"] | None = None
    # Small local models write 0 for "no limit", so that is what it means.
    max_minutes: int | None = Field(default=None, ge=0)
    exclude: Words | None = None
    newest: bool | None = None

    @field_validator("kind", mode="before")
    @classmethod
    def _either_name(cls, value: Any) -> Any:
        if not isinstance(value, str):
            return value
        name = re.sub("[ -]", "_", value.strip().lower())
        return "instructor_led" if name == "course" else name

    @field_validator("related", mode="before")
    @classmethod
    def _first_phrases(cls, value: Any) -> Any:
        phrases = as_phrases(value)
        if not isinstance(phrases, list):
            return phrases
        return phrases[:MAX_RELATED] or None

    def run(self, context: Session) -> SearchResult:
        return context.search(self.as_search())

    def page(self, session: Session, limit: int, number: int) -> SearchResult:
        """Return one page of the results, with `limit` results on each page."""
        if not 1 <= limit <= MAX_RESULTS:
            raise UsageError(f"The limit cannot be {limit}.", hint=f"Use 1 to {MAX_RESULTS}.")
        if number < 1:
            raise UsageError(f"There is no page {number}.", hint="The first one is 1.")
        if number * limit > MAX_RESULTS:
            message = f"That page is past the first {MAX_RESULTS} results."
            raise UsageError(message, hint="Ask for an earlier page, or narrow the search.")
        search = self.as_search(limit)
        result = session.search(search)
        for _ in range(number - 1):
            seen = {*result.asked.seen, *(course.uid for course in result.courses)}
            result = session.search(replace(search, seen=seen))
        return result

    def as_search(self, limit: int = SHOWN_BY_DEFAULT) -> Search:
        given: Json = self.model_dump(exclude_none=True) | {"limit": limit}
        if self.kind == "instructor_led":
            given["kind"] = "course"
        return Search(**given)

    def for_model(self, result: SearchResult) -> Json:
        return short_forms.of_search(result)


class MoreResults(Action):
    """The next page of the last search."""

    def run(self, context: Session) -> SearchResult:
        last = context.memory.latest(SearchResult)
        if not last:
            raise UsageError("There is no search to continue.", hint="Name a subject first.")
        seen = {page.uid for page in (*last.courses, *context.last_list.items) if page}
        search = replace(last.asked, seen={*last.asked.seen, *seen}, limit=SHOWN_BY_DEFAULT)
        return context.search(search)


# The result for a name that no item has, with the items that may have been meant.
class NoMatch(Listing):
    error: str
    nearest: list[Course]

    @property
    def is_empty(self) -> bool:
        return True

    def numbered(self) -> list[Item]:
        return list(map(as_item, self.nearest))


class GetCourse(Action):
    """An item's modules and objectives. An exam's skills, facts and the learner's readiness."""

    result_type = CourseDetails

    ref: Words = Field(description="A uid, URL, exact title, exam or job")

    def run(self, context: Session) -> CourseDetails | NoMatch:
        try:
            return context.details(self.ref)
        except NoSuchItem as error:
            nearest = [record.as_course(_SUMMARY_OF_A_NEAR_MATCH) for record in error.nearest]
            return NoMatch(error=error.message, nearest=nearest)

    def for_model(self, result: CourseDetails | NoMatch) -> Json | NoMatch:
        return short_forms.of_details(result) if isinstance(result, CourseDetails) else result


class OpenPage(Action):
    """Open an item's page in the learner's browser."""

    ref: Words

    def run(self, context: Session) -> Message:
        item = context.item(self.ref)
        open_in_browser(item.url)
        return Message(message=f"Opened: {item.title}")


class ListCareers(Action):
    """The jobs that Learn trains for."""

    result_type = Careers

    coding: Coding | None = Field(default=None, description="At most")
    like: Words | None = Field(default=None, description="What they enjoy, in English")

    @field_validator("coding", mode="before")
    @classmethod
    def _any_case(cls, value: Any) -> Any:
        return value.lower() if isinstance(value, str) else value

    def run(self, context: Session) -> Careers:
        encoder = context.encoders.get() if self.like else None
        return context.remember(choose_careers(self.coding, self.like, encoder))


def open_in_browser(url: str) -> None:
    """Open a page in the learner's browser, or raise an error that gives its address."""
    import webbrowser

    try:
        opened = webbrowser.open(url)
    except (webbrowser.Error, ValueError):  # ValueError: BROWSER has an unclosed quote
        opened = False
    if not opened:
        hint = f"Set BROWSER to your browser's command, or open this yourself:\n{url}"
        raise CoursebotError("No browser could be started.", hint=hint)
