"""Only links that a tool returned may be shown to the user."""

import html
import re
from collections.abc import Set
from typing import Any

from coursebot.common.results import models_as_json
from coursebot.common.text import Json, clean, map_strings, strings_under

REMOVED = "[link removed]"

# A link ends at a space, a bracket, a quote or CJK punctuation.
_REST = r"[^\s<>\"`\[\]|\u3000-\u303f\uff00-\uffef“”]"
_LINK = re.compile(
    rf"(?:(?i:https?|ftp)://|(?<![A-Za-z0-9])[A-Za-z][A-Za-z0-9+]{{0,20}}://|://|//(?=[\w-]+\.\w)"
    rf"|(?<![A-Za-z0-9])(?i:(?:www\.|mailto:|javascript:)(?=\w))"
    # A host with a path, but not "Node.js/React" or "ASP.NET/C#".
    rf"|(?<![A-Za-z0-9.-])(?:[A-Za-z0-9-]{{1,63}}\.){{1,8}}(?!js/)[a-z]{{2,24}}(?::\d+)?/(?=\w))"
    rf"{_REST}*"
)
_MARKDOWN_LINK = re.compile(
    r"!?\[((?:[^\[\]]|\[[^\[\]]{0,200}\]){0,500})\]"
    r"\(\s*<?((?:[^\s()<>]|\([^\s()]{0,200}\)){1,2000})>?(?:\s+\"[^\"]{0,500}\")?\s*\)"
)
_FORMATTING = re.compile(r"[*_`~\\]")


def links_in_result(result: Any) -> set[str]:
    return strings_under(models_as_json(result), "url", "browse_url")


class LineGuard:
    """Collects streamed text into whole lines, so that no link is shown before it is checked."""

    def __init__(self, allowed: Set[str]) -> None:
        self._allowed = allowed
        self._unfinished: str | None = None  # None until some text has been streamed

    def add(self, text: str) -> list[str]:
        *lines, self._unfinished = ((self._unfinished or "") + text).split("\n")
        return [guard(line, self._allowed) for line in lines]

    def finish(self, whole_text: str) -> list[str]:
        """The lines that have not been returned yet: all of them, if nothing was streamed."""
        rest = whole_text if self._unfinished is None else self._unfinished
        self._unfinished = None
        return guard(rest, self._allowed).split("\n") if rest.strip() else []


def guard_messages(items: list[Json], allowed: Set[str]) -> list[Json]:
    """Invented links are removed from the history too, or later answers would repeat them."""

    def guard_text(key: str, text: str) -> str:
        return guard(text, allowed) if key in ("text", "content") else text

    return [map_strings(item, guard_text) if item["type"] == "message" else item for item in items]


def guard(text: str, allowed: Set[str]) -> str:
    """Clean `text`, and replace each link that is not in `allowed`."""
    return "\n".join(_guard_line(line, allowed) for line in clean(text).split("\n"))


def split_links(line: str) -> tuple[str, list[str]]:
    """A guarded line's prose, and the links that stood in it."""
    links: list[str] = []

    def take_bare(match: re.Match[str]) -> str:
        link, tail = _trim(match[0])
        links.append(link)
        return "\0" + tail

    def take_labelled(match: re.Match[str]) -> str:
        links.append(match[2])
        return match[1]

    prose = _LINK.sub(take_bare, _MARKDOWN_LINK.sub(take_labelled, line))
    prose = re.sub(r" ?(\(\0\)|<\0>|`\0`|\*\*\0\*\*|\0)([.,]$)?", "", prose)
    return prose.rstrip(), list(dict.fromkeys(links))


def _guard_line(line: str, allowed: Set[str]) -> str:
    guarded = _replace_unknown(line, allowed)
    # Formatting can hide a link until it is rendered: "https:**//**host", "https&#58;//host".
    if _LINK.search(_as_rendered(_LINK.sub(" ", guarded))):
        return _replace_unknown(_as_rendered(guarded), allowed)
    return guarded


def _as_rendered(line: str) -> str:
    return clean(_FORMATTING.sub("", html.unescape(_FORMATTING.sub("", line))))


def _replace_unknown(line: str, allowed: Set[str]) -> str:
    def labelled(match: re.Match[str]) -> str:
        link = _returned_form(match[2], allowed)
        return f"[{match[1]}]({link})" if link else f"{match[1]} {REMOVED}"

    def bare(match: re.Match[str]) -> str:
        if match[0] in allowed:
            return match[0]
        link, tail = _trim(match[0])
        if known := _returned_form(link, allowed):
            return known + tail
        # Chinese and Japanese run on after a link with no space.
        start = re.sub(r"[^!-~].*", "", match[0])
        link, tail = _trim(start)
        if known := _returned_form(link, allowed):
            return f"{known}{tail} {_LINK.sub(REMOVED, match[0][len(start) :])}"
        return REMOVED + _trim(match[0])[1]

    return _LINK.sub(bare, _MARKDOWN_LINK.sub(labelled, line))


def _trim(link: str) -> tuple[str, str]:
    """Split off the sentence's punctuation."""
    end = len(link.rstrip(".,;:!?*_')"))
    if link.count("(", 0, end) > link.count(")", 0, end) and link[end : end + 1] == ")":
        end += 1
    return link[:end], link[end:]


def _returned_form(link: str, allowed: Set[str]) -> str | None:
    """The link as the tool gave it. Models often drop its query or last slash."""
    if link in allowed:
        return link
    shortened = (url for url in allowed if url.partition("?")[0].rstrip("/") == link.rstrip("/"))
    return min(shortened, default=None)
