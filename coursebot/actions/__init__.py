"""Everything that coursebot can do, with one typed class for each action.

The shell, slash commands, a model, the menu, Python and MCP all construct these classes.
"""
