"""Bringing back a skill area, a learning path or a topic that was left out of a goal."""

from collections.abc import Sequence
from typing import NamedTuple

from coursebot.catalog import words
from coursebot.catalog.index import Index
from coursebot.learner.planning.selection import Selection
from coursebot.search.lookup import exact_matches, matches_among


class Part(NamedTuple):
    """Several modules of one goal, which the learner asks to have in the plan."""

    uids: set[str]
    skips: list[str]  # the texts of `skip` that the learner takes back with this
    skipped_uids: set[str]  # what those texts left out


def part_named(
    text: str, syllabus: Selection, skip: Sequence[str], index: Index | None
) -> Part | None:
    """Return the part of a goal's syllabus that the text names, or None if it names none.

    A part is something that was skipped, a skill area by its full name, or a whole learning path.
    """
    is_an_area = syllabus.is_area_name(text)
    if matches_among(text, syllabus.items) and not is_an_area:
        return None  # It is one module.
    uids = syllabus.named_by(text)
    if not uids:
        return None
    skips = [skipped for skipped in skip if _name_the_same(text, skipped, syllabus)]
    if not (skips or is_an_area or _is_whole_path(text, uids, index)):
        return None
    skipped_uids = {uid for skipped in skips for uid in syllabus.named_by(skipped)}
    return Part(uids, skips, skipped_uids)


def _name_the_same(text: str, other: str, syllabus: Selection) -> bool:
    """Tell whether two texts have the same words, or name the same area or the same modules."""
    if words.split(text) == words.split(other):
        return True
    areas = syllabus.areas_named(text)
    if areas and areas == syllabus.areas_named(other):
        return True
    is_one_module = bool(matches_among(other, syllabus.items))
    return not is_one_module and syllabus.named_by(text) == syllabus.named_by(other)


def _is_whole_path(text: str, uids: set[str], index: Index | None) -> bool:
    """Tell whether the text names a learning path that has no module besides these."""
    if not index:
        return False
    paths = [record for record in exact_matches(text, index) if record.kind == "path"]
    modules = {module.uid for path in paths for module in index.get_all(path.parts)}
    return bool(modules) and modules <= uids
