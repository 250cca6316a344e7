"""The command's entry point: the only place that changes settings of the whole process."""

import gc
import io
import os
import sys


def main() -> None:
    # A run is short and makes little garbage, yet the collector would scan all that imports
    # create again and again, and once more at exit. The REPL turns it back on.
    gc.disable()
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")  # spares a scan of every package
    sys.stdin = sys.stdin or io.StringIO()
    for stream, encoding in (
        (sys.stdin, "utf-8-sig"),
        (sys.stdout, "utf-8"),
        (sys.stderr, "utf-8"),
    ):
        if isinstance(stream, io.TextIOWrapper):  # Windows gives a redirected one cp1252
            stream.reconfigure(encoding=encoding, errors="replace")
    try:
        from coursebot.cli.dispatch import run

        code = run(sys.argv[1:])
        sys.stdout.flush()
    except KeyboardInterrupt:
        code = 130
    except OSError:  # stdout is full, and Python would fail on it again at exit
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        code = 1
    finally:
        gc.freeze()
    sys.exit(code)


if __name__ == "__main__":
    main()
