"""What the study guide, the catalog and our own list say of one exam."""

from collections import Counter
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import NamedTuple

from coursebot.catalog import names
from coursebot.catalog.index import Index
from coursebot.catalog.page_text import Guide, SkillArea, SkillGroup
from coursebot.catalog.records import LEARN, Record, exam_path
from coursebot.catalog.site import Site
from coursebot.common.notes import Note
from coursebot.search.skills import how_well_taught, modules_by_group


class Skill(NamedTuple):
    """A group of skills, with the modules that teach it, best first."""

    key: str  # its name, made unique: a guide may have two groups of one name
    area: SkillArea
    group: SkillGroup
    modules: list[Record]


@dataclass
class ExamFacts:
    code: str
    index: Index
    guide: Guide | None

    @classmethod
    def fetch(cls, code: str, index: Index, site: Site) -> "ExamFacts":
        return cls(code, index, site.guide(code))

    @cached_property
    def areas(self) -> list[SkillArea]:
        return self.guide.skills.areas if self.guide else []

    @cached_property
    def skills(self) -> list[Skill]:
        groups = [(area, group) for area in self.areas for group in area.groups]
        modules = modules_by_group(self.guide, self.code, self.index) if self.guide else []
        skills, uses = [], Counter[str]()
        for (area, group), its_modules in zip(groups, modules, strict=True):
            uses[group.name] += 1
            key = group.name if uses[group.name] == 1 else f"{group.name} ({uses[group.name]})"
            skills.append(Skill(key, area, group, its_modules))
        return skills

    def skills_taught(self, records: list[Record]) -> dict[str, list[Skill]]:
        """By uid, main skill first. A module that is among no skill's best gets its nearest."""
        scores = [how_well_taught(records, skill.group, self.index) for skill in self.skills]
        taught = {}
        for at, record in enumerate(records):
            order = sorted((-each[at], number) for number, each in enumerate(scores) if each[at])
            near = [self.skills[number] for _, number in order]
            taught[record.uid] = [skill for skill in near if record in skill.modules] or near[:1]
        return taught

    @cached_property
    def credentials(self) -> list[Record]:
        """The current certification first, then the exam's own record."""
        return sorted(self.index.credentials_for(self.code), key=lambda r: (r.retired, r.is_exam))

    @property
    def credential(self) -> Record | None:
        return next(iter(self.credentials), None)

    @property
    def page(self) -> str:
        """Where the exam is described and booked."""
        if self.credential:
            return self.credential.url
        return (self.guide and self.guide.certification_url) or LEARN + exam_path(self.code)

    @property
    def is_known(self) -> bool:
        return bool(self.guide or self.code in names.exams() or self.code in self.index.exams)

    @property
    def renewal_days(self) -> int | None:
        in_catalog = next(filter(None, (record.renewal_days for record in self.credentials)), None)
        titles = " ".join(record.original_title for record in self.credentials)
        return in_catalog or names.renewal_days(self.code, titles)

    @property
    def prerequisites(self) -> tuple[list[str] | None, bool]:
        """The certifications to have first, or None if unknown, and whether one of them is enough.

        The catalog's list is often out of date, is empty where it should not be, and does not say
        which entries are alternatives.
        """
        if codes := names.prerequisites(self.code):
            return [f"{names.certification_title(code)} ({code})" for code in codes], True
        uids = self.credential.prerequisites if self.credential else []
        return [record.title for record in self.index.get_all(uids)] or None, False

    @property
    def retirement(self) -> names.Retirement | None:
        """A guide's notice is newer than our own list."""
        listed = names.retirement(self.code) or names.Retirement(self.code)
        in_catalog = self.credential.last_day if self.credential else None
        on = (self.guide and self.guide.retires) or listed.on or in_catalog
        successor = (self.guide and self.guide.successor) or listed.successor
        return names.Retirement(self.code, on, successor) if on or successor else None

    @property
    def last_day(self) -> date | None:
        return self.retirement.on if self.retirement else None

    @property
    def warnings(self) -> list[Note]:
        if self.retirement:
            return [self.retirement.as_note()]
        is_retired = self.credential and self.credential.retired
        return [names.retired_note(self.code)] if is_retired else []

    @property
    def notes(self) -> list[Note]:
        if self.guide:
            return []
        areas = "; ".join(self.credential.skills) if self.credential else ""
        listed = f" The catalog lists these areas: {areas}." if areas else ""
        unknown = f"The skills of {self.code} are unknown without its study guide."
        remedy = "Read it on Learn, or try again online with --refresh."
        return [Note("missing_page", f"{unknown} {remedy}{listed}")]
