"""Texts to vectors. This is the only module that uses onnxruntime, and it is imported late."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from coursebot.meaning.files import MODEL, TOKENIZER, NoEncoder, read_checked

Vectors = NDArray[np.float32]
SIZE = 384
_MOST_TOKENS = 128
_BATCH = 8
_ONLY_ERRORS = 3


class Encoder:
    def __init__(self, folder: Path) -> None:
        model, words = read_checked(folder, MODEL), read_checked(folder, TOKENIZER)
        try:
            import onnxruntime
            from tokenizers import Tokenizer

            onnxruntime.disable_telemetry_events()
            options = onnxruntime.SessionOptions()
            options.log_severity_level, options.enable_cpu_mem_arena = _ONLY_ERRORS, False
            # Threads that wait for work by spinning would take the processor from the search.
            options.add_session_config_entry("session.intra_op.allow_spinning", "0")
            self._model = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
            self._tokenizer = Tokenizer.from_buffer(words)
        except Exception as error:  # a missing build, or one that does not fit this machine
            message = f"The sentence encoder cannot run here: {type(error).__name__}: {error}."
            raise NoEncoder(message[:300], hint="Install onnxruntime and tokenizers.") from None
        self._tokenizer.enable_truncation(_MOST_TOKENS)
        self._tokenizer.no_padding()

    def encode(self, texts: Sequence[str]) -> Vectors:
        """One row for each text, of length 1: the mean of its tokens' vectors."""
        tokens = [self._tokenizer.encode(text).ids for text in texts]
        vectors = np.zeros((len(texts), SIZE), np.float32)
        by_length = sorted(range(len(texts)), key=lambda at: len(tokens[at]))  # for little padding
        for start in range(0, len(texts), _BATCH):
            batch = by_length[start : start + _BATCH]
            ids = np.zeros((len(batch), len(tokens[batch[-1]])), np.int64)
            for row, at in enumerate(batch):
                ids[row, : len(tokens[at])] = tokens[at]
            mask = (ids != 0).astype(np.int64)
            inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids}
            states = self._model.run(None, inputs)[0]
            vectors[batch] = np.einsum("btv,bt->bv", states, mask.astype(np.float32))
        return normalised(vectors)


def encoder_in(folder: Path) -> Encoder:
    """A program that searches many times loads it once, unless its files change."""
    paths = filter(Path.exists, (folder / MODEL, folder / TOKENIZER))
    return _loaded(folder, tuple(path.stat().st_mtime_ns for path in paths))


@lru_cache(maxsize=1)
def _loaded(folder: Path, _: tuple[int, ...]) -> Encoder:
    return Encoder(folder)


def normalised(vectors: Vectors) -> Vectors:
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.asarray(vectors / np.maximum(lengths, 1e-9), np.float32)
