"""Our own shape for a catalog, whichever source filled it."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from datetime import date
from urllib.parse import unquote

from coursebot.catalog import names
from coursebot.common.results import Result
from coursebot.common.text import shorten

LEARN = "https://learn.microsoft.com"
LEVELS = ("beginner", "intermediate", "advanced")
GUIDE_KINDS = ("course", "credential")  # kinds that belong to an exam and may list its training
_LONGEST_ENCODED = 600
_EXAM_CODE = re.compile(r"(?<![A-Za-z0-9-])((?:[A-Za-z]{2}\d?|\d\d)-\d{3,4})(?!\d)")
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
    kind: str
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
    uid: str
    kind: str  # module, path, course or credential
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
        return self.english_title or self.title

    @property
    def english_text(self) -> str:
        """The title and the start of the summary, for the encoder, which knows only English."""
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
        """None also where a notice gives no day."""
        day = date.fromisoformat(self.retires) if self.retires else None
        return None if day in (date.min, date.max) else day

    @property
    def for_teachers(self) -> bool:
        """Whether it is about teaching a class. Such records often name an exam too."""
        teaching = [role for role in self.roles if "educator" in role or role == "school-leader"]
        return bool(teaching) and 3 * len(teaching) >= len(self.roles)

    @property
    def difficulty(self) -> int:
        return min(map(LEVELS.index, self.levels), default=1)

    def as_course(self, summary_width: int = 2000, finished: Collection[str] = ()) -> Course:
        done = sum(uid in finished for uid in self.parts) if self.kind == "path" else 0
        of_its_exam = names.retirement(self.exam_code or "") if self.kind == "course" else None
        last_day = of_its_exam.on if of_its_exam else self.last_day
        is_retired = self.retired or bool(of_its_exam and of_its_exam.has_happened)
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

    source: str  # catalog, platform or starter
    records: list[Record]
    products: dict[str, str] = field(default_factory=dict)
    roles: dict[str, str] = field(default_factory=dict)
    parents: dict[str, str] = field(default_factory=dict)  # product id: its family's id
    skipped: int = 0


def read_level(text: str) -> str | None:
    """For a value that is meant as a level, and not for a sentence."""
    matches = {
        level: re.search(rf"(?i)\b({names})\b", text) for level, names in _LEVEL_NAMES.items()
    }
    found = [(match.start(), level) for level, match in matches.items() if match]
    return min(found)[1] if found else None


def guide_path(code: str) -> str:
    return f"/en-us/credentials/certifications/resources/study-guides/{code.lower()}"


def exam_path(code: str) -> str:
    """Learn leads from here to the certification's page, where the exam is booked."""
    return f"/en-us/credentials/certifications/exams/{code.lower()}/"


def exam_codes(text: str) -> list[str]:
    """The codes in the catalog's own spelling: AZ-104, and those of the old series, as 70-483."""
    return [code.upper() for code in _EXAM_CODE.findall(text)]


def page_key(url: str) -> str:
    """The part of a link that is the same on every host and locale: "modules/intro-to-git"."""
    path = re.split("[?#]", unquote(url).lower())[0]
    kinds = "modules|paths|courses|exams|applied-skills|certifications(?!/exams/)"
    match = re.search(rf"/((?:{kinds})/[^/]+)", path)
    return match[1] if match else re.sub(r"^\w+://", "", path).rstrip("/")


def in_locale(url: str, locale: str) -> str:
    """A Learn link that has no locale, or the default one, in the learner's."""
    if locale == "en-us":
        return url
    return re.sub(
        r"^(https://learn\.microsoft\.com)(/en-us)?(?=/(training|cred))", rf"\1/{locale}", url
    )
