"""Only links that a tool returned may be shown to the user."""

import html
import re
from collections.abc import Set
from functools import lru_cache
from typing import Any, NamedTuple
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
    """Tell whether a result holds a link under this key."""
    return key == "url" or key.endswith("_url")


def links_in_result(result: Any) -> set[str]:
    """Return every link in a tool's result, at any depth."""
    return strings_under(models_as_json(result), is_link_key)


class LineGuard:
    """Collects streamed text into whole lines, so that no link is shown before it is checked."""

    def __init__(self, allowed: Set[str]) -> None:
        self._allowed = allowed
        self._unfinished: str | None = None  # None until some text has been streamed
        self._opening_fence: re.Match[str] | None = None  # None outside a code block

    def add(self, text: str) -> list[AnswerLine]:
        """Take the next piece of streamed text, and return the lines that it completes."""
        pending = (self._unfinished or "") + text
        lines = pending.split("\n")
        self._unfinished = lines.pop()
        return [self.check(line) for line in lines]

    def finish(self, whole_text: str) -> list[AnswerLine]:
        """Return the lines that are left. If nothing was streamed, these are all the lines."""
        rest = whole_text if self._unfinished is None else self._unfinished
        if not rest.strip():
            return []
        return [self.check(line) for line in rest.split("\n")]

    def check(self, line: str) -> AnswerLine:
        """Clean one line, and replace each link in it that is not allowed."""
        line = clean(line)
        is_code = self._track_code_block(line)
        for _ in range(_MOST_PASSES):  # Removing one link can uncover another.
            guarded = line if is_code else _check_markdown(line, self._allowed)
            guarded = replace_addresses(guarded, lambda address: _checked(address, self._allowed))
            if guarded == line:
                return AnswerLine(line, is_code=is_code)
            line = guarded
        return AnswerLine(REMOVED)

    def _track_code_block(self, line: str) -> bool:
        """Note whether the line opens or closes a code block, and tell whether it is in one."""
        opening = self._opening_fence
        if opening and _closes_code_block(line, opening):
            self._opening_fence = None
            return True
        if not opening or _ends_list_item(line, opening):
            self._opening_fence = FENCE.match(line)
        return self._opening_fence is not None


def _closes_code_block(line: str, opening: re.Match[str]) -> bool:
    """Tell whether the line holds only a fence that is at least as long as the opening one."""
    fence = FENCE.match(line)
    if not fence:
        return False
    return fence["mark"].startswith(opening["mark"]) and fence[0] == line.rstrip()


def _ends_list_item(line: str, opening: re.Match[str]) -> bool:
    """Tell whether the line ends the list item that holds the code block, and so the block too."""
    starts_at_margin = line[:1] not in ("", " ", "\t", ">")
    return bool(opening["indent"]) and starts_at_margin


def guard(text: str, allowed: Set[str]) -> str:
    """Clean `text`, and replace each link that is not in `allowed`."""
    line_guard = LineGuard(allowed)
    return "\n".join(line_guard.check(line).text for line in text.split("\n"))


def guard_messages(items: Any, allowed: Set[str]) -> Any:
    """Return the items with no invented links in their messages.

    If such a link stayed in the history, later answers would repeat it.
    """

    def guard_item(item: Any) -> Any:
        if "role" not in item:
            return item
        # The content is either a string, which has no key, or a list of parts with a "text".
        content = map_strings(item["content"], lambda text: guard(text, allowed), "", "text")
        return item | {"content": content}

    return [guard_item(item) for item in items]


def _check_markdown(line: str, allowed: Set[str]) -> str:
    """Check the line's Markdown links, and remove any formatting that hides a link."""

    def checked_link(label: str, address: str) -> str:
        known = _allowed_link_for(address, allowed)
        return f"[{label}]({known})" if known else f"{label} {REMOVED}"

    line = replace_markdown_links(line, checked_link)
    line = replace_definition(line, lambda address: _checked(address, allowed))
    # Formatting can hide a link until it is rendered: "https:**//**host", "https&#58;//host".
    without_visible_links = replace_addresses(line, lambda _: " ")
    hidden_links = addresses_in(_as_rendered(without_visible_links))
    return _as_rendered(line) if hidden_links else line


def _as_rendered(line: str) -> str:
    """Return the line as a reader sees it, with no Markdown marks or HTML entities."""
    return clean(html.unescape(re.sub(r"[*_`~\\]", "", line)))


def _checked(address: str, allowed: Set[str]) -> str:
    """Return the allowed link that the address stands for, or REMOVED if there is none."""
    # Text can follow a link with no space: after a comma or a dash, or in Chinese or Japanese.
    start = re.split(r"[,;]|[^!-~]", address, maxsplit=1)[0].rstrip(".)*")
    if start != address and address not in allowed:
        known = _allowed_link_for(start, allowed)
        if known:
            # The spaces let the next pass find any link in the rest.
            rest = address.removeprefix(start).replace("http", " http")
            return f"{known} {rest}"
    return _allowed_link_for(address, allowed) or REMOVED


def _allowed_link_for(address: str, allowed: Set[str]) -> str | None:
    """Return the link as the tool gave it, or None if no tool gave a link to this page.

    Models often respell a link, or drop its query or its host.
    """
    if address in allowed:
        return address
    wanted = _page(address)
    if not wanted.host and not wanted.path:
        return None

    same_page = [url for url in allowed if _page(url).path == wanted.path]
    if wanted.host:
        same_page = [url for url in same_page if _page(url).host == wanted.host]
    same_query = [url for url in same_page if _page(url).query == wanted.query]
    if same_query:
        return min(same_query)
    if same_page and not wanted.query:
        return min(same_page)
    return None


class _Page(NamedTuple):
    host: str
    path: str
    query: str


@lru_cache(maxsize=2000)
def _page(address: str) -> _Page:
    """Return the parts that identify a page. Locale, fragment and tracking are left out."""
    unescaped = html.unescape(address).replace("\\", "")
    without_fragment = unescaped.partition("#")[0]
    without_tracking = TRACKING.sub("", without_fragment)
    without_scheme = re.sub(r"(?i)^(https?:)?//(www\.)?|^www\.", "", without_tracking)
    location, *parameters = re.split("[?&]", without_scheme)
    host, _, path = unquote(location).lower().partition("/")
    without_locale = re.sub(r"^[a-z]{2}-[a-z]{2}/", "", path)
    return _Page(host, path=without_locale.strip("/"), query="&".join(sorted(parameters)))
