"""Finding the catalog's titles, links and exams in a line of a learner's list."""

import re
import unicodedata
from collections import defaultdict
from functools import cached_property
from typing import NamedTuple

from coursebot.catalog import names
from coursebot.catalog.index import Index
from coursebot.catalog.records import GUIDE_KINDS, Record, page_key
from coursebot.common.addresses import is_address_or_uid, replace_addresses, replace_markdown_links
from coursebot.learner.importing.statuses import ENTRY, Remark
from coursebot.ranking.exam_names import ENTRY_GRADES, exam_named, names_as_codes, take_exams

Thing = Record | str  # a module or a path, or an exam's code
_WORD = r"\w[\w#+]*"
_UID = r"(?<![\w/.-])[\w-]+(?:\.[\w-]+)+"
_SHORTEST_TITLE = 3  # words. Shorter ones are rare.
_FIRST_MARK = ord(ENTRY) + 1  # each thing of a line has a character of its own, for a while


class Found(NamedTuple):
    things: list[Thing]
    rest: str  # the text, with ENTRY in place of each thing


class Recogniser:
    def __init__(self, index: Index) -> None:
        self._index = index
        self._names: dict[str, set[str]] = {}  # the words of each exam's names

    @cached_property
    def _uids(self) -> dict[str, list[str]]:
        """By uid, page and title."""
        found = defaultdict(list)
        for uid, page, title in self._index.labels:
            for key in {uid.lower(), page, " ".join(_words(title))}:
                found[key].append(uid)
        return found

    @cached_property
    def _lengths(self) -> dict[str, set[int]]:
        """Of the titles, by their first word."""
        found = defaultdict(set)
        for words in filter(None, (_words(title) for *_, title in self._index.labels)):
            found[words[0]].add(len(words))
        return found

    def record(self, name: str, kinds: tuple[str, ...] = ("module", "path")) -> Record | None:
        """A title that a module and a path share means the module. Other doubts match nothing."""
        if name in self._index.numbers:  # a uid, as most entries of a transcript have
            record = self._index.get(name)
            return record if record and record.kind in kinds else None
        keys = (name.lower(), page_key(name), " ".join(_words(name)))
        uids = next((self._uids[key] for key in keys if key and key in self._uids), [])
        found = self._index.get_all(uids) if uids else []
        by_kind = ([record for record in found if record.kind == kind] for kind in kinds)
        records = next(filter(None, by_kind), [])
        return records[0] if len(records) == 1 else None

    def exam(self, name: str) -> str | None:
        return exam_named(name, self._index)

    def looks_like_a_title(self, text: str) -> bool:
        """For a text that is not in the catalog: does it start as titles do?"""
        words = _words(text)
        starts_so = len(words) >= _SHORTEST_TITLE and words[0] in self._lengths
        return starts_so or is_address_or_uid(text.strip())

    def find(self, text: str) -> Found:
        things: list[Thing] = []

        def mark(thing: Thing | None, otherwise: str = "") -> str:
            things.extend([thing] if thing else [])
            return f" {chr(_FIRST_MARK + len(things) - 1)} " if thing else otherwise

        def mark_address(address: str) -> str:
            return mark(self.record(address) or self.exam(address), address)

        text = replace_markdown_links(text, self._link_as_text)
        text = replace_addresses(re.sub("[\ue000-\uf8ff]", " ", text), mark_address)
        text = re.sub(_UID, lambda uid: mark(self.record(uid[0]), uid[0]), text)
        for start, end, record in reversed(self._titles_in(text)):
            text = f"{text[:start]}{mark(record)}{text[end:]}"
        codes, text = take_exams(
            names_as_codes(text, self._index, ENTRY_GRADES), self._index, ENTRY
        )
        text = re.sub(ENTRY, lambda _: mark(codes.pop(0)), self._without_names(set(codes), text))
        in_order = [things[ord(c) - _FIRST_MARK] for c in re.findall("[\ue001-\uf8ff]", text)]
        return Found(in_order, re.sub("[\ue001-\uf8ff]", ENTRY, text))

    def _link_as_text(self, label: str, address: str) -> str:
        """A known address is surer than its label, so the label stays only if it is a status."""
        record, said = self.record(address), Remark(label)
        is_a_status = said.has_status and not said.other_words
        return f" {address} " if record and not is_a_status else f"{label} {address} "

    def _titles_in(self, text: str) -> list[tuple[int, int, Record]]:
        """At each place, the longest one."""
        found, spans, at = [], list(re.finditer(_WORD, text)), 0
        words = [span[0].casefold() for span in spans]
        while at < len(words):
            for length in sorted(self._lengths.get(words[at], ()), reverse=True):
                title = " ".join(words[at : at + length])
                fits = at + length <= len(words) and title in self._uids
                if fits and (record := self.record(title)):
                    end = spans[at + length - 1].end()
                    has_last_sign = text[end : end + 1] == record.title[-1] in "?)!"
                    found.append((spans[at].start(), end + has_last_sign, record))
                    at += length - 1
                    break
            at += 1
        return found

    def _without_names(self, codes: set[str], text: str) -> str:
        """In "AZ-104: Microsoft Azure Administrator", the name is no remark."""
        for code in codes - self._names.keys():
            titles = [r.title for r in self._index.for_exam(code) if r.kind in GUIDE_KINDS]
            said = _words(" ".join([*titles, names.certification_title(code) or ""]))
            self._names[code] = {w for w in said if w != "and" and not Remark(w).has_status}
        if not (words := set().union(*(self._names[code] for code in codes))):
            return text
        return re.sub(_WORD, lambda word: "" if word[0].casefold() in words else word[0], text)


def _words(text: str) -> list[str]:
    return re.findall(_WORD, unicodedata.normalize("NFKC", text).casefold())
