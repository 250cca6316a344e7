"""One item with its contents, as a result."""

from coursebot.catalog.index import Index
from coursebot.catalog.records import Course, Record
from coursebot.learner import syllabus

_PART_SUMMARY_CHARS = 200


class CourseDetails(Course):
    modules: list[Course]
    paths: list[Course]
    notes: list[str]


def details_of(record: Record, index: Index) -> CourseDetails:
    contents = syllabus.for_record(record, index)
    if index.source == "starter":
        contents.notes.append("The starter list does not know which modules a path holds.")
    modules = [part for part in contents.items if part is not record]
    return CourseDetails(
        **dict(record.as_course()),
        modules=[module.as_course(_PART_SUMMARY_CHARS) for module in modules],
        paths=[path.as_course(_PART_SUMMARY_CHARS) for path in index.get_all(record.paths)],
        notes=contents.notes,
    )
