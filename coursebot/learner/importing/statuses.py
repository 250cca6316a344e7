"""What the words around an entry of a learner's list say about it: is it finished?"""

import re
import tomllib
from dataclasses import dataclass
from datetime import date
from functools import cache, cached_property

from coursebot.catalog.names import DATA_FOLDER
from coursebot.common.dates import FIRST_YEAR, MONTH
from coursebot.common.numbers import LENGTH_OF_TIME
from coursebot.learner.times.mentions import WEEKDAY

ENTRY = "\ue000"  # stands in a text for a title, a link or an exam
PASS_MARK = 700  # of 1,000, for every exam
_DATE = (
    r"\b(?:\d{4}[-/.]\d\d?[-/.]\d\d?(?:t[\d:.]+z?)?|\d\d?[-/.]\d\d?[-/.]\d{4}"
    rf"|\d\d?(?:st|nd|rd|th)?[ -](?:{MONTH})[ ,-]+\d{{4}}|(?:{MONTH})\.? \d\d?,? \d{{4}})\b"
)
_CALENDAR_WORD = rf"\b(?:{MONTH}|{WEEKDAY}|\d+(?:st|nd|rd|th)?)\b"
_CLAUSE_END = r"[,;:|\t()\[\]=>→]|\.(?!\d)|(?<!\w)[-–—]|[-–—](?!\w)"
_EMPTY_BOX = r"\[[^x✓✔]?\]|\( ?\)"
_SHARE = r"(\d+)(?: ?%| ?(?:/|of|out of) ?(\d+))"


@cache
def known(table: str) -> dict[str, list[str]]:
    text = (DATA_FOLDER / "statuses.toml").read_text("utf-8")
    lists: dict[str, list[str]] = tomllib.loads(text)[table]
    return lists


@cache
def pattern(*names: str, table: str = "words") -> re.Pattern[str]:
    phrases = {phrase for name in names or known(table) for phrase in known(table)[name]}
    ordered = sorted(phrases, key=len, reverse=True)
    spoken = "|".join(re.escape(phrase) for phrase in ordered if phrase[0].isalpha())
    signs = [re.escape(phrase) for phrase in ordered if not phrase[0].isalpha()]
    return re.compile("|".join([rf"\b(?:{spoken})\b"] * bool(spoken) + signs))


@dataclass
class Remark:
    """A line, a heading or a cell, with ENTRY in place of what it is about."""

    given: str

    @cached_property
    def text(self) -> str:
        """In lower case, and without lengths of time. A date is "0", or "tomorrow" if ahead."""
        text = re.sub(r"['’]|microsoft certified", "", self.given.lower())
        text = re.sub(_DATE, lambda day: " 0 " if _is_past(day[0]) else " tomorrow ", text)
        return re.sub(rf"\b{LENGTH_OF_TIME}", " 0 ", text) if re.search(r"\d", text) else text

    def has(self, *names: str) -> bool:
        return bool(pattern(*names).search(self.text))

    @property
    def other_words(self) -> list[str]:
        """Those that are in no list."""
        return _words_besides(self.text, pattern())

    @property
    def has_status(self) -> bool:
        has_a_word = self.has("done", "passed", "ticks", "stop", "ahead")
        return has_a_word or self._has_empty_box or bool(self._shares)

    @property
    def has_past_date(self) -> bool:
        return any(map(_is_past, re.findall(_DATE, self.given.lower())))

    @property
    def is_bare(self) -> bool:
        """Nothing stands beside the entry, or only what a transcript has: a date and a length."""
        allowed = r"\d|\b(?:active|at|[ap]m)\b|" * self.has_past_date
        rest = re.sub(rf"{allowed}\b(?:and|exam|certification)\b", "", self.text)
        return not self._has_empty_box and not rest.strip(f'{ENTRY} \t,;|.:-–—/&+"“”‘<>()`…')

    @property
    def day(self) -> date | None:
        """The day on which it was finished, if that is sure."""
        clauses = re.split(r"[;()|]|, (?!\d{4})", self.given.lower())
        own = clauses if self.is_bare else filter(pattern("done", "passed").search, clauses)
        days = {day for text in own for found in re.findall(_DATE, text) for day in _days(found)}
        past = [day for day in days if day.year >= FIRST_YEAR and day <= date.today()]
        return past[0] if past and len(days) == 1 else None

    @property
    def says_not_finished(self) -> bool:
        is_a_part = any(part < whole for part, whole in self._shares)
        return is_a_part or self._has_empty_box or self.has("stop", "negation")

    @property
    def is_about_the_entry(self) -> bool:
        """ "Read about ..." and "Bookmark ..." are tasks of their own."""
        own = (clause for clause in self._clauses if ENTRY in clause)
        return not any(_words_besides(c, pattern("small", "done", "passed", "ticks")) for c in own)

    @property
    def says_done(self) -> bool:
        is_whole = any(part == whole for part, whole in self._shares)
        return self.has("ticks") or self._says("done", "passed") or (is_whole and self._is_plain)

    @property
    def says_passed(self) -> bool:
        is_a_score = self.scores and self._is_plain and not self.has("around_an_exam")
        return self._says("passed") or bool(is_a_score)

    @property
    def says_not_passed(self) -> bool:
        is_low = any(score < PASS_MARK for score in self.scores)
        return is_low or self._has_empty_box or self.has("stop", "negation", "rehearsal")

    @property
    def scores(self) -> list[int]:
        text = re.sub(r"(?:/|out of) ?1,?000", "", self.text)
        return list(map(int, re.findall(r"(?<![\w$€£.])(?:\d{3}|1000)\b(?! ?%)", text)))

    @property
    def _is_plain(self) -> bool:
        return not _words_besides(self.text, pattern("small", "done", "passed", "ticks"))

    @property
    def _has_empty_box(self) -> bool:
        return bool(re.search(_EMPTY_BOX, self.text))

    @property
    def _shares(self) -> list[tuple[int, int]]:
        found = re.findall(_SHARE, self.text)
        return [(int(part), int(whole or 100)) for part, whole in found]

    @property
    def _clauses(self) -> list[str]:
        return re.split(_CLAUSE_END, pattern("ticks").sub(" ", self.text))

    def _says(self, *names: str) -> bool:
        """One clause says only that, and no clause before it speaks of the future."""
        for clause in self._clauses:
            if pattern("ahead").search(clause):
                return False
            is_an_order = re.search(rf"(?:{pattern('orders').pattern}).*{ENTRY}", clause)
            is_plain = not _words_besides(clause, pattern("small", "done", "passed"))
            if pattern(*names).search(clause) and is_plain and not is_an_order:
                return True
        return False


def _words_besides(text: str, allowed: re.Pattern[str]) -> list[str]:
    return re.findall(r"[^\W\d_]+", re.sub(_CALENDAR_WORD, " ", allowed.sub(" ", text)))


def _is_past(text: str) -> bool:
    return max(_days(text), default=date.max) <= date.today()


@cache
def _days(text: str) -> set[date]:
    """Both days, if the day and the month can change places."""
    from dateutil.parser import parse

    orders = [False] if text[:4].isdigit() else [False, True]
    try:
        return {parse(text, dayfirst=order, ignoretz=True).date() for order in orders}
    except (ValueError, ArithmeticError):
        return set()
