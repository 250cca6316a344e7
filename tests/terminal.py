"""Running the command in a real pseudo-terminal."""

import os
import re

import pexpect

from tests.support import COMMAND


def spawn(*args, columns=80, rows=40, **settings):
    environment = os.environ | {"TERM": "xterm-256color", "PROMPT_TOOLKIT_NO_CPR": "1"} | settings
    options = {
        "encoding": "utf-8",
        "timeout": 30,
        "dimensions": (rows, columns),
        "env": environment,
    }
    return pexpect.spawn(COMMAND[0], [*COMMAND[1:], *args], **options)


def enter(child, line):
    child.expect_exact("\x1b[?2004h")  # the prompt is ready
    child.send(line + "\r")


def visible(child):
    """The lines that stay on the screen: the status line goes up one line and erases itself."""
    text = re.sub(r"[^\n]*\n[^\n]*?\x1b\[1A\x1b\[2K", "", child.read())
    text = re.sub(r"\x1b\[[0-?]*[ -/]*[@-~]|\x1b\].*?\x1b\\", "", text)
    return [line.rpartition("\r")[2] for line in text.rstrip().split("\r\n")]


def rows_of(child):
    columns = child.getwinsize()[1]
    return [
        line[at : at + columns]
        for line in visible(child)
        for at in range(0, len(line) or 1, columns)
    ]


def reply_to(child, question, line):
    child.expect(question)
    child.send(line + "\r")
