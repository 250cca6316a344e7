"""Reading the Markdown page of one unit of a module."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal
from urllib.parse import urljoin, urlsplit

from coursebot.catalog.page_text import FRONT_MATTER, LONGEST_TEXT, UnexpectedPage, training_path
from coursebot.common.addresses import replace_markdown_links
from coursebot.common.text import clean, one_line, shorten

UnitKind = Literal["lesson", "exercise", "knowledge_check"]

# The title, the word "Completed" and the unit's length come before its text.
_TITLE = re.compile(r"\s*+# (?P<title>.+)")
_PREAMBLE = re.compile(r"(?:\s*+Completed$)?(?:\s*+[-*] (\d{1,4}) minutes?$)?", re.MULTILINE)
_FENCE = re.compile(r"[\s>]*+(?:[-*+] |\d+[.)] )?(?P<mark>`{3,}+(?!.*`)|~{3,})")
_ZONE = re.compile(r"\s*+:::\s*+zone")
_TAB = re.compile(r"\s*+#++ \[(?P<label>[^\]]*+)\]\(#tab/[^)]*+\)")
_ALERTS = ("Note", "Tip", "Important", "Warning", "Caution")
_QUESTION_NUMBER = re.compile(r"(\d{1,3})\\?\.")
_CODE_OR_IMAGE = re.compile(r"(?P<code>(?<!`)(`++).{1,500}?\2)|!\[(?=[^\[\]]{0,500}+\]\()")
_IMAGE = "Image: "
_IMAGE_IN_A_LINK = re.compile(rf"\[{_IMAGE}(?P<alt>[^\[\]]*+)\]\(.*\)")
_EXERCISE = re.compile(r"(?i)\b(exercise|lab)\b")


@dataclass
class UnitPage:
    title: str
    minutes: int | None
    kind: UnitKind
    text: str  # Markdown, in which every link is a whole address


def read_unit_page(markdown: str, address: str) -> UnitPage:
    """Return the unit at `address`. Raise UnexpectedPage if the site has sent another page."""
    markdown = clean(markdown)
    front_matter = FRONT_MATTER.match(markdown)
    if not front_matter or _value_of("layout", front_matter[0]) != "ModuleUnit":
        raise UnexpectedPage("is not a lesson")
    # Learn answers for a removed module with another page, and with HTTP 200.
    if training_path(_value_of("canonicalUrl", front_matter[0])) != training_path(address):
        raise UnexpectedPage("has moved")
    heading = _TITLE.match(markdown, front_matter.end())
    if not heading:
        raise UnexpectedPage("has no title")
    preamble = _PREAMBLE.match(markdown, heading.end())
    assert preamble  # every part of the pattern is optional

    lines: Iterable[str] = _tidied(markdown[preamble.end() :].split("\n"), address)
    kind: UnitKind = "lesson"
    if _value_of("unit_completion_type", front_matter[0]) == "quiz":
        kind = "knowledge_check"
        lines = _as_questions(lines)
    elif _EXERCISE.search(address.rpartition("/")[2]) or _EXERCISE.match(heading["title"]):
        kind = "exercise"
    return UnitPage(
        title=shorten(_plain(heading["title"]), LONGEST_TEXT),
        minutes=int(preamble[1]) if preamble[1] else None,
        kind=kind,
        text="\n".join(lines).strip(),
    )


def _value_of(key: str, front_matter: str) -> str:
    match = re.search(rf"^{key}:(.*)", front_matter, re.MULTILINE)
    return match[1].strip().strip("\"'") if match else ""


def _plain(markdown: str) -> str:
    from markdown_it import MarkdownIt

    (line,) = MarkdownIt("commonmark", {"html": False}).parseInline(markdown)
    return one_line("".join(part.content for part in line.children or []))


def _tidied(lines: Iterable[str], address: str) -> Iterator[str]:
    """Turn Learn's own marks into ordinary Markdown. Code is left exactly as it is."""
    open_fence = ""
    for line in lines:
        fence = _FENCE.match(line)
        if open_fence:
            if fence and fence["mark"].startswith(open_fence) and fence[0] == line.rstrip():
                open_fence = ""
            yield line
        elif fence:
            open_fence = fence["mark"]
            yield line
        elif tab := _TAB.match(line):
            yield f"### {tab['label']}"
        elif line.strip() in _ALERTS:
            yield line.replace(line.strip(), f"**{line.strip()}**")
        elif _ZONE.match(line):
            yield ""
        else:
            yield _with_whole_links(line, address)


def _with_whole_links(line: str, address: str) -> str:
    """Resolve the line's links. An image becomes a link, since it may not be copied."""

    def whole_link(label: str, target: str) -> str:
        if image := _IMAGE_IN_A_LINK.fullmatch(label):
            # The link leads to a larger image, or the image is a button that starts an exercise.
            label = f"{_IMAGE}{image['alt']}" if target.endswith("#lightbox") else image["alt"]
        try:
            url = urljoin(address, target.removesuffix("#lightbox")).replace(" ", "%20")
            is_a_web_page = urlsplit(url).scheme in ("http", "https")
        except ValueError:
            return label
        return f"[{label}]({url})" if is_a_web_page else label

    line = _CODE_OR_IMAGE.sub(lambda match: match["code"] or f"[{_IMAGE}", line)
    return replace_markdown_links(line, whole_link)


def _as_questions(lines: Iterable[str]) -> Iterator[str]:
    """Learn writes a question's number, its text and each choice as paragraphs with no marks."""
    waiting_number = ""
    is_among_choices = False
    is_in_code = False
    for line in lines:
        if _FENCE.match(line):
            is_in_code = not is_in_code
            yield line
        elif is_in_code or not line.strip():
            yield line
        elif number := _QUESTION_NUMBER.fullmatch(line.strip()):
            waiting_number = number[1]
        elif waiting_number:
            yield f"**Question {waiting_number}.** {line.strip()}"
            waiting_number = ""
            is_among_choices = True
        elif is_among_choices and not line.startswith("#"):
            yield f"- {line.strip()}"
        else:
            is_among_choices = False
            yield line
