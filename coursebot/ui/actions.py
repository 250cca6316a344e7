"""What the commands and the REPL's slash commands both do."""

from collections.abc import Sequence

from coursebot.advisor.session import Session
from coursebot.catalog.items import Link
from coursebot.common.errors import CoursebotError, UsageError
from coursebot.learner.exams.exam import TAKE_THE_ASSESSMENT
from coursebot.learner.planning.plan import Plan
from coursebot.ui import views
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


def mark_done(
    session: Session, words: Sequence[str], command: str, *, undo: bool
) -> list[str | Link]:
    """Returns the lines for the learner. `command` is how they have just written "done"."""
    titles = session.mark_done(words, undo=undo)
    lines: list[str | Link] = [f"{'Not finished' if undo else 'Finished'}: {t}" for t in titles]
    try:
        progress = session.tracker.progress(check_catalog=False)
    except CoursebotError as error:
        return [*lines, error.message]
    if progress.goal is None:
        return lines
    lines.append(f"{progress.goal}: {progress.summary}.")
    for item in progress.next[:1]:  # its number would change with the next `status`
        lines += [
            Link(title=f"Next: {item.title}", url=item.url),
            f"When you finish it: {command} next",
        ]
    if progress.practice_url:
        lines.append(Link(title=TAKE_THE_ASSESSMENT, url=progress.practice_url))
    return lines


def say_lines(out: Stream, lines: Sequence[str | Link]) -> None:
    for line in lines:
        out.say(line.title if isinstance(line, Link) else line)
        if isinstance(line, Link):
            out.link(line.url)


def save_plan(screen: Screen, session: Session, plan: Plan | None, *, yes: bool) -> str:
    if not (plan and plan.weeks):
        raise UsageError(
            "There is no plan to save.", hint="Make a plan that has something in it first."
        )
    session.tracker.save_plan(
        plan, lambda why: yes or (screen.can_ask and screen.confirm(f"{why} Replace it?"))
    )
    return "Saved the plan. See your progress with coursebot status."
