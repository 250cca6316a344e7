"""The command that adds a learner's history to the profile."""

import io
import re
import sys
from typing import Annotated

from typer import Argument, Context

from coursebot.cli import options
from coursebot.cli.terminal import Terminal
from coursebot.common.errors import UsageError
from coursebot.common.files import decode_text, expand_home
from coursebot.common.json_values import Json
from coursebot.common.notices import Warned, Working
from coursebot.common.secrets import SHARE_LINK
from coursebot.common.text import count, shorten
from coursebot.config.endpoints import site_url
from coursebot.learner.importing.achievements import (
    MAX_BYTES,
    USE_A_LIST,
    fetch_transcript,
    read_achievements,
    transcript_in,
)
from coursebot.learner.profile.profile import Profile
from coursebot.ui.screen import Stream

_MOST_SHOWN = 20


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
    reply of it, or a list of titles, URLs or exam codes. In a checklist or a table, only what is
    marked as finished is added.
    """
    terminal = Terminal(ctx, as_json, locale=locale)
    with terminal.session(refresh, offline) as session:
        before = set(session.tracker.profile.finished)
        is_link = re.match(r"(?i)\W?(https?://|learn\.microsoft\.com/)", source)
        text = source if is_link else _read(source)
        if is_link or (len(text.split()) == 1 and SHARE_LINK.search(text)):
            transcript: Json | None = _fetch(text, terminal, offline)
        else:
            transcript = transcript_in(text)
        if not text.strip():
            terminal.screen.notice(Warned("The list is empty, so nothing is imported."))
        index = session.tracker.full_catalog()
        history = read_achievements(transcript or text, index, terminal.screen.notice)
        terminal.screen.notice(Working(None))

        def add(profile: Profile) -> Profile:
            profile = profile.with_done(history.records.values(), history.days)
            return profile.with_passed(history.exams, history.days)

        session.tracker.change_profile(add)
        added = [record.title for uid, record in history.records.items() if uid not in before]
        report = {
            "added": len(added),
            "already": len(history.records) - len(added),
            "unmatched": history.unmatched,
            "unfinished": history.unfinished,
            "passed": history.exams,
        }
        terminal.show_json(report, lambda out, _: _show(out, report, added))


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


def _show(out: Stream, report: Json, added: list[str]) -> None:
    already = f"Already in your profile: {report['already']:,}."
    out.say(f"Added {count(len(added), 'finished item')}. {already}")
    _show_list(out, added)
    if report["passed"]:
        out.say(f"Passed exams: {', '.join(report['passed'])}")
    if added or report["passed"]:
        out.say("To take one back: coursebot done --undo TITLE (or an exam's code)", "dim")
    if unfinished := report["unfinished"]:
        out.say(f"Not marked as finished, so not added ({len(unfinished):,}):", "yellow")
        _show_list(out, unfinished)
        out.say('To add one, write "done" or "passed" after it, and import the file again.', "dim")
    if unmatched := report["unmatched"]:
        out.say(f"Not in the catalog, or not the name of one item ({len(unmatched):,}):", "yellow")
        _show_list(out, unmatched)


def _show_list(out: Stream, texts: list[str]) -> None:
    shown = texts[:_MOST_SHOWN] if out.is_terminal else texts
    for text in shown:
        out.say(text, lead="- ")
    if len(texts) > len(shown):
        out.say(f"... and {len(texts) - len(shown):,} more.", "dim")
