"""Which exam a certification needs, and which credentials are retired. The APIs have no flag."""

import re
from collections.abc import Collection
from datetime import date, datetime

from coursebot.catalog import names, words
from coursebot.catalog.records import Record

_LONG_AGO, _NOT_YET = date.min.isoformat(), date.max.isoformat()  # where no day is known
_NOTICE = (
    r"(?i)(?:class=\"WARNING\""
    r"|\b(?:this|the|these|\d{4}) (?:certification|exam|credential|applied skill))"
    r"[^.]{0,200}?\b(will (?:be )?retire|will no longer|no longer available|retired on"
    r"|(?:is|was|are|were|been|has|have)(?: \w+ly| now)? retired)"
    r"(?:[^.]{0,30}?\b([a-z]+ \d\d?, \d{4}))?"
)
_OLD_SERIES = re.compile(r"(7\d|98|MB\d)-")
_WORDS_OF_EVERY_TITLE = frozenset(
    map(words.stem, ("microsoft", "for", "beta", *words.CERTIFICATION_GRADES))
)


def is_of_old_series(code: str) -> bool:
    return bool(_OLD_SERIES.match(code))


def announced_last_day(title: str, description: str) -> str | None:
    """The last day that an English title or description gives, in ISO form."""
    if notice := re.search(_NOTICE, description[:5000]):
        try:
            return datetime.strptime(notice[2] or "", "%B %d, %Y").date().isoformat()
        except ValueError:
            return _NOT_YET if notice[1].lower().startswith("will") else _LONG_AGO
    return _LONG_AGO if "(legacy" in title.lower() else None


def complete(records: Collection[Record]) -> None:
    """Fill in `codes` of certifications, `retires` of credentials, and `exam_code`."""
    credentials = [record for record in records if record.kind == "credential"]
    courses = [record for record in records if record.kind == "course"]
    exams = [record for record in credentials if record.is_exam]
    _link_by_title([record for record in credentials if not record.is_exam], courses, exams)
    for record in credentials:
        record.retires = record.retires or _listed_last_day(record.codes)

    known_exams = names.exams().union(*(record.codes for record in credentials))
    for record in credentials + courses:
        codes = [code for code in record.codes if code in known_exams or record.credentials]
        record.exam_code = min(codes, key=lambda code: bool(_listed_last_day([code])), default=None)

    # A retired exam has no notice. But in a series that has courses, an exam that is still
    # offered has a course, a current certification or training that names it.
    series = {code[:2] for course in courses for code in course.codes}
    in_use = {code for r in records if not (r.is_exam or r.retired) for code in r.codes}
    in_use.update(names.exams())
    titles = " ".join(r.original_title for r in records if r.kind == "path" and not r.for_teachers)
    for exam in exams:
        if exam.codes and not exam.retires:
            code = exam.codes[0]
            unused = code[:2] in series and code not in in_use and code not in titles
            exam.retires = _LONG_AGO if unused or is_of_old_series(code) else None


def _link_by_title(
    certifications: list[Record], courses: list[Record], exams: list[Record]
) -> None:
    """Our own list is trusted first. Then a course, and last an exam, with the same title."""
    listed = [(code, _key(title)) for code, title in names.known()["certifications"].items()]
    sources = [listed] + [
        [(code, _key(record.original_title)) for record in group for code in record.codes[:1]]
        for group in (courses, exams)
    ]
    for record in certifications:
        if not (record.codes or record.retired):
            # Most titles of "Microsoft 365 Certified" are known without that prefix.
            title = record.original_title
            keys = {_key(title), _key(title.partition(":")[2] or title)}
            found = ([code for code, key in source if key in keys] for source in sources)
            record.codes = next(filter(None, found), [])


def _key(title: str) -> frozenset[str]:
    return frozenset(words.stems(title)) - _WORDS_OF_EVERY_TITLE


def _listed_last_day(codes: Collection[str]) -> str | None:
    """A credential is retired when all its exams are."""
    days = [known.on for code in codes if (known := names.retirement(code)) and known.on]
    return max(days).isoformat() if codes and len(days) == len(codes) else None
