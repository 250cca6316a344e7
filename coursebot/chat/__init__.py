"""A conversation: the general loop with coursebot's actions, with a model or without one."""
