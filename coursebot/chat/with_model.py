"""A turn with a model: the general loop, with numbers, the last plan and the noted facts."""

from collections.abc import Iterator
from dataclasses import replace

from coursebot.actions.exams import RecordExam
from coursebot.actions.exporting import ExportPlan
from coursebot.actions.finding import GetCourse, ListCareers, SearchCourses
from coursebot.actions.planning import ChangePlan, MakeAndSavePlan
from coursebot.actions.profile import Noted, NoteLearner
from coursebot.actions.reading import ReadLesson, Unread
from coursebot.actions.recording import RecordProgress, UndoChange
from coursebot.actions.session import Session
from coursebot.calling.events import Answered, AnswerLine, ModelRequested, ToolCalled, ToolReturned
from coursebot.calling.loop import Loop
from coursebot.catalog.items import Item, Listing
from coursebot.chat import prompt
from coursebot.chat.approval import save_noted_facts
from coursebot.chat.events import ResultShown, TurnEvent
from coursebot.chat.numbering import Numbering
from coursebot.common.addresses import addresses_in
from coursebot.learner.planning.plan import Plan
from coursebot.learner.reading.lessons import Lesson
from coursebot.learner.tracking.progress import Progress

# A model needs no GetProgress: it is told the progress, without a round of calls.
TOOLS = (
    SearchCourses,
    GetCourse,
    ReadLesson,
    MakeAndSavePlan,
    ChangePlan,
    RecordProgress,
    RecordExam,
    NoteLearner,
    ListCareers,
    ExportPlan,
    UndoChange,
)


class ModelTurn:
    """One question to a model, and all that coursebot adds to its answer."""

    def __init__(self, loop: Loop, session: Session, known: dict[str, Item]) -> None:
        """`known` has the items that an answer may link to, by URL. The turn adds to it."""
        self._loop = loop
        self._session = session
        self._known = known
        self._numbering = Numbering(known, session.last_list)
        self._plan: Plan | Progress | None = None  # the last one so far
        self._earlier_plan = session.memory.latest(Plan)
        self._held: list[AnswerLine] = []
        self._shown_as: dict[str, str] = {}  # each line as the model wrote it, and as it was shown

    def stream(self, question: str, *, shows_numbers: bool) -> Iterator[TurnEvent]:
        """Run the loop and pass its events on, with a number beside each link in the answer."""
        context, named = prompt.learner_context(self._session)
        self._known |= {item.url: item for item in named}
        self._session.note_numbers_in(question)
        is_new_round = True
        for event in self._loop.stream(question, context):
            match event:
                case ModelRequested():
                    self._session.catalog.start_download_if_needed()  # while the model thinks
                    is_new_round = True
                    yield event
                case ToolCalled():
                    if is_new_round:
                        self._numbering.start_round()
                        is_new_round = False
                    yield from self._release_held_lines()
                    yield event
                case ToolReturned():
                    self._note_result(event)
                    yield event
                case AnswerLine():
                    # After a plan, text waits: only the reply's end shows that no plan follows.
                    self._held.append(event)
                    if not self._plan:
                        yield from self._release_held_lines()
                case Answered():
                    yield from self._finish(event, shows_numbers=shows_numbers)
                case _:
                    yield event

    def _note_result(self, done: ToolReturned) -> None:
        if isinstance(done.value, Listing):
            self._numbering.add_result(done.value)
        if isinstance(done.value, Plan | Progress) and done.value.numbered():
            self._plan = None if self._only_saves_the_drawn_plan(done) else done.value

    def _only_saves_the_drawn_plan(self, done: ToolReturned) -> bool:
        """Return whether the call asks to save the plan that is already on the screen."""
        plan = done.value
        if not (isinstance(plan, Plan) and self._earlier_plan and done.call.arguments.get("save")):
            return False
        on_screen = [item.uid if item else None for item in self._session.last_list.items]
        is_listed = on_screen == [item.uid for item in plan.numbered()]
        return is_listed and plan.saved.request == self._earlier_plan.saved.request

    def _release_held_lines(self) -> Iterator[AnswerLine]:
        while self._held:
            line = self._held.pop(0)
            shown = self._numbering.numbered(line)
            self._shown_as[line.text] = shown.text
            yield shown

    def _finish(self, answered: Answered, *, shows_numbers: bool) -> Iterator[TurnEvent]:
        if self._plan:
            self._session.last_list.show(self._plan.numbered())
            yield ResultShown(self._plan)
            self._numbering.continue_the_drawn_list()
        lesson_links = _missing_lesson_links(answered)
        self._held += map(AnswerLine, lesson_links)
        yield from self._release_held_lines()
        added = None if self._plan else self._numbering.missing_links()
        if added:
            yield added
        self._numbering.finish(for_later=shows_numbers or bool(self._plan))
        notes = [done.call for done in answered.calls if isinstance(done.value, Noted)]
        if notes:
            yield from save_noted_facts(notes[0], self._session, self._loop.approve)
        lines = (self._shown_as.get(line, line) for line in answered.answer.split("\n"))
        yield replace(answered, answer="\n".join([*lines, *lesson_links]))


def _missing_lesson_links(answered: Answered) -> list[str]:
    """Return a line for each unit that the model asked for, and that its answer does not link."""
    labels = {}
    for done in answered.calls:
        if isinstance(done.value, Lesson):
            labels[done.value.url] = f"From unit {done.value.number} on Learn"
        elif isinstance(done.value, Unread):
            labels[done.value.url] = "Read it on Learn"
    linked = addresses_in(answered.answer)
    lines = [f"{label}: {url}" for url, label in labels.items() if url not in linked]
    return ["", *lines] if lines else []
