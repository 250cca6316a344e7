"""The profile commands."""

import sys
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Context, Option, Typer

from coursebot.cli.options import (
    Api,
    AsJson,
    Level,
    Locale,
    Model,
    Offline,
    Provider,
    Refresh,
    Role,
)
from coursebot.common.errors import UsageError

if TYPE_CHECKING:
    from coursebot.learner.profile import Profile, ProfileFile

app = Typer(help="Show or change what coursebot knows about you.", rich_markup_mode=None)


@app.command()
def show(ctx: Context, as_json: AsJson = False) -> None:
    """Show the profile."""
    _present(ctx, _file().load())


@app.command("set")
def set_facts(
    ctx: Context,
    role: Role = None,
    level: Level = None,
    language: Annotated[str | None, Option(help="The answers' language, such as German.")] = None,
    goal: Annotated[str | None, Option(help="What you are working towards.")] = None,
    as_json: AsJson = False,
) -> None:
    """Set some facts. An empty value ("") removes one."""
    facts = {"role": role, "level": level, "language": language, "goal": goal}
    if not (given := {name: value for name, value in facts.items() if value is not None}):
        raise UsageError(
            "There is nothing to set.", hint="Give --role, --level, --language or --goal."
        )
    _present(ctx, _file().update(lambda profile: profile.changed(given)))


@app.command()
def extract(
    ctx: Context,
    text: Annotated[list[str], Argument(help='A description of a learner, or "-" for stdin.')],
    save: Annotated[
        bool, Option("--save", help="Keep its role, level, language and goal.")
    ] = False,
    provider: Provider = None,
    model: Model = None,
    api: Api = None,
    as_json: AsJson = False,
) -> None:
    """Have the model turn a description into typed facts."""
    from coursebot.advisor.extract import extract
    from coursebot.cli.terminal import present, read_stdin
    from coursebot.config.settings import Settings
    from coursebot.learner.profile import FACTS
    from coursebot.ui.results import show_fields

    screen = ctx.obj()
    description = read_stdin() if text == ["-"] else " ".join(text)
    if save:
        _file().load()  # a damaged profile should fail before the request is paid for
    screen.wait("Asking the model")
    learner = extract(description, Settings(provider=provider, model=model, api=api), screen.notice)
    if save:
        facts = learner.model_dump(include=set(FACTS), exclude_none=True)
        _file().update(lambda profile: profile.changed(facts))
        screen.err.say(f"Saved to the profile: {', '.join(facts) or 'nothing'}.")
    present(screen, learner.model_dump(), show_fields)


@app.command()
def done(
    ctx: Context,
    ref: Annotated[str, Argument(help="A module's or path's uid, URL or title (in quotes).")],
    undo: Annotated[bool, Option("--undo", help="Take the mark back.")] = False,
    as_json: AsJson = False,
    locale: Locale = None,
    refresh: Refresh = False,
    offline: Offline = False,
) -> None:
    """Mark a module or a whole path finished."""
    from coursebot.advisor.conversation import mark_done
    from coursebot.cli.terminal import catalog, present
    from coursebot.config.settings import Settings

    with catalog(ctx.obj(), Settings(locale=locale), refresh, offline) as context:
        outcome = mark_done(ref, context, undo=undo)
        present(ctx.obj(), context.saved.to_json(), lambda out, _: out.say(outcome))


@app.command()
def clear(
    ctx: Context,
    yes: Annotated[bool, Option("--yes", "-y", help="Do not ask first.")] = False,
    as_json: AsJson = False,
) -> None:
    """Forget everything in the profile."""
    from coursebot.learner.profile import Profile

    if not (yes or sys.stdin.isatty()):
        raise UsageError("Clearing the profile needs your consent.", hint="Add --yes.")
    agreed = yes or ctx.obj().confirm("Forget your profile and everything that you have finished?")
    _present(ctx, _file().update(lambda _: Profile()) if agreed else _file().load())


def _file() -> "ProfileFile":
    from coursebot.config.settings import Settings
    from coursebot.learner.profile import ProfileFile

    return ProfileFile(Settings().data_folder)


def _present(ctx: Context, profile: "Profile") -> None:
    from coursebot.cli.terminal import present
    from coursebot.ui.results import show_fields

    present(ctx.obj(), profile.to_json(), show_fields)
