"""Learn's transcript. It says whose it is and what is finished, so it is trusted."""

import json
from contextlib import closing

from coursebot.catalog.download import Download, ReplyKind
from coursebot.catalog.records import Kind
from coursebot.common.errors import ServiceError, UsageError
from coursebot.common.json_values import Json
from coursebot.learner.importing.candidates import Candidate, FileContents, past_day
from coursebot.learner.importing.privacy import masked
from coursebot.learner.importing.recognition import Recogniser

MAX_BYTES = 20_000_000
MAX_OBJECTS = 100_000
USE_A_LIST = "Or put one title, URL or exam code on each line of a text file, and import that."


def fetch_transcript(share_id: str, site_url: str, timeout: float) -> Json:
    """Download a shared transcript. Its id is a secret, so no notice or error has the address."""
    wanted = ReplyKind("transcript", "application/json", MAX_BYTES)
    try:
        with closing(Download(site_url, timeout, lambda _: None, wanted)) as download:
            url = f"{site_url}/api/profiles/transcript/share/{share_id}"
            reply = download.get_once(url, {"locale": "en-us"}).decode("utf-8-sig", "replace")
        transcript = transcript_in(reply)
        if transcript is None:
            raise ServiceError("The reply is not a transcript.", hint="")
    except (ServiceError, UsageError) as error:
        cause = error.message.replace(share_id, "…")
        hint = f"That address is unofficial, and may have changed. Check the link. {USE_A_LIST}"
        raise ServiceError(f"The transcript could not be fetched. {cause}", hint=hint) from None
    return transcript


def transcript_in(text: str) -> Json | None:
    """Return the transcript that the text holds, or None for any other text.

    Every key of a transcript is optional, but it has at least one of them.
    """
    keys = {"modulesCompleted", "learningPathsCompleted", "certificationData", "userName", "docsId"}
    if not any(f'"{key}"' in text for key in keys):
        return None
    if text.count("{") + text.count("[") > MAX_OBJECTS:  # reading so many takes too much memory
        raise UsageError(f"The file has more than {MAX_OBJECTS:,} entries.", hint=USE_A_LIST)
    try:  # a pasted reply may have a code fence or a comment around it
        reply = json.loads(text[text.find("{") : text.rfind("}") + 1])
    except (ValueError, RecursionError):
        reply = None
    if not (isinstance(reply, dict) and keys & reply.keys()):
        message = "This is a transcript that is damaged, or a web page with one in it."
        raise UsageError(message, hint=f"Save the transcript's reply again. {USE_A_LIST}")
    return reply


def read_transcript(transcript: Json, recogniser: Recogniser) -> FileContents:
    """Read the finished modules and paths, and the passed exams, each with its day."""
    found = FileContents(is_trusted=True)
    for entry in _objects(transcript.get("modulesCompleted")):
        _add_training(found, entry, "module", recogniser)
    for entry in _objects(transcript.get("learningPathsCompleted")):
        _add_training(found, entry, "path", recogniser)
    certifications = transcript.get("certificationData")
    if isinstance(certifications, dict):
        for entry in _objects(certifications.get("passedExams")):
            _add_exam(found, entry, recogniser)
    return found


def _add_training(found: FileContents, entry: Json, kind: Kind, recogniser: Recogniser) -> None:
    uid = _text(entry, "uid")
    title = _text(entry, "title")
    for name in (uid, _text(entry, "url"), title):
        if record := recogniser.record(name, (kind,)):
            day = past_day(entry.get("completedOn"))
            found.candidates.append(Candidate(record, record.title, is_ticked=True, day=day))
            return
    if title or uid:
        found.unmatched.append(masked(title or uid))


def _add_exam(found: FileContents, entry: Json, recogniser: Recogniser) -> None:
    number = _text(entry, "examNumber")
    title = _text(entry, "examTitle")
    if code := recogniser.exam(number[:200]):
        day = past_day(entry.get("examDateTaken"))
        found.candidates.append(
            Candidate(code, f"Exam {code}", is_ticked=True, day=day, is_a_recorded_pass=True)
        )
    elif title or number:  # an old exam has three bare digits, which several series share
        found.unmatched.append(masked(f"Exam {number}: {title}"))


def _text(entry: Json, key: str) -> str:
    return str(entry.get(key) or "")


def _objects(value: object) -> list[Json]:
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []
