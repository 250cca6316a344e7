"""Which records prepare for which exam, and in what order. The catalog says so only in part."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from coursebot.catalog.parse import from_starter_list
from coursebot.catalog.records import Record, exam_codes, page_key

_PART = re.compile(r"\bpart[ -]?(\d\d?)\b", re.IGNORECASE)
_LAST = 10_000
SURE, MENTIONED, MODULE = 1.0, 0.9, 0.5


def expand(uids: Sequence[str], find: Callable[[str], Record | None]) -> Iterator[Record | str]:
    """A guide in order, each record before its parts, once. A missing uid stays a str."""
    seen: set[str] = set()
    waiting = list(reversed(uids))
    while waiting:
        if (uid := waiting.pop()) not in seen:
            seen.add(uid)
            record = find(uid)
            yield record or uid
            waiting += reversed(record.parts) if record else []


def link_exams(records: dict[str, Record]) -> None:
    """Fill in each record's `exams`."""
    guides: dict[str, dict[str, int]] = defaultdict(dict)  # code: {uid: position}
    for record in records.values():
        for code in _exams_of(record):
            guide = guides[code]
            for part in expand(record.parts, records.get):
                guide.setdefault(part if isinstance(part, str) else part.uid, len(guide))
            for each in filter(None, (record, *map(records.get, record.credentials))):
                each.exams[code] = (SURE, 0)

    guides_with: dict[str, list[str]] = defaultdict(list)
    for code, guide in guides.items():
        for uid in guide:
            guides_with[uid].append(code)
    # Our starter list names the exam of its pages, which helps most where there are no guides.
    listed = {
        key: (next(iter(page.codes), None), position)
        for position, page in enumerate(from_starter_list().records)
        for key in (page_key(page.url), page.title.casefold())
    }

    paths: dict[str, list[tuple[tuple[float, ...], float, Record]]] = defaultdict(list)
    for record in records.values():
        if record.kind not in ("path", "module"):
            continue
        title = record.original_title
        code_listed, position = (
            listed.get(page_key(record.url)) or listed.get(title.casefold()) or (None, _LAST)
        )
        named = [*guides_with.get(record.uid, []), *exam_codes(title), code_listed]
        if record.kind == "module":
            for code in filter(None, named):
                record.exams[code] = (MODULE, guides.get(code, {}).get(record.uid, 0))
            continue
        certainties = _overlaps(record, guides_with)
        certainties |= dict.fromkeys(exam_codes(record.summary), MENTIONED)
        certainties |= dict.fromkeys(filter(None, named), SURE)
        for code, certainty in certainties.items():
            order = _order(record, guides.get(code, {}), position)
            paths[code].append(((certainty < MENTIONED, *order), certainty, record))

    for code, found in paths.items():
        for step, (_, certainty, path) in enumerate(sorted(found, key=lambda each: each[0])):
            path.exams[code] = (certainty, step)
            for module in filter(None, map(records.get, path.parts)):
                if certainty >= MENTIONED:
                    module.exams.setdefault(code, (MODULE * 0.9, step))


def _exams_of(record: Record) -> Sequence[str]:
    """A certification may need several exams. A course has one number."""
    return {"credential": record.codes, "course": record.codes[:1]}.get(record.kind, ())


def _overlaps(path: Record, guides_with: dict[str, list[str]]) -> dict[str, float]:
    """The exams whose guides hold at least half of the path."""
    codes = [code for uid in path.parts for code in guides_with.get(uid, [])]
    shares = {code: codes.count(code) / len(path.parts) for code in codes}
    return {code: 0.4 + 0.5 * share for code, share in shares.items() if share >= 0.5}


def _order(path: Record, guide: dict[str, int], position_in_starter_list: int) -> tuple[float, ...]:
    title = path.original_title
    part = _PART.search(title)
    return (
        "prerequisite" not in title.lower(),
        int(part[1]) if part else _LAST,
        min(guide.get(uid, _LAST) for uid in (path.uid, *path.parts)),
        position_in_starter_list,
        path.difficulty,
        -(path.popularity or 0),
    )
