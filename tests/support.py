"""What the tests and the measurements share."""

import contextlib
import json
import os
import sys
from functools import cache
from pathlib import Path

from filelock import FileLock

from coursebot.meaning import files

ROOT = Path(__file__).parent.parent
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


def read_lines(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


@cache
def encoder_folder():
    """The sentence encoder, which is downloaded once. None if it cannot be had."""
    folder = ROOT / ".cache" / "encoder"
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_suffix(".lock")), contextlib.suppress(files.NoEncoder):
        if not files.are_sound(folder):
            files.download(folder, 300, lambda _: None)
        return folder
    return None
