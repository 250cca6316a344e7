"""The words that the rules know. They come from our own data files, and never from a catalog,
so a sentence is read alike on every catalog."""

import contextlib
import hashlib
from functools import cache
from pathlib import Path

from coursebot.advisor.rules import needs
from coursebot.catalog import names, parse, words
from coursebot.catalog.build import build_index
from coursebot.catalog.cache import Cache
from coursebot.catalog.index import Index


@cache
def vocabulary(cache_folder: Path) -> Index:
    """An index of the starter list and the needs. It is built again when a data file changes."""
    files = sorted(filter(Path.is_file, names.DATA_FOLDER.iterdir()))
    identity = hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()
    stored = Cache(cache_folder / "vocabulary", identity, "en-us")
    if index := stored.open():
        return index
    with contextlib.suppress(OSError):  # it is then used from memory
        stored.save(_built())
    return _built()


@cache
def _built() -> Index:
    snapshot, known = parse.from_starter_list(), names.known()
    snapshot.records += needs.as_records()
    snapshot.names = words.split(known["technologies"])
    for name in [*(group[0] for group in known["products"]), *known["other_products"]]:
        snapshot.products["-".join(words.split(name))] = name
    return build_index(snapshot)
