"""The exams that a text names, and what to search for in their place."""

import itertools
import re
from collections.abc import Sequence, Set
from functools import cache

from coursebot.catalog import names, words
from coursebot.catalog.credentials import is_of_old_series
from coursebot.catalog.index import Index
from coursebot.catalog.page_text import Guide
from coursebot.catalog.records import GUIDE_KINDS, LEARN, Record, guide_path
from coursebot.common.notes import Note

_EXAM_SERIES = ("AB", "AI", "AZ", "DA", "DP", "GH", "MB", "MD", "MO", "MS", "PL", "SC")
_GRADES = frozenset(map(words.stem, words.CERTIFICATION_GRADES))
ENTRY_GRADES = frozenset(words.stems("fundamentals foundations"))
_JOINING_WORDS = frozenset(words.stems("microsoft and for certified"))
_WORDS_AROUND_A_NAME = _JOINING_WORDS | words.CREDENTIAL | {"exam", "the"}
_LONGEST_NAME = 9
_EXAM = re.compile(
    r"(?<![a-z0-9])([a-z]{2}|mb\d(?=-)|\d\d(?=-))(\s*[-_.\u2010-\u2015]\s*|\s*)(\d{3,4})(?:t\d\d)?(?![a-z0-9])",
    re.IGNORECASE,
)


def take_exams(text: str, index: Index | None, mark: str = "") -> tuple[list[str], str]:
    """The exams in `text`, however they are spelled, and the text with `mark` for each."""
    codes: list[str] = []
    text = names_as_codes(text, index, _GRADES)

    def take(match: re.Match[str]) -> str:
        code = f"{match[1].upper()}-{match[3]}"
        known = (
            (index and code in index.exams) or names.retirement(code) or names.related_exams(code)
        )
        # "MS 365" and "AI 101" look like codes.
        likely = match[1].upper() in _EXAM_SERIES and match[3] not in ("365", "101")
        is_old = is_of_old_series(code) and match[2] == "-"
        if not (known or is_old) and not (likely and (len(match[3]) == 3 or match[2] == "-")):
            return match[0]
        codes.append(code)
        return f" {mark} "

    rest = _EXAM.sub(take, text)
    return codes if mark else list(dict.fromkeys(codes)), rest


def exam_named(ref: str, index: Index, *, unless_a_topic: bool = False) -> str | None:
    """The exam, if `ref` is its code or its certification's name and nothing else.

    "GitHub Actions" is a topic too. With `unless_a_topic`, it needs a word such as "exam".
    """
    if code := re.fullmatch(
        r"(?i)(?:\S*(?:exams?|study-guides)[./])?([a-z]{2}-\d{3})(?:[/?#]\S*)?", ref
    ):
        return code[1].upper()  # also a code of a new series, an exam's uid, or its page
    codes, rest = take_exams(names_as_codes(ref, index), index)
    is_whole = len(codes) == 1 and _WORDS_AROUND_A_NAME.issuperset(words.stems(rest))
    if is_whole and unless_a_topic and not (take_exams(ref, index)[0] or words.stems(rest)):
        is_whole = _certifications()[codes[0]][-1] in _GRADES | ENTRY_GRADES
    return codes[0] if is_whole else None


def _certification_at(
    said: Sequence[str], index: Index | None, endings: Set[str]
) -> tuple[str, int]:
    """The exam whose certification `said` starts with, and how many words that name has.

    Words may be left out of a name, but not its last one, and it must fit one certification only.
    """
    known = list(itertools.takewhile(_words_of_names().__contains__, said))
    for length in range(min(len(known), _LONGEST_NAME), 1, -1):
        run = [word for word in said[:length] if word not in _JOINING_WORDS]
        name = set(run) - _GRADES
        if len(run) < 2 or _JOINING_WORDS & {said[0], said[length - 1]}:
            continue
        if endings and run[-1] not in endings:
            continue
        fitting = {
            code: [word for word in title if word not in _GRADES]
            for code, title in _certifications().items()
            if set(run) <= set(title)
        }
        exact = {code: title for code, title in fitting.items() if set(title) == name}
        found = exact or {code: title for code, title in fitting.items() if title[-1] in name}
        # An exam and its successor may lead to the same certification.
        if len(name) > 1 and len(set(map(tuple, found.values()))) == 1:
            return min(
                found,
                key=lambda c: (bool(index and c not in index.exams), bool(names.retirement(c))),
            ), length
    return "", 0


@cache
def _certifications() -> dict[str, list[str]]:
    titles = names.known()["certifications"].items()
    return {c: [w for w in words.stems(title) if w not in _JOINING_WORDS] for c, title in titles}


@cache
def _words_of_names() -> frozenset[str]:
    return _JOINING_WORDS.union(*_certifications().values())


def names_as_codes(text: str, index: Index | None, endings: Set[str] = frozenset()) -> str:
    """Replace each certification's name by its exam's code.

    "Azure Administrator" is a role too. With `endings`, a name must end in one of those words.
    """
    if endings and endings.isdisjoint(words.stems(text)):
        return text
    found = list(re.finditer(r"\w+", text))
    said = [words.stem(re.sub("^admin$", "administrator", word[0].lower())) for word in found]
    for at, word in enumerate(found):
        code, length = _certification_at(said[at : at + _LONGEST_NAME], index, endings)
        if code:
            rest = names_as_codes(text[found[at + length - 1].end() :], index, endings)
            return f"{text[: word.start()]}{code}{rest}"
    return text


def resolve_exams(codes: list[str], index: Index) -> tuple[list[str], list[Note]]:
    """The exams to search, and notes. An exam with no training is joined by a related one."""
    searched, notes = [], []
    for code in codes:
        searched.append(code)
        linked = index.for_exam(code)
        if retirement := names.retirement(code):
            notes.append(retirement.as_note())
        elif is_of_old_series(code) or any(record.is_exam and record.retired for record in linked):
            notes.append(names.retired_note(code))
        if any(record.kind != "credential" for record in linked):
            continue
        stand_ins = [other for other in names.related_exams(code) if index.for_exam(other)]
        relation = "its successor" if retirement else "the exam that it replaced"
        instead = f"; showing that for {relation}, {stand_ins[0]}" if stand_ins else ""
        notes.append(Note("mismatch", f"No training was found for exam {code}{instead}."))
        searched += stand_ins[:1]
    return searched, notes


def as_in_the_catalog(codes: Sequence[str], index: Index) -> list[str]:
    """Return the exams. Where no path is linked to them, add those that they have replaced."""
    if index.tagged("kind", ["path"]) & index.tagged("exam", codes):
        return list(codes)
    return [*codes, *(other for code in codes for other in names.related_exams(code))]


def subject_of_exams(codes: list[str], index: Index) -> str:
    """If no path or module is linked to the exams: the title to search for in their place."""
    linked = (record for code in codes for record in index.for_exam(code))
    return title_of_exams(codes, index) if all(r.kind in GUIDE_KINDS for r in linked) else ""


def title_of_exams(codes: list[str], index: Index) -> str:
    """That of a course or a certification, without words such as "associate"."""
    linked = [r for code in codes for r in index.for_exam(code) if r.kind in GUIDE_KINDS]
    titles = [record.original_title for record in sorted(linked, key=lambda r: r.kind != "course")]
    title = next(filter(None, [*titles, *map(names.certification_title, codes)]), "")
    return " ".join(word for word in words.split(title) if word not in words.CERTIFICATION_GRADES)


def stand_in_for(
    code: str, index: Index, guide: Guide | None, retirement: names.Retirement | None
) -> Record:
    """A record for an exam that we know, where the catalog has none."""
    courses = (record.title for record in index.for_exam(code) if record.kind == "course")
    name = guide.title if guide else names.certification_title(code) or next(courses, "")
    return Record(
        uid=f"exam.{code.lower()}",
        kind="credential",
        title=f"Exam {code}: {name}".strip(": "),
        url=LEARN + guide_path(code),
        retires=retirement.on.isoformat() if retirement and retirement.on else None,
        codes=[code],
        exam_code=code,
        exams={code: (1, 0)},
    )
