"""Showing long text in the user's pager."""

import contextlib
import os
import shlex


def page(text: str) -> bool:
    """False if there is no pager, so that the caller prints the text."""
    import subprocess

    # For less: quit if the text fits, show colours and links, and leave the text on the screen.
    environment = {"LESS": "FRX", **os.environ}
    try:
        if not (command := shlex.split(os.environ.get("PAGER", "less -R"), posix=os.name != "nt")):
            return False
        pager = subprocess.Popen(command, stdin=subprocess.PIPE, env=environment)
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
