"""Finding the catalog's titles, links and exams in a piece of text."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple
from urllib.parse import unquote

from coursebot.catalog.index import Index
from coursebot.catalog.item_names import WORD, title_key
from coursebot.catalog.records import GUIDE_KINDS, Record
from coursebot.common.addresses import replace_addresses, replace_markdown_links
from coursebot.learner.importing.candidates import Thing
from coursebot.learner.importing.line_marks import without_bullet_and_ticks
from coursebot.search.exam_names import ENTRY_GRADES, exam_named, names_as_codes, take_exams
from coursebot.search.lookup import exact_matches

_UID = re.compile(r"(?<![\w/.-])[\w-]++(?:\.[\w-]++)++")
_PAGE = re.compile(r"/(?:modules|paths|exams|certifications(?!/exams/))/[\w-]+")
_COURSE_NUMBER = re.compile(r"(?i)\b[a-z]{2}-?\d{3}t\d\d\b")  # a class is no exam
_EXAM_PAGE = re.compile(rf"{_PAGE.pattern}/?(?:[?#]|$)")  # not a page below it, such as a test
# Any other sign may say something: an empty box, a cross, a question mark.
_WORDS_AND_PUNCTUATION = re.compile(r"""[\w\s.,:;|()*`"'“”&\u2010-\u2015-]+""")
_WORDS_OF_ANY_EXAM = frozenset({"exam", "microsoft", "certified", "certification"})
_LONGEST_EXAM_LINE = 400  # characters
_SHORTEST_TITLE = 3  # words. Shorter ones are rare.
_PIECE = 2_000  # characters. In a longer text, the search for exams would slow down.


class Found(NamedTuple):
    things: list[Thing]
    rest: str  # the text without titles and addresses


class Recogniser:
    def __init__(self, index: Index) -> None:
        self._index = index

    @cached_property
    def _lengths(self) -> dict[tuple[str, ...], list[int]]:
        """Of the titles, by their first two words. The longest comes first."""
        found = defaultdict(set)
        for words in (name.split() for name in self._index.all_names() if " " in name):
            found[tuple(words[:2])].add(len(words))
        return {start: sorted(lengths, reverse=True) for start, lengths in found.items() if start}

    @cached_property
    def _first_words(self) -> set[str]:
        return {start[0] for start in self._lengths}

    def record(self, name: str, kinds: tuple[str, ...] = ("module", "path")) -> Record | None:
        """A title that a module and a path share means the module. Other doubts match nothing."""
        return _only_one(exact_matches(name[:_PIECE], self._index), kinds)

    def exam(self, name: str) -> str | None:
        return exam_named(name[:_PIECE], self._index)

    def exam_alone(self, line: str) -> str | None:
        """Return the exam, if the line has its code, name or link, and says nothing else."""
        if len(line) > _LONGEST_EXAM_LINE:
            return None

        def as_code(address: str) -> str:
            thing = self._at(address) if _EXAM_PAGE.search(address.lower()) else None
            return f" {thing} " if isinstance(thing, str) else " ? "

        text = replace_markdown_links(line, lambda label, address: label + as_code(address))
        text = without_bullet_and_ticks(replace_addresses(text, as_code))
        if not _WORDS_AND_PUNCTUATION.fullmatch(text):
            return None
        codes, rest = take_exams(
            names_as_codes(_COURSE_NUMBER.sub("course", text), self._index), self._index
        )
        if len(codes) != 1:
            return self.exam(text.strip()) if len(text.split()) == 1 else None
        if _WORDS_OF_ANY_EXAM.issuperset(title_key(rest).split()):
            return codes[0]
        # The catalog may have another title for the exam than its certification's name.
        said = _telling_words(take_exams(text, self._index)[1])
        guides = (r for r in self._index.for_exam(codes[0]) if r.kind in GUIDE_KINDS)
        titles = (take_exams(guide.title, self._index)[1] for guide in guides)
        return codes[0] if said in map(_telling_words, titles) else None

    def like_a_title(self, texts: Sequence[str]) -> str | None:
        """Of texts with no entry: the first that is a link to training, or starts as titles do."""
        for text in texts:
            words = title_key(re.sub(r"^\W*(?:x\]|\d+[.)])?", "", text[:_PIECE])).split()
            if _PAGE.search(text) or (
                len(words) >= _SHORTEST_TITLE and words[0] in self._first_words
            ):
                return text
        return None

    def find(self, text: str) -> Found:
        things: list[Thing] = []

        def take(thing: Thing | None, otherwise: str = " ") -> str:
            things.extend([thing] if thing else [])
            return " " if thing else otherwise

        def without_link(label: str, address: str) -> str:
            """A known address is surer than a title in its label."""
            thing = self._at(address)
            return take(thing) + (self._without_titles(label)[1] if thing else label) + " "

        text = replace_markdown_links(text, without_link)
        text = replace_addresses(text, lambda address: take(self._at(address)))
        text = _UID.sub(lambda uid: take(self._only(uid[0].lower()), uid[0]), text)
        records, text = self._without_titles(text)
        codes = [code for piece in _pieces(text) for code in self._exams_in(piece)]
        by_key = {t if isinstance(t, str) else t.uid: t for t in (*things, *records, *codes)}
        return Found(list(by_key.values()), text)

    def _at(self, address: str) -> Thing | None:
        """A mail program may wrap the address in one of its own."""
        if not (page := _PAGE.search(unquote(unquote(address)).lower())):
            return None
        credential = self._only(page[0][1:], ("credential",))
        return (
            self._only(page[0][1:]) or (credential and credential.exam_code) or self.exam(page[0])
        )

    def _only(self, key: str, kinds: tuple[str, ...] = ("module", "path")) -> Record | None:
        return _only_one(self._index.named(key), kinds)

    def _without_titles(self, text: str) -> tuple[list[Record], str]:
        """At each place, the longest title is taken."""
        spans, records, kept, end, at = list(WORD.finditer(text)), [], [], 0, 0
        words = [span[0].casefold() for span in spans]
        while at < len(words):
            for length in self._lengths.get(tuple(words[at : at + 2]), ()):
                title = " ".join(words[at : at + length])
                if at + length <= len(words) and (record := self._only(title)):
                    records.append(record)
                    kept.append(text[end : spans[at].start()])
                    at += length - 1
                    end = spans[at].end()
                    break
            at += 1
        return records, " ".join([*kept, text[end:]])

    def _exams_in(self, text: str) -> list[str]:
        text = names_as_codes(_COURSE_NUMBER.sub(" ", text), self._index, ENTRY_GRADES)
        return take_exams(text, self._index)[0]


def _telling_words(text: str) -> list[str]:
    return [word for word in title_key(text).split() if word not in _WORDS_OF_ANY_EXAM]


def _pieces(text: str) -> list[str]:
    """They overlap, so that each name is whole in one of them."""
    if len(text) <= _PIECE:
        return [text]
    words = text.split()
    return [" ".join(words[max(at - 10, 0) : at + 200]) for at in range(0, len(words), 200)]


def _only_one(found: list[Record], kinds: tuple[str, ...]) -> Record | None:
    """Return the record of the first kind that has any, unless that kind has several."""
    by_kind = ([record for record in found if record.kind == kind] for kind in kinds)
    records = next(filter(None, by_kind), [])
    return records[0] if len(records) == 1 else None
