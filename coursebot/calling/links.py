"""Only links that a tool returned may be shown to the user."""

import html
import re
from collections.abc import Set
from functools import lru_cache
from typing import Any
from urllib.parse import unquote

from coursebot.calling.events import AnswerLine
from coursebot.common.addresses import (
    TRACKING,
    addresses_in,
    replace_addresses,
    replace_definition,
    replace_markdown_links,
)
from coursebot.common.json_values import map_strings, strings_under
from coursebot.common.results import models_as_json
from coursebot.common.text import clean

REMOVED = "[link removed]"
# A code block may open on the line of a list item's marker.
FENCE = re.compile(r"(?P<indent>(?:[\s>*+-]|\d+[.)] )*+)(?P<mark>`{3,}+(?!.*`)|~{3,})")
_MOST_PASSES = 6


def is_link_key(key: str) -> bool:
    return key == "url" or key.endswith("_url")


def links_in_result(result: Any) -> set[str]:
    return strings_under(models_as_json(result), is_link_key)


class LineGuard:
    """Collects streamed text into whole lines, so that no link is shown before it is checked."""

    def __init__(self, allowed: Set[str]) -> None:
        self._allowed = allowed
        self._unfinished: str | None = None  # None until some text has been streamed
        self._fence: re.Match[str] | None = None  # it opened the code block that we are in

    def add(self, text: str) -> list[AnswerLine]:
        *lines, self._unfinished = ((self._unfinished or "") + text).split("\n")
        return list(map(self.check, lines))

    def finish(self, whole_text: str) -> list[AnswerLine]:
        """The lines that have not been returned yet: all of them, if nothing was streamed."""
        rest = whole_text if self._unfinished is None else self._unfinished
        return list(map(self.check, rest.split("\n"))) if rest.strip() else []

    def check(self, line: str) -> AnswerLine:
        line = clean(line)
        is_code = self._is_in_code_block(line)
        for _ in range(_MOST_PASSES):  # removing one link can uncover another
            guarded = line if is_code else _check_markdown(line, self._allowed)
            guarded = replace_addresses(guarded, lambda address: _checked(address, self._allowed))
            if guarded == line:
                return AnswerLine(line, is_code)
            line = guarded
        return AnswerLine(REMOVED)

    def _is_in_code_block(self, line: str) -> bool:
        opened, fence = self._fence, FENCE.match(line)
        if (
            opened
            and fence
            and fence["mark"].startswith(opened["mark"])
            and fence[0] == line.rstrip()
        ):
            self._fence = None
            return True
        if not opened or (opened["indent"] and line[:1].strip(" \t>")):  # the list item has ended
            self._fence = fence
        return bool(self._fence)


def guard(text: str, allowed: Set[str]) -> str:
    """Clean `text`, and replace each link that is not in `allowed`."""
    return "\n".join(line.text for line in map(LineGuard(allowed).check, text.split("\n")))


def guard_messages(items: Any, allowed: Set[str]) -> Any:
    """Invented links are removed from the history too, or later answers would repeat them."""

    def guarded(content: Any) -> Any:
        return map_strings(content, lambda text: guard(text, allowed), "", "text")

    return [
        item | {"content": guarded(item["content"])} if "role" in item else item for item in items
    ]


def _check_markdown(line: str, allowed: Set[str]) -> str:
    def labelled(label: str, address: str) -> str:
        known = _returned_form(address, allowed)
        return f"[{label}]({known})" if known else f"{label} {REMOVED}"

    line = replace_markdown_links(line, labelled)
    line = replace_definition(line, lambda address: _checked(address, allowed))
    # Formatting can hide a link until it is rendered: "https:**//**host", "https&#58;//host".
    hides_a_link = addresses_in(_as_rendered(replace_addresses(line, lambda _: " ")))
    return _as_rendered(line) if hides_a_link else line


def _as_rendered(line: str) -> str:
    return clean(html.unescape(re.sub(r"[*_`~\\]", "", line)))


def _checked(address: str, allowed: Set[str]) -> str:
    # Text can follow a link with no space: after a comma or a dash, or in Chinese or Japanese.
    start = re.split(r"[,;]|[^!-~]", address, maxsplit=1)[0].rstrip(".)*")
    if start != address and address not in allowed and (known := _returned_form(start, allowed)):
        return f"{known} {address[len(start) :].replace('http', ' http')}"  # for the next pass
    return _returned_form(address, allowed) or REMOVED


def _returned_form(address: str, allowed: Set[str]) -> str | None:
    """The link as the tool gave it. Models often respell a link, or drop its query or host."""
    if address in allowed:
        return address
    host, path, query = _page(address)
    same_page = [url for url in allowed if _page(url)[:2] == (host or _page(url)[0], path)]
    same_query = [url for url in same_page if _page(url)[2] == query]
    return min(same_query or ([] if query else same_page), default=None) if host or path else None


@lru_cache(maxsize=2000)
def _page(address: str) -> tuple[str, str, str]:
    """Host, path and query, without what leaves the page the same: locale, fragment, tracking."""
    plain = TRACKING.sub("", html.unescape(address).replace("\\", "").partition("#")[0])
    place, *query = re.split("[?&]", re.sub(r"(?i)^(https?:)?//(www\.)?|^www\.", "", plain))
    host, _, path = unquote(place).lower().partition("/")
    return host, re.sub(r"^[a-z]{2}-[a-z]{2}/", "", path).strip("/"), "&".join(sorted(query))
