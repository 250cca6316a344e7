"""Getting the encoder and the vectors ready. Without them, search goes on by words."""

import atexit
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING

from coursebot.catalog.index import Index
from coursebot.common.notices import Notify, Working
from coursebot.config.settings import Settings
from coursebot.meaning.loader import EncoderLoader

if TYPE_CHECKING:  # numpy and onnxruntime take a third of a second to import
    from coursebot.meaning.encoder import Encoder
    from coursebot.meaning.space import Space
    from coursebot.meaning.vectors import VectorCache

_VECTORS = "vectors-1.sqlite"  # give it a new number when the encoder or a recipe changes
_SECONDS_FOR_A_BATCH = 3
_A_FEW_CHANGES = 0.25  # of the records


class MeaningStore:
    def __init__(self, settings: Settings, notify: Notify, *, offline: bool = False) -> None:
        self.loader = EncoderLoader(settings, notify, offline=offline)
        self.is_wanted = self.loader.is_wanted
        self._notify = notify
        self._vectors_path = settings.cache_folder / _VECTORS
        self._vectors: VectorCache | None = None
        self._space: tuple[Index, Space] | None = None
        self._behind: Index | None = None  # it has a few records without a vector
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
        """Download and encode what is missing. `insist` waits as long as that takes."""
        encoder = self.loader.get_patiently() if insist else self.loader.get()
        if encoder:
            self._encode(index, encoder, self._notify)

    def catch_up(self, refreshed: Index | None) -> None:
        """Encode the few records that a refresh has changed. Call it after the answer is out."""
        if refreshed:
            self.if_ready(refreshed)
        if self._behind and (encoder := self.encoder()):
            index, self._behind = self._behind, None
            self._encode(index, encoder, self._notify)

    def load_in_background(self) -> None:
        """While we wait for a model."""
        if self._may_be_ready and not (self._space or self._thread):
            self._start(self._load_all)

    def prepare_in_background(self, index: Index) -> None:
        """Between the turns of a conversation. `doctor` reports a failure."""

        def prepare() -> None:
            if encoder := self.loader.get_quietly():
                self._encode(index, encoder, _ignore)

        if self.is_wanted and not (self._is_busy or self._space):
            self._start(prepare)

    def encoder(self, *, may_download: bool = False) -> "Encoder | None":
        """Return the encoder. If it cannot be had, one line says why."""
        return self.loader.get(may_download=may_download)

    def missing(self, index: Index) -> list[str]:
        from coursebot.meaning.space import keys_for

        return self._cache().missing(keys_for(index))

    @property
    def _is_busy(self) -> bool:
        return bool(self._thread and self._thread.is_alive())

    @property
    def _may_be_ready(self) -> bool:
        has_vectors = self._vectors is not None or self._vectors_path.exists()
        return self.is_wanted and has_vectors and self.loader.has_files

    def _cache(self) -> "VectorCache":
        with self._loading:
            from coursebot.meaning.vectors import VectorCache

            self._vectors = self._vectors or VectorCache(self._vectors_path)
            return self._vectors

    def _load_all(self) -> None:
        if self.loader.get_quietly(may_download=False):
            with self._loading:
                from coursebot.meaning.space import our_keys

                self._cache().missing(our_keys())  # this reads the file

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
        self._thread = threading.Thread(target=work, daemon=True)
        atexit.register(self._stop, self._thread)
        self._thread.start()

    def _stop(self, thread: threading.Thread) -> None:
        """onnxruntime aborts the process if Python ends while it works."""
        self._must_stop.set()
        thread.join(_SECONDS_FOR_A_BATCH)


def _ignore(notice: object) -> None:
    pass
