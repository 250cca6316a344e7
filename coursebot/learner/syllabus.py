"""What to study for a goal, or inside one item, in order."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from coursebot.catalog.exam_links import MENTIONED, expand
from coursebot.catalog.index import Index
from coursebot.catalog.records import GUIDE_KINDS, Record
from coursebot.common.text import count
from coursebot.ranking.query import Search
from coursebot.ranking.search import find

_NEARLY_AS_GOOD = 0.7
_SEARCHED = 20  # more than are used, since courses and credentials cannot be planned
_RESULTS_FOR_A_TOPIC = 8


@dataclass
class Syllabus:
    goal: str
    items: list[Record] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)  # these come first, and stay with the plan
    notes: list[str] = field(default_factory=list)  # how it was put together
    is_official: bool = False  # the items are Microsoft's own list for an exam
    chosen_for: dict[str, str] = field(default_factory=dict)  # our additions: uid, skill group

    def add(self, uids: Sequence[str], index: Index, what: str) -> None:
        """Add the modules under `uids`, with a warning on those that are missing."""
        parts = list(expand(uids, index.get))
        found = [part for part in parts if isinstance(part, Record) and _is_study(part)]
        self.items += [record for record in found if record not in self.items]
        if missing := sum(isinstance(part, str) for part in parts):
            self.warnings.append(
                f"This is partial: the catalog lacks {missing} of the {missing + len(found)} "
                f"entries in {what}."
            )

    def leave_out(self, uids: Collection[str], why: str) -> None:
        kept = [record for record in self.items if record.uid not in uids]
        if left_out := len(self.items) - len(kept):
            self.notes.append(f"Left out {count(left_out, 'module')} {why}.")
        self.items = kept


def contents_of(record: Record, index: Index, *, whole_exam: bool = False) -> Syllabus:
    """Only what the catalog links to the record. Nothing here is a guess."""
    if (
        record.kind in GUIDE_KINDS
        and record.exams
        and (whole_exam or not has_training(record, index))
    ):
        return listed_for_exam(record.exam_code or next(iter(record.exams)), index)
    syllabus = Syllabus(record.title, is_official=record.kind in GUIDE_KINDS)
    syllabus.add([record.uid], index, "this path" if record.kind == "path" else "Microsoft's list")
    return syllabus


def listed_for_exam(code: str, index: Index) -> Syllabus:
    """Microsoft's list for the exam, or else the paths or modules that are linked to it."""
    syllabus, records = Syllabus(code), index.for_exam(code)
    if lists := [r for r in records if r.kind in GUIDE_KINDS and has_training(r, index)]:
        listed = min(lists, key=lambda record: record.kind != "course")
        syllabus.add(listed.parts, index, f"Microsoft's list for {code}")
        syllabus.is_official = True
        return syllabus
    study = [record for record in records if record.kind not in GUIDE_KINDS]
    paths = [record for record in study if record.kind == "path"]
    if training := [path for path in paths if path.exams[code][0] >= MENTIONED] or paths or study:
        syllabus.notes.append(
            f"This catalog does not have Microsoft's list of training for {code}, so the "
            f"{training[0].kind}s that are linked to the exam are used."
        )
        syllabus.add([record.uid for record in training], index, "the exam's paths")
    return syllabus


def for_topic(topic: str, index: Index, role: str = "", level: str = "") -> Syllabus:
    """The best few results for one audience. Introductions come first, and then the easier."""
    results = find(Search(topic, role=role, usual_level=level, limit=_SEARCHED), index)
    syllabus = Syllabus(topic, notes=results.query.notes)
    if not results.query.subjects:  # a search with no subject matches everything
        return syllabus
    picks = [p for p in results.picks if p.record.kind not in GUIDE_KINDS]
    picks = [p for p in picks if has_training(p.record, index)][:_RESULTS_FOR_A_TOPIC]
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
    good.sort(key=lambda record: not record.is_introductory)
    syllabus.add([record.uid for record in good], index, "those paths")
    syllabus.notes, syllabus.warnings = syllabus.notes + syllabus.warnings, []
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


def has_training(record: Record, index: Index) -> bool:
    return any(isinstance(p, Record) and _is_study(p) for p in expand([record.uid], index.get))


def _is_study(record: Record) -> bool:
    """A module, or a path whose modules are unknown, as on the starter list."""
    return record.kind == "module" or (record.kind == "path" and not record.parts)
