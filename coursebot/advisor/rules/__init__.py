"""Rules that take the place of the model when none is set up."""
