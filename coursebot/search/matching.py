"""Which records have a topic, or belong to a product. Records are given as row numbers."""

from coursebot.catalog import words
from coursebot.catalog.index import ALL_FIELDS, Index
from coursebot.search.topics import Topic, topics_in


def records_with(topic: Topic, fields: str, index: Index) -> set[int]:
    """Return the records that have one of the topic's names in one of these fields."""
    return index.matching(fields, topic.names) - false_matches(topic, index)


def records_of(product: Topic, index: Index) -> set[int]:
    """Return the records that belong to a product: by its tag, a part's tag, or their title."""
    if not product.products:
        return records_with(product, "title summary", index)
    tagged = index.tagged("product", index.taxonomy.with_children(set(product.products)))
    # Tags are often missing, so a title that has every word of the name counts too.
    # That is not so for "Microsoft 365", whose one own word is in other names too.
    titled = index.matching("title", product.names)
    own_words = [stem for stem in product.names[0] if stem not in words.FILLER]
    if len(own_words) > 1:
        titled |= set.intersection(*(index.matching("title", [(stem,)]) for stem in own_words))
    return tagged | (titled - false_matches(product, index))


def false_matches(topic: Topic, index: Index) -> set[int]:
    """Return the records that match a name only because another word has the same stem."""
    if topic.label.lower() not in index.exact_names:
        return set()
    by_stem = index.matching(ALL_FIELDS, topic.names[:1])
    return by_stem - index.tagged("name", [topic.label.lower()])


def named_after(text: str, index: Index) -> set[int]:
    """Return the records whose title or address has every topic of the text."""
    topics = topics_in(words.split(text), index)
    found = [records_with(topic, "title slug", index) for topic in topics]
    return set.intersection(*found) if found else set()
