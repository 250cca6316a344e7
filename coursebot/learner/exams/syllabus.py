"""What to study for a goal, or inside one item, in order."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from coursebot.catalog import names, words
from coursebot.catalog.exam_links import MENTIONED, expand
from coursebot.catalog.index import Index
from coursebot.catalog.records import GUIDE_KINDS, Record
from coursebot.common.notes import Note
from coursebot.learner.exams.exam_facts import ExamFacts
from coursebot.search.exam_names import title_of_exams
from coursebot.search.query import Search
from coursebot.search.searcher import Find

# How far below the best result's score a result may be, to be planned or to fill spare time.
_GAP_TO_PLAN = 2.0
_GAP_TO_FILL = 4.0
_CHOICES_WITHOUT_A_LIST = 2  # for each skill group
_SEARCHED = 20  # more than are used, since courses and credentials cannot be planned
_RESULTS_FOR_A_TOPIC = 8


@dataclass
class Syllabus:
    """The training for one goal, in the order of study, with notes on how it was found."""

    goal: str
    items: list[Record] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    is_official: bool = False  # the items are Microsoft's own list for an exam
    chosen_for: dict[str, str] = field(default_factory=dict)  # our additions: uid, skill group
    reserve: list[Record] = field(default_factory=list)  # more on a topic, if there is time

    def add(self, uids: Sequence[str], index: Index, what: str) -> None:
        """Add the modules under `uids`, with a note on those that are missing."""
        self.items += [record for record in _modules_under(uids, index) if record not in self.items]
        missing = sum(isinstance(part, str) for part in expand(uids, index.get))
        if missing:
            lack = (
                f"the catalog lacks {missing} of the {missing + len(self.items)} entries in {what}"
            )
            self.notes.append(Note("gap", f"This is partial: {lack}. Learn's own page has all."))


def _modules_under(uids: Sequence[str], index: Index) -> list[Record]:
    parts = expand(uids, index.get)
    return [part for part in parts if isinstance(part, Record) and _is_study(part)]


def contents_of(record: Record, index: Index, *, whole_exam: bool = False) -> Syllabus:
    """Return the training that the catalog links to the record. Nothing here is a guess."""
    is_for_an_exam = record.kind in GUIDE_KINDS and record.exams
    if is_for_an_exam and (whole_exam or not has_training(record, index)):
        code = record.exam_code or next(iter(record.exams))
        return listed_for_exam(code, index)
    syllabus = Syllabus(record.title, is_official=record.kind in GUIDE_KINDS)
    syllabus.add([record.uid], index, "this path" if record.kind == "path" else "Microsoft's list")
    return syllabus


def listed_for_exam(code: str, index: Index) -> Syllabus:
    """Return Microsoft's list for the exam, or else the paths or modules linked to it."""
    syllabus = Syllabus(code)
    records = index.for_exam(code)
    lists = [
        record for record in records if record.kind in GUIDE_KINDS and has_training(record, index)
    ]
    if lists:
        courses = [record for record in lists if record.kind == "course"]
        listed = courses[0] if courses else lists[0]
        syllabus.add(listed.parts, index, f"Microsoft's list for {code}")
        syllabus.is_official = True
        return syllabus
    study = [record for record in records if record.kind not in GUIDE_KINDS]
    paths = [record for record in study if record.kind == "path"]
    closely_linked = [path for path in paths if path.exams[code][0] >= MENTIONED]
    training = closely_linked or paths or study
    if training:
        method = (
            f"This catalog does not have Microsoft's list of training for {code}, so the "
            f"{training[0].kind}s that are linked to the exam are used."
        )
        syllabus.notes.append(Note("method", method))
        syllabus.add([record.uid for record in training], index, "the exam's paths")
    return syllabus


def for_exam(facts: ExamFacts, listed: Syllabus | None = None) -> Syllabus:
    """Return the exam's training. With a study guide, add a module for each skill without one."""
    syllabus = listed or listed_for_exam(facts.code, facts.index)
    if not facts.guide:
        return syllabus
    own = list(syllabus.items)
    taught = facts.skills_taught(own)
    area_of = {uid: facts.areas.index(skills[0].area) for uid, skills in taught.items() if skills}
    for skill in facts.skills:
        if not syllabus.is_official:
            wanted = skill.modules[:_CHOICES_WITHOUT_A_LIST]
        elif any(module in own for module in skill.modules):
            wanted = []
        else:
            wanted = skill.modules[:1]
        for module in wanted:
            if module in syllabus.items:
                continue
            area_of[module.uid] = facts.areas.index(skill.area)
            position = _place_for(module, syllabus.items, own, area_of)
            syllabus.items.insert(position, module)
            syllabus.chosen_for[module.uid] = skill.group.name
    return syllabus


def _place_for(
    module: Record, items: list[Record], own: list[Record], area_of: dict[str, int]
) -> int:
    """Return where to insert our choice. `own` has the items of the exam's own list.

    It follows the learning path that has most of its area, so it comes after that path's
    introductions. An introduction leads its area, unless that starts with one already.
    """
    area = area_of[module.uid]
    in_area = [item for item in items if area_of.get(item.uid) == area]
    if not in_area:  # Then it goes before the first item of a later area.
        for position, item in enumerate(items):
            if area_of.get(item.uid, -1) > area:
                return position
        return len(items)
    path_counts: Counter[str] = Counter()
    for item in in_area:
        if item in own:
            path_counts.update(item.paths)
    main_path = max(sorted(path_counts), key=lambda uid: path_counts[uid], default=None)
    in_path = [item for item in own if main_path in item.paths]
    if not in_path:
        introductions = [item for item in own if item.is_introductory]
        in_path = [item for item in items if item in in_area or item in introductions]
    first = next((item for item in in_area if item in in_path), in_area[0])
    if module.is_introductory and not first.is_introductory:
        return items.index(first)
    position = items.index(in_path[-1]) + 1
    while position < len(items) and items[position] not in own:  # Skip our earlier choices.
        position += 1
    return position


def without_own_training(facts: ExamFacts, empty: Syllabus, find: Find) -> Syllabus:
    """Return the nearest thing to plan for an exam with no training and no study guide."""
    related = names.related_exams(facts.code)
    courses = [record for record in facts.index.for_exam(facts.code) if record.kind == "course"]
    if courses and facts.index.source == "starter":
        text = "Offline we know only the page of its course. That page lists what to study."
        return Syllabus(empty.goal, courses[:1], [Note("gap", text)])
    for other in related:
        syllabus = listed_for_exam(other, facts.index)
        if syllabus.items:
            text = f"No training was found for {facts.code}; this is for {other}."
            return Syllabus(empty.goal, syllabus.items, [Note("mismatch", text), *syllabus.notes])
    return by_title(title_of_exams([facts.code, *related], facts.index), empty, facts.index, find)


def by_title(title: str, empty: Syllabus, index: Index, find: Find) -> Syllabus:
    """Return what a search for the title finds, or `empty` if it finds nothing."""
    if not title:
        return empty
    syllabus = for_topic(title, index, find)
    if not syllabus.items:
        return empty
    text = "Microsoft lists no training for it here, so we searched by its title. Expect gaps."
    return Syllabus(empty.goal, syllabus.items, [Note("mismatch", text)])


def for_topic(topic: str, index: Index, find: Find, role: str = "", level: str = "") -> Syllabus:
    """Return the modules of the best few search results, for one audience.

    Easier modules come first. Among those of one level, introductions come first.
    """
    results = find(Search(topic, role=role, usual_level=level, limit=_SEARCHED))
    query = results.reading.query
    picks = [pick for pick in results.picks if pick.record.kind not in GUIDE_KINDS]
    picks = [pick for pick in picks if has_training(pick.record, index)]
    if not (picks and query.subjects):  # A search with no subject matches everything.
        return Syllabus(topic, notes=results.notes)

    stems = set(words.stems(topic)) - words.FILLER
    best_score = picks[0].score
    chosen = []
    for pick in picks[:_RESULTS_FOR_A_TOPIC]:
        is_near_the_best = best_score - pick.score <= _GAP_TO_PLAN
        if is_near_the_best or stems <= set(words.stems(pick.record.title)):
            chosen.append(pick.record)
    # A module of a chosen path comes with that path, so that the path's order is kept.
    chosen_uids = {record.uid for record in chosen}
    chosen = [record for record in chosen if chosen_uids.isdisjoint(record.paths)]
    other_titles: list[str] = []
    if not query.product:
        chosen, other_titles = _one_audience(chosen, index)

    sources = "; ".join(record.title for record in chosen)
    notes = [*results.notes, Note("method", f"Put together, easiest first, from: {sources}.")]
    if other_titles:
        choice = f"For other products, plan one of: {'; '.join(other_titles)}."
        notes.append(Note("our_choice", f"This plan is for one audience. {choice}"))

    chosen.sort(key=lambda record: not record.is_introductory)
    items = _different(_modules_under([record.uid for record in chosen], index))
    spare_uids = [pick.record.uid for pick in picks if best_score - pick.score <= _GAP_TO_FILL]
    with_spare = _different(items + _modules_under(spare_uids, index))
    reserve = with_spare[len(items) :]
    items.sort(key=lambda record: record.difficulty)
    return Syllabus(topic, items, notes, reserve=reserve)


def _different(records: list[Record]) -> list[Record]:
    """Return the first record of each title."""
    by_its_title: dict[str, Record] = {}
    for record in records:
        by_its_title.setdefault(record.title, record)
    return list(by_its_title.values())


def _one_audience(records: list[Record], index: Index) -> tuple[list[Record], list[str]]:
    """Return the records in the best one's product family, and the titles of the others."""
    taxonomy = index.taxonomy

    def families(record: Record) -> set[str]:
        return {taxonomy.parents.get(tag, tag) for tag in record.products}

    uses = Counter(family for record in records for family in families(record))
    main = max(sorted(families(records[0])), key=lambda family: uses[family], default=None)
    if main is None:
        return records, []
    same = [record for record in records if main in families(record) or not record.products]
    return same, [record.title for record in records if record not in same]


def has_training(record: Record, index: Index) -> bool:
    """Tell whether the record is something to study, or has such a thing among its parts."""
    return bool(_modules_under([record.uid], index))


def _is_study(record: Record) -> bool:
    """Tell whether it is a module, or a path with unknown modules, as on the starter list."""
    return record.kind == "module" or (record.kind == "path" and not record.parts)
