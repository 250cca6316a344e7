"""The command that adds a learner's history to the profile."""

import io
import re
import sys
from typing import Annotated

from typer import Argument, Context

from coursebot.advisor.tracking import full_catalog
from coursebot.cli import options
from coursebot.cli.terminal import Terminal
from coursebot.common.errors import UsageError
from coursebot.common.files import decode_text, expand_home
from coursebot.common.json_values import Json
from coursebot.common.notices import Warned
from coursebot.common.secrets import SHARE_LINK
from coursebot.common.text import count, shorten
from coursebot.config.endpoints import site_url
from coursebot.learner.achievements import (
    MAX_BYTES,
    USE_A_LIST,
    fetch_transcript,
    read_achievements,
    transcript_in,
)
from coursebot.learner.profile import Profile
from coursebot.ui.screen import Stream

_UNMATCHED_SHOWN = 20


def import_history(
    ctx: Context,
    source: Annotated[str, Argument(help='A share link, a file, or "-" for stdin.')],
    locale: options.Locale = None,
    refresh: options.Refresh = False,
    offline: options.Offline = False,
    as_json: options.AsJson = False,
) -> None:
    """Add finished training and passed exams.

    SOURCE is your Learn transcript's share link (read through an unofficial address), a saved
    reply of it, or a list with one title, URL or exam code on each line.
    """
    terminal = Terminal(ctx, as_json, locale=locale)
    with terminal.session(refresh, offline) as session:
        before = set(session.saved_profile.finished)
        is_link = re.match(r"(?i)\W?(https?://|learn\.microsoft\.com/)", source)
        text = source if is_link else _read(source)
        if is_link or (len(text.split()) == 1 and SHARE_LINK.search(text)):
            transcript: Json | None = _fetch(text, terminal, offline)
        else:
            transcript = transcript_in(text)
        if not text.strip():
            terminal.screen.notice(Warned("The list is empty, so nothing is imported."))
        history = read_achievements(transcript or text, full_catalog(session))

        def add(profile: Profile) -> Profile:
            passed = list(dict.fromkeys(profile.passed + history.exams))
            return profile.with_done(*history.records.values()).changed({"passed": passed})

        session.change_profile(add)
        added = len(history.records.keys() - before)
        report = {"added": added, "already": len(history.records) - added}
        others = {"unmatched": history.unmatched, "passed": list(dict.fromkeys(history.exams))}
        terminal.show_json(report | others, _show)


def _read(source: str) -> str:
    try:
        if source != "-":
            with expand_home(source).open("rb") as file:
                content = file.read(MAX_BYTES + 1)
        elif isinstance(sys.stdin, io.TextIOWrapper):
            content = sys.stdin.buffer.read(MAX_BYTES + 1)
        else:
            content = sys.stdin.read(MAX_BYTES + 1).encode()
        if len(content) > MAX_BYTES:
            raise UsageError("The file is over the limit of 20 MB.", hint=USE_A_LIST)
        return decode_text(content)
    except OSError as error:
        message = f"Cannot read {shorten(source, 200)}: {error.strerror}."
        raise UsageError(message, hint="Name a text file, or give a share link.") from None


def _fetch(link: str, terminal: Terminal, offline: bool) -> Json:
    if not (share := SHARE_LINK.search(link)):
        hint = f"On your Learn profile, open Transcript and make a share link. {USE_A_LIST}"
        raise UsageError("That is not a transcript's share link: it has no id.", hint=hint)
    if offline or not (site := site_url(terminal.settings, for_secret=True)):
        hint = f"Drop --offline, or with a saved catalog set COURSEBOT_SITE_URL. {USE_A_LIST}"
        raise UsageError("A share link cannot be fetched here.", hint=hint)
    terminal.screen.err.say("Reading the transcript through an unofficial address of Learn.", "dim")
    return fetch_transcript(share[1], site, terminal.settings.timeout)


def _show(out: Stream, report: Json) -> None:
    added = count(report["added"], "finished item")
    out.say(f"Added {added}. Already in your profile: {report['already']:,}.")
    if report["passed"]:
        out.say(f"Passed exams: {', '.join(report['passed'])}")
    if unmatched := report["unmatched"]:
        out.say(f"Not in the catalog, or not the name of one item ({len(unmatched):,}):", "yellow")
    for text in unmatched[:_UNMATCHED_SHOWN] if out.is_terminal else unmatched:
        out.say(text, lead="- ")
    if out.is_terminal and len(unmatched) > _UNMATCHED_SHOWN:
        out.say(f"... and {len(unmatched) - _UNMATCHED_SHOWN:,} more. --json lists all.", "dim")
