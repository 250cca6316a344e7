"""Reading what a learner has already done: a transcript from Learn, or a list."""

import json
import re
import unicodedata
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field
from datetime import date

from coursebot.catalog.download import Download, ReplyKind
from coursebot.catalog.index import Index
from coursebot.catalog.records import Record
from coursebot.common.dates import FIRST_YEAR
from coursebot.common.errors import ServiceError, UsageError
from coursebot.common.json_values import Json
from coursebot.common.notices import Notify, Working
from coursebot.common.text import clean, one_line, shorten
from coursebot.learner.importing.recognition import Recogniser, Thing
from coursebot.learner.importing.verdicts import PERSONAL_LABEL, Verdict, is_personal, read_list

MAX_BYTES, MAX_LINES, MAX_OBJECTS = 20_000_000, 20_000, 100_000
USE_A_LIST = "Or put one title, URL or exam code on each line of a text file, and import that."
# Capital letters and digits, with three digits or more. A date and a course's code are not.
_CREDENTIAL_NUMBER = (
    r"(?<![\w/.-])(?!\d{4}-\d\d-|\d\d-\d\d-|[A-Z]{2}-\d{3})"
    r"(?=(?:[A-Za-f-]*\d){3})[A-Za-f\d][A-Za-f\d-]{6,}(?![\w/])"
)


@dataclass
class Achievements:
    records: dict[str, Record] = field(default_factory=dict)  # by uid
    exams: list[str] = field(default_factory=list)
    days: dict[str, date] = field(default_factory=dict)  # by uid or exam code, where known
    unfinished: list[str] = field(default_factory=list)  # titles and exam codes
    unmatched: list[str] = field(default_factory=list)


def fetch_transcript(share_id: str, site_url: str, timeout: float) -> Json:
    """The id is a secret, so no notice or error has the address."""
    wanted = ReplyKind("transcript", "application/json", MAX_BYTES)
    try:
        with closing(Download(site_url, timeout, lambda _: None, wanted)) as download:
            url = f"{site_url}/api/profiles/transcript/share/{share_id}"
            reply = download.get_once(url, {"locale": "en-us"}).decode("utf-8-sig", "replace")
        if (transcript := transcript_in(reply)) is None:
            raise ServiceError("The reply is not a transcript.", hint="")
    except (ServiceError, UsageError) as error:
        cause = error.message.replace(share_id, "…")
        hint = f"That address is unofficial, and may have changed. Check the link. {USE_A_LIST}"
        raise ServiceError(f"The transcript could not be fetched. {cause}", hint=hint) from None
    return transcript


def read_achievements(
    source: Json | str, index: Index, notify: Notify = lambda _: None
) -> Achievements:
    """From a transcript, or from the text of a list."""
    found, recogniser = Achievements(), Recogniser(index)
    if isinstance(source, dict):
        verdicts = list(_read_transcript(source, recogniser, found.unmatched))
    else:

        def report(share: float) -> None:
            notify(Working("Reading the list", round(share * len(source)), len(source)))

        verdicts, found.unmatched = read_list(_without_secrets(source), recogniser, report)
    for thing, _, day in filter(lambda verdict: verdict.is_finished, verdicts):
        if isinstance(thing, Record):
            found.records[thing.uid] = thing
        elif thing not in found.exams:
            found.exams.append(thing)
        found.days |= {_key(thing): day} if day else {}
    others = (v.thing for v in verdicts if _key(v.thing) not in found.exams)
    names = (t if isinstance(t, str) else t.title for t in others if _key(t) not in found.records)
    found.unfinished = list(dict.fromkeys(names))
    found.unmatched = [
        "(a personal detail)" if is_personal(text) else shorten(one_line(text[:2000]), 200)
        for text in found.unmatched
    ]
    return found


def _key(thing: Thing) -> str:
    return thing if isinstance(thing, str) else thing.uid


def _without_secrets(text: str) -> str:
    """Without credential numbers, and without the line after a label such as "Legal name"."""
    lines = text.split("\n", 5 * MAX_LINES)
    if len(lines) > 5 * MAX_LINES or sum(bool(x.strip(" \t\r,;\"'")) for x in lines) > MAX_LINES:
        raise UsageError(f"The list has more than {MAX_LINES:,} lines.", hint="Import it in parts.")
    kept, follows_a_label = [], False
    for line in (clean(unicodedata.normalize("NFKC", x[:2000])) for x in text.splitlines()):
        kept.append("Name: …" if follows_a_label and line.strip() else line)
        if line.strip():
            follows_a_label = bool(re.fullmatch(PERSONAL_LABEL + r"\W*", line.strip()))
    return re.sub(_CREDENTIAL_NUMBER, "…", "\n".join(kept))


def transcript_in(text: str) -> Json | None:
    """None for a list. Every key of a transcript is optional, but it has one of them."""
    keys = {"modulesCompleted", "learningPathsCompleted", "certificationData", "userName", "docsId"}
    is_json_or_html = re.match(r'\s*(?:\{|\[\s*[{"]|<!doctype|<html)', text, re.IGNORECASE)
    if not (is_json_or_html or any(f'"{key}"' in text for key in keys)):
        return None
    if text.count("{") + text.count("[") > MAX_OBJECTS:  # reading so many takes too much memory
        raise UsageError(f"The file has more than {MAX_OBJECTS:,} entries.", hint=USE_A_LIST)
    try:  # a pasted reply may have a code fence or a comment around it
        reply = json.loads(text[text.find("{") : text.rfind("}") + 1])
    except (ValueError, RecursionError):
        reply = None
    if not (isinstance(reply, dict) and keys & reply.keys()):
        message = "This is a web page, or JSON that is damaged or is not a transcript."
        raise UsageError(message, hint=f"Save the transcript's reply again. {USE_A_LIST}")
    return reply


def _read_transcript(
    transcript: Json, recogniser: Recogniser, unmatched: list[str]
) -> Iterator[Verdict]:
    for name, kind in (("modulesCompleted", "module"), ("learningPathsCompleted", "path")):
        for entry in _objects(transcript.get(name)):
            uid, url, title = (str(entry.get(key) or "") for key in ("uid", "url", "title"))
            records = (recogniser.record(each, (kind,)) for each in (uid, url, title))
            if record := next(filter(None, records), None):
                yield Verdict(record, True, _day(entry.get("completedOn")))
            elif title or uid:
                unmatched.append(title or uid)
    certifications = transcript.get("certificationData")
    passed = certifications.get("passedExams") if isinstance(certifications, dict) else []
    for exam in _objects(passed):
        number, title = (str(exam.get(key) or "") for key in ("examNumber", "examTitle"))
        if code := recogniser.exam(number[:200]):
            yield Verdict(code, True, _day(exam.get("examDateTaken")))
        elif title or number:  # an old exam has three bare digits, which several series share
            unmatched.append(f"Exam {number}: {title}")


def _day(moment: object) -> date | None:
    try:
        day = date.fromisoformat(str(moment).partition("T")[0])
    except ValueError:
        return None
    return day if day.year >= FIRST_YEAR and day <= date.today() else None


def _objects(value: object) -> list[Json]:
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []
