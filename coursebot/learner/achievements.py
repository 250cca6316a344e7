"""Reading what a learner has already done: a transcript from Learn, or a list."""

import csv
import json
import re
from collections import defaultdict
from contextlib import closing
from dataclasses import dataclass, field
from itertools import pairwise

from coursebot.catalog.download import Download, ReplyKind
from coursebot.catalog.index import Index
from coursebot.catalog.records import GUIDE_KINDS, Record, page_key
from coursebot.common.addresses import addresses_in
from coursebot.common.errors import ServiceError, UsageError
from coursebot.common.json_values import Json
from coursebot.common.text import one_line, shorten
from coursebot.ranking.exam_names import exam_named, take_exams
from coursebot.ranking.lookup import plain_title

MAX_BYTES, MAX_LINES, _LONGEST_LINE = 20_000_000, 20_000, 2_000
USE_A_LIST = "Or put one title, URL or exam code on each line of a text file, and import that."
_LIST_MARK = r"^\s*(?:(?:[-*•·–✓✔☑]|\d{1,4}[.)]|\[[ xX]\])\s*)+"
# A pasted transcript page has these. They are never shown.
_PERSONAL = (
    r"(?i)\S@\S|/users/|/transcript/"
    r"|^\W*(?:(?:legal |user ?)?name|(?:contact )?e-?mail|mcid"
    r"|(?:credential|certification) (?:id|number))\s*(?:[:,\t]|$)"
)
_EXAM_WORDS = r"(?i)\b(?:exam|passed|pass)\b|\d{1,4}[-/.]\d\d?[-/.]\d{1,4}"


@dataclass
class Achievements:
    records: dict[str, Record] = field(default_factory=dict)  # by uid
    exams: list[str] = field(default_factory=list)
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


def read_achievements(source: Json | str, index: Index) -> Achievements:
    """From a transcript, or from the text of a list."""
    finder = _Finder(index)
    if isinstance(source, dict):
        finder.read_transcript(source)
        return finder.found
    lines = [line for line in source.splitlines() if line.strip(" \t,;\"'")]
    if len(lines) > MAX_LINES:
        raise UsageError(f"The list has more than {MAX_LINES:,} lines.", hint="Import it in parts.")
    for before, line in pairwise(["", *lines]):
        follows_a_label = re.fullmatch(_PERSONAL, before[:_LONGEST_LINE].strip())
        if not finder.read_line(line[:_LONGEST_LINE]):
            is_personal = follows_a_label or re.search(_PERSONAL, line[:_LONGEST_LINE])
            finder.found.unmatched.append("(a personal detail)" if is_personal else _shown(line))
    return finder.found


def transcript_in(text: str) -> Json | None:
    """None for a list. Every key of a transcript is optional, but it has one of them."""
    keys = {"modulesCompleted", "learningPathsCompleted", "certificationData", "userName", "docsId"}
    is_json_or_html = re.match(r'\s*(?:\{|\[\s*[{"]|<!doctype|<html)', text, re.IGNORECASE)
    if not (is_json_or_html or any(f'"{key}"' in text for key in keys)):
        return None
    try:  # a pasted reply may have a code fence or a comment around it
        reply = json.loads(text[text.find("{") : text.rfind("}") + 1])
    except (ValueError, RecursionError):
        reply = None
    if not (isinstance(reply, dict) and keys & reply.keys()):
        message = "This is a web page, or JSON that is damaged or is not a transcript."
        raise UsageError(message, hint=f"Save the transcript's reply again. {USE_A_LIST}")
    return reply


class _Finder:
    def __init__(self, index: Index) -> None:
        self._index, self.found = index, Achievements()
        self._uids: dict[str, list[str]] = defaultdict(list)  # by uid, page and title
        for uid, page, title in index.labels:
            for key in {uid.lower(), page, plain_title(title)}:
                self._uids[key].append(uid)

    def read_transcript(self, transcript: Json) -> None:
        for name, kind in (("modulesCompleted", "module"), ("learningPathsCompleted", "path")):
            for entry in _objects(transcript.get(name)):
                uid, url, title = (str(entry.get(key) or "") for key in ("uid", "url", "title"))
                keys = (uid.lower(), page_key(url), plain_title(title))
                if not any(self._add(key, (kind,)) for key in keys) and (title or uid):
                    self.found.unmatched.append(_shown(title or uid))
        certifications = transcript.get("certificationData")
        passed = certifications.get("passedExams") if isinstance(certifications, dict) else []
        for exam in _objects(passed):
            number, title = (str(exam.get(key) or "") for key in ("examNumber", "examTitle"))
            if code := exam_named(_shown(number), self._index):
                self.found.exams.append(code)
            elif title or number:  # an old exam has three bare digits, which several series share
                self.found.unmatched.append(_shown(f"Exam {number}: {title}"))

    def read_line(self, line: str) -> bool:
        """A line may be an entry of a list, a Markdown link or a row of a table."""
        line = re.sub(_LIST_MARK, "", line)
        cells = [cell for mark in "\t,;|" for cell in next(csv.reader([line], delimiter=mark), [])]
        texts = list(dict.fromkeys(one_line(text).strip("\"'“”‘’<>*` ") for text in (line, *cells)))
        pages = (page_key(url) for text in reversed(texts) for url in addresses_in(text))
        kinds = ("module", "path")
        if any(self._add(key, kinds) for key in (*pages, *map(plain_title, texts))):
            return True
        codes = self._exams_in(texts)
        self.found.exams += codes
        return bool(codes)

    def _exams_in(self, texts: list[str]) -> list[str]:
        """A title that only starts with a code, as "AZ-104: Manage storage" does, is no pass."""
        codes, rest = take_exams(re.sub(_EXAM_WORDS, " ", texts[0]), self._index)
        if codes and not re.search(r"\w", re.sub(r"(?i)\band\b", "", rest)):
            return codes
        if code := exam_named(texts[0], self._index, unless_a_topic=True):
            return [code]
        is_its_title = codes and any(
            plain_title(record.title).endswith(plain_title(rest.strip(" :-–,;\t()")))
            for record in self._index.for_exam(codes[0])
            if record.kind in GUIDE_KINDS
        )
        return codes[:1] if is_its_title or re.match(r"(?i)exam\b|passed\b", texts[0]) else []

    def _add(self, key: str, kinds: tuple[str, ...]) -> bool:
        """A title that a module and a path share means the module. Other doubts match nothing."""
        found = self._index.get_all(self._uids.get(key, []))
        by_kind = ([record for record in found if record.kind == kind] for kind in kinds)
        if len(records := next(filter(None, by_kind), [])) != 1:
            return False
        self.found.records[records[0].uid] = records[0]
        return True


def _objects(value: object) -> list[Json]:
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []


def _shown(text: str) -> str:
    return shorten(one_line(text[:_LONGEST_LINE]), 200)
