"""The actions that change what coursebot knows about the learner."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

from pydantic import Field

from coursebot.actions.action import Action, Message, WritingAction
from coursebot.actions.session import Session
from coursebot.common.results import Internal, Result
from coursebot.common.text import count
from coursebot.learner.importing.candidates import Candidate, with_candidates
from coursebot.learner.profile.profile import Fact, Level
from coursebot.learner.tracking.change import NOTHING_CHANGED, Change


class SaveFacts(WritingAction):
    """Save facts to the profile. An empty value removes one."""

    facts: Internal[Mapping[str, str]]

    def prepare(self, session: Session) -> Change:
        profile = session.tracker.profile.changed(dict(self.facts))
        listed = "; ".join(f"{name}: {value or 'none'}" for name, value in self.facts.items())
        return session.tracker.change(f"Save to your profile ({listed})", profile=profile)

    def outcome(self, session: Session, change: Change) -> Message:
        session.forget_noted(self.facts)  # what was said earlier in the conversation gives way
        saved = f"Saved to the profile: {', '.join(self.facts)}."
        return Message(message=NOTHING_CHANGED if change.is_empty else saved)


class Noted(Result):
    noted: dict[str, str]


class NoteLearner(Action):
    """Record what the learner has said about themselves. Never guess."""

    bookkeeping: ClassVar[bool] = True

    role: Fact = None
    level: Level = None
    language: Fact = Field(default=None, description="Such as Spanish")
    goal: Fact = None

    def run(self, context: Session) -> Noted:
        """Note the facts for this conversation. Whether to save them is asked later."""
        facts = self.model_dump(exclude_none=True)
        context.note(facts)
        return Noted(noted=facts)


class ImportHistory(WritingAction):
    """Record the entries of a file that the learner has chosen as finished."""

    taken: Internal[Sequence[Candidate]]

    def prepare(self, session: Session) -> Change:
        profile = session.tracker.profile
        items = {each.key for each in self.taken if not each.code}.difference(profile.finished)
        exams = {each.code for each in self.taken if each.code}
        step = f"Import {count(len(items), 'finished item')} and {count(len(exams), 'exam')}"
        return session.tracker.change(step, profile=with_candidates(profile, self.taken))

    def outcome(self, session: Session, change: Change) -> Message:
        return Message(message=change.description or NOTHING_CHANGED)


class ClearProfile(Action):
    """Forget the whole profile, with every copy. The command asks for the learner's yes."""

    def run(self, context: Session) -> Message:
        had_a_copy = context.tracker.store.forget_profile()
        had_bookmarks = context.bookmarks.forget()
        context.forget_noted(context.memory.noted)
        context.read_again()
        has_changed = had_a_copy or had_bookmarks
        return Message(message="Forgot your profile." if has_changed else NOTHING_CHANGED)
