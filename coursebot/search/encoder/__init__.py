"""The sentence encoder: its download, running it, and the cache of its vectors."""
