"""What to study for a goal, or inside one item, in order."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from coursebot.catalog.exams import MENTIONED, expand
from coursebot.catalog.index import Index
from coursebot.catalog.records import GUIDE_KINDS, Course, Record
from coursebot.common.text import count
from coursebot.ranking.exam_names import take_exams
from coursebot.ranking.exams import resolve_exams, subject_of_exams
from coursebot.ranking.lookup import exact_matches
from coursebot.ranking.query import Search
from coursebot.ranking.results import find

_NEARLY_AS_GOOD = 0.7
_SEARCHED = 20  # more than are used, since courses and credentials cannot be planned
_RESULTS_FOR_A_TOPIC = 8
_PART_SUMMARY_CHARS = 200


class CourseDetails(Course):
    modules: list[Course]
    paths: list[Course]
    notes: list[str]


def details_of(record: Record, index: Index) -> CourseDetails:
    contents = for_record(record, index)
    if index.source == "starter":
        contents.notes.append("The starter list does not know which modules a path holds.")
    modules = [part for part in contents.items if part is not record]
    return CourseDetails(
        **dict(record.as_course()),
        modules=[module.as_course(_PART_SUMMARY_CHARS) for module in modules],
        paths=[path.as_course(_PART_SUMMARY_CHARS) for path in index.get_all(record.paths)],
        notes=contents.notes,
    )


@dataclass
class Syllabus:
    goal: str
    items: list[Record] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    exams: list[str] = field(default_factory=list)

    def add(self, uids: Sequence[str], index: Index, what: str) -> None:
        """Add the modules under `uids`, with a note on those that are missing."""
        parts = list(expand(uids, index.get))
        found = [part for part in parts if isinstance(part, Record) and _is_study(part)]
        self.items += [record for record in found if record not in self.items]
        if missing := sum(isinstance(part, str) for part in parts):
            self.notes.append(
                f"This is partial: {missing} of {missing + len(found)} entries in {what} are "
                "missing from the catalog."
            )


def for_goal(goal: str, index: Index, role: str = "", level: str = "") -> Syllabus:
    if named := exact_matches(goal, index):
        return for_record(min(named, key=lambda record: record.kind != "path"), index)
    if codes := take_exams(goal, index)[0]:
        return _for_exams(codes, index)
    return _for_topic(Search(goal, role=role, usual_level=level, limit=_SEARCHED), index)


def for_record(record: Record, index: Index) -> Syllabus:
    if record.kind in GUIDE_KINDS and record.exams and not _has_training(record, index):
        return _for_exams(list(record.exams)[:1], index)
    syllabus = Syllabus(record.title)
    if record.kind in GUIDE_KINDS:
        syllabus.exams = list(record.exams)
        _, syllabus.notes = resolve_exams(syllabus.exams, index)
    syllabus.add([record.uid], index, "this path" if record.kind == "path" else "the study guide")
    return syllabus


def _for_exams(codes: list[str], index: Index) -> Syllabus:
    searched, notes = resolve_exams(codes, index)
    syllabus = Syllabus(", ".join(codes), notes=notes, exams=codes)
    for code in searched:
        records = index.for_exam(code)
        guides = [r for r in records if r.kind in GUIDE_KINDS and r.parts]
        if usable := [guide for guide in guides if _has_training(guide, index)]:
            guide = min(usable, key=lambda record: record.kind != "course")
            syllabus.add(guide.parts, index, f"Microsoft's study guide for {code}")
            syllabus.notes += _left_out_of_guide(code, records, syllabus, index)
        elif training := _training(records, code):
            why = "None of Microsoft's study guide" if guides else "No study guide"
            syllabus.notes.append(
                f"{why} for {code} is in this catalog, so this is put together from the "
                f"{training[0].kind}s that search finds for the exam. It may not cover all of it."
            )
            syllabus.add([record.uid for record in training], index, "those paths")
    if not syllabus.items and (subject := subject_of_exams(searched, index)):
        by_title = _for_topic(Search(subject, limit=_SEARCHED), index)
        if by_title.items:
            syllabus.items = by_title.items
            warning = "No training names this exam, so its title was searched. Expect gaps."
            syllabus.notes += [warning, *by_title.notes]
    return syllabus


def _left_out_of_guide(
    code: str, records: list[Record], syllabus: Syllabus, index: Index
) -> list[str]:
    """A note on the modules of the exam's own paths that its study guide does not list."""
    planned = {record.uid for record in syllabus.items}
    paths = [r for r in records if r.kind == "path" and code in r.original_title]
    left_out = {p.title: {m.uid for m in index.get_all(p.parts)} - planned for p in paths}
    if not (modules := set().union(*left_out.values())):
        return []
    titles = "; ".join(title for title, uids in left_out.items() if uids)
    return [
        f"The guide leaves out {count(len(modules), 'module')} of these paths: {titles}. "
        "To plan one of the paths, give its title as the goal."
    ]


def _for_topic(search: Search, index: Index) -> Syllabus:
    results = find(search, index)
    syllabus = Syllabus(search.query, notes=results.query.notes)
    picks = [p for p in results.picks if p.record.kind not in GUIDE_KINDS]
    picks = [p for p in picks if _has_training(p.record, index)][:_RESULTS_FOR_A_TOPIC]
    good = [pick.record for pick in picks if pick.score >= _NEARLY_AS_GOOD * picks[0].score]
    chosen = {record.uid for record in good}
    good = [record for record in good if chosen.isdisjoint(record.paths)]  # keep a path's order
    if not good:
        return syllabus
    good, others = (good, []) if results.query.product else _one_audience(good, index)
    syllabus.notes.append(f"Put together, easiest first, from: {'; '.join(r.title for r in good)}.")
    if others:
        syllabus.notes.append(
            f"This plan is for one audience. For other products, plan one of: {'; '.join(others)}."
        )
    syllabus.add([record.uid for record in good], index, "those paths")
    different = {record.title: record for record in syllabus.items}
    syllabus.items = sorted(different.values(), key=lambda record: record.difficulty)
    return syllabus


def _one_audience(records: list[Record], index: Index) -> tuple[list[Record], list[str]]:
    """The records that share a product family with the best one, and the others' titles."""
    taxonomy = index.taxonomy

    def families(record: Record) -> set[str]:
        return {taxonomy.parents.get(tag, tag) for tag in record.products}

    uses = Counter(family for record in records for family in families(record))
    main = max(sorted(families(records[0])), key=uses.__getitem__, default=None)
    if main is None:
        return records, []
    same = [record for record in records if main in families(record) or not record.products]
    return same, [record.title for record in records if record not in same]


def _training(records: Iterable[Record], code: str) -> list[Record]:
    study = [record for record in records if record.kind in ("path", "module")]
    paths = [record for record in study if record.kind == "path"]
    return [path for path in paths if path.exams[code][0] >= MENTIONED] or paths or study


def _has_training(record: Record, index: Index) -> bool:
    return any(isinstance(p, Record) and _is_study(p) for p in expand([record.uid], index.get))


def _is_study(record: Record) -> bool:
    """A module, or a path whose modules are unknown, as on the starter list."""
    return record.kind == "module" or (record.kind == "path" and not record.parts)
