"""An exam as a result: what is on it, what teaches it, and how far the learner is."""

from dataclasses import dataclass
from datetime import date
from functools import cached_property

from coursebot.catalog import names
from coursebot.catalog.index import Index
from coursebot.catalog.page_text import Guide, SkillGroup
from coursebot.catalog.records import LEARN, Record
from coursebot.catalog.site import Site, guide_path
from coursebot.common.results import Result
from coursebot.common.text import shorten
from coursebot.learner.plan import Link, Ticked, as_item
from coursebot.learner.profile import CAN_DO_IT, Profile
from coursebot.ranking.skills import modules_by_group

ALL_ASSESSMENTS = (
    f"{LEARN}/en-us/credentials/certifications/practice-assessments-for-microsoft-certifications"
)
TAKE_THE_ASSESSMENT = "To see where you stand, take the practice assessment:"
WEAKEST_SHOWN = 5
PRACTICE, CERTIFICATION = "Practice assessment", "Certification"


class Group(Result):
    name: str
    skills: list[str]
    rating: int | None  # 0 new to me, 1 partly, 2 I can do it
    modules: list[Ticked]  # best first

    @property
    def readiness(self) -> float:
        """From 0 to 1. Once the group has a rating, a finished module gives at most half."""
        studied = float(any(module.done for module in self.modules))
        return studied if self.rating is None else max(self.rating / CAN_DO_IT, studied / 2)

    @property
    def next_module(self) -> Ticked | None:
        return min(self.modules, key=lambda module: module.done, default=None)


class Area(Result):
    name: str
    weight: list[int]  # the lowest and the highest percentage
    groups: list[Group]

    @property
    def readiness(self) -> float:
        return sum(group.readiness for group in self.groups) / (len(self.groups) or 1)

    @property
    def rated_share(self) -> float:
        return sum(group.rating or 0 for group in self.groups) / CAN_DO_IT / (len(self.groups) or 1)


class Exam(Result):
    code: str
    certification: str | None
    retires: date | None
    successor: str | None
    prerequisites: list[str]
    audience: str | None
    skills_as_of: date | None
    links: list[Link]
    areas: list[Area]

    @property
    def weakest_groups(self) -> list[Group]:
        """Those that are not yet known, by how much of the exam is at risk."""
        at_risk = [(sum(a.weight) * (1 - g.readiness), g) for a in self.areas for g in a.groups]
        at_risk.sort(key=lambda each: (-each[0], each[1].rating is None))
        return [group for risk, group in at_risk if risk]

    @property
    def steps_before_it(self) -> list[Link]:
        """What to do when the reading is done, in order."""
        practice, guide = self.link(PRACTICE), self.links[0].url
        areas = sorted(self.areas, key=lambda a: -sum(a.weight) * (1 - a.rated_share))
        steps = {f"Book exam {self.code}": self.link(CERTIFICATION)} if self._is_offered else {}
        steps[f"Take the {self.code} practice assessment"] = practice
        steps |= {f"Revise: {area.name}": guide for area in areas if area.rated_share < 1}
        if not areas:
            steps[f"Revise the heaviest areas of the {self.code} study guide"] = guide
        steps[f"Take the {self.code} practice assessment again"] = practice
        return [Link(title=title, url=url) for title, url in steps.items()]

    @property
    def _is_offered(self) -> bool:
        return self.retires is None or self.retires >= date.today()

    def link(self, title: str) -> str:
        return next((link for link in self.links if link.title == title), self.links[0]).url


class Readiness(Exam):
    weakest: list[str]
    notes: list[str]

    @property
    def modules_to_study(self) -> list[Ticked]:
        modules = (group.next_module for group in self.weakest_groups[:WEAKEST_SHOWN])
        return list({module.uid: module for module in modules if module}.values())


@dataclass
class ExamFacts:
    """What the study guide, the catalog and our own list say of one exam."""

    code: str
    index: Index
    guide: Guide | None
    why_no_guide: str

    @classmethod
    def fetch(cls, code: str, index: Index, site: Site) -> "ExamFacts":
        return cls(code, index, *site.guide(code))

    @cached_property
    def modules(self) -> dict[str, list[Record]]:
        """By the name of the group that they teach."""
        return modules_by_group(self.guide, self.code, self.index) if self.guide else {}

    @cached_property
    def credential(self) -> Record | None:
        """The current certification, or else the exam's own record."""
        records = self.index.credentials_for(self.code)
        return min(records, key=lambda record: (record.retired, record.is_exam), default=None)

    @property
    def is_known(self) -> bool:
        return bool(self.guide or self.code in names.exams() or self.code in self.index.exams)

    @property
    def retirement(self) -> names.Retirement | None:
        """A guide's notice is newer than our own list."""
        listed = names.retirement(self.code) or names.Retirement(self.code)
        on = (self.guide and self.guide.retires) or listed.on
        successor = (self.guide and self.guide.successor) or listed.successor
        return names.Retirement(self.code, on, successor) if on or successor else None

    @property
    def warnings(self) -> list[str]:
        if self.retirement:
            return [str(self.retirement)]
        is_retired = self.credential and self.credential.retired
        return [f"Exam {self.code} is retired."] if is_retired else []

    @property
    def notes(self) -> list[str]:
        if self.guide:
            return []
        why = (
            self.why_no_guide
            or "None is cached, and no page is fetched offline or for a saved reply."
        )
        areas = "; ".join(self.credential.skills) if self.credential else ""
        listed = f" The catalog lists these areas: {areas}." if areas else ""
        return [f"The skills of {self.code} are unknown without its study guide. {why}{listed}"]

    def describe(self, profile: Profile) -> Exam:
        guide, record, retirement = self.guide, self.credential, self.retirement
        finished, ratings = set(profile.finished), profile.ratings.get(self.code, {})

        def with_progress(group: SkillGroup) -> Group:
            modules = [as_item(module).ticked(finished) for module in self.modules[group.name]]
            rating = ratings.get(group.name)
            return Group(name=group.name, skills=group.skills, rating=rating, modules=modules)

        certification = record if record and not record.is_exam else None
        links = {
            "Study guide": LEARN + guide_path(self.code),
            PRACTICE: (guide and guide.practice_url) or ALL_ASSESSMENTS,
            CERTIFICATION: record.url if record else guide and guide.certification_url,
        }
        title = certification.title if certification else names.certification_title(self.code)
        audience = (guide and guide.skills.audience) or (record and shorten(record.summary, 1500))
        return Exam(
            code=self.code,
            certification=title.removeprefix("Microsoft Certified: ") or None,
            retires=retirement.on if retirement else None,
            successor=retirement.successor if retirement else None,
            prerequisites=[
                r.title for r in self.index.get_all(record.prerequisites if record else [])
            ],
            audience=audience or None,
            skills_as_of=guide.skills.as_of if guide else None,
            links=[Link(title=name, url=url) for name, url in links.items() if url],
            areas=[
                Area(name=a.name, weight=list(a.weight), groups=list(map(with_progress, a.groups)))
                for a in (guide.skills.areas if guide else [])
            ],
        )
