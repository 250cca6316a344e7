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


# A note is one remark. This is a comment, because a docstring could reach a result's schema.
class Note(NamedTuple):
    kind: Kind
    text: str
    about: str = ""  # an exam's code


def texts_of(notes: Iterable[Note], *kinds: Kind) -> list[str]:
    """Return the texts of the notes of these kinds, or of all notes if no kind is given."""
    return [note.text for note in notes if not kinds or note.kind in kinds]


Notes = Annotated[list[Note], PlainSerializer(lambda notes: texts_of(notes), list[str])]


def most_important(notes: Iterable[Note], besides: Iterable[Kind] = ()) -> list[str]:
    """Return what a screen shows: one text for each of the kinds that matter most."""
    notes = list(notes)
    hidden_kinds = {"method", *besides}
    texts = []
    for kind in get_args(Kind):
        text = " ".join(texts_of(notes, kind))
        if text and kind not in hidden_kinds:
            texts.append(text)
    return texts[:MOST_SHOWN]
