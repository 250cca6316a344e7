"""Which records prepare for which exam, and in what order. The catalog says so only in part."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from coursebot.catalog.parse import from_starter_list
from coursebot.catalog.records import Record, exam_codes, page_key

_PART = re.compile(r"\bpart[ -]?(\d\d?)\b", re.IGNORECASE)
_LAST = 10_000  # a position after every real one
# These say how certain it is that a record prepares for an exam.
SURE = 1.0
MENTIONED = 0.9  # a path's summary names the exam
MODULE = 0.5
_MODULE_OF_A_PATH = MODULE * 0.9  # the module is linked only through its path

_Guide = dict[str, int]  # the position of each uid in an exam's study guide


class _StarterEntry(NamedTuple):
    code: str | None
    position: int


class _LinkedPath(NamedTuple):
    path: Record
    certainty: float
    sort_key: tuple[float, ...]


def expand(uids: Sequence[str], find: Callable[[str], Record | None]) -> Iterator[Record | str]:
    """Yield a guide's records in order, each once and before its parts.

    A uid that `find` does not know is yielded as it is.
    """
    seen: set[str] = set()
    waiting = list(reversed(uids))
    while waiting:
        uid = waiting.pop()
        if uid in seen:
            continue
        seen.add(uid)
        if record := find(uid):
            yield record
            waiting.extend(reversed(record.parts))
        else:
            yield uid


def link_exams(records: dict[str, Record]) -> None:
    """Fill in each record's `exams`."""
    _link_courses_and_credentials(records)
    guides = _guides_by_exam(records)
    exams_by_uid: dict[str, list[str]] = defaultdict(list)
    for code, guide in guides.items():
        for uid in guide:
            exams_by_uid[uid].append(code)
    starter_entries = _starter_entries()

    paths_by_exam: dict[str, list[_LinkedPath]] = defaultdict(list)
    for record in records.values():
        if record.kind not in ("path", "module"):
            continue
        starter = _starter_entry_of(record, starter_entries)
        named = exams_by_uid.get(record.uid, []) + exam_codes(record.original_title)
        if starter.code:
            named.append(starter.code)
        if record.kind == "module":
            for code in named:
                position = guides.get(code, {}).get(record.uid, 0)
                record.exams[code] = (MODULE, position)
            continue
        for code, certainty in _certainties(record, named, exams_by_uid).items():
            sort_key = _sort_key(record, certainty, guides.get(code, {}), starter.position)
            paths_by_exam[code].append(_LinkedPath(record, certainty, sort_key))

    for code, paths in paths_by_exam.items():
        _link_paths(code, paths, records)


def _link_courses_and_credentials(records: dict[str, Record]) -> None:
    """Link each course and credential to its exams, and so too what a course leads to."""
    for record in records.values():
        for code in _exams_of(record):
            record.exams[code] = (SURE, 0)
            for uid in record.credentials:
                if uid in records:
                    records[uid].exams[code] = (SURE, 0)


def _guides_by_exam(records: dict[str, Record]) -> dict[str, _Guide]:
    """Return, for each exam, the training that its courses and credentials list."""
    guides: dict[str, _Guide] = {}
    for record in records.values():
        for code in _exams_of(record):
            guide = guides.setdefault(code, {})
            for part in expand(record.parts, records.get):
                uid = part if isinstance(part, str) else part.uid
                guide.setdefault(uid, len(guide))
    return guides


def _starter_entries() -> dict[str, _StarterEntry]:
    """Return the starter list's entries, by page and by title.

    That list names the exam of its pages, which helps most where there are no guides.
    """
    entries = {}
    for position, page in enumerate(from_starter_list().records):
        code = page.codes[0] if page.codes else None
        entry = _StarterEntry(code, position)
        entries[page_key(page.url)] = entry
        entries[page.title.casefold()] = entry
    return entries


def _starter_entry_of(record: Record, entries: dict[str, _StarterEntry]) -> _StarterEntry:
    for key in (page_key(record.url), record.original_title.casefold()):
        if key in entries:
            return entries[key]
    return _StarterEntry(code=None, position=_LAST)


def _link_paths(code: str, paths: list[_LinkedPath], records: dict[str, Record]) -> None:
    """Number an exam's paths in the order of study, and link the modules of the likely ones."""
    in_order = sorted(paths, key=lambda linked: linked.sort_key)
    for step, linked in enumerate(in_order):
        linked.path.exams[code] = (linked.certainty, step)
        if linked.certainty < MENTIONED:
            continue
        for uid in linked.path.parts:
            if uid in records:
                records[uid].exams.setdefault(code, (_MODULE_OF_A_PATH, step))


def _exams_of(record: Record) -> Sequence[str]:
    """Return all the exam codes of a credential, or the one number of a course."""
    if record.kind == "credential":
        return record.codes
    if record.kind == "course":
        return record.codes[:1]
    return ()


def _certainties(
    path: Record, named: list[str], exams_by_uid: dict[str, list[str]]
) -> dict[str, float]:
    """Return how certain it is that the path prepares for each exam.

    The weakest sign is that an exam's guide holds at least half of the path's modules. It is
    stronger if the summary names the exam, and sure for the exams in `named`.
    """
    modules_in_guide: Counter[str] = Counter()
    for uid in path.parts:
        modules_in_guide.update(exams_by_uid.get(uid, []))
    certainties = {}
    for code, modules in modules_in_guide.items():
        share = modules / len(path.parts)
        if share >= 0.5:
            certainties[code] = 0.4 + 0.5 * share
    for code in exam_codes(path.summary):
        certainties[code] = MENTIONED
    for code in named:
        certainties[code] = SURE
    return certainties


def _sort_key(
    path: Record, certainty: float, guide: _Guide, position_in_starter_list: int
) -> tuple[float, ...]:
    """Return the key that sorts an exam's paths into the order of study. False sorts first."""
    title = path.original_title
    is_doubtful = certainty < MENTIONED
    is_prerequisite = "prerequisite" in title.lower()
    part = _PART.search(title)
    part_number = int(part[1]) if part else _LAST
    position_in_guide = min(guide.get(uid, _LAST) for uid in (path.uid, *path.parts))
    popularity = path.popularity or 0
    return (
        is_doubtful,
        not is_prerequisite,
        part_number,
        position_in_guide,
        position_in_starter_list,
        path.difficulty,
        -popularity,
    )
