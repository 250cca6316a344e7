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
    products, parents = snapshot.products, snapshot.parents
    for record in snapshot.records:
        products |= {tag: tag for tag in record.products if tag not in products}
        snapshot.roles |= {tag: tag for tag in record.roles if tag not in snapshot.roles}
    families = {re.sub("-(365|platform)$", "", tag): tag for tag in products}
    for tag, name in products.items():
        brand = tag.split("-")[0]
        if tag not in parents and brand != "office" and families.get(brand, tag) != tag:
            parents[tag] = families[brand]
        if name == tag:
            products[tag] = tag.replace("-", " ")
    for tag, family in parents.items():
        brand = tag.split("-")[0]
        # Only in these two families do the children's names leave out the family's name.
        if brand in ("azure", "dynamics") and brand not in products[tag].lower():
            products[tag] = f"{products[family]} {products[tag]}"


def to_json(snapshot: Snapshot) -> Json:
    """What a Taxonomy is made from. The index stores it, so that no search must work it out."""
    return {
        "roles": snapshot.roles,
        "products": snapshot.products,
        "parents": snapshot.parents,
        "full_names": [(name, sorted(tags)) for name, tags in _full_names(snapshot).items()],
        "short_names": list(_short_names(snapshot).items()),
    }


def _full_names(snapshot: Snapshot) -> dict[Phrase, set[str]]:
    """Names that mean a product wherever they stand."""
    found: dict[Phrase, set[str]] = defaultdict(set)
    for tag, name in snapshot.products.items():
        found[stems(name)].add(tag)
    # Some ids have no name, and some start with an old brand: mem-intune.
    by_id = {stems(tag)[skip:]: tag for skip in (1, 0) for tag in snapshot.products}
    for group in set(names.synonyms("products").values()):
        tags = {tag for name in group for tag in found.get(name, ())}
        found |= dict.fromkeys(group, tags | {by_id[name] for name in group if name in by_id})
    return found


def _short_names(snapshot: Snapshot) -> dict[Phrase, Phrase]:
    """From a name without its brand ("Storage", "Sales") to the full one."""
    found = {}
    for tag, name in snapshot.products.items():
        found[stems(tag)] = stems(name)
        found.setdefault(stems(without_brand(name)), stems(name))
    return found


class Taxonomy:
    def __init__(self, stored: Json) -> None:
        self.roles: dict[str, str] = stored["roles"]
        self.products: dict[str, str] = stored["products"]
        self.parents: dict[str, str] = stored["parents"]
        self.full_names = {tuple(name): set(tags) for name, tags in stored["full_names"]}
        self.short_names = {tuple(short): tuple(full) for short, full in stored["short_names"]}

    def product_name(self, text: str) -> Phrase | None:
        """The full name of the product that `text` is, if it is one."""
        words = stems(text)
        bare = words[1:] if words[:1] in (("microsoft",), ("ms",)) else words
        for name in (words, bare):
            if name in self.full_names:
                return name
        return self.short_names.get(words) or self.short_names.get(bare)

    def with_children(self, tags: set[str]) -> set[str]:
        return tags | {child for child, family in self.parents.items() if family in tags}

    @cached_property
    def role_names(self) -> dict[Phrase, str]:
        """From each way to name a role to its plainest name."""
        found = {
            stems(n): tag.replace("-", " ") for tag, name in self.roles.items() for n in (tag, name)
        }
        for role, others in names.known()["roles"].items():
            found |= {stems(name): role for name in (role, *others)}
        return found

    def role(self, text: str) -> tuple[str | None, set[str]]:
        """The longest role named in `text` ("senior web developer"), and its ids."""
        words = stems(text)
        found = words and [name for name in self.role_names if name and contains(words, name)]
        if not found:
            return None, set()
        role = self.role_names[max(found, key=len)]
        wanted = stems(role)
        tags = {tag for tag, name in self.roles.items() if wanted in (stems(tag), stems(name))}
        return role, tags or {tag for tag in self.roles if contains(stems(tag), wanted)}


def without_brand(name: str) -> str:
    return _BRAND.sub("", name.lower())


def contains(words: Phrase, part: Phrase) -> bool:
    return f" {' '.join(part)} " in f" {' '.join(words)} "
