"""An answer on a terminal, line by line. Rich's own Markdown would break links and drop <text>."""

import re
from functools import cache
from typing import TYPE_CHECKING

from coursebot.advisor.numbering import Numbering
from coursebot.calling.links import FENCE, fence_after
from coursebot.common.link_finder import bare_links, markdown_links, replace_links
from coursebot.common.text import clean
from coursebot.ui.screen import Stream

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from rich.text import Text

_LINE_START = re.compile(
    r"(?P<indent>\s*)(?:(?P<heading>#{1,6} )|(?P<bullet>[-*+] )|(?P<number>\d+[.)] ))?"
)
_STYLES = {"strong": "bold", "em": "italic"}
_ROWS_FOR_ALL_LINKS = 32


class AnswerView:
    """A link's label stays in its sentence, and its address gets a line of its own below."""

    def __init__(self, out: Stream, numbering: Numbering, *, from_rules: bool, full: bool) -> None:
        self._out, self._numbering, self._from_rules = out, numbering, from_rules
        self._fence = ""
        self._table: list[str] = []
        # The rules list five links. On a short screen, their titles are the links.
        self._only_first_link = from_rules and not full and out.console.height < _ROWS_FOR_ALL_LINKS
        self._has_shown_a_link = False

    def add(self, line: str) -> None:
        if self._from_rules:
            self._prose(line)
            return
        before, self._fence = self._fence, fence_after(line, self._fence)
        if not (before or self._fence) and "|" in line:
            self._table.append(line)  # it may be a row, and a table is drawn when it is whole
            return
        self.finish()
        if before and self._fence:
            self._out.show(line, style="cyan", soft_wrap=True)
        elif not (before or FENCE.match(line)):
            self._prose(line)

    def finish(self) -> None:
        lines, self._table = self._table, []
        rows = _table_rows(lines)
        if rows:
            self._draw_table(rows)
        for line in [] if rows else lines:
            self._prose(line)

    def _prose(self, line: str) -> None:
        prose, urls = split_links(line)
        start = _LINE_START.match(prose)
        assert start  # every part of the pattern is optional
        # A model's own numbers would be a second numbered list, beside those of the links.
        has_own_numbers = not self._from_rules and self._numbering.has_results
        is_bullet = start["bullet"] or (start["number"] and has_own_numbers)
        lead = start["indent"] + ("• " if is_bullet else start["number"] or "")
        text = self._styled(prose[start.end() :])
        if start["heading"] or (start["number"] and self._from_rules):
            text.stylize("bold")
        if text or not urls:
            self._out.say(text, lead=lead)
        self._links(urls, len(lead) if prose else len(line) - len(line.lstrip()))

    def _links(self, urls: list[str], indent: int) -> None:
        for url in urls:
            if not (
                self._only_first_link and self._has_shown_a_link and url in self._numbering.known
            ):
                number = None if self._from_rules else self._numbering.number_of(url)
                self._out.link(url, indent, after=f" [{number}]" if number else "")
            self._has_shown_a_link = True

    def _styled(self, markdown: str) -> "Text":
        from rich.style import Style
        from rich.text import Text

        text = Text(markdown) if self._from_rules else inline(markdown)
        # The longest title is applied last, so it wins where one title is the start of another.
        for item in sorted(self._numbering.known.values(), key=lambda item: len(item.title)):
            if item.title in text.plain:
                text.highlight_words([item.title], Style(link=item.url))
        return text

    def _draw_table(self, rows: list[list[str]]) -> None:
        from rich import box
        from rich.table import Table
        from rich.text import Text

        table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
        urls: list[str] = []
        for at, row in enumerate(rows):
            cells = []
            for prose, in_cell in map(split_links, row):
                numbers = (f"[{n}]" for url in in_cell if (n := self._numbering.number_of(url)))
                cells.append(
                    Text(" ").join(filter(None, [self._styled(prose), *map(Text, numbers)]))
                )
                urls += in_cell
            if at:
                table.add_row(*cells)
            for cell in [] if at else cells:
                table.add_column(cell, overflow="fold")
        self._out.show(table, width=self._out.width)
        self._links(list(dict.fromkeys(urls)), 0)


def split_links(line: str) -> tuple[str, list[str]]:
    """A guarded line's prose, and the links that were in it."""
    # \0 marks where an address was, and \1 the end of a link that had a label.
    labelled = markdown_links(line)[0]
    line = replace_links(line, labelled, lambda link: f"{link.label} {link.address} \1")
    links = list(bare_links(line, is_code=True))
    prose = replace_links(line, links, lambda _: "\0").replace(" \0 \1", "")
    prose = re.sub(r" ?(\(\0\)|<\0>|`\0`|\*\*\0\*\*|\0)([.,]$)?", "", prose).replace("\1", "")
    return prose.rstrip(), list(dict.fromkeys(link.address for link in links))


def inline(markdown: str) -> "Text":
    from rich.text import Text

    text = Text()
    styles: list[str] = []
    for token in _parser().parseInline(markdown)[0].children or []:
        if token.nesting == 1:
            styles.append(_STYLES[token.tag])
        elif token.nesting == -1:
            styles.pop()
        else:
            text.append(clean(token.content), "cyan" if token.tag == "code" else " ".join(styles))
    return text


def _table_rows(lines: list[str]) -> list[list[str]]:
    """The cells as Markdown, header first. Empty unless all the lines are one table."""
    tokens = _parser().parse("\n".join(map(str.strip, lines))) if len(lines) > 1 else []
    if not tokens or tokens[0].type != "table_open" or tokens[0].map != [0, len(lines)]:
        return []
    rows: list[list[str]] = []
    for token in tokens:
        if token.type == "tr_open":
            rows.append([])
        elif token.type == "inline":
            rows[-1].append(token.content)
    return rows


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("zero").enable(["emphasis", "backticks", "escape", "table"])
