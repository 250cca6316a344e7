"""The record shapes of Microsoft's two APIs and of our starter list, read into a Snapshot."""

import json
import math
import re
from collections.abc import Iterable
from typing import Any

from coursebot.catalog.credentials import announced_last_day
from coursebot.catalog.names import DATA_FOLDER
from coursebot.catalog.records import GUIDE_KINDS, LEVELS, Record, Snapshot, exam_codes, in_locale
from coursebot.common.errors import ServiceError
from coursebot.common.json_values import Json
from coursebot.common.text import one_line, shorten

# Each API's lists, and the kind of record in each. Merged certifications come first so that
# their fuller fields win over those of a certification with the same uid.
CATALOG_LISTS = {
    "modules": "module",
    "learningPaths": "path",
    "courses": "course",
    "mergedCertifications": "credential",
    "certifications": "credential",
    "exams": "credential",
    "appliedSkills": "credential",
}
CATALOG_TAXONOMIES = ("levels", "roles", "products", "subjects")
PLATFORM_LISTS = {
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
    snapshot = _snapshot("catalog", {name: _list(reply.get(name)) for name in CATALOG_LISTS})
    snapshot.roles = _names(reply.get("roles"))
    snapshot.products = _names(reply.get("products"))
    for family in _list(reply.get("products")):
        for family_id in _names([family]):
            children = _names(family.get("children"))
            snapshot.products |= children
            snapshot.parents |= {child: family_id for child in children if child != family_id}
    return snapshot


def from_platform_api(lists: dict[str, list[Any]], locale: str) -> Snapshot:
    snapshot = _snapshot("platform", {name: map(_renamed, items) for name, items in lists.items()})
    for item in (item for items in lists.values() for item in items if isinstance(item, dict)):
        snapshot.products |= _names(item.get("products"))
        snapshot.roles |= _names(item.get("roles"))
    for record in snapshot.records:
        record.url = in_locale(record.url, locale)
    return snapshot


def from_starter_list(locale: str = "en-us") -> Snapshot:
    snapshot = Snapshot("starter", [])
    for page in json.loads((DATA_FOLDER / "starter-pages.json").read_bytes()):
        products, roles = (
            {name.lower().replace(" ", "-"): name for name in page[key]}
            for key in ("products", "roles")
        )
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


def _renamed(item: Any) -> Any:
    if not isinstance(item, dict):
        return item
    return {_PLATFORM_FIELDS.get(key, key): value for key, value in item.items()}


def _snapshot(source: str, lists: dict[str, Iterable[Any]]) -> Snapshot:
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
            elif first := records.get(record.uid):
                empty = (name for name, value in vars(first).items() if not value and value != 0)
                vars(first).update({name: vars(record)[name] for name in empty})
            elif record.uid != _DUMMY_EXAM:
                records[record.uid] = record
    return Snapshot(source, list(records.values()), skipped=skipped)


def _record(item: Any, kind: str) -> Record | None:
    """None without a usable uid, title and link. Any other odd field is just left empty."""
    if not isinstance(item, dict):
        return None
    uid, title, url = _text(item.get("uid")), _text(item.get("title")), item.get("url")
    is_link = isinstance(url, str) and re.fullmatch(r"https://[^\s<>\"`\[\]|\\]{4,1000}", url)
    if not (uid and title and is_link and url == _text(url)):
        return None
    description = item.get("summary") or item.get("subtitle")
    popularity = _number(item.get("popularity"))
    modified = re.match(r"20\d\d-[01]\d-[0-3]\d", _text(item.get("last_modified")))
    levels = {level.lower() for level in _ids(item.get("levels"))}
    record = Record(
        uid=uid,
        kind=kind,
        title=shorten(title, 300),
        url=str(url),
        summary=_without_html(description),
        minutes=_minutes(item),
        levels=[level for level in LEVELS if level in levels],
        roles=_ids(item.get("roles")),
        products=_ids(item.get("products")),
        subjects=_ids(item.get("subjects")),
        popularity=popularity if (popularity or 0) <= 1 else None,
        parts=_ids(item.get("modules") or item.get("study_guide")),
        updated=modified[0] if modified else "",
    )
    if kind in GUIDE_KINDS:
        record.credentials = _ids([item.get("certification"), item.get("exam")])
        fields = ("course_number", "display_name", "exam", "exams", "providers")
        texts = [*(str(item.get(name)) for name in fields), uid if uid.startswith("exam.") else ""]
        record.codes = list(dict.fromkeys(exam_codes(" ".join(texts))))
    if kind == "credential":
        record.prerequisites = _ids(item.get("prerequisites"))
        record.skills = _ids(item.get("skills"))
        record.languages = _ids(item.get("locales"))
        record.exam_minutes = _whole_number(item.get("exam_duration_in_minutes")) or None
        record.renewal_days = _whole_number(item.get("renewal_frequency_in_days")) or None
        record.retires = announced_last_day(title, f"{item.get('summary')} {item.get('subtitle')}")
    return record


def _minutes(item: Json) -> int | None:
    minutes, hours = (_number(item.get(f"duration_in_{unit}")) for unit in ("minutes", "hours"))
    if hours:  # a course of whole days counts each as 24 hours
        minutes = hours * 60 if hours % 24 else hours // 24 * _MINUTES_PER_TAUGHT_DAY
    return math.ceil(minutes) if minutes and minutes < 100_000 else None


def _number(value: Any) -> float | None:
    """From 15, 15.0 or "15". None for anything else, and for a negative number."""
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
        text = re.split(r"<h\d[^<>]*audience", text)[0] or text  # who a course is for, at length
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
    """Ids from a list of strings, of {uid} or of {id}, without repeats."""
    ids = (v.get("uid") or v.get("id") if isinstance(v, dict) else v for v in _list(values))
    return list(dict.fromkeys(filter(None, map(_text, ids))))


def _names(values: Any) -> dict[str, str]:
    tags = (value for value in _list(values) if isinstance(value, dict))
    return {id_: _text(tag.get("name")) or id_ for tag in tags if (id_ := _text(tag.get("id")))}
