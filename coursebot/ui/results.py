"""Showing the result of any action."""

from coursebot.actions.action import Message
from coursebot.actions.recording import Marked, Undone
from coursebot.actions.session import Session
from coursebot.common.errors import CoursebotError
from coursebot.common.results import Result
from coursebot.learner.exams.exam import TAKE_THE_ASSESSMENT
from coursebot.learner.reading.lessons import Lesson, ModuleUnits
from coursebot.ui import views
from coursebot.ui.lesson_view import show_lesson, show_module
from coursebot.ui.plan_view import show_what_follows
from coursebot.ui.screen import Stream


def show(out: Stream, session: Session, result: Result, *, is_short: bool = False) -> None:
    """Print a result. If it has a numbered list, that becomes the last one."""
    match result:
        case Message(message=text):
            out.say(text)
        case Undone(undone=description):
            out.say(f"Taken back: {description}.")
        case Marked():
            _marked(out, session, result)
        case Lesson():
            show_lesson(out, result)
        case ModuleUnits():
            show_module(out, result, session.bookmarks.stopped_at(result))
        case _:
            assert isinstance(result, views.Viewed)
            session.last_list.show(result.numbered(), 0)  # first, since the output may be cut off
            finished = set(session.tracker.profile.finished)
            shown = views.show(out, result, finished, is_short=is_short)
            session.last_list.show(result.numbered(), shown)


def _marked(out: Stream, session: Session, marked: Marked) -> None:
    """Say what was marked, and what follows."""
    lines = [
        *(f"Finished: {title}" for title in marked.done.titles),
        *(f"Passed: Exam {code}" for code in marked.done.exams),
        *(f"Not finished: {title}" for title in marked.undone.titles),
        *(f"Not passed: Exam {code}" for code in marked.undone.exams),
    ]
    if not lines:
        return
    for line in lines:
        out.say(line)
    try:
        progress = session.tracker.progress(check_catalog=False)
    except CoursebotError as error:
        out.say(error.message)
        return
    if progress.goal:
        out.say(f"{progress.goal}: {progress.summary}.")
    if progress.next and progress.minutes_today and not progress.today:
        out.say(f"{progress.today_in_words}.")
    if progress.next:
        item = progress.next[0]  # it gets no number, which would change with the next `status`
        out.say(f"Next: {item.title}")
        out.link(item.url)
        out.say(f"To read it here: {out.command('read next')}", "dim")
        out.say(f"When you finish it: {out.command('done next')}")
    if progress.practice_url:
        out.say(TAKE_THE_ASSESSMENT)
        out.link(progress.practice_url)
    if marked.done.exams:
        show_what_follows(out, progress)
