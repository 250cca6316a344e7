"""Finding the item that a uid, a title or a pasted URL refers to."""

from collections.abc import Collection, Sequence
from typing import TypeVar

from coursebot.catalog.index import Index
from coursebot.catalog.item_names import exact_keys, keys_to_try, short_keys, title_key
from coursebot.catalog.items import Item
from coursebot.catalog.records import Record, page_key
from coursebot.common.addresses import is_address_or_uid
from coursebot.common.errors import Ambiguous, NotFound
from coursebot.common.text import shorten

_ALL_KINDS = ("course", "credential", "path", "module")
_NEAREST = 5
AnItem = TypeVar("AnItem", bound=Item)


class NoSuchItem(NotFound):
    """No item has this name. The error lists the nearest matches, if there are any."""

    def __init__(
        self, message: str, nearest: list[Record], hint: str = "Find it with coursebot search."
    ) -> None:
        listed = "".join(f"\n  {record.title} ({record.kind}): {record.uid}" for record in nearest)
        use_one = f"Use the uid of one of the nearest matches:{listed}"
        super().__init__(message, hint=use_one if nearest else hint)
        self.nearest = nearest


class SeveralItems(NoSuchItem, Ambiguous):
    """More than one item has this name."""


def resolve(ref: str, index: Index, kinds: Collection[str] = _ALL_KINDS) -> Record:
    """Return the one record that has this name, or raise NoSuchItem with the nearest ones."""
    named = exact_matches(ref, index)
    found = [record for record in named if record.kind in kinds]
    if len(found) == 1:
        return found[0]
    shown = repr(shorten(ref, 200))
    if found:
        raise SeveralItems(f"{shown} could mean {len(found)} items.", found[: 2 * _NEAREST])
    what = "Nothing" if kinds == _ALL_KINDS else f"No {' or '.join(kinds)}"
    nearest = [record for record in _nearest(ref, index) if record.kind in kinds]
    raise NoSuchItem(f"{what} in the catalog is called {shown}.", nearest[:_NEAREST])


def exact_matches(ref: str, index: Index) -> list[Record]:
    """Return the catalog's records that have this name. Several may share a title."""
    if record := index.get(ref):
        return [record]
    for key in keys_to_try(ref):
        if records := index.named(key):
            return records
    return []


def matches_among(ref: str, items: Sequence[AnItem]) -> list[AnItem]:
    """Return the stored items that have this name. This needs no catalog."""
    exact = [(item, exact_keys(item.uid, item.url, item.title)) for item in items]
    short = [(item, short_keys(item.title)) for item in items]
    for key in keys_to_try(ref):
        for names in (exact, short):
            found = [item for item, keys in names if key in keys]
            if found:
                return found
    return []


def _nearest(ref: str, index: Index) -> list[Record]:
    from rapidfuzz import fuzz, process, utils

    is_address = is_address_or_uid(ref.strip())
    wanted = page_key(ref).rpartition("/")[2] if is_address else ref
    titles = index.titles().items()
    labels = {uid: f"{title} {uid}" if is_address else title for uid, title in titles}
    near = process.extract(
        wanted, labels, scorer=fuzz.token_set_ratio, processor=utils.default_process, limit=50
    )

    def rank(match: tuple[str, float, str]) -> tuple[float, bool, int]:
        """Among titles with all the words, prefer those with them in order, then the shortest."""
        label, score, _uid = match
        is_out_of_order = title_key(wanted) not in title_key(label)
        return -score, is_out_of_order, len(label)

    near.sort(key=rank)
    return index.get_all(uid for _, _, uid in near)
