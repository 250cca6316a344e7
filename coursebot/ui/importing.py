"""Importing a learner's history: reading it, asking what is finished, and the report."""

import io
import re
import sys

from coursebot.actions.profile import ImportHistory
from coursebot.actions.session import Session
from coursebot.common.dates import FIRST_YEAR
from coursebot.common.errors import UsageError
from coursebot.common.files import decode_text, expand_home
from coursebot.common.json_values import Json
from coursebot.common.notices import Warned, Working
from coursebot.common.secrets import SHARE_LINK
from coursebot.common.text import count, shorten
from coursebot.config.endpoints import site_url
from coursebot.learner.importing.any_list import read_any_list
from coursebot.learner.importing.candidates import (
    Candidate,
    FileContents,
    UnusedDate,
    exam_days,
    plain,
)
from coursebot.learner.importing.own_export import note_exported_passes, read_own_export
from coursebot.learner.importing.recognition import Recogniser
from coursebot.learner.importing.rows import rows_of
from coursebot.learner.importing.transcript import (
    MAX_BYTES,
    USE_A_LIST,
    fetch_transcript,
    read_transcript,
    transcript_in,
)
from coursebot.learner.profile.profile import Profile
from coursebot.learner.tracking.change import NOTHING_CHANGED
from coursebot.ui.picking import WHOLE_MARK, pick, show_candidates
from coursebot.ui.screen import Screen, Stream

_MOST_SHOWN = 20


def import_from(source: str, take: str | None, screen: Screen, session: Session) -> Json:
    """Import a file or a transcript, and report on it.

    Return only counts and exam codes, so that no line of the file can reach a model.
    """
    finished_before = set(session.tracker.profile.finished)
    found = _find(source, screen, session)
    taken = _choose(found, take, screen)
    titles = {each.key: each.title for each in taken if not each.code}
    added = [title for uid, title in titles.items() if uid not in finished_before]
    passed = list(dict.fromkeys(each.code for each in taken if each.code))

    profile_before = session.tracker.profile
    ImportHistory(taken=taken).perform(session)
    has_changed = session.tracker.profile != profile_before

    recorded = {*titles, *passed}
    left = [each for each in found.candidates if each.key not in recorded]
    counts = {"added": len(added), "already": len(titles) - len(added), "passed": passed}
    report = counts | {
        "unmatched": found.unmatched,
        "unfinished": list(dict.fromkeys(each.code or each.title for each in left)),
        "other_lines": found.other_lines,
    }
    if take is not None or not found.is_trusted:
        report["candidates"] = [each.to_json() for each in found.candidates]
    listed = found.candidates if take and not found.named_by(take) else []
    if screen.as_json:
        screen.emit(report)
    else:
        _show(screen.out, report, added, listed)
    if listed and take and plain(take) not in ("none", "ticked"):
        screen.err.say(f"No entry has that mark. {WHOLE_MARK}")

    aside = screen.aside
    _show_exams_left(aside, found, session.tracker.profile)
    _show_unused_dates(aside, found.unused_dates)
    _show_contradicted_days(aside, taken, session.tracker.profile)
    if not has_changed:
        # NOTHING_CHANGED says that all was recorded before, which is untrue of entries left out.
        screen.err.say(NOTHING_CHANGED if taken else "Nothing changed: no entry was recorded.")
    elif not screen.as_json:
        aside.say(f"To take this back: {aside.command('undo')}", "dim")
    return counts


def _find(source: str, screen: Screen, session: Session) -> FileContents:
    """Read the file or fetch the transcript, and return the entries that it holds."""
    is_link = re.match(r"(?i)\W?(https?://|learn\.microsoft\.com/)", source)
    text = source if is_link else _read(source)
    notify = screen.notice
    is_one_word = len(text.split(maxsplit=1)) == 1
    if is_link or (is_one_word and SHARE_LINK.search(text[:2000])):
        transcript: Json | None = _fetch(text, screen, session)
    else:
        transcript = transcript_in(text)
    if not text.strip():
        notify(Warned("The list is empty, so nothing is imported."))
    rows = [] if transcript else list(rows_of(text))
    recogniser = Recogniser(session.tracker.full_catalog())
    try:
        if transcript:
            return read_transcript(transcript, recogniser)
        if own_export := read_own_export(rows, recogniser):
            return own_export
        found = read_any_list(
            rows, recogniser, lambda done: notify(Working("Reading the list", done, len(text)))
        )
        note_exported_passes(rows, found)
        return found
    finally:
        notify(Working(None))


def _choose(found: FileContents, take: str | None, screen: Screen) -> list[Candidate]:
    """Return the entries to record. Ask the learner if neither --take nor the file says."""
    if take is not None or found.is_trusted or not found.candidates:
        return found.taken_by("ticked" if take is None else take)
    if screen.can_ask:
        return pick(screen, found)
    number = len(found.candidates)
    ticked = len(found.named_by("ticked"))
    noun = "entry" if number == 1 else "entries"
    entries = f"{number:,} {noun} ({ticked:,} ticked)"
    message = f"The file has {entries}, and only you know which are finished. Nothing was recorded."
    hint = "Add --take all, --take ticked, or --take TEXT for their mark. --take none lists them."
    raise UsageError(message, hint=hint)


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


def _fetch(link: str, screen: Screen, session: Session) -> Json:
    share = SHARE_LINK.search(link)
    if not share:
        hint = f"On your Learn profile, open Transcript and make a share link. {USE_A_LIST}"
        raise UsageError("That is not a transcript's share link: it has no id.", hint=hint)
    site = None if session.catalog.is_offline else site_url(session.settings, for_secret=True)
    if not site:
        hint = f"Drop --offline, or with a saved catalog set COURSEBOT_SITE_URL. {USE_A_LIST}"
        raise UsageError("A share link cannot be fetched here.", hint=hint)
    screen.err.say("Reading the transcript through an unofficial address of Learn.", "dim")
    return fetch_transcript(share[1], site, session.settings.timeout)


def _show(out: Stream, report: Json, added: list[str], listed: list[Candidate]) -> None:
    show_candidates(out, listed)
    already = f"Already in your profile: {report['already']:,}."
    out.say(f"Added {count(len(added), 'finished item')}. {already}")
    _show_list(out, added)
    if report["passed"]:
        out.say(f"Passed exams: {', '.join(report['passed'])}")
    if unfinished := report["unfinished"]:
        out.say(f"Found, but not recorded: {len(unfinished):,}.")
    if unmatched := report["unmatched"]:
        out.say(f"Not in the catalog, or not the name of one item ({len(unmatched):,}):", "yellow")
        _show_list(out, unmatched)
    if numbers := report["other_lines"]:
        some = shorten(", ".join(map(str, numbers[: _MOST_SHOWN * 2])), 60)
        out.say(f"No title, link or exam was found in {count(len(numbers), 'line')}: {some}", "dim")


def _show_exams_left(out: Stream, found: FileContents, profile: Profile) -> None:
    codes = dict.fromkeys(each.code for each in found.candidates if each.code)
    left = [code for code in codes if code not in profile.passed]
    if left:
        out.say("Exams that were not recorded. If you have passed one, run:", "yellow")
        _show_list(out, [out.command(f"done {code}") for code in left])


def _show_unused_dates(out: Stream, dates: list[UnusedDate]) -> None:
    if dates:
        fix = "Write them as year-month-day, and import the file again."
        out.say(f"Dates that were not recorded ({len(dates):,}). {fix}", "yellow")
        _show_list(
            out, [f'line {each.line_number}: "{each.text}" {_why_unused(each)}' for each in dates]
        )


def _why_unused(unused: UnusedDate) -> str:
    match unused.days:
        case []:
            return "cannot be read as a day"
        case [day]:
            return f"is before {FIRST_YEAR}" if day.year < FIRST_YEAR else "is in the future"
    return f"could be {' or '.join(map(str, unused.days))}"


def _show_contradicted_days(out: Stream, taken: list[Candidate], profile: Profile) -> None:
    days = [(code, day) for code, day in exam_days(taken) if day not in profile.days_of_exam(code)]
    if days:
        cause = "These days were not recorded, as they do not fit the exam's other days."
        out.say(f"{cause} If one is right, run:", "yellow")
        _show_list(out, [out.command(f"done {code} --date {day}") for code, day in days])


def _show_list(out: Stream, texts: list[str]) -> None:
    shown = texts[:_MOST_SHOWN] if out.is_terminal else texts
    for text in shown:
        out.say(text, lead="- ")
    if len(texts) > len(shown):
        out.say(f"... and {len(texts) - len(shown):,} more.", "dim")
