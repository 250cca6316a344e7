"""Reading the index."""

import json
import math
import sqlite3
from collections.abc import Iterable
from functools import cached_property, lru_cache, partial
from typing import Any

from pydantic_core import from_json

from coursebot.catalog.records import Record, page_key
from coursebot.catalog.taxonomy import Taxonomy
from coursebot.catalog.words import Phrase, is_cjk

# The fields of the text index, and how many times BM25 counts a word in each.
# `context` has the titles of a path's modules, or of a module's paths.
FIELDS = {"title": 3, "summary": 1, "tags": 0.7, "slug": 0.7, "context": 0.3}
ALL_FIELDS = " ".join(FIELDS)


class Index:
    """The catalog, ready to be searched.

    Records are known by their row number in sets, and by their uid everywhere else.
    """

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._records: dict[str, Record] = {}
        # A conversation asks for the same few sets again and again.
        self._row_numbers = lru_cache(maxsize=500)(partial(_row_numbers, db))
        self.source: str = self._meta("source")
        self.size: int = self._meta("size")

    def copy_to(self, other: sqlite3.Connection) -> None:
        self._db.backup(other)

    def __del__(self) -> None:
        self._db.close()

    def column(self, name: str) -> bytes:
        """Return one of `columns.COLUMNS` for every record, as 32-bit floats."""
        row = self._db.execute("SELECT content FROM columns WHERE name = ?", [name]).fetchone()
        return bytes(row[0])

    @cached_property
    def taxonomy(self) -> Taxonomy:
        return Taxonomy(self._meta("taxonomy"))

    @cached_property
    def exams(self) -> set[str]:
        """Return the codes of the exams that any record is linked to."""
        return set(self._meta("exams"))

    @cached_property
    def frequencies(self) -> dict[str, int]:
        """Return how many records hold each stem."""
        return dict(self._meta("frequencies"))

    @cached_property
    def spellings(self) -> dict[str, int]:
        """Return how often the catalog has each word, before stemming."""
        return dict(self._meta("spellings"))

    @cached_property
    def proper_names(self) -> set[str]:
        """Return the stems of the words that are names, such as Python and Git."""
        return set(self._meta("names"))

    @cached_property
    def exact_names(self) -> set[str]:
        """Return the names that are matched by spelling, because a longer word has their stem."""
        return set(self._meta("exact_names"))

    @cached_property
    def small_talk(self) -> set[str]:
        """Return the stems with which people ask for things, and that hardly any title has."""
        return set(self._meta("small_talk"))

    @cached_property
    def action_words(self) -> set[str]:
        """Return the stems with which people ask for an action, and seldom for a subject."""
        return set(self._meta("action_words"))

    @cached_property
    def subject_words(self) -> set[str]:
        """Return the stems of everyday words that often name a subject."""
        return set(self._meta("subject_words"))

    def rarity(self, records: int) -> float:
        """Return the inverse document frequency of something that so many records hold."""
        return rarity(records, self.size)

    def rarity_of_word(self, stem: str) -> float:
        return self.rarity(self.frequencies.get(stem, 0))

    def get(self, uid: str) -> Record | None:
        if uid not in self._records:
            row = self._db.execute("SELECT body FROM records WHERE uid = ?", [uid]).fetchone()
            if row is None:
                return None
            self._records[uid] = Record(**from_json(row[0]))
        return self._records[uid]

    def get_all(self, uids: Iterable[str]) -> list[Record]:
        """Return the records with these uids, in order. Unknown uids are left out."""
        records = [self.get(uid) for uid in uids]
        return [record for record in records if record]

    def record(self, number: int) -> Record:
        """Return the record with this row number."""
        (uid,) = self._db.execute("SELECT uid FROM records WHERE id = ?", [number]).fetchone()
        record = self.get(uid)
        assert record
        return record

    def current(self, uid: str, url: str) -> Record | None:
        """Return the record of a stored item, even if Learn has given its page a new uid."""
        if record := self.get(uid):
            return record
        at_same_page = self.named(page_key(url))
        return at_same_page[0] if at_same_page else None

    def named(self, key: str) -> list[Record]:
        """Return the records that have this key of `item_names`.

        Records that have it only as a short title count if no record has it exactly.
        """
        sql = "SELECT is_short, uid FROM names WHERE name = ? ORDER BY is_short"
        rows = self._db.execute(sql, [key]).fetchall()
        exact = [uid for is_short, uid in rows if not is_short]
        short = [uid for is_short, uid in rows if is_short]
        return self.get_all(exact or short)

    def all_names(self) -> list[str]:
        return [name for (name,) in self._db.execute("SELECT DISTINCT name FROM names")]

    def titles(self) -> dict[str, str]:
        """Return each record's title, by its uid."""
        return dict(self._db.execute("SELECT uid, title FROM records"))

    def tagged(self, facet: str, values: Iterable[str]) -> set[int]:
        """Return the row numbers of the records that have any of these values of a facet."""
        tags = json.dumps([f"{facet}:{value}" for value in sorted(values)])
        sql = "SELECT id FROM tags WHERE tag IN (SELECT value FROM json_each(?))"
        return set(self._row_numbers(sql, tags))

    def for_exam(self, code: str) -> list[Record]:
        """Return an exam's records, early steps first, without material for teachers."""

        def step_and_uid(record: Record) -> tuple[int, str]:
            _certainty, step = record.exams[code]
            return step, record.uid

        linked = [self.record(number) for number in self.tagged("exam", [code])]
        for_learners = [record for record in linked if not record.for_teachers]
        return sorted(for_learners, key=step_and_uid)

    def credentials_for(self, code: str) -> list[Record]:
        sql = "SELECT uid FROM tags JOIN records USING (id) WHERE tag = ? AND kind = 'credential'"
        return self.get_all([uid for (uid,) in self._db.execute(sql, [f"exam:{code}"])])

    def matching(self, fields: str, phrases: Iterable[Phrase]) -> set[int]:
        """Return the row numbers of the records with any of the phrases in any of the fields."""
        query = _any_of(phrases)
        if not query:
            return set()
        sql = "SELECT rowid FROM text WHERE text MATCH ?"
        return set(self._row_numbers(sql, f"{{{fields}}}: ({query})"))

    def bm25(self, phrases: Iterable[Phrase]) -> dict[int, float]:
        """Return the score of each record that has any of the phrases."""
        query = _any_of(phrases)
        if not query:
            return {}
        weights = ", ".join(map(str, FIELDS.values()))
        sql = f"SELECT rowid, -bm25(text, {weights}) FROM text WHERE text MATCH ?"
        return dict(self._db.execute(sql, [query]))

    def _meta(self, name: str) -> Any:
        row = self._db.execute("SELECT value FROM meta WHERE name = ?", [name]).fetchone()
        return from_json(row[0])


def rarity(records: int, catalog_size: int) -> float:
    """Return BM25's inverse document frequency of something that so many records hold."""
    return math.log(1 + (catalog_size - records + 0.5) / (records + 0.5))


def _row_numbers(db: sqlite3.Connection, sql: str, parameter: str) -> list[int]:
    return [number for (number,) in db.execute(sql, [parameter])]


def _any_of(phrases: Iterable[Phrase]) -> str:
    """Return the FTS5 query that matches any of the phrases."""
    return " OR ".join(_quoted(phrase) for phrase in phrases if phrase)


def _quoted(phrase: Phrase) -> str:
    """Put a phrase in quotes, so that FTS5 reads no operators in it."""
    text = " ".join(phrase).replace('"', '""')
    last_word = phrase[-1]
    if len(last_word) == 1 and is_cjk(last_word):
        # CJK text is indexed in pairs of characters, so a lone one is the start of a pair.
        return f'"{text}"*'
    return f'"{text}"'
