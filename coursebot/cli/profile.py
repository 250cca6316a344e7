"""The profile commands."""

import contextlib
from typing import Annotated

from typer import Argument, Context, Option, Typer

from coursebot.actions.exporting import export as write_export
from coursebot.actions.profile import ClearProfile, SaveFacts
from coursebot.chat.extract import extract_learner
from coursebot.cli import options
from coursebot.cli.terminal import Terminal, read_stdin
from coursebot.common.errors import CoursebotError, UsageError
from coursebot.common.json_values import Json
from coursebot.learner.profile.finished import Entry, Finished, finished_training, passed_exams
from coursebot.learner.profile.profile import FACTS, Profile
from coursebot.learner.tracking.change import NOTHING_CHANGED
from coursebot.learner.tracking.tracker import Tracker
from coursebot.ui.importing import import_from
from coursebot.ui.reports import show_fields
from coursebot.ui.screen import Stream

profile = Typer(
    name="profile",
    help="Show or change what coursebot knows about you.",
    rich_markup_mode=None,
    add_completion=False,
)


@profile.command()
def show(
    ctx: Context,
    export: Annotated[
        str | None, Option(metavar="FILE", help="Write what you have finished as .csv or .md.")
    ] = None,
    as_json: options.AsJson = False,
) -> None:
    """Show the profile."""
    terminal = Terminal(ctx, as_json=as_json)
    stored = _tracker(terminal).profile
    written = ""
    if export:
        record = Finished(_finished(terminal, stored), passed_exams(stored))
        written = write_export(terminal.session(offline=True), record, export).message
    _present(terminal, stored)
    terminal.report(written)


@profile.command("set")
def set_facts(
    ctx: Context,
    role: options.Role = None,
    level: options.LevelName = None,
    language: Annotated[str | None, Option(help="The answers' language, such as German.")] = None,
    goal: Annotated[str | None, Option(help="What you are working towards.")] = None,
    as_json: options.AsJson = False,
) -> None:
    """Set some facts. An empty value ("") removes one."""
    terminal = Terminal(ctx, as_json=as_json)
    facts = {"role": role, "level": level, "language": language, "goal": goal}
    given = {name: value for name, value in facts.items() if value is not None}
    if not given:
        hint = "Give --role, --level, --language or --goal."
        raise UsageError("There is nothing to set.", hint=hint)
    session = terminal.session(offline=True)
    before = session.tracker.profile
    terminal.perform(SaveFacts(facts=given), session)
    _present(terminal, session.tracker.profile)
    if session.tracker.profile == before:
        terminal.report(NOTHING_CHANGED)


@profile.command()
def extract(
    ctx: Context,
    text: Annotated[list[str], Argument(help='A description of a learner, or "-" for stdin.')],
    save: Annotated[bool, Option("--save", help="Keep role, level, language and goal.")] = False,
    provider: options.Provider = None,
    model: options.ModelName = None,
    api: options.Api = None,
    as_json: options.AsJson = False,
) -> None:
    """Have the model turn a description into typed facts."""
    terminal = Terminal(ctx, as_json=as_json, provider=provider, model=model, api=api)
    screen = terminal.screen
    if text == ["-"]:
        terminal.require_stdin()
        description = read_stdin()
    else:
        description = " ".join(text)
    if save:
        _tracker(terminal).store.profile()  # a damaged profile should fail before the request
    screen.wait("Asking the model")
    learner = extract_learner(description, terminal.settings, screen.notice)
    if save:
        facts = learner.model_dump(include=set(FACTS), exclude_none=True)
        saved = terminal.perform(SaveFacts(facts=facts), terminal.session(offline=True))
        terminal.report(saved.to_json()["message"])
    terminal.show_json(learner.model_dump(), show_fields)


@profile.command("import")
def import_history(
    ctx: Context,
    source: Annotated[str, Argument(help='A share link, a file, or "-" for stdin.')],
    take: Annotated[
        str | None,
        Option(metavar="WHICH", help="The finished entries: all, none, ticked, or their mark."),
    ] = None,
    locale: options.Locale = None,
    refresh: options.Refresh = False,
    offline: options.Offline = False,
    as_json: options.AsJson = False,
) -> None:
    """Add finished training and passed exams.

    Your Learn transcript (its share link, read through an unofficial address, or a saved reply)
    and coursebot's own CSV exports are recorded at once. In any other file, coursebot finds the
    titles, links and exam codes, and asks which of them you have finished. A tick or
    another mark never records an exam.

    \b
    coursebot profile import checklist.md --take ticked
    coursebot profile import training.csv --take Completed
    """
    terminal = Terminal(ctx, as_json=as_json, locale=locale)
    if source == "-":
        terminal.require_stdin()
    with terminal.session(refresh=refresh, offline=offline) as session:
        terminal.tell_the_model(import_from(source, take, terminal.screen, session))


@profile.command()
def clear(
    ctx: Context,
    yes: options.Yes = False,
    as_json: options.AsJson = False,
) -> None:
    """Forget everything in the profile. No copy is kept, so this cannot be undone."""
    terminal = Terminal(ctx, as_json=as_json)
    question = "Forget your profile and all that you have finished? This cannot be undone."
    session = terminal.session(offline=True)
    if terminal.agrees(question, "Clearing the profile", yes=yes):
        terminal.report(ClearProfile().run(session).message)
    _present(terminal, session.tracker.profile)


def _tracker(terminal: Terminal) -> Tracker:
    return terminal.session(offline=True).tracker


def _present(terminal: Terminal, profile: Profile) -> None:
    def with_titles(out: Stream, fields: Json) -> None:
        entries = _finished(terminal, profile)
        titles = [
            f"{entry.title} ({entry.date})" if entry.date else entry.title for entry in entries
        ]
        show_fields(out, fields | {"completed": titles})

    terminal.show_json(profile.to_json(), with_titles)


def _finished(terminal: Terminal, profile: Profile) -> list[Entry]:
    """Return the finished items. Titles come from the cache and the plan, with no download."""
    index = None
    saved = None
    with contextlib.suppress(CoursebotError):  # the profile is shown whatever the catalog's state
        if profile.finished:
            session = terminal.session(offline=True)
            saved = session.tracker.plan_if_readable()
            index = session.catalog.real_index(may_download=False)
    return finished_training(profile, index, saved.items if saved else [])
