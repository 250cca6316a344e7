"""The actions that record what the learner has finished, and take a change back."""

import datetime
from collections.abc import Sequence
from typing import Any

from pydantic import Field, PrivateAttr, field_validator

from coursebot.actions.action import Action, WritingAction
from coursebot.actions.last_list import several_refs
from coursebot.actions.session import Session
from coursebot.catalog.exam_code import code_of_argument
from coursebot.catalog.items import Item
from coursebot.common.arguments import Words, as_phrases
from coursebot.common.dates import read_past_date
from coursebot.common.errors import UsageError
from coursebot.common.json_values import Json
from coursebot.common.results import Internal, Result
from coursebot.learner.profile.profile import Profile
from coursebot.learner.tracking import marks
from coursebot.learner.tracking.change import Change, Fingerprint
from coursebot.learner.tracking.marks import Marks
from coursebot.search.lookup import exact_matches


class Marked(Result):
    """What was marked. Its JSON is the profile afterwards."""

    profile: Internal[Profile]
    done: Internal[Marks]
    undone: Internal[Marks]

    def to_json(self) -> Json:
        return self.profile.to_json()

    @property
    def remarks(self) -> list[str]:
        return self.done.remarks + self.undone.remarks


class RecordProgress(WritingAction):
    """Record what the learner has finished, or has not after all."""

    finished: list[Words] | None = Field(
        default=None, description='List numbers, titles, URLs, steps or "next"'
    )
    not_finished: list[Words] | None = None
    date: Words | None = Field(default=None, description="YYYY-MM-DD. Null for today")
    _done: Marks = PrivateAttr()
    _undone: Marks = PrivateAttr()

    @field_validator("finished", "not_finished", mode="before")
    @classmethod
    def _as_list(cls, value: Any) -> Any:
        """Make a list of the value. A title may have commas, so one text stays one reference."""
        return as_phrases([value] if isinstance(value, str | int) else value)

    def prepare(self, session: Session) -> Change:
        if not (self.finished or self.not_finished):
            raise UsageError("No item is named.", hint="Give a number, a title or a URL.")
        day = read_past_date(self.date) if self.date else None
        first, self._done = _marked(session, self.finished or [], day, undo=False)
        later = session.after(first)
        second, self._undone = _marked(later, self.not_finished or [], None, undo=True)
        return first.then(second)

    def outcome(self, session: Session, change: Change) -> Marked:
        return Marked(profile=session.tracker.profile, done=self._done, undone=self._undone)

    def for_model(self, result: Marked) -> Json:
        return {"notes": result.remarks} if result.remarks else {}


def references_in(words: Sequence[str], session: Session) -> list[str]:
    """Split a command's words: several numbers, addresses or quoted titles, or one bare title."""
    if len(words) == 1 or several_refs(words):
        return list(words)
    if all(_is_uid_or_exam(word, session) for word in words):
        return list(words)
    whole = " ".join(words)
    has_quotes = any(" " in word for word in words)
    if has_quotes and not exact_matches(whole, session.catalog.index()):
        return list(words)
    return [whole]


def _is_uid_or_exam(word: str, session: Session) -> bool:
    if several_refs([word]) or code_of_argument(word):
        return True
    return word in session.tracker.profile.finished or bool(session.catalog.index().get(word))


def _marked(
    session: Session, texts: Sequence[str], day: datetime.date | None, *, undo: bool
) -> tuple[Change, Marks]:
    refs: list[Item | str] = []
    for text in texts:
        for ref in several_refs([text]) or [text]:
            refs.append(session.last_list.item_at(ref) or ref)
    wanted = marks.named_by(session.tracker, refs, undo=undo)
    return marks.mark(session.tracker, wanted, day, undo=undo)


class Undone(Result):
    undone: str


class UndoChange(Action):
    """Take back the last saved change."""

    _asked_on: Fingerprint | None = PrivateAttr(None)

    def ask_first(self, context: Session) -> str:
        store = context.tracker.store
        self._asked_on = store.fingerprint()
        return f"Take back the last change: {store.last_change()}?"

    def run(self, context: Session) -> Undone:
        description = context.tracker.store.undo(self._asked_on)
        context.read_again()
        return Undone(undone=description)
