"""Finding the catalog's titles, links and exams in a piece of text."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple
from urllib.parse import unquote

from coursebot.catalog.index import Index
from coursebot.catalog.records import Record, page_key
from coursebot.common.addresses import replace_addresses, replace_markdown_links
from coursebot.learner.importing.candidates import Thing
from coursebot.ranking.exam_names import ENTRY_GRADES, exam_named, names_as_codes, take_exams

_WORD = re.compile(r"[^\W_]+(?:#|\+\+)?")
_UID = re.compile(r"(?<![\w/.-])[\w-]++(?:\.[\w-]++)++")
_PAGE = re.compile(r"/(?:modules|paths|exams|certifications(?!/exams/))/[\w-]+")
_COURSE_NUMBER = re.compile(r"(?i)\b[a-z]{2}-?\d{3}t\d\d\b")  # a class is no exam
_SHORTEST_TITLE = 3  # words. Shorter ones are rare.
_PIECE = 2_000  # characters. In a longer text, the search for exams would slow down.


class Found(NamedTuple):
    things: list[Thing]
    rest: str  # the text without titles and addresses


class Recogniser:
    def __init__(self, index: Index) -> None:
        self._index = index

    @cached_property
    def _uids(self) -> dict[str, list[str]]:
        """By uid, page and title."""
        found = defaultdict(list)
        for uid, page, title in self._index.labels:
            for key in {uid.lower(), page, " ".join(_words(title))}:
                found[key].append(uid)
        return found

    @cached_property
    def _lengths(self) -> dict[tuple[str, ...], list[int]]:
        """Of the titles, by their first two words. The longest comes first."""
        found = defaultdict(set)
        for words in (_words(title) for *_, title in self._index.labels):
            found[tuple(words[:2])].add(len(words))
        return {start: sorted(lengths, reverse=True) for start, lengths in found.items() if start}

    @cached_property
    def _first_words(self) -> set[str]:
        return {start[0] for start in self._lengths}

    def record(self, name: str, kinds: tuple[str, ...] = ("module", "path")) -> Record | None:
        """A title that a module and a path share means the module. Other doubts match nothing."""
        if name in self._index.numbers:  # a uid, as most entries of a transcript have
            record = self._index.get(name)
            return record if record and record.kind in kinds else None
        keys = (name.lower(), page_key(name), " ".join(_words(name)))
        return self._only(next((key for key in keys if key and key in self._uids), ""), kinds)

    def exam(self, name: str) -> str | None:
        return exam_named(name[:_PIECE], self._index)

    def like_a_title(self, texts: Sequence[str]) -> str | None:
        """Of texts with no entry: the first that is a link to training, or starts as titles do."""
        for text in texts:
            words = _words(re.sub(r"^\W*(?:x\]|\d+[.)])?", "", text[:_PIECE]))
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
        found = self._index.get_all(self._uids.get(key, []))
        by_kind = ([record for record in found if record.kind == kind] for kind in kinds)
        records = next(filter(None, by_kind), [])
        return records[0] if len(records) == 1 else None

    def _without_titles(self, text: str) -> tuple[list[Record], str]:
        """At each place, the longest title is taken."""
        spans, records, kept, end, at = list(_WORD.finditer(text)), [], [], 0, 0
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


def _pieces(text: str) -> list[str]:
    """They overlap, so that each name is whole in one of them."""
    if len(text) <= _PIECE:
        return [text]
    words = text.split()
    return [" ".join(words[max(at - 10, 0) : at + 200]) for at in range(0, len(words), 200)]


def _words(text: str) -> list[str]:
    return _WORD.findall(unicodedata.normalize("NFKC", text).casefold())
