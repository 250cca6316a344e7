"""The record shapes of Microsoft's two APIs and of our starter list, read into a Snapshot."""

import dataclasses
import json
import math
import re
from collections.abc import Iterable, Mapping
from typing import Any

from coursebot.catalog.credentials import announced_last_day
from coursebot.catalog.names import DATA_FOLDER
from coursebot.catalog.records import (
    GUIDE_KINDS,
    LEVELS,
    Kind,
    Record,
    Snapshot,
    SourceName,
    exam_codes,
    in_locale,
)
from coursebot.common.errors import ServiceError
from coursebot.common.json_values import Json
from coursebot.common.text import one_line, shorten

# Each API's lists, and the kind of record in each. Merged certifications come first so that
# their fuller fields win over those of a certification with the same uid.
CATALOG_LISTS: dict[str, Kind] = {
    "modules": "module",
    "learningPaths": "path",
    "courses": "course",
    "mergedCertifications": "credential",
    "certifications": "credential",
    "exams": "credential",
    "appliedSkills": "credential",
}
CATALOG_TAXONOMIES = ("levels", "roles", "products", "subjects")
PLATFORM_LISTS: dict[str, Kind] = {
    "modules": "module",
    "learning-paths": "path",
    "courses": "course",
    "certifications": "credential",
    "exams": "credential",
    "applied-skills": "credential",
}
# The Platform API's names for the Catalog API's fields.
_PLATFORM_FIELDS = {
    "id": "uid",
    "durationInMinutes": "duration_in_minutes",
    "durationInHours": "duration_in_hours",
    "studyGuide": "study_guide",
    "courseNumber": "course_number",
    "examNumber": "display_name",
    "renewalFrequencyInDays": "renewal_frequency_in_days",
    "updatedAt": "last_modified",
}
MAX_RECORDS = 50_000
_MINUTES_PER_TAUGHT_DAY = 480
_DUMMY_EXAM = "exam.du-mmy"


def from_catalog_api(reply: Json) -> Snapshot:
    """Read a reply of the Catalog API."""
    snapshot = _snapshot("catalog", {name: _list(reply.get(name)) for name in CATALOG_LISTS})
    snapshot.roles = _names(reply.get("roles"))
    snapshot.products = _names(reply.get("products"))
    for family in _list(reply.get("products")):
        for family_id in _names([family]):  # there is one, or none if the entry is unusable
            children = _names(family.get("children"))
            snapshot.products |= children
            snapshot.parents |= {child: family_id for child in children if child != family_id}
    return snapshot


def from_platform_api(lists: dict[str, list[Any]], locale: str) -> Snapshot:
    """Read the Platform API's lists. Its records name their own products and roles."""
    renamed = {name: map(_with_catalog_field_names, items) for name, items in lists.items()}
    snapshot = _snapshot("platform", renamed)
    for items in lists.values():
        for item in items:
            if isinstance(item, dict):
                snapshot.products |= _names(item.get("products"))
                snapshot.roles |= _names(item.get("roles"))
    for record in snapshot.records:
        record.url = in_locale(record.url, locale)
    return snapshot


def from_starter_list(locale: str = "en-us") -> Snapshot:
    """Read the short list of pages that comes with coursebot, for use without a catalog."""
    snapshot = Snapshot("starter", [])
    for page in json.loads((DATA_FOLDER / "starter-pages.json").read_bytes()):
        products = _by_made_up_id(page["products"])
        roles = _by_made_up_id(page["roles"])
        snapshot.products |= products
        snapshot.roles |= roles
        record = Record(
            uid="starter:" + page["url"].rstrip("/").rsplit("/", 1)[1],
            kind=page["kind"],
            title=page["title"],
            url=in_locale(page["url"], locale),
            summary=page["about"],
            minutes=page["minutes"],
            levels=[page["level"]],
            roles=list(roles),
            products=list(products),
            codes=[page["exam"]] if page["exam"] else [],
        )
        snapshot.records.append(record)
    return snapshot


def _by_made_up_id(names: list[str]) -> dict[str, str]:
    return {name.lower().replace(" ", "-"): name for name in names}


def _with_catalog_field_names(item: Any) -> Any:
    if not isinstance(item, dict):
        return item
    return {_PLATFORM_FIELDS.get(key, key): value for key, value in item.items()}


def _snapshot(source: SourceName, lists: Mapping[str, Iterable[Any]]) -> Snapshot:
    """Read each list's items into records, and merge those that have the same uid."""
    records: dict[str, Record] = {}
    skipped = 0
    for name, items in lists.items():
        kind = (CATALOG_LISTS | PLATFORM_LISTS)[name]
        for item in items:
            if len(records) + skipped >= MAX_RECORDS:
                message = f"The catalog has more than the limit of {MAX_RECORDS:,} records."
                raise ServiceError(message, hint="Check that the URL is that of the Learn catalog.")
            record = _record(item, kind)
            if record is None:
                skipped += 1
            elif record.uid in records:
                _fill_empty_fields(records[record.uid], record)
            elif record.uid != _DUMMY_EXAM:
                records[record.uid] = record
    return Snapshot(source, list(records.values()), skipped=skipped)


def _fill_empty_fields(record: Record, duplicate: Record) -> None:
    for field in dataclasses.fields(record):
        value = getattr(record, field.name)
        if not value and value != 0:
            setattr(record, field.name, getattr(duplicate, field.name))


def _record(item: Any, kind: Kind) -> Record | None:
    """Read one item of a list. Return None if it has no usable uid, title or link.

    Any other field with an odd value is just left empty.
    """
    if not isinstance(item, dict):
        return None
    uid = _text(item.get("uid"))
    title = _text(item.get("title"))
    url = _link(item.get("url"))
    if not (uid and title and url):
        return None
    description = item.get("summary") or item.get("subtitle")
    popularity = _number(item.get("popularity"))
    if popularity is not None and popularity > 1:
        popularity = None
    modified = re.match(r"20\d\d-[01]\d-[0-3]\d", _text(item.get("last_modified")))
    levels = {level.lower() for level in _ids(item.get("levels"))}
    record = Record(
        uid=uid,
        kind=kind,
        title=shorten(title, 300),
        url=url,
        summary=_without_html(description),
        minutes=_minutes(item),
        levels=[level for level in LEVELS if level in levels],
        roles=_ids(item.get("roles")),
        products=_ids(item.get("products")),
        subjects=_ids(item.get("subjects")),
        popularity=popularity,
        parts=_ids(item.get("modules") or item.get("study_guide")),
        updated=modified[0] if modified else "",
    )
    if kind in GUIDE_KINDS:
        record.credentials = _ids([item.get("certification"), item.get("exam")])
        record.codes = _codes(item, uid)
    if kind == "credential":
        record.prerequisites = _ids(item.get("prerequisites"))
        record.skills = _ids(item.get("skills"))
        record.languages = _ids(item.get("locales"))
        record.exam_minutes = _whole_number(item.get("exam_duration_in_minutes")) or None
        record.renewal_days = _whole_number(item.get("renewal_frequency_in_days")) or None
        record.retires = announced_last_day(title, f"{item.get('summary')} {item.get('subtitle')}")
    return record


def _link(value: Any) -> str:
    """Return the value if it is an HTTPS link that is safe to show, and "" otherwise."""
    if not isinstance(value, str) or not re.fullmatch(r"https://[^\s<>\"`\[\]|\\]{4,1000}", value):
        return ""
    return value if value == _text(value) else ""


def _codes(item: Json, uid: str) -> list[str]:
    """Return the exam and course numbers in any field that may hold them, without repeats."""
    fields = ("course_number", "display_name", "exam", "exams", "providers")
    texts = [str(item.get(name)) for name in fields]
    if uid.startswith("exam."):
        texts.append(uid)
    return list(dict.fromkeys(exam_codes(" ".join(texts))))


def _minutes(item: Json) -> int | None:
    """Return an item's length in minutes, or None if it has no believable one."""
    hours = _number(item.get("duration_in_hours"))
    if not hours:
        minutes = _number(item.get("duration_in_minutes"))
    elif hours % 24 == 0:  # a course of whole days counts each as 24 hours
        minutes = hours // 24 * _MINUTES_PER_TAUGHT_DAY
    else:
        minutes = hours * 60
    return math.ceil(minutes) if minutes and minutes < 100_000 else None


def _number(value: Any) -> float | None:
    """Read 15, 15.0 or "15". Return None for anything else, and for a negative number."""
    try:
        number = float(value)
    except (TypeError, ValueError, OverflowError):
        return None
    return number if 0 <= number < math.inf and not isinstance(value, bool) else None


def _whole_number(value: Any) -> int | None:
    number = _number(value)
    return None if number is None or number >= 100_000 else round(number)


def _without_html(value: Any) -> str:
    import html  # its tables are slow to load, and only a download needs them

    text = value[:10_000] if isinstance(value, str) else ""
    if "<" in text:
        # A long section on who a course is for may follow its summary.
        text = re.split(r"<h\d[^<>]*audience", text)[0] or text
        text = re.sub(r"(?<=\w)</li>(?=\s*<li)", ";", text)
        text = re.sub(r"(?<=\w)</li>", ".", text)
        text = re.sub(r"</?(?:p|div|h\d|ul|ol|li|br|tr|td)\b[^<>]*>", " ", text)
        text = re.sub(r"</?(?:a|b|i|u|em|strong|span|code|sup|img|table|tbody)\b[^<>]*>", "", text)
    return one_line(html.unescape(text))


def _text(value: Any) -> str:
    return one_line(value[:2000]) if isinstance(value, str) else ""


def _list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def _ids(values: Any) -> list[str]:
    """Return the ids in a list of strings, of {uid} or of {id}, without repeats."""
    ids = []
    for value in _list(values):
        if isinstance(value, dict):
            value = value.get("uid") or value.get("id")
        if text := _text(value):
            ids.append(text)
    return list(dict.fromkeys(ids))


def _names(values: Any) -> dict[str, str]:
    """Map each id in a list of {id, name} to its name, or to itself if it has none."""
    names = {}
    for tag in _list(values):
        if not isinstance(tag, dict):
            continue
        if tag_id := _text(tag.get("id")):
            names[tag_id] = _text(tag.get("name")) or tag_id
    return names
