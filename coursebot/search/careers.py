"""Choosing among the careers: by how much coding they need, and by what the learner enjoys."""

from typing import TYPE_CHECKING, get_args

from coursebot.catalog import words
from coursebot.catalog.careers import Career, Careers, Coding, all_careers
from coursebot.common.notes import Note

if TYPE_CHECKING:
    from coursebot.search.encoder.vectors import Encoder


def choose_careers(coding: Coding | None, like: str | None, encoder: "Encoder | None") -> Careers:
    """Return the careers with at most this much coding, ordered by what the learner likes."""
    amounts = get_args(Coding)
    wanted = amounts[: amounts.index(coding or "much") + 1]
    careers = [career for career in all_careers().careers if career.coding in wanted]
    if not like:
        return Careers(careers=careers)
    scores = _by_meaning(like, careers, encoder) if encoder else _by_words(like, careers)
    order = sorted(range(len(careers)), key=lambda at: -scores[at])
    notes = []
    if not any(scores):
        text = "No job's description has those words, so this is the usual order."
        notes.append(Note("mismatch", text))
    return Careers(careers=[careers[at] for at in order], notes=notes)


def _by_meaning(like: str, careers: list[Career], encoder: "Encoder") -> list[float]:
    """Score each career. Its nearest description counts as much as all of them together."""
    liked = encoder.encode([like])[0]
    cosines = (encoder.encode_cached(_descriptions(career)) @ liked for career in careers)
    return [float(each.max() + each.mean()) for each in cosines]


def _by_words(like: str, careers: list[Career]) -> list[float]:
    """Score each career by how many of the learner's words its descriptions have."""
    liked = set(words.stems(like)) - words.PLAIN
    texts = [" ".join(_descriptions(career)) for career in careers]
    return [len(liked.intersection(words.stems(text))) for text in texts]


def _descriptions(career: Career) -> list[str]:
    return [f"{career.name}. {career.work}", *career.enjoys]
