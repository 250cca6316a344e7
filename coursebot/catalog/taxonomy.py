"""From a learner's words for a product or role to the catalog's ids."""

import re
from collections import defaultdict
from functools import cached_property

from coursebot.catalog import names
from coursebot.catalog.records import Snapshot
from coursebot.catalog.words import Phrase, stems
from coursebot.common.json_values import Json

_BRAND = re.compile(r"^(microsoft|azure|dynamics( 365)?|office) (?!365)")


def complete(snapshot: Snapshot) -> None:
    """Give every tag in use a full name ("Azure Storage") and, where its id shows one, a family."""
    for record in snapshot.records:
        for tag in record.products:
            snapshot.products.setdefault(tag, tag)
        for tag in record.roles:
            snapshot.roles.setdefault(tag, tag)

    products = snapshot.products
    parents = snapshot.parents
    family_of_brand = {re.sub("-(365|platform)$", "", tag): tag for tag in products}
    for tag, name in products.items():
        brand = tag.split("-")[0]
        family = family_of_brand.get(brand, tag)
        if tag not in parents and brand != "office" and family != tag:
            parents[tag] = family
        if name == tag:
            products[tag] = tag.replace("-", " ")

    for tag, family in parents.items():
        brand = tag.split("-")[0]
        # Only in these two families do the children's names leave out the family's name.
        if brand in ("azure", "dynamics") and brand not in products[tag].lower():
            products[tag] = f"{products[family]} {products[tag]}"


def to_json(snapshot: Snapshot) -> Json:
    """Return what a Taxonomy is made from. The index stores it, so no search must work it out."""
    return {
        "roles": snapshot.roles,
        "products": snapshot.products,
        "parents": snapshot.parents,
        "full_names": [(name, sorted(tags)) for name, tags in _full_names(snapshot).items()],
        "short_names": list(_short_names(snapshot).items()),
    }


def _full_names(snapshot: Snapshot) -> dict[Phrase, set[str]]:
    """Map each name that means a product wherever it stands to that product's ids."""
    found: dict[Phrase, set[str]] = defaultdict(set)
    for tag, name in snapshot.products.items():
        found[stems(name)].add(tag)
    # Some ids have no name, and some start with an old brand, as mem-intune does.
    by_id_without_brand = {stems(tag)[1:]: tag for tag in snapshot.products}
    by_whole_id = {stems(tag): tag for tag in snapshot.products}
    by_id = by_id_without_brand | by_whole_id
    for synonyms in set(names.synonyms("products").values()):
        tags: set[str] = set()
        for synonym in synonyms:
            tags.update(found.get(synonym, ()))
            if synonym in by_id:
                tags.add(by_id[synonym])
        for synonym in synonyms:
            found[synonym] = tags
    return found


def _short_names(snapshot: Snapshot) -> dict[Phrase, Phrase]:
    """Map each product's id, and its name without the brand ("Storage"), to its full name."""
    found = {}
    for tag, name in snapshot.products.items():
        found[stems(tag)] = stems(name)
        found.setdefault(stems(without_brand(name)), stems(name))
    return found


class Taxonomy:
    """The catalog's products and roles, and the names by which people know them."""

    def __init__(self, stored: Json) -> None:
        self.roles: dict[str, str] = stored["roles"]
        self.products: dict[str, str] = stored["products"]
        self.parents: dict[str, str] = stored["parents"]
        self.full_names = {tuple(name): set(tags) for name, tags in stored["full_names"]}
        self.short_names = {tuple(short): tuple(full) for short, full in stored["short_names"]}

    def product_name(self, text: str) -> Phrase | None:
        """Return the full name of the product that `text` names, or None if it names none."""
        words = stems(text)
        starts_with_microsoft = bool(words) and words[0] in ("microsoft", "ms")
        bare = words[1:] if starts_with_microsoft else words
        for name in (words, bare):
            if name in self.full_names:
                return name
        return self.short_names.get(words) or self.short_names.get(bare)

    def with_children(self, tags: set[str]) -> set[str]:
        """Return these product ids, and those of the products in their families."""
        return tags | {child for child, family in self.parents.items() if family in tags}

    @cached_property
    def role_names(self) -> dict[Phrase, str]:
        """Map each way to name a role to its plainest name."""
        found = {}
        for tag, name in self.roles.items():
            plainest = tag.replace("-", " ")
            found[stems(tag)] = plainest
            found[stems(name)] = plainest
        for role, other_names in names.known()["roles"].items():
            for name in (role, *other_names):
                found[stems(name)] = role
        return found

    def role(self, text: str) -> tuple[str | None, set[str]]:
        """Return the longest role named in `text` ("senior web developer"), and its ids."""
        words = stems(text)
        if not words:
            return None, set()
        found = [name for name in self.role_names if name and contains(words, name)]
        if not found:
            return None, set()
        role = self.role_names[max(found, key=len)]
        wanted = stems(role)
        tags = {tag for tag, name in self.roles.items() if wanted in (stems(tag), stems(name))}
        if not tags:
            tags = {tag for tag in self.roles if contains(stems(tag), wanted)}
        return role, tags


def without_brand(name: str) -> str:
    """Return a product's name in lower case, without a first word such as "Azure"."""
    return _BRAND.sub("", name.lower())


def contains(words: Phrase, part: Phrase) -> bool:
    """Tell whether `words` has all the words of `part`, side by side and in order."""
    return f" {' '.join(part)} " in f" {' '.join(words)} "
