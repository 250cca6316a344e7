"""Leaving out results that only repeat a better one."""

import math
from collections import Counter

from coursebot.catalog import words
from coursebot.ranking.query import SHOWN_BY_DEFAULT
from coursebot.ranking.rank import Pick

MODULES_BESIDE_THEIR_PATH = 3


def distinct(ranked: list[Pick], limit: int) -> list[Pick]:
    """The best, without repeated titles and with only a few modules of a path that is shown."""
    picks: list[Pick] = []
    titles: set[frozenset[str]] = set()
    for candidate in ranked:
        if len(picks) == limit:
            break
        title = frozenset(words.stems(candidate.record.title)) - words.FILLER
        records = [each.record for each in (*picks, candidate)]
        shown = {record.uid for record in records}
        per_path = Counter(uid for record in records for uid in record.paths if uid in shown)
        pages = math.ceil(len(records) / SHOWN_BY_DEFAULT)
        is_crowded = max(per_path.values(), default=0) > MODULES_BESIDE_THEIR_PATH * pages
        if not is_crowded and title not in titles:
            picks.append(candidate)
            titles.add(title)
    return picks
