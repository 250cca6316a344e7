"""What a score cannot say: which result may lead, and which ones only repeat another."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator

from coursebot.catalog import names, words
from coursebot.catalog.index import Index
from coursebot.search.exam_names import as_in_the_catalog, stand_in_for, take_exams
from coursebot.search.query import SHOWN_BY_DEFAULT
from coursebot.search.reading import Reading
from coursebot.search.results import Pick

_MODULES_BESIDE_THEIR_PATH = 3  # on each page
_PATHS_IN_ORDER = 3


def arranged(picks: list[Pick], reading: Reading, index: Index) -> list[Pick]:
    """Return the picks in the order in which they are shown."""
    if reading.search.newest:
        return picks
    unlisted = _unlisted_exams(reading, index) if reading.wants_credential else []
    leading = _starts_of_exams(picks, reading, index) + unlisted
    if not leading:
        leading = _first_free(picks, reading)
    picks = leading + [pick for pick in picks if pick not in leading]
    # A retired credential comes last, unless it was asked for by name.
    asked = set(reading.exams if reading.wants_credential else ())

    def comes_last(pick: Pick) -> bool:
        return pick.record.retired and asked.isdisjoint(pick.record.codes)

    return sorted(picks, key=comes_last)


def _starts_of_exams(picks: list[Pick], reading: Reading, index: Index) -> list[Pick]:
    """Return the exams' credentials if those are wanted, or else their first paths.

    Microsoft gives the order of an exam's paths. It counts where nothing more is asked for.
    """
    kind = "credential" if reading.wants_credential else "path"
    has_other_subjects = reading.query.exams and reading.query.subjects
    if reading.query.is_for_teaching or (has_other_subjects and kind == "path"):
        return []
    for_each_exam = _PATHS_IN_ORDER if len(reading.exams) == 1 else 1
    starts: list[Pick] = []
    for code in reading.exams or as_in_the_catalog(reading.start_exams, index):
        linked = [pick for pick in picks if code in pick.record.exams and pick.record.kind == kind]
        if reading.start_exams and reading.query.level:
            linked = [pick for pick in linked if reading.query.level in pick.record.levels]
        linked.sort(key=lambda pick: pick.record.exams[code][1])
        starts += [pick for pick in linked[:for_each_exam] if pick not in starts]
    return starts


def _first_free(picks: list[Pick], reading: Reading) -> list[Pick]:
    """Return the best pick that is no instructor-led course, since those cost money."""
    if picks and set(picks[0].record.codes) & set(reading.query.exams):
        return []  # it was asked for by its code
    return [pick for pick in picks if pick.record.kind != "course"][:1]


def _unlisted_exams(reading: Reading, index: Index) -> list[Pick]:
    """Return the exams that are named, that we know, and that have no credential in the catalog."""
    search = reading.search
    if search.kind not in ("", "credential") or search.max_minutes:
        return []
    codes = list(reading.career_exams)
    for query in reading.all_queries:
        codes += query.exams + query.unlinked_exams
    unwanted, _ = take_exams(search.exclude, index)
    records = [
        stand_in_for(code, index, None, names.retirement(code))
        for code in dict.fromkeys(codes)
        if code in names.exams() and code not in unwanted and not index.credentials_for(code)
    ]
    return [
        Pick(record, score=0, chance=1, parts={}, evidence={}, number=None) for record in records
    ]


def distinct(picks: Iterable[Pick]) -> Iterator[Pick]:
    """Leave out a repeated title, and all but a few modules of a path that is shown."""
    shown: list[Pick] = []
    titles: set[frozenset[str]] = set()
    for candidate in picks:
        title = frozenset(words.stems(candidate.record.title)) - words.FILLER
        if title not in titles and not _is_crowded([*shown, candidate]):
            shown.append(candidate)
            titles.add(title)
            yield candidate


def _is_crowded(picks: list[Pick]) -> bool:
    """Tell whether the picks have a path together with too many of its own modules."""
    uids = {pick.record.uid for pick in picks}
    modules_per_path: Counter[str] = Counter()
    for pick in picks:
        modules_per_path.update(path for path in pick.record.paths if path in uids)
    pages = math.ceil(len(picks) / SHOWN_BY_DEFAULT)
    return max(modules_per_path.values(), default=0) > _MODULES_BESIDE_THEIR_PATH * pages
