"""The parts that all results are printed with. Links stand under their rows, whole."""

from collections.abc import Sequence
from datetime import date

from coursebot.catalog.items import Item, Ticked
from coursebot.catalog.records import Course
from coursebot.common.text import clean, duration
from coursebot.ui.screen import Stream, hyperlink

TICK = "✓"
_ROOM_FOR_A_DAY = 72  # columns


def bar(share: float, width: int) -> str:
    """Return a progress bar of `width` characters, for a share between 0 and 1."""
    return ("█" * int(share * width)).ljust(width, "░")


def show_item(
    out: Stream,
    mark: str,
    item: Item | Course,
    *,
    on_one_line: bool = False,
    day: date | None = None,
) -> None:
    """Show an item's mark, title and time. Its link goes below, unless `on_one_line` is set."""
    tick = f"{TICK} " if isinstance(item, Ticked) and item.done else ""
    ours = " (our choice)" if isinstance(item, Item) and item.our_choice_for else ""
    cells = [
        (mark, max(len(mark), 2)),
        (tick + item.title + ours, None),
        (duration(item.minutes), 11),
    ]
    if day and not (out.is_terminal and out.width < _ROOM_FOR_A_DAY):
        cells.append((f"by {day:%a %d %b}", 13))
    show_row(out, cells, url=item.url, wraps=not on_one_line)
    if not on_one_line:
        out.link(item.url, indent=4)


def rows_needed(out: Stream, notes: Sequence[str]) -> int:
    """Estimate how many rows of the screen these notes take."""
    return sum((len(note) + 20) // (out.width - 6) + 1 for note in notes)


def show_row(
    out: Stream,
    cells: Sequence[tuple[str, int | None]],
    *,
    style: str = "",
    url: str = "",
    wraps: bool = True,
) -> None:
    """Show one row of (text, width) cells. A cell with no width takes the room that is left.

    Each row is a table of its own, so that a link can stand between two of them.
    """
    if not out.is_terminal:
        out.plain("  ".join(text for text, _ in cells))
        return
    from rich.table import Table
    from rich.text import Text

    table = Table.grid(padding=(0, 2), expand=True)
    for _, width in cells:
        table.add_column(
            width=width,
            ratio=None if width else 1,
            overflow="fold" if wraps else "ellipsis",
            no_wrap=not wraps,
        )
    styled_cells = []
    for text, width in cells:
        if url and not width:
            styled_cells.append(hyperlink(text, url, "bold"))
        else:
            styled_cells.append(Text(clean(text), style))
    table.add_row(*styled_cells)
    out.show(table, width=out.width)


def show_notes(out: Stream, notes: Sequence[str], *, gap: bool = True) -> None:
    """Show the notes that have not been said yet. With `gap`, an empty line comes first."""
    new_notes = [note for note in notes if out.is_new(note)]
    if new_notes and gap:
        out.say()
    for note in new_notes:
        out.say(note, "yellow", lead="Note: ")


def say_how_to_see_all(out: Stream, hidden: int) -> None:
    # In a shell, only the answer to a question is cut short, and only a question takes --full.
    how = "/list shows all." if out.is_in_chat else "Ask again with --full to see all."
    out.say(f"... and {hidden} more. {how}", "dim")
