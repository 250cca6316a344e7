"""Understanding a search call: its topics, exams, product, role and level."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from coursebot.catalog import names, words
from coursebot.catalog.careers import Career, career_named
from coursebot.catalog.index import ALL_FIELDS, Index
from coursebot.catalog.records import read_level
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
    kind: str = ""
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

        understood = {
            "topics": [spelled(topic) for topic in self.topics],
            "exams": self.exams,
            "product": self.product and sorted(self.product.products or [self.product.label]),
            "role": sorted(self.role_ids),
            "level": self.level,
        }
        return {name: value for name, value in understood.items() if value}


def understand(search: Search, index: Index) -> Query:
    text, product, level = search.query, search.product, search.level or search.usual_level
    query = Query(level=read_level(level) if level else None)
    if level and not query.level:
        problem = f"Level {level!r} is unknown; use beginner, intermediate or advanced."
        query.notes.append(Note("mismatch", problem))
    query.role, query.role_ids = index.taxonomy.role(search.role)
    query.career_of_role = career_named(search.role) or career_named(query.role or "")

    query.exams, text = take_exams(f"{text} ; {product}", index)
    text, _, product = text.rpartition(";")
    asked = _repaired(text, index, query.notes)
    query.mentions_teaching = not words.TEACHING.isdisjoint(map(words.stem, asked))
    query.asks_for_credential = not words.CREDENTIAL.isdisjoint(map(words.stem, asked))
    query.topics = [part for topic in topics_in(asked, index) for part in _findable(topic, index)]

    if not search.related and len(query.topics) <= _LONGEST_REQUEST:  # a model chooses its words
        _leave_out_small_talk(query, index)
    product_words = _repaired(product, index, query.notes)
    query.product = product_topic(" ".join(product_words), index)
    if query.product is None:  # "Azure Cosmos DB for NoSQL", or no product of Microsoft's
        parts = topics_in(product_words, index)
        query.product = next((topic for topic in reversed(parts) if topic.products), None)
        query.topics += parts
    if query.product is None and len(query.topics) == 1 and query.topics[0].products:
        query.product = query.topics[0]

    said = set(query.product.names) if query.product else set()
    distinct = {topic.names: topic for topic in query.topics if said.isdisjoint(topic.names)}
    query.topics = list(distinct.values())[:MAX_TOPICS]
    return query


def _leave_out_small_talk(query: Query, index: Index) -> None:
    """From a request such as "find me something on Azure for a student". Its role is no topic."""
    kept = [t for t in query.topics if t.is_name or t.names[0][0] not in index.small_talk]
    if not kept or len(kept) == len(query.topics):
        return
    roles = [t for t in query.topics if not t.is_name and t.names[0] in index.taxonomy.role_names]
    if (subjects := [topic for topic in kept if topic not in roles]) and roles and not query.role:
        query.role, query.role_ids = index.taxonomy.role(roles[0].label)
    query.topics, query.has_small_talk = subjects or kept, True


def _findable(topic: Topic, index: Index) -> list[Topic]:
    """A term of several words that no record has in one piece is searched word by word."""
    longest = max(topic.names, key=len)
    if (
        topic.products
        or len(longest) < _WORDS_OF_A_LONG_TERM
        or index.matching(ALL_FIELDS, topic.names)
    ):
        return [topic]
    terms = (name for group in names.known()["terms"] for name in group)
    spelled = next((name for name in terms if words.stems(name) == longest), "")
    parts = [
        Topic(word, ((words.stem(word),),), is_name=topic.is_name) for word in words.split(spelled)
    ]
    return [part for part in parts if part.names[0][0] not in words.PLAIN] or [topic]


def _repaired(text: str, index: Index, notes: list[Note]) -> list[str]:
    asked = words.split(text)
    unknown = [
        start
        for start, end, topic in spans_in(asked, index)
        if end == start + 1 and topic.names == ((words.stem(asked[start]),),)
        if topic.names[0][0] not in index.frequencies
    ]
    for at in unknown[:MAX_TOPICS]:
        if meant := spelling.repair(asked[at], index):
            notes.append(Note("spelling", f"Read {asked[at]!r} as {meant!r}."))
            asked[at] = meant
    return asked
