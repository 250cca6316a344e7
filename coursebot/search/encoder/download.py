"""Starting and watching the process that downloads the encoder.

The hub's client has process-wide settings, and a download by it cannot be stopped. In a process of
its own, it changes nothing in the program that imports us, and it ends when that program ends.
"""

import atexit
import contextlib
import json
import os
import subprocess
import sys
import threading
import time
from dataclasses import dataclass
from pathlib import Path

from coursebot.common.notices import Notify, Working
from coursebot.search.encoder.files import TOTAL_SIZE, NoEncoder

WAYS_ROUND = (
    "Set HF_ENDPOINT to a mirror of the hub, or COURSEBOT_ENCODER to a folder with the encoder."
)
TRY_AGAIN = f"Run coursebot sync to try again. {WAYS_ROUND}"
REPORT_SECONDS = 0.1
_HUB_SWITCHES = {
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "HF_HUB_DISABLE_PROGRESS_BARS": "1",
    "HF_HUB_DISABLE_XET": "1",  # Xet would not use our proxy and certificates
    "HF_HUB_USER_AGENT_ORIGIN": "",
}


@dataclass
class Report:
    """The state of a download. The process prints it again and again, as a line of JSON."""

    host: str  # of the latest request
    received: int = 0
    is_complete: bool = False
    failure: str = ""
    hint: str = TRY_AGAIN


def hub_host() -> str:
    """Return the host and port that a download starts from."""
    endpoint = os.environ.get("HF_ENDPOINT") or "huggingface.co"
    return endpoint.split("://")[-1].split("/")[0].rpartition("@")[2]


class Download:
    """One running download. Any number of threads may wait for it."""

    def __init__(self, folder: Path, *, stall_seconds: float) -> None:
        self._report = Report(hub_host())
        self._has_ended = threading.Event()
        module = "coursebot.search.encoder.hub_client"
        try:
            self._process = subprocess.Popen(
                # -P keeps the working directory's files from being imported.
                [sys.executable or "", "-P", "-m", module, str(folder), str(stall_seconds)],
                env=os.environ | _HUB_SWITCHES | {"PYTHONPATH": _import_path()},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                # These keep a Ctrl-C that cancels one turn away from the download.
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
        except OSError as error:
            raise _failed(f"Python cannot be started: {error.strerror}", TRY_AGAIN) from None
        atexit.register(self._process.kill)
        threading.Thread(target=self._read_reports, daemon=True).start()

    @property
    def has_ended(self) -> bool:
        return self._has_ended.is_set()

    def wait(self, notify: Notify, *, deadline: float) -> None:
        """Show progress until the files are there, or raise NoEncoder.

        `deadline` is a time of `time.monotonic`. The download itself goes on after it.
        """
        if not self.has_ended and time.monotonic() < deadline:
            try:
                while time.monotonic() < deadline and not self._has_ended.wait(REPORT_SECONDS):
                    label = "Downloading the sentence encoder"
                    notify(Working(label, self._report.received, TOTAL_SIZE))
            finally:
                notify(Working(None))
        has_ended = self.has_ended  # read it first, so that the report is not older than it
        report = self._report
        if report.is_complete:
            return
        if report.failure:
            raise _failed(report.failure, report.hint)
        if has_ended:
            cause = f"the download from {report.host} ended with code {self._process.returncode}"
            raise _failed(cause, TRY_AGAIN)
        raise NoEncoder(
            f"The sentence encoder did not arrive from {report.host} in time "
            f"({report.received / 1e6:.1f} of {TOTAL_SIZE / 1e6:.1f} MB).",
            hint=f"On a slow line, run coursebot sync, which waits for it. {WAYS_ROUND}",
        )

    def _read_reports(self) -> None:
        assert self._process.stdout
        with self._process:
            for line in self._process.stdout:
                with contextlib.suppress(ValueError, TypeError):  # a library may print too
                    self._report = Report(**json.loads(line))
        atexit.unregister(self._process.kill)
        self._has_ended.set()


def _failed(cause: str, hint: str) -> NoEncoder:
    message = f"The sentence encoder could not be downloaded: {cause.rstrip('.')}."
    return NoEncoder(message, hint=hint)


def _import_path() -> str:
    """List the folders that this process imports from, except for the working directory."""
    working_directory = Path().resolve()
    folders = [Path(entry).resolve() for entry in sys.path]
    folders = [folder for folder in folders if folder != working_directory]
    package_parent = Path(__file__).parents[2]
    return os.pathsep.join(map(str, [*folders, package_parent]))
