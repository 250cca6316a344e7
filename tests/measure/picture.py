"""The README's picture, from a real run on the starter list with no model: `make picture`."""

import contextlib
import io
import os
import tempfile

from rich.console import Console
from rich.text import Text

from coursebot.cli.dispatch import run
from tests.support import ROOT, users_own_settings

QUESTION = "Which module teaches Docker to a beginner?"
COLUMNS = 88


class Terminal(io.StringIO):
    def isatty(self):
        return True


def main():
    for name in users_own_settings():
        del os.environ[name]
    shown = Terminal()
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        os.environ.update(
            COURSEBOT_HOME=folder, COLUMNS=str(COLUMNS), LINES="24", TERM="xterm-256color"
        )
        with contextlib.redirect_stdout(shown):
            run(["--offline", QUESTION])
    console = Console(record=True, width=COLUMNS, file=io.StringIO())
    console.print(Text(f'$ coursebot --offline "{QUESTION}"', "bold"))
    console.print(Text.from_ansi(shown.getvalue().rstrip()))
    console.save_svg(ROOT / "docs" / "run.svg", title="coursebot", unique_id="run")


if __name__ == "__main__":
    main()
