"""The shape of a learner's list: its headings, nested items and tables."""

import csv
import re
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from coursebot.learner.importing.statuses import Remark, known, pattern

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

NAME_COLUMNS = ("module", "title", "path", "exam", "name")  # the first one names the row's item
_LONGEST_LINE, _LONGEST_HEADER = 2_000, 5  # characters, and words in a cell
_BULLET = r"\s*(?:(?:[-*+•·–>]\s|\d{1,4}[.)]\s|[-•·])\s*)*"
_NUMBERING = r"^((?:\[.?\] )?)\d\d?(?:\.\d\d?){1,2}\.? (?=\D)"
_LEGEND = r"(\[.?\]|[^\w\s,;|():=]+)\s*(?:=|\bmeans\b)\s*(\w[\w ]*)"
_MOST_SIGNS = 60  # of Markdown in a line. With more, the parser is slow.
_BELOW_HEADINGS = 10  # a Markdown heading has a depth of 1 to 6


@dataclass
class Column:
    header: Remark
    kind: str  # one of [columns] in data/statuses.toml, "finished", or "" if it is not known


@dataclass
class Line:
    text: str  # without its bullet, and with no Markdown but links
    depth: int  # a line belongs to the nearest one above it with a lower depth
    follows_a_gap: bool = False
    cells: list[tuple[Column, str]] = field(default_factory=list)  # if it is a row of a table

    @property
    def is_markdown_heading(self) -> bool:
        return self.depth < _BELOW_HEADINGS

    def is_inside(self, other: "Line") -> bool:
        """It is indented further, or it has a bullet and the other line has none."""
        return self.depth > other.depth + other.depth % 2


def lines_of(text: str) -> list[Line]:
    """Headers of tables and lines that explain signs are used here, and are left out."""
    from markdown_it import MarkdownIt

    raw = [line[:_LONGEST_LINE].rstrip() for line in _with_legend_applied(text).splitlines()]
    parser = MarkdownIt("commonmark").enable("table")
    levels, rows = _markdown_blocks(parser, raw)
    lines, columns, delimiter = list[Line](), list[Column](), ""
    for at, line in enumerate(raw):
        if not re.search(r"\w|[^\x00-\x7f]", line):
            continue
        if header := _header(line, rows.get(at), is_in_a_table=bool(columns)):
            columns, delimiter = header
            continue
        if at in levels or (delimiter == "|" and "|" not in line):
            columns = []
        start = re.match(r"\s*#*" if at in levels else _BULLET, line)
        assert start
        depth = levels.get(at) or _BELOW_HEADINGS + _indent(start[0])
        own = re.sub(_NUMBERING, r"\1", _plain(parser, line[start.end() :]).strip())
        lines.append(Line(own, depth, follows_a_gap=at > 0 and not raw[at - 1]))
        if columns:
            cells = [
                _plain(parser, cell).strip() for cell in rows.get(at) or _cells(line, delimiter)
            ]
            lines[-1].cells = _in_columns(cells, columns, delimiter)
    return lines


def _indent(start: str) -> int:
    """An item with a bullet belongs to a line above it that has none. One space is no indent."""
    spaces = len(start.expandtabs(4)) - len(start.expandtabs(4).lstrip())
    return 2 * (spaces // 2) + bool(start.strip())


def _with_legend_applied(text: str) -> str:
    """After "🟢 = done", that sign is a tick. Any other explained sign means "not finished"."""
    signs = {sign: Remark(meaning) for sign, meaning in re.findall(_LEGEND, text[:_LONGEST_LINE])}
    if not any(meaning.has_status for meaning in signs.values()):
        return text
    kept = "\n".join(line for line in text.splitlines() if not re.search(_LEGEND, line[:200]))

    def explained(sign: re.Match[str]) -> str:
        meaning = signs[sign[0]]
        return " ✓ " if meaning.says_done and not meaning.says_not_finished else " ✗ "

    return re.sub("|".join(map(re.escape, sorted(signs, key=len, reverse=True))), explained, kept)


def _markdown_blocks(
    parser: "MarkdownIt", raw: list[str]
) -> tuple[dict[int, int], dict[int, list[str]]]:
    """By line number: the level of each heading, and the cells of each row of a table."""
    levels, rows, row = {}, dict[int, list[str]](), None
    with parser.reset_rules():
        parser.disable("inline")
        tokens = parser.parse("\n".join(raw))
    for token in tokens:
        if token.type == "heading_open" and token.map:
            is_underlined = token.markup in "=-"
            levels[token.map[1] - 1 - is_underlined] = int(token.tag[1])
        elif token.type in ("tr_open", "tr_close"):
            row = rows.setdefault(token.map[0], []) if token.map else None
        elif token.type == "inline" and row is not None:
            row.append(token.content)
    return levels, rows


def _plain(parser: "MarkdownIt", text: str) -> str:
    signs = len(re.findall(r"\]\(|[*_`]|\\|&", text))
    if not 0 < signs <= _MOST_SIGNS:
        return text
    parts, address = [], ""
    for token in parser.parseInline(text)[0].children or []:
        address = str(token.attrs.get("href", address))
        link_signs = {"link_open": "[", "link_close": f"]({address})"}
        parts.append(link_signs.get(token.type, token.content))
    return "".join(parts)


def _cells(line: str, delimiter: str) -> list[str]:
    text = line.strip().strip("|") if delimiter == "|" else line
    return next(csv.reader([text], delimiter=delimiter, skipinitialspace=True))


def _in_columns(
    cells: list[str], columns: list[Column], delimiter: str
) -> list[tuple[Column, str]]:
    """If a row has too many cells, its title has a comma and no quotes."""
    at = next((at for at, column in enumerate(columns) if column.kind in NAME_COLUMNS), 0)
    end = at + 1 + max(len(cells) - len(columns), 0)
    cells = [*cells[:at], f"{delimiter} ".join(cells[at:end]), *cells[end:], *[""] * len(columns)]
    return list(zip(columns, cells, strict=False))


def _header(
    line: str, cells: list[str] | None, is_in_a_table: bool
) -> tuple[list[Column], str] | None:
    """The columns and their delimiter, if the line is a table's header."""
    delimiter = "|" if cells else max("\t;,|", key=line.count)
    texts = [text.strip("*_ ") for text in cells or _cells(line, delimiter)]
    is_short = all(len(text.split()) <= _LONGEST_HEADER for text in texts)
    if len(texts) < 2 or not is_short or re.search(r"\d\d|://", line):
        return None
    columns = [Column(Remark(text), _kind_of(text)) for text in texts]
    kinds = [column.kind for column in columns]
    if is_in_a_table:  # "Module,A title,Done" is a row, so a second header must be clearer
        is_header = all(kinds) and not any(len(c.header.other_words) > 1 for c in columns)
    else:
        is_header = any(c.kind and len(c.header.other_words) <= 1 for c in columns) and (
            bool(cells) or (sum(map(bool, kinds)) > 1 and not set(kinds).isdisjoint(NAME_COLUMNS))
        )
    return (columns, delimiter) if is_header else None


def _kind_of(header: str) -> str:
    text = re.sub(r"\(.*\)|[_?]|(?<=[a-z])(?=[A-Z])", " ", header).lower() + "%" * ("%" in header)
    kinds = (kind for kind in known("columns") if pattern(kind, table="columns").search(text))
    kind, said = next(kinds, ""), Remark(text)
    if said.has("ahead", "stop", "negation", "rehearsal"):
        return "ignored"
    if kind == "score" and set(said.other_words) - set(known("columns")["score"]):
        return "ignored"  # such as "average score"
    is_a_mark = said.has("done", "passed", "ticks") and kind not in ("percent", "score", "ignored")
    return "finished" if is_a_mark else kind
