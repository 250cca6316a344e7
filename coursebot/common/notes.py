"""A remark that goes with a result. Code goes by its kind, and never by its words."""

from collections.abc import Iterable
from typing import Annotated, Literal, NamedTuple, get_args

from pydantic import PlainSerializer

# In the order in which they matter to a learner.
Kind = Literal[
    "too_thin",  # the catalog has far too little for this exam
    "deadline_moved",  # because the exam retires
    "deadline",  # how a plan stands against it
    "changed",  # what differs from the plan before
    "next_exam",
    "nothing_found",
    "no_more",
    "retirement",
    "left_out",
    "nothing_skipped",
    "passed",
    "mismatch",  # the result differs from what was asked for
    "spelling",
    "untaught",  # the skills of an exam that a plan has no module for
    "gap",  # some of the subject is not taught
    "missing_page",
    "partial_match",
    "unknown_length",
    "our_choice",
    "method",  # how the result was made. Only the JSON and the trace have these.
]
MOST_SHOWN = 2


class Note(NamedTuple):
    kind: Kind
    text: str
    about: str = ""  # an exam's code


def texts_of(notes: Iterable[Note], *kinds: Kind) -> list[str]:
    """Of all the notes, or of those of some kinds."""
    return [note.text for note in notes if not kinds or note.kind in kinds]


Notes = Annotated[list[Note], PlainSerializer(lambda notes: texts_of(notes), list[str])]


def most_important(notes: Iterable[Note], besides: Iterable[Kind] = ()) -> list[str]:
    """What a screen shows: one text for each of the kinds that matter most."""
    notes, hidden = list(notes), {"method", *besides}
    texts = (" ".join(texts_of(notes, kind)) for kind in get_args(Kind) if kind not in hidden)
    return list(filter(None, texts))[:MOST_SHOWN]
