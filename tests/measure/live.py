"""A short check against the services that your own settings name: `make live`. It costs tokens."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import httpx

from coursebot.config.settings import Settings
from tests.support import COMMAND, LESSON_QUESTION


def coursebot(*args, environment=None):
    command = [*COMMAND, *args, "--json"]
    done = subprocess.run(command, stdout=subprocess.PIPE, env=environment, check=False)
    return json.loads(done.stdout or "{}")


def round_trip(api):
    with tempfile.TemporaryDirectory() as folder:
        trace = Path(folder, "trace.jsonl")
        coursebot("ask", "--api", api, "--trace-file", trace, LESSON_QUESTION)
        last = json.loads(trace.read_text("utf-8").splitlines()[-1]) if trace.exists() else {}
    return {check["result"] for check in last.get("checks", [])} == {"pass"}


def first_link_opens():
    url = coursebot("search", "Azure")["courses"][0]["url"]
    try:
        return httpx.get(url, follow_redirects=True, timeout=30).is_success
    except httpx.HTTPError:
        return False


def a_unit_is_read():
    """This uses a data folder of its own, so that your place in a module stays as it is."""
    with tempfile.TemporaryDirectory() as folder:
        environment = os.environ | {"COURSEBOT_HOME": folder}
        found = coursebot("search", "Azure", "--kind", "module", environment=environment)
        uid = found["courses"][0]["uid"]
        return bool(coursebot("read", uid, "--unit", "2", environment=environment).get("text"))


def main():
    if os.environ.get("CI"):
        sys.exit("This check uses real services, so it never runs in CI.")
    if Settings().provider == "none":
        sys.exit("This check needs a model. Copy .env.copy to .env and fill it in.")
    checks = {
        "The catalog downloads": lambda: "records" in coursebot("sync"),
        "A result's link opens": first_link_opens,
        "A study guide is read": lambda: bool(
            coursebot("ready", "AZ-104", "--refresh").get("areas")
        ),
        "A module lists its units, and one is read": a_unit_is_read,
        "The five checks pass on Responses": lambda: round_trip("responses"),
        "The five checks pass on Chat Completions": lambda: round_trip("chat"),
        "Extraction gives a number": lambda: (
            coursebot("profile", "extract", "Kim has a 3.5 GPA.").get("gpa") == 3.5
        ),
    }
    passed = []
    for name, check in checks.items():
        passed.append(check())
        print("ok  " if passed[-1] else "FAIL", name, flush=True)
    sys.exit(not all(passed))


if __name__ == "__main__":
    main()
