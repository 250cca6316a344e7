"""The offers on the learner's records: finished items, exams and the profile."""

from coursebot.actions.exams import GetReadiness, RecordExam
from coursebot.actions.recording import RecordProgress, UndoChange
from coursebot.chat.no_model.commands import command
from coursebot.chat.no_model.offer import Form, Offer, Offers
from coursebot.chat.no_model.situation import Situation


def offer_finished(now: Situation) -> Offers:
    refs = tuple(now.items)
    if refs:
        typed = command("done", *refs)
        action = RecordProgress(finished=list(refs))
        yield Offer(
            f"Mark as finished: {now.titles}",
            typed,
            action,
            _form_unless_sure(Form.FINISHED, now),
            refs,
        )
        return
    left = now.session.tracker.left_to_do(now.saved_plan) if now.saved_plan else []
    if left:
        action = RecordProgress(finished=["next"])
        form = _form_unless_sure(Form.FINISHED, now)
        title = f"Mark as finished: {left[0].title}, or something else"
        yield Offer(title, "done next", action, form, ("next",))
    else:
        yield Offer("Mark something as finished", "done N", form=Form.FINISHED)


def offer_not_finished(now: Situation) -> Offers:
    if now.session.tracker.profile.finished:
        refs = tuple(now.items)
        title = f"Mark as not finished: {now.titles}" if refs else "Mark something as not finished"
        yield Offer(
            title, command("done", "--undo", *(refs or ["N"])), form=Form.NOT_FINISHED, refs=refs
        )


def offer_passed(now: Situation) -> Offers:
    for code in now.exams:
        action = RecordExam(exam=code, result="passed", date="today")
        form = _form_unless_sure(Form.PASSED, now)
        yield Offer(f"Record that you passed {code}", command("done", code), action, form, (code,))
    if not now.exams:
        yield Offer("Record that you passed an exam", "done EXAM", form=Form.PASSED)


def _for_exam(title: str, options: str, form: Form, now: Situation) -> Offers:
    """Yield an offer for each exam in view, or for any exam. `title` has {} for the exam."""
    for code in now.exams:
        yield Offer(title.format(code), f"ready {code} {options}", form=form, refs=(code,))
    if not now.exams:
        yield Offer(title.format("an exam"), f"ready EXAM {options}", form=form)


def offer_ready(now: Situation) -> Offers:
    for code in now.exams:
        yield Offer(f"Show how ready you are for {code}", f"ready {code}", GetReadiness(exam=code))
    if not now.exams:
        yield Offer("Show how ready you are for an exam", "ready EXAM", form=Form.READINESS)


def offer_import(now: Situation) -> Offers:
    title = "Import what you have finished, from a file or your Learn transcript"
    yield Offer(title, "profile import FILE", form=Form.IMPORT)


def offer_profile(now: Situation) -> Offers:
    yield Offer(
        "Show or change your role, level, language and goal", "profile show", form=Form.PROFILE
    )


def offer_undo(now: Situation) -> Offers:
    yield Offer("Take back the last change", "undo", UndoChange())


def _form_unless_sure(form: Form, now: Situation) -> Form | None:
    """Return the form, or None for an example sentence, which names no day and needs none."""
    return None if now.line.example_of else form


def offer_rate(now: Situation) -> Offers:
    return _for_exam("Rate your skills for {}", "--rate", Form.RATE, now)


def offer_score(now: Situation) -> Offers:
    title = "Record a practice score or a weak area for {}"
    return _for_exam(title, "--score PERCENT", Form.SCORE, now)


def offer_booked(now: Situation) -> Offers:
    return _for_exam("Record the day that {} is booked for", "--booked DATE", Form.BOOKED, now)


def offer_failed(now: Situation) -> Offers:
    return _for_exam("Record that you failed {}, and plan a retake", "--failed", Form.FAILED, now)


def offer_exam_result(now: Situation) -> Offers:
    title = "Record a booking, a score, a pass or a failure for {}"
    return _for_exam(title, "--score PERCENT", Form.EXAM_RESULT, now)
