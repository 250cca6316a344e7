"""Understanding a search call: its topics, exams, product, role and level."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Literal

from coursebot.catalog import names, words
from coursebot.catalog.careers import Career, career_named
from coursebot.catalog.index import ALL_FIELDS, Index
from coursebot.catalog.records import Kind, read_level
from coursebot.common.json_values import Json
from coursebot.common.notes import Note
from coursebot.search import spelling
from coursebot.search.exam_names import take_exams
from coursebot.search.topics import Topic, product_topic, spans_in, topics_in

SHOWN_BY_DEFAULT = 5
MAX_TOPICS = 24
_LONGEST_REQUEST = 8  # topics. In a longer text, every word may tell of the problem.
_WORDS_OF_A_LONG_TERM = 3


@dataclass(frozen=True)
class Search:
    """A search as it was asked for."""

    query: str = ""
    related: Sequence[str] = ()
    role: str = ""
    product: str = ""
    level: str = ""
    kind: Kind | Literal[""] = ""  # empty for any kind
    max_minutes: int | None = None
    exclude: str = ""
    newest: bool = False
    limit: int = SHOWN_BY_DEFAULT
    finished: Collection[str] = ()
    passed: Collection[str] = ()  # exam codes
    seen: Collection[str] = ()  # uids on earlier pages of this search
    usual_level: str = ""  # the profile's level: it ranks when the search names no level


@dataclass
class Query:
    """One text of a search, as it was understood."""

    topics: list[Topic] = field(default_factory=list)
    exams: list[str] = field(default_factory=list)
    unlinked_exams: list[str] = field(default_factory=list)  # named, but the catalog has nothing
    product: Topic | None = None
    role: str | None = None
    role_ids: set[str] = field(default_factory=set)
    career_of_role: Career | None = None
    level: str | None = None
    asks_for_credential: bool = False
    mentions_teaching: bool = False
    has_small_talk: bool = False
    notes: list[Note] = field(default_factory=list)

    @property
    def subjects(self) -> list[Topic]:
        return self.topics + ([self.product] if self.product else [])

    @property
    def is_for_teaching(self) -> bool:
        return "educator" in (self.role or "") or self.mentions_teaching

    @property
    def wants_first_steps(self) -> bool:
        return self.level in (None, "beginner") and not self.exams

    def to_json(self) -> Json:
        def spelled(topic: Topic) -> str:
            return " | ".join(dict.fromkeys(" ".join(name) for name in topic.names))

        products = None
        if self.product:
            products = sorted(self.product.products or [self.product.label])
        understood = {
            "topics": [spelled(topic) for topic in self.topics],
            "exams": self.exams,
            "product": products,
            "role": sorted(self.role_ids),
            "level": self.level,
        }
        return {name: value for name, value in understood.items() if value}


def understand(search: Search, index: Index) -> Query:
    """Find the level, the role, the exams, the topics and the product that a search names."""
    level = search.level or search.usual_level
    query = Query(level=read_level(level) if level else None)
    if level and not query.level:
        problem = f"Level {level!r} is unknown; use beginner, intermediate or advanced."
        query.notes.append(Note("mismatch", problem))
    query.role, query.role_ids = index.taxonomy.role(search.role)
    query.career_of_role = career_named(search.role) or career_named(query.role or "")

    # An exam may be named in either field, so both are read together and then split again.
    codes, rest = take_exams(f"{search.query} ; {search.product}", index)
    query.exams = list(codes)
    text, _, product = rest.rpartition(";")
    _read_topics(text, query, index)
    if not search.related and len(query.topics) <= _LONGEST_REQUEST:  # A model chooses its words.
        _leave_out_small_talk(query, index)
    _read_product(product, query, index)

    product_names = set(query.product.names) if query.product else set()
    others = [topic for topic in query.topics if product_names.isdisjoint(topic.names)]
    distinct = {topic.names: topic for topic in others}
    query.topics = list(distinct.values())[:MAX_TOPICS]
    return query


def _read_topics(text: str, query: Query, index: Index) -> None:
    """Add the text's topics to the query, and whether it is about teaching or a credential."""
    asked = _repaired(text, index, query.notes)
    stems = {words.stem(word) for word in asked}
    query.mentions_teaching = bool(stems & words.TEACHING)
    query.asks_for_credential = bool(stems & words.CREDENTIAL)
    for topic in topics_in(asked, index):
        query.topics += _findable(topic, index)


def _read_product(product: str, query: Query, index: Index) -> None:
    """Set the query's product: the one that is given, or else its only topic if that is one."""
    product_words = _repaired(product, index, query.notes)
    query.product = product_topic(" ".join(product_words), index)
    if query.product is None:  # "Azure Cosmos DB for NoSQL", or no product of Microsoft's
        parts = topics_in(product_words, index)
        query.product = next((topic for topic in reversed(parts) if topic.products), None)
        query.topics += parts
    if query.product is None and len(query.topics) == 1 and query.topics[0].products:
        query.product = query.topics[0]


def _leave_out_small_talk(query: Query, index: Index) -> None:
    """Keep only the subject of a request such as "find me something on Azure for a student".

    A role in such a request becomes the query's role, and is no topic.
    """
    everyday = [topic for topic in query.topics if not topic.is_name]
    small_talk = [topic for topic in everyday if topic.first_stem in index.small_talk]
    kept = [topic for topic in query.topics if topic not in small_talk]
    if not kept or not small_talk:
        return
    roles = [topic for topic in everyday if topic.names[0] in index.taxonomy.role_names]
    subjects = [topic for topic in kept if topic not in roles]
    if subjects and roles and not query.role:
        query.role, query.role_ids = index.taxonomy.role(roles[0].label)
    query.topics = subjects or kept
    query.has_small_talk = True


def _findable(topic: Topic, index: Index) -> list[Topic]:
    """Return the topic, or its single words if it is a long term that no record has whole."""
    longest = max(topic.names, key=len)
    if topic.products or len(longest) < _WORDS_OF_A_LONG_TERM:
        return [topic]
    if index.matching(ALL_FIELDS, topic.names):
        return [topic]
    terms = (name for group in names.known()["terms"] for name in group)
    spelled = next((name for name in terms if words.stems(name) == longest), "")
    parts = [Topic.of_word(word, is_name=topic.is_name) for word in words.split(spelled)]
    telling_parts = [part for part in parts if part.first_stem not in words.PLAIN]
    return telling_parts or [topic]


def _repaired(text: str, index: Index, notes: list[Note]) -> list[str]:
    """Return the text's words with their typos repaired, and add a note for each repair."""
    asked = words.split(text)
    unknown_positions = []
    for start, end, topic in spans_in(asked, index):
        stem = words.stem(asked[start])
        is_a_plain_word = end == start + 1 and topic.names == ((stem,),)
        if is_a_plain_word and stem not in index.frequencies:
            unknown_positions.append(start)
    for position in unknown_positions[:MAX_TOPICS]:
        if meant := spelling.repair(asked[position], index):
            notes.append(Note("spelling", f"Read {asked[position]!r} as {meant!r}."))
            asked[position] = meant
    return asked
