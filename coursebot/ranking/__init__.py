"""Turning a search call into ranked results."""
