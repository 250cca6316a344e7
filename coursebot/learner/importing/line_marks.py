"""The marks that people put on a line: ticks, bullets, and words such as "Completed"."""

import re

from coursebot.catalog.item_names import WORD

_TICK = re.compile(
    r"(?i)[\[(] ?x ?[\])]|[✓✔✅☑☒🗸🗹√]|:(?:white_check_mark|heavy_check_mark|ballot_box_with_check):"
)
_NO_TICK = re.compile(r"\[ ?\]|[☐⬜✗✘❌✖]|:x:")
_BULLET = re.compile(r"^\s*(?:[-*+•]|\d{1,5}[.)](?!\d))")
# A hyphen inside a word, or a comma inside a number, divides nothing.
_DIVIDER = r"[;|()\[\]–—→·•✓✔✅☑]|(?<!\d),|,(?!\d)|(?<!\S)(?:-+>?|=>|/)|-+(?!\S)|\.(?!\S)"
_PADDING = r"[\s\"'“”*_`]*"


def is_ticked(text: str) -> bool:
    """Tell whether the text has a tick, and no empty box or cross."""
    return bool(_TICK.search(text) and not _NO_TICK.search(text))


def without_bullet_and_ticks(line: str) -> str:
    return _TICK.sub(" ", _BULLET.sub("", line)).replace("\ufe0f", "")


def is_whole_part(mark: str, remark: str) -> bool:
    """Tell whether the mark is all that stands between two dividers, such as dashes or commas.

    A colon makes a label of the words before it, so "completed: no" has no part "completed".
    """
    start = rf"(?:^|:|{_DIVIDER}){_PADDING}"
    end = rf"{_PADDING}(?:$|!|:[\s,;.]*$|{_DIVIDER})"
    is_a_sign = not WORD.search(mark) or mark.endswith(("]", ")"))
    pattern = start + re.escape(mark)
    if not is_a_sign:  # a sign such as a tick needs no divider after it
        pattern += end
    return any(re.search(pattern, text) for text in (remark, _BULLET.sub("", remark)))


def has_no_other_words(mark: str, remark: str) -> bool:
    """Tell whether the remark says nothing but the mark, once."""
    words = WORD.findall(without_bullet_and_ticks(remark))
    return words == WORD.findall(without_bullet_and_ticks(mark))
