"""The command that serves the tools to another assistant."""

from importlib import import_module
from importlib.util import find_spec

from typer import Context

from coursebot.cli import options
from coursebot.cli.terminal import Terminal
from coursebot.common.errors import ConfigError


def mcp(
    ctx: Context,
    locale: options.Locale = None,
    offline: options.Offline = False,
    as_json: options.AsJson = False,
) -> None:
    """Serve the tools to another assistant, by MCP on stdin and stdout."""
    terminal = Terminal(ctx, as_json, locale=locale)
    if not find_spec("mcp"):
        hint = (
            'Install coursebot[mcp]. In the coursebot folder, run: pip install ".[mcp]"\n'
            'With pipx: pipx inject coursebot "mcp>=2.4,<3"'
        )
        raise ConfigError("coursebot mcp needs the mcp extra, which is not installed.", hint=hint)
    import_module("coursebot.mcp_server").serve(terminal.settings, offline=offline)
