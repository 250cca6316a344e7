"""Jobs in a sentence: the one that the learner has or wants, or a wish for a list of them."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from coursebot.advisor.rules import phrases
from coursebot.catalog import words
from coursebot.catalog.careers import Career, careers_in
from coursebot.catalog.index import Index
from coursebot.catalog.taxonomy import contains

_CLAUSE_END = r"[,;!?:()]|\.(?: |$)| - |\b(?:but|so|because|and (?=i\b|im\b|now\b|want))"


class Jobs(NamedTuple):
    rest: str  # the text without them
    wanted: Career | None = None
    role: str | None = None  # the job that the learner has
    is_only_named: bool = False  # no word says whether they have `wanted` or want it


class _Named(NamedTuple):
    career: Career
    start: int
    end: int
    before: str  # the rest of its clause
    after: str


def take_jobs(text: str, index: Index, *, is_choosing_a_job: bool) -> Jobs:
    """`text` is in lower case."""
    named = list(_named(text, "names"))
    aims = [each for each in named if _is_an_aim(each)]
    has_job_words = _has(text, "job_words") or any(_is_held(each) for each in named)
    lead_ins = ["into_a_field" if has_job_words else "into_a_new_field"]
    if is_choosing_a_job:
        lead_ins.append("interest")
    fields = [
        each
        for each in _named(text, "fields")
        if any(_ends_with(each.before, lead_in) for lead_in in lead_ins)
        and (not each.after.strip() or _starts_with(each.after, "after_a_field"))
    ]
    unclear = [each for each in named if not _is_held(each)]
    if wanted := next(reversed(aims or fields), None):
        return Jobs(_without(text, [*named, wanted]), wanted.career)
    other_aim = re.search(phrases.job_pattern("other_aim"), text)
    if other_aim and not (
        _has(text, "held_firmly") or any(each.start > other_aim.start() for each in named)
    ):
        return Jobs(f"learn {text[other_aim.end() :]}")  # what they do today is no subject
    role, rest = _take_role(text, index)
    if unclear and not (role and len(named) == 1):
        return Jobs(_without(text, named), unclear[-1].career, role, is_only_named=True)
    if named and not role:
        return Jobs(_without(text, named), role=text[named[0].start : named[0].end])
    return Jobs(rest, role=role)


def asks_for_a_list(text: str) -> bool:
    return _has(text, "jobs_in_general") and _has(text, "choosing")


def is_a_field(text: str) -> bool:
    """A whole field of work, such as "Azure" or "security", and not one technique."""
    said = words.split(text)
    return _has(text, "whole_fields") or any(
        len(span) == len(said) for span, _ in careers_in(said, "fields")
    )


def _named(text: str, key: Literal["names", "fields"]) -> Iterator[_Named]:
    found = list(re.finditer(r"[a-z0-9]+", text))
    for span, career in careers_in([word[0] for word in found], key):
        start, end = found[span[0]].start(), found[span[-1]].end()
        before, after = (
            re.split(_CLAUSE_END, text[:start])[-1],
            re.split(_CLAUSE_END, text[end:])[0],
        )
        # A "game developer" or "school administrator" is another job than the one that we know.
        kind = (
            before.split()[-1:]
            if re.fullmatch(phrases.job_pattern("any_trade"), text[start:end])
            else []
        )
        is_another_job = kind and not (
            _ends_with(before, "before_a_job") or not kind[0][-1].isalpha()
        )
        is_an_exam = _starts_with(after, "after_an_exam")
        if not (is_another_job or is_an_exam or re.search(_CLAUSE_END, text[start:end])):
            yield _Named(career, start, end, before, after)


def _is_an_aim(named: _Named) -> bool:
    if _ends_with(named.before, "aim", then_small_words=True):
        return not _ends_with(named.before, "held_firmly", then_small_words=True)
    return _starts_with(named.after, "after_an_aim") and not _is_held(named)


def _is_held(named: _Named) -> bool:
    is_mine = _ends_with(named.before, "held", then_small_words=True)
    return is_mine or _starts_with(named.after, "after_a_held_job")


def _take_role(text: str, index: Index) -> tuple[str | None, str]:
    """Any role of the catalog, such as student, in "I am a ..." or "for a ..."."""
    for said in re.finditer(r"\b(?:im|i am|as|for)(?: an?)? ((?:[\w-]+ *){1,3})", text):
        if role := index.taxonomy.role(said[1])[0]:
            names = [name for name, its in index.taxonomy.role_names.items() if its == role]
            own = {word for name in names if contains(words.stems(said[1]), name) for word in name}
            others = " ".join(word for word in said[1].split() if own.isdisjoint(words.stems(word)))
            return role, text.replace(said[1], f"{others} ", 1)
    return None, text


def _without(text: str, found: list[_Named]) -> str:
    for each in found:
        text = text[: each.start] + " " * (each.end - each.start) + text[each.end :]
    return text


def _has(text: str, name: str) -> bool:
    return bool(re.search(phrases.job_pattern(name), text))


def _starts_with(text: str, name: str) -> bool:
    return bool(re.match(phrases.job_pattern(name), text.lstrip()))


def _ends_with(text: str, name: str, *, then_small_words: bool = False) -> bool:
    between = rf"(?: +{phrases.job_pattern('small')})*" if then_small_words else ""
    return bool(re.search(rf"{phrases.job_pattern(name)}{between} *$", text))
