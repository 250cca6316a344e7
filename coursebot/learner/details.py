"""Looking inside one item, or one exam."""

from collections.abc import Sequence

from coursebot.catalog import names
from coursebot.catalog.index import Index
from coursebot.catalog.records import LEARN, Course, Record
from coursebot.catalog.site import Site, guide_path
from coursebot.common.results import Internal
from coursebot.learner.exam import Exam, ExamFacts
from coursebot.learner.profile import Profile
from coursebot.learner.syllabus import contents_of
from coursebot.ranking.exam_names import exam_named
from coursebot.ranking.lookup import exact_matches, resolve

_PART_SUMMARY_CHARS = 200


class CourseDetails(Course):
    modules: list[Course]
    paths: list[Course]
    notes: list[str]
    objectives: list[str] | None = None  # these two are from a module's page
    prerequisites: list[str] | None = None
    exam: Exam | None = None
    weakest: list[str] | None = None  # the exam's skill groups to work on, most urgent first
    exam_notes: Internal[Sequence[str]] = ()  # those of the notes that are not about the modules


def look_up(ref: str, index: Index, site: Site, profile: Profile) -> CourseDetails:
    code = exam_named(ref, index)
    if code and exact_matches(ref, index):  # an item's own title or uid wins
        code = None
    facts = ExamFacts.fetch(code, index, site) if code else None
    if facts and facts.is_known:
        record = _record_for(facts)
    else:
        record = resolve(ref, index)
        facts = ExamFacts.fetch(record.exam_code, index, site) if record.exam_code else None

    contents = contents_of(record, index, whole_exam=bool(code))
    notes = contents.warnings + contents.notes
    if index.source == "starter" and record.kind == "path":
        notes.append("The starter list does not know which modules a path holds.")
    page, problem = site.module_page(record) if record.kind == "module" else (None, "")
    if problem and not page:
        notes.append(f"The module's objectives are not available. {problem}")
    exam = facts.describe(profile) if facts else None
    return CourseDetails(
        **dict(record.as_course()),
        modules=[
            part.as_course(_PART_SUMMARY_CHARS) for part in contents.items if part is not record
        ],
        paths=[path.as_course(_PART_SUMMARY_CHARS) for path in index.get_all(record.paths)],
        notes=[*facts.warnings, *notes, *facts.notes] if facts else notes,
        objectives=page.objectives if page else None,
        prerequisites=page.prerequisites if page else None,
        exam=exam,
        exam_notes=facts.warnings + facts.notes if facts else [],
        weakest=[group.name for group in exam.weakest_groups] if exam else None,
    )


def _record_for(facts: ExamFacts) -> Record:
    """The exam's credential. If the catalog has none, a record that stands for it."""
    if facts.credential:
        return facts.credential
    code, last_day = facts.code, facts.retirement.on if facts.retirement else None
    courses = (r.title for r in facts.index.for_exam(code) if r.kind == "course")
    name = (
        facts.guide.title if facts.guide else names.certification_title(code) or next(courses, "")
    )
    return Record(
        uid=f"exam.{code.lower()}",
        kind="credential",
        title=f"Exam {code}: {name}".strip(": "),
        url=LEARN + guide_path(code),
        retires=last_day.isoformat() if last_day else None,
        exam_code=code,
        exams={code: (1, 0)},
    )
