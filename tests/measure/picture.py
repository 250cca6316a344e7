"""The README's picture: `make picture`. A real run with no model, on the starter list."""

import contextlib
import io
import os
import sys
import tempfile
from pathlib import Path

from rich.console import Console
from rich.text import Text

from coursebot.cli.dispatch import run
from tests.support import ROOT, encoder_folder, users_own_settings

COLUMNS = 110
QUESTION = "Find me a good course for a beginner student to learn Azure."
MOST_ROWS = 16


class Terminal(io.StringIO):
    def isatty(self):
        return True


def main():
    for name in users_own_settings():
        del os.environ[name]
    console = Console(record=True, width=COLUMNS, file=io.StringIO())
    with tempfile.TemporaryDirectory() as home, contextlib.chdir(home):
        os.environ.update(COURSEBOT_HOME=home, COURSEBOT_ENCODER=str(encoder_folder()))
        os.environ.update(COLUMNS=str(COLUMNS), LINES="24", TERM="xterm-256color", PAGER="")
        os.environ["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
        with contextlib.redirect_stdout(Terminal()) as shown:
            assert run([QUESTION, "--offline"]) == 0
    rows = Text.from_ansi(shown.getvalue().rstrip()).split()
    console.print(Text(f'$ coursebot "{QUESTION}"', "bold green"))
    console.print(*rows[:MOST_ROWS], sep="\n")
    if len(rows) > MOST_ROWS:
        console.print("…")
    console.save_svg(ROOT / "docs" / "run.svg", title="coursebot", unique_id="run")


if __name__ == "__main__":
    main()
