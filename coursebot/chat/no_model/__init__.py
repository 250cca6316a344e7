"""A conversation with no model. A line is an example sentence, a search, or gets a menu."""
