"""The forms that complete an offer. Each asks for what is missing, and returns the action."""

from collections.abc import Callable
from functools import partial
from typing import Literal

from coursebot.actions.action import Action
from coursebot.actions.exams import GetReadiness, RecordExam
from coursebot.actions.exporting import ExportPlan
from coursebot.actions.finding import GetCourse, ListCareers, OpenPage, SearchCourses
from coursebot.actions.planning import ChangeDraft, ChangePlan, MakeStudyPlan
from coursebot.actions.profile import SaveFacts
from coursebot.actions.reading import NEXT, OpenLesson, open_bookmark
from coursebot.actions.recording import RecordProgress, references_in
from coursebot.actions.session import Session
from coursebot.chat.no_model import follow_ups
from coursebot.chat.no_model.offer import Form, Offer
from coursebot.common.dates import read_date, read_past_date, read_span
from coursebot.common.errors import UsageError
from coursebot.export.files import export_suffix
from coursebot.learner.exams.exam import Readiness
from coursebot.learner.exams.readiness import read_score
from coursebot.learner.planning.request import DEFAULT_HOURS, PlanOptions, new_request
from coursebot.learner.profile.profile import FACTS
from coursebot.learner.tracking.plan_changes import RETAKE
from coursebot.search.results import SearchResult
from coursebot.ui.importing import import_from
from coursebot.ui.questions import FormEnded, Questions
from coursebot.ui.rating import rate_skills
from coursebot.ui.reader import read_on_the_terminal
from coursebot.ui.screen import Screen

_UNCHANGED = "as it is"


def fill_in(screen: Screen, session: Session, offer: Offer) -> Action | None:
    """Return the offer's action, completed by its form if there is a person to ask."""
    if not (offer.form and screen.is_interactive):
        return offer.action
    return _FORMS[offer.form](Forms(screen, session, offer))


class Forms:
    """Has one method for each form. Each asks its questions, and returns the action to run."""

    def __init__(self, screen: Screen, session: Session, offer: Offer) -> None:
        self._screen = screen
        self._session = session
        self._offer = offer
        self._ask = Questions(screen, offer.title)

    def search(self) -> Action:
        query = self._ask.text("A subject, a problem, a job or an exam")
        return SearchCourses.from_user(query=query)

    def narrow(self) -> Action:
        """Ask how to narrow the last search."""
        last = self._session.memory.latest(SearchResult)
        assert last  # this is offered only after a search
        choices = {title: name for name, title in follow_ups.TITLES.items()}
        choices |= {"Set the longest time": "max_minutes", "Leave a topic out": "exclude"}
        name = self._ask.choice("Which", choices)
        if name in follow_ups.TITLES:
            return follow_ups.with_changes(last, follow_ups.changes_for(name, last))
        question = "Minutes" if name == "max_minutes" else "The topic"
        answer = self._ask.text(question, lambda text: follow_ups.with_changes(last, {name: text}))
        return follow_ups.with_changes(last, {name: answer})

    def details(self) -> Action:
        ref = self._ask.text("Its number, title, exam code or job", self._session.details)
        return GetCourse(ref=ref)

    def open(self) -> Action:
        refs = self._offer.refs
        return OpenPage(ref=refs[0] if refs else self._ask.text("Its number", self._session.item))

    def read(self) -> Action:
        action = self._offer.action
        if not isinstance(action, OpenLesson):
            action = self._what_to_read()
        read_on_the_terminal(self._screen, self._session, action)
        raise FormEnded

    def _what_to_read(self) -> OpenLesson:
        def check(text: str) -> None:
            OpenLesson.from_user(ref=text).place(self._session)

        question = "Its number or title"
        if self._session.tracker.plan_if_readable():
            question += ', or "next" for the plan\'s next module'
        if open_bookmark(self._session):
            return OpenLesson.from_user(ref=self._ask.optional(question, "where I stopped", check))
        default = NEXT if self._session.tracker.plan_if_readable() else ""
        return OpenLesson.from_user(ref=self._ask.text(question, check, default))

    def careers(self) -> Action:
        like = self._ask.optional("What do you enjoy", "anything")
        amounts = {"No coding": "none", "Some coding": "some", "Any amount of coding": "much"}
        return ListCareers.from_user(like=like, coding=self._ask.choice("How much", amounts))

    def plan(self) -> Action:
        question = "An exam, a job, numbers of the list, or subjects with commas"
        goals = ", ".join(self._offer.refs) or self._ask.text(question)
        deadline = self._deadline("none")
        action = self._offer.action
        pace = action.hours_per_week if isinstance(action, MakeStudyPlan) else None
        if pace:
            usual_hours = str(pace)
        elif deadline:
            usual_hours = "what it needs"
        else:
            usual_hours = f"{DEFAULT_HOURS:g}"
        times = self._week(usual_hours, "every day", pace)
        return MakeStudyPlan.from_user(goals=[goals], deadline=deadline, **times)

    def plan_times(self) -> Action:
        deadline = self._deadline(_UNCHANGED)
        times = self._week(_UNCHANGED, _UNCHANGED, pace=None)
        off = self._ask.optional('Days off ("3 May", "3 May..9 May")', _UNCHANGED, read_span)
        fits = self._ask.optional("Cut it to fit the deadline, y or n", _UNCHANGED, _is_yes)
        fit = _is_yes(fits) if fits else None
        return self._plan_change(deadline=deadline, off=[off] if off else None, fit=fit, **times)

    def plan_items(self) -> Action:
        choices = {"Add": self.add, "Take out": self.skip, "Put first": self.first}
        form = self._ask.choice("Which", choices)
        return form()

    def add(self) -> Action:
        return self._plan_change(add=[self._ask.text("Its number or title, an exam or a subject")])

    def first(self) -> Action:
        return self._plan_change(first=[self._ask.text("Its number or title, a goal or an area")])

    def skip(self) -> Action:
        return self._plan_change(skip=[self._ask.text("Its number or title, or a topic")])

    def finished(self) -> Action:
        refs = self._items("finished")
        day = self._ask.optional("On which day", "today", read_past_date)
        return RecordProgress(finished=refs, date=day)

    def not_finished(self) -> Action:
        return RecordProgress(not_finished=self._items("not_finished"))

    def exam_result(self) -> Action:
        choices: dict[str, Callable[[], Action]] = {
            "I have booked it": self.booked,
            "I took a practice test, or know a weak area": partial(self.tested, "practice"),
            "I passed": self.passed,
            "I failed": partial(self.tested, "failed"),
        }
        form = self._ask.choice("Which", choices)
        return form()

    def booked(self) -> Action:
        code = self._exam().code
        day = self._ask.text("For which day", read_date)
        return RecordExam(exam=code, result="booked", date=day)

    def passed(self) -> Action:
        code = self._offer.refs[0] if self._offer.refs else self._exam().code
        day = self._ask.text("On which day", read_past_date, default="today")
        return RecordExam(exam=code, result="passed", date=day)

    def tested(self, result: Literal["practice", "failed"]) -> Action:
        """Ask for the day and the scores of a practice test or a failed exam."""
        exam = self._exam()
        day = self._ask.text("On which day", read_past_date, default="today")
        percent = None
        if result == "practice":
            whole = self._ask.optional(
                "The whole test, in percent", "none", lambda text: read_score(text, exam)
            )
            percent = read_score(whole, exam).percent if whole else None
        scores = []
        weak = []
        if exam.areas:
            self._screen.err.say('For each area, give its percent, or "weak".')
        for area in exam.areas:
            answer = self._ask.optional(area.name, "none", partial(_check_area, exam))
            if answer.lower() == "weak":
                weak.append(area.name)
            elif answer:
                scores.append(f"{area.name}={answer}")
        retake = ""
        if result == "failed":
            retake = self._ask.optional("The retake's day", RETAKE, read_date)
        return RecordExam(
            exam=exam.code,
            result=result,
            date=day,
            percent=percent,
            area_scores=scores,
            weak_areas=weak,
            retake=retake,
        )

    def readiness(self) -> Action:
        return GetReadiness(exam=self._exam().code)

    def rate(self) -> Action:
        exam = self._exam()
        rate_skills(self._screen, self._session, exam)
        return GetReadiness(exam=exam.code)

    def import_history(self) -> Action:
        source = self._ask.text("A file, or your Learn transcript's share link")
        import_from(source, None, self._screen, self._session)
        raise FormEnded

    def profile(self) -> Action:
        profile = self._session.tracker.profile
        facts = {}
        for name in FACTS:
            usual = profile.facts.get(name, "none")
            answer = self._ask.optional(f"Your {name}", usual, partial(self._check_fact, name))
            if answer:
                facts[name] = answer
        return SaveFacts(facts=facts)

    def export(self) -> Action:
        question = "A file: .ics for a calendar, or .md or .csv"
        check = partial(export_suffix, settings=self._session.settings, of_plan=True)
        return ExportPlan(file=self._ask.text(question, check, default="plan.ics"))

    def _check_fact(self, name: str, text: str) -> None:
        self._session.tracker.profile.changed({name: text})

    def _exam(self) -> Readiness:
        refs = self._offer.refs
        if refs:
            return self._session.readiness(refs[0])
        in_view = self._session.exam_in_view() or ""
        code = self._ask.text("The exam's code", self._session.readiness, default=in_view)
        return self._session.readiness(code)

    def _items(self, field: Literal["finished", "not_finished"]) -> list[str]:
        def references(text: str) -> list[str]:
            return references_in(text.split(), self._session)

        def check(text: str) -> None:
            RecordProgress.from_user(**{field: references(text)}).prepare(self._session)

        default = " ".join(self._offer.refs)
        return references(self._ask.text("Which: numbers, or a title", check, default))

    def _deadline(self, usual: str) -> str:
        question = 'Deadline ("31 March", "in ten weeks")'
        return self._ask.optional(question, usual, lambda text: _check_options(deadline=text))

    def _week(self, usual_hours: str, usual_days: str, pace: object) -> dict[str, object]:
        """Ask for the hours and the days of study, and return them as plan options."""

        def with_hours(days: str) -> dict[str, object]:
            has_own_hours = "=" in days
            return {"hours_per_week": None if has_own_hours else hours, "days": days}

        question = 'Hours a week (4, "45 minutes a day")'
        typed_hours = self._ask.optional(
            question, usual_hours, lambda text: _check_options(hours_per_week=text)
        )
        hours = typed_hours or pace
        question = 'Days ("weekdays", "mon=1,sat=4")'
        days = self._ask.optional(
            question, usual_days, lambda text: _check_options(**with_hours(text))
        )
        return with_hours(days)

    def _plan_change(self, **options: object) -> Action:
        edit = ChangeDraft if self._session.draft() else ChangePlan
        return edit.from_user(**options)


def _check_options(**options: object) -> None:
    new_request([], PlanOptions.from_user(**options))


def _check_area(exam: Readiness, text: str) -> None:
    if text.lower() != "weak":
        read_score(text, exam)


def _is_yes(text: str) -> bool:
    if text.lower() not in ("y", "yes", "n", "no"):
        raise UsageError("That is neither yes nor no.", hint="Type y or n.")
    return text.lower() in ("y", "yes")


_FORMS: dict[Form, Callable[[Forms], Action]] = {
    Form.SEARCH: Forms.search,
    Form.NARROW: Forms.narrow,
    Form.DETAILS: Forms.details,
    Form.OPEN: Forms.open,
    Form.READ: Forms.read,
    Form.CAREERS: Forms.careers,
    Form.PLAN: Forms.plan,
    Form.PLAN_TIMES: Forms.plan_times,
    Form.PLAN_ITEMS: Forms.plan_items,
    Form.ADD: Forms.add,
    Form.SKIP: Forms.skip,
    Form.FIRST: Forms.first,
    Form.FINISHED: Forms.finished,
    Form.NOT_FINISHED: Forms.not_finished,
    Form.EXAM_RESULT: Forms.exam_result,
    Form.BOOKED: Forms.booked,
    Form.SCORE: partial(Forms.tested, result="practice"),
    Form.PASSED: Forms.passed,
    Form.FAILED: partial(Forms.tested, result="failed"),
    Form.READINESS: Forms.readiness,
    Form.RATE: Forms.rate,
    Form.IMPORT: Forms.import_history,
    Form.PROFILE: Forms.profile,
    Form.EXPORT: Forms.export,
}
