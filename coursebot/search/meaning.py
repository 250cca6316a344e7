"""The signals by meaning: cosines between vectors. Only the shortlisted records get them."""

from collections.abc import Sequence

import numpy as np

from coursebot.catalog.index import Index
from coursebot.catalog.needs import all_needs
from coursebot.catalog.records import Record
from coursebot.common.notices import Notify, Working
from coursebot.search.arrays import Column
from coursebot.search.context import EncodedCall
from coursebot.search.encoder.model import SIZE, Vectors, normalised
from coursebot.search.encoder.vectors import Encoder
from coursebot.search.needs import NearNeeds, problem_vectors

_SAVED_TOGETHER = 256  # texts. An interrupted `encode_everything` loses no more.


def meaning_signals(
    records: Sequence[Record], call: EncodedCall, needs: NearNeeds
) -> dict[str, Column]:
    """Return each signal's values, one for each of the records."""
    texts = call.encoder.encode_cached([record.english_text for record in records])
    titles = call.encoder.encode_cached([record.original_title for record in records])
    problem, subject = _blended(needs, call.encoder)
    return {
        "meaning": texts @ call.text,
        "title meaning": titles @ call.text,
        "phrase meaning": (titles @ call.phrases.T).max(axis=1, initial=0),
        "need meaning": texts @ problem,
        "need subject": needs.nearness * (titles @ subject),
    }


def _blended(near: NearNeeds, encoder: Encoder) -> tuple[Vectors, Vectors]:
    """Return one vector for the nearest needs' problems, and one for their subjects."""
    if not near.needs:
        return np.zeros(SIZE, np.float32), np.zeros(SIZE, np.float32)
    shares = np.array(near.shares, np.float32)
    problems = problem_vectors(near.needs, encoder)
    subjects = encoder.encode_cached([need.subjects_text for need in near.needs])
    return normalised(shares @ problems), normalised(shares @ subjects)


def encode_everything(index: Index, encoder: Encoder, notify: Notify) -> None:
    """Fill the cache with every vector that a search may need. This changes no result."""
    texts = []
    for record in map(index.record, range(index.size)):
        texts += [record.english_text, record.original_title]
    for need in all_needs():
        texts += [*need.problem_texts, need.subjects_text]
    try:
        for done in range(0, len(texts), _SAVED_TOGETHER):
            notify(Working("Encoding the catalog", done, len(texts), in_bytes=False))
            encoder.encode_cached(texts[done : done + _SAVED_TOGETHER])
    finally:
        notify(Working(None))
