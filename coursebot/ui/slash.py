"""The REPL's slash commands. None of them sends a request to the model."""

import re
import sys
from collections.abc import Callable
from pathlib import Path

from coursebot.advisor.advisor import Advisor
from coursebot.advisor.rules.context import context_of
from coursebot.advisor.rules.planning import plan_arguments
from coursebot.advisor.tools import MakeStudyPlan
from coursebot.catalog.careers import all_careers
from coursebot.common.errors import UsageError
from coursebot.common.results import Result
from coursebot.learner.planning.plan import Plan
from coursebot.learner.tracking.progress import Progress
from coursebot.ranking.search import SearchResult
from coursebot.ui import actions
from coursebot.ui.exporting import TABLES, write_export
from coursebot.ui.rating import rate_skills, record_scores
from coursebot.ui.reports import show_fields
from coursebot.ui.screen import Screen
from coursebot.ui.trace import Trace
from coursebot.ui.views import Viewed, show_list

COMMANDS = {
    "/info N": "Look inside item N of the last list. The number alone does the same",
    "/open N": "Open it in your browser",
    "/more": "The next five results",
    "/list": "The last numbered list, or all of the last plan",
    "/plan N": "Make a study plan for an item, an exam, a job or a topic",
    "/careers": "The jobs that you can train for",
    "/save": "Keep the last plan",
    "/status": "Your progress on the saved plan",
    "/ready": "How far you are with an exam's skills. Add its code, --rate or --score 62",
    "/done N...": "Mark items as finished. /done next marks the saved plan's next one",
    "/undo N...": "Take that back",
    "/export FILE": "Write the last results or plan: .md, .csv, or .ics for a plan",
    "/quiet": "Show only the answer, or the call and result too",
    "/full": "Fold nothing, or fold again",
    "/trace": "Show or hide each step of the round trip",
    "/new": "Start a new conversation",
    "/help": "Show this list",
    "/quit": "Leave (or Ctrl-D). Ctrl-C cancels a turn",
}
NAMES = [usage.split()[0] for usage in COMMANDS]
_NEED_AN_ARGUMENT = ("/info", "/open", "/done", "/undo", "/export")


class SlashCommands:
    """Each command is the method of its name."""

    def __init__(self, advisor: Advisor, screen: Screen, trace: Trace) -> None:
        self._advisor, self._session = advisor, advisor.session
        self._screen, self._trace = screen, trace
        self._out = screen.aside

    def run(self, line: str) -> None:
        name, _, argument = " ".join(line.split(maxsplit=1)).partition(" ")
        name, argument = name.lower(), argument.strip().strip("\"'")
        if name not in NAMES:
            raise UsageError(f"There is no command {name[:40]}.", hint=f"Use {', '.join(NAMES)}.")
        if name in _NEED_AN_ARGUMENT and not argument:
            usage = next(usage for usage in COMMANDS if usage.startswith(name))
            raise UsageError(f"{name} is not a whole command.", hint=f"Use {usage}")
        command: Callable[[str], str | None] = getattr(self, f"_{name[1:]}_command")
        with self._session:
            if reply := command(argument):
                self._out.say(reply)

    def _show(self, result: Viewed) -> None:
        actions.show(self._out, self._session, result, is_short=not self._screen.full)

    def _info_command(self, ref: str) -> None:
        self._show(self._session.details(ref))

    def _open_command(self, ref: str) -> str:
        item = self._session.item(ref)
        actions.open_page(item.url)
        return f"Opened: {item.title}"

    def _more_command(self, _: str) -> None:
        self._show(self._session.more())

    def _list_command(self, _: str) -> str | None:
        last_list, plan = self._session.last_list, self._session.memory.latest(Plan)
        if plan and [item.uid for item in plan.numbered()] == [
            i and i.uid for i in last_list.items
        ]:
            actions.show(self._out, self._session, plan)
            return None
        show_list(self._out, last_list.items)
        last_list.replace(last_list.items, range(1, len(last_list.items) + 1))
        return None if last_list.items else "There is no list yet."

    def _careers_command(self, _: str) -> None:
        self._show(all_careers())

    def _plan_command(self, text: str) -> None:
        tool = MakeStudyPlan.from_user(**plan_arguments(text, context_of(self._session)))
        self._show(self._session.plan(tool.as_request()))

    def _save_command(self, option: str) -> str:
        yes = option.lower() in ("--yes", "-y", "yes")
        return actions.save_plan(
            self._screen, self._session, self._session.memory.latest(Plan), yes=yes
        )

    def _status_command(self, _: str) -> None:
        self._show(self._session.progress())

    def _ready_command(self, text: str) -> None:
        exam, *scores = (
            part.strip(" \"'") for part in re.split("--score[ =]?", text.replace("--rate", ""))
        )
        result = self._session.readiness(exam)
        if "--rate" in text and not sys.stdin.isatty():
            hint = f"Use: coursebot ready {result.code} --rate"
            raise UsageError("In a piped conversation, the lines are turns.", hint=hint)
        if scores:
            result = record_scores(self._screen, self._session, result, scores)
        if "--rate" in text:
            result = rate_skills(self._screen, self._session, result)
        self._show(result)

    def _done_command(self, refs: str, undo: bool = False) -> None:
        has_quoted_titles = '"' in refs
        words = re.split(r'"\s+"', refs) if has_quoted_titles else refs.split()
        actions.say_lines(self._out, actions.mark_done(self._session, words, "/done", undo=undo))

    def _undo_command(self, refs: str) -> None:
        self._done_command(refs, undo=True)

    def _export_command(self, name: str) -> str:
        memory, path = self._session.memory, Path(name)
        result = memory.latest(Plan, Progress, SearchResult)
        if path.suffix.lower() not in TABLES:
            result = memory.latest(Plan, Progress) or result
        if isinstance(result, Progress) and (saved := self._session.tracker.plan_file.read()):
            result = Plan.of(saved, saved.warnings)
        if not isinstance(result, Plan | SearchResult):
            hint = "Search, or ask for a study plan, first."
            raise UsageError("There is no result and no plan to export.", hint=hint)
        return write_export(self._screen, self._session, result, name)

    def _quiet_command(self, _: str) -> str:
        self._screen.quiet = not self._screen.quiet
        return f"Quiet is {'on' if self._screen.quiet else 'off'}."

    def _full_command(self, _: str) -> str:
        self._screen.full = not self._screen.full
        last = self._session.memory.latest(Result)
        if self._screen.full and last and self._out.is_terminal:
            self._out.heading("The last result")
            self._out.json(last.to_json())
        return f"Full is {'on' if self._screen.full else 'off'}."

    def _trace_command(self, _: str) -> str:
        self._trace.shown = not self._trace.shown
        return f"Trace is {'on' if self._trace.shown else 'off'}."

    def _new_command(self, _: str) -> str:
        self._advisor.reset()
        return "Started a new conversation."

    def _help_command(self, _: str) -> None:
        show_fields(self._out, COMMANDS)
