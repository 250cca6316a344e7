"""Keeping names, email addresses and credential numbers out of the lines that are shown."""

import re

from coursebot.common.text import one_line, shorten

HIDDEN = "…"
LONGEST_SHOWN = 200
_LABEL = (
    r"(?:(?:legal|user|first|last|full|display|learner|student|employee)[ _]?)?name"
    r"|learner|student|employee|person|user|who|(?:contact )?e-?mail(?: address)?|mcid"
    r"|(?:credential|certification|certificate|candidate) (?:id|number|no)"
)
_PERSONAL = (
    rf"(?i:(?<![\w-])(?:{_LABEL})\W?\s?[:=][^,;|\t]*)"
    r"|[^\s,;|<>\"]+@[^\s,;|<>\"]+|[^\s,;|]*/(?:users|transcript)/[^\s,;|]*"
    r"|(?i:credentialId=\w+|sharingId=\w+)"
    # A credential's number has letters up to F, and three digits or more. A date and a code do not.
    r"|(?<![\w/.-])(?!\d{4}-\d\d-|\d\d-\d\d-|[A-Z]{2}-\d{3})"
    r"(?=(?:[A-Za-f-]*\d){3})[A-Za-f\d][A-Za-f\d-]{6,}(?![\w/])"
)


def masked(text: str) -> str:
    """Return the text as one short line, with its personal details hidden."""
    start = text[: 3 * LONGEST_SHOWN]
    without_details = re.sub(_PERSONAL, HIDDEN, start)
    return shorten(one_line(without_details), LONGEST_SHOWN)


def is_personal_label(text: str) -> bool:
    """Tell whether the text is only a label such as "Name", as in a column's header."""
    return len(text) < LONGEST_SHOWN and bool(re.fullmatch(rf"(?i)\W*(?:{_LABEL})\W*", text))
