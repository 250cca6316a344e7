"""The keys that wait on the terminal."""

import contextlib
import sys


def discard_typed_keys() -> None:
    """Forget what has been typed but not yet read, so that it cannot answer a later question."""
    if not sys.stdin.isatty():
        return
    if sys.platform == "win32":
        import msvcrt

        while msvcrt.kbhit():
            msvcrt.getwch()
    else:
        import termios

        with contextlib.suppress(OSError, termios.error):  # the terminal has gone
            termios.tcflush(sys.stdin.fileno(), termios.TCIFLUSH)
