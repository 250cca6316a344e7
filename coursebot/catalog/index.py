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
    """Records are known by their row number in sets, and by uid everywhere else."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._records: dict[str, Record] = {}
        # A conversation asks for the same few sets again and again.
        self._numbers = lru_cache(maxsize=500)(partial(_numbers, db))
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
        return set(self._meta("exams"))

    @cached_property
    def frequencies(self) -> dict[str, int]:
        """How many records hold each stem."""
        return dict(self._meta("frequencies"))

    @cached_property
    def spellings(self) -> dict[str, int]:
        return dict(self._meta("spellings"))

    @cached_property
    def proper_names(self) -> set[str]:
        return set(self._meta("names"))

    @cached_property
    def exact_names(self) -> set[str]:
        return set(self._meta("exact_names"))

    @cached_property
    def small_talk(self) -> set[str]:
        """The stems with which people ask for things, and that hardly any title has."""
        return set(self._meta("small_talk"))

    @cached_property
    def action_words(self) -> set[str]:
        """The stems with which people ask for an action, and seldom for a subject."""
        return set(self._meta("action_words"))

    @cached_property
    def subject_words(self) -> set[str]:
        """The stems of everyday words that often name a subject."""
        return set(self._meta("subject_words"))

    def rarity(self, records: int) -> float:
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
        return [record for uid in uids if (record := self.get(uid))]

    def record(self, number: int) -> Record:
        (uid,) = self._db.execute("SELECT uid FROM records WHERE id = ?", [number]).fetchone()
        record = self.get(uid)
        assert record
        return record

    def current(self, uid: str, url: str) -> Record | None:
        """The record of a stored item. Learn may have given its page a new uid."""
        return self.get(uid) or next(iter(self.named(page_key(url))), None)

    def named(self, key: str) -> list[Record]:
        """Return the records that have this key of `item_names`. A short title counts last."""
        sql = "SELECT is_short, uid FROM names WHERE name = ? ORDER BY is_short"
        rows = self._db.execute(sql, [key]).fetchall()
        return self.get_all(uid for is_short, uid in rows if is_short == rows[0][0])

    def all_names(self) -> list[str]:
        return [name for (name,) in self._db.execute("SELECT DISTINCT name FROM names")]

    def titles(self) -> dict[str, str]:
        """Return each record's title, by its uid."""
        return dict(self._db.execute("SELECT uid, title FROM records"))

    def tagged(self, facet: str, values: Iterable[str]) -> set[int]:
        tags = json.dumps([f"{facet}:{value}" for value in sorted(values)])
        sql = "SELECT id FROM tags WHERE tag IN (SELECT value FROM json_each(?))"
        return set(self._numbers(sql, tags))

    def for_exam(self, code: str) -> list[Record]:
        """What is linked to an exam, early steps first, without material for teachers."""
        records = [r for r in map(self.record, self.tagged("exam", [code])) if not r.for_teachers]
        return sorted(records, key=lambda r: (r.exams[code][1], r.uid))

    def credentials_for(self, code: str) -> list[Record]:
        sql = "SELECT uid FROM tags JOIN records USING (id) WHERE tag = ? AND kind = 'credential'"
        return self.get_all([uid for (uid,) in self._db.execute(sql, [f"exam:{code}"])])

    def matching(self, fields: str, phrases: Iterable[Phrase]) -> set[int]:
        """Records with any of the phrases in any of the fields."""
        quoted = " OR ".join(_quoted(phrase) for phrase in phrases if phrase)
        sql = "SELECT rowid FROM text WHERE text MATCH ?"
        return set(self._numbers(sql, f"{{{fields}}}: ({quoted})")) if quoted else set()

    def bm25(self, phrases: Iterable[Phrase]) -> dict[int, float]:
        """Return the score of each record that has any of the phrases."""
        quoted = " OR ".join(_quoted(phrase) for phrase in phrases if phrase)
        weights = ", ".join(map(str, FIELDS.values()))
        sql = f"SELECT rowid, -bm25(text, {weights}) FROM text WHERE text MATCH ?"
        return dict(self._db.execute(sql, [quoted])) if quoted else {}

    def _meta(self, name: str) -> Any:
        row = self._db.execute("SELECT value FROM meta WHERE name = ?", [name]).fetchone()
        return from_json(row[0])


def rarity(records: int, catalog_size: int) -> float:
    """Return BM25's inverse document frequency of something that so many records hold."""
    return math.log(1 + (catalog_size - records + 0.5) / (records + 0.5))


def _numbers(db: sqlite3.Connection, sql: str, parameter: str) -> list[int]:
    return [number for (number,) in db.execute(sql, [parameter])]


def _quoted(phrase: Phrase) -> str:
    """In quotes, FTS5 reads no operators. A lone CJK character is the start of a pair."""
    text = " ".join(phrase).replace('"', '""')
    return f'"{text}"*' if len(phrase[-1]) == 1 and is_cjk(phrase[-1]) else f'"{text}"'
