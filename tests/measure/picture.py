"""The README's picture: `make picture`. Real runs with no model, on the starter list.

Microsoft's study guides may not be shipped, so a stand-in serves a made-up one.
"""

import contextlib
import io
import os
import shlex
import tempfile

from rich.console import Console
from rich.text import Text

from coursebot.cli.dispatch import run
from tests import madeup
from tests.standins.learn import LearnServer
from tests.support import ROOT, users_own_settings

COLUMNS = 96
COMMANDS = (
    '"Which module teaches Git to a beginner?"',
    'plan GH-900 --deadline "in four weeks" --days weekdays --save',
    "ready",
)
AREAS = {
    "Version control (55–60%)": {"Work with Git": ["Describe Git", "Track changes with Git"]},
    "Working together (40–45%)": {"Work with GitHub": ["Describe GitHub repositories"]},
}


class Terminal(io.StringIO):
    def isatty(self):
        return True


def main():
    for name in users_own_settings():
        del os.environ[name]
    console = Console(record=True, width=COLUMNS, file=io.StringIO())
    with tempfile.TemporaryDirectory() as home, contextlib.chdir(home), LearnServer({}) as learn:
        learn.retired = True  # so the starter list answers
        learn.guides["GH-900"] = f"# Exam GH-900\n\n## Skills measured\n\n{madeup.skills(AREAS)}"
        os.environ.update(COURSEBOT_HOME=home, COURSEBOT_CATALOG_URL=learn.catalog_url)
        os.environ.update(COLUMNS=str(COLUMNS), LINES="24", TERM="xterm-256color", PAGER="")
        for command in COMMANDS:
            with contextlib.redirect_stdout(Terminal()) as shown:
                run(shlex.split(command))
            console.print(Text(f"$ coursebot {command}", "bold green"))
            console.print(Text.from_ansi(shown.getvalue().rstrip()), end="\n\n")
    console.save_svg(ROOT / "docs" / "run.svg", title="coursebot", unique_id="run")


if __name__ == "__main__":
    main()
