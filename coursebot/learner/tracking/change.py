"""A change to the learner's records that has been worked out, but not yet written."""

from dataclasses import dataclass

from coursebot.common.errors import UsageError
from coursebot.common.notes import Note
from coursebot.learner.planning.saved_plan import SavedPlan
from coursebot.learner.profile.profile import Profile

NOTHING_CHANGED = "Nothing changed: your records were like that already."
Fingerprint = tuple[str, str]  # the hashes of the profile's file and of the plan's


class RecordsChanged(UsageError):
    def __init__(self) -> None:
        message = "Your records have changed since you were asked, so this was not done."
        super().__init__(message, hint="Ask for it again.")


@dataclass(frozen=True)
class Change:
    """A new profile, a new plan or both, with the words that describe the change."""

    based_on: Fingerprint  # the files from which it was worked out
    steps: tuple[str, ...] = ()  # all that it does, in sentences with no full stop
    profile: Profile | None = None  # the new one. None leaves the file as it is.
    plan: SavedPlan | None = None
    loss: str = ""  # a sentence on what it replaces. Even a typed command then needs a yes.
    notes: tuple[Note, ...] = ()  # for the learner, afterwards

    @property
    def is_empty(self) -> bool:
        return self.profile is None and self.plan is None

    @property
    def description(self) -> str:
        return ". ".join(self.steps)

    def then(self, later: "Change") -> "Change":
        """Join this with a change that was worked out from its result."""
        return Change(
            based_on=self.based_on,
            steps=self.steps + later.steps,
            profile=later.profile or self.profile,
            plan=later.plan or self.plan,
            loss=self.loss or later.loss,
            notes=self.notes + later.notes,
        )
