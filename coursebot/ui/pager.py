"""Showing long text in the user's pager."""

import contextlib
import os
import shlex


def page(text: str) -> bool:
    """Show the text in the pager. Return False if there is none, so that the caller prints it."""
    import subprocess

    # For less: quit if the text fits, show colours and links, and leave the text on the screen.
    options = os.environ.get("LESS", "FRX")
    environment = {**os.environ, "LESS": f"{options} -PsSpace for more, q to leave"}
    command = os.environ.get("PAGER", "less -R").strip()
    try:
        if not command:
            return False
        # Windows takes a whole command line, with its quotes.
        arguments = command if os.name == "nt" else shlex.split(command)
        pager = subprocess.Popen(arguments, stdin=subprocess.PIPE, env=environment)
    except (OSError, ValueError):
        return False
    with contextlib.suppress(KeyboardInterrupt):  # in a pager, Ctrl-C belongs to the pager
        pager.communicate(text.encode())
    with contextlib.suppress(OSError):
        assert pager.stdin
        pager.stdin.close()
    while pager.returncode is None:
        with contextlib.suppress(KeyboardInterrupt):
            pager.wait()
    return True
