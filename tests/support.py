"""What the tests and the measurements share."""

import json
import math
import os
import subprocess
import sys
from functools import cache
from pathlib import Path

from coursebot.search.encoder import files
from coursebot.search.encoder.download import Download
from coursebot.search.encoder.runtime import check_runtime

ROOT = Path(__file__).parent.parent
FIXTURES = ROOT / "tests" / "fixtures"
SHARED = ROOT.parent / "shared"
REAL_REPLY = SHARED / "data" / "catalog-en-us.json"
SAMPLE_2026 = SHARED / "data" / "catalog-2026.json"
QUESTIONS = SHARED / "eval" / "questions.jsonl"
LESSON_QUESTION = "Find me a good course for a beginner student to learn Azure."
COMMAND = [sys.executable, "-m", "coursebot"]


def users_own_settings():
    """The variables that would let a run reach the user's services, or change its output."""
    prefixes = (
        "OPENAI_",
        "AZURE_",
        "COURSEBOT_",
        "XDG_",
        "FORCE_COLOR",
        "NO_COLOR",
        "TTY_",
        "COLUMNS",
        "LINES",
        "PAGER",
        "BROWSER",
        "SSL_CERT_",
    )
    return [
        n
        for n in os.environ
        if n.startswith(prefixes) or n.lower().endswith(("_proxy", "_ca_bundle"))
    ]


def clean_environment(**settings):
    theirs = users_own_settings()
    return {name: value for name, value in os.environ.items() if name not in theirs} | settings


def in_a_process(*args, command=COMMAND):
    """Run a command that must succeed. It returns only when the output's pipes are closed."""
    done = subprocess.run([*command, *args], capture_output=True, encoding="utf-8", timeout=120)
    assert done.returncode == 0, done.stderr
    return done


def read_lines(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


@cache
def encoder_folder():
    """The sentence encoder, which is downloaded once. None if it cannot be had."""
    folder = ROOT / ".cache" / "encoder"
    try:
        check_runtime()
        if not files.are_sound(folder):
            Download(folder, stall_seconds=300).wait(lambda _: None, deadline=math.inf)
    except files.NoEncoder:
        return None
    return folder
