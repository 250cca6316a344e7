"""Numbers as people write them: 2.5, 2,5, 2 1/2, 2½, two, twenty-five, half an."""

import re
from fractions import Fraction

COUNTING = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_TEENS = "eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_WORDS = {
    **dict.fromkeys(("half an", "half a", "half"), 0.5),
    **dict.fromkeys(("a couple of", "a couple"), 2),
    "a few": 3,
    **dict.fromkeys(("an", "a"), 1),
    **{word: number for number, word in enumerate([*COUNTING, *_TEENS.split()], 1)},
    **{word: 10 * number for number, word in enumerate(_TENS.split(), 2)},
}
_COMPOUND = rf"(?:{_TENS.replace(' ', '|')})[ -](?:{'|'.join(COUNTING[:9])})"
NUMBER = (
    r"(?:\d{1,3} )?\d/[1-9]|\d{0,3} ?½|\d{1,5}(?:[.,]\d\d?)?"
    rf"|\b(?:{_COMPOUND}|{'|'.join(_WORDS)})(?=[ -])"
)
LENGTH_OF_TIME = (
    rf"(?P<number>{NUMBER})(?P<half> and a half)?[ -]?"
    r"(?P<unit>hours?|hrs?|h|minutes?|mins?|(?<=\d)m)\b(?P<half_after> and a half)?"
)


def read_number(text: str) -> float:
    """Read a number in digits or in words. Raise ValueError for any other text."""
    if text.lower() in _WORDS:
        return _WORDS[text.lower()]
    if re.fullmatch(_COMPOUND, text.lower()):
        return sum(read_number(word) for word in re.split("[ -]", text))
    parts = text.replace(",", ".").replace("½", " 1/2").split()
    if len(parts) in (1, 2) and re.fullmatch(r"\d{1,3}/[1-9]\d{0,2}", parts[-1]):
        whole = float(parts[0]) if len(parts) == 2 else 0
        return whole + float(Fraction(parts[-1]))
    return float(" ".join(parts))


def read_amount(match: re.Match[str]) -> float:
    """Return the number in a match such as "two and a half hours" or "a month and a half"."""
    amount = read_number(match["number"])
    if match["half"] or match["half_after"]:
        amount += 0.5
    return amount


def read_minutes(length: re.Match[str]) -> float:
    """Return the minutes in a match of LENGTH_OF_TIME."""
    minutes_per_unit = 60 if length["unit"].startswith("h") else 1
    return read_amount(length) * minutes_per_unit
