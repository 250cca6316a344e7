"""Looking inside one item, or one exam."""

import contextlib
from collections.abc import Sequence

from coursebot.catalog import words
from coursebot.catalog.careers import Career, career_named
from coursebot.catalog.index import Index
from coursebot.catalog.items import Item, Listing, as_item
from coursebot.catalog.page_text import ModulePage, Unit
from coursebot.catalog.records import Course, Record
from coursebot.catalog.site import PageUnavailable, Site
from coursebot.common.notes import Note, Notes
from coursebot.common.results import Internal
from coursebot.learner.exams.exam import Exam
from coursebot.learner.exams.exam_facts import ExamFacts
from coursebot.learner.exams.readiness import describe
from coursebot.learner.exams.syllabus import contents_of
from coursebot.learner.profile.profile import Profile
from coursebot.search.exam_names import exam_named, stand_in_for
from coursebot.search.lookup import exact_matches, resolve

_PART_SUMMARY_CHARS = 200


class CourseDetails(Course, Listing):
    roles: list[str]
    products: list[str]
    modules: list[Course]
    paths: list[Course]
    notes: Notes
    objectives: list[str] | None = None  # these three are from a module's page
    prerequisites: list[str] | None = None
    units: list[Unit] | None = None
    exam: Exam | None = None
    weakest: list[str] | None = None  # the exam's skill groups to work on, most urgent first
    career: Career | None = None
    exam_notes: Internal[Sequence[Note]] = ()  # those of the notes that are not about the modules

    def numbered(self) -> list[Item]:
        return list(map(as_item, self.modules))

    def linked(self) -> list[Item]:
        groups = self.exam.weakest_groups if self.exam else []
        modules = [module for group in groups for module in group.modules]
        return [*modules, *map(as_item, [*self.paths, *self.modules]), as_item(self)]


def look_up(ref: str, index: Index, site: Site, profile: Profile) -> CourseDetails:
    """Return the details of the item, the exam or the job that `ref` names."""
    code = exam_named(ref, index)
    career = career_named(ref)
    same_title = exact_matches(ref, index) if code or career else []
    if same_title:  # an item's own title wins, but a path may be named after its job
        code = None
        if any(record.kind != "path" for record in same_title):
            career = None
    names_a_credential = code and words.CREDENTIAL.intersection(words.stems(ref))
    if career and not names_a_credential:
        code = career.main_exam(profile.passed).code
    facts = ExamFacts.fetch(code, index, site) if code else None
    if facts and facts.is_known:
        record = facts.credential or stand_in_for(facts.code, index, facts.guide, facts.retirement)
    else:
        record = resolve(ref, index)
        facts = ExamFacts.fetch(record.exam_code, index, site) if record.exam_code else None

    contents = contents_of(record, index, whole_exam=bool(code))
    notes = contents.notes
    if index.source == "starter" and record.kind == "path":
        notes.append(Note("gap", "Its modules are unknown offline. Its page lists them."))
    page = _page_of(record, site)
    if record.kind == "module" and site.may_fetch and not page:
        notes.append(Note("missing_page", "Its objectives are not available here. See its page."))
    exam = describe(facts, profile) if facts else None
    parts = (part for part in contents.items if part is not record)
    return CourseDetails(
        **dict(record.as_course()),
        roles=[index.taxonomy.roles.get(tag, tag) for tag in record.roles],
        products=[index.taxonomy.products.get(tag, tag) for tag in record.products],
        modules=[part.as_course(_PART_SUMMARY_CHARS) for part in parts],
        paths=[path.as_course(_PART_SUMMARY_CHARS) for path in index.get_all(record.paths)],
        notes=[*facts.warnings, *notes, *facts.notes] if facts else notes,
        objectives=page.objectives if page else None,
        prerequisites=page.prerequisites if page else None,
        units=page.units if page else None,
        exam=exam,
        exam_notes=facts.warnings + facts.notes if facts else [],
        weakest=[group.name for group in exam.weakest_groups] if exam else None,
        career=career,
    )


def _page_of(record: Record, site: Site) -> ModulePage | None:
    """Return a module's page if it can be had. The catalog's own details do without it."""
    if record.kind == "module":
        with contextlib.suppress(PageUnavailable):
            return site.module_page(record, insist=False)
    return None
