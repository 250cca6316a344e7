"""The learner's profile: a few facts, and what is finished."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from coursebot.catalog.records import Record, read_level
from coursebot.common.errors import UsageError
from coursebot.common.json_values import Json
from coursebot.common.results import problems
from coursebot.common.text import one_line
from coursebot.learner.store import Format1Too, JsonFile

FACTS = ("role", "level", "language", "goal")
CAN_DO_IT = 2  # the highest rating of a skill group


def _tidy(value: Any) -> Any:
    return (one_line(value) or None) if isinstance(value, str) else value


def _level(value: Any) -> Any:
    return (read_level(value) or _tidy(value)) if isinstance(value, str) else value


Fact = Annotated[Annotated[str, Field(max_length=300)] | None, BeforeValidator(_tidy)]
Level = Annotated[Literal["beginner", "intermediate", "advanced"] | None, BeforeValidator(_level)]
Uid = Annotated[str, BeforeValidator(_tidy)]


class Profile(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    version: Annotated[Literal[2], Format1Too] = 2
    role: Fact = None
    level: Level = None
    language: Fact = None
    goal: Fact = None
    completed: list[Uid] = []  # what the learner marked
    parts: dict[Uid, list[Uid]] = {}  # the modules that each marked path had at the time
    passed: list[Uid] = []  # exam codes
    ratings: dict[Uid, dict[str, Literal[0, 1, 2]]] = {}  # by exam code and skill group

    @property
    def facts(self) -> dict[str, str]:
        return {name: value for name in FACTS if (value := getattr(self, name))}

    @property
    def finished(self) -> list[str]:
        """Everything marked, and the modules of the marked paths."""
        everything = (each for uid in self.completed for each in (uid, *self.parts.get(uid, [])))
        return list(dict.fromkeys(everything))

    def to_json(self) -> Json:
        return {name: getattr(self, name) for name in FACTS} | {
            "completed": self.finished,
            "passed": self.passed,
        }

    def changed(self, fields: Json) -> "Profile":
        try:
            return Profile(**self.model_dump() | fields)
        except ValidationError as error:
            raise UsageError(f"{problems(error)}.", hint="The profile is unchanged.") from None

    def with_done(self, *records: Record) -> "Profile":
        parts = self.parts | {record.uid: list(record.parts) for record in records if record.parts}
        return self._marked([*self.completed, *(record.uid for record in records)], parts)

    def with_ratings(self, code: str, ratings: dict[str, int]) -> "Profile":
        return self.changed(
            {"ratings": self.ratings | {code: {**self.ratings.get(code, {}), **ratings}}}
        )

    def without_done(self, record: Record) -> "Profile":
        """Take a mark back. A path that loses a module keeps its other modules as finished."""
        is_marked_path = record.uid in self.parts and record.uid in self.completed
        undone = {record.uid, *([] if is_marked_path else record.parts)}
        marks: list[str] = []
        for uid in self.completed:
            modules = self.parts.get(uid, [])
            marks += [uid] if undone.isdisjoint(modules) else modules
        return self._marked((uid for uid in marks if uid not in undone), self.parts)

    def _marked(self, uids: Iterable[str], parts: dict[str, list[str]]) -> "Profile":
        completed = list(dict.fromkeys(uids))
        kept = {uid: modules for uid, modules in parts.items() if uid in completed}
        return self.changed({"completed": completed, "parts": kept})


class ProfileFile(JsonFile[Profile]):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder / "profile.json", Profile, "profile")

    def load(self) -> Profile:
        return self.read() or Profile()

    def update(self, change: Callable[[Profile], Profile]) -> Profile:
        return self.change(lambda stored: change(stored or Profile()))
