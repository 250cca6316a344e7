"""All that the signals know about one search."""

from dataclasses import dataclass

from coursebot.catalog.index import Index
from coursebot.search.arrays import Arrays, arrays_of
from coursebot.search.encoder.model import Vectors
from coursebot.search.encoder.vectors import Encoder
from coursebot.search.needs import NO_NEEDS, NearNeeds, needs_by_meaning, needs_by_words
from coursebot.search.reading import Reading


@dataclass(frozen=True)
class EncodedCall:
    """The vectors of a search's text and of its related phrases."""

    encoder: Encoder
    text: Vectors  # one vector
    phrases: Vectors  # one row for each related phrase


@dataclass(frozen=True)
class Context:
    """One search as it was understood, with the arrays, needs and vectors to score it by."""

    reading: Reading
    arrays: Arrays
    needs: NearNeeds
    encoded: EncodedCall | None  # None without an encoder


def context_of(reading: Reading, index: Index, encoder: Encoder | None) -> Context:
    """Encode the search, and find the needs that are nearest to it."""
    encoded = None
    if encoder:
        vectors = encoder.encode([reading.text, *reading.phrases])
        encoded = EncodedCall(encoder, text=vectors[0], phrases=vectors[1:])
    # A model's phrases, an exam, a job and a product's name each say the subject already.
    has_only_names = all(topic.is_name for topic in reading.query.topics)
    if reading.search.related or reading.exams or has_only_names:
        needs = NO_NEEDS
    elif encoded:
        needs = needs_by_meaning(reading.text, encoded.text, encoded.encoder)
    else:
        needs = needs_by_words(reading.text)
    return Context(reading, arrays_of(index), needs, encoded)
