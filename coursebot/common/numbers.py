"""Numbers as people write them: 2.5, 2,5, 2 1/2, 2½, two, half an."""

import re
from fractions import Fraction

COUNTING = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_WORDS = {
    **dict.fromkeys(("half an", "half a", "half"), 0.5),
    "a couple of": 2,
    "a couple": 2,
    "a few": 3,
    "an": 1,
    "a": 1,
    **{word: number for number, word in enumerate(COUNTING, 1)},
    "eleven": 11,
    "twelve": 12,
    "fifteen": 15,
    "twenty": 20,
    "thirty": 30,
    "forty": 40,
    "sixty": 60,
    "ninety": 90,
}
NUMBER = (
    r"(?:\d{1,3} )?\d/[1-9]|\d{0,3} ?½|\d{1,5}(?:[.,]\d\d?)?"
    rf"|\b(?:{'|'.join(_WORDS)})(?=[ -])"
)
LENGTH_OF_TIME = (
    rf"(?P<number>{NUMBER})(?P<half> and a half)?[ -]?"
    r"(?P<unit>hours?|hrs?|h|minutes?|mins?|(?<=\d)m)\b(?P<half_after> and a half)?"
)


def read_number(text: str) -> float:
    """Raises ValueError for other text."""
    if text.lower() in _WORDS:
        return _WORDS[text.lower()]
    parts = text.replace(",", ".").replace("½", " 1/2").split()
    if len(parts) in (1, 2) and re.fullmatch(r"\d{1,3}/[1-9]\d{0,2}", parts[-1]):
        return float(Fraction(parts[-1])) + sum(map(float, parts[:-1]))
    return float(" ".join(parts))


def read_minutes(length: re.Match[str]) -> float:
    """From a match of LENGTH_OF_TIME."""
    amount = read_number(length["number"]) + 0.5 * bool(length["half"] or length["half_after"])
    return amount * (60 if length["unit"][0] == "h" else 1)
