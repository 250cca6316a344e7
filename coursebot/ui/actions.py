"""What the commands and the REPL's slash commands both do."""

from collections.abc import Sequence

from coursebot.advisor import tracking
from coursebot.advisor.numbering import list_of
from coursebot.advisor.session import Session
from coursebot.common.errors import CoursebotError, UsageError
from coursebot.common.results import Result
from coursebot.learner.exam import TAKE_THE_ASSESSMENT
from coursebot.learner.plan import Plan
from coursebot.ui import views
from coursebot.ui.screen import Screen, Stream


def show(out: Stream, session: Session, result: Result) -> None:
    """Print a result. Its numbered list becomes the last one."""
    session.number(list_of(result))
    views.show(out, result, set(session.saved_profile.finished))


def open_page(url: str) -> None:
    import webbrowser

    try:
        opened = webbrowser.open(url)
    except (webbrowser.Error, ValueError):  # ValueError: BROWSER has an unclosed quote
        opened = False
    if not opened:
        hint = f"Set BROWSER to your browser's command, or open this yourself:\n{url}"
        raise CoursebotError("No browser could be started.", hint=hint)


def mark_done(session: Session, words: Sequence[str], *, undo: bool) -> list[str]:
    """Returns the lines for the learner."""
    titles = tracking.mark_done(session, words, undo=undo)
    lines = [f"{'Not finished' if undo else 'Finished'}: {title}" for title in titles]
    try:
        progress = tracking.progress(session, check_catalog=False)
    except CoursebotError as error:
        return [*lines, error.message]
    if progress.goal is None:
        return lines
    lines.append(f"{progress.goal}: {progress.summary}.")
    for item in progress.next[:1]:
        number = session.last_list.number_of(item.uid)
        lines += [f"Next: {item.title}" + (f" [{number}]" if number else ""), item.url]
    if progress.practice_url:
        lines += [TAKE_THE_ASSESSMENT, progress.practice_url]
    return lines


def say_lines(out: Stream, lines: Sequence[str]) -> None:
    for line in lines:
        if line.startswith("https://"):
            out.link(line)
        else:
            out.say(line)


def save_plan(screen: Screen, session: Session, plan: Plan | None, *, yes: bool) -> str:
    if not (plan and plan.weeks):
        raise UsageError(
            "There is no plan to save.", hint="Make a plan that has something in it first."
        )
    tracking.save_plan(
        session, plan, lambda why: yes or (screen.can_ask and screen.confirm(f"{why} Replace it?"))
    )
    return "Saved the plan. See your progress with coursebot status."
