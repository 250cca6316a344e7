"""Only links that a tool returned may be shown to the user."""

import html
import re
from collections.abc import Set
from functools import lru_cache
from typing import Any
from urllib.parse import unquote

from coursebot.common.link_finder import (
    Link,
    bare_links,
    bare_links_in_prose,
    markdown_links,
    replace_links,
)
from coursebot.common.results import models_as_json
from coursebot.common.text import Json, clean, map_strings, strings_under

REMOVED = "[link removed]"
FENCE = re.compile(r"\s*(`{3,}(?!.*`)|~{3,})")
_MOST_PASSES = 6
_LONGEST_MARKDOWN_LINE = 20_000
_FORMATTING = re.compile(r"[*_`~\\]")


def links_in_result(result: Any) -> set[str]:
    return strings_under(models_as_json(result), "url", "browse_url")


class LineGuard:
    """Collects streamed text into whole lines, so that no link is shown before it is checked."""

    def __init__(self, allowed: Set[str]) -> None:
        self._allowed = allowed
        self._unfinished: str | None = None  # None until some text has been streamed
        self._fence = ""

    def add(self, text: str) -> list[str]:
        *lines, self._unfinished = ((self._unfinished or "") + text).split("\n")
        return list(map(self.check, lines))

    def finish(self, whole_text: str) -> list[str]:
        """The lines that have not been returned yet: all of them, if nothing was streamed."""
        rest = whole_text if self._unfinished is None else self._unfinished
        lines = list(map(self.check, rest.split("\n"))) if rest.strip() else []
        self._unfinished, self._fence = None, ""
        return lines

    def check(self, line: str) -> str:
        line = clean(line)
        if len(line) > _LONGEST_MARKDOWN_LINE:  # parsing it would take minutes
            line = line.replace("](", "] (").replace("`", "'")
        self._fence = fence_after(line, self._fence)
        for _ in range(_MOST_PASSES):  # removing one link can uncover another
            guarded = _replace_unknown(line, self._allowed, is_code=bool(self._fence))
            if _hides_a_link(guarded, is_code=bool(self._fence)):
                guarded = _as_rendered(guarded)
            if guarded == line:
                return line
            line = guarded
        return REMOVED


def fence_after(line: str, fence: str) -> str:
    """The mark that opened the code block that is open after this line. Empty if there is none."""
    if not (mark := FENCE.match(line)):
        return fence
    closes = mark[1].startswith(fence) and not line[mark.end() :].strip()
    return mark[1] if not fence else "" if closes else fence


def guard(text: str, allowed: Set[str]) -> str:
    """Clean `text`, and replace each link that is not in `allowed`."""
    return "\n".join(map(LineGuard(allowed).check, text.split("\n")))


def guard_messages(items: list[Json], allowed: Set[str]) -> list[Json]:
    """Invented links are removed from the history too, or later answers would repeat them."""

    def guard_text(key: str, text: str) -> str:
        return guard(text, allowed) if key in ("text", "content") else text

    return [
        item | map_strings({"content": item["content"]}, guard_text)
        if item["type"] == "message"
        else item
        for item in items
    ]


def _hides_a_link(line: str, *, is_code: bool) -> bool:
    """Formatting can hide a link until it is rendered: "https:**//**host", "https&#58;//host"."""
    rest = _replace_unknown(line, frozenset(), is_code=is_code)
    prose = "" if is_code else _as_rendered(re.sub("`[^`]*`", " ", rest))
    return any(bare_links(_as_rendered(rest), is_code=True)) or any(bare_links(prose))


def _as_rendered(line: str) -> str:
    return clean(_FORMATTING.sub("", html.unescape(_FORMATTING.sub("", line))))


def _replace_unknown(line: str, allowed: Set[str], *, is_code: bool) -> str:
    def labelled(link: Link) -> str:
        known = _returned_form(link.address, allowed)
        return f"[{link.label}]({known})" if known else f"{link.label} {REMOVED}"

    if is_code:
        links = list(bare_links(line, is_code=True))
    else:
        line = replace_links(line, markdown_links(line)[0], labelled)
        links = bare_links_in_prose(line)
    return replace_links(line, links, lambda link: _checked(link.address, allowed))


def _checked(address: str, allowed: Set[str]) -> str:
    # Text can follow a link with no space: after a comma or a dash, or in Chinese or Japanese.
    start = re.sub(r"[.)*]*(?:[,;]|[^!-~]).*", "", address)
    if start != address and address not in allowed and (known := _returned_form(start, allowed)):
        return f"{known} {address[len(start) :].replace('http', ' http')}"  # for the next pass
    return _returned_form(address, allowed) or REMOVED


def _returned_form(address: str, allowed: Set[str]) -> str | None:
    """The link as the tool gave it. Models often respell a link, or drop its query or host."""
    if address in allowed:
        return address
    host, path, query = _page(address)
    pages = ((url, *_page(url)) for url in allowed)
    same = (
        (query != its_query, url)
        for url, its_host, its_path, its_query in pages
        if path == its_path
        and (host == its_host or (path and not host))
        and query in ("", its_query)
    )
    return min(same, default=(False, None))[1]


@lru_cache(maxsize=2000)
def _page(address: str) -> tuple[str, str, str]:
    """Host, path and query, without what leaves the page the same: locale, fragment, tracking."""
    plain = html.unescape(address).replace("\\", "").partition("#")[0]
    place, _, query = re.sub(r"(?i)^(https?:)?//(www\.)?|^www\.", "", plain).partition("?")
    host, _, path = unquote(place).lower().partition("/")
    kept = sorted(p for p in query.split("&") if p and not re.match(r"(?i)wt\.mc_id=|utm_", p))
    return host, re.sub(r"^[a-z]{2}-[a-z]{2}/", "", path).strip("/"), "&".join(kept)
