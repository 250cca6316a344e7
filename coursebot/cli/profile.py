"""The profile commands."""

import contextlib
import sys
from typing import Annotated

from typer import Argument, Option, Typer

from coursebot.advisor.extract import extract_learner
from coursebot.cli.terminal import (
    CATALOG,
    MODEL,
    Level,
    Role,
    Terminal,
    Undo,
    Yes,
    read_stdin,
    shared_options,
)
from coursebot.common.errors import CoursebotError, UsageError
from coursebot.common.text import Json
from coursebot.config.settings import Settings
from coursebot.learner.profile import FACTS, Profile, ProfileFile
from coursebot.ui.reports import show_fields
from coursebot.ui.screen import Stream

profile = Typer(help="Show or change what coursebot knows about you.", rich_markup_mode=None)
app = Typer(rich_markup_mode=None)
app.add_typer(profile, name="profile")


@profile.command()
@shared_options()
def show(terminal: Terminal) -> None:
    """Show the profile."""
    _present(terminal, _file().load())


@profile.command("set")
@shared_options()
def set_facts(
    terminal: Terminal,
    role: Role = None,
    level: Level = None,
    language: Annotated[str | None, Option(help="The answers' language, such as German.")] = None,
    goal: Annotated[str | None, Option(help="What you are working towards.")] = None,
) -> None:
    """Set some facts. An empty value ("") removes one."""
    facts = {"role": role, "level": level, "language": language, "goal": goal}
    if not (given := {name: value for name, value in facts.items() if value is not None}):
        hint = "Give --role, --level, --language or --goal."
        raise UsageError("There is nothing to set.", hint=hint)
    _present(terminal, _file().update(lambda old: old.changed(given)))


@profile.command()
@shared_options(*MODEL)
def extract(
    terminal: Terminal,
    text: Annotated[list[str], Argument(help='A description of a learner, or "-" for stdin.')],
    save: Annotated[bool, Option("--save", help="Keep role, level, language and goal.")] = False,
) -> None:
    """Have the model turn a description into typed facts."""
    screen = terminal.screen
    description = read_stdin() if text == ["-"] else " ".join(text)
    if save:
        _file().load()  # a damaged profile should fail before the request is paid for
    screen.wait("Asking the model")
    learner = extract_learner(description, terminal.settings(), screen.notice)
    if save:
        facts = learner.model_dump(include=set(FACTS), exclude_none=True)
        _file().update(lambda old: old.changed(facts))
        screen.err.say(f"Saved to the profile: {', '.join(facts) or 'nothing'}.")
    terminal.show_json(learner.model_dump(), show_fields)


@profile.command()
@shared_options(*CATALOG)
def done(
    terminal: Terminal,
    ref: Annotated[list[str], Argument(help="A module's or path's number, uid, URL or title.")],
    undo: Undo = False,
) -> None:
    """Mark a module or a whole path finished."""
    terminal.mark_done(ref, undo=undo)


@profile.command()
@shared_options()
def clear(
    terminal: Terminal,
    yes: Yes = False,
) -> None:
    """Forget everything in the profile."""
    if not (yes or sys.stdin.isatty()):
        raise UsageError("Clearing the profile needs your consent.", hint="Add --yes.")
    agreed = yes or terminal.screen.confirm("Forget your profile and all that you have finished?")
    _present(terminal, _file().update(lambda _: Profile()) if agreed else _file().load())


def _file() -> ProfileFile:
    return ProfileFile(Settings().data_folder)


def _present(terminal: Terminal, profile: Profile) -> None:
    def with_titles(out: Stream, fields: Json) -> None:
        show_fields(out, fields | {"completed": _titles(terminal, profile.finished)})

    terminal.show_json(profile.to_json(), with_titles)


def _titles(terminal: Terminal, uids: list[str]) -> list[str]:
    """From the cache, with no download. An item that is not there keeps its uid."""
    index = None
    with contextlib.suppress(CoursebotError):  # the profile is shown whatever the catalog's state
        index = terminal.session().library.real_index(may_download=False) if uids else None
    return [record.title if index and (record := index.get(uid)) else uid for uid in uids]
