"""Drawing a lesson's Markdown. Rich's own Markdown would pad and wrap code, and drop <text>."""

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode
from rich import box
from rich.style import Style
from rich.table import Table
from rich.text import Text

from coursebot.common.text import clean
from coursebot.ui.screen import Stream

_STYLES = {"strong": "bold", "em": "italic", "s": "strike", "code_inline": "cyan"}
_NARROWEST_COLUMN = 14


class LessonText:
    """Draws a lesson. A link's label stays in its sentence, and its address goes below."""

    def __init__(self, out: Stream) -> None:
        self._out = out
        self._links: list[str] = []  # those of the block that is being drawn

    def draw(self, markdown: str) -> None:
        parser = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
        for block in SyntaxTreeNode(parser.parse(markdown)).children:
            self._out.say()
            self._block(block, lead="")

    def _block(self, node: SyntaxTreeNode, lead: str) -> None:
        """Draw a block. `lead` stands before its first line, and sets the indent of the others."""
        match node.type:
            case "heading":
                self._out.say(self._inline(node, Style(bold=True, color="cyan")), lead=lead)
            case "paragraph":
                self._out.say(self._inline(node, Style()), lead=lead)
            case "fence" | "code_block":
                self._code(node.content, lead)
            case "bullet_list" | "ordered_list":
                self._list(node, lead)
            case "blockquote":
                self._blocks(node.children, f"{lead}> ")
            case "table":
                self._table(node)
            case "hr":
                self._out.say("─" * (self._out.width // 2), "dim")
        for url in dict.fromkeys(self._links):
            self._out.link(url, indent=len(lead))
        self._links = []

    def _blocks(self, nodes: list[SyntaxTreeNode], lead: str) -> None:
        for node in nodes:
            self._block(node, lead)
            lead = " " * len(lead)

    def _list(self, node: SyntaxTreeNode, lead: str) -> None:
        # After an image, Learn goes on with a new list that starts at the next step's number.
        first_number = int(node.attrs.get("start", 1))
        for number, item in enumerate(node.children, first_number):
            mark = f"{number}. " if node.type == "ordered_list" else "• "
            self._blocks(item.children, lead + mark)
            lead = " " * len(lead)

    def _code(self, code: str, lead: str) -> None:
        """Draw code with no indent, frame or line break of ours, so that it can be copied."""
        if lead:
            self._out.say(lead.rstrip(), "dim")
        for line in clean(code).rstrip("\n").split("\n"):
            self._out.show(Text(line, "cyan"), soft_wrap=True)
        if lead:
            self._out.say()

    def _table(self, node: SyntaxTreeNode) -> None:
        rows = []
        for section in node.children:
            for row in section.children:
                rows.append([self._inline(cell, Style()) for cell in row.children])
        header, *body = rows
        if len(header) * _NARROWEST_COLUMN > self._out.width and body:
            self._table_as_list(header, body)
            return
        table = Table(box=box.HORIZONTALS, show_lines=True, pad_edge=False, border_style="dim")
        for heading in header:
            table.add_column(heading, overflow="fold")
        for cells in body:
            table.add_row(*cells)
        self._out.show(table, width=self._out.width)

    def _table_as_list(self, header: list[Text], body: list[list[Text]]) -> None:
        """Draw each cell on its own line with its column's name, for a narrow screen."""
        for cells in body:
            lead = "• "
            for heading, cell in zip(header, cells, strict=False):
                name = f"{heading.plain}: " if heading.plain else ""
                self._out.say(Text.assemble((name, "bold"), cell), lead=lead)
                lead = "  "

    def _inline(self, node: SyntaxTreeNode, style: Style) -> Text:
        """Return a node's text. It is cleaned here, because an entity can hide a control code."""
        style += Style.parse(_STYLES.get(node.type, "none"))
        if node.type == "link" and str(node.attrs["href"]).startswith(("https://", "http://")):
            self._links.append(str(node.attrs["href"]))
            style += Style(underline=True)
        match node.type:
            case "text":
                return Text(clean(node.content.replace("<br>", "\n")), style)
            case "code_inline":
                return Text(clean(node.content), style)
            case "softbreak":
                return Text(" ")
            case "hardbreak":
                return Text("\n")
        return Text.assemble(*(self._inline(child, style) for child in node.children))
