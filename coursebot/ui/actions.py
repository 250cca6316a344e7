"""What the commands and the REPL's slash commands both do."""

import re
from collections.abc import Sequence

from coursebot.advisor.last_list import is_number
from coursebot.advisor.numbering import list_of
from coursebot.advisor.session import Session
from coursebot.common.errors import CoursebotError, UsageError
from coursebot.common.results import Result
from coursebot.common.text import count
from coursebot.learner.plan import Plan
from coursebot.learner.saved_plan import SavedPlan
from coursebot.ui import results
from coursebot.ui.screen import Screen, Stream

_RANGE = re.compile(r"([0-9]{1,3})-([0-9]{1,3})")


def show(out: Stream, session: Session, result: Result) -> None:
    """Print a result. Its numbered list becomes the last one."""
    session.number(list_of(result))
    results.show(out, result, set(session.saved_profile.finished))


def open_page(url: str) -> None:
    import webbrowser

    try:
        opened = webbrowser.open(url)
    except (webbrowser.Error, ValueError):  # ValueError: BROWSER has an unclosed quote
        opened = False
    if not opened:
        hint = f"Set BROWSER to your browser's command, or open this yourself:\n{url}"
        raise CoursebotError("No browser could be started.", hint=hint)


def several_refs(words: Sequence[str]) -> list[str] | None:
    """The items in "1 3", "1,2", "2-4" or several URLs. None if the words are something else."""
    refs: list[str] = []
    for word in words:
        for part in [word] if "/" in word else re.split(r"[,\s]+", word.strip(" ,")):
            if (span := _RANGE.fullmatch(part)) and int(span[1]) <= int(span[2]):
                refs += map(str, range(int(span[1]), int(span[2]) + 1))
            elif is_number(part) or re.fullmatch(r"\S+\.\S+/\S+|\S+\.\S+\.\S+", part):
                refs.append(part)
            elif part:
                return None
    return refs


def mark_done(session: Session, words: Sequence[str], *, undo: bool) -> list[str]:
    """`words` are several numbers or URLs, or one title. Returns the lines for the learner."""
    titles = session.mark_done(several_refs(words) or [" ".join(words)], undo=undo)
    lines = [f"{'Not finished' if undo else 'Finished'}: {title}" for title in titles]
    try:
        progress = session.progress(check_catalog=False)
    except CoursebotError as error:
        return [*lines, error.message]
    if progress.goal is None:
        return lines
    lines.append(f"{progress.goal}: {progress.summary}.")
    for item in progress.next[:1]:
        uids = [listed.uid for listed in session.numbered]
        number = f" [{uids.index(item.uid) + 1}]" if item.uid in uids else ""
        lines += [f"Next: {item.title}{number}", item.url]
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
    finished = set(session.saved_profile.finished)
    agreed_to_replace = session.plan_file.read()
    if agreed_to_replace and not yes and (left := agreed_to_replace.unfinished(finished)):
        problem = (
            f"The saved plan, {agreed_to_replace.goal}, still has {count(len(left), 'item')} to do."
        )
        if not (screen.can_ask and screen.confirm(f"{problem} Replace it?")):
            raise UsageError(f"{problem} It was kept.", hint="To replace it, add --yes.")

    def replace(saved: SavedPlan | None) -> SavedPlan:
        if saved != agreed_to_replace and not yes:
            raise UsageError("Another coursebot has just saved a plan.", hint="Try again.")
        return SavedPlan.of(plan)

    session.plan_file.change(replace)
    return "Saved the plan. See your progress with coursebot status."
