"""Getting the encoder and the vectors ready. Without them, search goes on by words."""

import atexit
import contextlib
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING

from coursebot.catalog.cache import DAY, age_of
from coursebot.catalog.index import Index
from coursebot.common.files import expand_home, replace_file
from coursebot.common.notices import Notify, Warned, Working
from coursebot.config.settings import Settings
from coursebot.meaning import files
from coursebot.meaning.files import NoEncoder

if TYPE_CHECKING:  # numpy and onnxruntime take a third of a second to import
    from coursebot.meaning.encoder import Encoder
    from coursebot.meaning.space import Space
    from coursebot.meaning.vectors import VectorCache

_VECTORS = "vectors-1.sqlite"  # give it a new number when the encoder or a recipe changes
_SECONDS_FOR_A_BATCH = 3
_A_FEW_CHANGES = 0.25  # of the records


class MeaningStore:
    def __init__(self, settings: Settings, notify: Notify, *, offline: bool = False) -> None:
        given = settings["COURSEBOT_ENCODER"]
        self.is_wanted = given.lower() != "none"
        self.folder = expand_home(given) if given else settings.cache_folder / "encoder"
        self._settings, self._notify, self._offline = settings, notify, offline
        self._is_ours = not given
        self._vectors_path = settings.cache_folder / _VECTORS
        self._failure_mark = settings.cache_folder / "encoder.failed"
        self._encoder: Encoder | None = None
        self._vectors: VectorCache | None = None
        self._space: tuple[Index, Space] | None = None
        self._behind: Index | None = None  # it has a few records without a vector
        self._has_failed = False
        self._loading, self._must_stop = threading.RLock(), threading.Event()
        self._thread: threading.Thread | None = None

    def if_ready(self, index: Index) -> "Space | None":
        """It downloads nothing and encodes no record, so nobody waits for that."""
        if self._space and self._space[0] is index:
            return self._space[1]
        if not (self._may_be_ready and (encoder := self.encoder())):
            return None
        from coursebot.meaning.space import Space

        if missing := self.missing(index):
            has_few = len(missing) <= _A_FEW_CHANGES * len(index.briefs) and not self._is_busy
            self._behind = index if has_few else None
            return None
        self._space = index, Space(index, encoder, self._cache())
        return self._space[1]

    def prepare(self, index: Index, *, insist: bool = False) -> None:
        """Download and encode what is missing. `insist` tries even after a recent failure."""
        self._has_failed &= not insist
        if encoder := self.encoder(may_download=True, insist=insist):
            self._encode(index, encoder, self._notify)

    def catch_up(self, refreshed: Index | None) -> None:
        """Encode the few records that a refresh has changed. Call it after the answer is out."""
        if refreshed:
            self.if_ready(refreshed)
        if self._behind and self._encoder:
            index, self._behind = self._behind, None
            self._encode(index, self._encoder, self._notify)

    def load_in_background(self) -> None:
        """While we wait for a model."""
        if self._may_be_ready and not (self._encoder or self._thread):
            self._start(self._load_all)

    def prepare_in_background(self, index: Index) -> None:
        """Between the turns of a conversation. `doctor` reports a failure."""
        if self.is_wanted and not (self._is_busy or self._has_failed or self._space):
            self._start(lambda: self._encode(index, self._load(True, False, _ignore), _ignore))

    def encoder(self, *, may_download: bool = False, insist: bool = False) -> "Encoder | None":
        """If it cannot be had, one line says why."""
        if self.is_wanted and not self._has_failed and (may_download or self._has_files):
            try:
                return self._load(may_download, insist, self._notify)
            except NoEncoder as error:
                self._has_failed = True
                self._notify(Warned(f"{error.message} Search goes by words alone. {error.hint}"))
        return None

    def check(self) -> bool:
        """False if it has not been downloaded yet. Raises NoEncoder if it cannot be used."""
        if not self._has_files:
            self._refuse_after_a_failure()
            return False
        return bool(self._opened())

    def missing(self, index: Index) -> list[str]:
        from coursebot.meaning.space import keys_for

        return self._cache().missing(keys_for(index))

    @property
    def _is_busy(self) -> bool:
        return bool(self._thread and self._thread.is_alive())

    @property
    def _has_files(self) -> bool:
        return not self._is_ours or files.are_in(self.folder)

    @property
    def _may_be_ready(self) -> bool:
        has_vectors = self._vectors is not None or self._vectors_path.exists()
        return self.is_wanted and not self._has_failed and has_vectors and self._has_files

    def _cache(self) -> "VectorCache":
        with self._loading:
            from coursebot.meaning.vectors import VectorCache

            self._vectors = self._vectors or VectorCache(self._vectors_path)
            return self._vectors

    def _load(self, may_download: bool, insist: bool, notify: Notify) -> "Encoder":
        try:
            return self._opened()
        except NoEncoder:
            if not (may_download and self._is_ours) or files.are_sound(self.folder):
                raise
        self._download(insist, notify)
        return self._opened()

    def _opened(self) -> "Encoder":
        with self._loading:
            try:
                from coursebot.meaning.encoder import encoder_in
            except ImportError as error:
                message = f"The sentence encoder cannot run here: {error}."
                raise NoEncoder(message, hint="Install numpy.") from None
            self._encoder = self._encoder or encoder_in(self.folder)
            return self._encoder

    def _load_all(self) -> None:
        with self._loading:
            self._opened()
            from coursebot.meaning.space import our_keys

            self._cache().missing(our_keys())  # this reads the file

    def _download(self, insist: bool, notify: Notify) -> None:
        if self._offline:
            message = "The sentence encoder has not been downloaded."
            raise NoEncoder(message, hint="Run coursebot sync online.")
        if not insist:
            self._refuse_after_a_failure()
        try:
            files.download(self.folder, self._settings.timeout, notify)
            self._failure_mark.unlink(missing_ok=True)
        except NoEncoder as error:
            with contextlib.suppress(OSError):
                self._failure_mark.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                replace_file(self._failure_mark, error.message.encode())
            raise

    def _refuse_after_a_failure(self) -> None:
        if age_of(self._failure_mark) < DAY:
            reason = self._failure_mark.read_text("utf-8", "replace")
            raise NoEncoder(reason, hint="Run coursebot sync to try again.")

    def _encode(self, index: Index, encoder: "Encoder", notify: Notify) -> None:
        from coursebot.meaning.space import recipes_for

        def go_on(done: int) -> bool:
            label = "Reading the catalog for search by meaning"
            notify(Working(label, done, len(missing), in_bytes=False))
            return not self._must_stop.is_set()

        if missing := self.missing(index):
            try:
                self._cache().add(recipes_for(missing, index), encoder, go_on)
            finally:
                notify(Working(None))

    def _start(self, work: Callable[[], object]) -> None:
        def run() -> None:
            with contextlib.suppress(NoEncoder):  # whoever needs it tries again, and reports that
                work()

        self._thread = threading.Thread(target=run, daemon=True)
        atexit.register(self._stop, self._thread)
        self._thread.start()

    def _stop(self, thread: threading.Thread) -> None:
        """onnxruntime aborts the process if Python ends while it works."""
        self._must_stop.set()
        thread.join(_SECONDS_FOR_A_BATCH)


def _ignore(notice: object) -> None:
    pass
