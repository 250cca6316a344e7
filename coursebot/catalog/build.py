"""Building the SQLite index from a snapshot."""

import json
import re
import sqlite3
from collections import Counter
from collections.abc import Iterator
from typing import Any

from coursebot.catalog import credentials, examples, item_names, taxonomy, words
from coursebot.catalog.columns import columns_of
from coursebot.catalog.exam_links import link_exams
from coursebot.catalog.index import FIELDS, Index
from coursebot.catalog.records import Record, Snapshot, page_key

# Stands between the items of a list, so that no phrase can match across two of them.
_GAP = " 0gap "
_FEW_TITLES = 0.002  # a word of requests that is in more titles may be a subject
_WORD_WITHOUT_PLURAL = re.compile(r"([a-z]+(?:[a-rt-z]|ss))s?\b")
_CAPITALISED_MID_SENTENCE = re.compile(r"(?<=[a-z,] )[A-Z][A-Za-z]+")

_SCHEMA = f"""
CREATE TABLE records (id INTEGER PRIMARY KEY, uid, page, title, kind, body);
CREATE INDEX by_uid ON records (uid);
CREATE TABLE tags (tag, id, PRIMARY KEY (tag, id)) WITHOUT ROWID;
CREATE TABLE names (name, is_short, uid, PRIMARY KEY (name, is_short, uid)) WITHOUT ROWID;
CREATE TABLE columns (name PRIMARY KEY, content);
CREATE TABLE meta (name PRIMARY KEY, value);
CREATE VIRTUAL TABLE text USING fts5({", ".join(FIELDS)}, content='', tokenize='ascii');
CREATE VIRTUAL TABLE terms USING fts5vocab(text, row);
"""


def build_index(snapshot: Snapshot) -> Index:
    taxonomy.complete(snapshot)
    credentials.complete(snapshot.records)
    records = {record.uid: record for record in snapshot.records}
    for path in (record for record in snapshot.records if record.kind == "path"):
        for module in filter(None, map(records.get, path.parts)):
            module.paths.append(path.uid)
    link_exams(records)

    titles = {uid: _indexed(r.title, r.english_title) for uid, r in records.items()}
    products = {tag: _indexed(name) for tag, name in snapshot.products.items()}
    vocabulary = _vocabulary(snapshot)
    exact_names = set(vocabulary["exact_names"])
    rows, texts, tags = [], [], []
    for number, (uid, record) in enumerate(records.items()):
        page = page_key(record.url)
        filled = {name: value for name, value in vars(record).items() if value or value == 0}
        body = json.dumps(filled, ensure_ascii=False, separators=(",", ":"))
        rows.append((number, uid, page, record.title, record.kind, body))
        neighbours = (titles[other] for other in (*record.parts, *record.paths) if other in titles)
        texts.append(
            (
                number,
                titles[uid],
                _indexed(record.summary, record.english_summary),
                _GAP.join(
                    [*map(products.__getitem__, record.products), _indexed(*record.subjects)]
                ),
                _indexed(page.rpartition("/")[2]),
                _GAP.join(neighbours),
            )
        )
        facets = {
            "kind": [record.kind],
            "product": record.products,
            "role": record.roles,
            "level": record.levels,
            "exam": record.exams,
            "audience": ["teachers"] if record.for_teachers else [],
            "name": exact_names.intersection(_spelled_words(record, snapshot.products)),
        }
        tags += [(f"{facet}:{tag}", number) for facet, values in facets.items() for tag in values]

    meta = {
        "source": snapshot.source,
        "size": len(records),
        "taxonomy": taxonomy.to_json(snapshot),
        "exams": sorted({code for record in snapshot.records for code in record.exams}),
        **vocabulary,
    }
    db = sqlite3.connect(":memory:", check_same_thread=False)
    db.executescript(_SCHEMA)
    db.executemany("INSERT INTO records VALUES (?, ?, ?, ?, ?, ?)", rows)
    db.executemany(
        f"INSERT INTO text (rowid, {', '.join(FIELDS)}) VALUES (?, ?, ?, ?, ?, ?)", texts
    )
    db.executemany("INSERT INTO names VALUES (?, ?, ?)", _names(snapshot.records))
    db.executemany("INSERT INTO tags VALUES (?, ?)", tags)
    db.execute("INSERT INTO text (text) VALUES ('optimize')")
    frequencies = dict(db.execute("SELECT term, doc FROM terms"))
    meta["frequencies"] = frequencies
    db.executemany(
        "INSERT INTO columns VALUES (?, ?)", columns_of([*records.values()], frequencies)
    )
    db.executemany("INSERT INTO meta VALUES (?, ?)", [(k, json.dumps(v)) for k, v in meta.items()])
    db.commit()
    return Index(db)


def _names(records: list[Record]) -> Iterator[tuple[str, bool, str]]:
    """Yield the rows of the table of names."""
    for record in records:
        titles = (record.title, record.english_title)
        for key in item_names.exact_keys(record.uid, record.url, *titles):
            yield key, False, record.uid
        for key in item_names.short_keys(*titles):
            yield key, True, record.uid


def _indexed(*texts: str) -> str:
    return _GAP.join(" ".join(words.stems(text)) for text in texts if text)


def _vocabulary(snapshot: Snapshot) -> dict[str, Any]:
    """The catalog's spellings, for repairing typos, and which of them are names (Python, Git)."""
    summaries = "\n".join(r.english_summary or r.summary for r in snapshot.records)
    titles = "\n".join(f"{r.title} {r.english_title}" for r in snapshot.records)
    in_titles = Counter(re.findall("[a-z]+", titles.lower()))
    spellings = in_titles + Counter(re.findall("[a-z]+", summaries.lower()))
    spellings.update(re.findall("[a-z]+", " ".join(snapshot.products.values()).lower()))
    capitalised = Counter(map(str.lower, _CAPITALISED_MID_SENTENCE.findall(summaries)))
    lower_case = Counter(re.findall(r"\b[a-z]+", summaries))
    proper = [
        w
        for w, times in capitalised.items()
        if times > 2 * lower_case[w] and in_titles[w] and times + in_titles[w] > 2
    ]
    title_stems, few = Counter(words.stems(titles)), _FEW_TITLES * len(snapshot.records)
    return {
        "spellings": spellings,
        "names": sorted(set(map(words.stem, proper))),
        "small_talk": sorted(s for s in examples.words_of_requests() if title_stems[s] <= few),
        "action_words": sorted(examples.words_of_actions()),
        "subject_words": sorted(examples.words_of_subjects()),
        "exact_names": _exact_names(snapshot, proper, spellings),
    }


def _exact_names(snapshot: Snapshot, proper: list[str], spellings: Counter[str]) -> list[str]:
    """Names that share their stem with a longer word. They are matched by their spelling."""
    products = (taxonomy.without_brand(name) for name in snapshot.products.values())
    names = {*proper, *filter(str.isalpha, products)}
    longer = {words.stem(w) for w in spellings if len(w) > len(words.stem(w)) + len("ing")}
    return sorted(name for name in names if name in longer)


def _spelled_words(record: Record, products: dict[str, str]) -> list[str]:
    """A record's words before stemming, with no plural ending."""
    texts = [record.title, record.summary, record.english_title, record.english_summary]
    text = " ".join([*texts, *map(products.__getitem__, record.products)])
    return _WORD_WITHOUT_PLURAL.findall(text.lower())
