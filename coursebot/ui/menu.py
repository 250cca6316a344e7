"""Showing offers: as a menu with letters on a terminal, and elsewhere as commands."""

from collections.abc import Sequence

from coursebot.chat.events import Offered
from coursebot.chat.no_model.offer import Offer
from coursebot.ui.questions import LETTERS
from coursebot.ui.rows import show_row
from coursebot.ui.screen import Screen


def show_offers(screen: Screen, offered: Offered, *, after_text: bool) -> None:
    """Show the offers as a menu if a person can choose, and otherwise as commands."""
    out = screen.out
    if offered.was_declined:
        for offer in offered.offers:
            out.say(f"To do it later: {out.command(offer.command)}", "dim")
        return
    if after_text:
        out.say()
    if screen.is_interactive:
        show_menu(screen, "Do you want one of these? Type its letter.", offered.offers)
        if out.is_in_chat:
            out.say("An empty line shows all that you can do.", "dim")
        return
    out.say("You can do one of these:")
    for offer in offered.offers:
        out.say(offer.title, lead="- ")
        out.plain(f"  {out.command(offer.command)}")


def show_menu(screen: Screen, heading: str, offers: Sequence[Offer]) -> None:
    """Show the offers with letters, because a number means an item of the last list."""
    screen.out.say(heading, "bold")
    for letter, offer in zip(LETTERS, offers, strict=False):
        show_row(screen.out, [(letter, 1), (offer.title, None)])


def chosen(typed: str, offers: Sequence[Offer]) -> Offer | None:
    """Return the offer whose letter was typed, or None if the text is no such letter."""
    by_letter = dict(zip(LETTERS, offers, strict=False))
    return by_letter.get(typed.strip(" .)").lower())
