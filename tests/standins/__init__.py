"""Loopback servers that accept and refuse what the real services are documented to."""
