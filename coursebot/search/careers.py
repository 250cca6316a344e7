"""Choosing among the careers: by how much coding they need, and by what the learner enjoys."""

from typing import TYPE_CHECKING, get_args

from coursebot.catalog import words
from coursebot.catalog.careers import Career, Careers, Coding, all_careers
from coursebot.common.notes import Note

if TYPE_CHECKING:
    from coursebot.search.encoder.vectors import Encoder


_CLEARLY_THAT_WORK, _CLEAR_LEAD = 0.45, 0.03  # cosines


def choose_careers(coding: Coding | None, like: str | None, encoder: "Encoder | None") -> Careers:
    amounts = get_args(Coding)
    wanted = amounts[: amounts.index(coding or "much") + 1]
    careers = [career for career in all_careers().careers if career.coding in wanted]
    if not like:
        return Careers(careers=careers)
    scores = _by_meaning(like, careers, encoder) if encoder else _by_words(like, careers)
    order = sorted(range(len(careers)), key=lambda at: -scores[at])
    text = "No job's description has those words, so this is the usual order."
    notes = [] if any(scores) else [Note("mismatch", text)]
    return Careers(careers=[careers[at] for at in order], notes=notes)


def nearest_career(text: str, encoder: "Encoder") -> str | None:
    """Its name. None unless the text is clearly about that work, and about no other."""
    names = [career.name for career in all_careers().careers]
    cosines = encoder.encode_cached(names) @ encoder.encode([text])[0]
    second, best = sorted(cosines)[-2:]
    is_clear = best >= max(_CLEARLY_THAT_WORK, second + _CLEAR_LEAD)
    return names[cosines.argmax()] if is_clear else None


def _by_meaning(like: str, careers: list[Career], encoder: "Encoder") -> list[float]:
    """The nearest of a career's descriptions counts as much as all of them together."""
    liked = encoder.encode([like])[0]
    cosines = (encoder.encode_cached(_descriptions(career)) @ liked for career in careers)
    return [float(each.max() + each.mean()) for each in cosines]


def _by_words(like: str, careers: list[Career]) -> list[float]:
    liked = set(words.stems(like)) - words.PLAIN
    return [len(liked.intersection(words.stems(" ".join(_descriptions(c))))) for c in careers]


def _descriptions(career: Career) -> list[str]:
    return [f"{career.name}. {career.work}", *career.enjoys]
