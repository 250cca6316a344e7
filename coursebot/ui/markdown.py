"""An answer on a terminal, line by line. Rich's own Markdown would break links and drop <text>."""

import re
from functools import cache
from typing import TYPE_CHECKING

from coursebot.calling.events import AnswerLine
from coursebot.calling.links import FENCE
from coursebot.common.addresses import addresses_in, replace_addresses, replace_markdown_links
from coursebot.common.text import clean
from coursebot.ui.screen import Stream, hyperlink

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from rich.text import Text

_LINE_START = re.compile(
    r"(?P<indent>\s*)(?:(?P<heading>#{1,6} )|(?P<bullet>[-*+] )|(?P<number>\d+[.)] ))?"
)
_STYLES = {"strong": "bold", "em": "italic"}
_ROWS_FOR_ALL_ADDRESSES = 32
_FEW_ADDRESSES = 3


class AnswerView:
    """Draws an answer. A link's label stays in its sentence, and its address goes below."""

    def __init__(self, out: Stream, *, full: bool) -> None:
        self._out = out
        self._table: list[AnswerLine] = []
        self._numbers: dict[str, int] = {}
        self._titles: dict[str, str] = {}
        self._behind_a_title: set[str] = set()  # links that a click on a shown title opens
        self._is_short_screen = not full and out.console.height < _ROWS_FOR_ALL_ADDRESSES
        self._addresses_shown = 0

    def add(self, line: AnswerLine) -> None:
        """Draw a line, or hold it back if it may be a row of a table."""
        self._numbers |= line.numbers
        self._titles |= line.titles
        if "|" in line.text and not line.is_code:
            self._table.append(line)  # it may be a row, and a table is drawn when it is whole
            return
        self.finish()
        if not line.is_code:
            self._prose(line.text)
        elif not FENCE.match(line.text):
            self._out.show(line.text, style="cyan", soft_wrap=True)

    def finish(self) -> None:
        """Draw the lines that were held back: as a table if they are one, or else as prose."""
        lines = [line.text for line in self._table]
        self._table = []
        if rows := _table_rows(lines):
            self._draw_table(*rows)
            return
        for line in lines:
            self._prose(line)

    def _prose(self, line: str) -> None:
        prose, urls = split_links(line)
        start = _LINE_START.match(prose)
        assert start  # every part of the pattern is optional
        lead = start["indent"]
        if start["bullet"]:
            lead += "• "
        elif start["number"]:
            lead += start["number"]
        text = self._styled(prose[start.end() :])
        if start["heading"]:
            text.stylize("bold")
        if text or not urls:
            self._out.say(text, lead=lead)
        own_indent = len(line) - len(line.lstrip())
        self._links(urls, indent=len(lead) if prose else own_indent)

    def _links(self, urls: list[str], indent: int) -> None:
        """Show each address. On a crowded screen, one that a title opens gets only its number."""
        for url in urls:
            number = self._numbers.get(url)
            is_crowded = self._is_short_screen and self._addresses_shown >= _FEW_ADDRESSES
            if not (is_crowded and url in self._behind_a_title):
                self._out.link(url, indent, after=f" [{number}]" if number else "")
                self._addresses_shown += 1
            elif number:
                self._out.say(hyperlink(f"[{number}]", url, "blue"), lead=" " * indent)

    def _styled(self, markdown: str) -> "Text":
        from rich.style import Style

        titles = sorted((title for title in self._titles if title in markdown), key=len)
        for title in titles:  # a title is text, even if it has a * in it
            markdown = markdown.replace(title, re.sub(r"[*_`\\]", r"\\\g<0>", title))
        text = inline(markdown)
        for title in titles:  # the longest is last, so it wins where one is part of another
            text.highlight_words([title], Style(bold=True, link=self._titles[title]))
            self._behind_a_title.add(self._titles[title])
        return text

    def _draw_table(self, header: list[str], *rows: list[str]) -> None:
        from rich import box
        from rich.table import Table

        urls: dict[str, None] = {}

        def cell(markdown: str) -> "Text":
            prose, links = split_links(markdown)
            urls.update(dict.fromkeys(links))
            numbers = [f"[{self._numbers[url]}]" for url in links if url in self._numbers]
            return self._styled(" ".join([prose, *numbers]).strip())

        table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
        for heading in header:
            table.add_column(cell(heading), overflow="fold")
        for row in rows:
            table.add_row(*map(cell, row))
        self._out.show(table, width=self._out.width)
        self._links(list(urls), indent=0)


def split_links(line: str) -> tuple[str, list[str]]:
    """Return a line's prose without its addresses, and those addresses."""
    line = replace_markdown_links(line, lambda label, address: f"{label} <{address}>")
    prose = replace_addresses(line, lambda _: "\0")  # \0 marks where an address was
    prose = re.sub(r" ?(<\0>|(\(\0\)|`\0`|\*\*\0\*\*|\0)([.,]$)?)", "", prose)
    return prose.rstrip(), addresses_in(line)


def inline(markdown: str) -> "Text":
    """Return one line of Markdown as styled text."""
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
    """Return the cells as Markdown, header first, or [] unless all the lines are one table."""
    if len(lines) < 2:
        return []
    tokens = _parser().parse("\n".join(line.strip() for line in lines))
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
