"""How a change gets approved. All the changes of one reply are one question and one write."""

from collections.abc import Generator, Iterable, Sequence

from coursebot.actions.action import WritingAction
from coursebot.actions.exams import RecordExam
from coursebot.actions.profile import NoteLearner, SaveFacts
from coursebot.actions.session import Session
from coursebot.calling.events import ApprovalAsked, ToolCalled, ToolReturned
from coursebot.calling.tool import Approve, Tool, Toolbox, ask, never, rejected, returned
from coursebot.common.errors import CoursebotError, UsageError
from coursebot.common.json_values import Json
from coursebot.common.notices import Notify, Saved, Warned
from coursebot.common.results import models_as_json
from coursebot.learner.planning.plan import Plan
from coursebot.learner.tracking.change import Change
from coursebot.learner.tracking.progress import Progress

Write = tuple[ToolCalled, WritingAction]


class ActionToolbox(Toolbox):
    """At a reply's first writing call, it settles all the writing calls of that reply."""

    def __init__(self, tools: Iterable[type[Tool]], session: Session) -> None:
        super().__init__(tools, session)
        self._session = session
        self._writes: list[Write] = []
        self._settled: dict[str, ToolReturned] = {}

    def start_reply(self, calls: Sequence[ToolCalled]) -> None:
        """Collect a reply's writing calls, so that one question can cover them all."""
        self._writes = []
        self._settled = {}
        for call in calls:
            try:
                tool = self.validated(call)
            except UsageError:  # `run` tells the model
                continue
            if isinstance(tool, WritingAction):
                self._writes.append((call, tool))
            elif isinstance(tool, NoteLearner):  # the reply's other calls may use these facts
                tool.run(self._session)

    def validated(self, call: ToolCalled) -> Tool:
        """Also refuse a score that the model may have made up, by marking a quiz of its own."""
        tool = super().validated(call)
        memory = self._session.memory
        percents = tool.percents if isinstance(tool, RecordExam) else set()
        if memory.model_has_read_a_lesson and not percents <= memory.typed_numbers:
            hint = "Your own quiz gives no score. Give weak_areas, or ask for their test's percent."
            raise UsageError("The learner has not typed this score.", hint=hint)
        return tool

    def run(
        self, call: ToolCalled, approve: Approve = never
    ) -> Generator[ApprovalAsked, None, ToolReturned]:
        if all(call != writing_call for writing_call, _ in self._writes):
            return (yield from super().run(call, approve))
        if not self._settled:
            notify = self._session.catalog.notify
            self._settled = yield from settle(self._writes, self._session, approve, notify)
        return self._settled[call.call_id]


def settle(
    writes: Sequence[Write], session: Session, approve: Approve, notify: Notify
) -> Generator[ApprovalAsked, None, dict[str, ToolReturned]]:
    """Prepare the changes, ask one question, and write them together. Return each call's result."""
    results = {}
    prepared = []
    whole = session.tracker.change()
    for call, action in writes:
        try:
            change = action.prepare(session.after(whole))
        except CoursebotError as error:
            results[call.call_id] = rejected(call, error)
        else:
            prepared.append((call, action, change))
            whole = whole.then(change)

    is_agreed = False
    if not whole.is_empty:
        if facts := session.take_unsaved_facts():
            whole = whole.then(SaveFacts(facts=facts).prepare(session.after(whole)))
        asking_call = next(call for call, _, change in prepared if not change.is_empty)
        is_agreed = yield from ask(asking_call, f"{whole.description}?", approve)
    try:
        if is_agreed:
            session.apply(whole)
            notify(Saved())
    except CoursebotError as error:
        return results | {call.call_id: rejected(call, error) for call, _, _ in prepared}

    for call, action, change in prepared:
        is_declined = not (is_agreed or change.is_empty)
        value = action.if_declined(session) if is_declined else action.outcome(session, change)
        told = _for_model(action, value, change, is_declined=is_declined)
        results[call.call_id] = returned(call, value, told, declined=is_declined)
    return results


def _for_model(action: WritingAction, value: object, change: Change, *, is_declined: bool) -> Json:
    """Return what the model is told of a write: its result, and whether it was saved."""
    if isinstance(value, dict):  # the usual result after a no
        return value
    told: Json = models_as_json(action.for_model(value))
    if is_declined:
        told = {"saved": False, "declined": True} | told
    elif not change.is_empty:
        told = {"saved": True, "change": change.description, "confirmed_to_learner": True} | told
    if isinstance(value, Plan | Progress) and value.numbered():
        told["drawn"] = True  # the instructions say what this means
    return told


def save_noted_facts(
    call: ToolCalled, session: Session, approve: Approve
) -> Generator[ApprovalAsked, None, None]:
    """Ask about the facts that no other question has covered."""
    change = SaveFacts(facts=session.take_unsaved_facts()).prepare(session)
    is_agreed = False
    if not change.is_empty:
        is_agreed = yield from ask(call, f"{change.description}?", approve)
    if is_agreed:
        try:
            session.apply(change)
            session.catalog.notify(Saved())
        except CoursebotError as error:  # the answer stands all the same
            session.catalog.notify(Warned(f"{error.message} {error.hint}"))
    session.read_again()  # after a no, the saved language selects the edition again
