"""The actions that write a result to a file."""

from pydantic import Field

from coursebot.actions.action import Action, Message
from coursebot.actions.session import Session
from coursebot.common.arguments import Words
from coursebot.common.errors import UsageError
from coursebot.common.files import expand_home
from coursebot.export.files import MakeRoom, export_suffix, write_export
from coursebot.export.tables import Exported
from coursebot.learner.planning.plan import Plan
from coursebot.learner.tracking.progress import Progress
from coursebot.search.results import SearchResult


class ExportPlan(Action):
    """Write the plan to a file."""

    file: Words = Field(description="NAME.ics, .md or .csv")

    def ask_first(self, context: Session) -> str:
        export_suffix(self.file, context.settings, of_plan=True)
        path = expand_home(self.file).absolute()
        in_place = ", in place of the file that is there" if path.exists() else ""
        return f"Write the plan for {_plan_in_view(context).goal} to {path}{in_place}?"

    def run(self, context: Session) -> Message:
        return export(context, _plan_in_view(context), self.file, may_ask=False)


class ExportLastResult(Action):
    """Write the last search or plan to a file. Only a plan can be a calendar."""

    file: Words

    def run(self, context: Session) -> Message:
        last = context.memory.latest(Plan, Progress, SearchResult)
        if isinstance(last, SearchResult) and not self.file.lower().endswith(".ics"):
            return export(context, last, self.file)
        return export(context, _plan_in_view(context), self.file)


def export(session: Session, result: Exported, name: str, *, may_ask: bool = True) -> Message:
    """Write a result. Without `may_ask`, a file that is in the way is kept as a copy."""
    finished = session.tracker.finished_in(result.saved) if isinstance(result, Plan) else set()
    make_room = MakeRoom(session.catalog.notify, session.settings.confirm if may_ask else None)
    return Message(message=write_export(result, name, finished, session.settings, make_room))


def _plan_in_view(session: Session) -> Plan:
    last = session.memory.latest(Plan, Progress)
    if isinstance(last, Plan):
        return last
    if saved := session.tracker.plan:
        return Plan.of(saved, saved.warnings)
    hint = "Search, or ask for a study plan, first. Only a plan can be a calendar."
    raise UsageError("There is no result and no plan for that file.", hint=hint)
