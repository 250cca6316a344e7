"""The command's entry point. It changes process-wide settings that a library must not."""

import gc
import io
import os
import sys

from coursebot.common.memory import low_memory_limit


def main() -> None:
    """Run the command that the arguments name, and exit with its code."""
    gc.disable()  # One command leaves little garbage. The REPL and the MCP server collect theirs.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "true")  # Looking for them takes time.
    sys.stdin = sys.stdin or io.StringIO()
    _use_utf_8()
    if low_memory_limit():
        # numpy's OpenBLAS reserves memory for each core, and ends the process if it gets none.
        os.environ["OPENBLAS_NUM_THREADS"] = "1"
    try:
        # Imported here, so that Ctrl-C during start-up gives no traceback.
        from coursebot.cli.dispatch import run

        code = run(sys.argv[1:])
        sys.stdout.flush()
    except KeyboardInterrupt:
        code = 130
    except OSError:  # The output cannot be written, and Python would fail on it again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        code = 1
    finally:
        gc.freeze()  # This avoids a last scan for garbage at exit.
    sys.exit(code)


def _use_utf_8() -> None:
    """Set the standard streams to UTF-8. Windows gives a redirected stream cp1252."""
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            encoding = "utf-8-sig" if stream is sys.stdin else "utf-8"
            stream.reconfigure(encoding=encoding, errors="replace")


if __name__ == "__main__":
    main()
