"""The commands: each reads options, calls the package and renders."""
