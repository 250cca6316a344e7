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
    """What is known of one exam, whoever the learner is. The study guide may be missing."""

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
        skills = []
        uses: Counter[str] = Counter()
        for (area, group), its_modules in zip(groups, modules, strict=True):
            uses[group.name] += 1
            key = group.name if uses[group.name] == 1 else f"{group.name} ({uses[group.name]})"
            skills.append(Skill(key, area, group, its_modules))
        return skills

    def skills_taught(self, records: list[Record]) -> dict[str, list[Skill]]:
        """Return the skills that each record teaches, by uid, with the main skill first.

        A module that is not among the best for any skill gets just the skill that is nearest.
        """
        scores_by_skill = [
            how_well_taught(records, skill.group, self.index) for skill in self.skills
        ]
        taught = {}
        for position, record in enumerate(records):
            scored = []
            for skill, scores in zip(self.skills, scores_by_skill, strict=True):
                if scores[position]:
                    scored.append((scores[position], skill))
            scored.sort(key=lambda pair: pair[0], reverse=True)
            nearest = [skill for _, skill in scored]
            among_the_best = [skill for skill in nearest if record in skill.modules]
            taught[record.uid] = among_the_best or nearest[:1]
        return taught

    @cached_property
    def credentials(self) -> list[Record]:
        """Return the exam's records in the catalog: a current certification first, then its own."""
        records = self.index.credentials_for(self.code)
        return sorted(records, key=lambda record: (record.retired, record.is_exam))

    @property
    def credential(self) -> Record | None:
        return next(iter(self.credentials), None)

    @property
    def page(self) -> str:
        """Return the address of the page where the exam is described and booked."""
        if self.credential:
            return self.credential.url
        if self.guide and self.guide.certification_url:
            return self.guide.certification_url
        return LEARN + exam_path(self.code)

    @property
    def is_known(self) -> bool:
        return bool(self.guide or self.code in names.exams() or self.code in self.index.exams)

    @property
    def renewal_days(self) -> int | None:
        """Return how many days the certification is valid: 0 if for ever, None if unknown."""
        for record in self.credentials:
            if record.renewal_days:
                return record.renewal_days
        titles = " ".join(record.original_title for record in self.credentials)
        return names.renewal_days(self.code, titles)

    @property
    def prerequisites(self) -> tuple[list[str] | None, bool]:
        """Return the certifications to have first (None if unknown), and whether one is enough.

        The catalog's list is often out of date, is empty where it should not be, and does not say
        which entries are alternatives.
        """
        if codes := names.prerequisites(self.code):
            return [f"{names.certification_title(code)} ({code})" for code in codes], True
        uids = self.credential.prerequisites if self.credential else []
        titles = [record.title for record in self.index.get_all(uids)]
        return titles or None, False

    @property
    def retirement(self) -> names.Retirement | None:
        """Return the exam's last day and its successor, or None if neither is known.

        A guide's notice is newer than our own list, so it counts first.
        """
        listed = names.retirement(self.code) or names.Retirement(self.code)
        last_day = listed.on
        successor = listed.successor
        if self.guide:
            last_day = self.guide.retires or last_day
            successor = self.guide.successor or successor
        if not last_day and self.credential:
            last_day = self.credential.last_day
        if not (last_day or successor):
            return None
        return names.Retirement(self.code, last_day, successor)

    @property
    def last_day(self) -> date | None:
        return self.retirement.on if self.retirement else None

    @property
    def warnings(self) -> list[Note]:
        """Return a note if the exam has retired or is going to."""
        if self.retirement:
            return [self.retirement.as_note()]
        is_retired = self.credential and self.credential.retired
        return [names.retired_note(self.code)] if is_retired else []

    @property
    def notes(self) -> list[Note]:
        """Return a note if the study guide is missing."""
        if self.guide:
            return []
        areas = "; ".join(self.credential.skills) if self.credential else ""
        listed = f" The catalog lists these areas: {areas}." if areas else ""
        unknown = f"The skills of {self.code} are unknown without its study guide."
        remedy = "Read it on Learn, or try again online with --refresh."
        return [Note("missing_page", f"{unknown} {remedy}{listed}")]
