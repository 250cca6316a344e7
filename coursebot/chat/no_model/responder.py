"""A turn with no model. It never acts on a guess: a line runs, is searched, or gets a menu."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from coursebot.actions import short_forms
from coursebot.actions.action import Action, WritingAction
from coursebot.actions.finding import GetCourse, SearchCourses
from coursebot.actions.session import Session
from coursebot.calling.events import Answered, AnswerLine, ToolCalled, ToolReturned
from coursebot.calling.fallback import Call
from coursebot.calling.loop import Loop
from coursebot.calling.model import new_call_id
from coursebot.calling.tool import Approve, Toolbox, run_tool
from coursebot.catalog import examples
from coursebot.catalog.items import Listing
from coursebot.chat import prompt
from coursebot.chat.approval import settle
from coursebot.chat.events import AnsweredWithOffers, Offered, ResultShown, TurnEvent
from coursebot.chat.no_model import follow_ups
from coursebot.chat.no_model.answers import search_as_answer, summary_of
from coursebot.chat.no_model.line import Line
from coursebot.chat.no_model.menus import short_menu
from coursebot.chat.no_model.offer import FillIn, Offer
from coursebot.chat.no_model.offers import OFFERS
from coursebot.chat.no_model.situation import Situation
from coursebot.chat.no_model.stand_in import StandIn
from coursebot.common.addresses import addresses_in
from coursebot.common.errors import UsageError, checked_text
from coursebot.common.notices import log_warnings
from coursebot.learner.planning.plan import Plan
from coursebot.learner.tracking.progress import Progress
from coursebot.search.lookup import exact_matches
from coursebot.search.results import SearchResult

_NO_MODEL = "No model was used. To add one, run coursebot setup or set OPENAI_API_KEY."
_ONLY_ENGLISH = "With no model, coursebot reads only English."


class Responder:
    """Answers the learner's lines, and runs the actions that they choose, with no model."""

    def __init__(
        self, session: Session, max_rounds: int, approve: Approve, fill_in: FillIn
    ) -> None:
        self._session = session
        self._max_rounds = max_rounds
        self._approve = approve
        self._fill_in = fill_in
        self._notes_said: set[str] = set()
        self._notice = _NO_MODEL  # it follows the first search

    def stream(self, question: str) -> Iterator[TurnEvent]:
        """Answer a line: with a fixed reply, by running an action, with a menu, or by a search."""
        self._session.encoders.load_in_background()  # while the line is read
        line = Line(checked_text(question, "question"), self._session)
        name = line.example_of
        reply = examples.actions()[name].reply if name else ""
        if reply:
            yield from _answer(line.text, reply)
        elif name and name in OFFERS:
            offers = OFFERS[name](Situation(line))
            yield from self._example(line, next(offers, None))
        elif action := self._sure_action(line):
            yield from self.stream_action(action, line.text)
        elif name not in examples.SEARCHES and line.seems_to_ask_for_an_action:
            reply = examples.actions()[line.likeliest_actions[0]].reply
            yield from _answer(line.text, self._on_language(line) or reply, short_menu(line))
        else:
            yield from self._search(line.as_search(), line.text, line)

    def stream_action(
        self, action: Action, question: str, offer: Offer | None = None
    ) -> Iterator[TurnEvent]:
        """Run one action, and show its result. One that writes asks first."""
        if isinstance(action, SearchCourses):
            yield from self._search(action, question, None)
            return
        arguments = action.model_dump(mode="json", exclude_none=True)
        raw_arguments = action.model_dump_json(exclude_none=True)
        call = ToolCalled(action.tool_name(), new_call_id(), arguments, raw_arguments)
        yield call
        if isinstance(action, WritingAction):
            # The result that is shown confirms the change, so the notice of it is not needed.
            results = yield from settle(
                [(call, action)], self._session, self._approve, log_warnings
            )
            done = results[call.call_id]
        else:
            done = yield from run_tool(call, action, self._session, self._approve)
        yield done
        if done.declined:
            offers = (offer,) if offer else ()
            yield Offered(offers, was_declined=True)
            yield _answered(question, "Nothing was changed.", [done], offers)
        elif done.rejected or "error" in done.result:
            yield from _answer(question, done.result["error"], calls=[done])
        else:
            if isinstance(done.value, Listing):
                self._session.last_list.show(done.value.numbered())
            self._session.tell_the_model(question, short_forms.of_shown(done.value))
            yield ResultShown(done.value)
            yield _answered(question, summary_of(done.value), [done])

    def _example(self, line: Line, offer: Offer | None) -> Iterator[TurnEvent]:
        """Run an example sentence. It gets a menu if it cannot run now, or has nobody to ask."""
        action = self._fill_in(offer) if offer else None
        if action:
            yield from self.stream_action(action, line.text, offer)
        else:
            reason = "" if offer else "That cannot be done yet."
            yield from _answer(line.text, reason, short_menu(line))

    def _sure_action(self, line: Line) -> Action | None:
        """Return the action for a link to a catalog page, or for limits alone after a search."""
        addresses = addresses_in(line.text)
        if addresses and exact_matches(addresses[0], self._session.catalog.index()):
            return GetCourse(ref=addresses[0])
        last = self._session.memory.latest(SearchResult, Plan, Progress)
        if isinstance(last, SearchResult) and line.has_only_limits:
            return follow_ups.with_changes(last, line.limits)
        return None

    def _search(
        self, search: SearchCourses, question: str, line: Line | None
    ) -> Iterator[TurnEvent]:
        """Take the same round trip as a model's call does. A line with no result gets a menu."""
        results: list[SearchResult] = []

        def answer() -> str:
            text = search_as_answer(results[0], self._notes_said)
            language = self._on_language(line) if line and not results[0].courses else ""
            parts = [text, language, self._notice]
            self._notice = ""
            return "\n\n".join(filter(None, parts))

        call = Call(search.tool_name(), search.model_dump(exclude_none=True))
        toolbox = Toolbox([SearchCourses], self._session)
        loop = Loop(StandIn(call, answer), toolbox, prompt.instructions(), self._max_rounds)
        for event in loop.stream(question):
            if isinstance(event, ToolReturned):
                if event.rejected:
                    raise UsageError(event.result["error"], hint="")
                results.append(event.value)
            elif isinstance(event, AnswerLine) and results:
                linked = results[0].linked()
                titles = {item.title: item.url for item in linked if item.title in event.text}
                event = replace(event, titles=titles)
            elif isinstance(event, Answered):
                self._session.last_list.show(results[0].numbered())
                self._session.tell_the_model(question, short_forms.of_search(results[0]))
                offers: tuple[Offer, ...] = ()
                if line and not results[0].courses:
                    offers = short_menu(line, was_searched=True)
                    yield Offered(offers)
                event = _answered(question, event.answer, event.calls, offers)
            yield event

    def _on_language(self, line: Line) -> str:
        return "" if line.is_english else _ONLY_ENGLISH


def _answer(
    question: str, text: str, offers: tuple[Offer, ...] = (), calls: Sequence[ToolReturned] = ()
) -> Iterator[TurnEvent]:
    yield from map(AnswerLine, text.splitlines())
    if offers:
        yield Offered(offers)
    listed = [f"- {offer.title}: /{offer.command}" for offer in offers]
    yield _answered(question, "\n".join([text, *listed]).strip(), calls, offers)


def _answered(
    question: str, text: str, calls: Sequence[ToolReturned], offers: tuple[Offer, ...] = ()
) -> AnsweredWithOffers:
    return AnsweredWithOffers(
        question=question,
        provider=StandIn.provider,
        model=None,
        calls=tuple(calls),
        answer=text,
        input_tokens=0,
        output_tokens=0,
        offers=offers,
    )
