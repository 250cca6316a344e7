"""Everyday problems and the subjects that teach them, from data/needs.txt."""

import re
from functools import cache
from typing import NamedTuple

from coursebot.catalog.names import DATA_FOLDER


class Need(NamedTuple):
    subjects: list[str]  # best first
    said: list[str]  # ways in which people tell the problem
    words: list[str]  # others that they may use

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
    text = re.sub(r"(?m)^#.*", "", (DATA_FOLDER / "needs.txt").read_text("utf-8"))
    entries = (entry.strip().splitlines() for entry in re.split(r"\n\s*\n", text) if entry.strip())
    return [Need(*(line.split(" | ") for line in entry)) for entry in entries]
