"""Talking to a model: the two wire formats, and what to do when a request fails."""
