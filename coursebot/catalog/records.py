"""Our own shape for a catalog, whichever source filled it."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Literal
from urllib.parse import unquote

from coursebot.catalog import names
from coursebot.catalog.exam_code import IN_CATALOG_TEXT, ExamCode
from coursebot.common.results import Result
from coursebot.common.text import shorten

Kind = Literal["module", "path", "course", "credential"]
SourceName = Literal["catalog", "platform", "starter"]

LEARN = "https://learn.microsoft.com"
LEVELS = ("beginner", "intermediate", "advanced")
# Records of these kinds belong to an exam, and may list its training.
GUIDE_KINDS: tuple[Kind, ...] = ("course", "credential")
_LONGEST_ENCODED = 600  # characters of a summary
_INTRODUCTION = (
    r"(?i)^(?!.*\bpart[ -]?(?!1\b)\d)"  # a later part is no introduction
    r".*\b(intro|fundamental|foundation|basics|beginner|overview|get(ting)? (started|introduced)"
    r"|first (steps|code)|your first|what is)"
)
_LEVEL_NAMES = {
    "beginner": "beginn?ers?|beginning|newbie|novice|junior|entry|basics?|easy|fundamentals?"
    "|intro|introduction|introductory",
    "intermediate": "intermediate|medium|associate",
    "advanced": "advanced|experts?|experienced|senior",
}


class Course(Result):
    """A record as users and models see it."""

    uid: str
    kind: Kind
    title: str
    url: str
    minutes: int | None
    levels: list[str]
    summary: str | None = None  # left out where a result must be short
    retired: bool = False
    retires: str | None = None  # a last day that is still to come
    updated: str | None = None  # year and month
    exam_code: str | None = None
    modules_done: int | None = None  # these two are for a path that is partly done
    modules_total: int | None = None

    @property
    def progress_in_words(self) -> str:
        return f"{self.modules_done} of {self.modules_total} done" if self.modules_done else ""


@dataclass
class Record:
    """One module, learning path, instructor-led course or credential of the catalog."""

    uid: str
    kind: Kind
    title: str
    url: str
    summary: str = ""
    minutes: int | None = None
    levels: Sequence[str] = ()
    roles: Sequence[str] = ()
    products: Sequence[str] = ()
    subjects: Sequence[str] = ()
    popularity: float | None = None
    # A path's modules, or a study guide: uids in order. Some may be missing from the catalog.
    parts: Sequence[str] = ()
    codes: Sequence[str] = ()  # the exam or course numbers that this record is, needs or teaches
    credentials: Sequence[str] = ()  # uids of the credentials that a course leads to
    retires: str | None = None  # a credential's last day, in ISO form
    prerequisites: Sequence[str] = ()  # uids of the certifications that this one needs
    skills: Sequence[str] = ()  # the areas of a certification's exam, without their weights
    exam_minutes: int | None = None
    languages: Sequence[str] = ()  # of an exam
    renewal_days: int | None = None
    updated: str = ""  # the day, in ISO form
    english_title: str = ""  # where the title is a translation
    english_summary: str = ""
    # Worked out when the index is built:
    exam_code: str | None = None  # of a course or credential. Not every course number is an exam.
    paths: list[str] = field(default_factory=list)
    exams: dict[str, tuple[float, int]] = field(default_factory=dict)  # code: (certainty, step)

    @property
    def original_title(self) -> str:
        """Return the English title, also where the catalog is a translation."""
        return self.english_title or self.title

    @property
    def english_text(self) -> str:
        """Return the title and the start of the summary in English, the encoder's only language."""
        summary = self.english_summary or self.summary
        return f"{self.original_title}. {summary[:_LONGEST_ENCODED]}"

    @property
    def is_introductory(self) -> bool:
        return bool(re.match(_INTRODUCTION, self.original_title))

    @property
    def is_exam(self) -> bool:
        return self.kind == "credential" and page_key(self.url).startswith("exams/")

    @property
    def retired(self) -> bool:
        return self.retires is not None and self.retires < date.today().isoformat()

    @property
    def last_day(self) -> date | None:
        """Return a credential's last day, or None if it has none or its notice gives no day."""
        day = date.fromisoformat(self.retires) if self.retires else None
        return None if day in (date.min, date.max) else day

    @property
    def for_teachers(self) -> bool:
        """Tell whether it is about teaching a class. Such records often name an exam too."""
        teaching = [role for role in self.roles if "educator" in role or role == "school-leader"]
        return bool(teaching) and 3 * len(teaching) >= len(self.roles)

    @property
    def difficulty(self) -> int:
        """Return the position of its lowest level in `LEVELS`. With no level, it is the middle."""
        return min(map(LEVELS.index, self.levels), default=1)

    def as_course(self, summary_width: int = 2000, finished: Collection[str] = ()) -> Course:
        """Return the record as users and models see it. A width of 0 leaves out the summary."""
        done = 0
        if self.kind == "path":
            done = len([uid for uid in self.parts if uid in finished])
        # A course retires with its exam.
        retirement = names.retirement(self.exam_code or "") if self.kind == "course" else None
        if retirement:
            last_day = retirement.on
            is_retired = self.retired or retirement.has_happened
        else:
            last_day = self.last_day
            is_retired = self.retired
        return Course(
            uid=self.uid,
            kind=self.kind,
            title=self.title,
            url=self.url,
            minutes=self.minutes,
            levels=list(self.levels),
            summary=shorten(self.summary, summary_width) if summary_width else None,
            retired=is_retired,
            retires=str(last_day) if last_day and not is_retired else None,
            updated=self.updated[:7] or None,
            exam_code=self.exam_code,
            modules_done=done or None,
            modules_total=len(self.parts) if done else None,
        )


@dataclass
class Snapshot:
    """One download: the records, and the names of the ids that they are tagged with."""

    source: SourceName
    records: list[Record]
    products: dict[str, str] = field(default_factory=dict)
    roles: dict[str, str] = field(default_factory=dict)
    parents: dict[str, str] = field(default_factory=dict)  # product id: its family's id
    skipped: int = 0


def read_level(text: str) -> str | None:
    """Return the first level that the text names, or None. The text is a value, not a sentence."""
    found = []
    for level, pattern in _LEVEL_NAMES.items():
        if match := re.search(rf"(?i)\b({pattern})\b", text):
            found.append((match.start(), level))
    if not found:
        return None
    _position, first_level = min(found)
    return first_level


def guide_path(code: str) -> str:
    """Return the path of an exam's study guide on Learn."""
    return f"/en-us/credentials/certifications/resources/study-guides/{code.lower()}"


def exam_path(code: str) -> str:
    """Return the path of an exam on Learn. It leads to the page where the exam is booked."""
    return f"/en-us/credentials/certifications/exams/{code.lower()}/"


def exam_codes(text: str) -> list[ExamCode]:
    """Return the codes that the text spells as the catalog does, such as AZ-104 or 70-483."""
    return [ExamCode(code.upper()) for code in IN_CATALOG_TEXT.findall(text)]


def page_key(url: str) -> str:
    """Return the part of a link that no host or locale changes, such as "modules/intro-to-git"."""
    path = re.split("[?#]", unquote(url).lower())[0]
    kinds = "modules|paths|courses|exams|applied-skills|certifications(?!/exams/)"
    match = re.search(rf"/((?:{kinds})/[^/]+)", path)
    return match[1] if match else re.sub(r"^\w+://", "", path).rstrip("/")


def in_locale(url: str, locale: str) -> str:
    """Put the locale into a Learn link that has no locale, or the default one."""
    if locale == "en-us":
        return url
    return re.sub(
        r"^(https://learn\.microsoft\.com)(/en-us)?(?=/(training|cred))", rf"\1/{locale}", url
    )
