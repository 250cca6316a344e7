"""Learn's transcript. It says whose it is and what is finished, so it is trusted."""

import json
from contextlib import closing

from coursebot.catalog.download import Download, ReplyKind
from coursebot.common.errors import ServiceError, UsageError
from coursebot.common.json_values import Json
from coursebot.learner.importing.candidates import Candidate, Findings, past_day
from coursebot.learner.importing.privacy import masked
from coursebot.learner.importing.recognition import Recogniser

MAX_BYTES, MAX_OBJECTS = 20_000_000, 100_000
USE_A_LIST = "Or put one title, URL or exam code on each line of a text file, and import that."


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


def transcript_in(text: str) -> Json | None:
    """None for any other text. Every key of a transcript is optional, but it has one of them."""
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


def read_transcript(transcript: Json, recogniser: Recogniser) -> Findings:
    found = Findings(is_trusted=True)
    for name, kind in (("modulesCompleted", "module"), ("learningPathsCompleted", "path")):
        for entry in _objects(transcript.get(name)):
            uid, url, title = (str(entry.get(key) or "") for key in ("uid", "url", "title"))
            records = (recogniser.record(each, (kind,)) for each in (uid, url, title))
            if record := next(filter(None, records), None):
                day = past_day(entry.get("completedOn"))
                found.candidates.append(Candidate(record, record.title, is_ticked=True, day=day))
            elif title or uid:
                found.unmatched.append(masked(title or uid))
    certifications = transcript.get("certificationData")
    passed = certifications.get("passedExams") if isinstance(certifications, dict) else []
    for exam in _objects(passed):
        number, title = (str(exam.get(key) or "") for key in ("examNumber", "examTitle"))
        if code := recogniser.exam(number[:200]):
            day = past_day(exam.get("examDateTaken"))
            found.candidates.append(
                Candidate(code, f"Exam {code}", is_ticked=True, day=day, is_a_recorded_pass=True)
            )
        elif title or number:  # an old exam has three bare digits, which several series share
            found.unmatched.append(masked(f"Exam {number}: {title}"))
    return found


def _objects(value: object) -> list[Json]:
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []
