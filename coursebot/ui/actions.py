"""Small jobs that several commands share."""

import contextlib

from coursebot.advisor.session import Session
from coursebot.catalog import names
from coursebot.common.errors import CoursebotError
from coursebot.learner.exams.exam import TAKE_THE_ASSESSMENT
from coursebot.learner.tracking.marks import Marks
from coursebot.ui import views
from coursebot.ui.plan_view import show_what_follows
from coursebot.ui.screen import Screen, Stream


def show(out: Stream, session: Session, result: views.Viewed, *, is_short: bool = False) -> None:
    """Print a result. Its numbered list becomes the last one."""
    session.last_list.show(result.numbered(), 0)  # first, since the output may be cut off
    shown = views.show(out, result, set(session.tracker.profile.finished), is_short=is_short)
    session.last_list.show(result.numbered(), shown)


def open_page(url: str) -> None:
    import webbrowser

    try:
        opened = webbrowser.open(url)
    except (webbrowser.Error, ValueError):  # ValueError: BROWSER has an unclosed quote
        opened = False
    if not opened:
        hint = f"Set BROWSER to your browser's command, or open this yourself:\n{url}"
        raise CoursebotError("No browser could be started.", hint=hint)


def after_marking(out: Stream, session: Session, marks: Marks, *, undo: bool) -> None:
    """Say what was marked, and what follows."""
    if not (marks.titles or marks.exams):
        return
    for title in marks.titles:
        out.say(f"{'Not finished' if undo else 'Finished'}: {title}")
    for code in marks.exams:
        out.say(f"{'Not passed' if undo else 'Passed'}: Exam {code}")
    try:
        progress = session.tracker.progress(check_catalog=False)
    except CoursebotError as error:
        out.say(error.message)
        return
    if progress.goal:
        out.say(f"{progress.goal}: {progress.summary}.")
    if progress.next and progress.minutes_today and not progress.today:
        out.say(f"{progress.today_in_words}.")
    for item in progress.next[:1]:  # its number would change with the next `status`
        out.say(f"Next: {item.title}")
        out.link(item.url)
        out.say(f"When you finish it: {out.command('done next')}")
    if progress.practice_url:
        out.say(TAKE_THE_ASSESSMENT)
        out.link(progress.practice_url)
    if marks.exams and not undo:
        show_what_follows(out, progress)


def offer_edition(screen: Screen, session: Session) -> None:
    """Once, tell a learner who prefers another language that Learn has its titles in it."""
    settings, language = session.settings, session.profile.language or ""
    if settings.origin("COURSEBOT_LOCALE") or not (locale := names.edition_in(language)):
        return
    with contextlib.suppress(OSError):
        settings.cache_folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        (settings.cache_folder / f"offered-{locale}").touch(exist_ok=False)
        how = f"add --locale {locale}, or put COURSEBOT_LOCALE={locale} in .env"
        screen.err.say(f"Learn has an edition in {language}. For its titles and links, {how}.")
