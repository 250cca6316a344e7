"""The exams that a text names, and what to search for in their place."""

import itertools
import re
from collections.abc import Sequence, Set
from functools import cache

from coursebot.catalog import names, words
from coursebot.catalog.credentials import is_of_old_series
from coursebot.catalog.exam_code import IN_A_SENTENCE, ExamCode, code_of, code_of_reference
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
_NUMBERS_OF_NO_EXAM = ("365", "101")  # "MS 365" and "AI 101" only look like codes.


def take_exams(text: str, index: Index | None, mark: str = "") -> tuple[list[ExamCode], str]:
    """Return the exams in a text, however they are spelled, and the text with `mark` for each.

    With a mark, the list has one code for each mark. With none, it has each code once.
    """
    codes: list[ExamCode] = []

    def take(match: re.Match[str]) -> str:
        if not _is_an_exam(match, index):
            return match[0]
        codes.append(code_of(match))
        return f" {mark} "

    rest = IN_A_SENTENCE.sub(take, names_as_codes(text, index, _GRADES))
    if mark:
        return codes, rest
    return list(dict.fromkeys(codes)), rest


def _is_an_exam(match: re.Match[str], index: Index | None) -> bool:
    """Tell whether a match is a known exam, or is spelled like an exam of a known series."""
    code = code_of(match)
    if index and code in index.exams:
        return True
    if names.retirement(code) or names.related_exams(code):
        return True
    has_hyphen = match["separator"] == "-"
    if has_hyphen and is_of_old_series(code):
        return True
    if match["series"].upper() not in _EXAM_SERIES or match["number"] in _NUMBERS_OF_NO_EXAM:
        return False
    return has_hyphen or len(match["number"]) == 3


def exam_named(ref: str, index: Index, *, unless_a_topic: bool = False) -> str | None:
    """Return the exam, if `ref` is its code or its certification's name and nothing else.

    "GitHub Actions" is a topic too. With `unless_a_topic`, it needs a word such as "exam".
    """
    if code := code_of_reference(ref):
        return code
    codes, rest = take_exams(names_as_codes(ref, index), index)
    other_words = words.stems(rest)
    if len(codes) != 1 or not _WORDS_AROUND_A_NAME.issuperset(other_words):
        return None
    code = codes[0]
    if unless_a_topic and not other_words:
        plainly_named, _ = take_exams(ref, index)
        if not plainly_named and _certifications()[code][-1] not in _GRADES | ENTRY_GRADES:
            return None
    return code


def _certification_at(
    said: Sequence[str], index: Index | None, endings: Set[str]
) -> tuple[str, int]:
    """Return the exam whose certification `said` starts with, and that name's number of words."""
    known = list(itertools.takewhile(lambda word: word in _words_of_names(), said))
    for length in range(min(len(known), _LONGEST_NAME), 1, -1):
        name = [word for word in said[:length] if word not in _JOINING_WORDS]
        if len(name) < 2 or said[0] in _JOINING_WORDS or said[length - 1] in _JOINING_WORDS:
            continue
        if endings and name[-1] not in endings:
            continue
        if codes := _exams_of_certification(name):
            return _current_exam(codes, index), length
    return "", 0


def _exams_of_certification(name: list[str]) -> list[str]:
    """Return the exams of the certification that has this name. A successor may share it.

    Words may be left out of a name, but not its last one, and it must fit one certification only.
    """
    own_words = set(name) - _GRADES
    if len(own_words) < 2:
        return []
    titles = {}
    for code, title in _certifications().items():
        if set(name) <= set(title):
            titles[code] = tuple(word for word in title if word not in _GRADES)
    codes = [code for code, title in titles.items() if set(title) == own_words]
    if not codes:
        codes = [code for code, title in titles.items() if title[-1] in own_words]
    distinct_titles = {titles[code] for code in codes}
    return codes if len(distinct_titles) == 1 else []


def _current_exam(codes: list[str], index: Index | None) -> str:
    """Choose an exam that is in the catalog, and among those one that does not retire."""

    def drawbacks(code: str) -> tuple[bool, bool]:
        is_missing = bool(index and code not in index.exams)
        return is_missing, bool(names.retirement(code))

    return min(codes, key=drawbacks)


@cache
def _certifications() -> dict[str, list[str]]:
    """Return the stems of each certification's name, by its exam's code."""
    stems_by_code = {}
    for code, title in names.known()["certifications"].items():
        stems_by_code[code] = [stem for stem in words.stems(title) if stem not in _JOINING_WORDS]
    return stems_by_code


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


def resolve_exams(codes: Sequence[str], index: Index) -> tuple[list[str], list[Note]]:
    """Return the exams to search for, and notes. An exam with no training gets a related one."""
    searched = []
    notes = []
    for code in codes:
        searched.append(code)
        linked = index.for_exam(code)
        retirement = names.retirement(code)
        if retirement:
            notes.append(retirement.as_note())
        elif is_of_old_series(code) or any(record.is_exam and record.retired for record in linked):
            notes.append(names.retired_note(code))
        if any(record.kind != "credential" for record in linked):
            continue
        text = f"No training was found for exam {code}"
        stand_ins = [other for other in names.related_exams(code) if index.for_exam(other)]
        if stand_ins:
            relation = "its successor" if retirement else "the exam that it replaced"
            text += f"; showing that for {relation}, {stand_ins[0]}"
            searched.append(stand_ins[0])
        notes.append(Note("mismatch", f"{text}."))
    return searched, notes


def as_in_the_catalog(codes: Sequence[str], index: Index) -> list[str]:
    """Return the exams. Where no path is linked to them, add those that they have replaced."""
    if index.tagged("kind", ["path"]) & index.tagged("exam", codes):
        return list(codes)
    return [*codes, *(other for code in codes for other in names.related_exams(code))]


def subject_of_exams(codes: list[str], index: Index) -> str:
    """Return the title to search for if no path or module is linked to the exams, or else ""."""
    linked = (record for code in codes for record in index.for_exam(code))
    has_training = any(record.kind not in GUIDE_KINDS for record in linked)
    return "" if has_training else title_of_exams(codes, index)


def title_of_exams(codes: list[str], index: Index) -> str:
    """Return the title of the exams' course or certification, without words such as "associate"."""
    linked = [record for code in codes for record in index.for_exam(code)]
    guides = [record for record in linked if record.kind in GUIDE_KINDS]
    guides.sort(key=lambda record: record.kind != "course")  # The courses come first.
    titles = [record.original_title for record in guides]
    certifications = [names.certification_title(code) for code in codes]
    title = next(filter(None, [*titles, *certifications]), "")
    return " ".join(word for word in words.split(title) if word not in words.CERTIFICATION_GRADES)


def stand_in_for(
    code: str, index: Index, guide: Guide | None, retirement: names.Retirement | None
) -> Record:
    """Make a record for an exam that we know, and that the catalog lacks."""
    courses = (record.title for record in index.for_exam(code) if record.kind == "course")
    usual_name = names.certification_title(code) or next(courses, "")
    name = guide.title if guide else usual_name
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
