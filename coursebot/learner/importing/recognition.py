"""Finding the catalog's titles, links and exams in a piece of text."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple
from urllib.parse import unquote

from coursebot.catalog.exam_code import COURSE_NUMBER, ExamCode
from coursebot.catalog.index import Index
from coursebot.catalog.item_names import WORD, title_key
from coursebot.catalog.records import GUIDE_KINDS, Kind, Record
from coursebot.common.addresses import replace_addresses, replace_markdown_links
from coursebot.learner.importing.candidates import Thing
from coursebot.learner.importing.line_marks import without_bullet_and_ticks
from coursebot.search.exam_names import ENTRY_GRADES, exam_named, names_as_codes, take_exams
from coursebot.search.lookup import exact_matches

_UID = re.compile(r"(?<![\w/.-])[\w-]++(?:\.[\w-]++)++")
_PAGE = re.compile(r"/(?:modules|paths|exams|certifications(?!/exams/))/[\w-]+")
_EXAM_PAGE = re.compile(rf"{_PAGE.pattern}/?(?:[?#]|$)")  # not a page below it, such as a test
# Any other sign may say something: an empty box, a cross, a question mark.
_WORDS_AND_PUNCTUATION = re.compile(r"""[\w\s.,:;|()*`"'“”&\u2010-\u2015-]+""")
_WORDS_OF_ANY_EXAM = frozenset({"exam", "microsoft", "certified", "certification"})
_LONGEST_EXAM_LINE = 400  # characters
_SHORTEST_TITLE = 3  # words. Shorter ones are rare.
_PIECE = 2_000  # characters. In a longer text, the search for exams would slow down.
_WORDS_IN_A_PIECE = 200
_WORDS_OF_OVERLAP = 10
_TRAINING_KINDS: tuple[Kind, ...] = ("module", "path")


class Mentions(NamedTuple):
    """The training and exams that a text mentions, and what else it says."""

    things: list[Thing]
    rest: str  # the text without titles and addresses


class Recogniser:
    """Finds the modules, paths and exams of one catalog in text."""

    def __init__(self, index: Index) -> None:
        self._index = index

    @cached_property
    def _title_lengths(self) -> dict[tuple[str, ...], list[int]]:
        """Map the first two words of titles to those titles' lengths in words, longest first."""
        lengths = defaultdict(set)
        for name in self._index.all_names():
            words = name.split()
            if " " in name and words:
                lengths[tuple(words[:2])].add(len(words))
        return {start: sorted(found, reverse=True) for start, found in lengths.items()}

    @cached_property
    def _first_words(self) -> set[str]:
        return {start[0] for start in self._title_lengths}

    def record(self, name: str, kinds: tuple[Kind, ...] = _TRAINING_KINDS) -> Record | None:
        """Return the one record with this title, uid or link, or None if there is doubt.

        A title that a module and a path share means the module.
        """
        return _only_one(exact_matches(name[:_PIECE], self._index), kinds)

    def exam(self, name: str) -> str | None:
        """Return the code of the exam that has this code or name, or None."""
        return exam_named(name[:_PIECE], self._index)

    def exam_alone(self, line: str) -> str | None:
        """Return the exam, if the line has its code, name or link, and says nothing else."""
        if len(line) > _LONGEST_EXAM_LINE:
            return None

        def as_code(address: str) -> str:
            thing = self._thing_at(address) if _EXAM_PAGE.search(address.lower()) else None
            return f" {thing} " if isinstance(thing, str) else " ? "

        text = replace_markdown_links(line, lambda label, address: label + as_code(address))
        text = without_bullet_and_ticks(replace_addresses(text, as_code))
        if not _WORDS_AND_PUNCTUATION.fullmatch(text):
            return None
        with_codes = names_as_codes(COURSE_NUMBER.sub("course", text), self._index)
        codes, rest = take_exams(with_codes, self._index)
        if len(codes) != 1:
            return self.exam(text.strip()) if len(text.split()) == 1 else None
        code = codes[0]
        if not _distinctive_words(rest) or self._is_a_title_of_exam(text, code):
            return code
        return None

    def _is_a_title_of_exam(self, text: str, code: str) -> bool:
        """Tell whether the text is the title of one of the exam's courses or credentials.

        The catalog may have another title for the exam than its certification's name.
        """
        said = self._words_besides_exams(text)
        guides = [record for record in self._index.for_exam(code) if record.kind in GUIDE_KINDS]
        return any(self._words_besides_exams(guide.title) == said for guide in guides)

    def _words_besides_exams(self, text: str) -> list[str]:
        _codes, rest = take_exams(text, self._index)
        return _distinctive_words(rest)

    def like_a_title(self, texts: Sequence[str]) -> str | None:
        """Return the first text that links to training or starts as a title does, or None.

        This is for texts in which nothing was found: the catalog may lack what they name.
        """
        for text in texts:
            without_bullet = re.sub(r"^\W*(?:x\]|\d+[.)])?", "", text[:_PIECE])
            words = title_key(without_bullet).split()
            starts_like_a_title = len(words) >= _SHORTEST_TITLE and words[0] in self._first_words
            if starts_like_a_title or _PAGE.search(text):
                return text
        return None

    def find(self, text: str) -> Mentions:
        """Find what the text names, each thing once: by link, by uid, by title, and as an exam."""
        things: list[Thing] = []

        def take_markdown_link(label: str, address: str) -> str:
            thing = self._thing_at(address)
            if not thing:
                return f" {label} "
            things.append(thing)
            # A known address is surer than a title in its label, so that title is dropped.
            _records, rest_of_label = self._take_titles(label)
            return f" {rest_of_label} "

        def take_address(address: str) -> str:
            if thing := self._thing_at(address):
                things.append(thing)
            return " "

        def take_uid(uid: re.Match[str]) -> str:
            record = self._record_with_key(uid[0].lower())
            if not record:
                return uid[0]
            things.append(record)
            return " "

        text = replace_markdown_links(text, take_markdown_link)
        text = replace_addresses(text, take_address)
        text = _UID.sub(take_uid, text)
        records, text = self._take_titles(text)
        things.extend(records)
        for piece in _pieces(text):
            things.extend(self._exams_in(piece))
        by_key = {thing if isinstance(thing, str) else thing.uid: thing for thing in things}
        return Mentions(list(by_key.values()), text)

    def _thing_at(self, address: str) -> Thing | None:
        """Return the module, path or exam that an address leads to, or None."""
        # A mail program may wrap the address in one of its own, which quotes it a second time.
        page = _PAGE.search(unquote(unquote(address)).lower())
        if not page:
            return None
        key = page[0].removeprefix("/")
        if record := self._record_with_key(key):
            return record
        credential = self._record_with_key(key, ("credential",))
        if credential and credential.exam_code:
            return credential.exam_code
        return self.exam(page[0])

    def _record_with_key(
        self, key: str, kinds: tuple[Kind, ...] = _TRAINING_KINDS
    ) -> Record | None:
        return _only_one(self._index.named(key), kinds)

    def _take_titles(self, text: str) -> tuple[list[Record], str]:
        """Return the records whose titles are in the text, and the text without those titles."""
        matches = list(WORD.finditer(text))
        words = [match[0].casefold() for match in matches]
        records = []
        between_titles = []
        end_of_last_title = 0  # in characters
        position = 0  # in words
        while position < len(words):
            title = self._longest_title_at(words, position)
            if title is None:
                position += 1
                continue
            record, length = title
            records.append(record)
            between_titles.append(text[end_of_last_title : matches[position].start()])
            position += length
            end_of_last_title = matches[position - 1].end()
        return records, " ".join([*between_titles, text[end_of_last_title:]])

    def _longest_title_at(self, words: list[str], start: int) -> tuple[Record, int] | None:
        """Return the record with the longest title that starts here, and its length in words."""
        first_two = tuple(words[start : start + 2])
        for length in self._title_lengths.get(first_two, ()):
            if start + length > len(words):
                continue
            if record := self._record_with_key(" ".join(words[start : start + length])):
                return record, length
        return None

    def _exams_in(self, text: str) -> list[ExamCode]:
        text = names_as_codes(COURSE_NUMBER.sub(" ", text), self._index, ENTRY_GRADES)
        codes, _rest = take_exams(text, self._index)
        return codes


def _distinctive_words(text: str) -> list[str]:
    return [word for word in title_key(text).split() if word not in _WORDS_OF_ANY_EXAM]


def _pieces(text: str) -> list[str]:
    """Cut a long text into pieces. They overlap, so that each name is whole in one of them."""
    if len(text) <= _PIECE:
        return [text]
    words = text.split()
    pieces = []
    for position in range(0, len(words), _WORDS_IN_A_PIECE):
        start = max(position - _WORDS_OF_OVERLAP, 0)
        pieces.append(" ".join(words[start : position + _WORDS_IN_A_PIECE]))
    return pieces


def _only_one(records: list[Record], kinds: tuple[Kind, ...]) -> Record | None:
    """Return the record of the first kind that has any, unless that kind has several."""
    for kind in kinds:
        of_kind = [record for record in records if record.kind == kind]
        if of_kind:
            return of_kind[0] if len(of_kind) == 1 else None
    return None
