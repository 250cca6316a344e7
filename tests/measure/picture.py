"""The README's picture: `make picture`. Real runs with no model, on the starter list."""

import contextlib
import io
import os
import shlex
import sys
import tempfile
from datetime import UTC, datetime, timedelta
from pathlib import Path

import time_machine
from rich.console import Console
from rich.text import Text

from coursebot.cli.dispatch import run
from tests.support import ROOT, encoder_folder, users_own_settings

COLUMNS = 96
FIRST_DAY = datetime(2027, 1, 4, 12, tzinfo=UTC)  # a Monday
COMMANDS = (  # each with its day
    (0, 'careers --coding some --like "looking after servers"'),
    (0, 'plan AZ-104 --deadline "in eight weeks" --days mon=2,tue=1,sat=4 --save'),
    (0, "status"),
    (56, "done AZ-104"),
)
LONGEST = 9  # rows of one command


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
        for day, command in COMMANDS:
            with (
                time_machine.travel(FIRST_DAY + timedelta(day)),
                contextlib.redirect_stdout(Terminal()) as shown,
            ):
                assert run([*shlex.split(command), "--offline"]) == 0
            rows = Text.from_ansi(shown.getvalue().rstrip()).split()
            console.print(Text(f"$ coursebot {command}", "bold green"))
            console.print(*rows[:LONGEST], *["…"] * (len(rows) > LONGEST), "", sep="\n")
    console.save_svg(ROOT / "docs" / "run.svg", title="coursebot", unique_id="run")


if __name__ == "__main__":
    main()
