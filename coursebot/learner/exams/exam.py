"""An exam as a result: what is on it, what the learner has read, and what they know."""

from collections.abc import Sequence
from datetime import date
from typing import Literal

from coursebot.catalog.items import Item, Link, Listing, Ticked
from coursebot.catalog.records import LEARN
from coursebot.common.notes import Notes
from coursebot.common.results import Internal, Result
from coursebot.learner.exams.rules import Rule
from coursebot.learner.profile.profile import Score

_CREDENTIALS = f"{LEARN}/en-us/credentials"
ALL_ASSESSMENTS = f"{_CREDENTIALS}/certifications/practice-assessments-for-microsoft-certifications"
RULES = {
    "Retakes": f"{_CREDENTIALS}/support/retake-policy",
    "Renewal": f"{_CREDENTIALS}/certifications/renew-your-microsoft-certification",
    "Scoring": f"{_CREDENTIALS}/certifications/exam-scoring-reports",
}
TAKE_THE_ASSESSMENT = "To see where you stand, take the practice assessment:"
WEAKEST_SHOWN = 5
WEAK_BELOW = 0.7  # a score under this share marks a weakness
_READ_BUT_NOT_RATED = 0.25  # for the order of the weakest groups only

EvidenceKind = Literal["rating", "score", "weak"]


def book_step(code: str) -> str:
    """Return the title of the plan's step to book this exam."""
    return f"Book exam {code}"


# A group of skills in an exam's study guide.
class Group(Result):
    name: str
    skills: list[str]
    rating: int | None  # 0 new to me, 1 partly, 2 I can do it
    modules: list[Ticked]  # best first
    key: Internal[str] = ""  # under which its rating is stored
    known: Internal[float | None] = None  # 0 to 1, by its rating or its area's score: the newer
    is_tested: Internal[bool] = False  # by a score, or rated after one

    @property
    def is_mastered(self) -> bool:
        """Tell whether the group is rated 2, and no newer score says otherwise."""
        return self.rating == 2 and (self.known or 0) >= WEAK_BELOW

    @property
    def next_module(self) -> Ticked | None:
        """Return the best module that is not yet read, or the best one if all are read."""
        return min(self.modules, key=lambda module: module.done, default=None)


# A skill area of an exam's study guide. It has a weight, and several groups of skills.
class Area(Result):
    name: str
    weight: list[int]  # the lowest and the highest percentage
    groups: list[Group]
    modules_read: int
    modules_total: int
    known_percent: int | None  # from ratings and scores alone. Reading never raises it.
    evidence: EvidenceKind | None  # the newest. "weak" has no number.
    needs_new_rating: bool  # more has been read since
    read_uids: Internal[Sequence[str]] = ()

    @property
    def known_share(self) -> float | None:
        """Return the mean share known, from 0 to 1, of the groups that have any evidence.

        Return None if no group has.
        """
        known = [group.known for group in self.groups if group.known is not None]
        return sum(known) / len(known) if known else None

    @property
    def weight_in_words(self) -> str:
        different_bounds = dict.fromkeys(self.weight)
        return "–".join(str(bound) for bound in different_bounds) + "%"

    @property
    def read_in_words(self) -> str:
        return f"read {self.modules_read} of {self.modules_total}"

    @property
    def known_in_words(self) -> str:
        if self.evidence == "weak":
            return "named as weak"
        if self.needs_new_rating and self.evidence == "rating":
            return "rate again"
        if self.evidence == "rating":
            return f"rated {self.known_percent}%"
        if self.evidence == "score":
            return f"scored {self.known_percent}%"
        return "not rated"


class Successor(Result):
    certification: str | None
    url: str


# An exam's facts, with what the learner has read and knows of each area.
class Exam(Result):
    code: str
    certification: str | None
    retires: date | None
    successor: str | None
    successor_exam: Successor | None
    prerequisites: list[str] | None  # None wherever a fact is unknown
    one_prerequisite_is_enough: bool | None
    audience: str | None
    skills_as_of: date | None
    minutes: int | None
    languages: list[str]
    renewal_days: int | None  # 0 if the certification does not expire
    links: list[Link]
    rules: list[Rule]
    areas: list[Area]
    scores: list[Score]
    reading: Internal[Sequence[Item]]  # all that a plan for it would have
    guide_url: Internal[str]
    practice_url: Internal[str]
    booking_url: Internal[str]
    # A whole test's score, if it is weak and is the newest evidence. No group is then sure.
    ceiling: Internal[float] = 1

    @property
    def is_retired(self) -> bool:
        return self.retires is not None and self.retires < date.today()

    @property
    def facts_in_words(self) -> dict[str, str]:
        """Return the facts that are known, as text, by their labels."""
        facts = {
            "Needs first": self.prerequisites_in_words,
            "Length": f"{self.minutes} minutes" if self.minutes else "",
            "Languages": ", ".join(self.languages),
            "Renewal": self.renewal_in_words,
        }
        return {name: text for name, text in facts.items() if text}

    @property
    def prerequisites_in_words(self) -> str:
        titles = self.prerequisites or []
        if len(titles) < 2:
            return "".join(titles)
        how_many = "one" if self.one_prerequisite_is_enough else "one or more (see its page)"
        return f"{how_many} of: {'; '.join(titles)}"

    @property
    def renewal_in_words(self) -> str:
        usual = {None: "", 0: "it does not expire", 365: "every year", 730: "every two years"}
        return usual.get(self.renewal_days, f"every {self.renewal_days} days")

    @property
    def last_whole_score(self) -> Score | None:
        return next((score for score in reversed(self.scores) if score.area is None), None)

    @property
    def weakest_groups(self) -> list[Group]:
        """Return the groups that are not yet known, the most urgent first."""
        return [group for _, group in self._by_urgency()]

    def _by_urgency(self) -> list[tuple[Area, Group]]:
        """Return the groups that are not yet known, each with its area.

        A weakness that a test has shown comes first. Then the weight at risk decides.
        """

        def urgency(pair: tuple[Area, Group]) -> tuple[bool, float, bool]:
            area, group = pair
            is_proven_weak = group.is_tested and (group.known or 0) < WEAK_BELOW
            weight_at_risk = sum(area.weight) * (1 - self._assumed_known(group))
            has_evidence = group.known is not None
            return is_proven_weak, weight_at_risk, has_evidence

        pairs = []
        for area in self.areas:
            pairs += [(area, group) for group in area.groups if self._assumed_known(group) < 1]
        return sorted(pairs, key=urgency, reverse=True)

    def _assumed_known(self, group: Group) -> float:
        """Return the share of a group that counts as known, when groups are put in order."""
        if group.known is not None:
            share = group.known
        elif any(module.done for module in group.modules):
            share = _READ_BUT_NOT_RATED
        else:
            share = 0.0
        return min(share, self.ceiling)

    def tasks_before_it(self, skipped_areas: set[str]) -> list[Link]:
        """Return what to do between the reading and the exam, in order."""
        tasks = {}  # the URLs, by title
        if not self.is_retired:
            tasks[book_step(self.code)] = self.booking_url
        tasks[f"Take the {self.code} practice assessment"] = self.practice_url
        for area, _ in self._by_urgency():
            if area.name not in skipped_areas:
                tasks[f"Revise: {area.name}"] = self.guide_url
        if not self.areas:
            tasks[f"Revise the heaviest areas of the {self.code} study guide"] = self.guide_url
        tasks[f"Take the {self.code} practice assessment again"] = self.practice_url
        return [Link(title=title, url=url) for title, url in tasks.items()]


class Readiness(Exam, Listing):
    weakest: list[str]
    notes: Notes
    summary: str  # the days left, what is unread, and the next thing to do

    def numbered(self) -> list[Ticked]:
        modules = (group.next_module for group in self.weakest_groups[:WEAKEST_SHOWN])
        by_uid = {module.uid: module for module in modules if module}
        return list(by_uid.values())
