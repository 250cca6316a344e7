"""An exam's code, and the patterns that recognise one.

The patterns differ on purpose. The more surely a text is a code, the more spellings it may have.
"""

import re
from typing import NewType

# A code as the catalog spells it: AZ-104, MB6-894 or 70-483.
ExamCode = NewType("ExamCode", str)

_NUMBER = r"\d{3,4}"
_COURSE_SUFFIX = r"[Tt]\d\d"  # AZ-104T00 is the course for the exam AZ-104.

# A code in the catalog's own text, where it always has its hyphen.
IN_CATALOG_TEXT = re.compile(rf"(?<![A-Za-z0-9-])((?:[A-Za-z]{{2}}\d?|\d\d)-{_NUMBER})(?!\d)")

# What may be a code in a learner's sentence: "az104", "AZ 104" or "az_104". "MS 365" matches too,
# so the caller checks each match.
IN_A_SENTENCE = re.compile(
    r"(?<![a-z0-9])(?P<series>[a-z]{2}|mb\d(?=-)|\d\d(?=-))"
    r"(?P<separator>\s*[-_.\u2010-\u2015]\s*|\s*)"
    rf"(?P<number>{_NUMBER})(?:{_COURSE_SUFFIX})?(?![a-z0-9])",
    re.IGNORECASE,
)

# A code in lower-case text that is split into search words. Its two groups become one word.
IN_SEARCH_WORDS = rf"(?<![a-z0-9])([a-z]{{2}})-({_NUMBER})(?:{_COURSE_SUFFIX})?(?![a-z0-9])"

# The code that starts a title, with a course's suffix and version: "AZ-104T00-A".
IN_A_TITLE = rf"[A-Za-z]{{2}}[- ]?{_NUMBER}(?:T\d\d(?:-{{0,2}}[A-Z]\b)?)?"

# The number of an instructor-led course. Somebody who took the course has not passed the exam.
COURSE_NUMBER = re.compile(rf"(?i)\b[a-z]{{2}}-?\d{{3}}{_COURSE_SUFFIX}\b")

# A whole argument that is a code: "az104" or "exam AZ-104".
_AS_AN_ARGUMENT = re.compile(
    rf"(?i)(?:exam\W*)?(?P<series>[a-z]{{2}}\d?|\d\d(?=-))\W?(?P<number>{_NUMBER})"
)

# A whole reference: a code with its hyphen, an exam's uid, or the address of its page or guide.
_AS_A_REFERENCE = re.compile(
    r"(?i)(?:\S*(?:exams?|study-guides)[./])?(?P<series>[a-z]{2})-(?P<number>\d{3})(?:[/?#]\S*)?"
)


def code_of(match: re.Match[str]) -> ExamCode:
    """Return the code in a match that has the groups "series" and "number"."""
    return ExamCode(f"{match['series'].upper()}-{match['number']}")


def code_of_argument(text: str) -> ExamCode | None:
    """Return the code that the whole text spells, or None. The exam need not exist."""
    match = _AS_AN_ARGUMENT.fullmatch(text)
    return code_of(match) if match else None


def code_of_reference(ref: str) -> ExamCode | None:
    """Return the exam that a code, a uid or an address stands for, or None. It need not exist."""
    match = _AS_A_REFERENCE.fullmatch(ref)
    return code_of(match) if match else None
