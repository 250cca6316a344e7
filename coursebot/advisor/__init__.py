"""The course finder: the session, its tools and the prompt."""
