"""Working out which exam a certification needs, and which credentials are retired.

Microsoft's APIs have no field that says so.
"""

import re
from collections.abc import Collection
from datetime import date, datetime

from coursebot.catalog import names, words
from coursebot.catalog.records import Record

# These stand for a credential's last day where the real one is not known.
_LONG_AGO = date.min.isoformat()
_NOT_YET = date.max.isoformat()
# A notice of retirement. Its first group is the verb, and its second is the day, if it has one.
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
    """Tell whether the exam is of a series that has ended, as 70-483 is."""
    return bool(_OLD_SERIES.match(code))


def announced_last_day(title: str, description: str) -> str | None:
    """Return the last day that an English title or description gives, in ISO form, or None."""
    notice = re.search(_NOTICE, description[:5000])
    if not notice:
        return _LONG_AGO if "(legacy" in title.lower() else None
    verb, day = notice.groups(default="")
    try:
        return datetime.strptime(day, "%B %d, %Y").date().isoformat()
    except ValueError:
        return _NOT_YET if verb.lower().startswith("will") else _LONG_AGO


def complete(records: Collection[Record]) -> None:
    """Fill in `codes` of certifications, `retires` of credentials, and `exam_code`."""
    credentials = [record for record in records if record.kind == "credential"]
    courses = [record for record in records if record.kind == "course"]
    exams = [record for record in credentials if record.is_exam]
    certifications = [record for record in credentials if not record.is_exam]
    _link_by_title(certifications, courses, exams)
    for record in credentials:
        record.retires = record.retires or _listed_last_day(record.codes)

    known_exams = names.exams()
    for record in credentials:
        known_exams.update(record.codes)
    for record in credentials + courses:
        record.exam_code = _main_exam_code(record, known_exams)

    _retire_unused_exams(exams, courses, records)


def _main_exam_code(record: Record, known_exams: set[str]) -> str | None:
    """Return the first of a record's codes that is an exam, preferring one with no last day."""
    codes = [code for code in record.codes if code in known_exams or record.credentials]
    for code in codes:
        if not _listed_last_day([code]):
            return code
    return codes[0] if codes else None


def _retire_unused_exams(
    exams: list[Record], courses: list[Record], records: Collection[Record]
) -> None:
    """Mark the exams that nothing leads to as retired, because a retired exam has no notice.

    In a series that has courses, an exam that is still offered has a course, a current
    certification or training that names it.
    """
    series_with_courses = {code[:2] for course in courses for code in course.codes}
    in_use = names.exams()
    for record in records:
        if not (record.is_exam or record.retired):
            in_use.update(record.codes)
    paths = [record for record in records if record.kind == "path" and not record.for_teachers]
    path_titles = " ".join(path.original_title for path in paths)
    for exam in exams:
        if not exam.codes or exam.retires:
            continue
        code = exam.codes[0]
        is_named = code in in_use or code in path_titles
        is_unused = code[:2] in series_with_courses and not is_named
        if is_unused or is_of_old_series(code):
            exam.retires = _LONG_AGO


def _link_by_title(
    certifications: list[Record], courses: list[Record], exams: list[Record]
) -> None:
    """Give each current certification that names no exam the codes that share its title.

    Our own list is trusted first, then the courses, and last the exams.
    """
    our_list = names.known()["certifications"]
    sources = [
        [(code, _title_key(title)) for code, title in our_list.items()],
        _codes_and_title_keys(courses),
        _codes_and_title_keys(exams),
    ]
    for record in certifications:
        if record.codes or record.retired:
            continue
        # Most titles of "Microsoft 365 Certified" are known without that prefix.
        title = record.original_title
        without_prefix = title.partition(":")[2] or title
        keys = {_title_key(title), _title_key(without_prefix)}
        for source in sources:
            record.codes = [code for code, key in source if key in keys]
            if record.codes:
                break


def _codes_and_title_keys(records: list[Record]) -> list[tuple[str, frozenset[str]]]:
    with_codes = [record for record in records if record.codes]
    return [(record.codes[0], _title_key(record.original_title)) for record in with_codes]


def _title_key(title: str) -> frozenset[str]:
    return frozenset(words.stems(title)) - _WORDS_OF_EVERY_TITLE


def _listed_last_day(codes: Collection[str]) -> str | None:
    """Return the day on which the last of these exams retires, or None if one has no such day."""
    days = []
    for code in codes:
        retirement = names.retirement(code)
        if retirement is None or retirement.on is None:
            return None
        days.append(retirement.on)
    return max(days).isoformat() if days else None
