"""The one search that questions, commands, plans, MCP and Python share."""

from collections.abc import Callable

from coursebot.catalog.store import CatalogStore
from coursebot.search.encoder.loader import EncoderLoader
from coursebot.search.query import Search
from coursebot.search.results import SearchOutcome

Find = Callable[[Search], SearchOutcome]


class Searcher:
    """Joins the catalog and the encoder. Neither is loaded before the first search."""

    def __init__(self, catalog: CatalogStore, encoders: EncoderLoader) -> None:
        self._catalog = catalog
        self._encoders = encoders

    def find(self, search: Search) -> SearchOutcome:
        self._encoders.load_in_background()  # while the catalog is opened, or downloaded
        index = self._catalog.index()
        encoder = self._encoders.get()
        from coursebot.search.find import find  # numpy is slow to import

        return find(search, index, encoder)
