"""Getting the encoder: its download, the time that an answer waits for it, and the one warning."""

import atexit
import contextlib
import json
import math
import threading
import time
from pathlib import Path
from typing import TYPE_CHECKING

from coursebot.catalog.cache import DAY, age_of
from coursebot.common.errors import ConfigError
from coursebot.common.files import expand_home, replace_file
from coursebot.common.notices import Notify, Warned
from coursebot.config.settings import Settings
from coursebot.config.trust import require_agreement_to_path
from coursebot.search.encoder import files
from coursebot.search.encoder.files import BadFile, NoEncoder
from coursebot.search.encoder.runtime import NoRuntime, check_runtime

if TYPE_CHECKING:  # these are slow to import, and most commands need neither
    from coursebot.search.encoder.download import Download
    from coursebot.search.encoder.vectors import Encoder

_ANSWER_SECONDS = 20
_DOWNLOAD_SHARE = 0.75  # of an answer's time. The rest is for starting up and searching.


def describe_failure(error: NoEncoder) -> str:
    return f"{error.message} Search goes by words alone. {error.hint}"


class EncoderLoader:
    """Gives the encoder, and downloads it if needed. Several threads may call it at once.

    All calls share one download and one deadline. After the deadline, `get` returns None at once,
    while the download goes on for as long as the program runs.

    Create it on the main thread, because it may ask whether a folder can be trusted.
    """

    def __init__(self, settings: Settings, notify: Notify, *, offline: bool = False) -> None:
        given = settings["COURSEBOT_ENCODER"]
        self.is_wanted = given.lower() != "none"
        self.folder = expand_home(given) if given else settings.cache_folder / "encoder"
        self._is_users_folder = bool(given)
        self._settings = settings
        self._notify = notify
        self._offline = offline
        self._download_mark = settings.cache_folder / "encoder.failed"
        self._runtime_mark = settings.cache_folder / "encoder.cannot-run"
        self._lock = threading.RLock()  # never held while waiting for the network
        self._encoder: Encoder | None = None
        self._failure: NoEncoder | None = None
        self._download: Download | None = None
        self._deadline = 0.0
        self._has_started = False
        self._has_warned = False
        self._refusal = _ask_about_folder(settings) if self.is_wanted else None
        self._may_load = self.is_wanted and not self._refusal
        if self._refusal:
            self._warn_once(self._refusal)

    @property
    def has_files(self) -> bool:
        """Say whether there is nothing to download. The files may still be damaged."""
        return self._is_users_folder or files.are_in(self.folder)

    def get(self) -> "Encoder | None":
        """Return the encoder in time for an answer. If there is none, one warning says why."""
        if not self._may_load:
            return None
        try:
            return self._load(self._notify)
        except NoEncoder as error:
            self._warn_once(error)
            return None

    def load_in_background(self) -> None:
        """Start to load or download the encoder while something else is awaited."""
        if self._may_load and not (self._encoder or self._has_started):
            self._has_started = True
            atexit.register(self._stop_loading)
            threading.Thread(target=self._load_quietly, daemon=True).start()

    def _load_quietly(self) -> None:
        with contextlib.suppress(NoEncoder):  # `get` reports it, if a search needs the encoder
            self._load(lambda notice: None)
        atexit.unregister(self._stop_loading)  # it would keep every encoder in memory

    def _stop_loading(self) -> None:
        """Wait for a load that has begun: onnxruntime aborts if Python ends while it starts."""
        with self._lock:
            self._failure = NoEncoder("The program has ended.", hint="")

    def get_patiently(self) -> "Encoder | None":
        """Try again even after a failure, and wait for the download as long as bytes arrive."""
        if not self._may_load:
            return None
        with self._lock:
            self._failure = None
            self._has_warned = False
            if self._download and self._download.has_ended:
                self._download = None
            _remove(self._download_mark)
        try:
            return self._load(self._notify, is_patient=True)
        except NoEncoder as error:
            self._warn_once(error)
            return None

    def check(self) -> bool:
        """Return False if it is not downloaded yet. Raise NoEncoder if it cannot be used."""
        if self._refusal:
            raise self._refusal
        check_runtime()
        if self.has_files:
            self._open()
            return True
        if failure := self._recent_download_failure():
            raise failure
        return False

    def _load(self, notify: Notify, *, is_patient: bool = False) -> "Encoder":
        with self._lock:
            if self._encoder:
                return self._encoder
            if self._failure:
                raise self._failure.with_traceback(None)
            if not self._download:
                try:
                    return self._open()
                except BadFile:
                    if self._is_users_folder:
                        raise
                self._download = self._start_download()
            download = self._download
            deadline = math.inf if is_patient else self._deadline
        try:
            download.wait(notify, deadline=deadline)
        except NoEncoder as error:
            self._remember_download_failure(error)
            raise
        _remove(self._download_mark)
        return self._open()

    def _open(self) -> "Encoder":
        """Load the files that are on disk. A failure that no download can mend is final."""
        with self._lock:
            if self._failure:
                raise self._failure.with_traceback(None)
            try:
                check_runtime()
                from coursebot.search.encoder.model import model_in
                from coursebot.search.encoder.vectors import Encoder

                if not self._encoder:
                    self._encoder = Encoder(model_in(self.folder), self._settings.cache_folder)
            except NoEncoder as error:
                if isinstance(error, NoRuntime) or self._is_users_folder or self._download:
                    self._failure = error
                raise
            _remove(self._runtime_mark)
            return self._encoder

    def _start_download(self) -> "Download":
        from coursebot.search.encoder.download import Download

        if self._offline:
            message = "The sentence encoder has not been downloaded."
            raise NoEncoder(message, hint="Run coursebot sync online.")
        if failure := self._recent_download_failure():
            raise failure
        timeout = self._settings.timeout
        self._deadline = time.monotonic() + _DOWNLOAD_SHARE * min(timeout, _ANSWER_SECONDS)
        return Download(self.folder, stall_seconds=timeout)

    def _remember_download_failure(self, error: NoEncoder) -> None:
        from coursebot.search.encoder.download import hub_host

        mark = {"hub": hub_host(), "message": error.message, "hint": error.hint}
        _write(self._download_mark, json.dumps(mark))

    def _recent_download_failure(self) -> NoEncoder | None:
        """Return the last day's failure, unless HF_ENDPOINT has named another hub since."""
        from coursebot.search.encoder.download import hub_host

        if age_of(self._download_mark) < DAY:
            with contextlib.suppress(ValueError, KeyError, TypeError):  # a damaged mark is none
                mark = json.loads(_read(self._download_mark))
                if mark["hub"] == hub_host():
                    return NoEncoder(str(mark["message"]), hint=str(mark["hint"]))
        return None

    def _warn_once(self, error: NoEncoder) -> None:
        """Warn once in a run. That this machine cannot run the encoder is said once in all."""
        with self._lock:
            if self._has_warned:
                return
            self._has_warned = True
        if isinstance(error, NoRuntime):
            if _read(self._runtime_mark) == error.message:
                return
            _write(self._runtime_mark, error.message)
        self._notify(Warned(describe_failure(error)))


def _ask_about_folder(settings: Settings) -> NoEncoder | None:
    """Return why the folder in COURSEBOT_ENCODER may not be read, or None if it may."""
    try:
        require_agreement_to_path(settings, "COURSEBOT_ENCODER")
    except ConfigError as error:
        return NoEncoder(error.message, hint=error.hint)
    return None


# A mark that cannot be read or written costs only another attempt or another warning.
def _read(mark: Path) -> str:
    try:
        return mark.read_text("utf-8", "replace")
    except OSError:
        return ""


def _write(mark: Path, text: str) -> None:
    with contextlib.suppress(OSError):
        mark.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        replace_file(mark, text.encode())


def _remove(mark: Path) -> None:
    with contextlib.suppress(OSError):
        mark.unlink()
