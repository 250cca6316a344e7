"""Answering with no model: a line is a search, unless it is clearly something else."""
