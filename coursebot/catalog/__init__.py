"""The Learn catalog: its sources, its records and the local index."""
