"""Everyday problems and the subjects that teach them, from data/needs.txt."""

import re
from functools import cache
from typing import NamedTuple

from coursebot.catalog.names import DATA_FOLDER


class Need(NamedTuple):
    """One everyday problem, in people's words, and the subjects that help with it."""

    subjects: list[str]  # best first
    said: list[str]  # ways in which people tell the problem
    words: list[str]  # other words that they may use

    @property
    def problem_texts(self) -> list[str]:
        return [*self.said, ", ".join(self.words)]

    @property
    def subjects_text(self) -> str:
        return ", ".join(self.subjects)

    @property
    def whole_text(self) -> str:
        return " ".join([self.subjects_text, *self.problem_texts])


@cache
def all_needs() -> list[Need]:
    """Read the needs. Each is a paragraph of the file, with one line for each field."""
    text = (DATA_FOLDER / "needs.txt").read_text("utf-8")
    without_comments = re.sub(r"(?m)^#.*", "", text)
    needs = []
    for paragraph in re.split(r"\n\s*\n", without_comments):
        if lines := paragraph.strip().splitlines():
            fields = [line.split(" | ") for line in lines]
            needs.append(Need(*fields))
    return needs
