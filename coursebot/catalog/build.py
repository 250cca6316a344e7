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

# This stands between the items of a list, so that no phrase can match across two of them.
_GAP = " 0gap "
# A word of people's requests may be a subject if it is in more than this share of the titles.
_FEW_TITLES = 0.002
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
    """Complete the snapshot's records in place, and return an index of them, in memory."""
    taxonomy.complete(snapshot)
    credentials.complete(snapshot.records)
    records = {record.uid: record for record in snapshot.records}
    _link_modules_to_paths(snapshot.records, records)
    link_exams(records)

    # A record's place in this list is its row number in every table.
    in_order = list(records.values())
    vocabulary = _vocabulary(snapshot)
    exact_names = set(vocabulary["exact_names"])

    db = sqlite3.connect(":memory:", check_same_thread=False)
    db.executescript(_SCHEMA)
    db.executemany("INSERT INTO records VALUES (?, ?, ?, ?, ?, ?)", _record_rows(in_order))
    db.executemany(
        f"INSERT INTO text (rowid, {', '.join(FIELDS)}) VALUES (?, ?, ?, ?, ?, ?)",
        _text_rows(in_order, snapshot.products),
    )
    db.executemany("INSERT INTO names VALUES (?, ?, ?)", _name_rows(snapshot.records))
    db.executemany(
        "INSERT INTO tags VALUES (?, ?)", _tag_rows(in_order, snapshot.products, exact_names)
    )
    db.execute("INSERT INTO text (text) VALUES ('optimize')")
    frequencies = dict(db.execute("SELECT term, doc FROM terms"))
    db.executemany("INSERT INTO columns VALUES (?, ?)", columns_of(in_order, frequencies))

    meta = {
        "source": snapshot.source,
        "size": len(records),
        "taxonomy": taxonomy.to_json(snapshot),
        "exams": sorted({code for record in snapshot.records for code in record.exams}),
        **vocabulary,
        "frequencies": frequencies,
    }
    meta_rows = [(name, json.dumps(value)) for name, value in meta.items()]
    db.executemany("INSERT INTO meta VALUES (?, ?)", meta_rows)
    db.commit()
    return Index(db)


def _link_modules_to_paths(records: list[Record], by_uid: dict[str, Record]) -> None:
    """Fill in each module's `paths`."""
    paths = [record for record in records if record.kind == "path"]
    for path in paths:
        for uid in path.parts:
            if uid in by_uid:
                by_uid[uid].paths.append(path.uid)


def _record_rows(records: list[Record]) -> Iterator[tuple[object, ...]]:
    """Yield the rows of the table of records. The JSON leaves out empty fields, to save room."""
    for number, record in enumerate(records):
        filled = {name: value for name, value in vars(record).items() if value or value == 0}
        body = json.dumps(filled, ensure_ascii=False, separators=(",", ":"))
        yield number, record.uid, page_key(record.url), record.title, record.kind, body


def _text_rows(records: list[Record], products: dict[str, str]) -> Iterator[tuple[object, ...]]:
    """Yield the rows of the full-text table: the row number, then the texts of `FIELDS`."""
    titles = {record.uid: _indexed(record.title, record.english_title) for record in records}
    product_texts = {tag: _indexed(name) for tag, name in products.items()}
    for number, record in enumerate(records):
        summary = _indexed(record.summary, record.english_summary)
        tags = [product_texts[tag] for tag in record.products]
        tags.append(_indexed(*record.subjects))
        slug = _indexed(page_key(record.url).rpartition("/")[2])
        context = [titles[uid] for uid in (*record.parts, *record.paths) if uid in titles]
        yield number, titles[record.uid], summary, _GAP.join(tags), slug, _GAP.join(context)


def _tag_rows(
    records: list[Record], products: dict[str, str], exact_names: set[str]
) -> Iterator[tuple[str, int]]:
    """Yield the rows of the table of tags, such as ("level:beginner", 12)."""
    for number, record in enumerate(records):
        facets = {
            "kind": [record.kind],
            "product": record.products,
            "role": record.roles,
            "level": record.levels,
            "exam": record.exams,
            "audience": ["teachers"] if record.for_teachers else [],
            "name": exact_names.intersection(_spelled_words(record, products)),
        }
        for facet, values in facets.items():
            for value in values:
                yield f"{facet}:{value}", number


def _name_rows(records: list[Record]) -> Iterator[tuple[str, bool, str]]:
    """Yield the rows of the table of names: a key, whether it is a short title, and a uid."""
    for record in records:
        titles = (record.title, record.english_title)
        for key in item_names.exact_keys(record.uid, record.url, *titles):
            yield key, False, record.uid
        for key in item_names.short_keys(*titles):
            yield key, True, record.uid


def _indexed(*texts: str) -> str:
    """Return the texts as the full-text table holds them: as stems, with a gap between texts."""
    return _GAP.join(" ".join(words.stems(text)) for text in texts if text)


def _vocabulary(snapshot: Snapshot) -> dict[str, Any]:
    """Return the catalog's spellings, for repairing typos, and its lists of special words."""
    records = snapshot.records
    summaries = "\n".join(record.english_summary or record.summary for record in records)
    titles = "\n".join(f"{record.title} {record.english_title}" for record in records)
    in_titles = _count_words(titles)
    spellings = in_titles + _count_words(summaries)
    spellings.update(_count_words(" ".join(snapshot.products.values())))
    proper_names = _proper_names(summaries, in_titles)

    title_stems = Counter(words.stems(titles))
    few = _FEW_TITLES * len(records)
    small_talk = [stem for stem in examples.words_of_requests() if title_stems[stem] <= few]
    return {
        "spellings": spellings,
        "names": sorted({words.stem(name) for name in proper_names}),
        "small_talk": sorted(small_talk),
        "action_words": sorted(examples.words_of_actions()),
        "subject_words": sorted(examples.words_of_subjects()),
        "exact_names": _exact_names(snapshot, proper_names, spellings),
    }


def _count_words(text: str) -> Counter[str]:
    return Counter(re.findall("[a-z]+", text.lower()))


def _proper_names(summaries: str, in_titles: Counter[str]) -> list[str]:
    """Return the words of titles that mostly have a capital in mid-sentence, such as Python."""
    capitalised = Counter(word.lower() for word in _CAPITALISED_MID_SENTENCE.findall(summaries))
    lower_case = Counter(re.findall(r"\b[a-z]+", summaries))
    names = []
    for word, times in capitalised.items():
        is_mostly_capitalised = times > 2 * lower_case[word]
        is_seen_enough = times + in_titles[word] > 2
        if is_mostly_capitalised and in_titles[word] and is_seen_enough:
            names.append(word)
    return names


def _exact_names(snapshot: Snapshot, proper_names: list[str], spellings: Counter[str]) -> list[str]:
    """Return the names that are also the stem of a longer word. They are matched by spelling."""
    products = [taxonomy.without_brand(name) for name in snapshot.products.values()]
    one_word_products = [name for name in products if name.isalpha()]
    stems_of_longer_words = set()
    for word in spellings:
        stem = words.stem(word)
        if len(word) > len(stem) + len("ing"):
            stems_of_longer_words.add(stem)
    return sorted({*proper_names, *one_word_products} & stems_of_longer_words)


def _spelled_words(record: Record, products: dict[str, str]) -> list[str]:
    """Return a record's words before stemming, with no plural ending."""
    texts = [record.title, record.summary, record.english_title, record.english_summary]
    texts += [products[tag] for tag in record.products]
    return _WORD_WITHOUT_PLURAL.findall(" ".join(texts).lower())
